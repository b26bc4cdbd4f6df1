"""The one reader of expression matrices, for every front end."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.errors import InputError, some
from localgrn.expression import annotated, limits, names
from localgrn.expression.cells import NumberReader
from localgrn.expression.duplicates import settle_duplicates
from localgrn.expression.gene_lists import gene_columns
from localgrn.expression.labelling import label_table
from localgrn.expression.matrix import Matrix, is_sparse, number_repeated_samples, to_frame
from localgrn.expression.options import DUPLICATES, GENES_IN, check_choice
from localgrn.expression.parquet import read_parquet
from localgrn.expression.sample_files import read_sample_files
from localgrn.expression.sheets import sheet_ids
from localgrn.expression.sources import open_source
from localgrn.expression.text_formats import read_text
from localgrn.files import PathLike


def read_expression(
    source: Any,
    *,
    genes_in: str | None = None,
    regulators: Any = None,
    samples: Any = None,
    id_column: str | None = None,
    duplicates: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    na: str | float | Iterable[str | float] | None = None,
) -> pd.DataFrame:
    """Read a file or an AnnData as a frame of samples x genes, with ids as text and values as they are.

    The format is told from the content. Notes on the reading, and any sample annotations in the file,
    travel in the frame's `attrs` and reach the summary of a run.

    Args:
        source: A file, a folder with one file for each sample, or an AnnData.
        genes_in: "rows" or "columns", where the file does not show it.
        regulators: A gene list or its path, used here only to find the genes' axis.
        samples: A sample sheet or its path, used likewise.
        id_column: The column of ids, by name or by number from 1. For AnnData, a column of `var`.
        duplicates: What to do with repeated gene ids: "mean", "sum", "max" (the row with the highest
            mean) or "first". By default they are an error.
        sheet: A workbook's sheet, by name or by number from 1.
        layer: An AnnData layer, or "raw".
        na: Further values that mark a gap, such as -1.
    """
    return to_frame(
        read_matrix(
            source,
            genes_in=genes_in,
            regulators=regulators,
            samples=samples,
            id_column=id_column,
            duplicates=duplicates,
            sheet=sheet,
            layer=layer,
            na=na,
        )
    )


def read_matrix(
    source: Any,
    *,
    genes_in: str | None = None,
    regulators: Any = None,
    samples: Any = None,
    id_column: str | None = None,
    duplicates: str | None = None,
    sheet: str | None = None,
    layer: str | None = None,
    na: str | float | Iterable[str | float] | None = None,
) -> Matrix:
    """Read as `read_expression` does, but leave the values as they are stored."""
    check_choice("genes_in", genes_in, (None, *GENES_IN))
    check_choice("duplicates", duplicates, (None, *DUPLICATES))
    gaps = [] if na is None else list(na) if isinstance(na, Iterable) and not isinstance(na, str) else [na]
    id_column = None if id_column is None else str(id_column)
    if annotated.is_anndata(source):
        matrix = _mark_gaps(annotated.from_anndata(source, layer, id_column), gaps)
    elif isinstance(source, str | os.PathLike) and (folder := _as_folder(source)):
        if genes_in == "columns" or sheet is not None or layer is not None:
            raise InputError(
                f"{folder} is a folder of one-sample files, with genes in rows. "
                "Leave out --genes-in, --sheet and --layer."
            )
        matrix = read_sample_files(folder, gaps, id_column)
        _check_regulator_column(
            matrix, set() if regulators is None else set().union(*gene_columns(regulators))
        )
    elif isinstance(source, str | os.PathLike):
        gene_hints = set() if regulators is None or genes_in else set().union(*gene_columns(regulators))
        sample_hints = set() if samples is None or genes_in else sheet_ids(samples)
        with open_source(source, sheet=sheet, most_bytes=limits.MOST_BYTES) as file:
            if file.kind == "h5ad":
                matrix = _mark_gaps(annotated.read_h5ad(file, layer, id_column), gaps)
            elif layer is not None:
                raise InputError(f"{file.name} is not AnnData, so it has no layers. Leave out --layer.")
            else:
                read = read_parquet if file.kind == "parquet" else read_text
                matrix = label_table(
                    read(file, gaps, id_column), genes_in, id_column, gene_hints, sample_hints
                )
        _check_regulator_column(matrix, gene_hints)
    else:
        raise InputError(
            f"Expected a path or an AnnData, but got {type(source).__name__}. "
            "A frame or array of samples x genes goes straight to a method."
        )
    _drop_unnamed_genes(matrix)
    settle_duplicates(matrix, duplicates)
    number_repeated_samples(matrix)
    if mangled := [gene for gene in matrix.genes if names.is_mangled(gene)]:
        matrix.notes.append(
            f"A spreadsheet seems to have turned gene ids into dates or numbers: {some(mangled)}. "
            "They are kept as they stand; restore them from the original file."
        )
    return matrix


def _as_folder(source: PathLike) -> Path | None:
    path = os.path.expanduser(source)  # noqa: PTH111
    return Path(path) if os.path.isdir(path) else None  # noqa: PTH112


def _mark_gaps(matrix: Matrix, gaps: list[str | float]) -> Matrix:
    if gaps:
        if is_sparse(matrix.values):
            limits.check_shape(matrix.name, *matrix.values.shape)
            matrix.values = matrix.values.toarray()
        matrix.values = NumberReader(na=gaps).mark_gaps(matrix.values)
    return matrix


def _drop_unnamed_genes(matrix: Matrix) -> None:
    named = np.flatnonzero([gene != "" for gene in matrix.genes])
    unnamed = len(matrix.genes) - len(named)
    if unnamed > len(named):
        raise InputError(
            f"{matrix.name}: {unnamed:,} of {len(matrix.genes):,} genes have no id. "
            "Fill them in, or choose another column with --id-column."
        )
    if unnamed:
        matrix.values = (matrix.values.tocsr() if is_sparse(matrix.values) else matrix.values)[named]
        matrix.genes = [matrix.genes[i] for i in named]
        matrix.aliases = {title: [ids[i] for i in named] for title, ids in matrix.aliases.items()}
        matrix.notes.append(f"Genes left out for having no id: {unnamed:,}. --id-column chooses other ids.")


def _check_regulator_column(matrix: Matrix, regulators: set[str]) -> None:
    if regulators and regulators.isdisjoint(matrix.genes):
        for title, ids in matrix.aliases.items():
            if found := sorted(regulators.intersection(ids)):
                matrix.notes.append(
                    f"The regulators ({some(found, 3)}) are in the column {title}: use --id-column {title}."
                )
