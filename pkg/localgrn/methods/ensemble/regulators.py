"""Signs that a gene is a regulator, whatever the target."""

import math

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.ranks import midranks, rank
from localgrn.kernels.standard import fill_gaps, standardise

BALLOTS = 5
BACKGROUND_GENES = 500
HALVING_BACKGROUND = 0.02
HUB_POWER, ABUNDANCE_POWER, ENTROPY_POWER = 0.6, 0.3, 3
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


def targets_led(listed: Ints, votes: Floats, others: Floats, priors: Floats) -> Floats:
    """1 + each source's votes. A target shares one among its sources, then again with that count as a prior.

    Each target has `votes` for its `listed` sources, and the one value in `others` for each of the rest.
    """
    led, excess = np.ones(len(priors)), votes.astype(np.float64) - others[:, None]
    for _ in range(BALLOTS):
        weights = led * priors
        shares = 1 / ((excess * weights[listed]).sum(axis=1) + others * weights.sum())
        received = np.bincount(listed.ravel(), (excess * shares[:, None]).ravel(), len(priors))
        led = 1 + weights * (received + others @ shares)
    return led


def background(units: Floats, margin: float = 1.0) -> float:
    """How far the typical pair's r squared exceeds `margin` times that of chance. `units` have length 1."""
    some = units[:: math.ceil(len(units) / BACKGROUND_GENES)]
    squares = (some @ some.T)[np.triu_indices(len(some), 1)] ** 2
    return max(float(np.median(squares)) / _MEDIAN_CHI_SQUARE - margin / units.shape[1], 0)


def hub_weights(led: Floats, normal: Floats) -> Floats:
    """Leading for many targets marks a gene as a regulator. `normal` has unit rows for all genes.

    A short list of regulators has said that already. And where most genes move together, the votes go to the best
    markers of that, not to regulators.
    """
    trust = (len(led) / len(normal)) ** 2 / (1 + background(normal) / HALVING_BACKGROUND)
    weights: Floats = (led / led.mean()) ** (HUB_POWER * trust)
    return weights


def abundance(values: Floats) -> Floats:
    """A weight that rises with the rank of a gene's mean, since abundant regulators tend to have more targets.

    Where the means differ little beside a gene's own spread, as in centred data, all get nearly the same.
    """
    values = fill_gaps(values)
    means = values.mean(axis=1)
    standing = (midranks(rank(means[None]))[0] - 0.5) / len(means) - 0.5
    low, high = np.quantile(means, [0.25, 0.75])
    weights: Floats = 0.7 + standing * (high - low) / math.hypot(high - low, np.median(values.std(axis=1)))
    return weights**ABUNDANCE_POWER
