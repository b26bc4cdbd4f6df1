"""Which candidates drive each target, by sparse Bayesian regression whose priors are learnt from all targets."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.table import Table, spans
from localgrn.methods.base import MapTasks
from localgrn.methods.dynamics.equations import (
    AT_ONCE,
    LIFETIMES,
    N_OWN,
    N_SHAPES,
    TIMINGS,
    Equations,
)
from localgrn.methods.dynamics.sampling import RULED_OUT, SLOTS, Posterior, sample_models
from localgrn.methods.ensemble.competition import EXPECTED_REGULATORS
from localgrn.prepare.memory import common_shares

_SLOPE_VARIANCE, _INPUT_VARIANCE, _OWN_VARIANCE, _LEVEL_VARIANCE = 0.4, 4, 1 / 15, 100
"""Over the variance of the noise."""
_HUB_PULL, _UNSEEN_TARGETS = 1.2, 0.5
"""A source's prior odds grow with this power of the number of its other targets, plus the second."""
_FOR_LIFETIMES, _LIFETIME_DOUBT = 12, 3
"""The best few candidates settle a lifetime, by a tempered likelihood."""
_TARGETS_AT_ONCE = 128


@dataclass(frozen=True)
class Drivers(Table):
    """Targets x candidates x timings."""

    inclusion: Floats
    gains: Floats
    """The inclusion, times the binary log of its odds."""
    signed: Floats
    shapes: Floats
    inputs: Floats
    """These two are for each target: the inclusion of each shape, and the mean of the two kinds of input."""

    @property
    def lagged(self) -> Floats:
        """Targets x candidates: the probability that the source's earlier level is in the model."""
        return np.asarray(np.minimum(np.delete(self.inclusion, AT_ONCE, axis=2).sum(axis=2), 1))


class Regression:
    def __init__(
        self, equations: Equations, targets: Ints, candidates: Ints, weights: Floats, with_steady: bool = True
    ) -> None:
        """`candidates` are places among the sources, the likeliest first, and `weights` multiply their prior odds."""
        self._equations, self._targets, self._candidates = equations, targets, candidates
        self._with_steady = with_steady
        odds = np.log(EXPECTED_REGULATORS / len(equations.sources) * weights)
        self._odds = np.where(equations.sources[candidates] == targets[:, None], RULED_OUT, odds)
        self._shapes = np.array([0.5, 0.25, 0.25])
        self._timings, self._inputs = np.full(len(TIMINGS), 1 / len(TIMINGS)), np.full(2, 0.075)

    def _sample(self, rows: slice, lifetimes: Ints, odds: Floats, draws: Floats) -> Posterior:
        n_inputs, odds = self._equations.n_inputs, odds[rows]
        candidates = self._candidates[rows, : odds.shape[1]]
        terms = self._equations.terms(self._targets[rows], lifetimes[rows], candidates, self._with_steady)
        kinds = np.log(np.outer(self._shapes, self._timings)).ravel()
        first = np.concatenate([np.full(N_OWN, RULED_OUT), np.log(self._inputs).repeat(n_inputs // 2)])
        priors = np.hstack(
            [np.tile(first, (len(odds), 1)), (odds[:, :, None] + kinds).reshape(len(odds), -1)]
        )
        variances = np.repeat(
            [_LEVEL_VARIANCE, _OWN_VARIANCE, _INPUT_VARIANCE, _SLOPE_VARIANCE],
            [2, 2, n_inputs, odds.shape[1] * len(kinds)],
        )
        used = terms.weights > 0
        found = sample_models(terms, priors, 1 / variances, np.maximum(used.sum(axis=1) - 2, 0), draws)
        return found._replace(fits=found.fits + np.log(np.where(used, terms.weights, 1)).sum(axis=1))

    def _drivers(self, rows: slice, lifetimes: Ints, odds: Floats, draws: Floats) -> Drivers:
        found, first = self._sample(rows, lifetimes, odds, draws), N_OWN + self._equations.n_inputs
        inclusion, signed, gains = (
            table[:, first:].reshape(len(table), -1, N_SHAPES, len(TIMINGS)) for table in found[:-1]
        )
        inputs = found.inclusion[:, N_OWN:first].reshape(len(inclusion), 2, self._equations.n_inputs // 2)
        return Drivers(
            inclusion.sum(axis=2),
            gains.sum(axis=2),
            signed[:, :, 0] + signed[:, :, 1] - signed[:, :, 2],  # The last shape falls.
            inclusion.sum(axis=(1, 3)),
            inputs.sum(axis=2) / max(inputs.shape[2], 1),
        )

    def _lifetimes(self, parts: list[slice], map_tasks: MapTasks) -> Ints:
        def fits(rows: slice) -> Floats:
            odds, greedy = self._odds[:, :_FOR_LIFETIMES], np.empty((0, SLOTS))
            choices = (np.full(len(odds), choice) for choice in range(len(LIFETIMES)))
            return np.column_stack([self._sample(rows, each, odds, greedy).fits for each in choices])

        tempered = np.concatenate(list(map_tasks(fits, parts))) / _LIFETIME_DOUBT
        return np.asarray(np.argmax(tempered + np.log(common_shares(tempered)), axis=1))

    def fit(self, sweeps: tuple[int, ...], seed: int, map_tasks: MapTasks) -> Drivers:
        """A round of so many `sweeps` each. All targets get the same draws, so their order changes nothing."""
        parts, rng = list(spans(0, len(self._targets), _TARGETS_AT_ONCE)), np.random.default_rng(seed)
        lifetimes, odds = self._lifetimes(parts, map_tasks), self._odds
        for count in sweeps:
            sample = partial(self._drivers, lifetimes=lifetimes, odds=odds, draws=rng.random((count, SLOTS)))
            found = Drivers.join(map_tasks(sample, parts))
            lagged = found.lagged
            won = np.bincount(self._candidates.ravel(), lagged.ravel(), len(self._equations.sources))
            others = _UNSEEN_TARGETS + np.maximum(won[self._candidates] - lagged, 0)
            odds = self._odds + _HUB_PULL * np.log(others / (_UNSEEN_TARGETS + won.mean()))
            timings, shapes = found.inclusion.sum(axis=(0, 1)) + 1, found.shapes.sum(axis=0) + 5
            self._timings, self._shapes = timings / timings.sum(), shapes / shapes.sum()
            self._inputs = np.clip(found.inputs.mean(axis=0), 0.005, 0.5)
        return found
