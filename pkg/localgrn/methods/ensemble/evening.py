"""The evened view of the data, in which the axes that many genes share no longer drown the rest."""

import numpy as np

from localgrn.arrays import Floats
from localgrn.kernels.ranks import standardise

MOST_AXES = 1500


def evened(values: Floats, normal: Floats) -> Floats:
    """Shrink each principal axis by sqrt(m / (v + m)), where v is its variance and m the mean of those.

    Correlation in this view is close to a shrunken partial correlation. The view starts halfway between the
    values and their normal scores, so that an extreme sample counts without taking over.
    """
    blend = standardise(standardise(values) + normal)
    gaps = np.isnan(blend)
    blend[gaps] = 0
    wide = blend if blend.shape[0] <= blend.shape[1] else blend.T
    mean = np.vdot(blend, blend) / len(wide)
    if len(wide) <= MOST_AXES:
        variances, axes = np.linalg.eigh(wide @ wide.T)
    else:  # The leading axes, from a random sketch. The others are left as the last of these is.
        sketch = wide @ (wide.T @ np.random.default_rng(0).normal(size=(len(wide), MOST_AXES // 3)))
        basis = np.linalg.qr(sketch)[0]
        projected = basis.T @ wide
        variances, rotation = np.linalg.eigh(projected @ projected.T)
        axes = basis @ rotation
    removed = 1 - np.sqrt((variances[0] + mean) / (variances + mean))
    wide -= (axes * removed) @ (axes.T @ wide)
    blend[gaps] = np.nan
    return standardise(blend)
