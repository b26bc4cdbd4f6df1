"""The test of one context: does a pair hold on one side, and not, or the other way, on the other?

The z-score compares the sides' correlations, of the values and of normal scores taken within each side. So a
difference in means or spreads counts for nothing, and strays for little. Correlations also differ for reasons that
are no context, which the other checks rule out.
"""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import FEWEST_IN_CONTEXT, LEAST_R, VISIBLE, smallest_context
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.lines import (
    Line,
    correlation,
    difference,
    discount,
    line,
    residual_variance,
    slope,
    strength,
    sure_difference,
    tails,
    turned,
)
from localgrn.kernels.simd import LANES, full, load, store, total, where

MOST_COVARIATES = 3
SHARED, MAIN, OTHER, X_CENTRED, Y_CENTRED, X_RANKED, Y_RANKED, COVARIATES = range(8)
"""Rows of the scratch array. MAIN and OTHER mark the sides."""
_TERMS = COVARIATES + MOST_COVARIATES
SCRATCH_ROWS = _TERMS + 8 + MOST_COVARIATES
MOST_R_ELSEWHERE = 0.3
HOLDS = 3.0
"""The z-score that the leading side needs by itself."""
_NARROW = 1 / 3
_ALONG = 0.5
"""In standard deviations."""
_CENTRING_SLACK, _RANKING_SLACK, _CURVE_SLACK = 0.5, 0.3, 1.5
"""Centring, ranking and fitting a curve blur a z-score, so it may exceed theirs by this much."""

fewest_on_a_side = inlined(smallest_context)


class Gene(NamedTuple):
    values: Floats
    order: Ints
    """Its samples from the lowest to the highest."""
    through: Ints
    """For each sample, how many are lower or equal; 0 at a gap."""


class Outcome(NamedTuple):
    z: float
    """Of the difference; 0 if this is no context."""
    main_z: float
    """Of the leading side's correlation, with its sign."""
    opposite_z: float
    """Of the other side's, if that is clearly of the other sign; else 0."""


NO_CONTEXT = Outcome(0.0, 0.0, 0.0)


@inlined
def leads(first: Line, second: Line) -> bool:
    """Of two opposite relations the surer one leads, and otherwise the closer one."""
    a, b = correlation(first), correlation(second)
    return a * a * first.size >= b * b * second.size if a * b < 0 else abs(a) >= abs(b)


@inlined
def is_large(main: Line, other: Line) -> bool:
    r, elsewhere = abs(correlation(main)), correlation(other) * math.copysign(1.0, main.xy)
    return min(r, r - elsewhere) >= LEAST_R and elsewhere <= min(r / 2, MOST_R_ELSEWHERE)


@inlined
def _is_refuted(main: Line, other: Line) -> bool:
    """Where x hardly varies, its slope is too unsure to test. But were it y's cause, y would hardly vary either."""
    is_narrow = other.xx / other.size < _NARROW * main.xx / main.size
    return is_narrow and residual_variance(main) < _NARROW * residual_variance(other)


@helper
def screened(first: Line, second: Line, independence: float) -> float:
    """Fisher's z-score, or 0 where sizes, correlations or slopes rule out a context."""
    size = min(first.size, second.size)
    if size < fewest_on_a_side(first.size + second.size) or size * independence**2 < FEWEST_IN_CONTEXT - 1:
        return 0.0
    main, other = (first, second) if leads(first, second) else (second, first)
    if not is_large(main, other) or (slope(other) / slope(main) > 0.5 and not _is_refuted(main, other)):
        return 0.0
    return abs(difference(main, other)) * independence


@inlined
def lies_along(first: Line, second: Line) -> bool:
    """Whether the two sides are a low and a high stretch of the one relation, which may flatten at either end."""
    sign = math.copysign(1.0, (first if leads(first, second) else second).xy)
    dx, dy = first.mean_x - second.mean_x, first.mean_y - second.mean_y
    return sign * dx * dy >= _ALONG**2


@helper
def mark_sides(group: Floats, known: Floats, inside_leads: bool, work: Floats) -> None:
    inside, outside = (work[MAIN], work[OTHER]) if inside_leads else (work[OTHER], work[MAIN])
    for at in range(0, len(group), LANES):
        present, member = load(work[SHARED], at) * load(known, at), load(group, at)
        store(inside, at, present * member)
        store(outside, at, present - present * member)


@helper
def _rank_within(gene: Gene, quantiles: Floats, sizes: tuple[float, float], work: Floats, row: int) -> None:
    """Normal scores within each side. Ties share theirs."""
    steps = (len(quantiles) - 1) / sizes[0], (len(quantiles) - 1) / sizes[1]
    start, below_main, below_other = 0, 0.0, 0.0
    for _ in range(len(gene.order)):
        end = gene.through[gene.order[min(start, len(gene.order) - 1)]]
        if end <= start:
            break
        tied_main = tied_other = 0.0
        for place in range(start, end):
            tied_main += work[MAIN, gene.order[place]]
            tied_other += work[OTHER, gene.order[place]]
        in_main = quantiles[int((below_main + tied_main / 2) * steps[0])]
        in_other = quantiles[int((below_other + tied_other / 2) * steps[1])]
        for place in range(start, end):
            sample = gene.order[place]
            work[row, sample] = in_main * work[MAIN, sample] + in_other * work[OTHER, sample]
        start, below_main, below_other = end, below_main + tied_main, below_other + tied_other


