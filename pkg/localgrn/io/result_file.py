"""network.npz: arrays and JSON, with no pickle. docs/results.md describes the format."""

import json
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Array
from localgrn.core.contexts import EdgeContexts, Groupings
from localgrn.core.courses import Courses
from localgrn.core.dataset import CellScaling, Dataset, Scaling
from localgrn.core.errors import InputError
from localgrn.core.method import MethodRecord, Test
from localgrn.core.options import PathLike, as_path
from localgrn.core.pairs import Pairs
from localgrn.core.result import Counts, Cut, GivenEdges, NullDistribution, Result, Splits
from localgrn.io.archives import DAMAGE, checked_archive
from localgrn.io.ownership import GROUP_FILES

FORMAT_VERSION = 2
NETWORK_FILE = "network.npz"
_DATA_ARRAYS = ("values", "positions", "batches", "regulators")
_DATA_FIELDS = (
    "genes",
    "samples",
    "transform",
    "dropped",
    "left_out",
    "notes",
    "shape_read",
    "checksum",
    "end_samples",
    "symbols",
    "n_activities",
    "n_cells",
    "donors",
)
_RESULT_FIELDS = ("parameters", "versions", "kept_per_gene", "notes")
RecordFinder = Callable[[str, Mapping[str, Any]], MethodRecord]
"""Takes a method's name and parameters."""


def write_network(path: Path, result: Result, cut: Cut) -> None:
    data, method = result.data, result.method
    columns = (
        result.pairs.columns()
        | {"depth": result.depth}
        | (result.contexts.columns() if result.contexts else {})
    )
    texts = {name: column.tolist() for name, column in columns.items() if column.dtype == object}
    groups = {
        "data": {name: getattr(data, name) for name in _DATA_ARRAYS if getattr(data, name) is not None},
        "pairs": {name: column for name, column in columns.items() if name not in texts},
        "others": result.others._asdict(),
        "chance": result.null.scores._asdict() if result.null else {},
        "splits": result.splits.columns() if result.splits else {},
        "groupings": result.groupings.columns() if result.groupings else {},
        "courses": data.courses.arrays() if data.courses else {},
        "prior": result.prior.columns() if result.prior else {},
    }
    if data.n_cells:
        shown = groups["data"].pop("values") != 0
        groups["data"]["depths"] = data.depths
        groups["cells"] = {
            "shown": np.packbits(shown, axis=1),
            "levels": data.values[shown].astype(float if data.n_activities else np.float32),
        }
    arrays: dict[str, Any] = {
        f"{group}.{name}": array for group, each in groups.items() for name, array in each.items()
    }
    header = {
        "format_version": FORMAT_VERSION,
        "result": {
            "method": method.name,
            "directed": method.directed,
            "test": method.test,
            "rule": method.rule,
        }
        | {name: getattr(result, name) for name in _RESULT_FIELDS},
        "cut": asdict(cut),
        "data": {name: getattr(data, name) for name in _DATA_FIELDS},
        "scaling": data.scaling and asdict(data.scaling),
        "courses": data.courses and data.courses.titles(),
        "cell_scaling": data.cell_scaling and asdict(data.cell_scaling),
        "sheet": None if data.sheet is None else _sheet_as_lists(data.sheet),
        "rounds": result.null.rounds if result.null else None,
        "pair_columns": list(columns),
        "pair_texts": texts,
    }
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with path.open("wb") as file:
        (np.savez_compressed if data.n_cells else np.savez)(file, **arrays)


def is_result(path: Path) -> bool:
    """Go by content, since Galaxy's files have no telling names."""
    path = as_path(path)
    if not path.is_file() or not zipfile.is_zipfile(path):
        return path.is_dir() or (path.suffix == ".npz" and path.is_file())
    with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())
    return True  # Loading it says that it is damaged.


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


def read_network(source: PathLike, record_of: RecordFinder) -> tuple[Result, Cut]:
    place = as_path(source)
    path = place / NETWORK_FILE if place.is_dir() else place
    if not path.exists() and (place / GROUP_FILES[1]).is_file():
        raise InputError(f"{source} holds a network for each group. Give one of its folders.")
    try:
        with checked_archive(path) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format_version"] <= FORMAT_VERSION:
                return _from_stored(header, {name: stored[name] for name in stored.files}, record_of)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Give a result's folder, or its {NETWORK_FILE}."
        ) from error
    except DAMAGE as error:
        raise InputError(
            f"{path} is not a localgrn result, or is damaged. Give a result's folder, or its {NETWORK_FILE}."
        ) from error
    raise InputError(
        f"{path} has format {header['format_version']}, and this localgrn reads up to {FORMAT_VERSION}. "
        "Upgrade localgrn."
    )


def _from_stored(
    header: dict[str, Any], arrays: dict[str, Array], record_of: RecordFinder
) -> tuple[Result, Cut]:
    def group(prefix: str) -> dict[str, Any]:
        return {
            name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")
        }

    fields = header["data"] | {"shape_read": tuple(header["data"]["shape_read"])}
    sheet = header["sheet"] and _sheet_from_lists(header["sheet"], fields["samples"])
    scaling = header.get("scaling")
    fields["courses"] = Courses(**group("courses"), **header["courses"]) if group("courses") else None
    if cells := group("cells"):
        shown = np.unpackbits(cells["shown"], axis=1, count=len(fields["samples"])).view(np.bool_)
        fields |= {"values": np.zeros(shown.shape), "cell_scaling": CellScaling(**header["cell_scaling"])}
        fields["values"][shown] = cells["levels"]
    stored = group("pairs") | {name: np.array(texts, object) for name, texts in header["pair_texts"].items()}
    columns, about = {name: stored[name] for name in header["pair_columns"]}, header["result"]
    contexts = {name: columns.pop(name) for name in EdgeContexts.__dataclass_fields__ if name in columns}
    about["notes"] = tuple(about["notes"])
    method = record_of(about["method"], about["parameters"])
    result = Result(
        **{name: about[name] for name in _RESULT_FIELDS},
        method=replace(method, directed=about["directed"], test=Test(about["test"]), rule=about["rule"]),
        data=Dataset(**fields, **group("data"), sheet=sheet, scaling=scaling and Scaling(**scaling)),
        depth=columns.pop("depth"),
        pairs=Pairs.from_columns(columns),
        others=Counts(**group("others")),
        null=NullDistribution(Counts(**group("chance")), header["rounds"]) if group("chance") else None,
        contexts=EdgeContexts(**contexts) if contexts else None,
        splits=Splits(**group("splits")) if group("splits") else None,
        groupings=Groupings(**group("groupings")) if group("groupings") else None,
        prior=GivenEdges(**group("prior")) if group("prior") else None,
    )
    return result, Cut(**header["cut"])


def run_record(result: Result, cut: Cut, n_edges: int, summary: list[str]) -> dict[str, Any]:
    """The content of run.json."""
    data = result.data
    return {
        "format_version": FORMAT_VERSION,
        "method": result.method.name,
        "directed": result.method.directed,
        "n_genes": data.n_measured,
        "n_samples": data.n_cells or len(data.samples),
        "n_edges": n_edges,
        "n_regulators": None
        if data.regulators is None
        else len({data.genes[row] for row in data.regulators}),
        "n_genes_read": data.shape_read[0],
        "n_samples_read": data.shape_read[1],
        "parameters": result.parameters | asdict(cut),
        "transform": data.transform,
        "shuffle_rounds": result.null.rounds if result.null else None,
        "versions": result.versions,
        "input_checksum": data.checksum,
        "dropped": data.dropped,
        "samples_left_out": data.left_out,
        "summary": summary,
    }
