"""Removing the effects of sample sheet columns, and averaging replicates."""

from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError, some
from localgrn.core.groups import Groups, find_title, is_categorical, shared_rows
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.io.tables.cells import is_number
from localgrn.io.tables.names import as_id, made_unique

_SMALLEST_MEAN_STRATUM = 4
_SMALLEST_OWN_STRATUM = 8


def adjusted_columns(
    sheet: pd.DataFrame | None, wanted: str | Iterable[str] | None, option: str = "adjust"
) -> dict[str, bool]:
    """Each column's title, in order, and whether it holds groups. ":groups" or ":slope" after a title says which."""
    columns = {}
    for text in [] if wanted is None else [wanted] if isinstance(wanted, str) else wanted:
        title, _, kind = str(text).rpartition(":")
        kind = kind.strip().lower()
        if kind not in ("groups", "slope") or (sheet is not None and text in sheet):
            title, kind = text, ""
        title = find_title(sheet, title, option)
        assert sheet is not None
        if kind == "slope" and sheet[title].dtype.kind != "f":
            raise InputError(
                f"{title} cannot have a slope: it holds {some(sheet[title].dropna().unique(), 3)}. "
                f"Write plain numbers, or give `{option}={title!r}`."
            )
        columns[title] = kind == "groups" if kind else is_categorical(sheet[title])
    return dict(sorted(columns.items()))


class Adjustment:
    """Least-squares removal of sheet columns. The factor with most levels is absorbed by centring."""

    def __init__(self, sheet: pd.DataFrame, is_factor: dict[str, bool]) -> None:
        titles = list(is_factor)
        for title in titles:
            _check_adjustable(sheet[title])
        factors = [Groups(sheet[title]) for title in titles if is_factor[title]]
        factors.sort(key=len, reverse=True)
        self.main = factors[0] if factors else Groups(np.zeros(len(sheet)))
        rows = [sheet[title].to_numpy(float) for title in titles if not is_factor[title]]
        rows += [factor.codes == level for factor in factors[1:] for level in range(1, len(factor))]
        covariates = np.array(rows, float).reshape(len(rows), len(sheet))
        spreads = covariates.std(axis=1, keepdims=True)
        self.covariates = covariates / np.where(spreads > 0, spreads, 1)
        self._basis = _basis(self.main.centred(self.covariates))
        left = len(sheet) - len(self.main) - len(self._basis)
        if left < FEWEST_SAMPLES - 1:
            raise InputError(
                f"Adjusting for {some(titles)} uses up {len(sheet) - left:,} of the {len(sheet):,} samples' "
                "freedom, which leaves too little for a network. Name a column with fewer distinct values."
            )
        crossed = Groups(list(zip(*(factor.codes for factor in [self.main, *factors[1:]]), strict=True)))
        # Shuffling within tiny groups would change almost nothing.
        self.batches = crossed if len(crossed) * _SMALLEST_MEAN_STRATUM <= len(sheet) else self.main
        described = [
            f"{title} ({sheet[title].nunique():,} groups)" if is_factor[title] else f"{title} (a slope)"
            for title in titles
        ]
        self.note = f"Removed the effect of {some(described, 10)}."
        self.note += " Shuffles stay within groups." if len(self.batches) > 1 else ""
        for title in titles:
            if (
                sheet[title].dtype.kind == "f"
                and (sheet[title] % 1 == 0).all()
                and sheet[title].nunique() > 2
            ):
                other = f"{title}:{'slope' if is_factor[title] else 'groups'}"
                held = "amounts" if is_factor[title] else "labels"
                self.note += f" If {title} holds {held}, give `adjust={other!r}`."

    def apply(self, values: Floats) -> Floats:
        """Give the residuals, at each gene's own mean level."""
        residuals = self.main.centred(values)
        if len(self._basis):
            complete = ~np.isnan(values).any(axis=1)
            # einsum sums each gene in one order, whatever its neighbours in the block.
            weights = np.einsum("gs,cs->gc", residuals[complete], self._basis)
            residuals[complete] -= np.einsum("gc,cs->gs", weights, self._basis)
            with threadpool_limits(1) if not complete.all() else nullcontext():
                for row in np.flatnonzero(~complete):
                    seen = ~np.isnan(values[row])
                    basis = _basis(self.main.centred(np.where(seen, self.covariates, np.nan))[:, seen], False)
                    residuals[row, seen] -= basis.T @ (basis @ residuals[row, seen])
        # What is left of a gene that the columns explain entirely is rounding error.
        explained = np.nanmax(np.abs(residuals), axis=1) < 1e-11 * np.nanmax(np.abs(values), axis=1)
        residuals[explained] *= 0
        return np.asarray(residuals + np.nanmean(values, axis=1, keepdims=True))


def _basis(rows: Floats, limit_threads: bool = True) -> Floats:
    if not len(rows):
        return rows
    with threadpool_limits(1) if limit_threads else nullcontext():
        _, lengths, directions = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(directions[lengths > 1e-8])


def _check_adjustable(column: "pd.Series[Any]") -> None:
    lacking = column.index[column.isna() | column.isin([np.inf, -np.inf])]
    if len(lacking):
        raise InputError(
            f"Cannot adjust for {column.name}: it has no value for {some(lacking)}. Fill in the sample sheet."
        )
    if odd := stray_words(column):
        raise InputError(
            f"Cannot adjust for {column.name}: among its numbers it has {odd}. Write plain numbers."
        )


def stray_words(column: "pd.Series[Any]") -> str:
    """Name what keeps a column of measurements from being read as numbers, if anything does."""
    kinds = [] if column.dtype.kind == "f" else column.dropna().unique().tolist()
    words = [cell for cell in kinds if not is_number(cell)]
    if len(words) >= len(kinds) / 3 or not any(is_number(cell) and not cell.isdigit() for cell in kinds):
        return ""
    return some(map(repr, words)) or "text, or marks that may be decimal or for thousands"


@dataclass(frozen=True)
class Replicates:
    groups: Groups
    sheet: pd.DataFrame
    """One row for each group, indexed by its name, with what its members have in common."""
    batches: Ints
    note: str


def group_replicates(sheet: pd.DataFrame, title: str, batches: Ints) -> Replicates:
    """A sample without a value in the column stands alone."""
    column = sheet[title]
    groups = Groups([(i, None) if pd.isna(value) else (None, value) for i, value in enumerate(column)])
    if len(groups) < FEWEST_SAMPLES:
        raise InputError(
            f"Averaging by {title} leaves {len(groups)} samples, and a network needs {FEWEST_SAMPLES}. "
            "Name the column whose value is shared only by the replicates of one condition."
        )
    members = groups.members()
    first = [int(found[0]) for found in members]
    ids = [str(sheet.index[i]) if pd.isna(column.iloc[i]) else as_id(column.iloc[i]) for i in first]
    # Means of more replicates vary less in every gene, so common sizes are shuffled apart.
    kinds_of_group = [(frozenset(batches[found].tolist()), len(found)) for found in members]
    common = Counter(kinds_of_group)
    strata = [kind if common[kind] >= _SMALLEST_OWN_STRATUM else (kind[0], 0) for kind in kinds_of_group]
    note = f"Averaged the {len(sheet):,} samples into {len(groups):,} by {title}."
    shared = shared_rows(sheet, groups).set_axis(pd.Index(made_unique(ids)))
    return Replicates(groups, shared, Groups(strata).codes, note)
