"""Keeps each gene's strongest partners and a histogram of the rest, so that memory grows with the genes.

A score and its partner make one 64-bit key, which orders a gene's pairs without ties. For that, scores are
rounded to 33 significant bits.
"""

import numpy as np

from localgrn.arrays import Array, Bools, Floats, Ints
from localgrn.engine.significance import Counts
from localgrn.kernels.jit import inlined, kernel
from localgrn.methods.base import Block, Columns, Scores, Tile, concatenate, select

_PARTNER_BITS = 20
_PARTNER = (1 << _PARTNER_BITS) - 1
_MAGNITUDE = (1 << 63) - 1
LOWEST = -(1 << 63)
_BIN_SHIFT = 46
"""A bin spans a 64th of a doubling."""
_SMALLEST_BIN, _LARGEST_BIN = (1023 - 30) << 6, (1023 + 60) << 6
N_BINS = 2 * (_LARGEST_BIN - _SMALLEST_BIN + 1)
EXACT_TAIL = 100_000


@inlined
def _key(score: float) -> int:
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


@kernel
def _thin(
    values: Floats,
    signed: bool,
    block: tuple[Ints, Ints, Ints],
    floors: Ints,
    histogram: Ints,
    out: tuple[Array, ...],
) -> int:
    targets, sources, limits = block
    count = 0
    for row in range(len(targets)):
        target = targets[row]
        floor = floors[target]
        for column in range(limits[row]):
            value, source = values[row, column], sources[column]
            if np.isnan(value) or source == target:
                continue
            key = _key(abs(value) if signed else value)
            histogram[np.uint64(_bin(key))] += 1
            if key + _PARTNER >= min(floor, floors[np.uint64(source)]):
                out[0][count], out[1][count], out[2][count] = source, target, _score(key)
                out[3][count] = (value > 0) - (value < 0)
                count += 1
    return count


def thin(tile: Tile, block: Block, floors: Ints) -> Scores:
    """The pairs of a tile that reach the floor of one of their genes, and a histogram of all its pairs."""
    size, histogram = tile.values.size, np.zeros(N_BINS, np.int64)
    out: tuple[Array, ...] = tuple(np.empty(size, kind) for kind in (np.int32, np.int32, np.float64, np.int8))
    count = _thin(np.ascontiguousarray(tile.values), tile.signed, block[:3], floors, histogram, out)
    names = ("source", "target", "score", "sign")[: 3 + tile.signed]
    pairs = {name: column[:count].copy() for name, column in zip(names, out, strict=False)}
    return Scores(pairs, sparse(histogram))


def sparse(histogram: Ints) -> Columns:
    bins = np.flatnonzero(histogram)
    return {"bins": bins, "bin_counts": histogram[bins]}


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
    sources: Ints, targets: Ints, scores: Floats, new: bool, heaps: Ints, floors: Ints, kept: Bools
) -> None:
    for pair in range(len(scores) if new else 0):
        key = _key(scores[pair]) + _PARTNER
        _offer(heaps, floors, sources[pair], key - targets[pair])
        _offer(heaps, floors, targets[pair], key - sources[pair])
    for pair in range(len(scores)):
        key, source, target = _key(scores[pair]) + _PARTNER, sources[pair], targets[pair]
        kept[pair] = key - target >= floors[source] or key - source >= floors[target]


@kernel
def _count_bins(scores: Floats, histogram: Ints) -> None:
    for score in scores:
        histogram[_bin(_key(score))] += not np.isnan(score)


@kernel
def _depths(sources: Ints, targets: Ints, seen: Ints, depths: Ints) -> None:
    for pair in range(len(depths)):
        seen[sources[pair]] += 1
        seen[targets[pair]] += 1
        depths[pair] = min(seen[sources[pair]], seen[targets[pair]])


def histogram_of(scores: Floats) -> Ints:
    histogram = np.zeros(N_BINS, np.int64)
    _count_bins(np.ascontiguousarray(scores), histogram)
    return histogram


