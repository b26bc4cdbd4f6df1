"""What the values say of a table's columns. Samples share a profile over the genes, a scale and a kind of number."""

import warnings
from functools import cached_property

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints

FEWEST_ROWS = 8
_MOST_COMPARED = 64
_MOST_CELLS = 20_000


def rows_to_judge(n_rows: int, n_columns: int) -> Ints:
    count = min(n_rows, int(np.clip(_MOST_CELLS // n_columns, 200, 1000)))
    return np.linspace(0, n_rows - 1, count).astype(np.int64)


def _unit(columns: Floats) -> Floats:
    """Their products are correlations. A constant column has none."""
    centred = columns - columns.mean(axis=0)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300))


class ColumnValues:
    """Some rows of the columns that could be samples."""

    def __init__(self, cells: Floats) -> None:
        self.observed = observed = np.isfinite(cells)
        self.empty: Bools = observed.sum(axis=0) < min(FEWEST_ROWS, len(cells) / 2)
        self.empty |= ~np.nan_to_num(cells).any(axis=0)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            middles = np.nan_to_num(np.nanmedian(np.where(observed, cells, np.nan), axis=0))
        self.cells = np.clip(np.where(observed, cells, middles), -1e100, 1e100)
        self.whole: Bools = ((self.cells % 1 == 0) | ~observed).all(axis=0)
        self.fractional: Bools = ((self.cells % 1 != 0) & observed).sum(axis=0) >= FEWEST_ROWS / 2
        self.negative: Floats = (self.cells < 0).mean(axis=0)
        self.spread: Floats = np.diff(np.quantile(self.cells, [0.05, 0.95], axis=0), axis=0)[0]
        self.chance = 3.5 / np.sqrt(len(cells))
        """A correlation that unrelated columns seldom reach."""

    @cached_property
    def ranks(self) -> Floats:
        return _unit(pd.DataFrame(self.cells).rank().to_numpy())

    def _shares_below(self, reference: Ints, columns: Ints) -> Floats:
        steps = np.quantile(self.cells[:, reference], np.linspace(0.01, 0.99, 25))
        return np.asarray((self.cells[:, columns, None] <= steps).mean(axis=0))

    def most_alike(self, columns: Ints) -> Ints:
        """The largest set of these that resemble one of them, in profile or in distribution."""
        columns = columns[:: -(-len(columns) // _MOST_COMPARED)]
        shares = self._shares_below(columns, columns)
        related = self.ranks[:, columns].T @ self.ranks[:, columns] > max(0.5, self.chance / 2)
        close = np.abs(shares[:, None] - shares).max(axis=2) < 0.15 + self.chance / 3
        alike = (related | close) & (self.whole[columns, None] == self.whole[columns])
        return np.asarray(columns[alike[(alike.sum(axis=1) + (related & close).sum(axis=1)).argmax()]])

    def agreement(self, core: Ints) -> Floats:
        """Each column's rank correlation with the mean profile of the core's other columns."""
        profile = self.ranks[:, core].sum(axis=1, keepdims=True)
        agreement = self.ranks.T @ _unit(profile)[:, 0]
        agreement[core] = (self.ranks[:, core] * _unit(profile - self.ranks[:, core])).sum(axis=0)
        return np.asarray(agreement)

    def closest(self, core: Ints) -> Floats:
        """Each column's strongest correlation with another of the core."""
        related = np.abs(self.ranks.T @ self.ranks[:, core])
        related[core, np.arange(len(core))] = 0
        return np.asarray(related.max(axis=1))

    def of_other_kind(self, core: Ints) -> Bools:
        """Whole among fractions or the reverse, or signed where the core is not, or the reverse."""
        negative = self.negative[core]
        return np.asarray(
            (self.whole & self.fractional[core].all())
            | (self.fractional & self.whole[core].all())
            | (
                (self.negative == 0)
                & ((1 - negative.min()) ** len(self.cells) < 1e-3)
                & (negative.min() > 0.15)
            )
            | ((self.negative > 0.15) & (negative.max() == 0))
        )

    def off_scale(self, core: Ints) -> Bools:
        """Far more or far less spread out than any of the core."""
        spreads = self.spread[core]
        return np.asarray(
            ((self.spread > 5 * spreads.max()) | (self.spread < spreads.min() / 5)) & (spreads.min() > 0)
        )

    def shifted(self, core: Ints) -> Bools:
        """Far from the core's distribution, by Kolmogorov's distance."""
        shares = self._shares_below(core, np.arange(self.cells.shape[1]))
        distance = np.abs(shares - shares[core].mean(axis=0)).max(axis=1)
        return np.asarray(distance > max(0.6 + self.chance / 4, distance[core].max() + 0.15))

    def is_derived(self, column: int, base: Ints) -> bool:
        """Whether it is a statistic of those columns, or a mean or difference of several."""
        base = base[(base != column) & ~self.empty[base]]
        if len(base) < 3:
            return False
        complete = self.observed[:, column] & self.observed[:, base].all(axis=1)
        rows = np.flatnonzero(complete & (np.ptp(self.cells[:, base], axis=1) > 0))
        if len(rows) < FEWEST_ROWS:
            return False
        # Unscaled, a few abundant genes would decide.
        scale = self.cells[np.ix_(rows, base)].std(axis=1, ddof=1)
        own, others = self.cells[rows, column] / scale, self.cells[np.ix_(rows, base)] / scale[:, None]
        few = others[:100]
        statistics = [
            np.median(few, axis=1),
            few.max(axis=1),
            few.min(axis=1),
            few.mean(axis=1),
            few.sum(axis=1),
        ]
        for each in (
            *statistics,
            np.ones(len(few)),
            scale[:100],
        ):  # The last two are the spread and the variance.
            missed = (np.abs(np.column_stack([own[:100], few]) - each[:, None]) > 0.03).mean(axis=0)
            if missed[0] < min(0.2, missed[1:].min() / 4):
                return True
        if (spare := len(rows) - len(base)) < FEWEST_ROWS / 2:
            return False
        weights = np.linalg.lstsq(others, own, rcond=1e-8)[0]
        left = np.median(np.abs(own - others @ weights)) * np.sqrt(len(rows) / spare)
        twin = np.median(np.abs(own[:, None] - others), axis=0).min()
        # A sample is also the mean less the other samples, which takes weights of both signs that add up to 1.
        is_mean_or_contrast = weights[weights < 0].sum() > -0.2 * weights.max() or abs(weights.sum()) < 0.05
        return bool(left < min(0.02, 0.05 * twin) and is_mean_or_contrast)

    def repeats(self, first: list[int], second: list[int]) -> float:
        """How closely one family's samples deviate from its mean profile as the other's do."""
        deviations = []
        for columns in (first, second):
            cells = self.cells[:, columns]
            logs = np.log1p(cells) if cells.min() >= 0 and cells.max() > 30 else cells
            deviations.append(_unit(logs - logs.mean(axis=1, keepdims=True)))
        return float(np.median((deviations[0] * deviations[1]).sum(axis=0)))

    def are_rescaled(self, first: list[int], second: list[int]) -> bool:
        return bool(np.median((self.ranks[:, first] * self.ranks[:, second]).sum(axis=0)) > 0.9999)
