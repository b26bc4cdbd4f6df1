"""Sort orders, ranks and normal scores of each gene, computed once for all of its pairs."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.kernels.jit import kernel
from localgrn.kernels.standard import standardise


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
