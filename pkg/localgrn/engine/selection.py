"""Which of a result's pairs are edges under a cut."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.method import Test
from localgrn.core.result import Cut, Result
from localgrn.core.settings import PATTERNS
from localgrn.engine.significance import Comparison, passes


class Selection(NamedTuple):
    rows: Ints
    """The pairs within the cut's `per_gene`. The other fields follow these."""
    q_values: Floats
    passed: Bools
    comparison: Comparison | None
    significant: Bools
    """Those that passed the test or the least score, before any other filter."""
    unfiltered: Bools
    """Those of them that are direct, if the cut asks for that."""

    @property
    def edges(self) -> Ints:
        """The rows of the pairs that passed."""
        return self.rows[self.passed]


def select_pairs(result: Result, cut: Cut) -> Selection:
    """The cut without its filters."""
    pairs, rows = result.pairs, np.flatnonzero(result.depth <= (cut.per_gene or np.inf))
    comparison = None if result.null is None else Comparison(pairs.tested[rows], result.null)
    if comparison is not None:
        q_values = comparison.q_values()
    else:
        q_values = np.full(len(rows), np.nan) if pairs.q_value is None else pairs.q_value[rows]
    if cut.min_score is not None:
        passed = pairs.score[rows] >= cut.min_score
    elif result.method.test is Test.FIXED:
        passed = np.asarray(pairs.passed)[rows]
    else:
        passed = passes(q_values, cut.fdr)
    significant = passed
    if cut.direct:
        passed = passed & np.asarray(pairs.direct)[rows]
    return Selection(rows, q_values, passed, comparison, significant, passed)


def narrowed(result: Result, cut: Cut, selection: Selection) -> Selection:
    """Apply the filters. The selected edges must have their contexts, which settle their signs too."""
    passed, pairs, rows = selection.passed, result.pairs, selection.rows
    if cut.genes:
        wanted = pd.Index(result.data.genes).isin(cut.genes)
        passed = passed & (wanted[pairs.source[rows]] | wanted[pairs.target[rows]])
    if cut.patterns and result.contexts is not None:
        codes = [list(PATTERNS).index(name) for name in cut.patterns]
        passed = passed & np.isin(result.contexts.pattern[rows], codes)
    if cut.sign:
        passed = passed & (result.signs[rows] == cut.sign)
    if cut.top is not None:
        passed = passed & (np.cumsum(passed) <= cut.top)
    return selection._replace(passed=passed)
