"""Unpacks the values that R/convert.R packs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.api.r import KIND
from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.layout import find_column
from localgrn.io.expression.matrix import Matrix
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

    return csc_matrix((values, rows, starts), shape=tuple(shape)).tocsr()


def _matrix(values: Any, genes: Any, samples: list[str], sheet: Any, notes: list[str]) -> Matrix:
    limits.check_shape("The matrix", *values.shape, values=getattr(values, "nnz", None))
    genes = ["" if pd.isna(gene) else names.as_id(gene) for gene in genes]
    if blank := [row for row, gene in enumerate(genes, 1) if not gene]:
        raise InputError(f"The matrix has no gene id in rows {some(blank)}. Name those genes, or drop them.")
    matrix = Matrix("The matrix", values, genes, samples, notes=notes)
    if sheet is not None and sheet.shape[1]:
        matrix.sheet = typed_columns(sheet)
    return matrix


class ExpressionFrame(NamedTuple):
    """A data frame of expression values, whose reading waits for the options."""

    table: pd.DataFrame


def matrix_of(table: pd.DataFrame, id_column: str | int | None) -> Matrix:
    """Tell a data frame's ids and annotations from its samples."""
    titles, columns = list(table.columns), [column for _, column in table.items()]
    # Sorting, filtering and rbind leave numbers as row names, so those yield to a column of ids.
    named = not all(str(name).isdecimal() for name in table.index)
    id_columns, samples = [], []
    for j, (title, column) in enumerate(zip(titles, columns, strict=True)):
        if column.dtype.kind == "f":
            if names.heads_ids(title) and not names.heads_samples(title):
                id_columns.append(j)
            elif not names.is_annotation(title):
                samples.append(j)
        else:
            if (j > 0 or named) and not names.heads_ids(title) and title != id_column:
                _refuse_numbers_as_text(title, column)
            id_columns.append(j)
    genes: Any
    notes: list[str] = []
    if id_column is not None:
        first = find_column(titles, id_column, "The data frame")
        samples = [j for j in samples if j != first]
        genes, used = columns[first], [first, *samples]
    elif named or not (id_columns or isinstance(table.index, pd.RangeIndex)):
        genes, used = table.index, samples
    elif id_columns:
        first = min(id_columns, key=lambda j: not (j == 0 or names.heads_ids(titles[j])))
        genes, used = columns[first], [first, *samples]
        notes = [f"The gene ids are those in the column {titles[first]}."] * (len(id_columns) > 1)
    else:
        raise InputError(
            "The data frame has no gene ids. Give it row names, or a column of text or one named gene."
        )
    if others := [titles[j] for j in sorted(set(range(len(titles))).difference(used))]:
        notes.append(f"These columns are annotations, not samples: {some(others, 12)}.")
    return _matrix(table.iloc[:, samples].to_numpy(float), genes, [titles[j] for j in samples], None, notes)


def _refuse_numbers_as_text(title: str, column: Any) -> None:
    """Refuse a sample that R holds as text, which would otherwise be dropped as an annotation."""
    cells = column.dropna()
    numeric = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").notna()
    if not names.is_annotation(title) and numeric.mean() > 0.5:
        example = (cells if numeric.all() else cells[~numeric]).iloc[0]
        raise InputError(
            f"The column {title} holds numbers as text, such as {example!r}. Make it numeric, with NA for "
            "gaps, or drop it if it is not a sample."
        )


_UNPACKERS: dict[str, Callable[..., Any]] = {
    "text": _text,
    "table": _table,
    "sparse": _sparse,
    "matrix": _matrix,
    "expression_table": ExpressionFrame,
}
