"""Expectation-maximisation for Gaussian mixtures of one or two genes, with samples in the vector lanes.

The scratch array's type sets the precision. It has a row for each of: x, y (zeros for one gene), a mask that
is 1 at each sample, the mixture's density or its inverse, and each component's density.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from localgrn.core.arrays import Floats
from localgrn.kernels.elementary import exp2, log2
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import aligned_zeros, full, lanes, load, padded, store, total

MOST_COMPONENTS = 9
X, Y, MASK, TOTAL, DENSITY = range(5)
"""Rows of the scratch array."""
SIZE, MEAN_X, MEAN_Y, XX, XY, YY = range(6)
"""Columns of a mixture, which has a row for each component."""
PAIR, ONE_GENE, EQUAL_VARIANCE = range(3)
"""Kinds of model."""
UNIT_DENSITY = 1 / (2 * math.pi)
"""The variance at which y = 0 has density 1, and so drops out of a one-gene model."""
_EPSILON = float(np.finfo(np.float64).eps)
_ROUNDING = 1e-13
_HALF_LOG2_E = 0.5 / math.log(2)


class Settings(NamedTuple):
    ridge: float
    """Above 0, a covariance is (scatter + ridge I) / (size + 1)."""
    relative_tolerance: float
    absolute_tolerance: float
    patience: float
    """Give up when this many more steps like the last would not reach the likelihood that is needed."""
    most_steps: int
    most_components: int


def new_scratch(n_samples: int, precision: DTypeLike) -> Floats:
    return aligned_zeros((DENSITY + MOST_COMPONENTS, padded(n_samples)), precision)


def new_mixtures(count: int) -> Floats:
    return np.zeros((count, MOST_COMPONENTS, 6))


@inlined
def n_parameters(kind: int, components: int) -> int:
    if kind == PAIR:
        return 6 * components - 1
    return 3 * components - 1 if kind == ONE_GENE else 2 * components


@inlined
def copy_mixture(origin: Floats, destination: Floats, components: int) -> None:
    for component in range(components):
        for column in range(6):
            destination[component, column] = origin[component, column]


@helper
def take_shared(x: Floats, y: Floats, complete: bool, work: Floats) -> int:
    """Put the samples that have both values in the scratch array, and count them."""
    n = 0
    if complete:
        n = len(x)
        for sample in range(n):
            work[X, sample], work[Y, sample], work[MASK, sample] = x[sample], y[sample], 1
    else:
        for sample in range(len(x)):
            work[X, n], work[Y, n], work[MASK, n] = x[sample], y[sample], 1
            n += not np.isnan(x[sample] + y[sample])
    for sample in range(n, (n + 15) & -16):
        work[X, sample] = work[Y, sample] = work[MASK, sample] = 0
    return n


@inlined
def expect(work: Floats, n: int, mixture: Floats, components: int) -> float:
    """Fill in the densities and the inverse of their sum. Returns the log-likelihood."""
    width, step = work.shape[1], lanes(work)
    mass = 0.0
    for component in range(components):
        mass += mixture[component, SIZE]
    for component in range(components):
        size, mean_x, mean_y, xx, xy, yy = row_of(mixture, component)
        slope = xy / xx
        scale_x, scale_y = math.sqrt(_HALF_LOG2_E / xx), math.sqrt(_HALF_LOG2_E / (yy - slope * xy))
        height = size / mass * scale_x * scale_y * (UNIT_DENSITY / _HALF_LOG2_E)
        for at in range(0, n, step):
            dx = load(work, X * width + at) - mean_x
            u, v = dx * scale_x, (load(work, Y * width + at) - mean_y - dx * slope) * scale_y
            density = exp2(0.0 - u * u - v * v) * height
            store(work, (DENSITY + component) * width + at, density)
            store(
                work, TOTAL * width + at, density + load(work, TOTAL * width + at) if component else density
            )
    logs = full(work, 0.0)
    for at in range(0, n, step):
        density, mask = load(work, TOTAL * width + at), load(work, MASK * width + at)
        logs += log2(density) * mask
        store(work, TOTAL * width + at, mask / density)
    return float(total(logs) * math.log(2))


@inlined
def row_of(mixture: Floats, component: int) -> tuple[float, float, float, float, float, float]:
    return (
        mixture[component, SIZE],
        mixture[component, MEAN_X],
        mixture[component, MEAN_Y],
        mixture[component, XX],
        mixture[component, XY],
        mixture[component, YY],
    )


@inlined
def set_row(mixture: Floats, component: int, row: tuple[float, float, float, float, float, float]) -> None:
    for column in range(6):
        mixture[component, column] = row[column]


@helper
def maximise(work: Floats, n: int, mixture: Floats, components: int, kind: int, ridge: float) -> bool:
    """Re-estimate the mixture from the densities. False: a component has emptied, so the fit is void."""
    width, step = work.shape[1], lanes(work)
    pooled = mass = 0.0
    for component in range(components):
        # Moments about the old mean lose no digits when the component is narrow.
        mean_x, mean_y = mixture[component, MEAN_X], mixture[component, MEAN_Y]
        sizes = sum_x = sum_y = sum_xx = sum_xy = sum_yy = full(work, 0.0)
        for at in range(0, n, step):
            share = load(work, (DENSITY + component) * width + at) * load(work, TOTAL * width + at)
            dx, dy = load(work, X * width + at) - mean_x, load(work, Y * width + at) - mean_y
            share_x, share_y = share * dx, share * dy
            sizes, sum_x, sum_y = sizes + share, sum_x + share_x, sum_y + share_y
            sum_xx, sum_xy, sum_yy = sum_xx + share_x * dx, sum_xy + share_x * dy, sum_yy + share_y * dy
        size = np.float64(total(sizes))
        if not size > math.sqrt(_EPSILON):
            return False
        inverse, shrink = 1 / size, 1 / (size + (ridge > 0))
        shift_x, shift_y = total(sum_x) * inverse, total(sum_y) * inverse
        xx = (total(sum_xx) - size * shift_x * shift_x + ridge) * shrink
        xy = (total(sum_xy) - size * shift_x * shift_y) * shrink
        yy = (total(sum_yy) - size * shift_y * shift_y + ridge) * shrink if kind == PAIR else UNIT_DENSITY
        set_row(mixture, component, (size, mean_x + shift_x, mean_y + shift_y, xx, xy, yy))
        pooled, mass = pooled + size * xx, mass + size
    if kind == EQUAL_VARIANCE:
        for component in range(components):
            mixture[component, XX] = pooled / mass
    return True


@inlined
def _collapsed(mixture: Floats, components: int, kind: int) -> bool:
    """Whether a covariance is singular to working precision, by mclust's test on its Cholesky factor."""
    for component in range(components):
        _, _, _, xx, xy, yy = row_of(mixture, component)
        rest = yy - xy * xy / xx
        if not (xx > _EPSILON and rest > _ROUNDING * yy):
            return True
        if kind == PAIR and min(xx, rest) <= _EPSILON * (1 + math.sqrt(max(xx, rest))) ** 2:
            return True
    return False


