"""Parquet tables."""

import numpy as np
import pandas as pd
import pyarrow as pa

from localgrn.errors import InputError
from localgrn.expression import limits, names
from localgrn.expression.cells import BadCell, NumberReader, is_number
from localgrn.expression.layout import find_column
from localgrn.expression.small_tables import as_cells
from localgrn.expression.sources import Source
from localgrn.expression.tables import Table


def read_parquet_frame(source: Source) -> pd.DataFrame:
    """Give the file's columns, after any index that holds more than row numbers."""
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.stream)
        limits.check_shape(source.name, 1, 1, values=file.metadata.num_rows * file.metadata.num_columns)
        frame: pd.DataFrame = file.read(use_threads=False, use_pandas_metadata=True).to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{source.name} is a damaged Parquet file ({error}). Write it again.") from error
    if frame.index.equals(pd.RangeIndex(len(frame))):
        return frame
    return frame.rename_axis([name or "" for name in frame.index.names]).reset_index(allow_duplicates=True)


def read_parquet(source: Source, na: list[str | float], id_column: str | None) -> Table:
    frame = read_parquet_frame(source)
    limits.check_shape(source.name, *frame.shape)
    titles = [names.as_id(title) for title in frame.columns]
    ids = None if id_column is None else find_column(titles, id_column, source.name)
    numbers = NumberReader(na=na)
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
    return Table(source.name, np.stack(list(values.values())).T, [titles[j] for j in values], labels, titles)
