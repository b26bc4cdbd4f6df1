"""Gathers the blocks' scores as they arrive. `add` returns the part of them that is worth a checkpoint."""

from dataclasses import replace

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.pairs import Pairs
from localgrn.core.result import Counts, Splits
from localgrn.engine.strongest import LOWEST, N_BINS, Strongest, as_counts, histogram_of, key_of
from localgrn.methods.base import MapTasks, Method, Scores

EXACT_TAIL = 100_000


class RealScores:
    def __init__(self, n_genes: int, per_gene: int | None, directed: bool) -> None:
        # A partner may take two places, one for each direction.
        self._places = per_gene * (1 + directed) if per_gene is not None and per_gene < n_genes - 1 else None
        self._n_genes, self._strongest = n_genes, Strongest(n_genes, self._places, rounded=True)
        self._histogram = np.zeros(N_BINS, np.int64)
        self._untiled: list[Scores] = []
        self.floors = self._strongest.floors

    def add(self, scores: Scores) -> Scores:
        """A tile's scores are final, so only the strongest stay. Any others wait for `combine`."""
        if scores.histogram is not None:
            np.add.at(self._histogram, scores.histogram.bins, scores.histogram.counts)
        if scores.histogram is None or scores.pairs is None:
            self._untiled.append(replace(scores, histogram=None))
            return scores
        return replace(scores, pairs=self._strongest.add(scores.pairs))

    def combined(self, method: Method, map_tasks: MapTasks) -> tuple[Pairs, Ints, Splits | None]:
        """At least each gene's strongest pairs, a histogram of all that is tested, and the trees' splits."""
        if not self._untiled:
            return (
                Pairs.join(method.combine(Scores(self._strongest.drain()), map_tasks)),
                self._histogram,
                None,
            )
        scores, self._untiled = Scores.join(self._untiled), []
        strongest = Strongest(self._n_genes, self._places, rounded=False)
        for pairs in method.combine(scores, map_tasks):
            self._histogram += histogram_of(pairs.tested)
            strongest.add(pairs)
        return strongest.drain(), self._histogram, scores.splits


class NullScores:
    """The highest scores of shuffled data exactly, and a histogram of the rest."""

    def __init__(self, n_genes: int) -> None:
        self.floors = np.full(n_genes, LOWEST)
        self._histogram = np.zeros(N_BINS, np.int64)
        self._scores: list[Floats] = []
        self._held = 0

    def add(self, scores: Scores) -> Scores:
        assert scores.histogram is not None
        np.add.at(self._histogram, scores.histogram.bins, scores.histogram.counts)
        self._scores.append(scores.details.score)
        self._held += len(self._scores[-1])
        if self._held > 2 * EXACT_TAIL:
            self.floors[:] = key_of(self._highest()[0])
        return scores

    def _highest(self) -> Floats:
        self._scores = [np.sort(np.concatenate(self._scores))[-EXACT_TAIL:]]
        self._held = len(self._scores[0])
        return self._scores[0]

    def counts(self) -> Counts:
        exact = self._highest()
        rest = as_counts(self._histogram - histogram_of(exact), exact[0] if len(exact) else np.inf)
        ones = np.ones(len(exact), np.int64)
        return Counts(np.concatenate([rest.values, exact]), np.concatenate([rest.counts, ones]))
