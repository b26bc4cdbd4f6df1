"""Unpacks the values that R/convert.R packs."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from localgrn.api.r import KIND
from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.reading import GenesInRows
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables import names


def unpacked(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():  # R's 5 is a double.
        return int(value)
    if isinstance(value, np.ndarray) and (gaps := np.isnan(value)).any():
        return np.where(gaps, np.nan, value)  # R's NA is a signalling NaN, on which arithmetic warns.
    if not isinstance(value, dict):
        return value
    parts = {name: unpacked(part) for name, part in value.items() if name != KIND}
    return _UNPACKERS[value[KIND]](**parts) if KIND in value else parts


def _text(codes: Any, levels: list[str]) -> Any:
    return np.array([None, *levels], object)[codes]


def _table(titles: list[str], columns: list[Any], index: list[str] | None) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(unpacked, columns))), index=index)
    return frame.set_axis(titles, axis=1)


def _sparse(values: Any, rows: Any, starts: Any, shape: list[int]) -> Any:
    from scipy.sparse import csc_matrix

    return csc_matrix((values, rows, starts), shape=tuple(shape))


def _matrix(
    values: Any, genes: Any, samples: list[str], sheet: Any, features: Any, notes: list[str]
) -> Matrix:
    limits.check_shape("The matrix", *values.shape, values=getattr(values, "nnz", None))
    genes = ["" if pd.isna(gene) else names.as_id(gene) for gene in genes]
    if blank := [row for row, gene in enumerate(genes, 1) if not gene]:
        raise InputError(f"The matrix has no gene id in rows {some(blank)}. Name those genes, or drop them.")
    matrix = Matrix("The matrix", values, genes, samples, notes=notes)
    if sheet is not None and sheet.shape[1]:
        matrix.sheet = typed_columns(sheet)
    if features is not None:
        matrix.aliases = {str(title): names.as_cells(column) for title, column in features.items()}
    return matrix


_UNPACKERS: dict[str, Callable[..., Any]] = {
    "text": _text,
    "table": _table,
    "sparse": _sparse,
    "matrix": _matrix,
    "expression_table": GenesInRows,
}
