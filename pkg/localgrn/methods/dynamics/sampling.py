"""Bayesian regression of a target on a few of many terms, by Gibbs sampling with the slopes integrated out."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.elementary import exp2, log2
from localgrn.kernels.jit import helper, inlined, kernel
from localgrn.kernels.simd import (
    LANES,
    aligned_zeros,
    full,
    greatest,
    larger,
    load,
    padded,
    store,
    total,
    where,
)

SLOTS = 8
"""The most terms in a model."""
RULED_OUT = -1e4
_LEAST_LEFT = 1e-4
"""Of the target's variance. Closer fits would rest on rounding."""
_LENGTH, _PRODUCT, _LEFT_LENGTH, _LEFT_PRODUCT, _LOG_ODDS, _CHANCE, _N_SCRATCH = range(7)


class Terms(NamedTuple):
    """A target's terms are its own, then the shared ones, then each candidate's. Rows are padded with zeros."""

    own: Floats
    """Targets x (terms that are always in the model, and last the target) x equations."""
    shared: Floats
    """Groups x terms x equations."""
    bases: Floats
    """Sources x shapes x parts x equations."""
    blends: Floats
    """Groups x blends x parts x equations. Each blend of each shape's parts is a term."""
    groups: Ints
    candidates: Ints
    """Targets x candidates, as rows of `bases`."""
    weights: Floats
    """Targets x equations."""


class Posterior(NamedTuple):
    """Targets x terms, unless it says otherwise."""

    inclusion: Floats
    signed: Floats
    """The same, times the sign of the slope."""
    gains: Floats
    """The same, times the binary log of the term's odds."""
    fits: Floats
    """For each target: the log posterior of the last model."""


def sample_models(
    terms: Terms, log_priors: Floats, ridges: Floats, sizes: Floats, draws: Floats
) -> Posterior:
    """`log_priors` are targets x terms, and `ridges` the noise's variance over that of each term's slope.

    `sizes` count each target's equations. After a greedy sweep, there is one for each row of uniform `draws`.
    """
    (n_targets, count), n_own = log_priors.shape, terms.own.shape[1] - 1
    width, all_priors = padded(count), np.full((n_targets, padded(count)), RULED_OUT, np.float32)
    all_priors[:, :count] = log_priors / math.log(2)
    tallies, fits = np.zeros((3, n_targets, width), np.float32), np.zeros(n_targets)
    _sample(
        terms,
        all_priors,
        np.pad(ridges, (0, width - count), constant_values=1).astype(np.float32),
        sizes.astype(float),
        draws,
        aligned_zeros((count + 1, terms.weights.shape[1]), np.float32),
        aligned_zeros((2, n_own + SLOTS, width), np.float32),
        aligned_zeros((_N_SCRATCH, width), np.float32),
        np.zeros((2, SLOTS), np.int64),
        Posterior._make([*tallies, fits]),
    )
    return Posterior._make([*tallies[..., :count] / max(len(draws), 1), fits])


@inlined
def _dot(first: Floats, second: Floats) -> float:
    sums = full(first, 0.0)
    for at in range(0, len(first), LANES):
        sums += load(first, at) * load(second, at)
    return float(total(sums))


@helper
def _lay_out(terms: Terms, target: int, table: Floats) -> None:
    """Fill in the target's weighted terms, and last the target."""
    weights, group, n_own = terms.weights[target], terms.groups[target], terms.own.shape[1] - 1
    first = n_own + terms.shared.shape[1]
    for row in range(first + 1):
        if row == first:
            given, place = terms.own[target, n_own], len(table) - 1
        else:
            given, place = terms.own[target, row] if row < n_own else terms.shared[group, row - n_own], row
        for at in range(0, len(weights), LANES):
            store(table[place], at, load(given, at) * load(weights, at))
    for source in terms.candidates[target]:
        for parts in terms.bases[source]:
            for blend in terms.blends[group]:
                row = table[first]
                for at in range(0, len(weights), LANES):
                    value = full(weights, 0.0)
                    for part in range(len(parts)):
                        value += load(parts[part], at) * load(blend[part], at)
                    store(row, at, value * load(weights, at))
                first += 1


@helper
def _products(table: Floats, term: int, out: Floats) -> None:
    for other in range(len(table) - 1):
        out[other] = _dot(table[other], table[term])


@helper
def _admit(term: int, products: Floats, axes: Floats, count: int, lengths: Floats, fits: Floats) -> float:
    """One step of a Cholesky factorisation. Returns what the term takes from the target's sum of squares."""
    scale = 1 / math.sqrt(max(lengths[term], 1e-6))
    along = fits[term] * scale
    for at in range(0, len(lengths), LANES):
        axis = load(products, at)
        for earlier in range(count):
            axis -= load(axes[earlier], at) * axes[earlier, term]
        axis *= scale
        store(axes[count], at, axis)
        store(lengths, at, load(lengths, at) - axis * axis)
        store(fits, at, load(fits, at) - axis * along)
    return float(along * along)


