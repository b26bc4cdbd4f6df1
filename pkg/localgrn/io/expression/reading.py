"""The one reader of expression matrices, for every front end."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import Caution, InputError, some
from localgrn.core.options import PathLike
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression import h5ad
from localgrn.io.expression.duplicates import settle_duplicates
from localgrn.io.expression.labelling import label_table
from localgrn.io.expression.layout import find_column
from localgrn.io.expression.matrix import (
    Matrix,
    from_array,
    from_frame,
    is_sparse,
    number_repeated_samples,
)
from localgrn.io.expression.orientation import looks_transposed
from localgrn.io.expression.parquet import read_parquet
from localgrn.io.expression.sample_files import read_sample_files
from localgrn.io.expression.text import read_text
from localgrn.io.files import is_path
from localgrn.io.gene_lists import gene_columns
from localgrn.io.sample_sheets import sheet_ids
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.sources import open_source


def read_matrix(source: Any, reading: ReadingOptions, regulators: Any = None, samples: Any = None) -> Matrix:
    """Read a path or an object, and leave the values as they are stored.

    A gene list and a sample sheet serve here only to find the genes' axis. R's objects come as a `Matrix`.
    """
    if is_path(source):
        hints = set() if regulators is None else set().union(*gene_columns(regulators))
        matrix = _from_path(source, reading, hints, samples)
        _check_regulator_column(matrix, hints)
    elif h5ad.is_anndata(source):
        _refuse(reading, "An AnnData", "sheet", "sep", "decimal")
        matrix = _with_gaps(h5ad.from_anndata(source, reading.layer, reading.id_column), reading)
    else:
        matrix = _with_gaps(_from_memory(source, reading), reading)
    _drop_unnamed_genes(matrix)
    settle_duplicates(matrix, reading.duplicates)
    number_repeated_samples(matrix)
    if mangled := [gene for gene in matrix.genes if names.is_mangled(gene)]:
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


def _from_path(path: PathLike, reading: ReadingOptions, regulators: set[str], samples: Any) -> Matrix:
    if os.path.isdir(folder := os.path.expanduser(path)):  # noqa: PTH111, PTH112
        _refuse(
            reading,
            f"{folder}, a folder of one-sample files,",
            "sheet",
            "layer",
            *["genes_in"] * (reading.genes_in == "columns"),
        )
        return read_sample_files(Path(folder), reading)
    sample_ids = set() if samples is None or reading.genes_in else sheet_ids(samples)
    with open_source(path, sheet=reading.sheet, most_bytes=limits.MOST_BYTES) as file:
        if file.kind == "h5ad":
            return _with_gaps(h5ad.read_h5ad(file, reading.layer, reading.id_column), reading)
        _refuse(reading, f"{file.name}, which is not AnnData,", "layer")
        table = (read_parquet if file.kind == "parquet" else read_text)(file, reading)
        return label_table(table, reading.genes_in, reading.id_column, regulators, sample_ids)


def _from_memory(source: Any, reading: ReadingOptions) -> Matrix:
    unusual, genes_in = "columns" if isinstance(source, Matrix) else "rows", reading.genes_in
    if isinstance(source, pd.DataFrame) and reading.id_column is not None:
        titles = [names.as_id(title) for title in source.columns]
        source = source.set_index(source.columns[find_column(titles, reading.id_column, "The frame")])
        genes_in = genes_in or "rows"
    else:
        _refuse(reading, "A matrix", "id_column")
    _refuse(reading, "A table in memory", "sheet", "layer", "sep", "decimal")
    matrix = (
        source
        if isinstance(source, Matrix)
        else from_frame(source)
        if isinstance(source, pd.DataFrame)
        else from_array(source)
    )
    if (
        genes_in is None
        and matrix.genes
        and matrix.samples
        and looks_transposed(matrix.genes, matrix.samples)
    ):
        matrix.notes.append(
            f"The samples ({some(matrix.samples, 3)}) look more like genes than the genes do "
            f"({some(matrix.genes, 3)}). If the table is transposed, set `genes_in={unusual!r}`."
        )
    return matrix.transposed() if genes_in == unusual else matrix


def _with_gaps(matrix: Matrix, reading: ReadingOptions) -> Matrix:
    if reading.na is not None:
        if is_sparse(matrix.values):
            limits.check_shape(matrix.name, *matrix.values.shape)
            matrix.values = matrix.values.toarray()
        matrix.values = NumberReader.of(reading).mark_gaps(matrix.values)
    return matrix


def _drop_unnamed_genes(matrix: Matrix) -> None:
    named = np.flatnonzero([gene != "" for gene in matrix.genes])
    unnamed = len(matrix.genes) - len(named)
    if unnamed > len(named):
        raise InputError(
            f"{matrix.name}: {unnamed:,} of {len(matrix.genes):,} genes have no id. "
            "Fill them in, or choose another column with `id_column=`."
        )
    if unnamed:
        matrix.values = (matrix.values.tocsr() if is_sparse(matrix.values) else matrix.values)[named]
        matrix.genes = [matrix.genes[i] for i in named]
        matrix.aliases = {title: [ids[i] for i in named] for title, ids in matrix.aliases.items()}
        matrix.notes.append(f"Genes left out for having no id: {unnamed:,}. `id_column=` chooses other ids.")


def _check_regulator_column(matrix: Matrix, regulators: set[str]) -> None:
    if regulators and regulators.isdisjoint(matrix.genes):
        for title, ids in matrix.aliases.items():
            if found := sorted(regulators.intersection(ids)):
                matrix.notes.append(
                    f"The regulators ({some(found, 3)}) are in the column {title}: use `id_column={title!r}`."
                )
