"""Sort orders, ranks and normal scores of each gene, computed once for all of its pairs."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.kernels.jit import kernel


class Ranks(NamedTuple):
    """Genes x samples, int32. Gaps sort last."""

    order: Ints
    """The samples from the lowest value to the highest."""
    below: Ints
    """How many of the gene's values are lower than this sample's; -1 at a gap."""
    through: Ints
    """How many are lower or equal."""


def rank(values: Floats) -> Ranks:
    order = np.argsort(values, axis=1).astype(np.int32)
    ranks = Ranks(order, np.full_like(order, -1), np.zeros_like(order))
    _mark_ties(np.ascontiguousarray(values, np.float64), *ranks)
    return ranks


@kernel
def _mark_ties(values: Floats, order: Ints, below: Ints, through: Ints) -> None:
    n = values.shape[1]
    for gene in range(len(values)):
        start = 0
        while start < n and not np.isnan(values[gene, order[gene, start]]):
            end = start + 1
            while end < n and values[gene, order[gene, end]] == values[gene, order[gene, start]]:
                end += 1
            for place in range(start, end):
                below[gene, order[gene, place]] = start
                through[gene, order[gene, place]] = end
            start = end


def untied(ranks: Ranks) -> Bools:
    """For each gene, whether its observed values all differ."""
    distinct: Bools = ((ranks.through - ranks.below == 1) | (ranks.below < 0)).all(axis=1)
    return distinct


def untied_and_complete(ranks: Ranks) -> Bools:
    """For each gene, whether it has neither a tie nor a gap."""
    plain: Bools = untied(ranks) & (ranks.below >= 0).all(axis=1)
    return plain


def midranks(ranks: Ranks) -> Floats:
    """Ranks from 1, with ties sharing their mean and NaN at gaps."""
    return np.where(ranks.below < 0, np.nan, (ranks.below + ranks.through + 1) / 2)


def normal_scores(ranks: Ranks) -> Floats:
    """Give each value the mean normal quantile of the ranks that it shares, and standardise."""
    counts = ranks.through.max(axis=1)
    scores = np.full(ranks.below.shape, np.nan)
    quantile = NormalDist().inv_cdf
    for count in np.unique(counts[counts > 0]).tolist():
        genes = np.flatnonzero(counts == count)
        sums = np.cumsum([0.0, *(quantile((place + 0.5) / count) for place in range(count))])
        below, through = ranks.below[genes], ranks.through[genes]
        scores[genes] = np.where(below < 0, np.nan, (sums[through] - sums[below]) / (through - below))
    return standardise(scores)


def standardise(values: Floats) -> Floats:
    """Give each gene mean 0 and variance 1 over its observed samples. A constant gene becomes 0."""
    mean = np.nanmean if np.isnan(values).any() else np.mean
    centred: Floats = values - mean(values, axis=1, keepdims=True)
    spread = np.sqrt(mean(centred * centred, axis=1, keepdims=True))
    centred /= np.where(spread > 0, spread, 1.0)
    return centred


def fill_gaps(values: Floats) -> Floats:
    """Put each gene's mean in its gaps."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    means = np.nansum(values, axis=1, keepdims=True) / np.maximum((~gaps).sum(axis=1, keepdims=True), 1)
    return np.where(gaps, means, values)
