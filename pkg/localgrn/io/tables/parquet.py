"""A Parquet file as a frame."""

import pandas as pd
import pyarrow as pa

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.io.tables.sources import Source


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
