"""Forward selection of bent lines, for many targets at once, by matrix products.

A hinge is the smallest model tree: one split on a source, with a line on one side. Three shapes for each source
catch thresholds and saturation, as in multivariate adaptive regression splines (Friedman 1991).
"""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.kernels.jit import kernel
from localgrn.methods.ensemble.whitening import unit_rows

N_SHAPES = 3
_KNOT = 0.25
"""In standard deviations from the source's mean."""
_LEAST_NORM = 0.05
"""A term that the earlier picks nearly span would otherwise gain from rounding and noise."""


def hinge_terms(units: Floats) -> Floats:
    """Each source's upper hinge, then each one's lower hinge, then each one's sigmoid, as unit rows."""
    z = units * np.float32(math.sqrt(units.shape[1]))
    return unit_rows(np.concatenate([np.maximum(z, _KNOT), np.minimum(z, -_KNOT), np.tanh(2 * z)]))


class Selected(NamedTuple):
    offered: Floats
    """Targets x sources: the share of variance that the source's best term would remove, summed over the steps.
    A term that was picked goes on counting half."""
    picked: Floats
    """Targets x sources: the share that the source's picked terms did remove."""
    residuals: Floats


def select_hinges(targets: Floats, terms: Floats, is_self: Bools, steps: int) -> Selected:
    products = targets @ terms.T
    norms = np.where(np.tile(is_self, N_SHAPES), np.float32(np.inf), np.float32(1))
    offered, picked = np.zeros((2, *is_self.shape), np.float32)
    rows, best, gains = (
        np.arange(len(targets)),
        np.zeros(len(targets), np.int64),
        np.empty(len(terms), np.float32),
    )
    residuals, axes = targets.copy(), list[Floats]()
    for step in range(steps):
        _offer(products, norms, gains, offered, best)
        gain = products[rows, best] ** 2 / np.maximum(norms[rows, best], _LEAST_NORM)
        picked[rows, best % is_self.shape[1]] += gain
        offered[rows, best % is_self.shape[1]] += gain * ((steps - 1 - step) / 2)
        axis = terms[best] * (gain > 0)[:, None]
        for earlier in axes:
            axis -= earlier * np.einsum("ts,ts->t", earlier, axis)[:, None]
        axis /= np.maximum(np.sqrt(np.einsum("ts,ts->t", axis, axis)), 1e-3)[:, None]
        slopes = np.einsum("ts,ts->t", axis, residuals)
        residuals -= axis * slopes[:, None]
        axes.append(axis)
        if step < steps - 1:
            _project_out(axis @ terms.T, slopes, products, norms)
    return Selected(offered / steps, picked, residuals)


@kernel
def _offer(products: Floats, norms: Floats, gains: Floats, offered: Floats, best: Ints) -> None:
    n_sources = offered.shape[1]
    for target in range(len(products)):
        for term in range(len(gains)):
            gains[term] = products[target, term] ** 2 / max(norms[target, term], np.float32(_LEAST_NORM))
        upper, lower, sigmoid = gains[:n_sources], gains[n_sources : 2 * n_sources], gains[2 * n_sources :]
        for source in range(n_sources):
            offered[target, source] += max(upper[source], lower[source], sigmoid[source])
        most = np.float32(-1)
        for term in range(len(gains)):
            if gains[term] > most:
                most, best[target] = gains[term], term


@kernel
def _project_out(along: Floats, slopes: Floats, products: Floats, norms: Floats) -> None:
    for target in range(len(along)):
        slope = slopes[target]
        for term in range(along.shape[1]):
            products[target, term] -= slope * along[target, term]
            norms[target, term] -= along[target, term] ** 2
