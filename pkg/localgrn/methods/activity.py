"""Each regulator's activity in each sample, from the levels of its targets.

The axes that many genes share are damped, unless the regulons explain them. Each sample is then regressed on all
regulons at once, with a ridge penalty. Each target is weighted by how well it follows the rest of its regulon, and a
regulator that varies much is penalised less, so that it does not leak into those with which it shares targets.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.table import spans

_FEWEST_FITTED, _MOST_FITTED, _ONE_IN = 1000, 4000, 25
"""Of many samples, only some are learnt from."""
_AXES, _DAMPING = 100, 0.5
_MOSTLY_EXPLAINED = 0.5, 0.7
"""From the first share on, an axis is damped less, and from the second not at all: it is the regulators' own work."""
_ORIENTING_ROUNDS = 8
_FIRST_PENALTY, _LEAST_PENALTY, _MOST_PENALTY, _SHIFT_PENALTY = 1.5, 0.02, 4.0, 0.05
_ALMOST_NO_PENALTY = 0.02
_TRUST = 2.0
"""A given edge counts as a correlation of this many standard errors, so few samples change little."""
_CLEAR = 3.0
"""The standard errors past which a regulator's own level tells its direction."""
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Scorer:
    """The linear map from genes to regulators, in factors that are cheap to apply."""

    weights: Any
    """Regulators x genes, sparse: each edge's signed weight, as learnt."""
    means: Floats
    _sums: Any
    _axes: Array
    _mixing: Array

    def __call__(self, deviations: Array) -> Array:
        """Score genes x samples, in single precision. 0 stays 0, so centring may come before or after."""
        return np.asarray(self._mixing @ np.vstack([self._sums @ deviations, self._axes @ deviations]))

    def scores(self, values: Floats) -> Floats:
        """Regulators x samples, each with mean 0. A gap counts as its gene's mean."""
        found = np.empty((len(self._mixing), values.shape[1]))
        for columns in spans(0, values.shape[1], max(_VALUES_AT_ONCE // len(values), 16)):
            found[:, columns] = self(_deviations(values[:, columns], self.means))
        return np.asarray(found - found.mean(axis=1, keepdims=True))


def fitted_samples(count: int) -> Ints:
    wanted = min(max(count // _ONE_IN, _FEWEST_FITTED), _MOST_FITTED, count)
    return np.linspace(0, count - 1, wanted).round().astype(np.int64)


def fit_scorer(values: Array, weights: Any, unknown: Any, own_rows: Ints) -> Scorer:
    """Learn from genes x samples, which may have gaps, and a sparse regulators x genes matrix of signed weights.

    `unknown` is a like matrix that marks the edges with no sign.
    `own_rows` has each regulator's row among the genes, or -1. It serves only to orient a regulon with no signs.
    """
    given = sparse.csr_array(weights, dtype=float, copy=True)
    given.sum_duplicates()
    given.eliminate_zeros()
    means = np.nanmean(values, axis=1) if np.isnan(values).any() else values.mean(axis=1)
    standardised = _deviations(values, means)
    scales = _standardise(standardised, float)
    axes = _Axes.of(standardised)
    evened, spread = axes.damp(standardised)
    is_unknown = np.asarray(sparse.csr_array(unknown)[given.nonzero()], bool).ravel()
    _orient(given, is_unknown, evened, own_rows)

    learnt, penalties = _reweighted(given, Ridge(given), evened)
    ridge = Ridge(learnt, penalties)
    if (spared := np.interp(_explained(ridge.units, axes.loadings), _MOSTLY_EXPLAINED, (0, 1))).any():
        axes = axes._replace(removed=(axes.removed * (1 - spared)).astype(np.float32))
        evened, spread = axes.damp(standardised)
        ridge = Ridge(*_reweighted(given, ridge, evened))
    learnt, penalties = _reweighted(given, ridge, evened)
    ridge = Ridge(learnt, penalties)
    mixing = np.hstack([ridge.mixing, -ridge(axes.loadings) * axes.removed]) / np.float32(spread)
    return Scorer(learnt, means, sparse.csr_array(ridge.units * scales), axes.loadings.T * scales, mixing)


class Ridge:
    """The regression of a sample on all regulons at once, and on a shift of all genes."""

    def __init__(self, weights: Any, penalties: Floats | float = _FIRST_PENALTY) -> None:
        count, genes = weights.shape
        rows = sparse.vstack([weights, sparse.csr_array(np.ones((1, genes)))], format="csr")
        lengths = np.sqrt((rows * rows).sum(axis=1))
        self.units = sparse.csr_array(rows / np.where(lengths > 0, lengths, 1)[:, None], dtype=np.float32)
        diagonal = np.r_[np.broadcast_to(penalties, count), _SHIFT_PENALTY].astype(np.float32)
        products = (self.units @ self.units.T).toarray()
        products[np.diag_indices(count + 1)] += diagonal
        inverse = _inverse(products)[:count]
        # With M the inverse, the filters' products are M (1 / M - diagonal) M.
        squares = inverse.diagonal() - np.einsum("rk,rk,k->r", inverse, inverse, diagonal)
        inverse /= np.where(lengths[:count] > 0, np.sqrt(np.maximum(squares, 1e-8)), np.inf)[:, None]
        self.mixing: Array = inverse
        """`mixing @ units` is regulators x genes, in rows of length 1."""

    def __call__(self, values: Array) -> Array:
        return np.asarray(self.mixing @ (self.units @ values))

    def shares(self, regulators: Ints, genes: Ints) -> Array:
        """These genes' coefficients for these regulators."""
        return np.asarray((self.units.T @ self.mixing.T)[genes, regulators])


def _cholesky(positive: Array) -> Array:
    return np.asarray(linalg.cholesky(positive.T, lower=True, overwrite_a=True, check_finite=False))


def _inverse(positive: Array) -> Array:
    lower = linalg.lapack.spotri(_cholesky(positive), lower=True, overwrite_c=True)[0]
    inverse = np.add(lower, lower.T, order="C")
    np.fill_diagonal(inverse, lower.diagonal())
    return np.asarray(inverse)


def _deviations(values: Array, means: Floats) -> Array:
    deviations = np.subtract(values, means[:, None], out=np.empty(values.shape, np.float32))
    np.copyto(deviations, 0, where=np.isnan(deviations))
    return deviations


def _standardise(deviations: Array, precision: type = np.float32) -> Array:
    """Works in place, and gives the factors: 0 for a constant gene."""
    spreads = np.sqrt(np.einsum("gs,gs->g", deviations, deviations, dtype=precision) / deviations.shape[1])
    scales = (1 / np.where(spreads > 0, spreads, np.inf)).astype(np.float32)
    deviations *= scales[:, None]
    return np.asarray(scales)


class _Axes(NamedTuple):
    """The leading principal axes."""

    loadings: Array
    """Genes x axes."""
    scores: Array
    removed: Array
    """The share that damping takes from each."""

    @staticmethod
    def of(standardised: Array) -> _Axes:
        genes, samples = standardised.shape
        sketch = np.random.default_rng(0).standard_normal((genes, min(_AXES, genes, samples)), np.float32)
        basis = linalg.qr(standardised @ (standardised.T @ sketch), mode="economic", check_finite=False)[0]
        along = basis.T @ standardised
        variances, rotation = np.linalg.eigh((along @ along.T).astype(float) / samples)
        real = variances >= 1e-5 * variances[-1]
        variances, rotation = variances[real], rotation[:, real].astype(np.float32)
        offset = _DAMPING * genes / min(genes, samples)
        removed = 1 - np.sqrt((variances[0] + offset) / (variances + offset))
        return _Axes(basis @ rotation, rotation.T @ along, removed.astype(np.float32))

    def damp(self, standardised: Array) -> tuple[Array, float]:
        """Gives the genes standardised again, and their typical spread before that."""
        evened = (self.loadings * -self.removed) @ self.scores
        evened += standardised
        scales = _standardise(evened)
        return evened, math.sqrt(np.mean(scales[scales > 0] ** -2.0)) if scales.any() else 1.0


def _explained(units: Any, loadings: Array) -> Floats:
    """The share of each axis that the regulons account for, beyond chance. The last of `units` is the common shift."""
    products = (units @ units.T).toarray()
    products[np.diag_indices(len(products))] += _ALMOST_NO_PENALTY
    root, sums = linalg.lapack.strtri(_cholesky(products), lower=True, overwrite_c=True)[0], units @ loadings
    shares = np.square(root @ sums).sum(axis=0) - np.square(sums[-1])
    chance = min((len(root) - 1 - _ALMOST_NO_PENALTY * np.square(root).sum()) / len(loadings), 0.95)
    return np.asarray((shares - chance) / (1 - chance))


def _with_the_rest(products: Array, shares: Array, variance: float) -> Floats:
    """Each target's correlation with a weighted sum of genes, once its own share is taken out of that."""
    return np.asarray(
        (products - shares) / np.sqrt(np.maximum(variance - (2 * products - shares) * shares, 1e-4))
    )


def _reweighted(given: Any, ridge: Ridge, evened: Array) -> tuple[Any, Floats]:
    samples = evened.shape[1]
    scores = ridge(evened)
    variances = np.einsum("rs,rs->r", scores, scores) / samples
    regulators, targets = given.nonzero()
    products = np.concatenate(
        [
            evened[own] @ score
            for own, score in zip(np.split(targets, given.indptr[1:-1]), scores, strict=True)
        ]
    )
    following = _with_the_rest(products / samples, ridge.shares(regulators, targets), variances[regulators])
    learnt = given.copy()
    learnt.data *= np.clip(following * np.sign(given.data), 0, 1) + _TRUST / math.sqrt(samples)
    # Noise alone gives a variance of 1. A penalty of noise over signal would predict best, but still leak.
    signals = np.maximum(variances - 1, 1 / _MOST_PENALTY)
    return learnt, np.maximum(1 / signals / np.sqrt(np.maximum(signals, 1)), _LEAST_PENALTY)


def _orient(given: Any, is_unknown: Array, evened: Array, own_rows: Ints) -> None:
    """Fill in the missing signs, from the axis that each regulon's targets share.

    A regulon with no sign at all rises with its regulator's level, if the two clearly go together, and otherwise with
    most of its targets.
    """
    samples = evened.shape[1]
    error = 1 / math.sqrt(samples)
    for regulator in np.unique(given.nonzero()[0][is_unknown]):
        edges = slice(*given.indptr[regulator : regulator + 2])
        free, targets = is_unknown[edges], evened[given.indices[edges]]
        sizes = np.abs(given.data[edges])
        signs = np.where(free, 1, np.sign(given.data[edges]))
        shares = signs * sizes
        for _ in range(_ORIENTING_ROUNDS):
            shares = (shares / np.linalg.norm(shares)).astype(np.float32)
            score = shares @ targets
            following = _with_the_rest(targets @ score / samples, shares, float(score @ score) / samples)
            shares = sizes * (np.where(free, following, signs * np.abs(following)) + signs * error / 10)
        side = -1 if free.all() and np.sum(sizes * following) < 0 else 1
        signs[free] = np.where(side * following[free] > -_TRUST * error, 1, -1)
        if free.all() and own_rows[regulator] >= 0:
            others = (signs * sizes * (given.indices[edges] != own_rows[regulator])) @ targets
            if others @ evened[own_rows[regulator]] < -_CLEAR * np.linalg.norm(others):
                signs = -signs
        given.data[edges] = signs * sizes
