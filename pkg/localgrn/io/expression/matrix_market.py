"""A Matrix Market file with its lists of features and barcodes, as Cell Ranger, STARsolo and others write them."""

import csv
import re
from pathlib import Path
from typing import Any

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.core.options import as_path
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.features import IDS, KINDS, SYMBOLS, cell_matrix, compact
from localgrn.io.expression.matrix import Matrix
from localgrn.io.files import PACKED
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables.sources import Source, open_source

_MATRIX = re.compile(r"(?i)[^.].*\.mtx" + PACKED)
_LIST = r"(?i)(?!\.)(.*?)({})\.(tsv|txt|csv)" + PACKED
_FEATURES = re.compile(_LIST.format("features|genes|gene_?names"))
_BARCODES = re.compile(_LIST.format("barcodes|cells|cell_?names|cell_metadata"))
_USUAL_PLACES = ("*", "filtered*/*", "filtered*/*/*", "outs/filtered*/*", "outs/filtered*/*/*")
"""Below a folder that the user names."""


def matrix_in(folder: Path) -> Path | None:
    """The folder's Matrix Market file or, in a run's folder, that of its filtered cells."""
    for place in _USUAL_PLACES:
        found = sorted(path for path in folder.glob(place) if _MATRIX.fullmatch(path.name))
        usual = [path for path in found if path.name.startswith("matrix.")] or found
        if len(usual) > 1:
            told = some(path.relative_to(folder).as_posix() for path in usual)
            raise InputError(f"{folder} holds several matrices: {told}. Give one of those files.")
        if usual:
            return usual[0]
    return None


def read_matrix_market(source: Source, reading: ReadingOptions) -> Matrix:
    path = as_path(source.name)
    lists = _beside(path, _FEATURES, "features.tsv"), _beside(path, _BARCODES, "barcodes.tsv")
    (features, barcodes), values = map(_rows, lists), _values(source)
    shapes = {"rows": values.shape, "columns": values.shape[::-1]}
    for headers in (0, 1):
        for axis, (genes, cells) in shapes.items():
            spare = {len(features) - genes, len(barcodes) - cells}
            if reading.genes_in in (None, axis) and spare <= {0, headers}:
                values = compact(values if axis == "rows" else values.T)
                return _labelled(source.name, values, features, barcodes, reading.id_column)
    raise InputError(
        f"{source.name} is {values.shape[0]:,} x {values.shape[1]:,}, but {lists[0].name} has {len(features):,} "
        f"lines and {lists[1].name} {len(barcodes):,}. Take all three files from one run."
    )


def _beside(matrix: Path, pattern: re.Pattern[str], usual: str) -> Path:
    """Of several, as in a download from GEO, the one whose name starts as the matrix's does."""
    found = {
        path: named[1] for path in sorted(matrix.parent.iterdir()) if (named := pattern.fullmatch(path.name))
    }
    own = [path for path, start in found.items() if matrix.name.startswith(start)]
    if not own and len(found) != 1:
        raise InputError(
            f"{matrix} is a Matrix Market file, which has no ids, and there is no {usual} beside it. "
            "Keep the matrix, its features and its barcodes in one folder."
        )
    return max(own or found, key=lambda path: len(found[path]))


def _rows(path: Path) -> list[list[str]]:
    with open_source(path) as file:
        lines = [line for line in file.lines if line.strip()]
    rows = csv.reader(lines, delimiter="," if ".csv" in path.name.lower() else "\t")
    return [[cell.strip() for cell in row] for row in rows]


def _values(source: Source) -> Any:
    from scipy import io, sparse

    sizes = next((line.split() for line in source.lines if line.strip() and line[0] != "%"), [])
    try:
        rows, columns, *stored = map(int, sizes)
        limits.check_shape(source.name, rows, columns, values=stored[0] if stored else None)
        source.stream.seek(0)
        values = io.mmread(source.stream.buffer, spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{source.name} is damaged or cut short ({error}). Copy or download it again."
        ) from error
    if values.dtype.kind == "c":
        raise InputError(f"{source.name} holds complex numbers. Give a matrix of counts.")
    return sparse.coo_array(values)


def _labelled(
    name: str, values: Any, features: list[list[str]], barcodes: list[list[str]], id_column: str | int | None
) -> Matrix:
    genes, cells = values.shape
    columns = pd.DataFrame(features[len(features) - genes :]).fillna("")
    titles = (IDS, SYMBOLS, KINDS)
    named = {title: column.tolist() for title, (_, column) in zip(titles, columns.items(), strict=False)}
    if str(id_column) in ("1", "2"):
        id_column = titles[int(str(id_column)) - 1]
    table = pd.DataFrame(barcodes[len(barcodes) - cells :]).fillna("")
    matrix = cell_matrix(name, values, named or {IDS: []}, table[0].tolist() if cells else [], id_column)
    if len(barcodes) > cells and len(barcodes[0]) == table.shape[1] > 1:
        matrix.sheet = typed_columns(table.set_axis(barcodes[0], axis=1).iloc[:, 1:], from_text=True)
    return matrix
