"""REGNET with `rounds`: many trees for each gene, on subsamples."""

import math

import numpy as np

from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Block, Method, Scores
from localgrn.methods.regnet.method import Regnet, stronger_direction
from localgrn.methods.regnet.subsamples import SLOPES, SPLITS, SUPPORT, subsampled_trees


class RepeatedRegnet(Method):
    """The score is the geometric mean of a source's squared slope and the variance that its splits remove.

    Slopes alone would let two collinear genes with opposite signs outscore real edges on shuffled data.
    """

    by_target = True
    setup_share = 0.5

    def __init__(self, data: Dataset, theta: float | None, rounds: int, seed: int) -> None:
        super().__init__(data)
        self.theta, self.whole = math.inf if theta is None else theta, Regnet(data)
        self.trees = subsampled_trees(data, self.sources, rounds, seed)
        self.pair_seconds = self.trees.pair_seconds

    def most_pairs(self) -> int:
        return self.n_genes * min(len(self.sources), 10 * len(self.trees.rounds.samples))

    def score(self, block: Block) -> Scores:
        credit = self.trees.credit(block.targets, block.of_targets(self.trees.values), self.theta)
        scores = np.sqrt(credit[SLOPES] * credit[SPLITS])
        rows, columns = np.nonzero(scores)
        pairs = {
            "source": self.sources[columns].astype(np.int32),
            "target": block.targets[rows].astype(np.int32),
            "score": scores[rows, columns],
            "stability": credit[SUPPORT, rows, columns],
        }
        return Scores(pairs, self.whole.top_splits(block.targets) if block.orders is None else {})

    def combine(self, scores: Scores, per_gene: int | None) -> Scores:
        return Scores(stronger_direction(scores.pairs, self.n_genes), scores.aside)
