"""Small tables as text cells: the common ground of gene lists, sample sheets and edge lists."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import pandas as pd

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.tables import names
from localgrn.io.tables.frames import read_parquet_frame
from localgrn.io.tables.header import Clues, Row, Rows, find_header
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.records import Records, filled_width
from localgrn.io.tables.sources import open_source

MOST_ROWS = 30_000_000
ALWAYS_HEADED = Clues(verdict=lambda first, below: True)
NEVER_HEADED = Clues(verdict=lambda first, below: False)


class SmallTable(NamedTuple):
    """Without titles above it, comments, blank lines and the empty cells that end a row."""

    name: str
    separator: str
    titles: Row | None
    cells: list[Row]
    lines: Sequence[int]


def read_small_table(path: PathLike, clues: Clues, most: int = MOST_ROWS) -> SmallTable:
    with open_source(path) as source:
        if source.kind == "HDF5":
            raise InputError(f"{source.name} is an HDF5 file. Give this table as TSV, CSV or xlsx.")
        if source.kind == "parquet":
            frame = read_parquet_frame(source)
            cells = [
                list(row) for row in zip(*(as_cells(column) for _, column in frame.items()), strict=True)
            ]
            return SmallTable(
                source.name,
                "\t",
                [names.as_id(title) for title in frame.columns],
                cells,
                range(1, len(cells) + 1),
            )
        records = Records(source)
        rows = Rows.of(records, islice(each := iter(records), most + 1))
        if next(each, None):
            raise InputError(
                f"{source.name} is past the limit of {most:,} lines. Check that it is the right file."
            )
    rows.cells = [row if row and row[-1] else row[: filled_width(row)] or [""] for row in rows.cells]
    widths = Counter(map(len, rows.cells[len(rows.cells) // 2 :][:1000]))
    titles, start, _ = find_header(rows, max(widths, key=lambda width: (widths[width], width)), clues)
    return SmallTable(rows.name, rows.separator, titles, rows.cells[start:], rows.lines[start:])


def read_text_table(path: PathLike, *, header: bool = True) -> pd.DataFrame:
    """Read a small table as text, with "" in empty cells. Without `header`, columns are numbered from 0."""
    return as_frame(read_small_table(path, ALWAYS_HEADED if header else NEVER_HEADED))


def as_frame(table: SmallTable) -> pd.DataFrame:
    titles, cells = table.titles, table.cells
    width = max(map(len, [titles or [], *cells]))
    if width * len(cells) > 20 * MOST_ROWS:
        raise InputError(
            f"{table.name} is past the limit of {20 * MOST_ROWS:,} cells. Check that it is the right file."
        )
    frame = pd.DataFrame(
        [row + [""] * (width - len(row)) for row in cells], columns=range(width), dtype=object
    )
    if titles is None:
        return frame
    longer = [line for line, row in zip(table.lines, cells, strict=True) if len(row) > len(titles)]
    if longer and 2 * len(longer) < len(cells):
        raise InputError(
            f"{table.name}, line {longer[0]} has more cells than the header. Quote cells that hold the separator."
        )
    if (
        len(titles) == width - 1 and titles[0] and frame[0].is_unique
    ):  # R leaves out the cell above the row names.
        titles = ["", *titles]
    return frame.set_axis(names.made_unique(titles + [""] * (width - len(titles))), axis=1)
