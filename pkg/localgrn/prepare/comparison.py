"""The groups of samples that `by` names."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError, some
from localgrn.io.tables.names import as_id
from localgrn.prepare.design import adjusted_columns, stray_words
from localgrn.prepare.subset import values_named

SMALLEST_GROUP, MOST_GROUPS = 6, 50
_CONTROL = re.compile(
    r"(?i)control|ctrl|untreated|normal|healthy|wt|wild.?type|mock|vehicle|dmso|baseline|placebo"
)


class ComparedGroups(NamedTuple):
    """The first group is the reference."""

    title: str
    names: list[str]
    wordings: list[str]
    """Such as "in lineage = T"."""
    codes: Ints
    """Each sample's group; -1 if it takes no part."""
    amounts: Floats | None
    """For a numeric column, each sample's value. The groups are then ranges of it, ascending."""
    notes: list[str]


def compared_groups(sheet: pd.DataFrame | None, by: str, reference: Any) -> ComparedGroups:
    ((title, is_factor),) = adjusted_columns(sheet, by, "by").items()
    assert sheet is not None
    cells = sheet[title].replace([np.inf, -np.inf], np.nan)
    if odd := stray_words(cells):
        raise InputError(f"Cannot compare by {title}: among its numbers it has {odd}. Write plain numbers.")
    groups = _by_label(cells, reference) if is_factor else _by_amount(cells, reference)
    if cells.isna().any():
        groups.notes.append(
            f"Left out of the comparison, for want of a value of {title}: {some(cells.index[cells.isna()])}."
        )
    return groups


def _by_label(cells: "pd.Series[Any]", reference: Any) -> ComparedGroups:
    title, sizes = str(cells.name), cells.value_counts().sort_index()
    values, small = sizes.index[sizes >= SMALLEST_GROUP].tolist(), sizes[sizes < SMALLEST_GROUP]
    if len(values) < 2:
        counts = some(
            f"{as_id(value)} ({size:,})"
            for value, size in sizes.sort_values(ascending=False, kind="stable").items()
        )
        raise InputError(
            f"Rewiring needs two groups of at least {SMALLEST_GROUP} samples, and {title} has {counts or 'no value'}. "
            "Set `by=` to a column with larger groups."
        )
    if len(values) > MOST_GROUPS:
        raise InputError(
            f"{title} has {len(values):,} groups, and rewiring takes {MOST_GROUPS}. Choose some of them with `where=`."
        )
    first = [value for value in values if _CONTROL.fullmatch(str(value))]
    if reference is not None:
        first = values_named(cells, as_id(reference), "reference")
        if len(first) > 1 or first[0] not in values:
            raise InputError(
                f"`reference=` must be one group with at least {SMALLEST_GROUP} samples: "
                f"{some(map(as_id, values), 30)}."
            )
    values.sort(key=lambda value: value not in first[:1])
    names = list(map(as_id, values))
    counts = some((f"{name} ({sizes[value]:,})" for name, value in zip(names, values, strict=True)), 8)
    notes = [
        f"Compared the groups of {title}: {counts}. Gains and losses are against {names[0]} (`reference=`)."
    ]
    if len(small):
        notes.append(
            f"Left out of the comparison, with fewer than {SMALLEST_GROUP} samples: {some(map(as_id, small.index))}."
        )
    codes = pd.Index(values).get_indexer(pd.Index(cells))
    return ComparedGroups(title, names, [f"in {title} = {name}" for name in names], codes, None, notes)


def _by_amount(cells: "pd.Series[float]", reference: Any) -> ComparedGroups:
    """Thirds keep most of a steady trend's power, and let each have its own means and spreads."""
    title, amounts = str(cells.name), cells.to_numpy(float)
    as_groups = f"`by={title + ':groups'!r}`"
    if reference is not None:
        raise InputError(
            f"{title} is taken as an amount, so its low end is the reference. Leave out `reference=`, or give "
            f"{as_groups}."
        )
    known = np.sort(amounts[~np.isnan(amounts)])
    below = np.flatnonzero(np.diff(known) > 0) + 1
    below = below[np.minimum(below, len(known) - below) >= SMALLEST_GROUP]
    if not len(below):
        raise InputError(
            f"Rewiring needs at least {SMALLEST_GROUP} samples at each end of {title}, which has {len(known):,} values "
            f"and {len(np.unique(known)):,} distinct ones. Set `by=` to another column."
        )
    low, high = (int(below[np.argmin(np.abs(below - share * len(known)))]) for share in (1 / 3, 2 / 3))
    cuts = known[[low - 1, high - 1]] if high - low >= SMALLEST_GROUP else known[[low - 1]]
    first, last = f"{cuts[0]:.6g}", f"{cuts[-1]:.6g}"
    wordings = [f"where {title} <= {first}", f"where {first} < {title} <= {last}", f"where {title} > {last}"]
    step = 3 - len(cuts)
    note = (
        f"Tested for a trend along {title}, from its low end (up to {first}) to its high end (above {last})."
    )
    note += f" If it holds labels, give {as_groups}." * bool((known % 1 == 0).all())
    codes = np.where(np.isnan(amounts), -1, np.searchsorted(cuts, amounts))
    return ComparedGroups(title, ["low", "middle", "high"][::step], wordings[::step], codes, amounts, [note])
