"""Signs that a gene is a regulator, whatever the target."""

import math

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.ranks import fill_gaps, midranks, rank, standardise

BALLOTS = 5
BACKGROUND_GENES = 500
HALVING_BACKGROUND = 0.01
_MEDIAN_CHI_SQUARE = 0.455


def entropy_power(values: Floats) -> Floats:
    """Near 1 for a Gaussian gene and less for any other, by Vasicek's estimate from the sorted values.

    Saturating regulation makes a target less Gaussian than its regulator (Janzing et al. 2012).
    """
    ordered = np.sort(standardise(fill_gaps(values)), axis=1)
    n = ordered.shape[1]
    places, reach = np.arange(n), round(math.sqrt(n))
    spans = ordered[:, np.minimum(places + reach, n - 1)] - ordered[:, np.maximum(places - reach, 0)]
    entropy = np.log(n / (2 * reach) * np.maximum(spans, 1e-3)).mean(axis=1)
    power: Floats = np.exp(2 * entropy) / (2 * math.pi * math.e)
    return power


def targets_led(votes: Floats, priors: Floats) -> Floats:
    """1 + each source's votes. A target shares one among its sources, then again with that count as a prior."""
    led: Floats = np.ones(len(priors), np.float32)
    for _ in range(BALLOTS):
        weights = (led * priors).astype(np.float32)
        led = 1 + weights * ((1 / (votes @ weights)) @ votes)
    return led


def trust_in_votes(units: Floats) -> float:
    """From 1 down to 0, as the median pair of genes correlates more than by chance. `units` have length 1.

    Such a background comes from hidden causes, such as growth rate, and the votes then go to their best markers.
    """
    some = units[:: math.ceil(len(units) / BACKGROUND_GENES)]
    squares = (some @ some.T)[np.triu_indices(len(some), 1)] ** 2
    background = max(float(np.median(squares)) - _MEDIAN_CHI_SQUARE / units.shape[1], 0)
    return 1 / (1 + background / HALVING_BACKGROUND)


def abundance(values: Floats) -> Floats:
    """From 0.2 for the least expressed gene to 1.2 for the most. Abundant regulators tend to have more targets.

    Where the means differ little beside a gene's own spread, as in centred data, all come close to 0.7.
    """
    values = fill_gaps(values)
    means = values.mean(axis=1)
    standing = (midranks(rank(means[None]))[0] - 0.5) / len(means) - 0.5
    low, high = np.quantile(means, [0.25, 0.75])
    weights: Floats = 0.7 + standing * (high - low) / math.hypot(high - low, np.median(values.std(axis=1)))
    return weights
