"""Noticing replicates and batches that the user has not named. Nothing here changes the data."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.errors import some
from localgrn.core.groups import Groups, is_categorical

_FEWEST_GENES, _MOST_GENES = 20, 300
_FEWEST_SAMPLES, _MOST_SAMPLES, _MOST_PROBES = 10, 5000, 150
_LARGEST_REPLICATE_GROUP = 6


def describe_structure(
    values: Floats, sheet: pd.DataFrame | None, named: Collection[str], averaged: bool
) -> list[str]:
    """Give notes on sheet columns, neighbours and axes that make unrelated genes move together."""
    if len(values) < _FEWEST_GENES or values.shape[1] < _FEWEST_SAMPLES:
        return []
    columns = slice(None, None, -(-values.shape[1] // _MOST_SAMPLES))
    scores = values[:: -(-len(values) // _MOST_GENES), columns]
    scores = scores[np.fmax.reduce(scores, axis=1) > np.fmin.reduce(scores, axis=1)]
    if len(scores) < _FEWEST_GENES:
        return []
    scores = scores / np.nanmax(np.abs(scores), axis=1, keepdims=True)
    scores -= np.nanmean(scores, axis=1, keepdims=True)
    scores = np.nan_to_num(scores / np.nanstd(scores, axis=1, keepdims=True))

    if sheet is not None and {"time", "series"} <= set(sheet.columns):
        named = [*named, "time", "series"]
    replicates, batches = {}, {}
    for title, column in {} if sheet is None else sheet.iloc[columns].items():
        if title not in named:
            share, groups = _explained(scores, column)
            small_groups = groups >= 5 and len(column) <= _LARGEST_REPLICATE_GROUP * groups
            if small_groups and share > 0.25:
                replicates[str(title)] = share
            elif not small_groups and share > 0.05 + 1 / len(column):
                batches[str(title)] = share

    notes = []
    if replicates and not averaged:
        best = max(replicates, key=replicates.__getitem__)
        notes.append(
            f"Samples that share a value of {best} look like replicates, which makes chance patterns seem "
            f"significant. If they are, average them with `replicates={best!r}`."
        )
    elif not averaged and (share := _share_with_twins(scores)) >= 0.5:
        notes.append(
            f"{share:.0%} of the samples have a close twin, as replicates do, which makes chance patterns "
            "seem significant. If they are replicates, name them with `samples=` and `replicates=`."
        )
    if batches:
        ranked = sorted(batches, key=batches.__getitem__, reverse=True)
        shares = some((f"{title} ({batches[title]:.0%})" for title in ranked), 3)
        notes.append(
            f"Much of the variation follows the sample sheet's {shares}, which links all the genes "
            "that respond. If that is a batch rather than the biology you study, remove it: "
            f"`adjust={ranked[0]!r}`."
        )
    elif share := _dominant_share(scores):
        notes.append(
            f"One axis holds {share:.0%} of the variation, which links all the genes that follow it. If that "
            "is a batch rather than the biology you study, name it with `samples=` and `adjust=`."
        )
    return notes


def _explained(scores: Floats, column: "pd.Series[float]") -> tuple[float, int]:
    """Give the share of variance that the column explains beyond chance, and its number of groups."""
    count = len(column)
    if is_categorical(column):
        groups = Groups(column)
        if not 1 < len(groups) <= 0.8 * count:
            return 0.0, 0
        between = (np.square(groups.means(scores)) * groups.sizes).sum() / np.square(scores).sum()
        return float(1 - (1 - between) * (count - 1) / (count - len(groups))), len(groups)
    ranks = np.nan_to_num((column.rank() - column.rank().mean()).to_numpy())
    if not ranks.any():
        return 0.0, 0
    along = np.square(scores @ ranks).sum() / (ranks @ ranks) / np.square(scores).sum()
    return float(1 - (1 - along) * (count - 1) / (count - 2)), 0


def _share_with_twins(scores: Floats) -> float:
    """A twin is a nearest neighbour that is far nearer than the one just beyond any group of replicates."""
    count = scores.shape[1]
    probes = np.arange(0, count, -(-count // _MOST_PROBES))
    lengths = np.square(scores).sum(axis=0)
    distances = np.sort(lengths[probes, None] + lengths - 2 * scores[:, probes].T @ scores, axis=1)
    beyond = min(_LARGEST_REPLICATE_GROUP, count // 2)
    return float(np.mean(distances[:, 1] < 0.6 * distances[:, beyond]))


def _dominant_share(scores: Floats) -> float:
    """Give the first principal axis's share of the variance, or 0 if it is small or noise would give it."""
    axis = scores[np.argmax(np.abs(scores @ scores.sum(axis=0)))]
    for _ in range(20):
        axis = (scores @ axis) @ scores
        axis /= np.linalg.norm(axis)
    share = float(np.square(scores @ axis).sum() / np.square(scores).sum())
    noise = (len(scores) ** -0.5 + scores.shape[1] ** -0.5) ** 2
    return share if share >= max(0.15, 2 * noise) else 0.0
