"""Tests one kind of context for many edges together."""

import math

import numpy as np

from localgrn.analysis.contexts.scan import NAMED, UNNAMED
from localgrn.analysis.contexts.search import ContextSearch
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import CONTEXT_FDR, CONTRAST, MIXTURE
from localgrn.engine.significance import benjamini_hochberg
from localgrn.engine.threads import Threads

_LEARNT_SHARE = 0.8


def two_sided(z: Floats) -> Floats:
    p, tested = np.ones(z.shape), z > 0
    p[tested] = [math.erfc(each) for each in (z[tested] / math.sqrt(2)).tolist()]
    return p


class Family:
    """Benjamini and Hochberg's procedure over edges, where each edge's p-value pays for all its candidates.

    A first pass shares the error out as `Candidates.prior` says. Whatever that finds moves most of it to the candidates
    that the edges share. If it finds nothing, nothing moves, so data without contexts gain no second chance.
    """

    def __init__(
        self, search: ContextSearch, sources: Ints, targets: Ints, named: bool, threads: Threads
    ) -> None:
        """The candidates are those that the sheet names, or else all the others."""
        self._tries, mode = search.tries, NAMED if named else UNNAMED
        prior = search.prior * (search.is_named == named)
        self.weights = prior / (prior.sum() or 1)
        self.found = search.find(sources, targets, self.weights, threads, mode)
        wins = self._parts()[benjamini_hochberg(self._p_values()) <= CONTEXT_FDR]
        # An edge must not lend weight to itself.
        learnt = (
            _LEARNT_SHARE * np.maximum(np.bincount(wins, minlength=len(prior)) - 1, 0) / max(len(wins), 1)
        )
        if learnt.any() and len(sources) > 2:
            self.weights, hopeful = learnt + (1 - learnt.sum()) * self.weights, self.found.z > 0
            again = search.find(sources[hopeful], targets[hopeful], self.weights, threads, mode)
            for column, better in zip(self.found, again, strict=True):
                column[hopeful] = better
        self.p_values = self._p_values()
        self.q_values = benjamini_hochberg(self.p_values)

    def _parts(self) -> Ints:
        """The place in `weights` of each edge's best context."""
        basis, last = self.found.basis, len(self.weights) - 1
        return np.select(
            [basis == CONTRAST, basis == MIXTURE], [np.abs(self.found.division) - 1, last], last - 1
        )

    def _p_values(self) -> Floats:
        shares = np.maximum(self.weights / self._tries, 1e-300)[self._parts()]
        return np.asarray(np.minimum(two_sided(self.found.z) / shares, 1))

    def q_values_of(self, p_values: Floats) -> Floats:
        """The rate at which the same procedure would accept other weighted p-values."""
        order = np.argsort(self.p_values)
        reached = np.searchsorted(self.p_values[order], p_values * (1 + 1e-4), side="right")
        own = p_values * len(order) / np.maximum(reached, 1)
        return np.asarray(np.minimum(own, np.append(self.q_values[order], 1)[reached]))
