"""Genes that move together tend to share regulators, so a target borrows from its neighbours."""

from dataclasses import dataclass

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import kernel
from localgrn.methods.ensemble.rows import SHORT_LIST, largest, pick

NEIGHBOURS = 20
_PULL = 3
"""A neighbour weighs this many times its r squared, where the target itself weighs 1."""


@dataclass(frozen=True)
class Neighbours:
    genes: Ints
    weights: Floats

    @classmethod
    def nearest(cls, likeness: Floats) -> Neighbours:
        """From each target's squared correlation with every gene."""
        genes = largest(likeness, NEIGHBOURS)
        return cls(genes.astype(np.int32), _PULL * pick(likeness, genes))

    def averaged(self, sources: Ints, listed: Ints, merit: Floats, others: Floats) -> Floats:
        """Each target's merits, averaged with its neighbours', over the mean of those for all sources.

        `merit` is that of the `listed` places among `sources`. Off its short list, a neighbour gives `others`.
        """
        own_places = np.full(len(merit), len(sources))
        own_places[sources] = np.arange(len(sources))
        shared, scratch = np.empty_like(merit), np.zeros((2, len(sources) + 1))
        _average(self.genes, self.weights, own_places, listed, merit, others, scratch, shared)
        short = merit[:, :SHORT_LIST]
        means = others + (short - others[:, None]).sum(axis=1) / len(sources)
        means = (means + (self.weights * means[self.genes]).sum(axis=1)) / (1 + self.weights.sum(axis=1))
        relative: Floats = shared / np.maximum(means, 1e-9)[:, None]
        return relative


@kernel
def _average(
    neighbours: Ints,
    weights: Floats,
    own_places: Ints,
    listed: Ints,
    merit: Floats,
    others: Floats,
    scratch: Floats,
    shared: Floats,
) -> None:
    excess, abstaining = scratch[0], scratch[1]  # A neighbour has no opinion of itself as a source.
    for target in range(len(merit)):
        for place in range(listed.shape[1]):
            excess[listed[target, place]] = abstaining[listed[target, place]] = 0
        base, total = 0.0, 1.0
        for number in range(neighbours.shape[1]):
            gene, weight = neighbours[target, number], weights[target, number]
            base, total = base + weight * others[gene], total + weight
            excess[own_places[gene]] -= weight * others[gene]
            abstaining[own_places[gene]] += weight
            for place in range(min(SHORT_LIST, listed.shape[1])):
                if listed[gene, place] != own_places[gene]:
                    excess[listed[gene, place]] += weight * (merit[gene, place] - others[gene])
        for place in range(listed.shape[1]):
            source, own = listed[target, place], merit[target, place]
            shared[target, place] = (own > 0) * (own + base + excess[source]) / (total - abstaining[source])
