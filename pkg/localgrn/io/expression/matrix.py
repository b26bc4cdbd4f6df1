"""An expression matrix with its ids, and its passage to and from a DataFrame."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.tables import names
from localgrn.io.tables.cells import BadCell, NumberReader

ATTRS_KEY = "localgrn"
_MOST_DENSE_VALUES = 200_000_000


@dataclass
class Matrix:
    name: str
    values: Any
    """Genes x samples: an array or a sparse matrix. It may be the caller's, so it is never written."""
    genes: list[str]
    samples: list[str]
    sheet: pd.DataFrame | None = None
    """What the file itself says about its samples, one row for each."""
    notes: list[str] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """Other columns that could serve as gene ids."""
    symbols: dict[str, str] = field(default_factory=dict)

    def keep_genes(self, rows: Any) -> None:
        self.values = indexable(self.values)[rows]
        self.genes = [self.genes[i] for i in rows]
        self.aliases = {title: [ids[i] for i in rows] for title, ids in self.aliases.items()}

    def transposed(self) -> Matrix:
        return Matrix(self.name, self.values.T, self.samples, self.genes, notes=self.notes)

    def of_samples(self, chosen: Any) -> Matrix:
        values = indexable(self.values)
        sheet = None if self.sheet is None else self.sheet.iloc[chosen]
        return replace(self, values=values[:, chosen], samples=[self.samples[i] for i in chosen], sheet=sheet)


def is_sparse(values: Any) -> bool:
    return hasattr(values, "tocsr")


def indexable(values: Any) -> Any:
    """A sparse matrix in compressed rows or columns, whichever takes no copy."""
    return values.tocsr() if is_sparse(values) and values.format != "csc" else values


def to_frame(matrix: Matrix) -> pd.DataFrame:
    """Give samples x genes. A sparse matrix that is too large to fill in gets sparse columns."""
    values = matrix.values
    if is_sparse(values) and len(matrix.genes) * len(matrix.samples) > _MOST_DENSE_VALUES:
        values = values.tocsr()
        rows = (row for i in range(0, values.shape[0], 256) for row in values[i : i + 256].toarray())
        frame = pd.DataFrame({i: pd.arrays.SparseArray(row, fill_value=0) for i, row in enumerate(rows)})
    else:
        dense = values.astype(float).toarray() if is_sparse(values) else np.asarray(values, float)
        frame = pd.DataFrame(dense.T, copy=not dense.flags.writeable)
    frame.index, frame.columns = pd.Index(matrix.samples), pd.Index(matrix.genes)
    sheet = (
        None if matrix.sheet is None else {"samples": matrix.samples, "columns": matrix.sheet.to_dict("list")}
    )
    # One string, because pandas copies, compares and serialises attrs in most operations.
    frame.attrs[ATTRS_KEY] = json.dumps(
        {"name": matrix.name, "notes": matrix.notes, "sheet": sheet, "symbols": matrix.symbols}
    )
    return frame


def from_frame(frame: pd.DataFrame) -> Matrix:
    """Take samples x genes, with what `to_frame` attached, as far as it still applies."""
    carried = json.loads(frame.attrs.get(ATTRS_KEY, "{}"))
    name = carried.get("name", "The matrix")
    genes, samples = names.as_cells(frame.columns), [names.as_id(x) for x in frame.index]
    matrix = Matrix(name, _frame_values(frame, name), genes, samples, notes=carried.get("notes", []))
    matrix.symbols = carried.get("symbols", {})
    if sheet := carried.get("sheet"):
        # Ids are text. Numbers in their place are a new index, which says nothing of where a row was.
        if frame.index.dtype.kind not in "iuf" and set(samples) <= set(sheet["samples"]):
            matrix.sheet = pd.DataFrame(sheet["columns"], index=sheet["samples"]).loc[samples]
        else:
            matrix.notes.append(
                "The samples have other ids than in the file, so what it says of them is not used."
            )
    return matrix


def from_array(x: Any) -> Matrix:
    """Take samples x genes without ids. Both are numbered from 0, as a DataFrame would."""
    try:
        values: Any = (
            x if is_sparse(x) else np.ma.filled(x.astype(float), np.nan) if np.ma.isMA(x) else np.asarray(x)
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"The matrix is not a rectangle of numbers ({error}).") from error
    if values.ndim != 2:
        raise InputError(
            f"Expected a DataFrame or 2-D array of samples x genes, an AnnData or a path, but got "
            f"{type(x).__name__} with {values.ndim} dimensions."
        )
    limits.check_shape("The matrix", *values.shape, values=getattr(values, "nnz", None))
    if values.dtype.kind not in "iufb":
        return from_frame(pd.DataFrame(values.toarray() if is_sparse(values) else values))
    samples, genes = ([str(i) for i in range(count)] for count in values.shape)
    return Matrix("The matrix", values.T, genes, samples)


def _frame_values(frame: pd.DataFrame, name: str) -> Any:
    dtypes = set(frame.dtypes)
    if dtypes and all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in dtypes):
        return frame.sparse.to_coo().T.tocsr()  # type: ignore[attr-defined, unused-ignore]
    limits.check_shape(name, *frame.shape)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes):
        return frame.to_numpy().T
    values = np.empty(frame.shape[::-1])
    for j, (gene, column) in enumerate(frame.items()):
        if column.dtype.kind in "iufb":
            values[j] = column.to_numpy(float, na_value=np.nan)
            continue
        try:
            values[j] = NumberReader(mark=".").read_cells(
                "" if pd.isna(c) else str(c) for c in column.astype(object)
            )
        except BadCell as bad:
            raise InputError(
                f"{name}: column {gene!r}, row {frame.index[bad.index]!r} holds {bad.cell[:60]!r}, "
                "which is not a number. A frame needs samples in rows, genes in columns, ids in the index "
                f"and NaN for gaps.{bad.column_advice(str(gene))}"
            ) from None
    return values


def number_repeated_samples(matrix: Matrix) -> None:
    """Replicates often share a name, and nothing is lost by telling them apart."""
    if twice := names.repeated(matrix.samples):
        matrix.samples = names.made_unique(matrix.samples)
        matrix.notes.append(f"Samples share a name ({some(twice)}), so later ones end in .1, .2 and so on.")
    if matrix.sheet is not None:
        matrix.sheet = matrix.sheet.set_axis(matrix.samples)
