"""Finds the best cut of a node: the one with the least size-weighted fifth root of the variance.

A screen in single precision, with genes in the vector lanes, gives a lower bound on each gene's cost. Only
genes that the bound cannot rule out are then costed exactly, so the result is that of an exhaustive search.
"""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.elementary import FIFTH_ROOT_ERROR, fifth_root
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import (
    LANES,
    aligned_zeros,
    bits,
    full,
    greatest,
    larger,
    least,
    load,
    lowest_lane,
    padded,
    prefetch,
    smaller,
    store,
    to_float,
    where,
)
from localgrn.kernels.sorting import RUN, sort_lanes
from localgrn.kernels.standard import standardise

WEKA_TIE_MARGIN = 1e-6
WEKA_SMALLEST_GAP = 1e-10
TIE_MARGIN = 1e-9
"""Relative to the node's own cost."""
_MIX_A, _MIX_B = 0x2545F491, 0x5851F42D
"""Arbitrary odd constants. The sum of (level + A)(level + B) over a side hashes its set of targets."""
_FLOAT32_BITS = 23
_TINY, _HUGE = 1e-30, 1e30
"""The range of `fifth_root`."""
_ROUNDING_OF_COST = 2e-7
"""About two units in the last place of a single-precision cost near 1."""
_CHAIN_OF_TIES = 8
"""A later gene must win by a margin, so genes this many margins above the best can still steer the choice."""
_SAME_CUT_REACH = 0.1
"""Genes with one partition have nearly one bound, so a hash that matches further away is a collision."""


class Predictors(NamedTuple):
    """The genes that a tree may use, with their gaps filled."""

    values: Floats
    """Genes x samples."""
    keys: Ints
    """Samples x genes: each value's rank, shifted left to make room for the target."""
    scaled: Floats
    """Samples x genes, standardised."""
    spare_bits: int


def empty_predictors(n_genes: int, n_samples: int, n_ranks: int) -> Predictors:
    shape = (n_samples, padded(n_genes) | 16)  # An odd count of cache lines spreads the rows over the cache.
    keys, scaled = aligned_zeros(shape, np.int32), aligned_zeros(shape, np.float32)
    return Predictors(
        np.empty((n_genes, n_samples)), keys, scaled, min(31 - n_ranks.bit_length(), _FLOAT32_BITS)
    )


def tabulate(values: Floats, ranks: Ints) -> Predictors:
    n_genes, n_samples = values.shape
    table = empty_predictors(n_genes, n_samples, n_samples)
    table.keys[:, :n_genes] = (ranks << table.spare_bits).T
    table.scaled[:, :n_genes] = standardise(values).T
    return table._replace(values=np.ascontiguousarray(values))


class Screen(NamedTuple):
    """Scratch space. All but the first two have an entry for each gene."""

    keys: Ints
    levels: Ints
    """The node's targets, rounded to fit the spare bits."""
    bound: Floats
    runner_up: Floats
    """The bound of the gene's second-best cut."""
    cut: Ints
    """The last key to the left of the best cut."""
    partition: Ints
    """A hash of the two sets of targets that the best cut makes."""
    affinity: Floats


def new_screen(predictors: Predictors) -> Screen:
    n_samples, width = predictors.keys.shape
    return Screen(
        aligned_zeros(((n_samples + RUN) * LANES,), np.int32),
        np.zeros(n_samples, np.int32),
        *(aligned_zeros((width,), kind) for kind in (np.float32, np.float32, np.int32, np.int32, np.float32)),
    )


@helper
def mean_and_variance(y: Floats, samples: Ints) -> tuple[float, float]:
    origin = y[samples[0]]  # Equal values then give a variance of exactly 0.
    mean = squares = 0.0
    for sample in samples:
        mean += y[sample] - origin
    mean /= len(samples)
    for sample in samples:
        squares += (y[sample] - origin - mean) ** 2
    return origin + mean, squares / len(samples)


