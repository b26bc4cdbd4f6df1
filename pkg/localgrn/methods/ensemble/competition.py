"""A target's best candidates compete to explain it, and an edge competes with its reverse.

This tells direct from indirect edges, and often their direction: two regulators explain their target better together
than apart, while two targets say the same about their regulator. Loops of three or more genes are allowed, as in cells.
"""

import math

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Views
from localgrn.methods.ensemble.rows import chunks

CANDIDATES = 8
"""All 2 ** CANDIDATES sets of them are weighed."""
EXPECTED_REGULATORS = 2
TRUSTED_SAMPLES = 50
"""The linear model is only roughly true, so more samples than this must not make it more certain."""
UNSHARED_VARIANCE = 0.02
ROUNDS = 12
_RULED_OUT = -1000.0


def unexplained_shares(correlations: Floats) -> Floats:
    """The variance that each set of the other genes leaves of the last one. Bit k of a set's number is gene k."""
    left = correlations[:, None]
    while left.shape[-1] > 1:
        rest = left[..., 1:, 1:]
        left = np.concatenate(
            [rest, rest - left[..., 1:, :1] * (left[..., :1, 1:] / left[..., :1, :1])], axis=1
        )
    return left[..., 0, 0]


class Competition:
    """Each table is targets x candidates."""

    def __init__(self, sources: Ints, places: Ints, shares: Floats) -> None:
        """`places` are the candidates' among `sources`, and `shares` their part of the target's total merit."""
        self._genes, (n_genes, count) = sources[places], places.shape
        self._priors = np.log(
            EXPECTED_REGULATORS * shares, out=np.full(shares.shape, _RULED_OUT), where=shares > 0
        )
        self._members = ((np.arange(1 << count)[:, None] >> np.arange(count)) & 1).astype(np.float64)
        is_reverse = self._genes[self._genes] == np.arange(n_genes)[:, None, None]
        self._has_reverse = is_reverse.any(axis=2)
        self._reverse = self._genes * count + is_reverse.argmax(axis=2)

    def probabilities(self, units: Views[Floats]) -> Floats:
        """That each candidate is one of the target's regulators, by belief propagation. `units` have length 1."""
        fits, messages = self._fits(units), np.zeros_like(self._priors)
        for _ in range(ROUNDS):
            rivals = np.logaddexp(0, (self._priors + messages).ravel()[self._reverse])
            priors = self._priors - rivals * self._has_reverse
            weights = priors @ self._members.T
            weights += fits
            weights -= weights.max(axis=1, keepdims=True)
            np.exp(weights, out=weights)
            inside, outside = (weights @ sets + 1e-150 for sets in (self._members, 1 - self._members))
            messages += (np.log(inside / outside) - priors - messages) / 2  # Whole steps would oscillate.
        probabilities: Floats = inside / (inside + outside)
        return probabilities

    def _fits(self, units: Views[Floats]) -> Floats:
        """Targets x sets of candidates: the log evidence of the linear model, by the BIC."""
        (n_genes, n_samples), size = units.target.shape, self._genes.shape[1] + 1
        fits = np.empty((n_genes, len(self._members)))
        for targets in chunks(n_genes, size * max(n_samples, len(self._members))):
            rows = np.concatenate([units.source[self._genes[targets]], units.target[targets, None]], axis=1)
            correlations = (1 - UNSHARED_VARIANCE) * (rows @ rows.transpose(0, 2, 1))
            fits[targets] = unexplained_shares(correlations + UNSHARED_VARIANCE * np.eye(size))
        n = min(n_samples, TRUSTED_SAMPLES)
        return np.asarray(-(n * np.log(fits) + math.log(n) * self._members.sum(axis=1)) / 2)
