"""A sample sheet as statements that are true of some samples, such as "treatment: drug" or "age: > 60"."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats
from localgrn.core.courses import Courses
from localgrn.core.dataset import Dataset
from localgrn.core.groups import COMPARISONS, find_title
from localgrn.io.labels import plain_label, unified_labels
from localgrn.io.sample_sheets import align_sheet, read_sample_sheet
from localgrn.io.tables.names import is_shuffled_numbering
from localgrn.prepare.design import group_replicates

FEWEST_SAMPLES = 3
MOST_VALUES, MOST_PERIODS = 500, 25
STEPS = 10
"""A numeric column is cut at its deciles. With no more values than this, each is tested too."""
_NAMES_AN_ID = re.compile(r"(?i)(^|[\W_])(id|index|barcode|number|no|sample|run)$|(?-i:[a-z]I[dD])$")


@dataclass(frozen=True)
class Column:
    title: str
    values: list[str]
    true: Bools
    """Values x samples."""
    known: Bools
    """The samples that take part. A blank in a text column often means "none", so it does."""
    numeric: bool
    levels: tuple[str, ...]
    """The values that name distinct groups, not ranges or amounts."""
    courses: Courses | None = None
    """If the values are periods of these."""

    def wording(self, value: str) -> str:
        if self.courses is not None:
            comparison, time = value.split()
            return f"{'after' if comparison == '>' else 'up to'} {self.courses.worded(float(time))}"
        is_range = self.numeric and value[0] in "<>"
        return f"where {self.title} {value}" if is_range else f"in {self.title} = {value}"


def sheet_for(data: Dataset, samples: Any, replicates: str | None) -> pd.DataFrame | None:
    """The given sheet, or else the stored one, with a row for each of `data.samples`."""
    if samples is None:
        return data.sheet
    if replicates is not None and not set(data.samples) <= set((sheet := read_sample_sheet(samples)).index):
        title = find_title(sheet, replicates, "replicates")
        samples = group_replicates(sheet, title, np.zeros(len(sheet), np.int64)).sheet
    order = np.argsort(data.positions)
    ids = [data.samples[place] for place in order]
    if is_shuffled_numbering(everyone := [*ids, *data.left_out]) and data.left_out:
        sheet = align_sheet(samples, everyone).loc[data.samples]  # Such a sheet goes by its rows' order.
    else:
        sheet = align_sheet(samples, ids).iloc[np.argsort(order)]
    sheet = unified_labels(sheet, data.genes)[0]
    if data.sheet is not None and data.donors is not None and data.donors not in sheet:
        # Without them, every cell would count as a sample.
        sheet = sheet.assign(**{data.donors: data.sheet[data.donors].set_axis(sheet.index)})
    return sheet


def columns_of(sheet: pd.DataFrame) -> list[Column]:
    """Leaves out values too rare or too common to tell samples apart, and so every column of text ids."""
    columns = []
    for title, cells in sheet.items():
        numeric = cells.dtype.kind == "f"
        if numeric:
            known = np.isfinite(cells.to_numpy())
            values, true = _ranges(str(title), np.where(known, cells, np.nan))
        else:
            known = np.ones(len(cells), np.bool_)
            codes, names = pd.factorize(cells, sort=True)
            commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_VALUES]
            values, true = [str(names[code]) for code in commonest], codes == commonest[:, None]
        counts = true.sum(axis=1)
        useful = np.flatnonzero(np.minimum(counts, known.sum() - counts) >= FEWEST_SAMPLES)
        if len(useful):
            values = [values[row] for row in useful]
            levels = [value for value in values if not (numeric and value[0] in "<>")]
            columns.append(Column(str(title), values, true[useful], known, numeric, tuple(levels)))
    return columns


def with_periods(columns: list[Column], courses: Courses | None) -> list[Column]:
    """The column of times is cut after each of them, or after some if they are many."""
    if courses is None or courses.time_title is None:
        return columns
    times = np.where(courses.steady, np.nan, courses.times)
    known, cuts = ~np.isnan(times), np.unique(times[~np.isnan(times)])[:-1]
    sides: dict[str, Bools] = {}
    for cut in cuts[:: max(math.ceil(len(cuts) / MOST_PERIODS), 1)]:
        sides |= {f"> {cut:.12g}": times > cut, f"<= {cut:.12g}": times <= cut}
    periods = Column(
        courses.time_title, list(sides), np.array(list(sides.values())), known, True, (), courses
    )
    return [column for column in columns if column.title != periods.title] + [periods] * bool(sides)


def is_true(cells: "pd.Series[Any]", value: str) -> Bools:
    """Evaluate one of a column's values on other samples' cells."""
    if cells.dtype.kind != "f":
        return np.asarray(cells.map(lambda cell: plain_label(str(cell))) == plain_label(value))
    comparison, _, number = value.rpartition(" ")
    return np.asarray(COMPARISONS[comparison or "="](cells, pd.to_numeric(number, errors="coerce")))


def _ranges(title: str, numbers: Floats) -> tuple[list[str], Bools]:
    observed = numbers[~np.isnan(numbers)]
    distinct = np.unique(observed)
    statements: dict[str, Bools] = {}
    if len(distinct) <= STEPS:
        statements, cuts = {f"{value:.12g}": numbers == value for value in distinct}, distinct[1:-1]
        statements |= {f"<= {cut:.12g}": numbers <= cut for cut in cuts}
        statements |= {f">= {cut:.12g}": numbers >= cut for cut in cuts}
    elif not _is_numbering(title, distinct, len(observed)):
        digits = 3 - math.floor(math.log10(distinct[-1] - distinct[0]))
        for cut in np.unique(
            np.quantile(observed, np.arange(1, STEPS) / STEPS, method="lower").round(max(digits, 0))
        ):
            statements |= {f"<= {cut:.12g}": numbers <= cut, f"> {cut:.12g}": numbers > cut}
    return list(statements), np.array(list(statements.values()), np.bool_).reshape(-1, len(numbers))


def _is_numbering(title: str, distinct: Floats, count: int) -> bool:
    if len(distinct) < count or (distinct % 1).any():
        return False
    return bool(distinct[-1] - distinct[0] < 1.2 * count or _NAMES_AN_ID.search(title))
