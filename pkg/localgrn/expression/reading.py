"""Reading an expression matrix."""

from collections.abc import Iterable
from typing import Any

import pandas as pd


def read_expression(
    source: Any,
    *,
    genes_in: str | None = None,
    regulators: Any = None,
    samples: Any = None,
    id_column: str | None = None,
    duplicates: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    na: str | float | Iterable[str | float] | None = None,
) -> pd.DataFrame:
    """Read a matrix as a frame of samples x genes."""
    table = pd.read_csv(source, sep="," if str(source).endswith(".csv") else "\t")
    if isinstance(table.index, pd.RangeIndex):
        if pd.api.types.is_numeric_dtype(table.iloc[:, 0]):
            table.index = pd.Index([str(i + 1) for i in range(len(table))])
            return table.drop(columns="Time", errors="ignore").astype(float)
        table = table.set_index(table.columns[0])
    return (table if genes_in == "columns" else table.T).astype(float)
