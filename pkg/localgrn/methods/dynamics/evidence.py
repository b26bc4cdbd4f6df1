"""What a time course's q-values rest on: a target's innovations, against the source's or its earlier levels."""

from dataclasses import replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Shape
from localgrn.methods.base import Block, Cost, Method, Tile, fewest_shared
from localgrn.methods.ensemble.evidence import Evidence, linear_evidence
from localgrn.methods.ensemble.perturbations import Perturbations
from localgrn.methods.ensemble.whitening import unit_rows
from localgrn.prepare.innovations import FEWEST_STEADY, Innovations

_FARTHEST, _LEAST_ADDED = 4, 0.05


def _units(levels: Floats) -> Floats:
    return unit_rows(np.clip(levels, -_FARTHEST, _FARTHEST))


def _where_they_show(perturbations: Perturbations, innovations: Innovations) -> Perturbations | None:
    """Steady states are compared with each other. A knockout's time course is no set of independent samples."""
    data, steady = innovations.data, np.flatnonzero(innovations.courses.steady)
    if len(steady) >= FEWEST_STEADY:
        among_steady = perturbations.among(steady, replace(data, values=data.values[:, steady]))
        if among_steady is not None:
            return among_steady
    return perturbations.among(innovations.kept, innovations.exchangeable)


class LaggedEvidence(Method):
    """As a method, it scores the shuffled blocks."""

    def __init__(self, innovations: Innovations, perturbations: Perturbations | None, mixtures: bool) -> None:
        """Without `mixtures`, only lines count."""
        data = innovations.exchangeable
        super().__init__(data)
        self.perturbations = perturbations and _where_they_show(perturbations, innovations)
        self._at_once, self._mixtures = Evidence(data, self.perturbations), mixtures
        self._innovations, self._earlier = innovations, list(map(_units, innovations.exchangeable_earlier))
        self._seen = None if self.complete else (~np.isnan(data.values)).astype(np.float32)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Evidence.cost(shape, options)

    def _own_earlier(self, block: Block) -> Floats:
        """A level is made of the gene's innovations, so shuffled ones get the levels that they would have made.

        With the real levels, chance would seem far smaller than it is in few series (Dickey and Fuller 1979).
        """
        if block.orders is None or not len(block.targets):
            return self._earlier[0][block.targets]
        return _units(self._innovations.earlier_if_shuffled(block.targets, block.orders))

    def lines(self, block: Block) -> Floats:
        """Timings x targets x sources: at once, at each lag, and midway. NaN where few samples are shared.

        An earlier level counts for what it adds to the target's own, as in Granger's test.
        """
        targets = block.of_targets(self._at_once.lines.target)
        fits = [targets @ self._at_once.lines.source[block.sources].T]
        if self._earlier:
            own = self._own_earlier(block)
            left = unit_rows(targets - own * np.einsum("ts,ts->t", own, targets)[:, None])
            for levels in self._earlier:
                sources = levels[block.sources].T
                fits.append(left @ sources / np.sqrt(np.maximum(1 - (own @ sources) ** 2, _LEAST_ADDED)))
            fits.append(0.6 * fits[0] + 0.8 * fits[1])  # Two uncorrelated parts, so chance is the same.
        r = np.array(fits)
        if self._seen is not None:
            shared = self._seen[block.targets] @ self._seen[block.sources].T
            r[:, shared < fewest_shared(self.n_samples)] = np.nan
        return linear_evidence(r**2, self.n_samples)

    def responses(self, block: Block) -> Floats | None:
        return self._at_once.responses(block)

    def joined(self, lines: Floats, responses: Floats | None) -> Floats:
        return self._at_once.joined(lines.max(axis=0), responses)

    def of_flipping(self, block: Block, genes: Ints, flipping: Bools) -> Floats:
        """DBoMM's score for those of each target's `genes` whose sign may flip, and otherwise NaN."""
        return self._at_once.dbomm.score_listed(block, np.where(flipping, genes, -1))

    def score(self, block: Block) -> Tile:
        if not self._mixtures:
            return Tile(self.joined(self.lines(block), self.responses(block)).astype(np.float64))
        self._at_once.per_gene = self.per_gene
        return Tile(np.fmax(self.lines(block).max(axis=0), self._at_once.score(block).values))
