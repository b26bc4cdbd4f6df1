"""Recognising what kind of values a matrix holds."""

from enum import Enum

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.prepare.blocks import Survey, View

_VALUES_TO_JUDGE = 400_000
_HIGHEST_LOG = 30
_STRONG_SKEW = 8
_WELL_MEASURED = 10
_STRAY_GAP = 1.5
"""From 0 to a gene's lowest other value, in its standard deviations."""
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
    if whole == 1 and _varies_like_counts(values):
        return count_kind(seen)
    typical, top = np.quantile(positive, [0.5, 0.99])
    skewed = top > _STRONG_SKEW * typical and (np.nanmax(seen.high) > _HIGHEST_LOG or scaled)
    # Estimated counts are whole wherever no read was shared between genes.
    if 0.25 < whole < 1 and not scaled and (skewed or (whole > 0.6 and _varies_like_counts(values))):
        return count_kind(seen)
    return ValueKind.SKEWED if skewed or (scaled and abs(totals.max() / 1e6 - 1) < 0.01) else ValueKind.OTHER


def count_kind(seen: Survey) -> ValueKind:
    """Bulk data have many zeros too, but those are in genes that are off: the rest are well measured."""
    detected = seen.nonzero > 0.1 * seen.observed
    well_measured = (seen.nonzero >= 0.9 * seen.observed) & (seen.mean >= _WELL_MEASURED)
    return ValueKind.BULK_COUNTS if well_measured.sum() > 0.3 * detected.sum() else ValueKind.SPARSE_COUNTS


def _varies_like_counts(values: Floats) -> bool:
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
    """The zeros of the genes that have few, and whose other values all lie far above."""
    zeros = values == 0
    measured = np.ma.masked_array(values, zeros | np.isnan(values))
    apart = (measured.min(axis=1) > _STRAY_GAP * measured.std(axis=1)).filled(False)
    return np.asarray(zeros & (apart & (zeros.mean(axis=1) < _MOST_STRAYS))[:, None])


def count_stray_zeros(view: View, seen: Survey) -> int:
    """How many zeros mark gaps. None do if they could be a floor, knockouts, or genes that one state turns off."""
    has_zeros = (seen.low == 0) & (seen.high > 0)
    if has_zeros.sum() < max(_FEWEST_WITH_STRAYS, 0.1 * len(has_zeros)):
        return 0
    in_samples = sum(stray_zeros(block).sum(axis=0) for _, block in view.of_genes(has_zeros).blocks())
    count, all_zeros = int(np.sum(in_samples)), (seen.observed - seen.nonzero)[has_zeros].sum()
    scattered = np.max(in_samples) > 2 and np.count_nonzero(in_samples) > len(view.samples) / 2
    return count if scattered and count > 0.7 * all_zeros else 0


def doubts(view: View, seen: Survey) -> list[str]:
    """Point out values that were left alone but are likely to mislead."""
    values = view.thinned(_VALUES_TO_JUDGE).dense()
    values = values[~np.isnan(values)]
    notes = []
    if len(values) and len(view.genes) >= 20:
        typical, top = np.quantile(np.abs(values), [0.5, 0.99])
        if np.nanmin(seen.low) < 0 < typical and top > max(2 * _STRONG_SKEW * typical, 10 * _HIGHEST_LOG):
            notes.append("The values are strongly skewed but some are negative. Consider `transform='rank'`.")
    negative = np.unique(seen.low[seen.low < 0])
    if len(negative) == 1 and negative[0] in (-1, -9, -99, -999, -9999) and np.median(values) > 1:
        notes.append(
            f"The only negative value is {negative[0]:g}. If it marks gaps, use `na={negative[0]:g}`."
        )
    return notes
