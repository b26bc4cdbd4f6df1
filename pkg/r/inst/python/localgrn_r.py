"""The Python end of the R package. Only plain vectors and lists of them cross to R and back."""

import io
import threading
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import localgrn as lg
from localgrn.errors import InputError, some
from localgrn.expression import limits, names
from localgrn.expression.duplicates import settle_duplicates
from localgrn.expression.matrix import Matrix, is_sparse, number_repeated_samples
from localgrn.expression.orientation import looks_transposed
from localgrn.expression.reading import read_matrix
from localgrn.expression.sheets import typed_columns
from localgrn.network.storage import NETWORK_FILE, write_network

KIND = ".kind"
"""The key that marks a dict as a packed value. R/convert.R packs and unpacks the same kinds."""


class _StoppedByR(BaseException):
    """A handler in R wants to leave the call."""


class _Messages(io.TextIOBase):
    """Hands whole lines to R. Only R's own thread may call R, so other threads' lines wait for it."""

    def __init__(self, say: Callable[[str], Any]) -> None:
        self._say, self._thread, self._waiting = say, threading.get_ident(), []

    def write(self, text: str) -> int:
        self._waiting.append(text)
        if text.endswith("\n"):
            self.flush()
        return len(text)

    def close(self) -> None:
        """Never call R from the garbage collector."""

    def flush(self) -> None:
        if self._waiting and threading.get_ident() == self._thread:
            waiting, self._waiting = self._waiting, []
            if not self._say("".join(waiting)):
                raise _StoppedByR


def run(function: Callable[..., Any], arguments: Any, say: Callable[[str], Any]) -> dict[str, Any]:
    """Give the call's `value`, or the `error` that the user can cure, and its `warnings`."""
    with warnings.catch_warnings(record=True) as caught, redirect_stderr(_Messages(say)) as messages:
        try:
            answer = {"value": function(**_unpacked(arguments or {}))}
            messages.flush()
        except InputError as error:
            answer = {"error": str(error)}
        except _StoppedByR:
            answer = {}
    return answer | {"warnings": [str(warning.message) for warning in caught]}


def _unpacked(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():  # R's 5 is a double.
        return int(value)
    if isinstance(value, np.ndarray) and (gaps := np.isnan(value)).any():
        return np.where(gaps, np.nan, value)  # R's NA is a signalling NaN, on which arithmetic warns.
    if not isinstance(value, dict):
        return value
    parts = {name: _unpacked(part) for name, part in value.items() if name != KIND}
    return _UNPACKERS[value[KIND]](**parts) if KIND in value else parts


def _text(codes: Any, levels: list[str]) -> Any:
    return np.array([None, *levels], object)[codes]


def _table(titles: list[str], columns: list[Any], index: list[str] | None) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(_unpacked, columns))), index=index)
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
    settle_duplicates(matrix, None)
    number_repeated_samples(matrix)
    if looks_transposed(genes, samples):
        matrix.notes.append(
            f"The samples ({some(samples, 3)}) look more like genes than the genes do ({some(genes, 3)}). "
            "In R, genes go in rows: if the matrix is transposed, use t(x)."
        )
    return matrix


def _expression_table(table: pd.DataFrame) -> Matrix:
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
            if (j > 0 or named) and not names.heads_ids(title):
                _refuse_numbers_as_text(title, column)
            id_columns.append(j)
    if named or not (id_columns or isinstance(table.index, pd.RangeIndex)):
        genes, used, notes = table.index, samples, []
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


_UNPACKERS = {
    "text": _text,
    "table": _table,
    "sparse": _sparse,
    "matrix": _matrix,
    "expression_table": _expression_table,
}


def _packed_column(column: Any) -> Any:
    if column.dtype.kind in "fb":
        return np.ascontiguousarray(column)
    if column.dtype.kind in "iu":
        return np.asarray(column, np.int32 if np.all(np.abs(column) < 2**31) else float)
    codes, levels = pd.factorize(column)
    return {KIND: "text", "codes": codes.astype(np.int32) + 1, "levels": list(map(str, levels.tolist()))}


def _packed_table(frame: pd.DataFrame, row_names: bool = False) -> dict[str, Any]:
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


def _packed_frame(frame: pd.DataFrame) -> dict[str, Any]:
    return _packed_matrix(frame.to_numpy(float), frame.index, frame.columns)


def _packed_series(series: Any) -> dict[str, Any]:
    return {KIND: "named", "values": _packed_column(series), "names": _packed_column(series.index)}


