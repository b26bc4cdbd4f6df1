"""Genes that move together tend to share regulators, so a target borrows from its neighbours."""

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.methods.ensemble.rows import largest

NEIGHBOURS = 20


def nearest(likeness: Floats) -> tuple[Ints, Floats]:
    """Each target's neighbours and their weights, from its squared correlation with every gene."""
    genes = largest(likeness, min(NEIGHBOURS, likeness.shape[1] - 1))
    return genes.astype(np.int32), 2 * np.take_along_axis(likeness, genes, axis=1)


def averaged(merit: Floats, rows: slice, neighbours: Ints, weights: Floats) -> Floats:
    """These targets' merits, averaged with their neighbours'. A merit of 0 stands for a pair without a score."""
    sums, totals = merit[rows].copy(), np.ones_like(merit[rows])
    for genes, weight in zip(neighbours.T, weights.T, strict=True):
        theirs = merit[genes]
        sums += weight[:, None] * theirs
        totals += weight[:, None] * (theirs > 0)
    return np.where(merit[rows] > 0, sums / totals, 0)
