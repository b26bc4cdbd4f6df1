"""The whitened view of the data, in which the axes that many genes share no longer drown the rest."""

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.ranks import standardise

MOST_AXES = 1500


def whitened(standardised: Floats) -> Floats:
    """Shrink each principal axis by sqrt(h / (v + h)), where v is its variance and h half the mean of those.

    Correlation in this view is close to a shrunken partial correlation.
    """
    gaps = np.isnan(standardised)
    view = np.where(gaps, 0, standardised)
    wide = view if view.shape[0] <= view.shape[1] else view.T
    half = np.vdot(view, view) / len(wide) / 2
    if len(wide) <= MOST_AXES:
        variances, axes = np.linalg.eigh(wide @ wide.T)
    else:  # The leading axes, from a random sketch. The others are left as the last of these is.
        sketch = wide @ (wide.T @ np.random.default_rng(0).normal(size=(len(wide), MOST_AXES // 3)))
        basis = np.linalg.qr(sketch)[0]
        projected = basis.T @ wide
        variances, rotation = np.linalg.eigh(projected @ projected.T)
        axes = basis @ rotation
    removed = 1 - np.sqrt((variances[0] + half) / (variances + half))
    wide -= (axes * removed) @ (axes.T @ wide)
    view[gaps] = np.nan
    return standardise(view)
