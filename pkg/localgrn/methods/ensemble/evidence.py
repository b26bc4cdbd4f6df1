"""What the q-values rest on: DBoMM's score or, on the same scale, the response to a perturbation."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.methods.base import Block, Cost, Method, Tile
from localgrn.methods.dbomm.record import DbommOptions
from localgrn.methods.dbomm.regularised import Dbomm
from localgrn.methods.ensemble.perturbations import Perturbations
from localgrn.methods.ensemble.rows import SHORT_LIST, largest, pick
from localgrn.methods.ensemble.whitening import unit_rows

_FEWEST_FITTED = 4
_LEAST_NOISE = 1e-3
"""Closer to a perfect line, rounding would decide the score."""
_DECISIVE = 20
"""Linear evidence that chance gives to less than one pair in a million."""


def linear_evidence(r_squared: Floats, n_samples: int) -> Floats:
    """DBoMM's score if one Gaussian fits the pair, which is about the least that it can be."""
    evidence: Floats = -n_samples * np.log(np.maximum(1 - r_squared, _LEAST_NOISE)) - math.log(n_samples)
    return evidence


class Evidence(Method):
    """As a method, it scores the shuffled blocks."""

    def __init__(self, data: Dataset, perturbations: Perturbations | None) -> None:
        super().__init__(data)
        self.dbomm, self.perturbations = Dbomm(data, DbommOptions()), perturbations
        self.lines = self.dbomm.scores.map(lambda scores: unit_rows(scores.ties_kept))
        self._magnitudes = self.dbomm.scores.map(lambda scores: unit_rows(np.abs(scores.ties_broken)))

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        fitted = min(max(SHORT_LIST / shape.n_sources, 1 / 64), 1)
        return Cost(4e-8 + 1e-10 * shape.n_samples + fitted * Dbomm.cost(shape, options).pair_seconds)

    def responses(self, block: Block) -> Floats | None:
        """Targets x sources: each target's z-score where the source was perturbed."""
        if self.perturbations is None:
            return None
        z = self.perturbations.z_scores(block.targets)
        if block.orders is None:
            return self.perturbations.responses(z, block.sources)
        return self.perturbations.null_responses(z, block.sources, block.orders)

    def joined(self, mixtures: Floats, responses: Floats | None) -> Floats:
        return mixtures if responses is None else np.fmax(mixtures, responses**2 - math.log(self.n_samples))

    def score(self, block: Block) -> Tile:
        """Mixtures are fitted to as many of a target's sources as in the real run: those likeliest to score high."""
        views = self.lines, self._magnitudes
        targets = [block.of_targets(view.target) for view in views]
        sources = [view.source[block.sources] for view in views]
        products = [shuffled @ others.T for others in sources for shuffled in targets]
        scores = linear_evidence(products[0] ** 2, self.n_samples).astype(np.float64)
        promise = np.where(block.targets[:, None] == block.sources, -1, sum(each**2 for each in products))
        places = largest(promise, self._n_fitted(len(block.sources)))
        fitted = self.of_listed(
            block, block.sources[places], pick(scores, places), np.ones(places.shape, bool)
        )
        np.put_along_axis(scores, places, fitted, axis=1)
        return Tile(self.joined(scores, self.responses(block)))

    def _n_fitted(self, n_sources: int) -> int:
        return max(math.ceil(self.n_listed(SHORT_LIST) * n_sources / len(self.sources)), _FEWEST_FITTED)

    def of_listed(self, block: Block, genes: Ints, lines: Floats, may_flip: Bools) -> Floats:
        """DBoMM's score for each target's `genes`: NaN where few samples are shared.

        `lines` is their linear evidence, which saves the fit where it leaves no doubt and no flip of sign is suspected.
        """
        decided = (lines > _DECISIVE) & self.complete
        mixtures = self.dbomm.score_listed(block, np.where(decided & ~may_flip, -1, genes))
        return np.where(decided, np.fmax(lines, mixtures), mixtures)
