"""Pearson correlation and Euclidean distance, as matrix products."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset, Shape, Views
from localgrn.kernels.standard import standardise
from localgrn.methods.base import Block, Cost, Method, Tile, fewest_shared


def _shared_sums(targets: Floats, sources: Floats) -> tuple[Floats, ...]:
    """Over each pair's shared samples: their number (NaN if too few), and sums of x, y, xx, xy and yy."""
    has_y, has_x = (~np.isnan(targets)).astype(float), (~np.isnan(sources)).astype(float).T
    y, x = np.nan_to_num(targets), np.nan_to_num(sources).T
    n = has_y @ has_x
    n[n < fewest_shared(targets.shape[1])] = np.nan
    return n, has_y @ x, y @ has_x, has_y @ (x * x), y @ x, (y * y) @ has_x


def _unit_rows(values: Floats) -> Floats:
    rows = standardise(values)
    rows /= math.sqrt(values.shape[1])
    return rows


class Pearson(Method):
    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        self.unit = self._values(data).map(_unit_rows)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost((1 if shape.complete else 8) * (3e-9 + 4e-11 * shape.n_samples))

    def _values(self, data: Dataset) -> Views[Floats]:
        return data.views

    def correlations(self, block: Block) -> Floats:
        targets, sources = block.of_targets(self.unit.target), self.unit.source[block.sources]
        if self.complete:
            r: Floats = targets @ sources.T
            return r
        n, x, y, xx, xy, yy = _shared_sums(targets, sources)
        spread_x, spread_y = xx - x * x / n, yy - y * y / n
        varies = (spread_x > 1e-12 * xx) & (spread_y > 1e-12 * yy)
        return (xy - x * y / n) / np.sqrt(np.where(varies, spread_x * spread_y, np.nan))

    def score(self, block: Block) -> Tile:
        return Tile(self.correlations(block), signed=True)


class Euclidean(Method):
    """Minus the distance, so that larger is stronger. Gaps scale it up to all samples, as in R's `dist`."""

    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        centre = np.nanmean(data.values)
        self.values = data.views.map(lambda values: values - centre)
        self.squares = self.values.map(lambda values: np.einsum("ij,ij->i", values, values))

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost((1 if shape.complete else 8) * (5e-9 + 4e-11 * shape.n_samples))

    def score(self, block: Block) -> Tile:
        targets, sources = block.of_targets(self.values.target), self.values.source[block.sources]
        if self.complete:
            squares = (-2 * targets) @ sources.T
            squares += self.squares.target[block.targets, None]
            squares += self.squares.source[block.sources]
        else:
            n, _, _, xx, xy, yy = _shared_sums(targets, sources)
            squares = (xx + yy - 2 * xy) * (self.n_samples / n)
        return Tile(np.negative(np.sqrt(np.maximum(squares, 0, out=squares), out=squares), out=squares))
