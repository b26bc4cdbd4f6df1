"""Finds the samples that are plainly technical. A rare state keeps the spread of values that the others have."""

from typing import Literal

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.prepare.blocks import Survey, View, content_ranks
from localgrn.prepare.recognition import is_mostly_floored, varies_like_counts

FEWEST_GENES, _FEWEST_SAMPLES = 20, 10
_MOST_GENES, _MOST_VALUES, _MOST_COMPARED = 2000, 2_000_000, 3000
_FAILED_SHARE = 0.05
_FAR = 6.0
"""In robust standard deviations among the samples."""
_MOST_ODD = 0.3
"""More odd samples than this share are a second kind, not faults."""
_SAME = 0.005
"""A copy is nearer than this share of the usual squared distance between samples."""


def _deviations(values: Floats, least: float) -> tuple[Floats, float]:
    """From the median, and their robust standard deviation."""
    off = values - np.median(values)
    return off, max(1.4826 * float(np.median(np.abs(off))), least)


def _medians(values: Floats, axis: Literal[0, 1]) -> Floats:
    if np.isnan(values).any():  # NumPy's own warns of a row of gaps.
        return pd.DataFrame(values).median(axis=axis).to_numpy(float)
    return np.asarray(np.median(values, axis=axis))


def faulty_samples(view: View, seen: Survey, ids: list[str]) -> dict[int, str]:
    """The reason for each, by its place in the view."""
    faults = dict.fromkeys(np.flatnonzero(seen.filled == 0).tolist(), "no values")
    varying = view.of_genes(seen.high > seen.low)
    if len(varying.genes) and len(faults) < len(view.samples):
        values = varying.thinned(min(_MOST_VALUES, _MOST_GENES * len(view.samples))).dense()
        is_linear = _is_linear(values)
        # Single cells differ too much in depth, and have too few reads, for any to be judged by the others.
        if len(varying.genes) >= FEWEST_GENES and not is_mostly_floored(values):
            faults = (_shallow(seen.totals) if is_linear else {}) | faults
            left = np.setdiff1d(np.arange(len(view.samples)), list(faults))
            odd = _unlike(_logged(values[:, left]) if is_linear else values[:, left], is_linear)
            faults |= {int(left[place]): reason for place, reason in odd.items()}
        left = np.setdiff1d(np.arange(len(view.samples)), list(faults))
        copies = _copies(view.of_samples(left), _logged(values[:, left]) if is_linear else values[:, left])
        faults |= {int(left[copy]): f"a copy of {ids[left[first]]}" for copy, first in copies.items()}
    return dict(sorted(faults.items()))


