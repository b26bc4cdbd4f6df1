"""The default fit: regularised mixtures of standardised data, grown by splitting the widest component."""

import math

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.jit import helper, inlined
from localgrn.methods.dbomm.em import (
    MOST_COMPONENTS,
    PAIR,
    SIZE,
    Settings,
    converge,
    copy_mixture,
    fit_gaussian,
    n_parameters,
    row_of,
    set_row,
)

REGULARISED = Settings(
    ridge=0.2,
    relative_tolerance=7e-4,
    absolute_tolerance=0.0,
    patience=5.0,
    most_steps=40,
    most_components=MOST_COMPONENTS,
)
SPLIT_OFFSET = 0.8
"""How far, in deviations along the long axis, the two halves move apart."""
CROSS_CORRELATION = 0.7
FAILURES_ALLOWED = 2
BEST, CURRENT, RIVAL = range(3)
"""The three mixtures of the scratch space."""


@inlined
def _long_axis(mixture: Floats, component: int) -> tuple[float, float, float]:
    """The largest variance of a component, and its direction."""
    _, _, _, xx, xy, yy = row_of(mixture, component)
    variance = (xx + yy) / 2 + math.sqrt((xx - yy) ** 2 / 4 + xy * xy)
    along_x, along_y = (variance - yy, xy) if xx >= yy else (xy, variance - xx)
    length = math.sqrt(along_x * along_x + along_y * along_y)
    return (variance, along_x / length, along_y / length) if length > 0 else (variance, 1.0, 0.0)


@helper
def _split_widest(mixture: Floats, components: int) -> None:
    widest, most = 0, 0.0
    for component in range(components):
        spread = mixture[component, SIZE] * _long_axis(mixture, component)[0]
        if spread > most:
            widest, most = component, spread
    variance, along_x, along_y = _long_axis(mixture, widest)
    size, mean_x, mean_y, xx, xy, yy = row_of(mixture, widest)
    dx, dy = SPLIT_OFFSET * math.sqrt(variance) * along_x, SPLIT_OFFSET * math.sqrt(variance) * along_y
    xx, xy, yy = xx - dx * dx, xy - dx * dy, yy - dy * dy
    set_row(mixture, widest, (size / 2, mean_x - dx, mean_y - dy, xx, xy, yy))
    set_row(mixture, components, (size / 2, mean_x + dx, mean_y + dy, xx, xy, yy))


@helper
def _cross(single: Floats, mixture: Floats) -> None:
    """Two components on one centre, tilted either way from the plain Gaussian. No split reaches this shape."""
    size, mean_x, mean_y, xx, xy, yy = row_of(single, 0)
    scale = math.sqrt(xx * yy)
    r = xy / scale
    for side in range(2):
        tilt = CROSS_CORRELATION * (2 * side - 1)
        set_row(mixture, side, (size / 2, mean_x, mean_y, xx, scale * (r + tilt) / (1 + r * tilt), yy))


@helper
def fit_by_growing(work: Floats, n: int, settings: Settings, mixtures: Floats) -> tuple[int, float, float]:
    """Leave the mixture with the best BIC in `mixtures[BEST]`.

    Returns its number of components, its log-likelihood, and that of two independent Gaussians.
    """
    best, current, rival = mixtures[BEST], mixtures[CURRENT], mixtures[RIVAL]
    single, apart = fit_gaussian(work, n, best, settings.ridge)
    copy_mixture(best, current, 1)
    chosen, best_likelihood, failures = 1, single, 0
    for components in range(2, settings.most_components + 1):
        needed = (
            best_likelihood + (n_parameters(PAIR, components) - n_parameters(PAIR, chosen)) * math.log(n) / 2
        )
        _split_widest(current, components - 1)
        likelihood = converge(work, n, current, components, PAIR, settings, needed)
        if components == 2:
            _cross(best, rival)
            crossed = converge(work, n, rival, components, PAIR, settings, max(needed, likelihood))
            if crossed > likelihood:
                likelihood = crossed
                copy_mixture(rival, current, components)
        failures += 1
        if likelihood > needed:
            chosen, best_likelihood, failures = components, likelihood, 0
            copy_mixture(current, best, components)
        if failures == FAILURES_ALLOWED or likelihood == -np.inf:
            break
    return chosen, best_likelihood, apart
