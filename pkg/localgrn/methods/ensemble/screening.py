"""The screen: a merit for every pair, from matrix products alone."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.dataset import Dataset, Views
from localgrn.kernels.keyed_random import mix, permutations
from localgrn.kernels.standard import standardise
from localgrn.methods.ensemble import regulators
from localgrn.methods.ensemble.hinges import Selected, hinge_terms, select_hinges
from localgrn.methods.ensemble.rows import chunks, pick
from localgrn.methods.ensemble.whitening import ridge_weights, unit_rows, whitened

STEPS = 5
WEIGHTS = {"offered": 2, "picked": 1, "whitened_hinge": 2.5, "ridge": 1.5, "tails": 1}
"""Each credit's weight in the geometric mean."""
_SURVEYED_TARGETS, _FEWEST_SURVEYED = 200, 30
_WIDEST_SAMPLE = 3
_SHUFFLES, _BEYOND_SELECTION = 3, 20
_HALF_HIDDEN = 0.0015
"""The residuals' background at which hidden causes get half the say. Simulations with every regulator measured stay
below a quarter of it, and bacterial compendia reach twice it or more."""


class Screened(NamedTuple):
    """Targets x sources, unless it says otherwise."""

    merit: Floats
    votes: Floats
    """How much the source looks like the target's regulator, for the count of hubs."""
    tails: Floats
    """The log of the relative credit for moving when the source is extreme."""
    r_squared: Floats
    """Of the normal scores."""
    flips: Floats
    """How much better the two genes' distances from their medians correlate than a line implies."""
    likeness: Floats
    """Targets x all targets: r squared in the whitened data."""


def _log_relative(credit: Floats, is_self: Bools) -> Floats:
    """log(1 + credit / the target's mean credit), so that a credit that finds nothing vetoes nothing."""
    credit = credit * ~is_self
    credit /= np.maximum(credit.mean(axis=1, keepdims=True), 1e-30)
    relative: Floats = np.log1p(credit, out=credit)
    return relative


def _tempered(standardised: Floats) -> Floats:
    """Scale down the samples that are extreme in most genes. A knockout is extreme in few."""
    if len(standardised) < _FEWEST_SURVEYED:
        return standardised
    spreads = np.median(np.abs(np.nan_to_num(standardised[:: len(standardised) // 500 + 1])), axis=0)
    widest = _WIDEST_SAMPLE * np.median(spreads)
    if not 0 < widest < spreads.max():
        return standardised
    return standardise(standardised * (widest / np.maximum(spreads, widest)))


def _tails(units: Floats) -> Floats:
    """A cube leaves little but a gene's most extreme samples, such as one in which it was knocked out."""
    return unit_rows(units * units * units * np.float32(units.shape[1] ** 1.5))


def _own_magnitudes(normal: Floats) -> Floats:
    """Each gene's distance from its median, without what all genes share because some samples are more extreme."""
    magnitudes = unit_rows(np.abs(normal))
    common = unit_rows(magnitudes.mean(axis=0, keepdims=True))
    trust = len(normal) / (
        len(normal) + _FEWEST_SURVEYED
    )  # In a small panel, one pair makes much of the mean.
    return unit_rows(magnitudes - np.float32(trust**2) * (magnitudes @ common.T) * common)


class Screen:
    """Its views have unit rows."""

    def __init__(self, data: Dataset, normal: Views[Floats]) -> None:
        self.sources, self.normal = data.sources, normal
        levels = data.views if data.noiseless is None else Views(data.noiseless, data.noiseless)
        plain = levels.map(standardise).map(_tempered)
        self.plain, self.white = plain.map(unit_rows), plain.map(whitened).map(unit_rows)
        self._magnitudes = normal.map(_own_magnitudes)
        self._abundance = regulators.abundance(data.values)[self.sources].astype(np.float32)
        listed = slice(None) if data.regulators is None else self.sources
        self._normal_sources, self._source_magnitudes = normal.source[listed], self._magnitudes.source[listed]
        self._hinges, self._white_hinges = (
            hinge_terms(self.plain.source[listed]),
            hinge_terms(self.white.source[listed]),
        )
        self._ridge = ridge_weights(self._normal_sources)
        self._tails = _tails(self.plain.source[listed])

    def __call__(self, targets: Ints) -> Screened:
        is_self = targets[:, None] == self.sources
        plain, white, normal = (view.target[targets] for view in (self.plain, self.white, self.normal))
        likeness = (white @ self.white.target.T) ** 2
        likeness[np.arange(len(targets)), targets] = 0
        r_squared = (normal @ self._normal_sources.T) ** 2
        # An edge whose sign flips shows in no line, but the two genes leave their medians together.
        flips = np.maximum(self._magnitudes.target[targets] @ self._source_magnitudes.T - r_squared, 0)
        selected, flip_credit = self._select(targets), flips**2
        credits = {
            "offered": selected.offered + flip_credit,
            "picked": selected.picked,
            "whitened_hinge": select_hinges(white, self._white_hinges, is_self, 1).offered + flip_credit,
            "ridge": (normal @ self._ridge.T) ** 2,
            "tails": (plain @ self._tails.T) ** 2,
        }
        logs = {name: _log_relative(credit, is_self) for name, credit in credits.items()}
        merit = np.exp(sum(weight / sum(WEIGHTS.values()) * logs[name] for name, weight in WEIGHTS.items()))
        votes = np.exp(3 * (logs["offered"] + logs["tails"]))
        return Screened(merit * self._abundance * ~is_self, votes, logs["tails"], r_squared, flips, likeness)

    def _select(self, targets: Ints, keys: Array | None = None) -> Selected:
        """With `keys`, each target is shuffled by its own."""
        rows = self.plain.target[targets]
        if keys is not None:
            rows = pick(rows, permutations(keys[targets], np.zeros(rows.shape[1], np.int64)))
        return select_hinges(rows, self._hinges, targets[:, None] == self.sources, STEPS)

    def _background_left(self, margin: float, keys: Array | None = None) -> float:
        """That of some targets, once each one's best sources are taken out."""
        targets = np.arange(0, len(self.plain.target), math.ceil(len(self.plain.target) / _SURVEYED_TARGETS))
        residuals = [
            self._select(targets[rows], keys).residuals for rows in chunks(len(targets), len(self.sources))
        ]
        return regulators.background(unit_rows(np.concatenate(residuals)), margin + 8 / len(targets))

    def hidden_share(self) -> float:
        """From 0 to 1, as the targets still move together once each one's best sources are taken out.

        What moves them then is not among the sources: growth rate, batches, or the activity of proteins.
        """
        if len(self.plain.target) < _FEWEST_SURVEYED:
            return 0.0
        # The margin covers what the selection adds by itself, and the median's own noise.
        excess = self._background_left(margin=1.1)
        return excess**4 / (excess**4 + _HALF_HIDDEN**4)

    def shows_hidden_causes(self) -> bool:
        """With few samples or sources, taking out the best sources makes even independent genes alike."""
        real, n_samples = self._background_left(margin=0), self.plain.target.shape[1]
        if real * n_samples > _BEYOND_SELECTION:
            return True
        genes = np.arange(len(self.plain.target), dtype=np.uint64) << np.uint64(8)
        shuffled = [self._background_left(0, mix(genes, each)) for each in range(_SHUFFLES)]
        return bool(real > 1.15 * max(shuffled) + 2 * np.ptp(shuffled))
