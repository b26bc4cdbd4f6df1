"""What the cut rests on: DBoMM's score or, on the same scale, the response to a perturbation."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset, Shape
from localgrn.methods.base import Block, Cost, Method, Tile
from localgrn.methods.dbomm.record import DbommOptions
from localgrn.methods.dbomm.regularised import Dbomm
from localgrn.methods.ensemble.perturbations import Perturbations


class Evidence(Method):
    def __init__(self, data: Dataset, perturbations: Perturbations | None) -> None:
        super().__init__(data)
        self.dbomm, self.values, self.perturbations = (
            Dbomm(data, DbommOptions()),
            data.views.target,
            perturbations,
        )

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Dbomm.cost(shape, options)

    def parts(self, block: Block) -> tuple[Floats, Floats | None]:
        mixtures = self.dbomm.score(block).values
        if self.perturbations is None:
            return mixtures, None
        z = self.perturbations.z_scores(block.targets, self.values[block.targets])
        if block.orders is None:
            return mixtures, self.perturbations.responses(z, block.sources)
        return mixtures, self.perturbations.null_responses(z, block.sources, block.orders)

    def joined(self, mixtures: Floats, responses: Floats | None) -> Floats:
        return mixtures if responses is None else np.fmax(mixtures, responses**2 - math.log(self.n_samples))

    def score(self, block: Block) -> Tile:
        return Tile(self.joined(*self.parts(block)))
