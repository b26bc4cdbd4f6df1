"""What one candidate of a target says of another: that it lies in between, or that it would do as well."""

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.methods.ensemble.competition import Outcome
from localgrn.methods.ensemble.rows import pick

_REMNANT, _NOISE = 0.05, 0.01
_ALIKE = 0.5
"""The least r squared of two genes that stand in for each other."""
_SURE = 0.9
_MATTERS, _ADDS_NOTHING, _AS_GOOD = 3, 1, 2
"""Differences of log likelihoods."""


def mediated(outcome: Outcome) -> Bools:
    """Targets x candidates: a rival is closer to both genes, and leaves them a mere remnant of their r squared."""
    among, r = outcome.correlations[:, :-1, :-1], outcome.correlations[:, :-1, -1]
    own, rival = r[:, :, None], r[:, None, :]
    partial = (own - among * rival) ** 2 / ((1 - among**2 + 1e-9) * (1 - rival**2))
    is_between = np.minimum(among**2, rival**2) > own**2
    return np.asarray((is_between & (partial + _NOISE < _REMNANT * (own**2 + _NOISE))).any(axis=2))


def echoes(outcome: Outcome, flips: Floats) -> Bools:
    """Targets x candidates: its sign seems to flip only because it follows a rival whose sign surely does."""
    follows = (outcome.correlations[:, :-1, :-1] ** 2 > _ALIKE / 2) & (flips[:, None] > _SURE)
    return np.asarray((flips > 0) & (flips < _SURE) & follows.any(axis=2))


def interchangeable(outcome: Outcome) -> Bools:
    """Targets x candidates x candidates: the first matters, but the second is much like it and does about as well."""
    count = outcome.inclusion.shape[1]
    bits = 1 << np.arange(count)
    first, second = np.broadcast_arrays(bits[:, None], bits)
    rest = ((outcome.inclusion > 0.5) @ bits)[:, None] & ~(first | second).ravel()
    neither, one, other, both = (
        pick(outcome.fits, rest | added.ravel()).reshape(-1, count, count)
        for added in (0 * first, first, second, first | second)
    )
    alike = (outcome.correlations[:, :-1, :-1] ** 2 > _ALIKE) & (first != second)
    either_will_do = (both - other < _ADDS_NOTHING) & (np.abs(one - other) < _AS_GOOD)
    return np.asarray(alike & (one - neither > _MATTERS) & either_will_do)
