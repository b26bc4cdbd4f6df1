"""Which of a sample sheet's values mark a group of samples.

Each value gets Fisher's one-sided test. Benjamini and Hochberg's adjustment is weighted so that every column
has the same share of the error, however many values it has.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import Column, columns_of
from localgrn.analysis.contexts.edges import ContextFinder
from localgrn.analysis.contexts.grouping import Contexts
from localgrn.analysis.contexts.vocabulary import ABSENT, HOLDS, OPPOSITE
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.result import GLOBAL, PATTERNS, Result
from localgrn.core.table import Table
from localgrn.engine.threads import threads
from localgrn.kernels.hypergeometric import log_upper_tail

MEASURES = ["effect", "share_inside", "share_outside", "q_value"]


@dataclass(frozen=True)
class Tests(Table):
    """A row for each group of samples and value of the sheet."""

    group: Ints
    column: Ints
    value: Ints
    log_p: Floats
    """Weighted, so that every column has the same share of the error."""
    share_inside: Floats
    share_outside: Floats
    pattern: Ints | None = None
    sign: Ints | None = None


def _tested(inside: Bools, present: Bools, columns: Sequence[Column], fdr: float) -> Tests:
    """Set each group (a row of `inside`) against the rest of its `present` samples. Keeps what could pass."""
    group, everyone = inside.astype(np.float32), present.astype(np.float32)
    parts = []
    for number, column in enumerate(columns):
        marks = np.vstack([column.true, column.known]).T.astype(np.float32)
        within, overall = (group @ marks).astype(np.int64), (everyone @ marks).astype(np.int64)
        both, size, marked, total = np.broadcast_arrays(
            within[:, :-1], within[:, -1:], overall[:, :-1], overall[:, -1:]
        )
        log_p, above_mean = np.zeros(both.shape), both * total > size * marked
        log_p[above_mean] = log_upper_tail(
            both[above_mean], size[above_mean], marked[above_mean], total[above_mean], fdr
        )
        cells = np.nonzero(log_p < math.log(fdr))
        parts.append(
            Tests(
                group=cells[0],
                column=np.full(len(cells[0]), number),
                value=cells[1],
                log_p=log_p[cells] + math.log(len(column.values) * len(columns)),
                share_inside=both[cells] / size[cells],
                share_outside=(marked[cells] - both[cells]) / (total[cells] - size[cells]),
            )
        )
    return Tests.join(parts)


def _passing(tests: Tests, family: Ints, groups: Ints, columns: Sequence[Column], fdr: float) -> pd.DataFrame:
    """Adjust within each family, which has `groups` groups. The strongest come first."""
    # Rounding lets a test tie with its mirror image, so that the earlier group leads.
    order = np.lexsort((tests.group, tests.log_p.round(7), family))
    table = pd.DataFrame(tests.take(order).columns())
    family, groups = family[order], groups[order]
    q_values = np.exp(table["log_p"]) * groups / (table.groupby(family).cumcount() + 1)
    table["q_value"] = q_values.iloc[::-1].groupby(family[::-1]).cummin()
    table["effect"] = table["share_inside"] - table["share_outside"]
    numeric = np.array([column.numeric for column in columns])[table["column"]]
    table = table[(table["q_value"] <= fdr) & ~(numeric & table.duplicated(["group", "column"]))]
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    values = pd.Index([value for column in columns for value in column.values])
    named: pd.DataFrame = table.assign(
        value=values.take(starts[table["column"]] + table["value"].to_numpy()),
        column=pd.Index([column.title for column in columns]).take(table["column"].to_numpy()),
    )
    return named.reset_index(drop=True)


def conditions_of_contexts(contexts: Contexts, columns: Sequence[Column], fdr: float) -> pd.DataFrame:
    """What marks each context of each `edge`. Each edge is adjusted by itself."""
    titles = ["edge", "context", "column", "value", *MEASURES]
    exists = contexts.measures.size > 0
    counts = exists.sum(axis=1)
    edges, numbers = np.nonzero(exists & (counts > 1)[:, None])
    if not columns or not len(edges):
        return _empty(titles)
    members = contexts.members[edges]
    tests = _tested(members == numbers[:, None], members >= 0, columns, fdr)
    family = edges[tests.group]
    table = _passing(tests, family, counts[family], columns, fdr)
    return table.assign(edge=edges[table["group"]], context=numbers[table["group"]] + 1)[titles]


def conditions_of_result(result: Result, rows: Ints, sheet: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """What marks the samples in which each edge holds, or is opposite. All edges are adjusted together."""
    titles = ["column", "value", "source", "target", "pattern", "sign", *MEASURES]
    if result.contexts is not None:
        rows = rows[result.contexts.pattern[rows] > GLOBAL]
    data, columns, sources, targets = (
        result.data,
        columns_of(sheet),
        result.pairs.source[rows],
        result.pairs.target[rows],
    )
    if not columns or not len(sources):
        return _empty(titles)
    finder = ContextFinder(data, result.splits, np.concatenate([sources, targets]))

    def test(rows: slice) -> tuple[Tests, int]:
        found, groups = finder.find(sources[rows], targets[rows], with_groups=True)
        edges, roles = np.nonzero((found.sizes > 0) & (found.pattern != GLOBAL)[:, None])
        members = groups.members[edges]
        sample_roles = np.where(members < 0, ABSENT, np.take_along_axis(groups.roles[edges], members, axis=1))
        tests = _tested(sample_roles == roles[:, None], members >= 0, columns, fdr)
        edges, roles, count = edges[tests.group], roles[tests.group], len(edges)
        return replace(
            tests,
            group=2 * (rows.start + edges) + (roles == OPPOSITE),
            pattern=found.pattern[edges],
            sign=np.where(roles == HOLDS, 1, -1) * found.sign[edges],
        ), count

    with threads(None) as pool:
        parts, counts = zip(*pool.map(test, finder.chunks(len(sources), pool)), strict=True)
    tests = Tests.join(parts)
    family = np.zeros(len(tests.group), np.int64)
    table = _passing(tests, family, family + sum(counts), columns, fdr)
    edges, genes = table["group"].to_numpy() // 2, pd.Index(data.genes)
    table = table.assign(
        source=genes.take(sources[edges]),
        target=genes.take(targets[edges]),
        pattern=pd.Index(PATTERNS).take(table["pattern"].to_numpy()),
    )
    by_value = np.argsort(table.groupby(["column", "value"], sort=False).ngroup(), kind="stable")
    return table.iloc[by_value].reset_index(drop=True)[titles]


def _empty(titles: list[str]) -> pd.DataFrame:
    kinds = dict.fromkeys(MEASURES, "float64") | dict.fromkeys(("edge", "context", "sign"), "int64")
    return pd.DataFrame({title: pd.Series(dtype=kinds.get(title, "str")) for title in titles})
