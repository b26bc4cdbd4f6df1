"""Contexts from the components of a pair's mixture, fitted to its standardised values."""

import math

from localgrn.analysis.contexts.lines import (
    CLEAR,
    FLAT,
    LIKELY,
    NO_LINE,
    Line,
    contrast,
    pooled,
    residual_variance,
    slope,
    smallest_group,
    strength,
)
from localgrn.analysis.contexts.vocabulary import ABSENT, HOLDS, OPPOSITE
from localgrn.core.arrays import Floats, Ints
from localgrn.core.result import GLOBAL, LOCAL, REVERSING
from localgrn.kernels.jit import helper, inlined
from localgrn.methods.dbomm.em import Settings, row_of
from localgrn.methods.dbomm.growing import REGULARISED

MOST_GROUPS = 5
DOMINANT = 0.5
"""A reversing edge takes the sign of its overall correlation, if that is as strong as this."""
OFF_THE_LINE = 3.0
"""A component leaves the main one's line when its mean squared distance is this many times the main one's."""


def context_settings(n_samples: int) -> Settings:
    """A few broad groups are enough. Unlike normal scores, values can have a log-likelihood near 0."""
    return REGULARISED._replace(
        relative_tolerance=0.0,
        absolute_tolerance=max(0.1, 0.002 * n_samples),
        most_components=MOST_GROUPS,
    )


@inlined
def line_of(mixture: Floats, component: int, ridge: float) -> Line:
    """A component's sums. The ridge stays in y's, where it keeps a few collinear points from looking exact."""
    size, mean_x, mean_y, xx, xy, yy = row_of(mixture, component)
    return Line(size, mean_x, mean_y, max(xx * (size + 1) - ridge, 1e-6), xy * (size + 1), yy * (size + 1))


@inlined
def _distance_from(main: Line, line: Line) -> float:
    b = slope(main)
    offset = line.mean_y - main.mean_y - b * (line.mean_x - main.mean_x)
    return (line.yy - 2 * b * line.xy + b * b * line.xx) / line.size + offset * offset


@inlined
def _overall_r(mixture: Floats, components: int) -> float:
    total = products = 0.0
    for component in range(components):
        size, mean_x, mean_y, _, xy, _ = row_of(mixture, component)
        total, products = total + size, products + size * (xy + mean_x * mean_y)
    return products / total


@helper
def judge_components(
    mixture: Floats, components: int, n: int, ridge: float, roles: Ints
) -> tuple[int, Line, Line]:
    """Give each component its role. Returns the pattern, and the lines where the edge holds and is opposite."""
    main, best = NO_LINE, 0.0
    for component in range(components):
        line, roles[component] = line_of(mixture, component, ridge), HOLDS
        if line.size >= smallest_group(n) and strength(line) > best:
            main, best = line, strength(line)
    holding = opposite = absent = NO_LINE
    for component in range(components if best >= CLEAR else 0):
        line = line_of(mixture, component, ridge)
        if slope(line) / slope(main) >= FLAT or _distance_from(main, line) < OFF_THE_LINE * residual_variance(
            main
        ):
            holding = pooled(holding, line)
        elif slope(line) / slope(main) < 0 and strength(line) >= CLEAR:
            roles[component], opposite = OPPOSITE, pooled(opposite, line)
        else:
            roles[component], absent = ABSENT, pooled(absent, line)
    if opposite.size >= smallest_group(n):
        if _overall_r(mixture, components) * math.copysign(1.0, slope(holding)) > -DOMINANT:
            return REVERSING, holding, opposite
        for component in range(components):
            if roles[component] != ABSENT:
                roles[component] = HOLDS + OPPOSITE - roles[component]
        return REVERSING, opposite, holding
    rest = pooled(opposite, absent)
    local = rest.size >= 2 * smallest_group(n) and contrast(holding, rest) >= LIKELY
    for component in range(components):
        roles[component] = ABSENT if local and roles[component] != HOLDS else HOLDS
    return LOCAL if local else GLOBAL, holding, NO_LINE
