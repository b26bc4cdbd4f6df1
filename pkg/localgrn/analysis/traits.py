"""Tests of scores, such as activities or eigengenes, against a column of the sample sheet."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, special

from localgrn.core.arrays import Bools, Floats
from localgrn.core.dataset import Dataset
from localgrn.core.groups import Groups, shared_rows
from localgrn.core.table import spans
from localgrn.io.tables.names import as_id
from localgrn.prepare.nulls import ShuffleReplicates

FDR = 0.05
"""What summaries and figures mark. The tables hold every test."""
FEWEST_IN_GROUP = 2
_FEWEST_SETS = 3
_LITTLE_FREEDOM, _FEWEST_TO_BORROW, _MOST_BORROWED = 20, 20, 20
_VALUES_AT_ONCE = 2_000_000
_ROUNDING = 1e-8


class Contrast(NamedTuple):
    """One value of a column against its others, or a numeric column in standard deviations."""

    value: str
    known: Bools
    """The samples that have a value."""
    design: Floats
    """For those, the contrast and then a basis of the covariates, to which it is orthogonal."""


def covariates_of(sheet: pd.DataFrame, adjusted: Mapping[str, bool]) -> Floats:
    """Samples x columns: a constant, and the columns that were adjusted for."""
    parts = [np.ones((len(sheet), 1))]
    for title, is_factor in adjusted.items():
        if is_factor:
            groups = Groups(sheet[title])
            parts.append(np.eye(len(groups))[groups.codes])
        else:
            amounts = sheet[title].to_numpy(float)
            parts.append((amounts - amounts.mean())[:, None] / (amounts.std() or 1))
    return np.hstack(parts)


def labels_of(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.map(as_id, na_action="ignore").astype(object)


def contrasts_of(column: "pd.Series[Any]", is_factor: bool, covariates: Floats) -> Iterator[Contrast]:
    """Leaves out what cannot be tested: a value of one sample, or one that the covariates fix. Two values give one."""
    known = column.notna().to_numpy() if is_factor else np.isfinite(column.to_numpy(float))
    if known.sum() < 2 * FEWEST_IN_GROUP:
        return
    if is_factor:
        labels = labels_of(column[known])
        sizes = labels.value_counts().sort_index()
        common = sizes.index[sizes.between(FEWEST_IN_GROUP, len(labels) - FEWEST_IN_GROUP)]
        wanted = ((value, (labels == value).to_numpy(float)) for value in common[int(len(sizes) == 2) :])
    else:
        amounts = column.to_numpy(float)[known]
        spread = amounts.std(ddof=1)
        wanted = (pair for pair in [(str(column.name), (amounts - amounts.mean()) / (spread or np.inf))])
    basis = linalg.orth(covariates[known], _ROUNDING)
    for value, vector in wanted:
        free = vector - basis @ (basis.T @ vector)
        if free @ free > _ROUNDING and len(free) - basis.shape[1] > 2:
            yield Contrast(value, known, np.c_[free, basis])


def regress(scores: Floats, contrast: Contrast) -> pd.DataFrame:
    """For each row of `scores`: `effect`, the partial correlation `r`, `t` and `p_value`.

    The standard error is the larger of the usual one and Welch's (HC2). So neither an outlier in a small group nor a
    few samples that happen to agree make a finding. With few samples, the rows share what they know of the variance.
    """
    from statsmodels.regression.linear_model import OLS

    free, parts = contrast.design[:, 0], []
    leverages = (np.square(contrast.design) / np.square(contrast.design).sum(axis=0)).sum(axis=1)
    freedom, square = contrast.design.shape[0] - contrast.design.shape[1], free @ free
    shares = np.square(free / square) / np.maximum(1 - leverages, _ROUNDING)
    for rows in spans(0, len(scores), max(_VALUES_AT_ONCE // len(free), 64)):
        responses = scores[rows][:, contrast.known].T
        model = OLS(responses, contrast.design, hasconst=True)
        slopes = model.fit().params.reshape(contrast.design.shape[1], -1)
        squares = np.square(responses - model.predict(slopes))
        unexplained = np.maximum(squares.sum(axis=0), 1e-300)
        errors = np.sqrt(np.maximum(unexplained / freedom / square, shares @ squares))
        r = slopes[0] / np.sqrt(np.square(slopes[0]) + unexplained / square)
        parts.append(
            pd.DataFrame(
                {"effect": slopes[0], "r": r, "t": slopes[0] / errors, "variance": unexplained / freedom}
            )
        )
    table, borrowed = pd.concat(parts, ignore_index=True), 0.0
    variances = table.pop("variance").to_numpy()
    if freedom < _LITTLE_FREEDOM and len(table) >= _FEWEST_TO_BORROW:
        moderated, borrowed = _moderated(variances, freedom)
        table["t"] *= np.sqrt(variances / moderated)
    return table.assign(p_value=2 * special.stdtr(freedom + borrowed, -table["t"].abs()))


def _moderated(variances: Floats, freedom: int) -> tuple[Floats, float]:
    """Shrink the variances towards their common value, and give the degrees of freedom gained (Smyth, 2004)."""
    logs = np.log(np.maximum(variances, 1e-6 * np.median(variances)))
    logs += np.log(freedom / 2) - special.digamma(freedom / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2)
    grid = np.geomspace(_MOST_BORROWED, 0.1, 100)
    borrowed = float(np.interp(excess, special.polygamma(1, grid / 2), grid))
    common = np.exp(logs.mean() + special.digamma(borrowed / 2)) / (borrowed / 2)
    return (borrowed * common + freedom * variances) / (borrowed + freedom), borrowed


def twin_sets(data: Dataset) -> Any:
    """Each sample's set of close twins, where `prepare` found replicates that nobody named."""
    return data.null_model.sets if isinstance(data.null_model, ShuffleReplicates) else None


def once_for_twins(
    scores: Floats, sheet: pd.DataFrame, title: str, is_factor: bool, twins: Any
) -> tuple[Floats, pd.DataFrame]:
    """Average the twins that have the same value, since they are no independent evidence.

    Not where a value has little but one set of twins: those are the replicates of the experiment itself.
    """
    if twins is None:
        return scores, sheet
    units = Groups(list(zip(twins.tolist(), Groups(sheet[title]).codes.tolist(), strict=True)))
    shared = shared_rows(sheet, units)
    if is_factor:
        tested = sheet[title].value_counts() >= FEWEST_IN_GROUP
        enough = bool((shared[title].value_counts()[tested.index[tested]] >= _FEWEST_SETS).all())
    else:
        enough = shared[title].count() >= 2 * _FEWEST_SETS
    return (units.means(scores), shared) if enough else (scores, sheet)


def once_for_donors(
    scores: Floats, sheet: pd.DataFrame, title: str, is_factor: bool, donors: "pd.Series[Any] | None"
) -> tuple[Floats, pd.DataFrame] | None:
    """Average the cells of one donor that have the same value.

    Not for an amount that varies within donors, such as pseudotime, nor where no group has two of them.
    """
    if donors is None or donors.name == title:
        return None
    own, values = Groups(donors), Groups(sheet[title])
    units = Groups(own.codes * len(values) + values.codes)
    if len(units) <= len(values) if is_factor else len(units) > len(own):
        return None
    return units.means(scores), shared_rows(sheet, units)
