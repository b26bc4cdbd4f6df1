"""Which of a sample sheet's values mark a group of samples.

Each value gets Fisher's one-sided test. Benjamini and Hochberg's adjustment is weighted so that every column
has the same share of the error, however many values it has.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import Column
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.table import Table
from localgrn.kernels.hypergeometric import log_upper_tail

_KINDS = {"edge": "int64", "context": "int64", "column": "str", "value": "str"} | dict.fromkeys(
    ("effect", "share_inside", "share_outside", "q_value"), "float64"
)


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


def marks_of(members: Ints, columns: Sequence[Column], fdr: float) -> pd.DataFrame:
    """What marks each context of each `edge`, which is a row of `members`. Each edge is adjusted by itself."""
    counts = members.max(axis=1) + 1
    edges, numbers = np.nonzero((np.arange(counts.max()) < counts[:, None]) & (counts > 1)[:, None])
    if not columns or not len(edges):
        return empty_table(_KINDS)
    tests = _tested(members[edges] == numbers[:, None], members[edges] >= 0, columns, fdr)
    family = edges[tests.group]
    table = _passing(tests, family, counts[family], columns, fdr)
    return table.assign(edge=edges[table["group"]], context=numbers[table["group"]] + 1)[list(_KINDS)]


def empty_table(kinds: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame({title: pd.Series(dtype=kind) for title, kind in kinds.items()})
