"""Regulons in an AnnData, where scanpy and decoupler look for such things."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.errors import NotInstalledError
from localgrn.core.options import PathLike, as_path
from localgrn.core.version import __version__
from localgrn.io.expression.h5ad import REGULON_COLUMN, is_anndata
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.files import is_path, whole_file
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.tables.names import as_cells, as_id


def _library() -> Any:
    try:
        import anndata
    except ImportError as error:
        raise NotInstalledError(
            "Writing regulons to an AnnData needs that library. Run: pip install anndata"
        ) from error
    return anndata


def as_anndata(source: Any, matrix: Matrix, sheet: pd.DataFrame | None) -> Any:
    """The user's own object, all of their .h5ad, or else a new one of what was read."""
    if is_anndata(source):
        return source
    anndata = _library()
    if is_path(source) and _is_h5ad(path := as_path(source)):
        return anndata.read_h5ad(path)
    values = matrix.values.T.tocsr() if is_sparse(matrix.values) else np.array(matrix.values.T)
    var = pd.DataFrame(index=pd.Index(matrix.genes, dtype=object))
    for title, ids in matrix.aliases.items():
        if len(ids) == len(var):
            var[_key(title)] = ids
    obs = pd.DataFrame(index=matrix.samples) if sheet is None else _storable(sheet).set_axis(matrix.samples)
    return anndata.AnnData(values, obs.set_axis(obs.index.astype(object)), var)


def _is_h5ad(path: Path) -> bool:
    import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]

    if not (path.is_file() and h5py.is_hdf5(path)):
        return False
    with h5py.File(path, "r") as file:
        return "obs" in file and "var" in file


def _key(name: object) -> str:
    """HDF5 would take a slash for a folder."""
    return str(name).replace("/", "_")


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        _key(title): column.to_numpy()
        if column.dtype.kind in "iufb"
        else pd.Categorical(column.to_numpy(object))
        for title, column in table.items()
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(len(table)).astype(str).astype(object))


def put_regulons(
    data: Any,
    key: str,
    activity: pd.DataFrame,
    regulons: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    parameters: dict[str, str],
) -> None:
    """`activity` has a row for each of the AnnData's cells. What an earlier call left under `key` is replaced."""
    from scipy import sparse

    scores = (
        activity.rename(columns=_key).set_axis(data.obs_names).astype(np.float32).rename_axis(columns=None)
    )
    scores.attrs = {}
    earlier = list(data.obsm[f"{key}_activity"]) if f"{key}_activity" in data.obsm else []
    named = scores.rename(columns=REGULON_COLUMN.format)
    own = data.obs.drop(columns=[*map(REGULON_COLUMN.format, earlier), *named], errors="ignore")
    data.obs = pd.concat([own, named], axis=1)
    data.obsm[f"{key}_activity"] = scores

    ends = [_rows_in(data.var, regulons[end]) for end in ("source", "target")]
    known = (ends[0] >= 0) & (ends[1] >= 0)
    weights = regulons["weight"].to_numpy(np.float32)[known]
    data.varp[f"{key}_weights"] = sparse.csr_matrix(
        (weights, (ends[0][known], ends[1][known])), (data.n_vars,) * 2
    )
    stored = {name: _storable(table) for name, table in {"regulons": regulons, **tables}.items()}
    data.uns[key] = {"params": parameters | {"version": __version__}, **stored}


def _rows_in(var: pd.DataFrame, genes: "pd.Series[str]") -> Any:
    """By the index, or by the column of `var` that has most of them."""
    distinct = genes.unique().tolist()
    choices = [
        list(map(as_id, var.index)),
        *(as_cells(column) for _, column in var.items() if column.dtype.kind == "O"),
    ]
    rows = max(
        (GeneFinder(ids).rows(distinct) for ids in choices), key=lambda rows: np.count_nonzero(rows >= 0)
    )
    return np.asarray(rows)[pd.Index(distinct).get_indexer(pd.Index(genes))]


def write_h5ad(data: Any, path: PathLike) -> None:
    with whole_file(path) as scratch, _library().settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(scratch)