def _is_linear(values: Floats) -> bool:
    """Whether most samples hold counts or intensities, not logs."""
    middles, tops = np.quantile(np.nan_to_num(values[:, :: values.shape[1] // 200 + 1]), [0.5, 0.99], axis=0)
    positive = values[values > 0]
    are_counts = np.mean(positive % 1 == 0) > 0.9 if len(positive) else False
    is_wide = np.median(tops) > 30 and (
        np.median(tops) > 3 * np.median(middles) or (are_counts and varies_like_counts(values))
    )
    return bool(is_wide and np.mean(values < 0) < 0.01)


def _logged(values: Floats) -> Floats:
    positive = values[values > 0]
    return np.asarray(np.log2(np.maximum(values, 0) + (np.quantile(positive, 0.02) if len(positive) else 1)))


def _shallow(totals: Floats) -> dict[int, str]:
    usual = np.median(totals)
    if not usual > 0:
        return {}
    off, spread = _deviations(np.log(np.maximum(totals / usual, 1e-30)), 0.1)
    failed = np.flatnonzero((totals < _FAILED_SHARE * usual) & (off < -3.5 * spread))
    return {
        int(place): f"failed, with {totals[place] / usual:.2%} of the usual total"
        if totals[place]
        else "no reads"
        for place in failed
    }


def _unlike(values: Floats, is_linear: bool) -> dict[int, str]:
    """Samples whose values, taken together, lie elsewhere than the others' do, or ignore the genes' usual levels."""
    profile = _medians(values, 1)
    values, profile = values[~np.isnan(profile)], profile[~np.isnan(profile)]
    off = values - profile[:, None]
    noise = 1.4826 * float(np.nanmedian(np.abs(off))) if len(values) else 0.0
    if len(values) < FEWEST_GENES or values.shape[1] < _FEWEST_SAMPLES or not noise > 0:
        return {}
    filled = np.where(np.isnan(values), profile[:, None], values)
    filled /= np.median(np.abs(filled)) or 1
    low, high = np.quantile(filled, [0.1, 0.9], axis=0)
    widths, width_spread = _deviations(np.log(np.maximum(high - low, 1e-12)), 0.02)
    shifts, shift_spread = _deviations(np.nan_to_num(_medians(off, 0)), 1e-12)
    one_way = np.abs(np.nansum(np.sign(off), axis=0)) >= 0.9 * (~np.isnan(off)).sum(axis=0)
    # Without usual levels, as in ratios or z-scores, a strong response alone widens a sample.
    has_profile = np.std(profile) > noise
    likeness = _likeness(profile, filled)
    lack, likeness_spread = _deviations(likeness, 0.01)
    # A sample that keeps the genes' order as well as any does was stretched or squeezed, not changed.
    least_width = np.log(np.where(lack > -0.05, 1.5, 2.5) if has_profile else 10)
    distinct = 1 + np.count_nonzero(np.diff(np.sort(filled, axis=0), axis=0), axis=0)

    is_flat = (high == low) & (has_profile | (np.abs(shifts) > 3 * noise))
    is_rescaled = np.abs(widths) > np.maximum(_FAR * width_spread, least_width)
    # In counts and intensities a shift is depth, and a failed library shows in its total.
    is_shifted = (np.abs(shifts) > max(_FAR * shift_spread, 3 * noise)) & one_way & (not is_linear)
    is_coarse = (distinct < np.median(distinct) / 2) & (np.median(likeness) > 0.8 and not is_linear)
    is_unrelated = (np.abs(likeness) < 4 / np.sqrt(len(values))) & (lack < -_FAR * likeness_spread)
    is_unrelated &= (np.abs(widths) < np.log(1.5)) & (
        np.median(likeness) > 0.6 and len(values) >= 2 * FEWEST_GENES
    )
    for place in np.flatnonzero(is_unrelated).tolist():  # A state as remote as a spore's has others like it.
        is_unrelated[place] = np.count_nonzero(_likeness(filled[:, place], filled) > 0.6) < 2
    tests: dict[str, Bools] = {
        "the same value for nearly all genes": is_flat,
        "on another scale than the others": is_rescaled,
        "far below the others in nearly all genes": is_shifted & (shifts < 0),
        "far above the others in nearly all genes": is_shifted,
        "failed, with few distinct values": is_coarse,
        "unrelated to the genes' usual levels": is_unrelated,
    }
    is_far, faults = np.nan_to_num(_medians(np.abs(off), 0)) > noise, dict[int, str]()
    for reason, odd in tests.items():
        for place in np.flatnonzero(odd & is_far).tolist():
            faults.setdefault(place, reason)
    return faults if len(faults) <= _MOST_ODD * values.shape[1] else {}


def _likeness(levels: Floats, samples: Floats) -> Floats:
    """Each sample's correlation with these levels of the genes."""
    levels, samples = levels - levels.mean(), samples - samples.mean(axis=0)
    return np.asarray(
        levels @ samples / np.maximum(np.linalg.norm(levels) * np.linalg.norm(samples, axis=0), 1e-300)
    )


def _copies(view: View, values: Floats) -> dict[int, int]:
    """Each copy with its first. Few genes, or few distinct values, can agree by chance."""
    n_samples, ranks = len(view.samples), content_ranks(view)
    _, firsts, places = np.unique(ranks, return_index=True, return_inverse=True)
    twins: Ints = firsts[places]
    if len(values) >= FEWEST_GENES and n_samples <= _MOST_COMPARED:
        levels = values[:: len(values) // 300 + 1]
        levels = np.nan_to_num(levels - np.nanmean(levels, axis=1, keepdims=True))
        levels = (levels / np.maximum(levels.std(axis=1, keepdims=True), 1e-12)).astype(np.float32)
        lengths = np.square(levels).sum(axis=0)
        distances = lengths + lengths[:, None] - 2 * levels.T @ levels
        # Tight clusters are no copies, so the yardstick is a near neighbour.
        yardsticks = np.partition(distances, beyond := min(8, n_samples - 1), axis=1)[:, beyond]
        twins = np.minimum(
            twins,
            np.argmax((distances < _SAME * yardsticks[:, None]) | np.eye(n_samples, dtype=np.bool_), axis=1),
        )
    copies = np.flatnonzero(twins < np.arange(n_samples))
    surprise = np.zeros(len(copies))
    for gene in values if len(copies) else ():
        _, places, counts = np.unique(gene, return_inverse=True, return_counts=True)
        surprise -= np.log(counts[places[copies]] / n_samples)
    return {int(copy): int(twins[copy]) for copy in copies[surprise > 2 * np.log(n_samples) + 20]}