def _as_double(value: Any) -> Any:
    """Counts of pairs and seeds can be past the range of R's integers."""
    if isinstance(value, dict):
        return {name: _as_double(part) for name, part in value.items()}
    value = value.item() if isinstance(value, np.generic) else value
    return float(value) if type(value) is int else value


def _network(network: Any) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        write_network(path := Path(folder, NETWORK_FILE), network.result, network.criteria)
        stored = bytearray(path.read_bytes())
    info = network.info
    dropped = info.pop("dropped")
    return {
        "edges": _packed_table(network.edges),
        **{name: getattr(network, name) for name in ("method", "directed", "genes", "regulators", "summary")},
        "dropped": _packed_series(pd.Series(dropped, dtype=object)),
        "info": _as_double(info),
        "stored": stored,
    }


def _explanation(why: Any) -> dict[str, Any]:
    plain = ("source", "target", "pattern", "context", "n_samples", "is_edge", "score", "q_value", "summary")
    return {
        **{name: getattr(why, name) for name in plain},
        "contexts": _packed_table(why.contexts),
        "membership": _packed_series(why.membership),
        "values": _packed_frame(why.values.T),
        "conditions": _packed_table(why.conditions),
    }


def _evaluation(evaluation: Any) -> dict[str, Any]:
    more = {"curve": _packed_table(evaluation.curve), "notes": evaluation.notes}
    return _as_double(evaluation.to_dict()) | more


def _modules(modules: Any) -> dict[str, Any]:
    tables = {name: _packed_table(getattr(modules, name)) for name in ("table", "genes", "hubs")}
    return {"method": modules.method, **tables, "membership": _packed_series(modules.membership)}


def _simulation(simulation: Any) -> dict[str, Any]:
    return {
        "expression": _packed_frame(simulation.expression.T),
        "truth": _packed_table(simulation.truth),
        "samples": _packed_table(simulation.samples, row_names=True),
        "regulators": simulation.regulators,
    }


def _expression(matrix: Matrix) -> dict[str, Any]:
    return {
        "values": _packed_matrix(matrix.values, matrix.genes, matrix.samples),
        "samples": None if matrix.sheet is None else _packed_table(matrix.sheet, row_names=True),
        "notes": matrix.notes,
    }


_PACKERS = {
    "NoneType": lambda _: None,
    "DataFrame": lambda frame: _packed_table(frame) | {"notes": frame.attrs.get("notes")},
    "Matrix": _expression,
    "Network": _network,
    "Explanation": lambda why: _explanation(why) | {"text": repr(why)},
    "Evaluation": lambda evaluation: _evaluation(evaluation) | {"text": str(evaluation)},
    "Comparison": lambda comparison: {"table": _packed_table(comparison.table), "text": str(comparison)},
    "Modules": _modules,
    "Promoters": lambda found: {"table": _packed_table(found.table), "notes": found.notes},
    "Simulation": _simulation,
    "DrawableTree": lambda tree: asdict(tree) | {"text": repr(tree)},
}


def make(verb: str, arguments: Any, on: Any = None) -> Any:
    """Call a function of localgrn, or a method of `on`."""
    function = read_matrix if verb == "read_expression" else getattr(lg if on is None else on, verb)
    return function(**(arguments or {}))


def ask(verb: str, arguments: Any, on: Any = None) -> Any:
    """`make`, with the result packed for R."""
    result = make(verb, arguments, on)
    return _PACKERS[type(result).__name__](result)


def restore(stored: bytearray) -> Any:
    with TemporaryDirectory() as folder:
        Path(folder, NETWORK_FILE).write_bytes(stored)
        return lg.load(folder)


def candidates(network: Any) -> dict[str, Any]:
    return _packed_table(network.candidates)


def score_matrix(network: Any) -> dict[str, Any]:
    return _packed_frame(network.score_matrix())


def predict(model: Any, values: Any, arguments: Any) -> Any:
    if isinstance(values, Matrix):
        dense = values.values.toarray() if is_sparse(values.values) else values.values
        values = pd.DataFrame(dense.T, values.samples, values.genes)
    return _packed_series(model.predict(values, **(arguments or {})))


def draw(result: Any, arguments: Any, width: float, height: float) -> bytearray:
    """Give the result's figure as a PNG that fits in so many pixels."""
    figure, image = result.plot(**(arguments or {})), io.BytesIO()
    figure.savefig(image, format="png", dpi=min(np.array([width, height]) / figure.get_size_inches()))
    return bytearray(image.getvalue())
