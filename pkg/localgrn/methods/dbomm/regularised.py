"""The default DBoMM: regularised mixtures of each pair's normal scores.

Normal scores make one Gaussian the best model of every gene alone. A pair of genes with several modes, or
with spikes at zero, then no longer pays for the product of their components.
"""

import math

import numpy as np

from localgrn.arrays import Bools, Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.kernels.chance import draws, keys_of
from localgrn.kernels.jit import kernel
from localgrn.kernels.ranks import normal_scores, rank, standardise, untied
from localgrn.methods.base import Block, Method, Tile, fewest_shared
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

PARAMETERS_APART = 4
Genes = tuple[Floats, Floats, Bools]
"""Normal scores with ties broken, the same with ties kept, and whether each gene has ties."""


class Dbomm(Method):
    def __init__(self, data: Dataset, score: str = "bic") -> None:
        super().__init__(data)
        self.penalised = score == "bic"
        self.pair_seconds = 1e-6 + 2e-8 * self.n_samples
        ranks = rank(data.values)
        self.tied, self.complete = ~untied(ranks), bool((ranks.below >= 0).all())
        self.shared = self.spread = normal_scores(ranks).astype(np.float32)
        if self.tied.any():
            # A component would otherwise fit each run of equal values. The draws depend on the gene's id alone.
            rows = np.flatnonzero(self.tied)
            noise = draws(keys_of([data.genes[row] for row in rows]), self.n_samples) / 2.0**65
            self.spread = self.shared.copy()
            self.spread[rows] = normal_scores(
                rank(np.where(ranks.below[rows] < 0, np.nan, ranks.below[rows] + noise))
            )
        if data.noiseless is not None:
            self.shared, self.tied = standardise(data.noiseless).astype(np.float32), np.ones_like(self.tied)

    def score(self, block: Block) -> Tile:
        scores = np.full((len(block.targets), len(block.sources)), np.nan)
        _score_pairs(
            (block.of_targets(self.spread), block.of_targets(self.shared), self.tied[block.targets]),
            (self.spread[block.sources], self.shared[block.sources], self.tied[block.sources]),
            block.limits,
            self.complete,
            fewest_shared(self.n_samples),
            self.penalised,
            REGULARISED,
            new_scratch(self.n_samples, np.float32),
            new_mixtures(3),
            scores,
        )
        return Tile(scores)


@kernel
def _score_pairs(
    targets: Genes,
    sources: Genes,
    limits: Ints,
    complete: bool,
    fewest: int,
    penalised: bool,
    settings: Settings,
    work: Floats,
    mixtures: Floats,
    scores: Floats,
) -> None:
    for target in range(len(limits)):
        for source in range(limits[target]):
            n = take_shared(sources[0][source], targets[0][target], complete, work)
            if n < fewest:
                continue
            components, joint, apart = fit_by_growing(work, n, settings, mixtures)
            ratio, extra = joint - apart, n_parameters(PAIR, components) - PARAMETERS_APART
            if (
                sources[2][source] or targets[2][target]
            ):  # Breaking ties adds noise, which one Gaussian can do without.
                take_shared(sources[1][source], targets[1][target], complete, work)
                joint, apart = fit_gaussian(work, n, mixtures[BEST], settings.ridge)
                if components == 1 or 2 * (joint - apart - ratio) > (1 - extra) * math.log(n):
                    ratio, extra = joint - apart, 1
            scores[target, source] = 2 * ratio - extra * math.log(n) if penalised else ratio
