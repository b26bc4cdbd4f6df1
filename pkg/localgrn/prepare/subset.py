"""The samples that `where` chooses."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Ints
from localgrn.core.errors import InputError, counted, some
from localgrn.core.groups import COMPARISONS, find_title
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.io.labels import plain_label
from localgrn.io.tables.names import as_id

_COMPARISON = re.compile(r"[<>!=]=|[<>=]")


def chosen_samples(sheet: pd.DataFrame | None, where: str | Iterable[str]) -> tuple[Ints, str]:
    """Their places in the sheet, and a note. A sample with no value in a column fails any condition on it."""
    conditions = [where] if isinstance(where, str) else list(map(str, where))
    passes = [_passes(sheet, condition) for condition in conditions]
    chosen, told = np.flatnonzero(np.all(passes, axis=0)), " and ".join(conditions)
    if len(chosen) < FEWEST_SAMPLES:
        raise InputError(
            f"{told} is true of {counted(len(chosen), 'sample')}, and a network needs at least "
            f"{FEWEST_SAMPLES}. Widen `where=`."
        )
    return chosen, f"Kept the {len(chosen):,} of {len(passes[0]):,} samples where {told}."


def _passes(sheet: pd.DataFrame | None, condition: str) -> Bools:
    found = list(_COMPARISON.finditer(condition))
    if not found:
        raise InputError(
            f"{condition!r} is no condition. Write a column and a value, as in `where='lineage=B'`."
        )
    # A title may hold such a sign itself.
    sign = next(
        (each for each in found if sheet is not None and condition[: each.start()].strip() in sheet), found[0]
    )
    title = find_title(sheet, condition[: sign.start()].strip(), "where")
    assert sheet is not None
    cells, comparison, wanted = sheet[title], sign[0], condition[sign.end() :].strip()
    if comparison in ("=", "==", "!="):
        return np.asarray(
            cells.notna() & (cells.isin(values_named(cells, wanted, "where")) != (comparison == "!="))
        )
    number = pd.to_numeric(wanted, errors="coerce")
    if cells.dtype.kind != "f" or np.isnan(number):
        what = (
            f"{wanted!r} is no number"
            if cells.dtype.kind == "f"
            else f"{title} holds text, such as {some(cells.dropna().unique(), 3)}"
        )
        raise InputError(
            f"Cannot test {condition!r}: {what}. In `where=`, compare numbers, or name values after = or !=."
        )
    return np.asarray(COMPARISONS[comparison](cells, number))


def values_named(cells: "pd.Series[Any]", text: str, option: str) -> list[Any]:
    """The column's values that a user typed, in any case: one, or several with commas between."""
    present = sorted(cells.dropna().unique().tolist())

    def matching(word: str) -> list[Any]:
        word = word.strip().strip("'\"")
        if cells.dtype.kind == "f":
            return [value for value in present if value == pd.to_numeric(word, errors="coerce")]
        return (
            [word]
            if word in present
            else [value for value in present if plain_label(value) == plain_label(word)]
        )

    found = [matching(text)] if matching(text) else list(map(matching, text.split(",")))
    if not all(found):
        absent = text.split(",")[found.index([])].strip()
        raise InputError(
            f"No sample's {cells.name} is {absent!r}. In `{option}=`, name one of: {some(map(as_id, present), 30)}."
        )
    return [value for values in found for value in values]
