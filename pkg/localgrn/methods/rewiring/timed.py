"""Rewiring in time courses and repeated measures: it compares the innovations, at no lag and at one step."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.pairs import Pairs
from localgrn.kernels.correlation import correlate
from localgrn.methods.base import Block, MapTasks, Scores, Tile
from localgrn.methods.leading import source_first
from localgrn.methods.rewiring.changes import changes
from localgrn.methods.rewiring.method import Rewiring
from localgrn.prepare.innovations import FEWEST_STEADY, Innovations


class TimedRewiring(Rewiring):
    def _compared(self, data: Dataset) -> tuple[Floats, float]:
        innovations = Innovations(data)
        courses, count = innovations.courses, len(data.genes)
        has_steps = courses.follows[courses.firsts].sum() >= 2 * FEWEST_STEADY
        self._data, self._lags = data, np.array([0, 1, -1] if has_steps else [0]) * courses.step
        self.complete &= not has_steps
        self.pair_seconds *= len(self._lags) ** 2
        return innovations.rows(np.arange(count * (1 + has_steps))), innovations.independent_share

    def _at(self, lag: float, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
        return self._data.lagged_rows(sources, targets, np.array(lag))

    def score(self, block: Block) -> Tile:
        best = block.blank()
        for lag in self._lags:
            sources, targets = self._at(lag, block.sources, block.targets)
            best = np.fmax(best, super().score(block._replace(sources=sources, targets=targets)).values)
        return Tile(best)

    def _difference(self, sources: Ints, targets: Ints) -> Floats:
        """How much the groups' correlations differ, by Cochran's Q."""
        groups = (
            self._rows[:, : self.n_samples][:, self.groups.codes == code]
            for code in range(len(self.groups.names))
        )
        fits = [correlate(rows, sources, targets) for rows in groups]
        z, weights = (
            np.arctanh([0.999 * fit.r for fit in fits]),
            np.maximum([fit.shared - 3.0 for fit in fits], 1e-9),
        )
        return np.asarray((weights * (z - np.average(z, axis=0, weights=weights)) ** 2).sum(axis=0))

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        pairs = scores.pairs
        assert pairs is not None
        differences = [self._difference(*self._at(lag, pairs.source, pairs.target)) for lag in self._lags]
        pairs = source_first(replace(pairs, lag=self._lags[np.argmax(differences, axis=0)]), self.sources)
        ends = self._data.lagged_rows(pairs.source, pairs.target, pairs.lag)
        sign, columns = changes(self._values, self.groups, *ends, map_tasks)
        yield replace(pairs, sign=sign, extra=columns, lag=pairs.lag if len(self._lags) > 1 else None)
