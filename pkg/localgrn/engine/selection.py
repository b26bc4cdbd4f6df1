"""Which of a result's pairs are edges under a cut."""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.method import Test
from localgrn.core.result import Cut, Result
from localgrn.engine.significance import Comparison, passes


class Selection(NamedTuple):
    rows: Ints
    """The pairs within the cut's `per_gene`. The other fields follow these."""
    q_values: Floats
    passed: Bools
    comparison: Comparison | None

    @property
    def edges(self) -> Ints:
        """The rows of the pairs that passed."""
        return self.rows[self.passed]


def select_pairs(result: Result, cut: Cut) -> Selection:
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
    return Selection(rows, q_values, passed, comparison)
