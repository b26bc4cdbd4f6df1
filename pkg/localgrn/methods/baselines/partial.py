"""Zeroth- and first-order partial correlation (de la Fuente et al. 2004)."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.kernels.jit import kernel
from localgrn.kernels.simd import (
    LANES,
    aligned_zeros,
    bits_as_float,
    bits_as_int,
    full,
    least,
    load,
    padded,
    smaller,
)
from localgrn.methods.base import Block, Cost, Method, Tile
from localgrn.methods.baselines.linear import Pearson
from localgrn.methods.baselines.ranked import Spearman

_STRIP = 64
_ALL_BUT_SIGN = 0x7FFFFFFF


class PartialPearson(Method):
    """The weakest of a pair's plain correlation and its correlations given each single third gene."""

    measure = Pearson

    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        self.plain = self.measure(data)
        self.among_sources = self.measure(replace(data, target_values=None)) if self.two_views else self.plain
        self.table = aligned_zeros((self.n_genes, padded(self.n_genes)), np.float32)
        self.known = np.zeros(self.n_genes, np.bool_)
        self.everyone = np.arange(self.n_genes)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(
            1e-10 * shape.n_genes + cls.measure.cost(shape, options).pair_seconds, 4 * shape.n_genes**2
        )

    def _with_everyone(self, measure: Pearson, targets: Ints, orders: Ints | None) -> Floats:
        rows = aligned_zeros((len(targets), padded(self.n_genes)), np.float32)
        r = measure.correlations(Block(targets, self.everyone, targets, orders))
        rows[:, : self.n_genes] = np.nan_to_num(r)
        rows[np.arange(len(targets)), targets] = 0
        return rows

    def _rows(self, genes: Ints) -> Floats:
        """The table is filled when first needed, in fixed strips, so that threads and order change nothing."""
        for strip in np.unique(genes[~self.known[genes]] // _STRIP):
            rows = self.everyone[strip * _STRIP : (strip + 1) * _STRIP]
            self.table[rows] = self._with_everyone(self.among_sources, rows, None)
            self.known[rows] = True
        return self.table[genes]

    def score(self, block: Block) -> Tile:
        targets = (
            self._rows(block.targets)
            if block.orders is None and not self.two_views
            else self._with_everyone(self.plain, block.targets, block.orders)
        )
        sources, r = self._rows(block.sources), self.plain.correlations(block)
        _weaken(targets, _inverse_sines(targets), sources, _inverse_sines(sources), block.limits, r)
        return Tile(r, signed=True)


class PartialSpearman(PartialPearson):
    measure = Spearman


def _inverse_sines(r: Floats) -> Floats:
    return 1 / np.sqrt(np.maximum(1 - r * r, np.float32(1e-6)))


@kernel
def _weaken(
    targets: Floats,
    target_scales: Floats,
    sources: Floats,
    source_scales: Floats,
    limits: Ints,
    r: Floats,
) -> None:
    width = targets.shape[1]
    for target in range(len(r)):
        for source in range(limits[target]):
            plain = r[target, source]
            # A gene's own entry is 0, so the pair's own genes give |r| / sqrt(1 - r^2), which is never the least.
            weakest = full(targets, np.inf)
            for at in range(0, width, LANES):
                y, x = target * width + at, source * width + at
                partial = (
                    (plain - load(targets, y) * load(sources, x))
                    * load(target_scales, y)
                    * load(source_scales, x)
                )
                weakest = smaller(bits_as_float(bits_as_int(partial) & _ALL_BUT_SIGN), weakest)
            if least(weakest) < abs(plain):
                r[target, source] = math.copysign(least(weakest), plain)
