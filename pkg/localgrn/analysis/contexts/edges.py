"""Fills in the signs and contexts of a result's edges. It loads the compiler only when there is work to do."""

from dataclasses import replace

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.candidates import Candidates
from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.groupings import find_groupings
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import CONTRAST, LOCAL, REVERSING, UNKNOWN, EdgeContexts
from localgrn.core.result import Cut, Result
from localgrn.core.settings import PER_GENE
from localgrn.engine.selection import Selection
from localgrn.engine.threads import serial_blas, threads
from localgrn.prepare.tested import Tested


def _unsought(pearson_r: Floats, n_samples: Ints, pearson_q: Floats | None = None) -> EdgeContexts:
    count = len(pearson_r)
    return EdgeContexts(
        np.full(count, UNKNOWN, np.int8),
        n_samples.copy(),
        pearson_r,
        np.full(count, "", object),
        pearson_q,
        context_q=np.full(count, np.nan),
        context_sign=np.zeros(count, np.int8),
        finding=np.zeros(count, np.int8),
        basis=np.zeros(count, np.int8),
        division=np.zeros(count, np.int32),
    )


def with_correlations(result: Result) -> Result:
    """Add what is known of every pair, and room for the edges' contexts."""
    from localgrn.kernels.correlation import correlate

    pairs, views, method = result.pairs, result.data.views, result.method
    if method.signed and not method.contexts:
        return result
    if views.differ:
        r, shared, _ = correlate(np.vstack(views), pairs.source, pairs.target + len(views.source))
    else:
        r, shared, _ = Tested(result.data).correlate(*result.ends(slice(None)))
    if not method.signed:
        signs = np.where(pairs.sign, pairs.sign, np.where(r < 0, -1, 1))  # A lagged edge comes with its own.
        pairs = replace(pairs, sign=signs.astype(np.int8))
    return replace(result, pairs=pairs, contexts=_unsought(r, shared) if method.contexts else None)


def with_sheet(result: Result, sheet: pd.DataFrame | None) -> Result:
    """As if the run had been given this sheet, and had not yet sought its contexts."""
    own, contexts = result.data.sheet, result.contexts
    if sheet is None or sheet is own or (own is not None and sheet.astype(object).equals(own.astype(object))):
        return result
    if contexts is not None:
        contexts = replace(contexts, context_q=None)
    return replace(result, data=replace(result.data, sheet=sheet), contexts=contexts)


def divisions_of(result: Result) -> Divisions:
    with serial_blas():
        groupings = (
            find_groupings(result.data.measured().values) if result.groupings is None else result.groupings
        )
        return Divisions(result.data, result.splits, Candidates(result.data, groupings, result.data.sheet))


def family_of(result: Result, cut: Cut, selection: Selection) -> Ints:
    """The rows that are tested together: the edges before any filter. Under `keep_all`, those of the usual cut."""
    rows = selection.rows[selection.unfiltered]
    return rows[result.depth[rows] <= PER_GENE] if cut.keep_all else rows


def with_contexts(result: Result, rows: Ints, n_threads: int | None = None) -> Result:
    """Test the contexts of these rows as one family, unless that is what the result holds."""
    old = result.contexts
    if old is None or (
        old.context_q is not None and np.array_equal(np.flatnonzero(old.pattern != UNKNOWN), rows)
    ):
        return result
    from localgrn.analysis.contexts.labels import label

    shared, stale = old.n_samples.copy(), np.flatnonzero(old.pattern != UNKNOWN)
    if len(stale):
        shared[stale] = Tested(result.data).correlate(*result.ends(stale)).shared
    contexts = _unsought(old.pearson_r, shared, old.pearson_q)
    if not len(rows):
        return replace(result, contexts=contexts)
    divisions = divisions_of(result)
    with threads(n_threads) as pool:
        labels = replace(
            label(divisions, *result.ends(rows), pool),
            pearson_r=old.pearson_r[rows],
        )
    for name, column in labels.columns().items():
        getattr(contexts, name)[rows] = column
    return replace(result, contexts=contexts, groupings=divisions.candidates.groupings)


def edges_by_contrast(contexts: EdgeContexts, rows: Ints) -> pd.DataFrame:
    """How many of these edges each contrast divides, and how. The commonest comes first."""
    own = contexts.take(rows)
    assert own.division is not None
    shared = np.isin(own.pattern, (LOCAL, REVERSING)) & (own.basis == CONTRAST)
    is_local, division = own.pattern[shared] == LOCAL, own.division[shared]
    ways = {
        "edges": np.ones(len(division), np.int64),
        "only_inside": is_local & (division > 0),
        "only_outside": is_local & (division < 0),
        "reversing": ~is_local,
    }
    return (
        pd.DataFrame(ways)
        .groupby(np.abs(division) - 1)
        .sum()
        .sort_values("edges", ascending=False, kind="stable")
    )
