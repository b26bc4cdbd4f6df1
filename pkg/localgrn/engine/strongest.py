"""Keeps each gene's strongest partners and a histogram of the rest, so that memory grows with the genes.

A score and its partner make one 64-bit key, which orders a gene's pairs without ties. For that, scores are
rounded to 33 significant bits.
"""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.pairs import Pairs
from localgrn.core.result import Counts
from localgrn.kernels.jit import inlined, kernel
from localgrn.methods.base import Bins, Block, Grid, Scores, Tile

_PARTNER_BITS = 20
_PARTNER = (1 << _PARTNER_BITS) - 1
_MAGNITUDE = (1 << 63) - 1
LOWEST = -(1 << 63)
_BIN_SHIFT = 46
"""A bin spans a 64th of a doubling."""
_SMALLEST_BIN, _LARGEST_BIN = (1023 - 30) << 6, (1023 + 60) << 6
"""The bins of 2 ** -30 and 2 ** 60: a double's biased exponent, and six bits of its mantissa."""
N_BINS = 2 * (_LARGEST_BIN - _SMALLEST_BIN + 1)


@inlined
def key_of(score: float) -> int:
    """An integer that sorts as the rounded score does, with room for a partner."""
    pattern = np.float64(score + 0.0).view(np.int64)
    size = ((pattern & _MAGNITUDE) + (_PARTNER >> 1)) & ~_PARTNER
    return int(-size if pattern < 0 else size)


@inlined
def _bin(key: int) -> int:
    size = min(max(abs(key) >> _BIN_SHIFT, _SMALLEST_BIN), _LARGEST_BIN) - _SMALLEST_BIN
    return N_BINS // 2 + (size if key >= 0 else -1 - size)


@inlined
def _score(key: int) -> float:
    size = np.int64(abs(key)).view(np.float64)
    return float(-size if key < 0 else size)


class _Kept(NamedTuple):
    source: Ints
    target: Ints
    score: Floats
    sign: Ints


@kernel
def _thin(values: Floats, signed: bool, grid: Grid, floors: Ints, histogram: Ints, out: _Kept) -> int:
    targets, sources, limits = grid
    count = 0
    for row in range(len(targets)):
        target = targets[row]
        floor = floors[target]
        for column in range(limits[row]):
            value, source = values[row, column], sources[column]
            if np.isnan(value) or source == target:
                continue
            key = key_of(abs(value) if signed else value)
            histogram[np.uint64(_bin(key))] += 1
            if key + _PARTNER >= min(floor, floors[np.uint64(source)]):
                out.source[count], out.target[count], out.score[count] = source, target, _score(key)
                out.sign[count] = signed * ((value > 0) - (value < 0))
                count += 1
    return count


def thin(tile: Tile, block: Block, floors: Ints) -> Scores:
    """The pairs of a tile that reach the floor of one of their genes, and a histogram of all its pairs."""
    size, histogram = tile.values.size, np.zeros(N_BINS, np.int64)
    out = _Kept(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size), np.empty(size, np.int8))
    count = _thin(np.ascontiguousarray(tile.values), tile.signed, block.grid, floors, histogram, out)
    return Scores(
        Pairs.from_columns({name: column[:count].copy() for name, column in out._asdict().items()}),
        sparse(histogram),
    )


def sparse(histogram: Ints) -> Bins:
    bins = np.flatnonzero(histogram)
    return Bins(bins, histogram[bins])


@inlined
def _offer(heaps: Ints, floors: Ints, gene: int, key: int) -> None:
    if key <= floors[gene]:
        return
    size, place, child = heaps.shape[1], 0, 1
    while child < size:
        child += heaps[gene, min(child + 1, size - 1)] < heaps[gene, child]
        if heaps[gene, child] >= key:
            break
        heaps[gene, place], place, child = heaps[gene, child], child, 2 * child + 1
    heaps[gene, place] = key
    floors[gene] = heaps[gene, 0]


@kernel
def _admit(
    sources: Ints,
    targets: Ints,
    scores: Floats,
    new: bool,
    slack: int,
    heaps: Ints,
    floors: Ints,
    kept: Bools,
) -> None:
    for pair in range(len(scores) if new else 0):
        key = key_of(scores[pair]) + _PARTNER
        _offer(heaps, floors, sources[pair], key - targets[pair])
        _offer(heaps, floors, targets[pair], key - sources[pair])
    for pair in range(len(scores)):
        key, source, target = key_of(scores[pair]) + _PARTNER + slack, sources[pair], targets[pair]
        kept[pair] = key - target >= floors[source] or key - source >= floors[target]


@kernel
def _count_bins(scores: Floats, histogram: Ints) -> None:
    for score in scores:
        histogram[_bin(key_of(score))] += not np.isnan(score)


def histogram_of(scores: Floats) -> Ints:
    histogram = np.zeros(N_BINS, np.int64)
    _count_bins(np.ascontiguousarray(scores), histogram)
    return histogram


def as_counts(histogram: Ints, ceiling: float = np.inf) -> Counts:
    """Let each bin's upper edge, or `ceiling` if that is lower, stand for its scores."""
    bins = np.flatnonzero(histogram) - N_BINS // 2
    sizes = ((np.abs(bins + 1) + _SMALLEST_BIN) << _BIN_SHIFT).view(np.float64)
    return Counts(np.minimum(np.where(bins < 0, -sizes, sizes), ceiling), histogram[histogram > 0])


class Strongest:
    """Holds the pairs that may be among the `per_gene` strongest of one of their genes."""

    def __init__(self, n_genes: int, per_gene: int | None, rounded: bool) -> None:
        """Unless the scores are `rounded` already, a key cannot settle their ties, so all of those are held."""
        self.floors = np.full(n_genes, LOWEST)
        """The key of each gene's weakest kept pair. It only rises, so a stale copy is safe to thin by."""
        self._heaps = None if per_gene is None else np.full((n_genes, per_gene), LOWEST)
        self._slack = 0 if rounded else _PARTNER
        self._parts: list[Pairs] = []
        self._held = 0

    def add(self, pairs: Pairs) -> Pairs:
        """Returns those that still matter."""
        if self._heaps is not None and self._held > 3 * self._heaps.size:
            self._parts = [self.drain()]
            self._held = len(self._parts[0])
        self._parts.append(self._sift(pairs, new=True))
        self._held += len(self._parts[-1])
        return self._parts[-1]

    def _sift(self, pairs: Pairs, new: bool) -> Pairs:
        if self._heaps is None:
            return pairs
        kept = np.empty(len(pairs), np.bool_)
        _admit(pairs.source, pairs.target, pairs.score, new, self._slack, self._heaps, self.floors, kept)
        return pairs.take(np.flatnonzero(kept))

    def drain(self) -> Pairs:
        parts, self._parts = self._parts, []
        return self._sift(parts[0] if len(parts) == 1 else Pairs.join(parts), new=False)
