"""Parquet matrices."""

import numpy as np

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.layout import find_column
from localgrn.io.expression.text_table import LaidOut
from localgrn.io.tables import names
from localgrn.io.tables.cells import BadCell, NumberReader, is_number
from localgrn.io.tables.frames import read_parquet_frame
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.sources import Source


def read_parquet(source: Source, reading: ReadingOptions) -> LaidOut:
    frame = read_parquet_frame(source)
    limits.check_shape(source.name, *frame.shape)
    titles = [names.as_id(title) for title in frame.columns]
    ids = None if reading.id_column is None else find_column(titles, reading.id_column, source.name)
    numbers = NumberReader.of(reading)
    labels, values = {}, {}
    for j, (title, (_, column)) in enumerate(zip(titles, frame.items(), strict=True)):
        describes = j == ids or not title or names.holds_no_values(titles, j)
        if not describes and column.dtype.kind in "iuf":
            values[j] = numbers.mark_gaps(column.to_numpy(float, na_value=np.nan))
        elif describes or j == 0 or 2 * sum(map(is_number, as_cells(column[:100]))) <= column[:100].count():
            labels[j] = (title, as_cells(column))
        else:
            try:
                values[j] = numbers.read_cells(as_cells(column))
            except BadCell as bad:
                raise InputError(
                    f"{source.name}, row {bad.index + 1}, column {title}: {bad.explain()}"
                ) from None
    if not values:
        raise InputError(f"{source.name} has no columns of numbers. Give a table of expression values.")
    return LaidOut(
        source.name, np.stack(list(values.values())).T, [titles[j] for j in values], labels, titles
    )
