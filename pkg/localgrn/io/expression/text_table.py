"""Reading a text table's values and labels, before it is known which axis holds the genes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.layout import Layout
from localgrn.io.tables.cells import BadCell, NumberReader
from localgrn.io.tables.records import SPACES, Record, Records, filled_width, is_comment
from localgrn.io.tables.sources import Source

_BATCH_CHARACTERS = 1_000_000


@dataclass
class LaidOut:
    """A matrix as its file lays it out."""

    name: str
    values: Any
    """Rows x columns: a float array, or a sparse matrix."""
    columns: list[str] | None
    labels: dict[int, tuple[str, list[str]]]
    """The other columns, by position in the file: each one's name and cells."""
    titles: list[str]
    """The name of every column in the file."""
    column_traits: dict[str, list[str]] = field(default_factory=dict)
    genes_in: str | None = None
    """Set where the format fixes it."""
    notes: list[str] = field(default_factory=list)
    is_star: bool = False
    """Whether each sample has STAR's three columns, one for each strand rule."""


def read_table(source: Source, records: Records, layout: Layout, numbers: NumberReader) -> LaidOut:
    body = _Body(source, records, layout, numbers)
    body.read(chain(records.head[layout.start :], records.rest))
    titles = layout.header or [""] * layout.width
    table = LaidOut(
        source.name,
        np.frombuffer(body.values).reshape(len(body.lines), len(layout.values)),
        None if layout.header is None else [titles[j] for j in layout.values],
        {j: (titles[j], [row[k] for row in body.labels]) for k, j in enumerate(layout.labels)},
        titles,
        notes=list(source.notes),
    )
    for row in layout.extra_rows:
        if len(row) >= layout.width and row[0] and 0 not in layout.values:
            table.column_traits[row[0]] = [row[j] for j in layout.values]
    if layout.extra_rows:
        starts = some(repr(" ".join(row[:3]).strip()) for row in layout.extra_rows)
        table.notes.append(f"Rows of words beside the header are not data: {starts}.")
    if body.skipped:
        table.notes.append(f"Skipped the comments or closing text on line {some(body.skipped)}.")
    return table


class _Body:
    """Gathers rows in batches. The values grow in place, so memory stays near the matrix's size."""

    def __init__(self, source: Source, records: Records, layout: Layout, numbers: NumberReader) -> None:
        self.source, self.records, self.layout, self.numbers = source, records, layout, numbers
        self.values = bytearray()
        self.labels: list[list[str]] = []
        self.lines: list[int] = []
        self.skipped: list[int] = []
        first, separator = layout.values[0], re.escape(records.separator)
        self._values_last = layout.values == list(range(first, layout.width))
        cell = rf'(?:"[^"]*+"|[^"{separator}]*+){separator}'
        self._leading_cells = re.compile(f"(?:{cell}){{{first}}}")

    def read(self, records: Iterator[Record]) -> None:
        batch: list[str] = []
        size = 0
        footer: Record | None = None
        for record in records:
            if is_comment(record.text):
                if not record.text.startswith("```"):
                    self.skipped.append(record.line)
                limits.check_shape(self.source.name, len(self.skipped), 1)
                continue
            row = self._cut_plain(record) or self._cut(record)
            if row is None:
                footer = footer or record
                self.skipped.append(record.line)
                limits.check_shape(self.source.name, len(self.skipped), 1)
                continue
            if footer:
                raise self._wrong_width(footer, 1)
            self.labels.append(row[0])
            self.lines.append(record.line)
            batch.append(row[1])
            size += len(row[1]) + 20
            if size > _BATCH_CHARACTERS:
                self._convert(batch)
                batch, size = [], 0
        self._convert(batch)

    def _cut_plain(self, record: Record) -> tuple[list[str], str] | None:
        """Cut the usual row, labels and then bare values, without making an object of each value."""
        separator = self.records.separator
        leading = self._leading_cells.match(record.text) if self._values_last else None
        if leading is None:
            return None
        values = record.text[leading.end() :]
        if '"' in values or values.count(separator) != len(self.layout.values) - 1:
            return None
        if separator == SPACES and ("  " in f" {record.text} " or "\t" in record.text):
            return None
        labels = self.records.cells(Record(record.line, leading[0] + "x"))[:-1]
        return (labels, values.replace(separator, "\n")) if len(labels) == len(self.layout.labels) else None

    def _cut(self, record: Record) -> tuple[list[str], str] | None:
        """Cut any row. A line that is only one text gives None."""
        cells = self.records.cells(record)
        if len(cells) == 1 < self.layout.width and self.numbers.is_text(cells[0]):
            return None
        if len(cells) <= self.layout.values[-1] or filled_width(cells) > self.layout.width:
            raise self._wrong_width(record, len(cells))
        cells += [""] * (self.layout.width - len(cells))
        values = "\n".join([cells[j].replace("\n", " ") for j in self.layout.values])
        return [cells[j] for j in self.layout.labels], values

    def _wrong_width(self, record: Record, count: int) -> InputError:
        cause = (
            "The file may be cut short" if count < self.layout.width else "A cell may contain the separator"
        )
        return InputError(
            f"{self.source.name}, line {record.line} ({record.text[:30]!r}) has {count:,} cells, "
            f"where the table has {self.layout.width:,}. {cause}. "
            "Give every row one cell for each column, with NA for a gap."
        )

    def _convert(self, batch: list[str]) -> None:
        rows, columns = len(self.lines), len(self.layout.values)
        limits.check_shape(self.source.name, rows, columns)
        if rows * columns > limits.MOST_VALUES // 200:
            # The share of the file that gave these rows foretells the whole.
            limits.check_shape(self.source.name, int(0.8 * rows / self.source.share_read()), columns)
        try:
            values = self.numbers.read("\n".join([*batch, ""]))
        except BadCell as bad:
            raise InputError(f"{self._place(bad.index)}: {bad.explain()}{self._id_advice(bad)}") from None
        if (infinite := np.flatnonzero(np.isinf(values))).size:
            raise InputError(
                f"{self._place(infinite[0])}: the value is infinite, as the log of 0 is. "
                f"Correct it, or read it as a gap with `na={str(values[infinite[0]])!r}`."
            )
        self.values += values.tobytes()

    def _id_advice(self, bad: BadCell) -> str:
        in_first = self.layout.values[bad.index % len(self.layout.values)] == 0
        return " If this column holds the ids, say so with `id_column=1`." if in_first else ""

    def _place(self, index: int) -> str:
        row, column = divmod(len(self.values) // 8 + int(index), len(self.layout.values))
        position = self.layout.values[column]
        title = self.layout.header[position] if self.layout.header else position + 1
        label = f" ({self.labels[row][0]})" if self.labels[row] and self.labels[row][0] else ""
        return f"{self.source.name}, line {self.lines[row]}{label}, column {title}"