@inlined
def _as_if_continuous(fit: Line) -> Line:
    """A few ranks can agree perfectly by chance, which Fisher's z would take for certainty."""
    return Line(fit.size, fit.mean_x, fit.mean_y, fit.xx, fit.xy * (1 - 5 / (fit.size * fit.size)), fit.yy)


@inlined
def _dot(first: Floats, second: Floats) -> float:
    sums = full(first, 0.0)
    for at in range(0, len(first), LANES):
        sums += load(first, at) * load(second, at)
    return float(total(sums))


@helper
def _beyond_a_curve(x: Floats, y: Floats, main: Line, other: Line, n_covariates: int, work: Floats) -> float:
    """The z-score at which the slopes differ beyond a shared curve and the covariates; 0 if those explain half of it.

    A floor or a saturating curve is flatter on one side, and so is any relation in samples picked by a common cause.
    """
    knot, width = (main.mean_x + other.mean_x) / 2, len(x)
    interaction = _TERMS + 6 + n_covariates
    for at in range(0, width, LANES):
        first, second = load(work[MAIN], at), load(work[OTHER], at)
        present = first + second
        a, b = where(present > 0.0, load(x, at) - knot, 0.0), where(present > 0.0, load(y, at), 0.0)
        for row, term in enumerate((first, second, a, where(a > 0.0, a, 0.0), a * a, a * a * a)):
            store(work, (_TERMS + row) * width + at, term)
        for row in range(n_covariates):
            store(work[_TERMS + 6 + row], at, load(work[COVARIATES + row], at) * present)
        store(work[interaction], at, a * first)
        store(work[interaction + 1], at, b)
    change = length = 0.0
    for basis in range(_TERMS, interaction + 1):
        length = max(_dot(work[basis], work[basis]), 1e-2)
        for row in range(basis + 1, interaction + 2):
            change = _dot(work[row], work[basis]) / length
            for at in range(0, width, LANES):
                store(work[row], at, load(work[row], at) - load(work[basis], at) * change)
    for at in range(0, width, LANES):
        store(work[interaction], at, load(work[interaction], at) * load(work[interaction + 1], at))
    size = main.size + other.size
    error = (
        math.sqrt(_dot(work[interaction], work[interaction]) * size / max(size - 7 - n_covariates, 1))
        / length
    )
    is_left = length > 1e-2 and min(change / slope(main), change / (slope(main) - slope(other))) >= 0.5
    return abs(change) / error if is_left else 0.0


@helper
def compare_sides(
    x: Gene, y: Gene, n_covariates: int, centred: bool, one_way: bool, quantiles: Floats, work: Floats
) -> Outcome:
    """Test the marked sides. If `centred`, the context must also show in the rows that lack the clusters' means."""
    main, other = line(x.values, y.values, work[MAIN]), line(x.values, y.values, work[OTHER])
    sign, most = math.copysign(1.0, main.xy), np.inf
    # Either gene may be the cause, and one line fits both sides only if the effect is regressed on the cause.
    forward = one_way or not _is_refuted(main, other)
    backward = not forward or not (one_way or _is_refuted(turned(main), turned(other)))
    if backward and slope(turned(other)) / slope(turned(main)) > 0.5:
        return NO_CONTEXT
    if centred:
        xs, ys = work[X_CENTRED], work[Y_CENTRED]
        inner, outer = line(xs, ys, work[MAIN]), line(xs, ys, work[OTHER])
        most = min(sign * difference(inner, outer), sign * strength(inner) + 1) + _CENTRING_SLACK
        if most < HOLDS or sign * correlation(inner) < abs(correlation(main)) / 2:
            return NO_CONTEXT
    curve_z = _beyond_a_curve(x.values, y.values, main, other, n_covariates, work) if forward else np.inf
    # A sharp reversal is no floor either way round, so one way will do.
    is_sharp = forward and -sign * correlation(other) >= 2 * LEAST_R
    if backward and (curve_z >= VISIBLE) != is_sharp:
        turned_z = _beyond_a_curve(y.values, x.values, turned(main), turned(other), n_covariates, work)
        curve_z = turned_z if is_sharp else min(curve_z, turned_z)
    if curve_z < VISIBLE:
        return NO_CONTEXT
    _rank_within(x, quantiles, (main.size, other.size), work, X_RANKED)
    _rank_within(y, quantiles, (main.size, other.size), work, Y_RANKED)
    xs, ys = work[X_RANKED], work[Y_RANKED]
    first, second = _as_if_continuous(line(xs, ys, work[MAIN])), _as_if_continuous(line(xs, ys, work[OTHER]))
    first_tails, second_tails = tails(xs, ys, work[MAIN], first), tails(xs, ys, work[OTHER], second)
    main_z, opposite_z = sign * strength(first) * discount(first_tails), -sign * strength(other)
    if main_z < HOLDS or not is_large(first, second):
        return NO_CONTEXT
    mean_tails = (first_tails * second.size + second_tails * first.size) / (first.size + second.size)
    by_ranks = sign * sure_difference(first, second)
    by_both = min((by_ranks + sign * sure_difference(main, other)) / 2, by_ranks + _RANKING_SLACK)
    z = min(by_both * discount(mean_tails), most, curve_z + _CURVE_SLACK)
    # The values' own r is what users see beside the label. Their ranks need only agree.
    is_opposite = opposite_z >= VISIBLE and -sign * correlation(other) >= LEAST_R
    is_opposite &= -sign * strength(second) * discount(second_tails) >= max(opposite_z / 2, 1.0)
    return Outcome(z, sign * main_z, opposite_z * is_opposite)
