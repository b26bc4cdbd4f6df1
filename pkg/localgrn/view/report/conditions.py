"""The sample sheet's values that mark each context, and the edges that are particular to each condition."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import Column
from localgrn.analysis.contexts.marks import marks_of
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import CONTEXT_FDR, LEAST_R, LEAST_SHOWN
from localgrn.core.table import spans
from localgrn.view.report.contexts import AllContexts

MOST_MARKED, MARKS_SHOWN = 5000, 3
COVERED = 0.8
"""The share of a condition's samples that must lie in a context, for the edge to be listed under it."""
_VALUES_AT_ONCE = 2_000_000


class Marks(NamedTuple):
    number: Ints
    """For each edge, its `set` in the table; -1 if its marks were not sought."""
    table: pd.DataFrame


class Conditions(NamedTuple):
    table: pd.DataFrame
    """Each one's `name`, `size`, and numbers of `edges`, `positive`, `negative` and `named`, the most first."""
    edges: pd.DataFrame
    """`condition`, `edge`, and the `sign` and `r` there."""
    members: Bools
    """The samples of those that have edges."""


def _members(contexts: AllContexts, edges: Ints) -> Ints:
    """Edges x samples: each sample's place among the edge's contexts, which leave out empty groups."""
    has_gap = np.isnan(contexts.values[contexts.ends[:, edges]]).any(axis=0)
    groups = np.where(has_gap, -1, contexts.groups[contexts.division[edges]]).astype(np.int64)
    is_used = np.zeros((len(edges), groups.max() + 2), np.int64)
    np.put_along_axis(is_used, groups, 1, axis=1)
    return np.where(groups < 0, -1, np.take_along_axis(is_used.cumsum(axis=1) - 1, groups, axis=1))


def context_marks(contexts: AllContexts, columns: Sequence[Column]) -> Marks:
    """Edges with the same samples in their contexts share a set. An untested rule of one edge gets none."""
    is_divided = contexts.groups.max(axis=1)[contexts.division] > 0
    edges = np.flatnonzero(is_divided & (contexts.is_claim | ~contexts.is_own) & bool(columns))
    edges = edges[np.argsort(~contexts.is_claim[edges], kind="stable")]
    has_gap = np.isnan(contexts.values.sum(axis=1)[contexts.ends[:, edges]].sum(axis=0))
    sets = pd.factorize(np.where(has_gap, -1 - edges, contexts.division[edges]))[0]
    number = np.full(len(contexts.division), -1)
    number[edges] = np.where(sets < MOST_MARKED, sets, -1)
    firsts = edges[np.unique(sets, return_index=True)[1][:MOST_MARKED]]
    parts = [marks_of(np.zeros((1, 1), np.int64), [], CONTEXT_FDR)]
    for part in spans(0, len(firsts), _VALUES_AT_ONCE // contexts.groups.shape[1] + 1):
        found = marks_of(_members(contexts, firsts[part]), columns, CONTEXT_FDR)
        parts.append(found.assign(edge=found["edge"] + part.start))
    table = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    return Marks(number, table.rename(columns={"edge": "set"}))


def conditions_of(
    contexts: AllContexts, marks: Marks, columns: Sequence[Column], of_cells: bool, compares: bool
) -> Conditions:
    """An edge is under the condition that names its context, and under those that lie in it and show the relation.

    A result that `compares` groups has those alone.
    """
    table = contexts.table.assign(context=contexts.table.groupby("edge").cumcount() + 1)
    holding = table[contexts.is_claim[table["edge"]] & (table["sign"] != 0)]
    samples: dict[str, Bools] = {
        column.wording(value): true
        for column in columns
        for value, true in zip(column.values, column.true, strict=True)
        if value in column.levels
    }
    named = holding[~contexts.is_own[holding["edge"]]]
    parts = [named.assign(name=named["rule"].astype(object))[["name", "edge", "sign", "r"]]]
    for row in named.drop_duplicates("rule").to_dict("records"):
        samples[row["rule"]] = contexts.groups[contexts.division[row["edge"]]] == row["group"]

    by_title = {column.title: column for column in columns}
    wordings = [
        by_title[title].wording(value) if value in by_title[title].levels else None
        for title, value in zip(marks.table["column"].tolist(), marks.table["value"].tolist(), strict=True)
    ]
    levels = marks.table[["set", "context"]].assign(name=pd.Series(wordings, dtype=object)).dropna()
    marked = holding.assign(set=marks.number[holding["edge"]]).merge(levels[: 0 if compares else None])
    claims, r = marked[["edge", "sign", "group"]].to_numpy(np.int64), np.zeros(len(marked))
    for name, rows in marked.groupby("name").indices.items():
        r[rows] = _shown_in(contexts, claims[rows], samples[str(name)], of_cells)
    parts.append(marked.assign(r=r)[r != 0][list(parts[0])])
    edges = pd.concat(parts, ignore_index=True).drop_duplicates(["name", "edge"]).sort_values("edge")

    names = pd.Index(list(samples), dtype=object)
    places, signs = names.get_indexer(pd.Index(edges["name"])), edges["sign"].to_numpy()
    positive, negative = (np.bincount(places[signs == sign], minlength=len(names)) for sign in (1, -1))
    members = np.array(list(samples.values()), np.bool_).reshape(len(names), contexts.groups.shape[1])
    counts = {
        "size": members.sum(axis=1),
        "edges": positive + negative,
        "positive": positive,
        "negative": negative,
    }
    counts["named"] = np.bincount(names.get_indexer(pd.Index(parts[0]["name"])), minlength=len(names))
    order = np.lexsort((-counts["edges"], -counts["named"]))
    return Conditions(
        pd.DataFrame({"name": names} | counts).iloc[order],
        edges.drop(columns="name").assign(condition=np.argsort(order)[places]),
        members[order[: np.count_nonzero(counts["edges"])]],
    )


def _shown_in(contexts: AllContexts, claims: Ints, samples: Bools, of_cells: bool) -> Floats:
    """Each claim's r in these samples; 0 unless its context holds most of them, and they show its sign alone."""
    edges, sign, group = claims.T
    inside = contexts.groups[np.ix_(contexts.division[edges], samples)] == group[:, None]
    x, y = (contexts.values[np.ix_(end, samples)] for end in contexts.ends[:, edges])
    r = _correlations(x, y)
    keep = (inside.mean(axis=1) >= COVERED) & (r * sign >= LEAST_R)
    if of_cells:
        keep &= np.minimum((x != 0).mean(axis=1), (y != 0).mean(axis=1)) >= LEAST_SHOWN
    return np.asarray(r * keep)


def _correlations(x: Floats, y: Floats) -> Floats:
    """Row by row, over the samples that have both. 0 with fewer than three."""
    both = ~np.isnan(x + y)
    sizes = both.sum(axis=1, keepdims=True)
    x, y = (np.where(both, each, 0) for each in (x, y))
    x, y = ((each - each.sum(axis=1, keepdims=True) / np.maximum(sizes, 1)) * both for each in (x, y))
    lengths = np.linalg.norm(x, axis=1) * np.linalg.norm(y, axis=1)
    return np.asarray((x * y).sum(axis=1) / np.where((lengths > 0) & (sizes[:, 0] > 2), lengths, np.inf))
