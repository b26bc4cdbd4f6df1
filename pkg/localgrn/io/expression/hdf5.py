"""HDF5 files, told apart by their content: AnnData, Cell Ranger's .h5, and loom."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, NotInstalledError, some
from localgrn.core.table import spans
from localgrn.io.expression.features import IDS, KINDS, SYMBOLS, cell_matrix, compact
from localgrn.io.expression.h5ad import choose_layer, read_h5ad
from localgrn.io.expression.matrix import Matrix
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables.sources import Source

_LOOM_SYMBOLS = ("Gene", "var_names", "gene_names", "GeneName", "gene_name", "Symbol")
_LOOM_IDS = ("Accession", "gene_ids", "ensembl_ids", "ensembl_id")
_LOOM_CELLS = ("CellID", "obs_names", "cell_names", "cell_id", "Barcode")
_VALUES_AT_ONCE = 20_000_000


def read_hdf5(source: Source, layer: str | None, id_column: str | int | None) -> Matrix:
    name = source.name
    try:
        import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]

        with h5py.File(source.stream, "r") as file:
            if "obs" in file and "var" in file:
                return read_h5ad(name, file, layer, id_column)
            if "row_attrs" in file and "matrix" in file:
                return _read_loom(name, file, layer, id_column)
            groups = [key for key in file if isinstance(file[key], h5py.Group) and "barcodes" in file[key]]
            if groups:
                return _read_tenx(name, file, groups, layer, id_column)
    except ImportError as error:
        raise NotInstalledError(f"{name} is an HDF5 file. To read it, run: pip install anndata") from error
    except InputError, MemoryError:
        raise
    except Exception as error:  # The errors of h5py and anndata share no narrower base.
        raise InputError(f"{name} is a damaged or very old HDF5 file ({error}). Write it again.") from error
    raise InputError(
        f"{name} is HDF5 but not AnnData, loom or a matrix from Cell Ranger. Load it with the program that wrote "
        "it, and save it as .h5ad."
    )


def _texts(stored: Any) -> list[str]:
    return [
        cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell) for cell in stored[:].tolist()
    ]


def _read_tenx(
    name: str, file: Any, groups: list[str], layer: str | None, id_column: str | int | None
) -> Matrix:
    """Before version 3, each genome had a matrix of its own."""
    from scipy import sparse

    if layer is None and len(groups) > 1:
        raise InputError(f"{name} holds several genomes. Set `layer=` to one of: {some(groups)}.")
    group = file[choose_layer(groups, layer or groups[0], name)]
    genes, cells = map(int, group["shape"])
    limits.check_shape(name, genes, cells, values=group["data"].size)
    places = {IDS: "genes", SYMBOLS: "gene_names"}
    if "features" in group:
        places = {IDS: "features/id", SYMBOLS: "features/name", KINDS: "features/feature_type"}
    index = np.int32 if group["data"].size < 2**31 else np.int64
    parts = group["data"][:], group["indices"].astype(index)[:], group["indptr"].astype(index)[:]
    values = sparse.csc_array(parts, shape=(genes, cells))
    values.check_format()
    features = {title: _texts(group[place]) for title, place in places.items()}
    return cell_matrix(name, compact(values), features, _texts(group["barcodes"]), id_column)


def _read_loom(name: str, file: Any, layer: str | None, id_column: str | int | None) -> Matrix:
    """Its matrix is stored dense, so it is read a few columns at a time."""
    from scipy import sparse

    layers = {"X": file["matrix"], **file.get("layers", {})}
    stored = layers[choose_layer(list(layers), layer or "X", name)]
    genes, cells = stored.shape
    limits.check_shape(name, genes, cells, values=0)
    step = max(_VALUES_AT_ONCE // max(genes, 1), 1)
    parts = [compact(sparse.csc_array(stored[:, columns])) for columns in spans(0, cells, step)]
    rows, columns = (
        {
            title: column
            for title, column in file[group].items()
            if column.ndim == 1 and not column.dtype.names
        }
        for group in ("row_attrs", "col_attrs")
    )
    features = {title: _texts(column) for title, column in rows.items()}
    for ours, titles in ((SYMBOLS, _LOOM_SYMBOLS), (IDS, _LOOM_IDS)):
        if title := next((title for title in titles if title in features), None):
            features[ours] = features[title]
    if id_column is None and SYMBOLS not in features and IDS not in features:
        raise InputError(
            f"{name} has no row attribute Gene. Set `id_column=` to one of: {some(features, 20)}."
        )
    title = next((title for title in _LOOM_CELLS if title in columns), None)
    ids = _texts(columns.pop(title)) if title else [str(number + 1) for number in range(cells)]
    matrix = cell_matrix(name, sparse.hstack(parts, format="csc"), features, ids, id_column)
    matrix.aliases = {title: ids for title, ids in matrix.aliases.items() if title not in _LOOM_SYMBOLS}
    sheet = {
        title: cells[:] if cells.dtype.kind in "iuf" else _texts(cells) for title, cells in columns.items()
    }
    matrix.sheet = typed_columns(pd.DataFrame(sheet)) if sheet else None
    return matrix
