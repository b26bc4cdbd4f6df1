"""Which of a result's pairs are edges under a cut, and what to say about each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.arrays import Bools, Floats, Ints
from localgrn.context.vocabulary import GLOBAL, LOCAL, PATTERNS, describe
from localgrn.engine.significance import Comparison, passes
from localgrn.engine.threads import Threads
from localgrn.methods.registry import METHODS, PER_GENE
from localgrn.network.result import Cut, Result

_LEADING = (
    "source",
    "target",
    "score",
    "q_value",
    "sign",
    "stability",
    "pattern",
    "n_samples",
    "pearson_r",
    "context",
)
_INTERNAL = ("depth", "passed")


class Selection(NamedTuple):
    rows: Ints
    """The pairs within the cut's `per_gene`. The other fields follow these."""
    q_values: Floats
    passed: Bools
    comparison: Comparison | None


def evidence_of(result: Result) -> Floats:
    return result.pairs.get("evidence", result.pairs["score"])


def select_pairs(result: Result, cut: Cut) -> Selection:
    pairs, comparison = result.pairs, None
    rows = np.flatnonzero(pairs["depth"] <= (cut.per_gene or np.inf))
    if result.chance is not None:
        comparison = Comparison(evidence_of(result)[rows], result.chance)
    q_values = comparison.q_values() if comparison else pairs["q_value"][rows]
    if cut.min_score is not None:
        passed = pairs["score"][rows] >= cut.min_score
    else:
        passed = pairs["passed"][rows] if result.test == "fixed" else passes(q_values, cut.fdr)
    return Selection(rows, q_values, passed, comparison)


def without_context(result: Result, cut: Cut, selection: Selection) -> Ints:
    """The edges whose context is still to be found. Under `keep_all`, those that the usual cut would keep."""
    if result.method not in METHODS or not METHODS[result.method].contexts:
        return selection.rows[:0]
    rows = selection.rows[selection.passed]
    if cut.keep_all:
        rows = rows[result.pairs["depth"][rows] <= PER_GENE]
    return rows[result.pairs["pattern"][rows] < 0]


def with_contexts(result: Result, rows: Ints, threads: Threads) -> Result:
    from localgrn.context.edges import ContextFinder

    pairs = result.pairs | {
        name: result.pairs[name].copy() for name in ("pattern", "n_samples", "sign", "context")
    }
    sources, targets = pairs["source"][rows], pairs["target"][rows]
    finder = ContextFinder(result.data, result.splits, np.concatenate([sources, targets]))
    found = finder.columns(sources, targets, threads)
    pairs["pattern"][rows] = found["pattern"]
    pairs["n_samples"][rows] = np.rint(found["sizes"].sum(axis=1))
    pairs["context"][rows] = describe(found, sources, targets, result.splits, result.data.genes)
    # The sign is that of the samples in which the edge holds. Where it has both, REGNET keeps its leaf's.
    decided = found["pattern"] == LOCAL if "by_p_value" in pairs else found["pattern"] != GLOBAL
    pairs["sign"][rows[decided]] = found["sign"][decided]
    return replace(result, pairs=pairs)


def as_frame(result: Result, rows: Ints, q_values: Floats) -> pd.DataFrame:
    columns = {name: column[rows] for name, column in result.pairs.items() if name not in _INTERNAL}
    genes = pd.Index(result.data.genes)
    named = {end: genes.take(columns[end]) for end in ("source", "target")}
    if "pattern" in columns:
        named["pattern"] = pd.Index([*PATTERNS, ""]).take(columns["pattern"])
    table = columns | named | {"q_value": q_values, "sign": columns["sign"].astype(np.int64)}
    order = [name for name in _LEADING if name in table] + [name for name in table if name not in _LEADING]
    return pd.DataFrame({name: table[name] for name in order}, copy=False)
