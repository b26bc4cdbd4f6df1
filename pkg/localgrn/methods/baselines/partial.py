"""Zeroth- and first-order partial correlation (de la Fuente et al. 2004)."""

import math

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.expression.dataset import Dataset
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
from localgrn.methods.base import Block, Method, Tile
from localgrn.methods.baselines.linear import Pearson
from localgrn.methods.baselines.ranked import Spearman

_STRIP = 64


class PartialPearson(Method):
    """The weakest of a pair's plain correlation and its correlations given each single third gene."""

    measure = Pearson

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self.plain = self.measure(data)
        self.pair_seconds = 1e-10 * self.n_genes + self.plain.pair_seconds
        self.table = aligned_zeros((self.n_genes, padded(self.n_genes)), np.float32)
        self.known = np.zeros(self.n_genes, np.bool_)
        self.everyone = np.arange(self.n_genes)

    def extra_bytes(self) -> int:
        return 4 * self.n_genes**2

    def _with_everyone(self, targets: Ints, orders: Ints | None) -> Floats:
        rows = aligned_zeros((len(targets), padded(self.n_genes)), np.float32)
        r = self.plain.correlations(Block(targets, self.everyone, targets, orders))
        rows[:, : self.n_genes] = np.nan_to_num(r)
        rows[np.arange(len(targets)), targets] = 0
        return rows

    def _rows(self, genes: Ints) -> Floats:
        """The table is filled when first needed, in fixed strips, so that threads and order change nothing."""
        for strip in np.unique(genes[~self.known[genes]] // _STRIP):
            rows = self.everyone[strip * _STRIP : (strip + 1) * _STRIP]
            self.table[rows] = self._with_everyone(rows, None)
            self.known[rows] = True
        return self.table[genes]

    def score(self, block: Block) -> Tile:
        targets = (
            self._rows(block.targets)
            if block.orders is None
            else self._with_everyone(block.targets, block.orders)
        )
        sources, r = self._rows(block.sources), self.plain.correlations(block)
        _weaken(targets, _inverse_sines(targets), sources, _inverse_sines(sources), block[:3], r)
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
    block: tuple[Ints, Ints, Ints],
    r: Floats,
) -> None:
    width = targets.shape[1]
    for target in range(len(r)):
        for source in range(block[2][target]):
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
                weakest = smaller(bits_as_float(bits_as_int(partial) & 0x7FFFFFFF), weakest)
            if least(weakest) < abs(plain):
                r[target, source] = math.copysign(least(weakest), plain)
