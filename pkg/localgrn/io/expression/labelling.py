"""From a table to a matrix: which column holds the ids, which rows are data, and which axis is which."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from localgrn.core.errors import InputError, some
from localgrn.io.expression.layout import find_column
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.orientation import find_genes
from localgrn.io.expression.text_table import LaidOut
from localgrn.io.sample_sheets import typed_columns
from localgrn.io.tables import names


def label_table(
    table: LaidOut,
    genes_in: str | None,
    id_column: str | int | None,
    regulators: Collection[str],
    samples: Collection[str],
) -> Matrix:
    corner, rows, others = take_row_ids(table, id_column)
    if table.is_star:
        held = "one sample" if table.values.shape[1] == 3 else "each sample"
        raise InputError(
            f"{table.name} is STAR output, with {held} counted under three strand rules. "
            "Give a folder that holds every sample's own file (in Galaxy, a collection)."
        )
    if rows is not None and len(table.values[0]) == 1 and genes_in != "columns":
        if others and len(set(rows)) <= len(rows) / 2:
            raise InputError(
                f"{table.name} has one value a row, as a long table does. "
                "Pivot it, so that each gene is a row and each sample a column."
            )
        raise InputError(
            f"{table.name} holds one sample, and a network needs many. "
            "Give a folder with one such file for each sample (in Galaxy, a collection), or merge them."
        )
    if rows is None and table.labels and not others and names.heads_genes(table.titles[0]):
        raise InputError(f"{table.name}: the column {table.titles[0]} is empty. Fill in the gene ids.")

    genes_in = genes_in or table.genes_in or ("rows" if {"Length", "GWEIGHT"} & set(others) else None)
    if genes_in is None:
        genes_in, why = find_genes(
            table.name, table.values.shape, rows, table.columns, corner or "", regulators, samples
        )
        if why and (genes_in == "columns" or "genes_in" in why):
            table.notes.append(f"Took the {genes_in} for genes, since {why}.")
    if table.columns is None:
        table.notes.append("The table has no header: its first line of numbers is data.")
    for axis, ids in (("rows", rows), ("columns", table.columns)):
        if ids is None and axis == genes_in:
            table.notes.append("The genes have no ids, so they are numbered from 1.")
    row_ids = rows or names.numbered(table.values.shape[0])
    column_ids = table.columns or names.numbered(table.values.shape[1])

    if genes_in == "rows":
        matrix = Matrix(table.name, table.values, row_ids, column_ids, notes=table.notes, aliases=others)
        traits = table.column_traits
        if others:
            matrix.notes.append(f"These columns are annotations, not samples: {some(others, 12)}.")
    else:
        matrix = Matrix(table.name, table.values.T, column_ids, row_ids, notes=table.notes)
        traits = others
    matrix.samples = [name or f"unnamed {i}" for i, name in enumerate(matrix.samples, 1)]
    sheet = typed_columns(
        pd.DataFrame(traits, index=range(len(matrix.samples)), dtype=object), from_text=True
    )
    _move_traits(matrix, sheet, in_series=genes_in == "columns")
    if sheet.shape[1]:
        matrix.sheet = sheet
        matrix.notes.append(f"The file describes its samples by {some(sheet.columns, 8)}.")
    return matrix


def take_row_ids(
    table: LaidOut, id_column: str | int | None
) -> tuple[str | None, list[str] | None, dict[str, list[str]]]:
    """Drop the summary rows, and give the id column's title, its ids and the other columns of text."""
    if not len(table.values):
        raise InputError(f"{table.name} has a header but no rows of numbers. Check the step that wrote it.")
    position = _id_position(table, id_column)
    if position is not None:
        # CDT's weights and HTSeq's totals are named in the first column, whichever holds the ids.
        for j in sorted({min(table.labels), position}):
            _drop_summary_rows(table, table.labels[j][1])
    corner, rows = (None, None) if position is None else table.labels.pop(position)
    others = {
        title or str(j + 1): cells
        for j, (title, cells) in table.labels.items()
        if any(cells) and (title or not names.is_numbering(cells))
    }
    return corner, rows, others


def _id_position(table: LaidOut, id_column: str | int | None) -> int | None:
    if id_column is not None:
        position = find_column(table.titles, id_column, table.name)
        if position not in table.labels:
            raise InputError(
                f"{table.name}: the column {id_column!r} holds values. Choose another `id_column=`."
            )
        return position
    usable = [
        j
        for j, (title, cells) in table.labels.items()
        if any(cells) and not names.is_annotation(title) and (j == 0 or not _is_grouping(title, cells))
    ]
    if len(usable) > 1 and _counts_rows(*table.labels[usable[0]]):
        usable = usable[1:]
    if usable and _is_grouping(*table.labels[usable[0]]):
        return None
    return usable[0] if usable else None


def _is_grouping(title: str, cells: list[str]) -> bool:
    """Whether a column sorts the rows into groups, like tissue, and so cannot name them."""
    kinds = len(set(cells))
    return kinds < len(cells) and (
        names.is_sample_trait(title)
        or (kinds <= min(len(cells) / 4, 10) and not names.heads_ids(title) and bool(title))
    )


def _counts_rows(title: str, cells: list[str]) -> bool:
    """Row numbers have holes once a table has been filtered; Entrez ids reach far higher."""
    if names.is_numbering(cells):
        return True
    return not title and all(
        cell.isdecimal() and len(cell) < 9 and int(cell) <= 10 * len(cells) for cell in cells
    )


def _drop_summary_rows(table: LaidOut, ids: list[str]) -> None:
    if "N_unmapped" in ids:
        unmapped = table.values[ids.index("N_unmapped")]
        table.is_star = bool(
            len(unmapped) % 3 == 0
            and unmapped.all()
            and (unmapped.reshape(-1, 3) == unmapped[::3, None]).all()
        ) or (len(unmapped) == 3 and table.columns is None)
    summary = [names.is_summary_row(name) for name in ids]
    if not any(summary):
        return
    kept = np.flatnonzero(np.logical_not(summary))
    if not len(kept):
        raise InputError(f"{table.name} has only summary rows ({some(ids)}). Check the step that wrote it.")
    table.notes.append(f"Left out the summary rows {some(ids[i] for i in np.flatnonzero(summary))}.")
    together = kept[-1] - kept[0] + 1 == len(kept)
    table.values = table.values[kept[0] : kept[-1] + 1] if together else table.values[kept]
    table.labels = {j: (title, [cells[i] for i in kept]) for j, (title, cells) in table.labels.items()}


def _move_traits(matrix: Matrix, sheet: pd.DataFrame, in_series: bool) -> None:
    """Move Time, batch and the like from among the genes to the sample sheet."""
    found = [i for i, gene in enumerate(matrix.genes) if names.is_sample_trait(gene)]
    if not found:
        return
    for i in found:
        sheet["time" if matrix.genes[i].lower() == "time" else matrix.genes[i]] = matrix.values[i]
    if in_series and "time" in sheet and sheet["time"].dtype.kind == "f" and "series" not in sheet:
        sheet["series"] = (sheet["time"].diff() <= 0).cumsum() + 1.0
    kept = np.setdiff1d(np.arange(len(matrix.genes)), found)
    matrix.values, matrix.genes = matrix.values[kept], [matrix.genes[i] for i in kept]
    matrix.aliases = {title: [ids[i] for i in kept] for title, ids in matrix.aliases.items()}
