"""A table's values and labels, before it is known which axis holds the genes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError
from localgrn.io.tables.cells import BadCell, NumberReader


@dataclass
class LaidOut:
    """Columns are known by their position in the file."""

    name: str
    values: Floats
    """Rows x `positions`."""
    positions: list[int]
    labels: dict[int, list[str]]
    """The cells of the other columns."""
    titles: list[str]
    """Of every column; all empty if there is no header."""
    numbers: NumberReader
    lines: Sequence[int]
    """Each row's number, for messages."""
    unit: str = "line"
    doubtful: list[int] = field(default_factory=list)
    """Labels that hold numbers, and may yet prove to be values."""
    suspect: list[int] = field(default_factory=list)
    """Those of them that are named or placed as ids and annotations are."""
    chosen: bool = False
    """The user or the format says which columns hold values."""
    column_traits: dict[str, list[str]] = field(default_factory=dict)
    """Rows of words, with a cell for every column."""
    genes_in: str | None = None
    """Set where the format fixes it."""
    notes: list[str] = field(default_factory=list)
    set_aside: list[int] = field(default_factory=list)
    """Former values."""
    unmentioned: set[str] = field(default_factory=set)
    """The titles of columns that a note already accounts for."""
    is_star: bool = False
    """Whether each sample has STAR's three columns, one for each strand rule."""

    @property
    def columns(self) -> list[str] | None:
        return [self.titles[j] for j in self.positions] if any(self.titles) else None

    def some_numbers(self, rows: Ints, positions: list[int]) -> Floats:
        """With NaN for any word."""
        places = {position: place for place, position in enumerate(self.positions)}
        cells = self.values[rows][:, [places.get(j, 0) for j in positions]]
        for place, j in enumerate(positions):
            if j not in places:
                cells[:, place] = self.numbers.read_leniently([self.labels[j][row] for row in rows.tolist()])
        return cells

    def keep(self, positions: list[int]) -> None:
        """Make these columns the values."""
        if positions == self.positions:
            return
        places = {position: place for place, position in enumerate(self.positions)}
        values = self.values[:, [places.get(j, 0) for j in positions]]
        for place, j in enumerate(positions):
            if j not in places:
                values[:, place] = self.read_column(j)
                del self.labels[j]
        self.set_aside += sorted(set(self.positions).difference(positions))
        self.values, self.positions = values, positions

    def read_column(self, position: int) -> Floats:
        try:
            return self.numbers.read_cells(self.labels[position])
        except BadCell as bad:
            title = self.titles[position] or str(position + 1)
            raise InputError(
                f"{self.name}, {self.unit} {self.lines[bad.index]}, column {title}: {bad.explain()}"
                f"{bad.column_advice(title)}"
            ) from None

    def keep_rows(self, kept: Ints) -> None:
        together = kept[-1] - kept[0] + 1 == len(kept)
        self.values = self.values[kept[0] : kept[-1] + 1] if together else self.values[kept]
        self.labels = {j: [cells[i] for i in kept.tolist()] for j, cells in self.labels.items()}
        self.lines = np.asarray(self.lines)[kept].tolist()
