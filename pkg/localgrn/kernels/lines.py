"""The straight line through a group of samples, and how sure its correlation is.

Genes are standardised rows of padded length, with NaN in gaps. A group is a row of ones and zeros.
"""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import LANES, aligned_zeros, full, load, padded, total, where

FLAT = 1e-4
"""A gene does not vary in a group if it has less than this share of its variance there."""
MOST_R = 0.999
USUAL_TAILS = 1.25
"""Gaussian samples often give `tails` this high."""


class Line(NamedTuple):
    """A group's size and means, and its centred sums of products."""

    size: float
    mean_x: float
    mean_y: float
    xx: float
    xy: float
    yy: float


def as_rows(values: Floats, padding: float = np.nan) -> Floats:
    """In the form that these kernels take."""
    rows = aligned_zeros((len(values), padded(values.shape[1])), np.float32)
    rows[:, : values.shape[1]], rows[:, values.shape[1] :] = values, padding
    return rows


@inlined
def from_sums(size: float, x: float, y: float, xx: float, xy: float, yy: float) -> Line:
    mean_x, mean_y = x / max(size, 1.0), y / max(size, 1.0)
    return Line(size * 1.0, mean_x, mean_y, xx - x * mean_x, xy - x * mean_y, yy - y * mean_y)


@helper
def line(xs: Floats, ys: Floats, group: Floats) -> Line:
    n = x = y = xx = xy = yy = full(xs, 0.0)
    for at in range(0, len(xs), LANES):
        a, b = load(xs, at), load(ys, at)
        both = a + b == a + b
        weight = where(both, load(group, at), 0.0)
        a, b = where(both, a, 0.0) * weight, where(both, b, 0.0) * weight
        n, x, y, xx, xy, yy = n + weight, x + a, y + b, xx + a * a, xy + a * b, yy + b * b
    return from_sums(total(n), total(x), total(y), total(xx), total(xy), total(yy))


@inlined
def remainder(whole: Line, part: Line) -> Line:
    """The samples of `whole` that are not in `part`."""
    size = whole.size - part.size
    share = part.size / max(size, 1.0)
    dx, dy, weight = whole.mean_x - part.mean_x, whole.mean_y - part.mean_y, whole.size * share
    xx, xy, yy = whole.xx - part.xx, whole.xy - part.xy, whole.yy - part.yy
    x, y = whole.mean_x + share * dx, whole.mean_y + share * dy
    return Line(size, x, y, xx - weight * dx * dx, xy - weight * dx * dy, yy - weight * dy * dy)


@inlined
def turned(fit: Line) -> Line:
    """With x and y exchanged."""
    return Line(fit.size, fit.mean_y, fit.mean_x, fit.yy, fit.xy, fit.xx)


@inlined
def slope(fit: Line) -> float:
    return fit.xy / max(fit.xx, 1e-9)


@inlined
def residual_variance(fit: Line) -> float:
    return max(fit.yy - slope(fit) * fit.xy, 1e-6 * fit.yy, 1e-9) / max(fit.size - 2, 1e-9)


@inlined
def correlation(fit: Line) -> float:
    if min(fit.xx, fit.yy) <= FLAT * fit.size:
        return 0.0
    return min(max(fit.xy / math.sqrt(fit.xx * fit.yy), -MOST_R), MOST_R)


@inlined
def strength(fit: Line) -> float:
    """Fisher's z-score of the correlation against 0."""
    return math.atanh(correlation(fit)) * math.sqrt(max(fit.size - 3, 0.0))


@inlined
def difference(first: Line, second: Line) -> float:
    """Fisher's z-score of the first correlation against the second."""
    variance = 1 / max(first.size - 3, 1e-9) + 1 / max(second.size - 3, 1e-9)
    return (math.atanh(correlation(first)) - math.atanh(correlation(second))) / math.sqrt(variance)


@helper
def sure_difference(first: Line, second: Line) -> float:
    """`difference` by the likelihood ratio. Far out, Fisher's z overrates a small group."""
    gap = math.atanh(correlation(first)) - math.atanh(correlation(second))
    a, b, t = first.size - 2.5, second.size - 2.5, math.tanh(gap)
    # The common correlation lies where a tanh(own) = b tanh(gap - own).
    own = math.atanh(2 * b * t / (a + b + math.sqrt((a + b) ** 2 - 4 * a * b * t * t)))
    return math.copysign(
        math.sqrt(2 * (a * math.log(math.cosh(own)) + b * math.log(math.cosh(gap - own)))), gap
    )


@helper
def tails(xs: Floats, ys: Floats, group: Floats, fit: Line) -> float:
    """The sandwich variance of Fisher's z over its Gaussian one. It is high where a few samples carry r."""
    if min(fit.xx, fit.yy) <= FLAT * fit.size:
        return 1.0
    r, sums = correlation(fit), full(xs, 0.0)
    scale_x, scale_y = math.sqrt(fit.size / fit.xx), math.sqrt(fit.size / fit.yy)
    for at in range(0, len(xs), LANES):
        a, b = (load(xs, at) - fit.mean_x) * scale_x, (load(ys, at) - fit.mean_y) * scale_y
        influence = a * b - (a * a + b * b) * (r / 2)
        sums += where(influence == influence, influence * influence, 0.0) * load(group, at)
    return float(total(sums) / fit.size / (1 - r * r) ** 2)


@inlined
def discount(mean_tails: float) -> float:
    """What to multiply a z-score by."""
    return 1 / math.sqrt(max(mean_tails / USUAL_TAILS, 1.0))
