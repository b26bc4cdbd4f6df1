"""Which of a sample sheet's values mark a group of samples.

Each value gets Fisher's one-sided test. Benjamini and Hochberg's adjustment is weighted so that every column
has the same share of the error, however many values it has.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from localgrn.arrays import Bools, Floats, Ints
from localgrn.context.annotations import Column
from localgrn.context.edges import ContextFinder
from localgrn.context.grouping import Contexts
from localgrn.context.vocabulary import ABSENT, GLOBAL, HOLDS, OPPOSITE, PATTERNS, Splits
from localgrn.engine.threads import Threads
from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Columns, concatenate, select

MEASURES = ["effect", "share_inside", "share_outside", "q_value"]


def log_upper_tail(both: Ints, group: Ints, marked: Ints, total: Ints, ceiling: float = 1.0) -> Floats:
    """The hypergeometric log P(overlap >= both). It is 0 at or below the mean, and may be past `ceiling`."""
    factorials = np.array([math.lgamma(count + 1) for count in range(int(total.max(initial=0)) + 1)])
    neither = total - group - marked + both
    above = sum(factorials[margin] for margin in (group, marked, total - group, total - marked))
    below = sum(factorials[cell] for cell in (total, both, group - both, marked - both, neither))
    logs = np.asarray(above - below)
    cells = np.nonzero((both * total > group * marked) & (logs <= math.log(ceiling)))
    a, b, c, d = (cell[cells].astype(float) for cell in (both, group - both, marked - both, neither))
    term, tail, step = np.ones(len(a)), np.ones(len(a)), 0
    while term.max(initial=0) > 1e-10:
        term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
        tail += term
        step += 1
    result = np.zeros(both.shape)
    result[cells] = logs[cells] + np.log(tail)
    return result


def _tested(inside: Bools, present: Bools, columns: Sequence[Column], fdr: float) -> Columns:
    """Set each group (a row of `inside`) against the rest of its `present` samples. Keeps what could pass."""
    group, everyone = inside.astype(np.float32), present.astype(np.float32)
    parts = []
    for number, column in enumerate(columns):
        marks = np.vstack([column.true, column.known]).T.astype(np.float32)
        within, overall = (group @ marks).astype(np.int64), (everyone @ marks).astype(np.int64)
        both, size, marked, total = np.broadcast_arrays(
            within[:, :-1], within[:, -1:], overall[:, :-1], overall[:, -1:]
        )
        log_p = log_upper_tail(both, size, marked, total, fdr)
        cells = np.nonzero(log_p < math.log(fdr))
        parts.append(
            {
                "group": cells[0],
                "column": np.full(len(cells[0]), number),
                "value": cells[1],
                "log_p": log_p[cells] + math.log(len(column.values) * len(columns)),
                "share_inside": both[cells] / size[cells],
                "share_outside": (marked[cells] - both[cells]) / (total[cells] - size[cells]),
            }
        )
    return concatenate(parts)


def _passing(
    tests: Columns, family: Ints, groups: Ints, columns: Sequence[Column], fdr: float
) -> pd.DataFrame:
    """Adjust within each family, which has `groups` groups. The strongest come first."""
    # Rounding lets a test tie with its mirror image, so that the earlier group leads.
    order = np.lexsort((tests["group"], tests["log_p"].round(7), family))
    table = pd.DataFrame(select(tests, order))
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
    exists = contexts.measures["size"] > 0
    counts = exists.sum(axis=1)
    edges, numbers = np.nonzero(exists & (counts > 1)[:, None])
    if not columns or not len(edges):
        return _empty(titles)
    members = contexts.members[edges]
    tests = _tested(members == numbers[:, None], members >= 0, columns, fdr)
    family = edges[tests["group"]]
    table = _passing(tests, family, counts[family], columns, fdr)
    return table.assign(edge=edges[table["group"]], context=numbers[table["group"]] + 1)[titles]


def conditions_of_edges(
    data: Dataset,
    splits: Splits | None,
    sources: Ints,
    targets: Ints,
    columns: Sequence[Column],
    fdr: float,
    threads: Threads,
) -> pd.DataFrame:
    """What marks the samples in which each edge holds, or is opposite. All edges are adjusted together."""
    titles = ["column", "value", "source", "target", "pattern", "sign", *MEASURES]
    if not columns or not len(sources):
        return _empty(titles)
    finder = ContextFinder(data, splits, np.concatenate([sources, targets]))

    def test(rows: slice) -> tuple[Columns, int]:
        found, groups = finder.find(sources[rows], targets[rows], with_groups=True)
        edges, roles = np.nonzero((found.sizes > 0) & (found.pattern != GLOBAL)[:, None])
        members = groups.members[edges]
        sample_roles = np.where(members < 0, ABSENT, np.take_along_axis(groups.roles[edges], members, axis=1))
        tests = _tested(sample_roles == roles[:, None], members >= 0, columns, fdr)
        edges, roles, count = edges[tests["group"]], roles[tests["group"]], len(edges)
        return tests | {
            "group": 2 * (rows.start + edges) + (roles == OPPOSITE),
            "pattern": found.pattern[edges],
            "sign": np.where(roles == HOLDS, 1, -1) * found.sign[edges],
        }, count

    parts, counts = zip(*threads.map(test, finder.chunks(len(sources), threads)), strict=True)
    tests = concatenate(parts)
    family = np.zeros(len(tests["group"]), np.int64)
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
