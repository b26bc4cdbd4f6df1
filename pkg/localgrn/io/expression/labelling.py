"""From a table to a matrix: which column holds the ids, which rows are data, and which axis is which."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from localgrn.core.errors import InputError, counted, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.column_names import named_columns, no_samples
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import find_column
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.orientation import find_genes
from localgrn.io.expression.sample_columns import keep_samples_only
from localgrn.io.expression.traits import move_traits
from localgrn.io.sample_sheets import Sheet, typed_columns
from localgrn.io.tables import names
from localgrn.io.tables.cells import is_number, is_whole
from localgrn.io.tables.measures import is_measure_alone, measure_rank

_FOLDER = "Give a folder that holds every sample's own file (in Galaxy, a collection)"
_FEW_GENES = 20
_DECOYS = frozenset({"reverse", "contaminant", "potentialcontaminant", "onlyidentifiedbysite"})
"""MaxQuant's columns that mark a row with +."""


def label_table(
    table: LaidOut,
    reading: ReadingOptions,
    regulators: Collection[str],
    sheet: Sheet | None,
    usual: str = "rows",
) -> Matrix:
    """`usual` is where the genes are if nothing shows it."""
    corner, rows = take_row_ids(table, reading)
    genes_in = reading.genes_in or table.genes_in
    if genes_in is None and not table.chosen:
        _refuse_other_tables(table, corner or "", rows)
    if genes_in != "columns":
        _refuse_one_sample(table, rows)
    if rows is None and table.labels and not text_columns(table) and names.heads_genes(table.titles[0]):
        raise InputError(f"{table.name}: the column {table.titles[0]} is empty. Fill in the gene ids.")
    if genes_in is None and ({"Length", "GWEIGHT"} & set(table.titles) or _is_maxquant(table)):
        genes_in = "rows"
    if genes_in is None:
        samples = sheet.likely_ids() if sheet else set()
        shape = table.values.shape
        genes_in, why = find_genes(
            table.name, shape, rows, table.columns, corner or "", regulators, samples, usual
        )
        if why and (genes_in != usual or "genes_in" in why):
            table.notes.append(f"Took the {genes_in} for genes, since {why}.")
    if table.columns is None:
        table.notes.append("The table has no header: its first line of numbers is data.")
    if (rows if genes_in == "rows" else table.columns) is None:
        table.notes.append("The genes have no ids, so they are numbered from 1.")
    rows = rows or names.numbered(len(table.values))

    suspect: set[str] = set()
    if genes_in == "rows":
        matrix = _with_genes_in_rows(table, rows, sheet)
        traits = {title: [row[j] for j in table.positions] for title, row in table.column_traits.items()}
    else:
        suspect = {table.titles[j] for j in table.suspect}
        table.keep(sorted([*table.positions, *(j for j in table.doubtful if _is_all_numbers(table, j))]))
        genes = table.columns or names.numbered(table.values.shape[1])
        matrix, traits = (
            Matrix(table.name, table.values.T, genes, rows, notes=table.notes),
            text_columns(table),
        )
    matrix.samples = [name or f"unnamed {i}" for i, name in enumerate(matrix.samples, 1)]
    own = typed_columns(pd.DataFrame(traits, index=range(len(matrix.samples)), dtype=object), from_text=True)
    if genes_in == "rows" or reading.columns is None:
        move_traits(matrix, own, genes_in == "columns", suspect)
    if own.shape[1]:
        matrix.sheet = own
        matrix.notes.append(f"The file describes its samples by {some(own.columns, 8)}.")
    return matrix


def _is_all_numbers(table: LaidOut, position: int) -> bool:
    """A word in a gene's column is an error to report, and one under a name such as batch is a label."""
    title = table.titles[position]
    may_be_labels = position in table.suspect or names.is_sample_trait(title)
    return position in table.labels and not (
        may_be_labels and any(map(table.numbers.is_text, table.labels[position]))
    )


def _with_genes_in_rows(table: LaidOut, genes: list[str], sheet: Sheet | None) -> Matrix:
    keep_samples_only(table, sheet.listed if sheet and table.columns else lambda titles: [])
    samples = table.columns or names.numbered(table.values.shape[1])
    matrix = Matrix(table.name, table.values, genes, samples, notes=table.notes, aliases=text_columns(table))
    others = [*matrix.aliases, *(table.titles[j] or str(j + 1) for j in table.set_aside)]
    if others := [title for title in others if title not in table.unmentioned]:
        matrix.notes.append(f"These columns are annotations, not samples: {some(others, 20)}.")
    if _is_maxquant(table):
        _tidy_maxquant(matrix)
    return matrix


def _is_maxquant(table: LaidOut) -> bool:
    return not {"Protein IDs", "Protein.IDs"}.isdisjoint(table.titles)


def _tidy_maxquant(matrix: Matrix) -> None:
    marks = {title: cells for title, cells in matrix.aliases.items() if names.squashed(title) in _DECOYS}
    if (marked := (np.array(list(marks.values()), str) == "+").any(axis=0)).any():
        matrix.keep_genes(np.flatnonzero(~marked))
        matrix.notes.append(f"Left out {counted(int(marked.sum()), 'protein')} marked as {some(marks)}.")
    if (
        all("intensity" in name.lower() or "iBAQ" in name for name in matrix.samples)
        and not matrix.values.all()
    ):
        matrix.values = np.where(matrix.values == 0, np.nan, matrix.values)
        matrix.notes.append("MaxQuant writes 0 for a protein that it did not quantify, so zeros are gaps.")


