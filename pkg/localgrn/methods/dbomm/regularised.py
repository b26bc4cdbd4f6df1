"""The default DBoMM: regularised mixtures of each pair's normal scores.

Normal scores make one Gaussian the best model of every gene alone. A pair of genes with several modes, or
with spikes at zero, then no longer pays for the product of their components.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.kernels.jit import kernel
from localgrn.kernels.keyed_random import draws, keys_of
from localgrn.kernels.ranks import normal_scores, rank, untied
from localgrn.kernels.standard import standardise
from localgrn.methods.base import Block, Cost, Method, Tile, fewest_shared
from localgrn.methods.dbomm.em import (
    PAIR,
    Settings,
    fit_gaussian,
    n_parameters,
    new_mixtures,
    new_scratch,
    take_shared,
)
from localgrn.methods.dbomm.growing import BEST, REGULARISED, fit_by_growing
from localgrn.methods.dbomm.record import DbommOptions
from localgrn.methods.dbomm.screening import (
    FEWEST_SCREENED,
    LEAST_DEPARTURE,
    Polynomials,
    departure,
    polynomials_for,
)
from localgrn.prepare.nulls import shuffle_within_batches

PARAMETERS_APART = 4


class NormalScores(NamedTuple):
    """Genes x samples."""

    ties_broken: Floats
    ties_kept: Floats
    has_ties: Bools
    """For each gene."""


def _normal_scores(values: Floats, genes: list[str]) -> NormalScores:
    ranks = rank(values)
    has_ties = ~untied(ranks)
    broken = kept = normal_scores(ranks).astype(np.float32)
    if has_ties.any():
        # A component would otherwise fit each run of equal values. The draws depend on the gene's id alone.
        rows = np.flatnonzero(has_ties)
        noise = draws(keys_of([genes[row] for row in rows]), values.shape[1]) / 2.0**65
        broken = kept.copy()
        broken[rows] = normal_scores(rank(np.where(ranks.below[rows] < 0, np.nan, ranks.below[rows] + noise)))
    return NormalScores(broken, kept, has_ties)


class Dbomm(Method):
    def __init__(self, data: Dataset, options: DbommOptions, seed: int = 0) -> None:
        super().__init__(data)
        self.penalised = options.score == "bic"
        # Shuffles that keep batches or replicates together leave clusters.
        is_free = data.null_model is shuffle_within_batches and not data.batches.any()
        self._screens = is_free and self.n_samples >= FEWEST_SCREENED
        self.polynomials = polynomials_for(self.n_samples)
        self.scores = data.views.map(lambda values: _normal_scores(values, data.genes))
        if data.noiseless is not None:
            kept, all_genes = standardise(data.noiseless).astype(np.float32), np.ones(self.n_genes, np.bool_)
            self.scores = self.scores.map(lambda scores: NormalScores(scores.ties_broken, kept, all_genes))

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(1e-6 + 2e-8 * shape.n_samples)

    def score(self, block: Block) -> Tile:
        return Tile(self.score_listed(block, np.tile(block.sources, (len(block.targets), 1))))

    def score_listed(self, block: Block, listed: Ints) -> Floats:
        """Score each target against the genes in its own row of `listed`, up to its limit. -1 is no gene."""
        scores, (broken, kept, has_ties) = np.full(listed.shape, np.nan), self.scores.target
        _score_pairs(
            NormalScores(block.of_targets(broken), block.of_targets(kept), has_ties[block.targets]),
            self.scores.source,
            listed,
            np.minimum(block.limits, listed.shape[1]),
            self.complete,
            fewest_shared(self.n_samples),
            self.penalised,
            REGULARISED,
            self.polynomials,
            LEAST_DEPARTURE if self._screens and block.orders is not None else 0.0,
            new_scratch(self.n_samples, np.float32),
            new_mixtures(3),
            scores,
        )
        return scores


@kernel
def _score_pairs(
    targets: NormalScores,
    sources: NormalScores,
    listed: Ints,
    limits: Ints,
    complete: bool,
    fewest: int,
    penalised: bool,
    settings: Settings,
    polynomials: Polynomials,
    least_departure: float,
    work: Floats,
    mixtures: Floats,
    scores: Floats,
) -> None:
    for target in range(len(limits)):
        for place in range(limits[target]):
            source = listed[target, place]
            if source < 0:
                continue
            n = take_shared(sources.ties_broken[source], targets.ties_broken[target], complete, work)
            if n < fewest:
                continue
            if least_departure and departure(work, n, polynomials) < least_departure:
                components, (joint, apart) = 1, fit_gaussian(work, n, mixtures[BEST], settings.ridge)
            else:
                components, joint, apart = fit_by_growing(work, n, settings, mixtures)
            ratio, extra = joint - apart, n_parameters(PAIR, components) - PARAMETERS_APART
            if sources.has_ties[source] or targets.has_ties[target]:
                # Breaking ties adds noise, which one Gaussian can do without.
                take_shared(sources.ties_kept[source], targets.ties_kept[target], complete, work)
                joint, apart = fit_gaussian(work, n, mixtures[BEST], settings.ridge)
                if components == 1 or 2 * (joint - apart - ratio) > (1 - extra) * math.log(n):
                    ratio, extra = joint - apart, 1
            scores[target, place] = 2 * ratio - extra * math.log(n) if penalised else ratio
