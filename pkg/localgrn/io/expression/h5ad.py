"""AnnData, as an object or an .h5ad file."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.arrays import Floats
from localgrn.core.errors import InputError, some
from localgrn.io.expression.features import keep_gene_expression
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables import names
from localgrn.io.tables.names import as_cells

_NAMES_COUNTS = re.compile(r"(?i)raw|(raw|umi|rna)?[_. ]?(counts?|umis?)([_. ]?(raw|rna))?")
_PROBED = 50
REGULON_COLUMN = "Regulon({})"
"""In obs, as pySCENIC names them. They follow from the expression, so they are no part of the sample sheet."""


def is_anndata(source: object) -> bool:
    return all(hasattr(source, part) for part in ("obs", "var", "layers"))


def from_anndata(data: Any, layer: str | None, id_column: str | int | None) -> Matrix:
    name = "The AnnData"
    layers = {"X": data.X, **{key: values for key, values in data.layers.items() if key is not None}}
    is_raw = data.raw is not None and "raw" not in layers
    layers |= {"raw": data.raw.X} if is_raw else {}
    layers = {key: values for key, values in layers.items() if values is not None}
    layer, notes = _chosen(layers, layer, name)
    values = layers[layer]
    limits.check_shape(
        name, *values.shape, values=getattr(values, "nnz", 0 if hasattr(values, "to_memory") else None)
    )
    values = values.to_memory() if hasattr(values, "to_memory") else values
    values = values if is_sparse(values) else np.asarray(values)
    var = data.raw.var if is_raw and layer == "raw" else data.var
    return _annotated(name, values, data.obs, var, notes, layer, id_column)


def read_h5ad(name: str, file: Any, layer: str | None, id_column: str | int | None) -> Matrix:
    """Read one matrix and the annotations from an open file, leaving the other layers on disk."""
    from anndata.io import read_elem, sparse_dataset

    places = {"X": "X", **{key: f"layers/{key}" for key in file.get("layers", ())}}
    places.setdefault("raw", "raw/X")
    layers = {
        key: sparse_dataset(file[place]) if "shape" in file[place].attrs else file[place]
        for key, place in places.items()
        if place in file
    }
    layer, notes = _chosen(layers, layer, name)
    stored = file[places[layer]]
    rows, columns = map(int, layers[layer].shape)
    limits.check_shape(name, rows, columns, values=stored["data"].size if "shape" in stored.attrs else None)
    values, obs = read_elem(stored), read_elem(file["obs"])
    var = read_elem(file["raw/var" if places[layer] == "raw/X" else "var"])
    if is_sparse(values):
        values.check_format()
    return _annotated(name, values, obs, var, notes, layer, id_column)


def choose_layer(layers: list[str], layer: str, name: str) -> str:
    if layer not in layers:
        raise InputError(f"{name} has no layer {layer!r}. Set `layer=` to one of: {some(layers, 20)}.")
    return layer


def _chosen(layers: Mapping[str, Any], layer: str | None, name: str) -> tuple[str, list[str]]:
    """By default the raw counts. Failing those X, unless it is scaled and `raw` is not."""
    if layer is not None or list(layers) == ["X"]:
        return choose_layer(list(layers), layer or "X", name), []
    likely = [key for key in layers if key == "X" or _NAMES_COUNTS.fullmatch(key)]
    probes = {key: _probe(layers[key]) for key in likely}
    usable = [key for key in likely if not (probes[key] < 0).any()]
    counts = [key for key in usable if len(probes[key]) and not (probes[key] % 1).any()]
    is_scaled = "X" not in usable and "raw" in usable
    layer = choose_layer(list(layers), counts[0] if counts else "raw" if is_scaled else "X", name)
    what = f"the raw counts in {layer}" if counts else "raw, since X is scaled" if is_scaled else "X"
    others = some(key for key in layers if key != layer)
    return layer, [f"Read {what}." + f" Choose another layer ({others}) with `layer=`." * bool(others)]


def _probe(values: Any) -> Floats:
    """Some of the values that are neither 0 nor gaps."""
    by_gene = getattr(values, "format", "") == "csc"
    part = values[:, : _PROBED * 10] if by_gene else values[:_PROBED]
    numbers = np.asarray(part.tocsr().data if is_sparse(part) else part).ravel()
    return numbers[np.isfinite(numbers) & (numbers != 0)] if numbers.dtype.kind in "iuf" else np.empty(0)


def _annotated(
    name: str,
    values: Any,
    obs: pd.DataFrame,
    var: pd.DataFrame,
    notes: list[str],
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
    genes = as_cells(var.index) if id_column is None else aliases[str(id_column)]
    matrix = Matrix(name, values.T, genes, [names.as_id(cell) for cell in obs.index], aliases=aliases)
    obs = obs.loc[:, [not re.fullmatch(r"Regulon\(.+\)", str(title)) for title in obs.columns]]
    matrix.sheet = typed_columns(obs) if obs.shape[1] else None
    matrix.notes += notes
    keep_gene_expression(matrix)
    return matrix
