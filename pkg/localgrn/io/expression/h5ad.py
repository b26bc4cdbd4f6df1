"""AnnData, as an object or an .h5ad file."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables import names
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.sources import Source


def is_anndata(source: object) -> bool:
    return all(hasattr(source, part) for part in ("obs", "var", "layers"))


def from_anndata(data: Any, layer: str | None, id_column: str | int | None) -> Matrix:
    layers = {"X": data, **{name: None for name in data.layers if name is not None}}
    if data.raw is not None:
        layers.setdefault("raw", data.raw)
    name = "The AnnData"
    layer = _choose_layer(list(layers), layer, name)
    holder = layers[layer]
    values = data.layers[layer] if holder is None else holder.X
    if values is None:
        raise InputError(f"{name} has no X. Choose a layer with `layer=`: {some(list(layers)[1:])}.")
    limits.check_shape(
        name, *values.shape, values=getattr(values, "nnz", 0 if hasattr(values, "to_memory") else None)
    )
    values = values.to_memory() if hasattr(values, "to_memory") else values
    values = values if is_sparse(values) else np.array(values)
    return _annotated(
        name, values, data.obs, (data if holder is None else holder).var, list(layers), layer, id_column
    )


def read_h5ad(source: Source, layer: str | None, id_column: str | int | None) -> Matrix:
    """Read one matrix and the annotations, leaving the other layers on disk."""
    try:
        import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]
        from anndata.io import read_elem
    except ImportError as error:
        raise InputError(f"{source.name} is an HDF5 file. To read .h5ad, run: pip install anndata") from error
    try:
        with h5py.File(source.stream, "r") as file:
            if "obs" not in file or "var" not in file:
                raise InputError(
                    f"{source.name} is HDF5 but not AnnData. Load it with the program that wrote it, "
                    "and save it as .h5ad."
                )
            places = {"X": "X", **{key: f"layers/{key}" for key in file.get("layers", ())}}
            places.setdefault("raw", "raw/X")
            places = {key: place for key, place in places.items() if place in file}
            layer = _choose_layer(list(places), layer, source.name)
            stored = file[places[layer]]
            if isinstance(stored, h5py.Group):
                rows, columns = map(int, stored.attrs["shape"])
                limits.check_shape(source.name, rows, columns, values=stored["data"].size)
            else:
                limits.check_shape(source.name, *stored.shape)
            values, obs = read_elem(stored), read_elem(file["obs"])
            var = read_elem(file["raw/var" if places[layer] == "raw/X" else "var"])
            if is_sparse(values):
                values.check_format()
            return _annotated(source.name, values, obs, var, list(places), layer, id_column)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # anndata's own errors share no narrower base.
        raise InputError(
            f"{source.name} is a damaged or very old .h5ad ({error}). Write it again."
        ) from error


def _choose_layer(layers: list[str], layer: str | None, name: str) -> str:
    if (layer or "X") not in layers:
        raise InputError(f"{name} has no layer {layer or 'X'!r}. Set `layer=` to one of: {some(layers, 20)}.")
    return layer or "X"


def _annotated(
    name: str,
    values: Any,
    obs: pd.DataFrame,
    var: pd.DataFrame,
    layers: list[str],
    layer: str,
    id_column: str | int | None,
) -> Matrix:
    if values.shape != (len(obs), len(var)) or values.dtype.kind not in "iufb":
        raise InputError(f"{name}: {layer} is not a matrix of numbers that fits obs and var. Write it again.")
    aliases = {str(title): as_cells(column) for title, column in var.items() if column.dtype.kind in "Oiu"}
    if id_column is not None and str(id_column) not in aliases:
        raise InputError(
            f"{name} has no ids {id_column!r} in var. Set `id_column=` to one of: {some(aliases, 20)}."
        )
    genes = [names.as_id(gene) for gene in var.index] if id_column is None else aliases[str(id_column)]
    matrix = Matrix(name, values.T, genes, [names.as_id(cell) for cell in obs.index], aliases=aliases)
    matrix.sheet = typed_columns(obs) if obs.shape[1] else None
    if layer == "X" and len(layers) > 1:
        matrix.notes.append(f"Read X. Choose another layer ({some(layers[1:])}) with `layer=`.")
    return matrix
