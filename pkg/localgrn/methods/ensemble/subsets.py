"""Bayesian regression of a target on every subset of a few candidates. Bit k of a subset's number is candidate k."""

import math

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import kernel


def log_likelihoods(correlations: Floats, n_samples: float, prior_variances: tuple[float, ...]) -> Floats:
    """Targets x subsets: the log marginal likelihood, up to a constant.

    `correlations` has a matrix for each target: each candidate's terms in turn, and last the target. A candidate has
    a term for each of `prior_variances`, that of its slope over the residual variance.
    """
    size = correlations.shape[1]
    count = (size - 1) // len(prior_variances)
    ridges = 1 / (n_samples * np.array(prior_variances, float))
    found = np.empty((len(correlations), 1 << count))
    stack, path = np.empty((count + 1, size, size)), np.zeros((count + 1, 2), np.int64)
    _sweep(np.ascontiguousarray(correlations), ridges, n_samples, stack, path, np.ones(count + 1), found)
    return found


@kernel
def _sweep(
    correlations: Floats, ridges: Floats, n: float, stack: Floats, path: Ints, volumes: Floats, found: Floats
) -> None:
    """Walk the subsets depth first, so that each costs one candidate's pivots on its parent's upper triangle."""
    size, width, count = correlations.shape[1], len(ridges), len(stack) - 1
    for target in range(len(correlations)):
        for row in range(size):
            for column in range(row, size):
                stack[0, row, column] = correlations[target, row, column]
        found[target, 0] = -n / 2 * math.log(stack[0, -1, -1])
        depth = path[0, 0] = path[0, 1] = 0
        while depth >= 0:
            subset, added = path[depth, 0], path[depth, 1]
            if added == count:
                depth -= 1
                continue
            path[depth, 1] += 1
            before, after, volume = stack[depth], stack[depth + 1], volumes[depth]
            for term in range(width):
                pivot = added * width + term
                norm = before[pivot, pivot] + ridges[term]
                volume *= norm / ridges[term]
                for row in range(pivot + 1, size):
                    slope = before[pivot, row] / norm
                    for column in range(row, size):
                        after[row, column] = before[row, column] - slope * before[pivot, column]
                before = after
            depth += 1
            path[depth, 0], path[depth, 1], volumes[depth] = subset | 1 << added, added + 1, volume
            found[target, path[depth, 0]] = -(math.log(volume) + n * math.log(after[-1, -1])) / 2


def inclusion_log_odds(likelihoods: Floats, prior_log_odds: Floats) -> Floats:
    """Targets x candidates: the posterior log odds of being in the subset. `likelihoods` are not logged."""
    odds = np.empty_like(prior_log_odds)
    _marginalise(likelihoods, np.exp(prior_log_odds), np.empty(likelihoods.shape[1]), odds)
    return np.log(odds)


@kernel
def _marginalise(likelihoods: Floats, priors: Floats, weights: Floats, odds: Floats) -> None:
    for target in range(len(priors)):
        weights[0] = 1
        for candidate in range(priors.shape[1]):
            half, prior = 1 << candidate, priors[target, candidate]
            for subset in range(half):
                weights[np.uint64(half + subset)] = weights[subset] * prior
        for subset in range(len(weights)):
            weights[subset] *= likelihoods[target, subset]
        for candidate in range(priors.shape[1] - 1, -1, -1):
            half, inside, outside = 1 << candidate, 1e-150, 1e-150
            for subset in range(half):
                other = weights[np.uint64(half + subset)]
                inside, outside = inside + other, outside + weights[subset]
                weights[subset] += other
            odds[target, candidate] = inside / outside
