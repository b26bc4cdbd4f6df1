"""Randomised quantile residuals of a negative binomial (Dunn and Smyth, 1996).

A count becomes a uniform draw between the fitted distribution function just below it and at it, and then a
normal quantile. So a zero no longer tells how deeply its cell was sequenced.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.prepare.depth import rough_fit

_LEAST_DISPERSION = 1e-4
_FITTING_ROUNDS = 4
_TAIL = 1e-7


def quantile_residuals(
    counts: Floats, sizes: Floats, means: Floats, dispersions: Floats, genes: Sequence[str], seed: int | None
) -> Floats:
    """With no seed, each residual's mean over all possible draws. The means and dispersions are columns."""
    from scipy import special

    gaps = np.isnan(counts)
    counts = np.rint(np.where(gaps, 0, counts))
    odds = dispersions * means * sizes
    log_zero = -np.log1p(odds) / dispersions
    below, mass = np.zeros(counts.shape), np.exp(log_zero)

    rows, columns = np.nonzero(counts)
    y, shape, odds = counts[rows, columns], 1 / dispersions[rows, 0], odds[rows, columns]
    ways = special.gammaln(y + shape) - special.gammaln(1 / dispersions)[rows, 0] - special.gammaln(y + 1)
    below[rows, columns] = special.betainc(shape, y, 1 / (1 + odds))
    mass[rows, columns] = np.exp(ways + log_zero[rows, columns] + y * np.log(odds / (1 + odds)))

    if seed is None:
        low, high = (special.ndtri(np.clip(share, _TAIL, 1 - _TAIL)) for share in (below, below + mass))
        mean = (np.exp(-low * low / 2) - np.exp(-high * high / 2)) / (
            np.sqrt(2 * np.pi) * np.maximum(mass, _TAIL)
        )
        return np.where(gaps, np.nan, np.clip(mean, low, high))
    for row, gene in zip(mass, genes, strict=True):
        key = hashlib.sha256(f"{seed} {gene}".encode(errors="replace")).digest()
        row *= np.random.default_rng(int.from_bytes(key[:16])).random(len(row))
    residuals = special.ndtri(np.clip(below + mass, _TAIL, 1 - _TAIL))
    return np.where(gaps, np.nan, residuals)


def fit(counts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Fit the mean by likelihood and the dispersion by Pearson's statistic, so deep cells do not rule."""
    means, dispersions = rough_fit(counts, sizes)
    seen = ~np.isnan(counts)
    counts, sizes = np.where(seen, counts, 0), seen * sizes
    for _ in range(_FITTING_ROUNDS):
        weights = 1 / (1 + dispersions * means * sizes)
        means = _sum(weights * counts) / _sum(weights * sizes)
        expected = means * sizes
        weights *= weights
        excess = _sum(weights * (np.square(counts - expected) - expected))
        dispersions = np.maximum(excess / _sum(weights * np.square(expected)), _LEAST_DISPERSION)
    return means, dispersions


def excess_variance(counts: Floats, sizes: Floats) -> Floats:
    """Measure each gene's variance against counting noise, since quantile residuals all have variance 1."""
    expected = rough_fit(counts, sizes)[0] * sizes
    pearson = (counts - expected) / np.sqrt(expected + np.square(expected) / 100)
    limit = np.sqrt(counts.shape[1])
    return np.asarray(np.nanvar(np.clip(pearson, -limit, limit), axis=1))


def _sum(values: Floats) -> Floats:
    return np.asarray(values.sum(axis=1, keepdims=True))
