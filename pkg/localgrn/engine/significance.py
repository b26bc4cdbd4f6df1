"""The permutation false discovery rate, and how much shuffling it needs.

FDR(t) = (1 + shuffled scores >= t) / (rounds x kept real scores >= t), made monotone.
"""

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.result import NullDistribution

ROUNDING = 1e-4
"""A shuffled score this close to a real one ties with it. With few samples, many are equal but for rounding."""
_SLACK = 1 + 1e-9


class Comparison:
    """Real scores set against the null distribution."""

    def __init__(self, scores: Floats, null: NullDistribution, counts: Ints | None = None) -> None:
        """`counts` says how many pairs each score stands for, if not one."""
        self.rounds = null.rounds
        self._order = np.argsort(scores, kind="stable")
        ascending = scores[self._order]
        below = np.searchsorted(ascending, ascending)
        self.real = (
            len(scores) - below if counts is None else np.cumsum(counts[self._order][::-1])[::-1][below]
        )
        self.shuffled = null.scores.at_least(ascending - ROUNDING * np.abs(ascending))

    def q_values(self) -> Floats:
        q = np.empty(len(self.real))
        q[self._order] = np.minimum.accumulate(np.minimum((1 + self.shuffled) / (self.rounds * self.real), 1))
        return q

    def unresolved(self, fdr: float) -> bool:
        """Nothing passes, but only because there were too few shuffles to tell."""
        hopeful = fdr * self.rounds * _SLACK < 1 and (self.shuffled == 0).any()
        return bool(hopeful and not passes(self.q_values(), fdr).any())

    def rounds_wanted(self, fdr: float, most: float, false_edges: int) -> float:
        """How many rounds to have before looking again; no more than now when the cut is settled.

        That an edge passes never ends the shuffling, since stopping then would be optimistic.
        """
        found = int(passes(self.q_values(), fdr).sum())
        if fdr * self.rounds * found >= false_edges:
            return self.rounds
        possible = 1 + self.shuffled <= fdr * most * self.real * _SLACK
        plausible = self.shuffled - 3 * np.sqrt(self.shuffled) <= fdr * self.rounds * self.real
        if not (possible & plausible).any():
            return self.rounds
        wanted = self.rounds * (4 if self.rounds < 0.5 else 2)
        if found:
            wanted = min(4 * self.rounds, 1.2 * false_edges / (fdr * found))
        return min(wanted, most)


def passes(q_values: Floats, fdr: float) -> Bools:
    return q_values <= fdr * _SLACK


def benjamini_hochberg(p_values: Floats) -> Floats:
    order = np.argsort(-p_values, kind="stable")
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return q_values