@helper
def converge(
    work: Floats, n: int, mixture: Floats, components: int, kind: int, settings: Settings, needed: float
) -> float:
    """Improve the mixture in place. Returns its log-likelihood, or minus infinity for a void fit."""
    previous = -np.inf
    for remaining in range(settings.most_steps, -1, -1):
        if settings.ridge == 0 and _collapsed(mixture, components, kind):
            break
        likelihood = expect(work, n, mixture, components)
        gain = likelihood - previous
        tolerance = settings.absolute_tolerance + settings.relative_tolerance * (1 + abs(likelihood))
        if abs(gain) < tolerance or likelihood + settings.patience * gain < needed or remaining == 0:
            return likelihood
        if not maximise(work, n, mixture, components, kind, settings.ridge):
            break
        previous = likelihood
    return -np.inf


@helper
def fit_gaussian(work: Floats, n: int, mixture: Floats, ridge: float) -> tuple[float, float]:
    """One component, in closed form. Returns its log-likelihood, and that of the two genes taken apart."""
    width = work.shape[1]
    for at in range(0, n, lanes(work)):
        store(work, DENSITY * width + at, full(work, 1.0))
        store(work, TOTAL * width + at, load(work, MASK * width + at))
    mixture[0, MEAN_X] = mixture[0, MEAN_Y] = 0.0
    maximise(work, n, mixture, 1, PAIR, ridge)
    _, _, _, xx, xy, yy = row_of(mixture, 0)
    joint = max(
        xx * yy - xy * xy, ridge * (xx + yy - ridge / (n + 1)) / (n + 1)
    )  # Rounding aside, it is no less.
    return _likelihood(n, joint, xx + yy, ridge), _likelihood(n, xx * yy, xx + yy, ridge)


@inlined
def _likelihood(n: int, determinant: float, trace: float, ridge: float) -> float:
    distances = 2 * (n + 1) - ridge * trace / determinant
    return -0.5 * (n * math.log(determinant / UNIT_DENSITY**2) + distances)
