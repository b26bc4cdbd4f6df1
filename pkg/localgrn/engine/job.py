"""Cuts a method's work into numbered blocks, real and shuffled, whatever runs them."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.pairs import count_pairs
from localgrn.core.table import Table
from localgrn.engine.strongest import histogram_of, sparse, thin
from localgrn.kernels.keyed_random import keys_of, mix
from localgrn.methods.base import Block, Method, Scores, Shortlisted, Tile

BLOCK_SECONDS, _LONGEST_BLOCK = 0.02, 0.3
_MOST_TILE_SIDE = 512
_SHUFFLED_SOURCES, _MOST_SHUFFLED = 256, 96


def _targets_at_once(method: Method) -> int:
    """Enough for a block's start-up to be small, as long as Ctrl-C stays quick."""
    seconds = method.pair_seconds * len(method.sources)
    amortising = min(20 * method.setup_share, _LONGEST_BLOCK / seconds)
    return min(math.ceil(max(BLOCK_SECONDS / seconds, amortising)), method.most_targets)


class Work(ABC):
    """Numbered units of about equal cost."""

    name: str
    method: Method
    unit_seconds: float
    details_type: type[Table]

    @abstractmethod
    def block(self, unit: int) -> Block: ...

    def _score(self, block: Block, floors: Ints) -> Scores:
        scored = self.method.score(block)
        if isinstance(scored, Shortlisted):
            return replace(scored.scores, histogram=sparse(histogram_of(scored.others.ravel().astype(float))))
        return thin(scored, block, floors) if isinstance(scored, Tile) else scored

    def do(self, start: int, stop: int, floors: Ints) -> Scores:
        parts = [self._score(self.block(unit), floors) for unit in range(start, stop)]
        return parts[0] if len(parts) == 1 else Scores.join(parts)

    def compile(self, floors: Ints) -> None:
        """Load or compile the kernels, by scoring no target."""
        nothing = np.empty(0, np.int64)
        self._score(Block(nothing, self.method.sources[:1], nothing), floors)


class RealWork(Work):
    """Strips of targets, each cut into tiles. A pair falls in one, or in two if pairs are `ordered`."""

    name = "real"

    def __init__(self, method: Method, ordered: bool) -> None:
        self.method, self.details_type = method, method.details_type
        n_sources = len(method.sources)
        self._targets = np.concatenate(
            [method.sources, np.setdiff1d(np.arange(method.n_genes), method.sources)]
        )
        ordered = ordered or method.by_target
        self._limits = (
            np.full(method.n_genes, n_sources)
            if ordered
            else np.minimum(np.arange(method.n_genes), n_sources)
        )
        if method.by_target:
            self._targets.sort()
            self._height = _targets_at_once(method)
            self._width = n_sources
        else:
            self._width = min(math.ceil(math.sqrt(BLOCK_SECONDS / method.pair_seconds)), _MOST_TILE_SIDE)
            self._height = self._width
        strips = np.arange(0, method.n_genes, self._height)
        self._first_blocks = np.append(
            0, np.cumsum(-(-np.maximum.reduceat(self._limits, strips) // self._width))
        )
        self.n_units = int(self._first_blocks[-1])
        self.n_pairs = count_pairs(method.n_genes, n_sources, ordered)
        self.unit_seconds = method.pair_seconds * self.n_pairs / self.n_units

    def block(self, unit: int) -> Block:
        strip = int(np.searchsorted(self._first_blocks, unit, side="right")) - 1
        rows = slice(strip * self._height, (strip + 1) * self._height)
        first = (unit - self._first_blocks[strip]) * self._width
        sources = self.method.sources[first : first + self._width]
        return Block(self._targets[rows], sources, np.clip(self._limits[rows] - first, 0, len(sources)))


@dataclass(frozen=True)
class ShuffledScores(Table):
    score: Floats


class ShuffledWork(Work):
    """An endless list of units, each a few shuffled genes against the sources or a random share of them.

    Any leading part of the list is spread over all genes. Each gene meets few sources, since the null
    scores of one shuffled gene rise and fall together.
    """

    name, details_type = "shuffled", ShuffledScores

    def __init__(self, real: RealWork, data: Dataset, seed: int) -> None:
        self.method = method = real.method.null_method()
        assert method.null_model is not None
        self._keys, self._batches, self._null_model = (
            keys_of(data.genes, seed),
            method.batches,
            method.null_model,
        )
        self._gaps = method.gaps if method.gaps is not None and method.gaps.any() else None
        self._genes = np.argsort(self._keys, kind="stable")
        self._shares = 1 if method.by_target else math.ceil(len(method.sources) / _SHUFFLED_SOURCES)
        self._sources = method.sources
        if self._shares > 1:
            self._sources = method.sources[np.argsort(mix(self._keys[method.sources], 2**40), kind="stable")]
        pairs = len(method.sources) / self._shares * (1 - 1 / method.n_genes)
        # A unit's size follows from the data alone, since a matrix product's rounding can depend on its shape.
        gene_seconds = method.pair_seconds * pairs + 2e-8 * method.n_samples
        self._height = min(math.ceil(BLOCK_SECONDS / gene_seconds), _MOST_SHUFFLED)
        if method.by_target:
            self._height = _targets_at_once(method)
        self.unit_seconds = gene_seconds * self._height
        self.units_per_round = real.n_pairs / (pairs * self._height)

    def block(self, unit: int) -> Block:
        rounds, places = np.divmod(unit * self._height + np.arange(self._height), self.method.n_genes)
        genes, sources = self._genes[places], self._sources[unit % self._shares :: self._shares].copy()
        gaps = None if self._gaps is None else self._gaps[genes]
        orders = self._null_model(mix(self._keys[genes], rounds), self._batches, gaps)
        return Block(genes, sources, np.full(len(genes), len(sources)), orders)

    def _score(self, block: Block, floors: Ints) -> Scores:
        scored = super()._score(block, floors)
        assert scored.pairs is not None
        histogram = scored.histogram or sparse(histogram_of(scored.pairs.score))
        return Scores(histogram=histogram, details=ShuffledScores(scored.pairs.score))
