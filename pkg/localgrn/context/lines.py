"""A straight line through a group of samples, and the tests that compare two such lines."""

import math

from localgrn.kernels.jit import inlined

CLEAR = 4.0
"""The z-score at which a slope, or a difference of slopes, counts. Groups are picked from many, so it is high."""
LIKELY = 3.0
"""The same for a second finding about groups that are already picked."""
FLAT = 0.25
"""The edge is absent where the slope is below this share of its slope where it holds."""

Line = tuple[float, float, float, float, float, float]
"""A group's size, its two means, and its centred sums of xx, xy and yy."""


@inlined
def smallest_group(n: float) -> float:
    return max(6.0, 0.05 * n)


@inlined
def slope(line: Line) -> float:
    return line[4] / max(line[3], 1e-9)


@inlined
def residual_variance(line: Line) -> float:
    return max(line[5] - slope(line) * line[4], 1e-6 * line[5], 1e-9) / max(line[0] - 2, 1e-9)


@inlined
def _as_z(t_squared: float, freedom: float) -> float:
    """Wallace's approximation of Student's t by a normal deviate."""
    return math.sqrt(freedom * math.log1p(t_squared / freedom)) if freedom > 0 else 0.0


@inlined
def strength(line: Line) -> float:
    """The z-score of the slope against 0."""
    return _as_z(slope(line) * line[4] / residual_variance(line), line[0] - 2)


@inlined
def contrast(first: Line, second: Line) -> float:
    """The z-score of the difference between two slopes, with Welch's degrees of freedom."""
    a, b = residual_variance(first) / max(first[3], 1e-9), residual_variance(second) / max(second[3], 1e-9)
    freedom = (a + b) ** 2 / (a * a / max(first[0] - 2, 1e-9) + b * b / max(second[0] - 2, 1e-9))
    return _as_z((slope(first) - slope(second)) ** 2 / (a + b), freedom)


@inlined
def pooled(first: Line, second: Line) -> Line:
    """Two groups as one, with a common slope but each about its own centre."""
    size = first[0] + second[0]
    share = second[0] / max(size, 1e-9)
    x, y = first[1] + share * (second[1] - first[1]), first[2] + share * (second[2] - first[2])
    return size, x, y, first[3] + second[3], first[4] + second[4], first[5] + second[5]


@inlined
def gain_of_two(first: Line, second: Line) -> float:
    """Twice the log-likelihood that two lines gain over two parallel ones with equal noise."""
    both = pooled(first, second)
    apart = first[0] * math.log(residual_variance(first)) + second[0] * math.log(residual_variance(second))
    return both[0] * math.log(residual_variance(both)) - apart


@inlined
def remainder(whole: Line, part: Line) -> Line:
    """The samples of `whole` that are not in `part`."""
    size = whole[0] - part[0]
    share = part[0] / max(size, 1.0)
    dx, dy, weight = whole[1] - part[1], whole[2] - part[2], whole[0] * share
    xx, xy, yy = whole[3] - part[3], whole[4] - part[4], whole[5] - part[5]
    return (
        size,
        whole[1] + share * dx,
        whole[2] + share * dy,
        xx - weight * dx * dx,
        xy - weight * dx * dy,
        yy - weight * dy * dy,
    )
