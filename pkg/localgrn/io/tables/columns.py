"""The annotation formats that are tab-separated and have no header or quotes, such as GFF3 and GAF."""

import csv
from collections.abc import Iterator
from typing import Any

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.tables.sources import open_source

_MOST_COLUMNS = 24
_LINES_AT_ONCE = 100_000


def read_columns(path: PathLike, what: str) -> Iterator[pd.DataFrame]:
    """Give the lines in parts, indexed by their number, with "" past a line's last cell."""
    with open_source(path, most_bytes=limits.MOST_BYTES) as source:
        settings: dict[str, Any] = {"quoting": csv.QUOTE_NONE, "na_filter": False, "skip_blank_lines": False}
        try:
            with pd.read_csv(
                source.stream,
                sep="\t",
                names=range(_MOST_COLUMNS),
                dtype=object,
                chunksize=_LINES_AT_ONCE,
                **settings,
            ) as parts:
                for part in parts:
                    if not isinstance(part.index, pd.RangeIndex):
                        raise pd.errors.ParserError("line 1 has too many columns")
                    yield part.set_axis(part.index + 1)
        except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
            raise InputError(
                f"{path} is not {what} ({str(error).strip()}). Check that it is the right file."
            ) from error
