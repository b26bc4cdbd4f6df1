"""network.npz: arrays and JSON, with no pickle. docs/results.md describes the format."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.arrays import Array
from localgrn.context.vocabulary import Splits
from localgrn.engine.significance import Chance, Counts
from localgrn.errors import InputError
from localgrn.expression.dataset import Dataset
from localgrn.files import PathLike
from localgrn.network.result import Cut, Result

FORMAT_VERSION = 1
NETWORK_FILE = "network.npz"
_DATA_ARRAYS = ("values", "positions", "batches", "regulators")
_DATA_FIELDS = ("genes", "samples", "transform", "dropped", "notes", "shape_read", "checksum")
_RESULT_FIELDS = ("method", "directed", "parameters", "versions", "kept_per_gene", "test", "rule", "notes")


def write_network(path: Path, result: Result, cut: Cut) -> None:
    data = result.data
    arrays = {f"data.{name}": getattr(data, name) for name in _DATA_ARRAYS if getattr(data, name) is not None}
    texts = {name: column.tolist() for name, column in result.pairs.items() if column.dtype == object}
    arrays |= {f"pairs.{name}": column for name, column in result.pairs.items() if name not in texts}
    chance = result.chance.scores if result.chance else None
    for group, table in {"others": result.others, "chance": chance, "splits": result.splits}.items():
        if table is not None:
            arrays |= {f"{group}.{name}": column for name, column in table._asdict().items()}
    header = {
        "format_version": FORMAT_VERSION,
        "result": {name: getattr(result, name) for name in _RESULT_FIELDS},
        "cut": asdict(cut),
        "data": {name: getattr(data, name) for name in _DATA_FIELDS},
        "sheet": None if data.sheet is None else _sheet_as_lists(data.sheet),
        "rounds": result.chance.rounds if result.chance else None,
        "pair_columns": list(result.pairs),
        "pair_texts": texts,
    }
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez(file, **arrays)


def _sheet_as_lists(sheet: pd.DataFrame) -> dict[str, Any]:
    columns = [
        {
            "name": name,
            "numeric": column.dtype.kind == "f",
            "values": column.astype(object).where(column.notna(), None).tolist(),
        }
        for name, column in sheet.items()
    ]
    return {"index_name": sheet.index.name, "columns": columns}


def _sheet_from_lists(stored: dict[str, Any], samples: list[str]) -> pd.DataFrame:
    columns = {
        column["name"]: np.array(
            [np.nan if value is None else value for value in column["values"]],
            float if column["numeric"] else object,
        )
        for column in stored["columns"]
    }
    return pd.DataFrame(columns, index=pd.Index(samples, name=stored["index_name"]))


def read_network(source: PathLike) -> tuple[Result, Cut]:
    path = Path(source) / NETWORK_FILE if Path(source).is_dir() else Path(source)
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format_version"] <= FORMAT_VERSION:
                return _from_stored(header, {name: stored[name] for name in stored.files})
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Give a result's folder, or its {NETWORK_FILE}."
        ) from error
    except (ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is not a localgrn result, or is damaged. Give a result's folder, or its {NETWORK_FILE}."
        ) from error
    raise InputError(
        f"{path} has format {header['format_version']}, and this localgrn reads up to {FORMAT_VERSION}. "
        "Upgrade localgrn."
    )


def _from_stored(header: dict[str, Any], arrays: dict[str, Array]) -> tuple[Result, Cut]:
    def group(prefix: str) -> dict[str, Any]:
        return {
            name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")
        }

    fields = header["data"] | {"shape_read": tuple(header["data"]["shape_read"])}
    sheet = header["sheet"] and _sheet_from_lists(header["sheet"], fields["samples"])
    pairs = group("pairs") | {name: np.array(texts, object) for name, texts in header["pair_texts"].items()}
    result = Result(
        **header["result"] | {"notes": tuple(header["result"]["notes"])},
        data=Dataset(**fields, **group("data"), sheet=sheet),
        pairs={name: pairs[name] for name in header["pair_columns"]},
        others=Counts(**group("others")),
        chance=Chance(Counts(**group("chance")), header["rounds"]) if group("chance") else None,
        splits=Splits(**group("splits")) if group("splits") else None,
    )
    return result, Cut(**header["cut"])


def run_record(result: Result, cut: Cut, n_edges: int, summary: list[str]) -> dict[str, Any]:
    """The content of run.json."""
    data = result.data
    return {
        "format_version": FORMAT_VERSION,
        "method": result.method,
        "directed": result.directed,
        "n_genes": len(data.genes),
        "n_samples": len(data.samples),
        "n_edges": n_edges,
        "n_regulators": None if data.regulators is None else len(data.regulators),
        "n_genes_read": data.shape_read[0],
        "n_samples_read": data.shape_read[1],
        "parameters": result.parameters | asdict(cut),
        "transform": data.transform,
        "shuffle_rounds": result.chance.rounds if result.chance else None,
        "versions": result.versions,
        "input_checksum": data.checksum,
        "dropped": data.dropped,
        "summary": summary,
    }
