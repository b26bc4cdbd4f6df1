"""Standardising genes that may have gaps. Loads no compiler."""

import numpy as np

from localgrn.core.arrays import Floats


def standardise(values: Floats) -> Floats:
    """Give each gene mean 0 and variance 1 over its observed samples. A constant gene becomes 0."""
    mean = np.nanmean if np.isnan(values).any() else np.mean
    centred: Floats = values - mean(values, axis=1, keepdims=True)
    spread = np.sqrt(mean(centred * centred, axis=1, keepdims=True))
    centred /= np.where(spread > 0, spread, 1.0)
    return centred


def fill_gaps(values: Floats) -> Floats:
    """Put each gene's mean in its gaps."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    means = np.nansum(values, axis=1, keepdims=True) / np.maximum((~gaps).sum(axis=1, keepdims=True), 1)
    return np.where(gaps, means, values)
