"""A target's best candidates compete to explain it, and edges that would close a loop compete with each other.

This tells direct from indirect edges, and often their direction: two regulators explain their target better together
than apart, while two targets say the same about their regulator.
"""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Views
from localgrn.methods.base import MapTasks
from localgrn.methods.ensemble.loops import find_loops, objections
from localgrn.methods.ensemble.rows import chunks
from localgrn.methods.ensemble.subsets import inclusion_log_odds, log_likelihoods
from localgrn.methods.ensemble.whitening import unit_rows

CANDIDATES = 8
"""All 2 ** CANDIDATES subsets of them are weighed."""
EXPECTED_REGULATORS = 2
TRUSTED_SAMPLES, TRUSTED_WHITENED = 100, 200
"""The models are only roughly true, so no number of samples may make them more certain than this many would."""
_LINE, _BEND = 1.0, 0.02
"""The prior variances of a candidate's slope, and of its departure from a line."""
_UNSHARED_VARIANCE = 0.005
_HUB_PULL = 0.75
"""A source's prior odds grow with this power of the number of other targets that it wins."""
_LOOPS = (2, 3)
_ROUNDS = 8
_RULED_OUT = -40.0


class Outcome(NamedTuple):
    """Targets x candidates, unless it says otherwise."""

    inclusion: Floats
    """The probability that the candidate is in the target's model."""
    kept: Floats
    """The log of the share of its r squared that the other regulators leave it, at most 0."""
    fits: Floats
    """Targets x subsets: their log likelihoods."""
    correlations: Floats
    """For each target: those of its candidates, and last itself."""


def sigmoid(log_odds: Floats) -> Floats:
    probability: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return probability


def _bends(units: Floats) -> Floats:
    """What a sigmoid of each gene adds to the gene itself."""
    bent = unit_rows(np.tanh(units * np.float32(math.sqrt(units.shape[1]))))
    return unit_rows(bent - units * np.einsum("gs,gs->g", bent, units)[:, None])


def _correlations(rows: Floats) -> Floats:
    products = (rows @ rows.transpose(0, 2, 1)).astype(np.float64)
    return np.asarray((1 - _UNSHARED_VARIANCE) * products + _UNSHARED_VARIANCE * np.eye(rows.shape[1]))


def _trusted(n_samples: int, most: int) -> float:
    return 1 / (1 / n_samples + 1 / most)


