"""Frames that are read as files are: Parquet, polars and Arrow tables, and data frames of genes x samples."""

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import column_roles, tally
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.names import as_cells

_ROWS_TO_JUDGE, _COLUMNS_TO_JUDGE = 200, 40


def frame_table(name: str, frame: pd.DataFrame, reading: ReadingOptions) -> LaidOut:
    """The frame's index is not looked at."""
    limits.check_shape(name, *frame.shape)
    titles, numbers = [names.as_id(title) for title in frame.columns], NumberReader.of(reading)
    numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
    head = frame.iloc[:_ROWS_TO_JUDGE]
    shown = max(_COLUMNS_TO_JUDGE, *(j + 1 for j, is_numeric in enumerate(numeric) if not is_numeric), 0)
    cells = [as_cells(column) for _, column in head.iloc[:, :shown].items()]
    body = [list(row) for row in zip(*cells, strict=True)]
    tallies = [(len(head), 0) if numeric[j] else tally(cells[j], numbers) for j in range(len(titles))]
    roles = column_roles(name, titles, tallies, body, numbers, reading)
    typed = [j for j in roles.values if numeric[j]]
    table = LaidOut(
        name,
        numbers.mark_gaps(frame.iloc[:, typed].to_numpy(float, na_value=np.nan, copy=True)),
        typed,
        {j: as_cells(frame.iloc[:, j]) for j in sorted(set(range(len(titles))).difference(typed))},
        titles,
        numbers,
        range(1, len(frame) + 1),
        "row",
        roles.doubtful,
        roles.suspect,
        chosen=reading.columns is not None,
    )
    if not typed:
        table.values, table.positions = table.read_column(roles.values[0])[:, None], roles.values[:1]
        del table.labels[roles.values[0]]
    table.keep(roles.values)
    return table
