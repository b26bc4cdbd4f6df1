"""Spearman's and Kendall's rank correlations."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.core.dataset import Dataset, Shape, Views
from localgrn.kernels.jit import kernel
from localgrn.kernels.kendall import Tally, concordance, new_tally, tau
from localgrn.kernels.ranks import Ranks, midranks, rank, untied_and_complete
from localgrn.methods.base import Block, Cost, Grid, Method, Tile, fewest_shared
from localgrn.methods.baselines.linear import Pearson


class Spearman(Pearson):
    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return super().cost(shape, options) if shape.complete else Cost(4e-9 * shape.n_samples)

    def _values(self, data: Dataset) -> Views[Floats]:
        ranks = data.views.map(rank)
        if not self.complete:
            self.ranks = ranks
        return ranks.map(midranks)

    def correlations(self, block: Block) -> Floats:
        if self.complete:
            return super().correlations(block)
        r, scratch = block.blank(), np.zeros((2, self.n_samples))
        sources = Ranks(*(table[block.sources] for table in self.ranks.source))
        _rerank_shared(
            _target_ranks(block, self.ranks.target), sources, fewest_shared(self.n_samples), scratch, r
        )
        return r


def _target_ranks(block: Block, ranks: Ranks) -> Ranks:
    order = ranks.order[block.targets]
    if block.orders is not None:
        order = np.take_along_axis(np.argsort(block.orders, axis=1).astype(np.int32), order, axis=1)
    return Ranks(order, block.of_targets(ranks.below), block.of_targets(ranks.through))


@kernel
def _rerank_shared(targets: Ranks, sources: Ranks, fewest: int, fresh: Floats, out: Floats) -> None:
    """Spearman's correlation where gaps make each pair's ranks its own."""
    n_samples = fresh.shape[1]
    for target in range(len(out)):
        for source in range(out.shape[1]):
            y, x, n = targets.below[target], sources.below[source], 0
            for side in range(2):
                own, other = (x, y) if side else (y, x)
                order, through = (
                    (sources.order[source], sources.through[source])
                    if side
                    else (targets.order[target], targets.through[target])
                )
                start = n = 0
                while start < n_samples and own[order[start]] >= 0:
                    end, tied = through[order[start]], 0
                    for place in range(start, end):
                        tied += other[order[place]] >= 0
                    for place in range(start, end):
                        fresh[side, order[place]] = n + (tied + 1) / 2
                    start, n = end, n + tied
            xx = xy = yy = 0.0
            for sample in range(n_samples):
                if x[sample] >= 0 and y[sample] >= 0:
                    dy, dx = fresh[0, sample] - (n + 1) / 2, fresh[1, sample] - (n + 1) / 2
                    xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
            if n >= fewest:
                out[target, source] = xy / math.sqrt(xx * yy)


class Kendall(Method):
    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        self.ranks = data.views.map(rank)
        self.untied = self.ranks.map(untied_and_complete)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(3e-9 * shape.n_samples * (1 + shape.n_samples / 5000))

    def score(self, block: Block) -> Tile:
        taus, tally, fewest = block.blank(), new_tally(self.n_samples), fewest_shared(self.n_samples)
        _taus(
            _target_ranks(block, self.ranks.target),
            self.ranks.source,
            self.untied,
            block.grid,
            fewest,
            tally,
            taus,
        )
        return Tile(taus, signed=True)


@kernel
def _taus(
    targets: Ranks, genes: Ranks, untied: Views[Bools], grid: Grid, fewest: int, tally: Tally, out: Floats
) -> None:
    for target in range(len(out)):
        observed = 0
        for below in targets.below[target]:
            observed += below >= 0
        walk = targets.order[target, :observed]
        for source in range(grid.limits[target]):
            gene = grid.sources[source]
            plain = untied.source[gene] and untied.target[grid.targets[target]]
            counts = concordance(
                walk, targets.below[target], genes.below[gene], genes.through[gene], plain, tally
            )
            if counts.n >= fewest:
                out[target, source] = tau(counts)
