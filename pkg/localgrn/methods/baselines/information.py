"""Mutual information on bins of equal width."""

from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.kernels.jit import kernel
from localgrn.methods.base import Block, Cost, Method, Tile, fewest_shared

BINS = 10


def _binned(values: Floats) -> Ints:
    """Each value's bin. Gaps get one of their own, the last."""
    low, high = np.nanmin(values, axis=1, keepdims=True), np.nanmax(values, axis=1, keepdims=True)
    bins = np.zeros(values.shape, np.uint8)
    for edge in range(1, BINS):
        bins += values >= low + (high - low) / BINS * edge
    bins[np.isnan(values)] = BINS
    return bins


class MutualInformation(Method):
    """In nats, on ten bins of equal width."""

    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        self.bins = data.views.map(_binned)
        counts = np.arange(self.n_samples + 1.0)
        self.count_logs = counts * np.log(np.maximum(counts, 1))

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(1e-7 + 1e-9 * shape.n_samples)

    def score(self, block: Block) -> Tile:
        information = block.blank()
        table, fewest = np.zeros((BINS + 1, BINS + 1), np.uint32), fewest_shared(self.n_samples)
        targets, sources = block.of_targets(self.bins.target), self.bins.source[block.sources]
        _inform(targets, sources, block.limits, fewest, self.count_logs, table, information)
        return Tile(information)


@kernel
def _inform(
    targets: Ints, sources: Ints, limits: Ints, fewest: int, count_logs: Floats, table: Ints, out: Floats
) -> None:
    for target in range(len(out)):
        for source in range(limits[target]):
            for row in range(BINS + 1):
                for column in range(BINS + 1):
                    table[row, column] = 0
            for sample in range(targets.shape[1]):
                table[targets[target, sample], sources[source, sample]] += 1
            n, sums = 0, 0.0
            for row in range(BINS):
                across = down = 0
                for column in range(BINS):
                    across, down = across + table[row, column], down + table[column, row]
                    sums += count_logs[table[row, column]]
                sums -= count_logs[across] + count_logs[down]
                n += across
            if n >= fewest:
                out[target, source] = max(sums + count_logs[n], 0.0) / n
