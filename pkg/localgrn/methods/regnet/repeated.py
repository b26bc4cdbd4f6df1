"""REGNET with `rounds`: many trees for each gene, on subsamples."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores
from localgrn.methods.regnet.method import Regnet, stronger_direction
from localgrn.methods.regnet.record import RegnetOptions
from localgrn.methods.regnet.subsamples import SLOPES, SPLITS, SUPPORT, subsampled_trees, subsampling_seconds


class RepeatedRegnet(Method):
    """The score is the geometric mean of a source's squared slope and the variance that its splits remove.

    Slopes alone would let two collinear genes with opposite signs outscore real edges on shuffled data.
    """

    by_target = True
    setup_share = 0.5

    def __init__(self, data: Dataset, options: RegnetOptions, seed: int) -> None:
        super().__init__(data, options)
        self.theta, self.whole = float(options.theta or math.inf), Regnet(data, RegnetOptions())
        self.trees = subsampled_trees(data, self.sources, options.rounds or 1, seed)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(
            subsampling_seconds(shape, options.rounds), most_pairs=shape.n_genes * 10 * options.rounds
        )

    def score(self, block: Block) -> Scores:
        credit = self.trees.credit(block.targets, block.of_targets(self.trees.values.target), self.theta)
        scores = np.sqrt(credit[SLOPES] * credit[SPLITS])
        cells = rows, columns = np.nonzero(scores)
        stability = {"stability": credit[SUPPORT][cells]}
        pairs = Pairs.unsigned(self.sources[columns], block.targets[rows], scores[cells], extra=stability)
        return Scores(pairs, splits=self.whole.top_splits(block.targets) if block.orders is None else None)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        yield stronger_direction(scores, self)
