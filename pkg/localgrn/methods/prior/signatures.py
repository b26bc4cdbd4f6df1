"""A regulator's activity as its targets' weighted mean, once without each fold of the genes.

Unlike `activity`, this keeps the axes that all genes share, since the target that it is drawn against has them too.
"""

import math
from typing import Any

import numpy as np
from scipy import sparse

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import ACTIVITY_FOLDS, fold_of
from localgrn.core.table import spans
from localgrn.kernels.standard import fill_gaps
from localgrn.methods.activity import fitted_samples
from localgrn.methods.ensemble.whitening import unit_rows

_ROUNDS, _CLEAR, _VALUES_AT_ONCE = 4, 3, 1_000_000


def cross_fitted_activities(values: Floats, weights: Any, signs: Any, own_rows: Ints) -> Floats:
    """Regulators x folds x samples, with variance 1, or 0 where a fold holds all the targets."""
    units = unit_rows(fill_gaps(values))
    some, (targets, regulators) = unit_rows(units[:, fitted_samples(units.shape[1])]), weights.nonzero()
    given, folds = signs[targets, regulators], []
    for fold in range(ACTIVITY_FOLDS):
        kept = fold_of(targets) != fold
        ends, shape = (regulators[kept], targets[kept]), weights.shape[::-1]
        shares = _shares(some, ends, shape, weights.data[kept], given[kept])
        folds.append(unit_rows(sparse.csr_array((shares, ends), shape) @ units))
    found = np.stack(folds, axis=1)

    # With no signs, it rises with its regulator's level if the two clearly go together, or else with most targets.
    products = np.einsum("rfs,rgs->rfg", found, found)
    turns = np.where(products[np.arange(len(found)), np.abs(products).sum(axis=2).argmax(axis=1)] < 0, -1, 1)
    whole = unit_rows((found * turns[..., None]).sum(axis=1))
    with_own = np.einsum("rs,rs->r", whole, units[own_rows]) * (own_rows >= 0)
    with_targets = np.einsum("rs,rs->r", whole, weights.T @ units)
    side = np.where(np.abs(with_own) * math.sqrt(units.shape[1]) > _CLEAR, with_own, with_targets)
    turns = np.where(abs(signs).sum(axis=0)[:, None] > 0, 1, turns * np.where(side < 0, -1, 1)[:, None])
    return np.asarray(found * turns[..., None] * math.sqrt(units.shape[1]), np.float64)


def _shares(
    units: Floats, ends: tuple[Ints, Ints], shape: tuple[int, int], sizes: Floats, signs: Floats
) -> Floats:
    """Each edge counts as far as its target follows the others, and in the given direction if there is one."""
    regulators, targets = ends
    least = np.where(signs < 0, -1, 1) / math.sqrt(units.shape[1])
    shares, r = sizes * least, np.empty(len(sizes))
    for _ in range(_ROUNDS):
        sums = unit_rows(sparse.csr_array((shares.astype(np.float32), ends), shape) @ units)
        for edges in spans(0, len(sizes), _VALUES_AT_ONCE // units.shape[1] + 1):
            r[edges] = np.einsum("es,es->e", sums[regulators[edges]], units[targets[edges]])
        shares = sizes * (np.where(r * signs < 0, 0, r) + least)
    return np.asarray(shares, np.float32)
