"""Reading a text table's values and labels."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import Layout
from localgrn.io.tables.cells import BadCell, NumberReader
from localgrn.io.tables.records import SPACES, Record, Records, filled_width, is_comment
from localgrn.io.tables.sources import Source

_BATCH_CHARACTERS = 1_000_000


def read_table(source: Source, records: Records, layout: Layout, numbers: NumberReader) -> LaidOut:
    body = _Body(source, records, layout, numbers)
    body.read(chain(records.head[layout.start :], records.rest))
    titles = layout.header or [""] * layout.width
    table = LaidOut(
        source.name,
        np.frombuffer(body.values).reshape(len(body.lines), len(layout.values)),
        layout.values,
        {j: [row[k] for row in body.labels] for k, j in enumerate(layout.labels)},
        titles,
        numbers,
        body.lines,
        doubtful=layout.doubtful,
        suspect=layout.suspect,
        chosen=layout.chosen,
        notes=list(source.notes),
    )
    for row in layout.extra_rows:
        if len(row) >= layout.width and row[0] and 0 not in layout.values:
            table.column_traits[row[0]] = row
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
        self._together = layout.values == list(range(first, layout.values[-1] + 1))
        self._labels_follow = layout.values[-1] + 1 < layout.width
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
        """Cut the usual row, bare values between labels, without making an object of each value."""
        separator = self.records.separator
        leading = self._leading_cells.match(record.text) if self._together else None
        if leading is None:
            return None
        values, following = record.text[leading.end() :], ""
        if self._labels_follow:
            bare = values.partition('"')[0]
            bare = bare.rsplit(separator, max(bare.count(separator) - len(self.layout.values) + 1, 0))[0]
            values, following = bare, values[len(bare) :]
        if '"' in values or values.count(separator) != len(self.layout.values) - 1:
            return None
        if separator == SPACES and ("  " in f" {record.text} " or "\t" in record.text):
            return None
        labels = self.records.cells(Record(record.line, f"{leading[0]}x{following}"))
        del labels[self.layout.values[0] : self.layout.values[0] + 1]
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
            values = self.numbers.read("\n".join([*batch, ""]), columns)
        except BadCell as bad:
            raise InputError(f"{self._place(bad.index)}: {bad.explain()}{self._advice(bad)}") from None
        if (infinite := np.flatnonzero(np.isinf(values))).size:
            raise InputError(
                f"{self._place(infinite[0])}: the value is infinite, as the log of 0 is. "
                f"Correct it, or read it as a gap with `na={str(values[infinite[0]])!r}`."
            )
        self.values += values.tobytes()

    def _advice(self, bad: BadCell) -> str:
        position = self.layout.values[bad.index % len(self.layout.values)]
        if position == 0:
            return " If this column holds the ids, say so with `id_column=1`."
        return bad.column_advice((self.layout.header and self.layout.header[position]) or str(position + 1))

    def _place(self, index: int) -> str:
        row, column = divmod(len(self.values) // 8 + int(index), len(self.layout.values))
        position = self.layout.values[column]
        title = self.layout.header[position] if self.layout.header else position + 1
        label = f" ({self.labels[row][0]})" if self.labels[row] and self.labels[row][0] else ""
        return f"{self.source.name}, line {self.lines[row]}{label}, column {title}"
