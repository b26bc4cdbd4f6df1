"""Reading a text table's values and labels."""

import re
from functools import partial

import numpy as np
import pyarrow.compute as pc

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import Layout
from localgrn.io.tables.cells import BadCell, NumberReader
from localgrn.io.tables.records import SPACES, Record, Records, filled_width, is_comment
from localgrn.io.tables.sources import Source

_BATCH_CELLS = 150_000
_WIDEST_BLOCK = 1500
"""Arrow pays for each column of a block, so wider tables are faster line by line."""


def read_table(source: Source, records: Records, layout: Layout, numbers: NumberReader) -> LaidOut:
    body = _Body(source, records, layout, numbers)
    body.read()
    titles = layout.header or [""] * layout.width
    table = LaidOut(
        source.name,
        np.frombuffer(body.values).reshape(len(body.lines), len(layout.values)),
        layout.values,
        dict(zip(layout.labels, body.labels, strict=True)),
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
        self.labels: list[list[str]] = [[] for _ in layout.labels]
        self._batch: list[tuple[list[str], str]] = []
        self._footer: Record | None = None
        self.lines: list[int] = []
        self.skipped: list[int] = []
        first, separator = layout.values[0], re.escape(records.separator)
        self._together = layout.values == list(range(first, layout.values[-1] + 1))
        self._labels_follow = layout.values[-1] + 1 < layout.width
        cell = rf'(?:"[^"]*+"|[^"{separator}]*+){separator}'
        self._leading_cells = re.compile(f"(?:{cell}){{{first}}}")

    def read(self) -> None:
        for record in self.records.head[self.layout.start :]:
            self._add(record)
        last = self.records.cells(self.records.head[-1])
        is_regular = (
            self.source.kind == "text"
            and self.records.separator != SPACES
            and self.records.separator.isascii()
        )
        take = (
            partial(self._take_block, len(last))
            if is_regular and self.layout.width <= len(last) <= _WIDEST_BLOCK
            else None
        )
        for record in self.records.rest:
            self._add(record)
            if take and not self._footer:
                self.source.lines.offer_blocks(take)
        self._convert()

    def _add(self, record: Record) -> None:
        if is_comment(record.text):
            if not record.text.startswith("```"):
                self.skipped.append(record.line)
        elif (row := self._cut_plain(record) or self._cut(record)) is None:
            self._footer = self._footer or record
            self.skipped.append(record.line)
        elif self._footer:
            raise self._wrong_width(self._footer, 1)
        else:
            self.lines.append(record.line)
            self._batch.append(row)
            if len(self._batch) * (len(self.layout.values) + 4) > _BATCH_CELLS:
                self._convert()
            return
        limits.check_shape(self.source.name, len(self.skipped), 1)

    def _take_block(self, width: int, text: str) -> int:
        """Read many regular rows at once. Anything unusual is left to the reading line by line."""
        self._convert()
        count, layout = text.count("\n") + 1, self.layout
        if '"' in text and (text.count('"') % 2 or f'{self.records.separator} "' in text):
            return 0
        table = self.numbers.read_rows(text, width, set(layout.values))
        if (
            table is None
            or len(table) != count
            or any(any(each.to_pylist()) for each in table.columns[layout.width :])
        ):
            return 0
        values = np.asarray(table.select(layout.values).to_tensor(null_to_nan=True), float)
        labels = [pc.utf8_trim_whitespace(table[j]) for j in layout.labels]
        comments = 0 in layout.labels and pc.any(pc.match_substring_regex(labels[0], "^[#`]")).as_py()
        if comments or np.isinf(values).any() or np.isnan(values[np.isnan(values[:, 0])]).all(axis=1).any():
            return 0
        first = self.source.lines.number + 1
        self.lines += range(first, first + count)
        self._check_size()
        self.values += self.numbers.mark_gaps(values).ravel().data
        for cells, column in zip(self.labels, labels, strict=True):
            cells += column.to_numpy().tolist()
        return count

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

    def _check_size(self) -> None:
        rows, columns = len(self.lines), len(self.layout.values)
        limits.check_shape(self.source.name, rows, columns)
        if rows * columns > limits.MOST_VALUES // 200:
            # The share of the file that gave these rows foretells the whole.
            limits.check_shape(self.source.name, int(0.8 * rows / self.source.share_read()), columns)

    def _convert(self) -> None:
        self._check_size()
        batch, self._batch = self._batch, []
        for cells, column in zip(self.labels, zip(*(row[0] for row in batch), strict=True), strict=False):
            cells += column
        try:
            values = self.numbers.read("".join([row[1] + "\n" for row in batch]), len(self.layout.values))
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
        label = f" ({self.labels[0][row]})" if self.labels and self.labels[0][row] else ""
        return f"{self.source.name}, line {self.lines[row]}{label}, column {title}"
