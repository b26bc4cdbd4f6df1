"""The one reader of expression matrices, for every front end."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import Caution, InputError, some
from localgrn.core.options import PathLike, as_path
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression import h5ad
from localgrn.io.expression.column_names import chosen_columns
from localgrn.io.expression.duplicates import settle_duplicates
from localgrn.io.expression.frame_table import frame_table
from localgrn.io.expression.hdf5 import read_hdf5
from localgrn.io.expression.labelling import label_table
from localgrn.io.expression.matrix import (
    Matrix,
    from_array,
    from_frame,
    is_sparse,
    number_repeated_samples,
)
from localgrn.io.expression.matrix_market import matrix_in, read_matrix_market
from localgrn.io.expression.orientation import looks_transposed
from localgrn.io.expression.sample_files import read_sample_files
from localgrn.io.expression.text import read_text
from localgrn.io.files import is_path
from localgrn.io.gene_lists import gene_columns
from localgrn.io.sample_sheets import Sheet
from localgrn.io.symbols import symbols_of
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.frames import as_pandas, is_arrow_table, read_parquet_frame, with_index_as_column
from localgrn.io.tables.sources import open_source

_INDEX = "(row names)"


def read_matrix(source: Any, reading: ReadingOptions, regulators: Any = None, samples: Any = None) -> Matrix:
    """Read a path or an object, and leave the values as they are stored.

    A gene list helps to find the genes' axis, and a sample sheet the samples. R's matrices come as a `Matrix`.
    """
    hints = set() if regulators is None else set().union(*(column.ids for column in gene_columns(regulators)))
    sheet = None if samples is None else Sheet(samples)
    if is_path(source):
        matrix = _from_path(source, reading, hints, sheet)
    elif h5ad.is_anndata(source):
        _refuse(reading, "An AnnData", "sheet", "sep", "decimal", "columns", "drop_columns")
        matrix = _with_gaps(h5ad.from_anndata(source, reading.layer, reading.id_column), reading)
    else:
        _refuse(reading, "A table in memory", "sheet", "layer", "sep", "decimal")
        matrix = _from_memory(source, reading, hints, sheet)
    _drop_unnamed_genes(matrix)
    if reading.names is not None or not matrix.symbols:
        matrix.symbols = symbols_of(matrix.genes, matrix.aliases, reading.names, matrix.notes)
    _check_regulator_column(matrix, hints)
    settle_duplicates(matrix, reading.duplicates)
    number_repeated_samples(matrix)
    if mangled := names.mangled(matrix.genes):
        matrix.notes.append(
            Caution(
                f"A spreadsheet seems to have turned gene ids into dates or numbers: {some(mangled)}. "
                "They are kept as they stand; restore them from the original file."
            )
        )
    matrix.notes = list(dict.fromkeys(matrix.notes))
    return matrix


def _refuse(reading: ReadingOptions, what: str, *options: str) -> None:
    if given := [name for name in options if getattr(reading, name) is not None]:
        raise InputError(f"{what} has no use for `{given[0]}=`. Leave it out.")


def _from_path(path: PathLike, reading: ReadingOptions, regulators: set[str], sheet: Sheet | None) -> Matrix:
    if (folder := as_path(path)).is_dir():
        if found := matrix_in(folder):
            return _from_path(found, reading, regulators, sheet)
        _refuse(
            reading,
            f"{folder}, a folder of one-sample files,",
            "sheet",
            "layer",
            *["genes_in"] * (reading.genes_in == "columns"),
        )
        return read_sample_files(folder, reading, sheet)
    with open_source(path, sheet=reading.sheet, most_bytes=limits.MOST_BYTES) as file:
        if file.kind == "HDF5":
            _refuse(reading, f"{file.name}, which is HDF5,", "columns", "drop_columns")
            return _with_gaps(read_hdf5(file, reading.layer, reading.id_column), reading)
        _refuse(reading, f"{file.name}, which is not AnnData,", "layer")
        if file.kind == "Matrix Market":
            _refuse(
                reading, f"{file.name}, which is Matrix Market,", "columns", "drop_columns", "sep", "decimal"
            )
            return _with_gaps(read_matrix_market(file, reading), reading)
        if file.kind == "parquet":
            table = frame_table(file.name, read_parquet_frame(file), reading)
        else:
            table = read_text(file, reading)
        return label_table(table, reading, regulators, sheet)


class GenesInRows(NamedTuple):
    """A data frame from R."""

    table: pd.DataFrame


def _from_memory(source: Any, reading: ReadingOptions, regulators: set[str], sheet: Sheet | None) -> Matrix:
    if is_arrow_table(source):
        table = frame_table("The table", with_index_as_column(as_pandas(source)), reading)
        return label_table(table, reading, regulators, sheet, usual="columns")
    if isinstance(source, GenesInRows) or (
        isinstance(source, pd.DataFrame)
        and (reading.id_column is not None or reading.genes_in == "rows")
        and not any(isinstance(dtype, pd.SparseDtype) for dtype in source.dtypes)
    ):
        return _from_table(source, replace(reading, genes_in=reading.genes_in or "rows"), sheet)
    _refuse(reading, "A matrix", "id_column")
    chooses = reading.columns is not None or reading.drop_columns is not None
    unusual, matrix = "columns" if isinstance(source, Matrix) else "rows", source
    if isinstance(source, Matrix):
        if chooses:
            matrix = source.of_samples(_chosen(source.samples, reading))
    elif isinstance(source, pd.DataFrame):
        matrix = from_frame(source.iloc[:, _chosen(source.columns, reading)] if chooses else source)
    else:
        _refuse(reading, "An array", "columns", "drop_columns")
        matrix = from_array(source)
    if (
        reading.genes_in is None
        and matrix.genes
        and matrix.samples
        and looks_transposed(matrix.genes, matrix.samples)
    ):
        matrix.notes.append(
            f"The samples ({some(matrix.samples, 3)}) look more like genes than the genes do "
            f"({some(matrix.genes, 3)}). If the table is transposed, set `genes_in={unusual!r}`."
        )
    return _with_gaps(matrix.transposed() if reading.genes_in == unusual else matrix, reading)


def _chosen(titles: Any, reading: ReadingOptions) -> list[int]:
    return chosen_columns(list(map(names.as_id, titles)), list(range(len(titles))), "The matrix", reading)


def _from_table(source: pd.DataFrame | GenesInRows, reading: ReadingOptions, sheet: Sheet | None) -> Matrix:
    """Its ids are in the index or in a column. Sorting and filtering leave mere numbers in the index."""
    frame = source.table if isinstance(source, GenesInRows) else source
    if frame.columns.empty:
        raise InputError("The table has no columns. Check the step that made it.")
    titles = [names.as_id(title) for title in frame.columns]
    has_ids = reading.id_column is not None or (
        all(str(name).isdecimal() for name in frame.index)
        and any(
            dtype.kind not in "iufb" or (names.heads_ids(title) and not names.heads_samples(title))
            for title, dtype in zip(titles, frame.dtypes, strict=True)
        )
    )
    if not has_ids:
        if isinstance(source, GenesInRows) and isinstance(frame.index, pd.RangeIndex):
            raise InputError(
                "The data frame has no gene ids. Give it row names, or a column of text or one named gene."
            )
        index = pd.Series(names.as_cells(frame.index), name=_INDEX, dtype=object)
        frame = pd.concat([index, frame.set_axis(titles, axis=1).reset_index(drop=True)], axis=1)
        reading = replace(reading, id_column=_INDEX)
    return label_table(frame_table("The table", frame, reading), reading, (), sheet)


def _with_gaps(matrix: Matrix, reading: ReadingOptions) -> Matrix:
    if reading.na is not None:
        if is_sparse(matrix.values):
            limits.check_shape(matrix.name, *matrix.values.shape)
            matrix.values = matrix.values.toarray()
        matrix.values = NumberReader.of(reading).mark_gaps(matrix.values)
    return matrix


def _drop_unnamed_genes(matrix: Matrix) -> None:
    if all(matrix.genes):
        return
    named = np.flatnonzero([gene != "" for gene in matrix.genes])
    unnamed = len(matrix.genes) - len(named)
    if unnamed > len(named):
        raise InputError(
            f"{matrix.name}: {unnamed:,} of {len(matrix.genes):,} genes have no id. "
            "Fill them in, or choose another column with `id_column=`."
        )
    matrix.keep_genes(named)
    matrix.notes.append(f"Genes left out for having no id: {unnamed:,}. `id_column=` chooses other ids.")


def _check_regulator_column(matrix: Matrix, regulators: set[str]) -> None:
    if regulators and regulators.isdisjoint(matrix.genes) and regulators.isdisjoint(matrix.symbols.values()):
        for title, ids in matrix.aliases.items():
            if found := sorted(regulators.intersection(ids)):
                matrix.notes.append(
                    f"The regulators ({some(found, 3)}) are in the column {title}: use `id_column={title!r}`."
                )
