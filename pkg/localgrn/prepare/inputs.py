"""What the user gave, read and matched: the matrix, its sheet, the samples that `where` chooses, and lists of genes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Ints
from localgrn.core.errors import InputError, some
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.reading import read_matrix
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gene_lists import match_genes
from localgrn.io.labels import unified_labels
from localgrn.io.sample_sheets import match_sheet
from localgrn.prepare.design import stray_words
from localgrn.prepare.screening import note_on
from localgrn.prepare.subset import chosen_samples


@dataclass(frozen=True)
class Given:
    matrix: Matrix
    sheet: pd.DataFrame | None
    """These two have all the samples."""
    chosen: Ints
    sources: set[str] | None
    panel: set[str] | None
    notes: list[str]


def read_given(x: Any, options: RunOptions, reading: ReadingOptions) -> Given:
    regulators = list(options.regulators) if isinstance(options.regulators, Iterator) else options.regulators
    matrix = read_matrix(x, reading, regulators, options.samples)
    if not matrix.genes:
        raise InputError(f"{matrix.name} has no genes. Check the step that made it.")
    check_sample_count(matrix, len(matrix.samples), {})
    notes = list(matrix.notes)
    sources = _listed(regulators, matrix, "regulators", notes)
    panel = _listed(options.genes, matrix, "genes asked for", notes)
    sheet = _full_sheet(matrix, options.samples, notes)
    if sheet is not None:
        sheet, remarks = unified_labels(sheet, matrix.genes)
        notes += remarks
    chosen: Ints = np.arange(len(matrix.samples))
    if options.where:
        chosen, remark = chosen_samples(sheet, options.where)
        notes.append(remark)
    return Given(matrix, sheet, chosen, sources, panel, notes)


def check_sample_count(matrix: Matrix, count: int, left_out: dict[str, str]) -> None:
    if count < FEWEST_SAMPLES and left_out:
        raise InputError(
            f"{matrix.name} has too few samples: {count}, where a network needs {FEWEST_SAMPLES}. "
            f"{note_on(left_out)[0]}"
        )
    if count < FEWEST_SAMPLES:
        raise InputError(
            f"{matrix.name} has too few samples: {count}, where a network needs at least {FEWEST_SAMPLES}, "
            f"and dozens to find much. Add samples or, if {some(matrix.genes, 3)} are the samples, "
            "turn the table round with `genes_in=`."
        )


def _listed(source: Any, matrix: Matrix, what: str, notes: list[str]) -> set[str] | None:
    if source is None:
        return None
    found, remarks = match_genes(
        source, GeneFinder(matrix.genes, matrix.symbols), what, matrix.samples, matrix.notes
    )
    notes += remarks
    return found


def _full_sheet(matrix: Matrix, samples: Any, notes: list[str]) -> pd.DataFrame | None:
    """Join the user's sheet and the file's own. The user's wins where both have a column."""
    if samples is None:
        return matrix.sheet
    sheet, remarks = match_sheet(samples, matrix.samples)
    notes += remarks
    strays = {title: odd for title, column in sheet.items() if (odd := stray_words(column))}
    notes += [
        f"The sheet's {title} is read as labels: among its numbers it has {odd}."
        for title, odd in strays.items()
    ]
    if matrix.sheet is None:
        return sheet
    return pd.concat([sheet, matrix.sheet.drop(columns=sheet.columns, errors="ignore")], axis=1)