@helper
def _weigh(priors: Floats, ridges: Floats, size: float, left: float, empty: int, work: Floats) -> float:
    """Each term's chance of filling a slot, when so many are `empty`. Returns the binary log of the slot's odds."""
    most = full(priors, 0.0)
    for at in range(0, len(priors), LANES):
        length, product = (
            larger(load(work[_LEFT_LENGTH], at), load(ridges, at)),
            load(work[_LEFT_PRODUCT], at),
        )
        kept = larger(1.0 - product * product / (length * left), _LEAST_LEFT)
        odds = load(priors, at) + load(work[_LOG_ODDS], at) - 0.5 * log2(length / load(ridges, at))
        odds -= log2(kept) * (size / 2) + math.log2(empty)
        store(work[_LOG_ODDS], at, odds)
        most = larger(most, odds)
    top, sums = greatest(most), full(priors, 0.0)
    for at in range(0, len(priors), LANES):
        chance = exp2(load(work[_LOG_ODDS], at) - top)
        store(work[_CHANCE], at, chance)
        sums += chance
    whole = total(sums) + np.exp2(-top)
    for at in range(0, len(priors), LANES):
        store(work[_CHANCE], at, load(work[_CHANCE], at) * (1 / whole))
    return float(top + np.log2(whole))


@helper
def _drawn(chances: Floats, draw: float) -> int:
    for at in range(0, len(chances), LANES):
        part = total(load(chances, at))
        if part <= draw:
            draw -= part
            continue
        for term in range(at, at + LANES):
            draw -= chances[term]
            if draw < 0:
                return term
    return -1


@helper
def _likeliest(log_odds: Floats, least: float) -> int:
    best = -1
    for term in range(len(log_odds)):
        if log_odds[term] > least:
            best, least = term, log_odds[term]
    return best


@helper
def _tally(work: Floats, found: Posterior, target: int) -> None:
    inclusion, signed, gains = found.inclusion[target], found.signed[target], found.gains[target]
    for at in range(0, len(inclusion), LANES):
        chance = load(work[_CHANCE], at)
        store(inclusion, at, load(inclusion, at) + chance)
        store(signed, at, load(signed, at) + where(load(work[_LEFT_PRODUCT], at) < 0.0, 0.0 - chance, chance))
        store(gains, at, load(gains, at) + chance * larger(load(work[_LOG_ODDS], at), 0.0))


@kernel
def _sample(
    terms: Terms,
    priors: Floats,
    ridges: Floats,
    sizes: Floats,
    draws: Floats,
    table: Floats,
    rows: Floats,
    work: Floats,
    slots: Ints,
    found: Posterior,
) -> None:
    n_own, products, axes = terms.own.shape[1] - 1, rows[0], rows[1]
    model, cached = slots[0], slots[1]
    for target in range(len(priors)):
        _lay_out(terms, target, table)
        size, whole = sizes[target], max(_dot(table[-1], table[-1]), 1e-9)
        _products(table, len(table) - 1, work[_PRODUCT])
        for term in range(work.shape[1]):
            work[_LENGTH, term] = ridges[term] + (
                _dot(table[term], table[term]) if term < len(table) - 1 else 0
            )
        unexplained = whole
        for term in range(n_own):
            _products(table, term, products[term])
            unexplained -= _admit(term, products[term], axes, term, work[_LENGTH], work[_PRODUCT])
        for slot in range(SLOTS):
            model[slot] = cached[slot] = -1
        is_weighed, fit = False, 0.0
        for sweep in range(len(draws) + 1):
            for slot in range(SLOTS):
                is_weighed &= model[slot] < 0  # All empty slots have the same chances.
                model[slot], empty = -1, 0
                for term in model:
                    empty += term < 0
                if not is_weighed:
                    for at in range(0, work.shape[1], LANES):
                        store(work[_LEFT_LENGTH], at, load(work[_LENGTH], at))
                        store(work[_LEFT_PRODUCT], at, load(work[_PRODUCT], at))
                        store(work[_LOG_ODDS], at, full(ridges, 0.0))
                    left, count, fit = unexplained, n_own, 0.0
                    for place, term in enumerate(model):
                        if term < 0:
                            continue
                        if cached[place] != term:
                            _products(table, term, products[n_own + place])
                            cached[place] = term
                        fit += (
                            priors[target, term]
                            - math.log2(max(work[_LEFT_LENGTH, term] / ridges[term], 1)) / 2
                        )
                        left -= _admit(
                            term,
                            products[n_own + place],
                            axes,
                            count,
                            work[_LEFT_LENGTH],
                            work[_LEFT_PRODUCT],
                        )
                        work[_LOG_ODDS, term], count = RULED_OUT, count + 1
                    left = max(left, _LEAST_LEFT * whole)
                    fit += _weigh(priors[target], ridges, size, left, empty, work) - size / 2 * math.log2(
                        left
                    )
                if sweep:
                    _tally(work, found, target)
                    model[slot] = _drawn(work[_CHANCE], draws[sweep - 1, slot])
                else:
                    model[slot] = _likeliest(work[_LOG_ODDS], -math.log2(empty))
                is_weighed = model[slot] < 0
        found.fits[target] = fit * math.log(2)
