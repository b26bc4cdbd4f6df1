"""What can be said of a pair apart from any context: it holds throughout, lies only between clusters, or neither."""

import math

from localgrn.core.arrays import Floats
from localgrn.core.contexts import MAY_BE_BETWEEN, ONLY_BETWEEN, OPPOSITE_INSIDE, THROUGHOUT, VISIBLE
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.lines import Line, correlation, difference, residual_variance, slope, strength, turned
from localgrn.kernels.simd import LANES, full, load, total, where

FEWEST_SAMPLES = 20
RELATED = 2.33
"""The z-score of a relation in all samples."""
_IN_ONE_CLUSTER = 3.0
_BROAD_SHARE, _BROAD_SIZE = 0.25, 15
_NO_SLOPE = 0.1
"""A correlation inside clusters that is as good as none, however sure."""


@helper
def overall_z(x: Floats, y: Floats) -> float:
    """Of normal scores' products against their own spread, so k strays alone cannot give more than the root of k."""
    sums = squares = full(x, 0.0)
    for at in range(0, len(x), LANES):
        product = load(x, at) * load(y, at)
        product = where(product == product, product, 0.0)
        sums, squares = sums + product, squares + product * product
    return float(total(sums) / math.sqrt(max(total(squares), 1e-9)))


@helper
def unseen_side(first: Line, second: Line, sign: int) -> int:
    """1 or -1 if the first or the second side does not bear out an overall relation of this sign; else 0.

    A broad side must show it, and more clearly if it also seems to differ. A small one must only not contradict it.
    """
    least = -_IN_ONE_CLUSTER
    if min(first.size, second.size) >= max(_BROAD_SIZE, _BROAD_SHARE * (first.size + second.size)):
        least = VISIBLE if abs(difference(first, second)) >= VISIBLE else 1.0
    a, b = sign * strength(first), sign * strength(second)
    return 0 if min(a, b) >= least else 1 if a < b else -1


@inlined
def joined(first: Line, second: Line) -> Line:
    """Two groups with one slope, but each about its own centre. The second's mean costs a sample."""
    size = first.size + second.size - (min(first.size, second.size) > 0)
    return Line(size, 0.0, 0.0, first.xx + second.xx, first.xy + second.xy, first.yy + second.yy)


@inlined
def own_z(cluster: Line) -> float:
    return abs(strength(cluster)) * (abs(correlation(cluster)) >= 2 * _NO_SLOPE)


@inlined
def _is_flatter(within: Line, whole: Line) -> bool:
    error = math.sqrt(residual_variance(within) / max(within.xx, 1e-9))
    return (1 - slope(within) / slope(whole)) * abs(slope(whole)) >= VISIBLE * error


@helper
def judge_clusters(within: Line, whole: Line, strongest: float) -> int:
    """Whether the relation is left inside the clusters, which `within` joins. `strongest` is any one's largest |z|."""
    sign = math.copysign(1.0, whole.xy)
    r, z = sign * correlation(within), sign * strength(within)
    if r >= abs(correlation(whole)) / 2 or (z >= VISIBLE and r >= _NO_SLOPE):
        return THROUGHOUT
    if z <= -RELATED and r <= -2 * _NO_SLOPE:
        return OPPOSITE_INSIDE
    is_flat = (
        strongest < _IN_ONE_CLUSTER
        and _is_flatter(within, whole)
        and _is_flatter(turned(within), turned(whole))
    )
    return ONLY_BETWEEN if is_flat else MAY_BE_BETWEEN
