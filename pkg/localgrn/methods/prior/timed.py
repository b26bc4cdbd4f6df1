"""A prior on a time course. The order is that of the levels, and the q-values rest on the innovations."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.dataset import ACTIVITY_FOLDS, Dataset, Shape, fold_of
from localgrn.core.pairs import Pairs
from localgrn.core.result import Result
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Tile
from localgrn.methods.dynamics.evidence import LaggedEvidence
from localgrn.methods.ensemble.perturbations import Perturbations
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.rows import chunks
from localgrn.methods.prior.method import WithPrior
from localgrn.methods.prior.table import Prior
from localgrn.prepare.innovations import Innovations


class _EitherInTime(Method):
    """The better evidence of a source's level and its activity."""

    def __init__(self, data: Dataset, prior: Prior, perturbations: Perturbations | None) -> None:
        super().__init__(data)
        flat = prior.activities.reshape(-1, self.n_samples)
        innovations = Innovations(data.with_rows([f"activity {row}" for row in range(len(flat))], flat))
        innovations.fitted()
        self._lagged = lagged = LaggedEvidence(innovations, perturbations, mixtures=False)
        self.n_samples, self.batches, self.null_model = lagged.n_samples, lagged.batches, lagged.null_model
        self.gaps, self._columns, self._n_measured = lagged.gaps, pd.Index(prior.rows), prior.weights.shape[0]

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return LaggedEvidence.cost(shape, options)

    def score(self, block: Block) -> Tile:
        best = np.where(block.sources < self._n_measured, self._lagged.score(block).values, np.nan)
        columns = self._columns.get_indexer(pd.Index(block.sources))
        for fold in range(ACTIVITY_FOLDS):
            own = fold_of(block.targets) == fold
            activities = self.n_genes + columns[columns >= 0] * ACTIVITY_FOLDS + fold
            orders = None if block.orders is None else block.orders[own]
            lines = self._lagged.lines(Block(block.targets[own], activities, block.limits[own], orders))
            cells = np.ix_(own, columns >= 0)
            best[cells] = np.fmax(best[cells], lines.max(axis=0))
        return Tile(best)


class WithPriorInTime(WithPrior):
    def __init__(self, data: Dataset, options: InferOptions, seed: int, prior: Prior) -> None:
        assert data.courses is not None
        super().__init__(data, options, seed, prior)
        self._in_time = _EitherInTime(data, prior, self.perturbations)
        self.notes.append(
            f"Edges are tested on {data.courses.tested}."
            + " With a prior, their order rests on same-time levels." * bool(data.courses.step)
        )

    def null_method(self) -> Method:
        return self._in_time

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        pairs = Pairs.join(super().combine(scores, map_tasks))
        evidence: Floats = np.empty(len(pairs))
        for rows in chunks(self.n_measured, 4 * len(self.sources)):
            targets = np.arange(rows.start, rows.stop)
            tile = self._in_time.score(Block(targets, self.sources, np.full(len(targets), len(self.sources))))
            own = (rows.start <= pairs.target) & (pairs.target < rows.stop)
            evidence[own] = tile.values[
                pairs.target[own] - rows.start, np.searchsorted(self.sources, pairs.source[own])
            ]
        yield replace(pairs, evidence=evidence).take(~np.isnan(evidence))

    def finished(self, result: Result) -> Result:
        """The activities need memories too."""
        result = super().finished(result)
        return replace(result, data=replace(result.data, courses=Innovations(result.data).fitted()))
