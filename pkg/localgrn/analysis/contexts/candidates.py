"""The ways of dividing the samples that all edges share: the sample sheet's groups, then the expression's own."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import Column, columns_of, with_periods
from localgrn.analysis.contexts.groupings import APART, marker_scores, resembles, worded_markers
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import Groupings, smallest_context
from localgrn.core.dataset import Dataset
from localgrn.kernels.standard import standardise

MOST_LEVELS = 30
_SAMPLES_PER_LEVEL = 5
_FOLLOWS_DEPTH = 0.7
_GROUPINGS, _TREES, _MIXTURE = 0.6, 0.3, 0.1
"""The weights of the candidates that the sheet does not name, before any edge is seen."""


class Contrast(NamedTuple):
    """Some samples against the other known ones."""

    inside: Bools
    known: Bools
    wordings: list[str]
    """Of the two sides, such as "in lineage = T"."""
    distinct: bool
    """The sides are named or apart, not two halves of a continuum."""
    column: str | None = None
    value: str = ""
    grouping: int = -1

    @property
    def name(self) -> str:
        first, _, rest = self.wordings[0].partition(" ")
        return rest if first in ("in", "where") else self.wordings[0]


class Statement(NamedTuple):
    """A value of the sheet, as a side of a contrast."""

    column: str
    value: str
    numeric: bool
    contrast: int
    inside: bool


class Partition(NamedTuple):
    """All the samples, in distinct groups."""

    codes: Ints
    wordings: list[str]
    title: str
    """Such as "the groups of lineage"."""
    column: str | None = None
    values: tuple[str, ...] = ()
    groupings: tuple[int, ...] = ()
    """A sample that has none of the values, or is in none of the groupings, takes the last code."""


def codes_of(margins: Floats | Bools) -> Ints:
    """Each sample's row with the highest margin above 0, or else the number of rows."""
    return np.asarray(np.where(margins.max(axis=0) > 0, margins.argmax(axis=0), len(margins)))


def _measures_depth(sheet: Any, column: Column, shown: Any) -> bool:
    """Every edge is clearer in deeper cells, which is no context."""
    own = sheet[column.title].to_numpy() if column.courses is None else column.courses.times
    ranks = pd.DataFrame({"own": own, "shown": shown}).rank()
    return bool(abs(ranks.corr().to_numpy()[0, 1]) > _FOLLOWS_DEPTH)


class Candidates:
    def __init__(self, data: Dataset, groupings: Groupings, sheet: pd.DataFrame | None) -> None:
        self.groupings = groupings
        self.scores = marker_scores(groupings, standardise(data.values[groupings.markers.ravel()]))
        self.columns = [] if sheet is None else with_periods(columns_of(sheet), data.courses)
        self.contrasts: list[Contrast] = []
        self.statements: list[Statement] = []
        self.partitions: list[Partition] = []
        self._n_samples = len(data.samples)
        self._seen: dict[bytes, tuple[int, bool]] = {}
        shown = np.count_nonzero(data.values, axis=0) if data.n_cells else None
        for column in sorted(self.columns, key=lambda column: (column.numeric, len(column.values))):
            if not (data.n_cells and column.numeric and _measures_depth(sheet, column, shown)):
                self._add_column(column)
        self._add_groupings(data.labels)

    def _add_column(self, column: Column) -> None:
        for value, inside in zip(column.values, column.true, strict=True):
            outside = column.known & ~inside
            if min(inside.sum(), outside.sum()) < smallest_context(self._n_samples):
                continue
            wording = column.wording(value)
            if (key := inside.tobytes() + outside.tobytes()) not in self._seen:
                self._seen[key] = len(self.contrasts), True
                self._seen[outside.tobytes() + inside.tobytes()] = len(self.contrasts), False
                sides = [wording, f"outside {wording.partition(' ')[2]}"]
                self.contrasts.append(
                    Contrast(inside, column.known, sides, value in column.levels, column.title, value)
                )
            number, is_inside = self._seen[key]
            if not is_inside and self.contrasts[number].column == column.title:
                self.contrasts[number].wordings[1] = wording
            self.statements.append(Statement(column.title, value, column.numeric, number, is_inside))
        if column.levels:
            levels = column.true[[column.values.index(value) for value in column.levels]]
            wordings = [*map(column.wording, column.levels), f"in any other {column.title}"]
            title = f"the groups of {column.title}"
            if levels.sum() >= self._n_samples / 2:
                self._add_partition(Partition(codes_of(levels), wordings, title, column.title, column.levels))

    def _add_groupings(self, genes: list[str]) -> None:
        named = np.array([each.inside for each in self.contrasts if each.distinct], np.bool_)
        apart, names = [], []
        for row, (markers, weights) in enumerate(
            zip(self.groupings.markers, self.groupings.weights, strict=True)
        ):
            name, inside = (
                f"group {row + 1} ({worded_markers(markers, weights, genes, 2)})",
                self.scores[row] > 0,
            )
            sides, is_apart = [f"in {name}", f"outside {name}"], bool(self.groupings.separation[row] >= APART)
            if is_apart:
                apart.append(row)
                names.append(sides[0])
            if resembles(inside, named):
                continue
            self.contrasts.append(Contrast(inside, np.ones_like(inside), sides, is_apart, grouping=row))
            if is_apart:
                title = f"{name} and the other samples"
                self._add_partition(Partition(codes_of(self.scores[[row]]), sides, title, groupings=(row,)))
        if len(apart) > 1:
            wordings = [*names, "in the other samples"]
            self._add_partition(
                Partition(
                    codes_of(self.scores[apart]), wordings, "clusters of samples", groupings=tuple(apart)
                )
            )

    def _add_partition(self, partition: Partition) -> None:
        if 1 < len(np.unique(partition.codes)) <= min(MOST_LEVELS, self._n_samples / _SAMPLES_PER_LEVEL):
            self.partitions.append(partition)

    def prior(self, trees: bool, mixture: bool) -> Floats:
        """A weight for each contrast, then for the trees and the mixture. All columns count the same."""
        sizes = Counter(contrast.column for contrast in self.contrasts)
        shares = [
            (_GROUPINGS if contrast.column is None else 1) / sizes[contrast.column]
            for contrast in self.contrasts
        ]
        return np.array([*shares, _TREES * trees, _MIXTURE * mixture])
