"""Parquet files, and the tables of polars and Arrow, as pandas frames."""

from typing import Any

import pandas as pd
import pyarrow as pa

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.io.tables.sources import Source


def is_arrow_table(source: object) -> bool:
    return (
        hasattr(source, "__arrow_c_stream__")
        and hasattr(source, "columns")
        and not isinstance(source, pd.DataFrame)
    )


def as_pandas(source: Any) -> Any:
    """Anything else stays as it is."""
    return pa.table(source).to_pandas() if is_arrow_table(source) else source


def with_index_as_column(frame: pd.DataFrame) -> pd.DataFrame:
    """Give the columns, after any index that holds more than row numbers."""
    if frame.index.equals(pd.RangeIndex(len(frame))):
        return frame
    return frame.rename_axis([name or "" for name in frame.index.names]).reset_index(allow_duplicates=True)


def read_parquet_frame(source: Source) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.stream)
        limits.check_shape(source.name, 1, 1, values=file.metadata.num_rows * file.metadata.num_columns)
        frame: pd.DataFrame = file.read(use_threads=False, use_pandas_metadata=True).to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{source.name} is a damaged Parquet file ({error}). Write it again.") from error
    return with_index_as_column(frame)