@inlined
def _smallest_side(n: int) -> int:
    """M5' leaves more than a fifth of a node's samples on each side."""
    return max(1, n // 5) + 1


@helper
def _screen(predictors: Predictors, y: Floats, samples: Ints, variance: float, screen: Screen) -> None:
    """Bound each gene's cost from below, in units of the node's own."""
    n = len(samples)
    low = high = y[samples[0]]
    for sample in samples:
        low, high = min(low, y[sample]), max(high, y[sample])
    mask = (1 << predictors.spare_bits) - 1
    per_unit = mask / (high - low)
    level_sum = whole = 0
    for place in range(n):
        level = int((y[samples[place]] - low) * per_unit + 0.5)
        screen.levels[place] = level
        level_sum += level
        whole += (level + _MIX_A) * (level + _MIX_B)
    step = 1 / (per_unit * math.sqrt(variance))
    centre = level_sum / n
    all_squares = 0.0
    for place in range(n):
        all_squares += ((screen.levels[place] - centre) * step) ** 2
    # The cost is sum(size * variance ** 0.2) / n over the two sides, and rises with each variance. So it is
    # bounded from below if `slack` covers all that a computed variance can exceed the true one by.
    # - In these units the node has variance 1. A side has over a fifth of the samples, so its mean square is
    #   below 5 and its deviation s below sqrt(5).
    # - Rounding to levels moves each target by at most step / 2, and so s by at most that. The variance then
    #   rises by at most s * step + step ** 2 / 4, which is below 3 * step for any step up to 3.
    # - With u = 2 ** -24, the few operations that turn sums below 5 into a variance add about 13 * 5u = 4e-6.
    # - Each running sum takes up to n roundings. They add like a random walk, to 2 * 5u * sqrt(n) = 6e-7 * sqrt(n)
    #   for the two sums. Only this term is a typical size rather than a worst case.
    # The error of `fifth_root` is taken off at the end.
    slack = 3 * step + 4e-6 + 6e-7 * math.sqrt(n)
    first = _smallest_side(n)
    keys, table, width = screen.keys, predictors.keys, predictors.keys.shape[1]

    for gene in range(0, len(predictors.values), LANES):
        for place in range(n):
            start = samples[place] * width + gene
            prefetch(table, start + 2 * LANES)
            store(keys, place * LANES, load(table, start) | screen.levels[place])
        sort_lanes(keys, n)
        sums = squares = full(screen.bound, 0.0)
        best = second = full(screen.bound, np.inf)
        hashed = best_hash = best_key = full(keys, 0)
        for left in range(1, n - first + 1):
            key = load(keys, (left - 1) * LANES)
            levels = key & mask
            value = (to_float(levels) - centre) * step
            sums += value
            squares += value * value
            hashed += (levels + _MIX_A) * (levels + _MIX_B)
            if left < first:
                continue
            per_left, per_right = np.float32(1) / np.float32(left), np.float32(1) / np.float32(n - left)
            squared_sum = sums * sums
            left_variance = (squares - squared_sum * per_left) * per_left - slack
            right_variance = (all_squares - squares - squared_sum * per_right) * per_right - slack
            cost = fifth_root(larger(left_variance, _TINY)) * np.float32(left)
            cost += fifth_root(larger(right_variance, _TINY)) * np.float32(n - left)
            cost = where(load(keys, left * LANES) > (key | mask), cost, np.inf)
            better = cost < best
            second = smaller(second, larger(cost, best))
            best = smaller(cost, best)
            best_hash, best_key = where(better, hashed, best_hash), where(better, key, best_key)
        store(screen.bound, gene, best * ((1 - FIFTH_ROOT_ERROR) / n))
        store(screen.runner_up, gene, second * ((1 - FIFTH_ROOT_ERROR) / n))
        store(screen.cut, gene, best_key | mask)
        store(screen.partition, gene, smaller(best_hash, whole - best_hash))


@helper
def _cost_of_cut(
    predictors: Predictors, y: Floats, samples: Ints, gene: int, last_key: int, gap: float
) -> tuple[float, float]:
    """The exact cost and threshold of the cut after `last_key`."""
    x = predictors.values[gene]
    left, lower, upper, origin_left, origin_right = 0, -np.inf, np.inf, 0.0, 0.0
    for sample in samples:
        goes_left = predictors.keys[sample, gene] <= last_key
        left += goes_left
        lower = max(lower, x[sample] if goes_left else -np.inf)
        upper = min(upper, np.inf if goes_left else x[sample])
        origin_left = y[sample] if goes_left else origin_left
        origin_right = origin_right if goes_left else y[sample]
    if upper - lower < gap:
        return np.inf, 0.0
    sum_left = sum_right = squares_left = squares_right = 0.0
    for sample in samples:
        goes_left = x[sample] <= lower
        to_left, to_right = (
            (y[sample] - origin_left) * goes_left,
            (y[sample] - origin_right) * (not goes_left),
        )
        sum_left, squares_left = sum_left + to_left, squares_left + to_left * to_left
        sum_right, squares_right = sum_right + to_right, squares_right + to_right * to_right
    cost = _side_cost(sum_left, squares_left, left) + _side_cost(
        sum_right, squares_right, len(samples) - left
    )
    middle = (lower + upper) / 2
    return cost / len(samples), middle if middle < upper else lower


@inlined
def _side_cost(total: float, squares: float, size: int) -> float:
    return size * math.pow(max(squares - total * total / size, 0.0) / size, 0.2)


@helper
def _best_cut_of_gene(
    predictors: Predictors, y: Floats, samples: Ints, gene: int, gap: float, keys: Ints
) -> int:
    """Try every cut of one gene in double precision. Returns the last key on the left, or -1."""
    n = len(samples)
    for place in range(n):
        keys[place * LANES] = predictors.keys[samples[place], gene]
    sort_lanes(keys, n)
    # Lane 0 now lists the keys in order. Find each sample's place there, and note it in lane 1.
    # Lane 2 counts the places of each run of equal keys that are taken.
    for place in range(n):
        keys[place * LANES + 2] = 0
    for sample in samples:
        low, high = 0, n
        while low < high:
            middle = (low + high) >> 1
            low, high = (
                (middle + 1, high) if keys[middle * LANES] < predictors.keys[sample, gene] else (low, middle)
            )
        keys[(low + keys[low * LANES + 2]) * LANES + 1] = sample
        keys[low * LANES + 2] += 1
    origin_left, origin_right = y[keys[1]], y[keys[(n - 1) * LANES + 1]]
    first = _smallest_side(n)
    sum_left = sum_right = squares_left = squares_right = 0.0
    for sample in samples:
        sum_right, squares_right = (
            sum_right + y[sample] - origin_right,
            squares_right + (y[sample] - origin_right) ** 2,
        )
    best, best_key = np.inf, -1
    for left in range(1, n - first + 1):
        sample, following = keys[(left - 1) * LANES + 1], keys[left * LANES + 1]
        sum_left, squares_left = (
            sum_left + y[sample] - origin_left,
            squares_left + (y[sample] - origin_left) ** 2,
        )
        sum_right, squares_right = (
            sum_right - y[sample] + origin_right,
            squares_right - (y[sample] - origin_right) ** 2,
        )
        distance = predictors.values[gene, following] - predictors.values[gene, sample]
        if left >= first and distance > 0 and distance >= gap:
            cost = _side_cost(sum_left, squares_left, left) + _side_cost(sum_right, squares_right, n - left)
            if cost < best * (1 - 1e-12):
                best, best_key = cost, keys[(left - 1) * LANES]
    return best_key


@helper
def _exact(
    predictors: Predictors, y: Floats, samples: Ints, gene: int, unit: float, gap: float, screen: Screen
) -> tuple[float, float]:
    """A gene's least cost, in the node's units, and the threshold that gives it."""
    cost, threshold = _cost_of_cut(predictors, y, samples, gene, screen.cut[gene], gap)
    if screen.runner_up[gene] * unit <= cost:
        last_key = _best_cut_of_gene(predictors, y, samples, gene, gap, screen.keys)
        if last_key >= 0:
            cost, threshold = _cost_of_cut(predictors, y, samples, gene, last_key, gap)
    return cost / unit, threshold


@helper
def measure_affinity(predictors: Predictors, y: Floats, samples: Ints, screen: Screen) -> None:
    """Note each gene's squared r with the target, up to a common factor, which breaks the tree's ties."""
    table, width = predictors.scaled, predictors.scaled.shape[1]
    mean, variance = mean_and_variance(y, samples)
    scale = 1 / math.sqrt(variance)
    for gene in range(0, width, LANES):
        store(screen.affinity, gene, full(table, 0.0))
    for sample in samples:
        weight = np.float32((y[sample] - mean) * scale)
        for gene in range(0, width, LANES):
            store(
                screen.affinity,
                gene,
                load(screen.affinity, gene) + load(table, sample * width + gene) * weight,
            )
    for gene in range(0, width, LANES):
        store(screen.affinity, gene, load(screen.affinity, gene) * load(screen.affinity, gene))


@helper
def _closest_of_tied(n_genes: int, winner: int, screen: Screen) -> int:
    """Among the genes that cut the node as `winner` does, the one most correlated with the target."""
    partition, limit, best = screen.partition[winner], screen.bound[winner] + _SAME_CUT_REACH, -1.0
    for gene in range(0, n_genes, LANES):
        tied = (load(screen.partition, gene) == partition) & (load(screen.bound, gene) <= limit)
        affinity = where(tied, load(screen.affinity, gene), -1.0)
        if bits(affinity > best) != 0:
            best = greatest(affinity)
            winner = gene + lowest_lane(bits(affinity == best))
    return winner


@helper
def best_split(
    predictors: Predictors,
    y: Floats,
    samples: Ints,
    variance: float,
    excluded: int,
    paper: bool,
    screen: Screen,
) -> tuple[int, float]:
    """The splitting gene (-1 if none offers a cut) and its threshold. `excluded` is the target's own row."""
    _screen(predictors, y, samples, variance, screen)
    if excluded >= 0:
        screen.bound[excluded] = np.inf
    n_genes = len(predictors.values)
    lowest = full(screen.bound, np.inf)
    for start in range(0, n_genes, LANES):
        lowest = smaller(lowest, load(screen.bound, start))
    floor = least(lowest)
    if floor == np.inf:
        return -1, 0.0
    start = 0
    while bits(load(screen.bound, start) == floor) == 0:
        start += LANES
    favourite = start + lowest_lane(bits(load(screen.bound, start) == floor))
    unit = math.pow(variance, 0.2)
    gap, margin = (WEKA_SMALLEST_GAP, WEKA_TIE_MARGIN / unit) if paper else (0.0, TIE_MARGIN)
    favourite_cost, favourite_threshold = _exact(predictors, y, samples, favourite, unit, gap, screen)
    limit = min(favourite_cost + _CHAIN_OF_TIES * margin + _ROUNDING_OF_COST, _HUGE)

    winner, best, threshold = -1, np.inf, 0.0
    plain = False  # Whether the winner's cut is sure to be the one that the screen hashed.
    for start in range(0, n_genes, LANES):
        flags = bits(load(screen.bound, start) <= limit)
        while flags != 0:
            if plain:  # A gene that can only repeat the winner's partition cannot beat it.
                repeats = load(screen.partition, start) == screen.partition[winner]
                flags &= ~bits(repeats & (load(screen.runner_up, start) > limit))
                if flags == 0:
                    break
            gene = start + lowest_lane(flags)
            flags &= flags - 1
            cost, cut = favourite_cost, favourite_threshold
            if gene != favourite:
                cost, cut = _exact(predictors, y, samples, gene, unit, gap, screen)
            if cost < best - margin:
                winner, best, threshold, plain = gene, cost, cut, screen.runner_up[gene] > limit
            elif winner >= 0 and not paper:  # Mark a tie by sharing the winner's hash.
                tie = cost <= best + margin
                screen.partition[gene] = screen.partition[winner] + (0 if tie else 1)
    if paper or winner < 0:
        return winner, threshold
    chosen = _closest_of_tied(n_genes, winner, screen)
    if chosen != winner:
        cost, cut = _exact(predictors, y, samples, chosen, unit, gap, screen)
        if cost <= best + margin:
            return chosen, cut
    return winner, threshold