def one_sample_measures(table: LaidOut) -> dict[int, int]:
    """Where the columns are measures of one sample, such as TPM and NumReads, each one's rank by its position."""
    if not 1 < len(table.positions) < 10 or table.chosen:
        return {}
    titles = [table.titles[j] for j in table.positions]
    ranks = {
        j: rank
        for j, title in zip(table.positions, titles, strict=True)
        if is_measure_alone(title) and (rank := measure_rank(title)) is not None
    }
    return ranks if len(ranks) > max(1, len(titles) / 2) else {}


def _refuse_other_tables(table: LaidOut, corner: str, rows: list[str] | None) -> None:
    """A sample sheet or a table of edges is easily chosen by mistake, and it has numbers too."""
    if table.titles[:3] == ["source", "target", "score"]:
        raise InputError(
            f"{table.name} is a table of edges. Give the table of expression values in its place."
        )
    measured = [title for title in table.columns or () if not names.is_sample_trait(title)]
    described = [*text_columns(table), *filter(names.is_sample_trait, table.columns or ())]
    of_samples = names.heads_samples(corner) or (
        sum(map(names.is_sample_trait, described)) > 1 and not names.heads_genes(corner)
    )
    if (
        of_samples
        and rows
        and len(set(rows)) == len(rows)
        and len(measured) < min(len(described), _FEW_GENES)
    ):
        kept = f" If {some(measured, 3)} are genes, set `genes_in='columns'`." * (len(measured) > 1)
        raise InputError(
            f"{table.name} looks like a sample sheet, with the columns {some(described, 3)}.{kept} Give the table "
            "of expression values in its place, and this one as `samples=`."
        )


def _refuse_one_sample(table: LaidOut, rows: list[str] | None) -> None:
    width = table.values.shape[1]
    measured = width == 1 or (width < 10 and any(map(is_measure_alone, table.columns or ())))
    if rows is not None and measured and text_columns(table) and len(set(rows)) <= len(rows) / 2:
        raise InputError(
            f"{table.name} has a row for each gene in each sample, as a long table does. "
            "Pivot it, so that each gene is a row and each sample a column."
        )
    if measures := one_sample_measures(table):
        told = some((table.titles[j] for j in measures), 6)
        raise InputError(
            f"{table.name} holds one sample, measured in {len(measures)} ways: {told}. {_FOLDER}."
        )
    if table.is_star:
        held = "one sample" if width == 3 else "each sample"
        raise InputError(
            f"{table.name} is STAR output, with {held} counted under three strand rules. {_FOLDER}."
        )
    if rows is not None and width == 1:
        raise no_samples(table.name, table.titles) or InputError(
            f"{table.name} holds one sample, and a network needs many. {_FOLDER}, or merge them."
        )


def take_row_ids(table: LaidOut, reading: ReadingOptions) -> tuple[str | None, list[str] | None]:
    """Drop the summary rows and unwanted columns, and take out the id column. Gives its title and its ids."""
    if not len(table.values):
        raise InputError(f"{table.name} has a header but no rows of numbers. Check the step that wrote it.")
    if reading.drop_columns is not None:
        everything = range(len(table.titles))
        for j in named_columns(table.titles, reading.drop_columns, everything, "drop_columns", table.name):
            table.labels.pop(j, None)
    position = _id_position(table, reading.id_column)
    if position is None:
        return None, None
    # CDT's weights and HTSeq's totals are named in the first column, whichever holds the ids.
    for j in sorted({min(table.labels), position}):
        _drop_summary_rows(table, table.labels[j])
    return table.titles[position], table.labels.pop(position)


def text_columns(table: LaidOut) -> dict[str, list[str]]:
    return {
        table.titles[j] or str(j + 1): cells
        for j, cells in table.labels.items()
        if any(cells) and (table.titles[j] or not names.is_numbering(cells))
    }


def _id_position(table: LaidOut, id_column: str | int | None) -> int | None:
    if id_column is not None:
        position = find_column(table.titles, id_column, table.name)
        if position not in table.labels:
            raise InputError(
                f"{table.name}: the column {id_column!r} holds values. Choose another `id_column=`."
            )
        return position
    columns = {j: (table.titles[j], cells) for j, cells in table.labels.items()}
    usable = [
        j
        for j, (title, cells) in columns.items()
        if any(cells)
        and not names.is_annotation(title)
        and not (j in table.doubtful and (j not in table.suspect or _is_measured(cells)))
        and (j == 0 or not _is_grouping(title, cells))
    ]
    if len(usable) > 1 and _counts_rows(*columns[usable[0]]):
        usable = usable[1:]
    if not usable:
        return None
    title, cells = columns[usable[0]]
    headed = [j for j in usable[1:] if names.heads_genes(table.titles[j])]
    if _is_grouping(title, cells):
        return next(iter(headed), None)
    if title and not names.heads_ids(
        title
    ):  # An annotation may stand before the ids, and symbols after them.
        return next((j for j in headed if not re.search("(?i)symbol|name", table.titles[j])), usable[0])
    return usable[0]


def _is_measured(cells: list[str]) -> bool:
    return 2 * sum(is_number(cell) and not is_whole(cell.removesuffix(".0")) for cell in cells[:50]) > len(
        cells[:50]
    )


def _is_grouping(title: str, cells: list[str]) -> bool:
    """Whether a column sorts the rows into groups, like tissue, and so cannot name them."""
    if not names.is_sample_trait(title) and len(set(cells[:100])) > 10:
        return False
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
    if not (summary := names.summary_rows(ids)):
        return
    kept = np.delete(np.arange(len(ids)), summary)
    if not len(kept):
        raise InputError(f"{table.name} has only summary rows ({some(ids)}). Check the step that wrote it.")
    table.notes.append(f"Left out the summary rows {some(ids[i] for i in summary)}.")
    table.keep_rows(kept)
