"""Recognising what kind of values a matrix holds."""

from enum import Enum

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.prepare.blocks import Survey, View

_VALUES_TO_JUDGE = 400_000
_HIGHEST_LOG = 30
_STRONG_SKEW = 8
_WELL_MEASURED = 10
_STRAY_GAP, _WIDE_GAP = 1.5, 6.0
"""From 0 to a gene's lowest other value, in its standard deviations."""
_DEEPEST_DIP = 4
"""In doublings, from a gene's mean to its lowest value above 0."""
_MOST_STRAYS, _FEWEST_WITH_STRAYS = 0.2, 10


class ValueKind(Enum):
    BULK_COUNTS = "bulk counts"
    SPARSE_COUNTS = "sparse counts"
    SKEWED = "non-negative and strongly skewed"
    OTHER = "other"


def recognise(view: View, seen: Survey) -> ValueKind:
    varying = seen.high > seen.low
    if not varying.any() or np.nanmin(seen.low) < 0:
        return ValueKind.OTHER
    values = view.of_genes(varying).thinned(_VALUES_TO_JUDGE).dense()
    positive = values[values > 0]
    whole = np.mean(positive == np.rint(positive))
    totals = seen.totals[seen.totals > 0]
    scaled = np.ptp(totals) < 1e-3 * totals.max() and len(view.genes) >= 20
    if whole == 1 and varies_like_counts(values):
        return count_kind(seen)
    typical, top = np.quantile(positive, [0.5, 0.99])
    skewed = top > _STRONG_SKEW * typical and (np.nanmax(seen.high) > _HIGHEST_LOG or scaled)
    # Estimated counts are whole wherever no read was shared between genes.
    if 0.25 < whole < 1 and not scaled and (skewed or (whole > 0.6 and varies_like_counts(values))):
        return count_kind(seen)
    return ValueKind.SKEWED if skewed or (scaled and abs(totals.max() / 1e6 - 1) < 0.01) else ValueKind.OTHER


def count_kind(seen: Survey) -> ValueKind:
    """Bulk data have many zeros too, but those are in genes that are off: the rest are well measured."""
    detected = seen.nonzero > 0.1 * seen.observed
    well_measured = (seen.nonzero >= 0.9 * seen.observed) & (seen.mean >= _WELL_MEASURED)
    return ValueKind.BULK_COUNTS if well_measured.sum() > 0.3 * detected.sum() else ValueKind.SPARSE_COUNTS


def varies_like_counts(values: Floats) -> bool:
    """Counts vary at least as a Poisson does, and more at higher levels. Rounded logs and grades do not."""
    mean, variance = np.nanmean(values, axis=1), np.nanvar(values, axis=1, ddof=1)
    if np.median(variance / mean) < 0.8:
        return False
    order = np.argsort(mean, kind="stable")
    lower, upper = order[: len(order) // 2], order[len(order) // 2 :]
    if len(order) < 4 or np.median(mean[upper]) < 1.25 * np.median(mean[lower]):
        return True
    return bool(np.median(variance[upper]) > np.median(variance[lower]))


def stray_zeros(values: Floats) -> Bools:
    """The zeros of the genes whose other values all lie far above: the farther, the more zeros there are."""
    zeros = values == 0
    measured = np.ma.masked_array(values, zeros | np.isnan(values))
    gaps = np.where(zeros.mean(axis=1) < _MOST_STRAYS, _STRAY_GAP, _WIDE_GAP)
    spreads = measured.std(axis=1)
    return np.asarray(
        zeros & ((measured.min(axis=1) > gaps * spreads) & (spreads > 0)).filled(False)[:, None]
    )


def count_stray_zeros(view: View, seen: Survey) -> int:
    """How many zeros mark gaps. None do if they could be a floor, knockouts, or genes that one state turns off."""
    has_zeros = (seen.low == 0) & (seen.high > 0)
    if has_zeros.sum() < max(_FEWEST_WITH_STRAYS, 0.1 * len(has_zeros)):
        return 0
    in_samples = sum(stray_zeros(block).sum(axis=0) for _, block in view.of_genes(has_zeros).blocks())
    count, all_zeros = int(np.sum(in_samples)), (seen.observed - seen.nonzero)[has_zeros].sum()
    scattered = np.max(in_samples) > 2 and np.count_nonzero(in_samples) > len(view.samples) / 2
    return (
        count
        if scattered
        and count > 0.7 * all_zeros
        and _are_unalike(view.of_genes(has_zeros).thinned(_VALUES_TO_JUDGE).dense() == 0)
        else 0
    )


def _are_unalike(zeros: Bools) -> bool:
    """A state that turns genes off leaves the same zeros in all of them."""
    return len(np.unique(np.packbits(zeros, axis=1), axis=0)) >= 4


def zeros_mark_gaps(view: View, seen: Survey) -> bool:
    """In intensities, whether zeros strike abundant genes too, with no small values leading down to them."""
    if ((seen.low == 0) & (seen.high > 0)).sum() < _FEWEST_WITH_STRAYS:
        return False
    values = view.of_genes(seen.nonzero >= 3).thinned(_VALUES_TO_JUDGE).dense()
    logs = np.log2(np.where(values > 0, values, np.nan))
    upper = np.nanmean(logs, axis=1) >= np.median(np.nanmean(logs, axis=1))
    zeros = values[upper] == 0
    struck = zeros.any(axis=1)
    if struck.mean() < 0.25 or np.mean(zeros.any(axis=0)) <= 0.5 or not _are_unalike(zeros[struck]):
        return False
    return bool(
        np.median((np.nanmean(logs[upper], axis=1) - np.nanmin(logs[upper], axis=1))[struck]) < _DEEPEST_DIP
    )


def gap_mark(view: View, seen: Survey) -> float | None:
    """A value such as -1 that is the only negative one, in a table of much larger ones."""
    negative = np.unique(seen.low[seen.low < 0])
    if len(negative) != 1 or negative[0] not in (-1, -9, -99, -999, -9999):
        return None
    values = view.thinned(_VALUES_TO_JUDGE).dense()
    values = values[~np.isnan(values)]
    # The logarithm of a half, as of 0 plus a pseudocount, is -1 too, but then 1 and 2 reads lie just above it.
    is_floor = ((values > negative[0]) & (values < 0)).any() or np.mean(
        (values >= 0) & (values < 2)
    ) > np.mean(values < 0) / 4 > 0.002
    return float(negative[0]) if np.median(values) > 1 and not is_floor else None


def is_skewed_with_negatives(view: View, seen: Survey) -> bool:
    """As intensities are once a background is subtracted."""
    values = view.thinned(_VALUES_TO_JUDGE).dense()
    values = values[~np.isnan(values)]
    if len(view.genes) < 20 or not len(values) or not np.nanmin(seen.low) < 0:
        return False
    typical, top = np.quantile(np.abs(values), [0.5, 0.99])
    return bool(typical > 0 and top > max(2 * _STRONG_SKEW * typical, 10 * _HIGHEST_LOG))


def is_mostly_floored(values: Floats) -> bool:
    """Whether most detected genes often lie at their floor, even in good samples, as in single cells."""
    above, measured = values > np.fmin.reduce(values, axis=1)[:, None], ~np.isnan(values)
    better = above.sum(axis=0) >= np.quantile(above.sum(axis=0), 0.2)
    at_floor = (measured & ~above)[above.mean(axis=1) > 0.2][:, better].sum(axis=1)
    return bool(not len(at_floor) or np.quantile(at_floor, 0.4) > max(2, 0.01 * better.sum()))
