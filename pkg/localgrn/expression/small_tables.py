"""Small tables as text cells: the common ground of gene lists, sample sheets and edge lists."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from localgrn.errors import InputError
from localgrn.expression import names
from localgrn.expression.records import Records, filled_width, is_comment, split
from localgrn.expression.sources import open_source
from localgrn.files import PathLike

MOST_ROWS = 30_000_000
_LONGEST_PREAMBLE = 20


@dataclass
class Rows:
    """A file's rows, without titles, comments, blank lines and the empty cells that end a row."""

    name: str
    cells: list[list[str]]
    lines: list[int]
    separator: str


def read_rows(path: PathLike, heads: Callable[[str], bool] = names.heads_ids, most: int = MOST_ROWS) -> Rows:
    """Read the rows. `heads` knows the usual column names, which mark the header even behind a #."""
    with open_source(path) as source:
        if source.kind == "parquet":
            from localgrn.expression.parquet import read_parquet_frame

            frame = read_parquet_frame(source)
            columns = [as_cells(column) for _, column in frame.items()]
            table = [[names.as_id(title) for title in frame.columns], *map(list, zip(*columns, strict=True))]
            return Rows(source.name, table, list(range(len(table))), "\t")
        if source.kind == "h5ad":
            raise InputError(f"{source.name} is an HDF5 file. Give this table as TSV, CSV or xlsx.")
        records = Records(source)
        rows = Rows(source.name, [], [], records.separator)
        comment: list[str] = []
        for count, record in enumerate(records):
            if count > most:
                raise InputError(
                    f"{source.name} is past the limit of {most:,} lines. Check that it is the right file."
                )
            if is_comment(record.text):
                if not rows.cells:
                    comment = split(record.text.lstrip("#").lstrip(" ")[:100_000], records.separator)
                continue
            cells = records.cells(record)
            if cells := cells if cells and cells[-1] else cells[: filled_width(cells)]:
                rows.cells.append(cells)
                rows.lines.append(record.line)
    if not rows.cells:
        raise InputError(f"{rows.name} has only comments. Check the step that wrote it.")
    comment = comment[: filled_width(comment)]
    commented_header = 1 < len(comment) >= len(rows.cells[0]) and heads(comment[0])
    if commented_header and not any(map(heads, rows.cells[0])):
        rows.cells.insert(0, comment)
        rows.lines.insert(0, rows.lines[0] - 1)
    start = _table_start(rows, heads)
    del rows.cells[:start], rows.lines[:start]
    return rows


def _table_start(rows: Rows, heads: Callable[[str], bool]) -> int:
    top = rows.cells[:_LONGEST_PREAMBLE]
    widths = Counter(map(len, rows.cells[len(rows.cells) // 2 :][:1000]))
    width = max(widths, key=lambda found: (widths[found], found))
    start = 0
    # A title is one text, or a sentence, with a blank line somewhere below it.
    if len(top[0]) == 1 and (width > 1 or " " in top[0][0]) and not heads(top[0][0]):
        start = next((i for i in range(1, len(top)) if rows.lines[i] > rows.lines[i - 1] + 1), 0)
        start = 0 if width > 1 and any(len(row) >= max(width, 3) for row in top[:start]) else start
    for i in range(start, len(top)):
        # A row of groups above the header has gaps or repeats.
        if len(set(filter(None, top[i][1:]))) + 1 == len(top[i]) >= min(width, max(width - 1, 2)):
            if i == start or any(map(heads, top[i])):
                return i
            break
    full = (i for i in range(start, len(top)) if sum(map(bool, top[i])) >= min(width, max(width - 1, 2)))
    return next(full, start)


def read_text_table(path: PathLike, *, header: bool = True) -> pd.DataFrame:
    """Read a small table as text, with "" in empty cells. Without `header`, columns are numbered from 0."""
    return as_frame(read_rows(path), header)


def as_frame(rows: Rows, header: bool) -> pd.DataFrame:
    cells = rows.cells[1:] if header else rows.cells
    width = max(map(len, rows.cells))
    if width * len(cells) > 20 * MOST_ROWS:
        raise InputError(
            f"{rows.name} is past the limit of {20 * MOST_ROWS:,} cells. Check that it is the right file."
        )
    titles = rows.cells[0]
    if header and len(titles) == width - 1 and titles[0] and _has_row_names(rows):
        titles = ["", *titles]
    elif header and len(titles) < width and 2 * sum(len(row) > len(titles) for row in cells) < len(cells):
        line = next(line for line, row in zip(rows.lines, rows.cells, strict=True) if len(row) > len(titles))
        raise InputError(
            f"{rows.name}, line {line} has more cells than the header. Quote cells that hold the separator."
        )
    frame = pd.DataFrame(
        [row + [""] * (width - len(row)) for row in cells], columns=range(width), dtype=object
    )
    return (
        frame.set_axis(names.made_unique(titles + [""] * (width - len(titles))), axis=1) if header else frame
    )


def _has_row_names(rows: Rows) -> bool:
    """R leaves out the header's cell above the row names."""
    body = rows.cells[1:]
    longer = 2 * sum(len(row) > len(rows.cells[0]) for row in body) >= len(body)
    return longer and len({row[0] for row in body}) == len(body)


def as_cells(column: "pd.Series[str] | pd.Index[str]") -> list[str]:
    """Write any column as text, with "" for gaps."""
    return [
        "" if gap else names.as_id(cell) for cell, gap in zip(column.tolist(), pd.isna(column), strict=True)
    ]


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)
