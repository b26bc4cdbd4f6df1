"""Mutual information on bins of equal width."""

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.kernels.jit import kernel
from localgrn.methods.base import Block, Method, Tile, fewest_shared

BINS = 10


class MutualInformation(Method):
    """In nats, on ten bins of equal width."""

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self.pair_seconds = 1e-7 + 1e-9 * self.n_samples
        low, high = (
            np.nanmin(data.values, axis=1, keepdims=True),
            np.nanmax(data.values, axis=1, keepdims=True),
        )
        self.bins = np.zeros(data.values.shape, np.uint8)
        for edge in range(1, BINS):
            self.bins += data.values >= low + (high - low) / BINS * edge
        self.bins[np.isnan(data.values)] = BINS
        counts = np.arange(self.n_samples + 1.0)
        self.count_logs = counts * np.log(np.maximum(counts, 1))

    def score(self, block: Block) -> Tile:
        information = np.full((len(block.targets), len(block.sources)), np.nan)
        table, fewest = np.zeros((BINS + 1, BINS + 1), np.uint32), fewest_shared(self.n_samples)
        _inform(
            block.of_targets(self.bins),
            self.bins[block.sources],
            block.limits,
            fewest,
            self.count_logs,
            table,
            information,
        )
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
