"""Packs results for R/convert.R to unpack."""

import json
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from localgrn.api.network import Network
from localgrn.api.networks import Networks
from localgrn.api.r import KIND
from localgrn.api.results.regulons import AddedRegulons
from localgrn.core.spelling import spell
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.result_file import NETWORK_FILE, write_network


def _packed_column(column: Any) -> Any:
    if column.dtype.kind in "fb":
        return np.ascontiguousarray(column)
    if column.dtype.kind in "iu":
        return np.asarray(column, np.int32 if np.all(np.abs(column) < 2**31) else float)
    codes, levels = pd.factorize(column)
    return {KIND: "text", "codes": codes.astype(np.int32) + 1, "levels": list(map(str, levels.tolist()))}


def packed_table(frame: pd.DataFrame, row_names: bool = False) -> dict[str, Any]:
    return {
        KIND: "table",
        "titles": list(map(str, frame.columns)),
        "columns": [_packed_column(column) for _, column in frame.items()],
        "rows": _packed_column(frame.index) if row_names else None,
    }


def _packed_matrix(values: Any, rows: Any, columns: Any) -> dict[str, Any]:
    ids = {"rows": list(rows), "columns": list(columns)}
    if not is_sparse(values):
        return {KIND: "matrix", "values": np.asfortranarray(values, float), **ids}
    values = values.tocsc()
    parts = {"values": values.data.astype(float), "places": values.indices, "starts": values.indptr}
    return {KIND: "sparse", **parts, **ids}


def packed_frame(frame: pd.DataFrame) -> dict[str, Any]:
    return _packed_matrix(frame.to_numpy(float), map(str, frame.index), map(str, frame.columns))


def packed_series(series: Any) -> dict[str, Any]:
    return {KIND: "named", "values": _packed_column(series), "names": _packed_column(series.index)}


def _as_double(value: Any) -> Any:
    """Counts of pairs and seeds can be past the range of R's integers."""
    if isinstance(value, dict):
        return {name: _as_double(part) for name, part in value.items()}
    value = value.item() if isinstance(value, np.generic) else value
    return float(value) if type(value) is int else value


def _network(network: Network) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        write_network(path := Path(folder, NETWORK_FILE), network.result, network.criteria)
        stored = bytearray(path.read_bytes())
    info = network.info
    dropped = info.pop("dropped")
    return {
        "edges": packed_table(network.edges),
        **{name: getattr(network, name) for name in ("method", "directed", "genes", "regulators", "summary")},
        "dropped": packed_series(pd.Series(dropped, dtype=object)),
        "info": _as_double(info),
        "stored": stored,
        "origin": json.dumps({"inputs": list(map(str, network._inputs)), "threads": network._threads}),
    }


_PARTS = {
    "Explanation": "source target pattern context n_samples context_q_value is_edge score q_value summary "
    "contexts membership values conditions",
    "Comparison": "table",
    "Modules": "method table genes hubs membership eigengenes traits",
}
"""For any other result, R gets the fields of its dataclass."""
_SAMPLES_BY_GENES = ("values", "expression", "eigengenes")


def _packed_part(name: str, part: Any) -> Any:
    if isinstance(part, pd.DataFrame):
        return (
            packed_frame(part.T)
            if name in _SAMPLES_BY_GENES
            else packed_table(part, row_names=name == "samples")
        )
    if isinstance(part, pd.Series):
        return packed_series(part)
    return _as_double(asdict(part) if is_dataclass(part) and not isinstance(part, type) else part)


def packed(result: Any) -> dict[str, Any]:
    """Give the `kind` of result, by which R picks its class, and its `value`."""
    kind = type(result).__name__
    value: Any = None
    if isinstance(result, Network):
        value = _network(result)
    elif isinstance(result, Networks):
        about = {"by": result.by, "skipped": result.skipped, "notes": result.notes}
        value = {
            "names": list(result),
            "networks": [_network(network) for network in result.values()],
            "edges": packed_table(result.edges),
            "skipped": packed_series(pd.Series(result.skipped, dtype=object)),
            "text": result.summary,
            "origin": json.dumps(about | {"inputs": list(map(str, result._inputs))}),
        }
    elif isinstance(result, AddedRegulons):
        tables = {name: getattr(result, name) for name in ("edges", "regulons", "specific")}
        value = {
            "activity": packed_frame(result.activity.T),
            "tables": {name: packed_table(table) for name, table in tables.items() if table is not None},
            "key": result.key,
            "text": str(result),
        }
    elif isinstance(result, Matrix):
        sheet = None if result.sheet is None else packed_table(result.sheet, row_names=True)
        values = _packed_matrix(result.values, result.genes, result.samples)
        value = {
            "values": values,
            "samples": sheet,
            "symbols": packed_series(pd.Series(result.symbols, dtype=object)) if result.symbols else None,
            "notes": list(map(spell, result.notes)),
        }
    elif isinstance(result, pd.DataFrame) and result.columns.name == "regulator":
        kind, value = "Activity", {"values": packed_frame(result.T), "notes": result.attrs["notes"]}
    elif isinstance(result, pd.DataFrame):
        value = packed_table(result, not isinstance(result.index, pd.RangeIndex)) | {
            "notes": result.attrs.get("notes")
        }
    elif result is not None:
        parts = _PARTS[kind].split() if kind in _PARTS else [item.name for item in fields(result)]
        value = {name: _packed_part(name, getattr(result, name)) for name in parts} | {"text": str(result)}
    return {"kind": kind.removeprefix("Model").lower(), "value": value}
