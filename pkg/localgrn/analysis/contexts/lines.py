"""A straight line through a group of samples, and the tests that compare two such lines."""

import math
from typing import NamedTuple

from localgrn.kernels.jit import inlined

CLEAR = 4.0
"""The z-score at which a slope, or a difference of slopes, counts. Groups are picked from many, so it is high."""
LIKELY = 3.0
"""The same for a second finding about groups that are already picked."""
FLAT = 0.25
"""The edge is absent where the slope is below this share of its slope where it holds."""


class Line(NamedTuple):
    """A group's size and means, and its centred sums of products."""

    size: float
    mean_x: float
    mean_y: float
    xx: float
    xy: float
    yy: float


NO_LINE = Line(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inlined
def smallest_group(n: float) -> float:
    return max(6.0, 0.05 * n)


@inlined
def slope(line: Line) -> float:
    return line.xy / max(line.xx, 1e-9)


@inlined
def residual_variance(line: Line) -> float:
    return max(line.yy - slope(line) * line.xy, 1e-6 * line.yy, 1e-9) / max(line.size - 2, 1e-9)


@inlined
def _as_z(t_squared: float, freedom: float) -> float:
    """Wallace's approximation of Student's t by a normal deviate."""
    return math.sqrt(freedom * math.log1p(t_squared / freedom)) if freedom > 0 else 0.0


@inlined
def strength(line: Line) -> float:
    """The z-score of the slope against 0."""
    return _as_z(slope(line) * line.xy / residual_variance(line), line.size - 2)


@inlined
def contrast(first: Line, second: Line) -> float:
    """The z-score of the difference between two slopes, with Welch's degrees of freedom."""
    a, b = residual_variance(first) / max(first.xx, 1e-9), residual_variance(second) / max(second.xx, 1e-9)
    freedom = (a + b) ** 2 / (a * a / max(first.size - 2, 1e-9) + b * b / max(second.size - 2, 1e-9))
    return _as_z((slope(first) - slope(second)) ** 2 / (a + b), freedom)


@inlined
def pooled(first: Line, second: Line) -> Line:
    """Two groups as one, with a common slope but each about its own centre."""
    size = first.size + second.size
    share = second.size / max(size, 1e-9)
    x, y = (
        first.mean_x + share * (second.mean_x - first.mean_x),
        first.mean_y + share * (second.mean_y - first.mean_y),
    )
    return Line(size, x, y, first.xx + second.xx, first.xy + second.xy, first.yy + second.yy)


@inlined
def gain_of_two(first: Line, second: Line) -> float:
    """Twice the log-likelihood that two lines gain over two parallel ones with equal noise."""
    both = pooled(first, second)
    apart = first.size * math.log(residual_variance(first)) + second.size * math.log(
        residual_variance(second)
    )
    return both.size * math.log(residual_variance(both)) - apart


@inlined
def remainder(whole: Line, part: Line) -> Line:
    """The samples of `whole` that are not in `part`."""
    size = whole.size - part.size
    share = part.size / max(size, 1.0)
    dx, dy, weight = whole.mean_x - part.mean_x, whole.mean_y - part.mean_y, whole.size * share
    xx, xy, yy = whole.xx - part.xx, whole.xy - part.xy, whole.yy - part.yy
    x, y = whole.mean_x + share * dx, whole.mean_y + share * dy
    return Line(size, x, y, xx - weight * dx * dx, xy - weight * dx * dy, yy - weight * dy * dy)
