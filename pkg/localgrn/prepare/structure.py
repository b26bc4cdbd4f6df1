"""Noticing a batch that the user has not named. Nothing here changes the data."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.errors import Caution, some
from localgrn.core.groups import Groups, is_categorical

_FEWEST_GENES, _MOST_GENES = 20, 300
_FEWEST_SAMPLES, _MOST_SAMPLES = 10, 5000
_SMALLEST_MEAN_BATCH = 4
_TECHNICAL = re.compile(
    r"(?i)batch|plate|plex|flow.?cell|machine|instrument|platform|protocol|stud[yi]|(?<![a-z])(run|lane|chip|slide|site|cent(re|er)|lab|date|kit|rin)(?![a-z])"
)


def describe_structure(values: Floats, sheet: pd.DataFrame | None, named: Collection[str]) -> list[str]:
    """Give a caution on a technical column, or a split of the samples, that makes unrelated genes move together."""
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

    batches = {}
    for title, column in {} if sheet is None else sheet.iloc[columns].items():
        share, groups = (
            _explained(scores, column) if title not in named and _TECHNICAL.search(str(title)) else (0, 0)
        )
        if share > 0.05 + 1 / len(column) and len(column) >= _SMALLEST_MEAN_BATCH * groups:
            batches[str(title)] = share
    if batches:
        ranked = sorted(batches, key=batches.__getitem__, reverse=True)
        shares = some((f"{title} ({batches[title]:.0%})" for title in ranked), 3)
        return [
            Caution(
                f"Much of the variation follows the sample sheet's {shares}, which links all the genes that respond. "
                f"Unless that is the biology you study, remove it: `adjust={ranked[0]!r}`."
            )
        ]
    if sheet is None and (smaller := _smaller_cluster(scores)):
        return [
            Caution(
                f"{smaller:.0%} of the samples stand apart from the rest in most genes, which links all of those. If "
                "that is a batch rather than the biology you study, name it with `samples=` and `adjust=`."
            )
        ]
    return []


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


def _smaller_cluster(scores: Floats) -> float:
    """The share of the samples beyond a clear gap in the first principal axis, if most genes follow that axis."""
    axis = scores[np.argmax(np.abs(scores @ scores.sum(axis=0)))]
    for _ in range(20):
        axis = (scores @ axis) @ scores
        axis /= np.linalg.norm(axis)
    ordered = np.sort(axis)
    below = int(np.argmax(np.diff(ordered))) + 1
    smaller, follow = min(below, len(axis) - below) / len(axis), np.square(scores @ axis) / len(axis)
    is_apart = ordered[below] - ordered[below - 1] > axis.std() / 2
    return smaller if is_apart and smaller >= 0.1 and np.median(follow) > max(0.1, 4 / len(axis)) else 0.0
