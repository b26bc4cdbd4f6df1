"""Views of the data in which the axes that many genes share no longer drown the rest."""

import math

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.standard import standardise

MOST_AXES = 1500
_ROUNDING = 1e-6
"""A row with no more spread than this is constant."""


def unit_rows(view: Floats) -> Floats:
    """Rows whose products are correlations. A gap counts as the gene's mean, which must be 0."""
    units = np.nan_to_num(view).astype(np.float32, copy=False)
    units -= units.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("gs,gs->g", units, units))[:, None]
    units /= np.where(lengths > _ROUNDING * math.sqrt(view.shape[1]), lengths, np.inf)
    return units


def _damped(view: Floats, damping: float, power: float) -> Floats:
    """Scale each principal axis by (v + h) ** -power, where v is its variance and h `damping` times their mean."""
    view = np.nan_to_num(view).astype(np.float64, copy=False)
    wide = view if view.shape[0] <= view.shape[1] else view.T
    offset = damping * np.vdot(view, view) / len(wide)
    if len(wide) <= MOST_AXES:
        variances, axes = np.linalg.eigh(wide @ wide.T)
    else:  # The leading axes, from a random sketch. The others are left as the last of these is.
        sketch = wide @ (wide.T @ np.random.default_rng(0).normal(size=(len(wide), MOST_AXES // 3)))
        basis = np.linalg.qr(sketch)[0]
        projected = basis.T @ wide
        variances, rotation = np.linalg.eigh(projected @ projected.T)
        axes = basis @ rotation
    removed = 1 - ((variances[0] + offset) / (variances + offset)) ** power
    wide -= (axes * removed) @ (axes.T @ wide)
    return view


def whitened(standardised: Floats) -> Floats:
    """Correlation in this view is close to a shrunken partial correlation."""
    view = _damped(standardised, damping=0.5, power=0.5)
    view[np.isnan(standardised)] = np.nan
    return standardise(view)


def ridge_weights(units: Floats) -> Floats:
    """Rows whose products with a target are in proportion to its slopes in a ridge regression on all of `units`."""
    return _damped(units, damping=3, power=1).astype(np.float32)
