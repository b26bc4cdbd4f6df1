"""Groups of samples, and the columns of a sample sheet that make them."""

import operator
import re
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError, some

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_FEW_GROUPS = 8
"""Groups remove all that a slope would, and this many cost little more."""
_GROUP_WORDS = frozenset(
    [
        "batch",
        "plate",
        "run",
        "lane",
        "chip",
        "slide",
        "site",
        "centre",
        "center",
        "donor",
        "patient",
        "subject",
        "id",
    ]
)
_MEASURE_WORDS = frozenset(["age", "years", "weight", "height", "bmi", "dose", "score", "temperature"])


class Groups:
    """Samples in groups, numbered from 0 in order of appearance."""

    def __init__(self, labels: Any) -> None:
        self.codes: Ints = pd.factorize(pd.Series(labels), use_na_sentinel=False)[0].astype(np.int64)
        self.sizes = np.bincount(self.codes)
        self._order = np.argsort(self.codes, kind="stable")
        self._starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self) -> list[Ints]:
        return np.split(self._order, self._starts[1:])

    def means(self, values: Floats) -> Floats:
        """Average each row's observed values within each group."""
        ordered = values[:, self._order]
        seen = ~np.isnan(ordered)
        sums = np.add.reduceat(np.where(seen, ordered, 0), self._starts, axis=1)
        counts = np.add.reduceat(seen, self._starts, axis=1, dtype=np.int64)
        return np.asarray(np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0))

    def centred(self, values: Floats) -> Floats:
        return values - self.means(values)[:, self.codes]


def is_categorical(column: "pd.Series[Any]") -> bool:
    """Text is; so are whole numbers that repeat, such as batches 1, 2 and 3, unless they measure something."""
    if column.dtype.kind != "f":
        return True
    sizes = column.value_counts()
    if not (column.dropna() % 1 == 0).all() or len(sizes) > len(column) / 2:
        return False
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(column.name))
    if len(sizes) <= _FEW_GROUPS or _GROUP_WORDS.intersection(map(str.lower, words)):
        return True
    # Codes count up from 0 or 1, or have groups of about one size. Measurements thin out towards their ends.
    are_codes = sizes.index.min() <= 1 and sizes.index.max() <= len(sizes)
    return not _MEASURE_WORDS.intersection(map(str.lower, words)) and bool(are_codes or sizes.min() > 1)


def shared_rows(sheet: pd.DataFrame, groups: Groups) -> pd.DataFrame:
    """Give each group one row. Where its members differ, measurements are averaged and labels left out."""
    first = [int(found[0]) for found in groups.members()]
    shared = sheet.iloc[first].copy()
    for name, cells in sheet.items():
        kinds = Groups(cells).codes
        differs = np.bincount(groups.codes, kinds != kinds[first][groups.codes]) > 0
        means = np.nan if is_categorical(cells) else groups.means(cells.to_numpy()[None])[0]
        shared[name] = shared[name].mask(differs, means)
    return shared


def find_title(sheet: pd.DataFrame | None, wanted: object, option: str) -> str:
    if sheet is None:
        raise InputError(
            f"`{option}=` names a column of the sample sheet, but there is none. Give it with `samples=`."
        )
    titles = [str(title) for title in sheet.columns]
    alike = [title for title in titles if title.lower() == str(wanted).strip().lower()]
    if str(wanted) not in titles and len(alike) != 1:
        raise InputError(
            f"The sample sheet has no column {wanted!r}. Set `{option}=` to one of: {some(titles, 30)}."
        )
    return str(wanted) if str(wanted) in titles else alike[0]