class Competition:
    """Each table is targets x candidates, and each view has unit rows."""

    def __init__(
        self, genes: Ints, shares: Floats, n_sources: int, one_way: bool, map_tasks: MapTasks
    ) -> None:
        """`shares` are the candidates' parts of their target's scores. With `one_way`, edges form no short loop."""
        self.genes, self._n_sources, self._map = genes, n_sources, map_tasks
        self._priors = np.log(
            EXPECTED_REGULATORS * shares, out=np.full(genes.shape, _RULED_OUT), where=shares > 0
        )
        self._allowed = shares > 0
        self._loops = [find_loops(genes, self._allowed, length) for length in _LOOPS] if one_way else []

    def with_bends(self, view: Views[Floats]) -> Outcome:
        terms = np.stack([view.source, _bends(view.source)], axis=1)
        return self._compete(terms, view.target, TRUSTED_SAMPLES, (_LINE, _BEND))

    def with_lines(self, view: Views[Floats]) -> Outcome:
        return self._compete(view.source[:, None], view.target, TRUSTED_WHITENED, (_LINE,))

    def with_correlations(self, among: Floats, n_samples: int, trusted: int) -> Outcome:
        """From each target's matrix of its candidates' correlations, and last its own."""
        allowed = np.column_stack([self._allowed, np.ones(len(among), np.bool_)])
        among = (1 - _UNSHARED_VARIANCE) * among * allowed[:, None] * allowed[:, :, None]
        among += _UNSHARED_VARIANCE * np.eye(among.shape[1])
        fits = log_likelihoods(among, _trusted(n_samples, trusted), (_LINE,))
        inclusion = self._propagate(fits)
        return Outcome(inclusion, _kept_shares(among, inclusion, n_samples), fits, among)

    def _compete(self, terms: Floats, targets: Floats, trusted: int, variances: tuple[float, ...]) -> Outcome:
        n_genes, n_samples = targets.shape

        def fit(rows: slice) -> tuple[Floats, Floats]:
            candidates = terms[self.genes[rows]] * self._allowed[rows, :, None, None]
            candidates = candidates.reshape(len(candidates), -1, n_samples)
            among = _correlations(np.concatenate([candidates, targets[rows, None]], axis=1))
            lines = among[:, :: len(variances), :: len(variances)].copy()
            return log_likelihoods(among, _trusted(n_samples, trusted), variances), lines

        parts = self._map(fit, chunks(n_genes, (len(variances) * CANDIDATES + 1) * n_samples))
        fits, correlations = map(np.concatenate, zip(*parts, strict=True))
        inclusion = self._propagate(fits)
        return Outcome(inclusion, _kept_shares(correlations, inclusion, n_samples), fits, correlations)

    def _propagate(self, fits: Floats) -> Floats:
        """Belief propagation between the targets' regressions and the loops. Half steps keep it from oscillating."""
        likelihoods = np.exp(fits - fits.max(axis=1, keepdims=True))
        own, from_fits = self._priors, np.zeros(self.genes.shape)
        from_loops, against = [np.zeros(loops.shape) for loops in self._loops], np.zeros(own.size)
        for _ in range(_ROUNDS):
            beliefs = (own + from_fits).ravel() + against
            against = np.zeros(own.size)
            for loops, messages in zip(self._loops, from_loops, strict=True):
                messages += (objections(beliefs[loops] - messages) - messages) / 2
                against += np.bincount(loops.ravel(), messages.ravel(), own.size)
            priors = np.maximum(own + against.reshape(own.shape), _RULED_OUT)
            log_odds = inclusion_log_odds(likelihoods, priors)
            from_fits += (log_odds - priors - from_fits) / 2
            inclusion = sigmoid(log_odds) * self._allowed
            own = self._priors + _HUB_PULL * np.log(
                self._n_sources * self.share_of_edges(self.genes, inclusion)
            )
        return inclusion

    def share_of_edges(self, genes: Ints, inclusion: Floats) -> Floats:
        """The share of all other edges that start at each of `genes`, with one more for every source."""
        won = np.bincount(genes.ravel(), inclusion.ravel())
        shares: Floats = (1 + won[genes] - inclusion) / (self._n_sources + won.sum())
        return shares

    def with_magnitudes(self, normal: Views[Floats], lines: Outcome, flipping: Bools) -> Floats:
        """The probability that each `flipping` candidate is needed to explain how far the target leaves its median.

        Its rivals are the other candidates' magnitudes, and that of the target's linear model.
        """
        inclusion, count, n_samples = np.zeros(self.genes.shape), self.genes.shape[1], normal.target.shape[1]
        wanted = np.flatnonzero(flipping.any(axis=1))
        magnitudes = normal.map(lambda view: unit_rows(np.abs(view)))

        def fit(rows: slice) -> Floats:
            targets = wanted[rows]
            among, genes = lines.correlations[targets], self.genes[targets]
            slopes = np.linalg.solve(among[:, :-1, :-1] + 0.05 * np.eye(count), among[:, :-1, -1:])
            fitted = unit_rows(np.abs((slopes.astype(np.float32) * normal.source[genes]).sum(axis=1)))
            stacked = fitted[:, None], magnitudes.source[genes], magnitudes.target[targets, None]
            sizes = _correlations(np.concatenate(stacked, axis=1))
            left = sizes[:, 1:, 1:] - sizes[:, 1:, :1] * sizes[:, :1, 1:] / sizes[:, :1, :1]
            fits = log_likelihoods(left, _trusted(n_samples, TRUSTED_WHITENED), (_LINE,))
            priors = np.where((left[:, :-1, -1] > 0) & self._allowed[targets], 0, _RULED_OUT)
            return sigmoid(inclusion_log_odds(np.exp(fits - fits.max(axis=1, keepdims=True)), priors))

        parts = list(chunks(len(wanted), (count + 2) * n_samples))
        for rows, found in zip(parts, self._map(fit, parts), strict=True):
            inclusion[wanted[rows]] = found
        return np.asarray(inclusion * flipping)


def _kept_shares(correlations: Floats, inclusion: Floats, n_samples: int) -> Floats:
    """A ridge regression lets each of the other candidates in as far as it is likely to be a regulator.

    Noise in a measured regulator leaves its proxies a small part of their r squared, which many samples make
    significant. This tells such a remnant from a real edge.
    """
    ridges = np.minimum((1 - inclusion) / np.maximum(inclusion, 1e-9), 1e4)
    marginal = correlations[:, :-1, -1]
    inverse = np.linalg.inv(correlations[:, :-1, :-1] + ridges[:, :, None] * np.eye(ridges.shape[1]))
    slopes, diagonal = np.einsum("tij,tj->ti", inverse, marginal), np.einsum("tii->ti", inverse)
    # The Sherman-Morrison formula lifts the candidate's own ridge.
    gains = slopes**2 / (diagonal * (1 - ridges * diagonal))
    noise = 0.2 / n_samples
    return np.asarray(np.minimum(np.log((gains + noise) / (marginal**2 + noise)), 0))