def as_counts(histogram: Ints, ceiling: float = np.inf) -> Counts:
    """Let each bin's upper edge, or `ceiling` if that is lower, stand for its scores."""
    bins = np.flatnonzero(histogram) - N_BINS // 2
    sizes = ((np.abs(bins + 1) + _SMALLEST_BIN) << _BIN_SHIFT).view(np.float64)
    return Counts(np.minimum(np.where(bins < 0, -sizes, sizes), ceiling), histogram[histogram > 0])


def ranked(pairs: Columns, n_genes: int, per_gene: int | None) -> Columns:
    """Sort the pairs, strongest first, and add `depth`: a pair's best place among the pairs of either gene."""
    source, target = pairs["source"].astype(np.int64), pairs["target"]
    order = np.argsort(-pairs["score"])
    repeats = np.diff(pairs["score"][order]) == 0
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats)) if len(order) else order
    rows = order[tied]
    ends = np.minimum(source[rows], target[rows]) * n_genes + np.maximum(source[rows], target[rows])
    order[tied] = rows[np.lexsort((2 * ends + (source[rows] > target[rows]), -pairs["score"][rows]))]
    depth = np.empty(len(order), np.int32)
    _depths(source[order], target[order].astype(np.int64), np.zeros(n_genes, np.int64), depth)
    within = slice(None) if per_gene is None else depth <= per_gene
    return select(pairs, order[within]) | {"depth": depth[within]}


class Strongest:
    """Collects the real blocks."""

    def __init__(self, n_genes: int, per_gene: int | None) -> None:
        self.floors = np.full(n_genes, LOWEST)
        """The key of each gene's weakest kept pair. It only rises, so a stale copy is safe to thin by."""
        self.histogram = np.zeros(N_BINS, np.int64)
        limited = per_gene is not None and per_gene < n_genes - 1
        self._heaps = np.full((n_genes, per_gene or 0), LOWEST) if limited else None
        self._pairs: list[Columns] = []
        self._aside: list[Columns] = []
        self._held = 0

    def add(self, scores: Scores) -> Scores:
        """Returns the part of `scores` that still matters."""
        aside = dict(scores.aside)
        if "bins" in aside:
            np.add.at(self.histogram, aside.pop("bins"), aside.pop("bin_counts"))
            if self._heaps is not None:
                if self._held > 3 * self._heaps.size:
                    self._pairs = [self._sift(concatenate(self._pairs), new=False)]
                    self._held = len(self._pairs[0]["score"])
                scores = Scores(self._sift(scores.pairs, new=True), scores.aside)
                self._held += len(scores.pairs["score"])
        self._pairs.append(scores.pairs)
        self._aside.append(aside)
        return scores

    def _sift(self, pairs: Columns, new: bool) -> Columns:
        assert self._heaps is not None
        kept = np.empty(len(pairs["score"]), np.bool_)
        _admit(pairs["source"], pairs["target"], pairs["score"], new, self._heaps, self.floors, kept)
        return select(pairs, np.flatnonzero(kept))

    def drain(self) -> Scores:
        pairs, aside = concatenate(self._pairs), concatenate(self._aside)
        self._pairs, self._aside = [], []
        sifted = self._heaps is not None and self.histogram.any()
        return Scores(self._sift(pairs, new=False) if sifted else pairs, aside)


class Tail:
    """Collects the shuffled blocks."""

    def __init__(self, n_genes: int) -> None:
        self.floors = np.full(n_genes, LOWEST)
        self._histogram = np.zeros(N_BINS, np.int64)
        self._scores: list[Floats] = []
        self._held = 0

    def add(self, scores: Scores) -> Scores:
        np.add.at(self._histogram, scores.aside["bins"], scores.aside["bin_counts"])
        self._scores.append(scores.pairs["score"])
        self._held += len(self._scores[-1])
        if self._held > 2 * EXACT_TAIL:
            self.floors[:] = _key(self._highest()[0])
        return scores

    def _highest(self) -> Floats:
        self._scores = [np.sort(np.concatenate(self._scores))[-EXACT_TAIL:]]
        self._held = len(self._scores[0])
        return self._scores[0]

    def counts(self) -> Counts:
        exact = self._highest()
        rest = as_counts(self._histogram - histogram_of(exact), exact[0] if len(exact) else np.inf)
        return Counts(
            np.concatenate([rest.values, exact]), np.concatenate([rest.counts, np.ones(len(exact), np.int64)])
        )
