"""Kendall's tau-b and its two-sided p-value, by the same rules as `scipy.stats.kendalltau`."""

import functools
import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import LANES, aligned_zeros, count_bits, load, padded, store

EXACT_UP_TO = 33
_ERFC_UNDERFLOWS = 25
_STEP = np.repeat(np.array([0, 1], np.int32), LANES)


class Tally(NamedTuple):
    """The set of ranks seen so far: a bit for each, and a running count for each word of bits."""

    words: Ints
    before: Ints
    taken: Ints
    """How many of the tied samples that start at this rank have been seen."""


class Concordance(NamedTuple):
    n: int
    excess: int
    """Concordant minus discordant pairs."""
    pairs_x: int
    """The sum of t(t-1)/2 over the first gene's groups of t tied values."""
    triples_x: int
    """The sum of t(t-1)(t-2)/3."""
    pairs_y: int
    triples_y: int


def new_tally(n_samples: int) -> Tally:
    words = n_samples // 64 + 1
    return Tally(
        np.zeros(words, np.int64), aligned_zeros((padded(words),), np.int32), np.zeros(n_samples, np.int32)
    )


@inlined
def _seen_below(tally: Tally, rank: int) -> int:
    word = np.uint64(rank >> 6)
    count: int = tally.before[word] + count_bits(tally.words[word] & ((1 << (rank & 63)) - 1))
    return count


@inlined
def _insert(tally: Tally, rank: int) -> None:
    word = rank >> 6
    tally.words[np.uint64(word)] |= 1 << (rank & 63)
    start = word & -LANES
    store(tally.before, start, load(tally.before, start) + load(_STEP, LANES - 1 - (word - start)))
    start += LANES
    while start < len(tally.words):
        store(tally.before, start, load(tally.before, start) + 1)
        start += LANES


@helper
def concordance(
    walk: Ints, first: Ints, below: Ints, through: Ints, untied: bool, tally: Tally
) -> Concordance:
    """Count over the samples of `walk`, which are in ascending order of the first gene.

    `first` holds that gene's ranks, and `below` and `through` the second's, whose gaps are skipped. `untied`
    promises that there is no tie or gap.
    """
    for word in range(len(tally.words)):
        tally.words[word] = 0
    for word in range(len(tally.before)):
        tally.before[word] = 0
    size = len(walk)
    if untied:
        concordant = 0
        for sample in walk:
            rank = below[np.uint64(sample)]
            concordant += _seen_below(tally, rank)
            _insert(tally, rank)
        return Concordance(size, 2 * concordant - size * (size - 1) // 2, 0, 0, 0, 0)
    seen = excess = pairs_x = triples_x = pairs_y = triples_y = start = 0
    while start < size:
        end = start
        while end < size and first[walk[end]] == first[walk[start]]:
            sample = walk[end]
            if below[sample] >= 0:
                excess += _seen_below(tally, below[sample]) - (seen - _seen_below(tally, through[sample]))
            end += 1
        tied = 0
        for place in range(start, end):
            rank = below[walk[place]]
            if rank >= 0:
                equal = tally.taken[rank]
                _insert(tally, rank + equal)
                tally.taken[rank] += 1
                pairs_x, triples_x = pairs_x + tied, triples_x + tied * (tied - 1)
                pairs_y, triples_y = pairs_y + equal, triples_y + equal * (equal - 1)
                tied += 1
        seen += tied
        start = end
    for sample in walk:
        tally.taken[max(below[sample], 0)] = 0
    return Concordance(seen, excess, pairs_x, triples_x, pairs_y, triples_y)


@inlined
def tau(counts: Concordance) -> float:
    """Tau-b; NaN where either gene is constant."""
    n, excess, pairs_x, _, pairs_y, _ = counts
    pairs = n * (n - 1) / 2
    return excess / math.sqrt((pairs - pairs_x) * (pairs - pairs_y))


@functools.cache
def exact_table() -> Floats:
    """-log10 p for n untied samples, at [n, the smaller of the concordant and discordant counts]."""
    width = EXACT_UP_TO * (EXACT_UP_TO - 1) // 2 + 1
    table = np.zeros((EXACT_UP_TO + 1, width))
    inversions = np.ones(1)
    for n in range(2, EXACT_UP_TO + 1):
        inversions = np.convolve(inversions, np.full(n, 1 / n))
        table[n, : len(inversions)] = np.maximum(-np.log10(2 * np.cumsum(inversions)), 0)
    return table


@helper
def neg_log10_p(counts: Concordance, exact: Floats) -> float:
    """-log10 of the p-value, which stays finite where p itself would underflow. NaN where tau is."""
    n, excess, pairs_x, triples_x, pairs_y, triples_y = counts
    pairs = n * (n - 1) // 2
    if pairs_x == pairs or pairs_y == pairs:
        return np.nan
    if pairs_x == 0 and pairs_y == 0:
        minority = (pairs - abs(excess)) // 2
        if n <= EXACT_UP_TO:
            return float(exact[n, minority])
        if minority <= 1:
            return (math.lgamma(n + 1.0 - minority) - math.log(2.0)) / math.log(10.0)
    ordered = 2.0 * pairs
    variance = (ordered * (2 * n + 5) - 6.0 * (triples_x + triples_y) - 18.0 * (pairs_x + pairs_y)) / 18
    variance += 2.0 * pairs_x * pairs_y / ordered + float(triples_x) * triples_y / (ordered * (n - 2))
    z = abs(excess) / math.sqrt(2 * variance)
    if z < _ERFC_UNDERFLOWS:
        return abs(math.log10(math.erfc(z)))
    return (z * z + math.log(z * math.sqrt(math.pi)) + 0.5 / (z * z)) / math.log(10.0)
