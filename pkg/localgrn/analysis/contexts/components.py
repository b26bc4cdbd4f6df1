"""What a pair's own mixture shows, where no shared group or rule does: two clusters, or two crossing lines.

Its components are chosen by the very values that they would be compared on, so their correlations prove nothing.
Two lines are real if samples with about the same x lie on each, and few lie between them.
"""

import math

import numpy as np

from localgrn.analysis.contexts.contrast import MAIN, OTHER, SHARED, Gene
from localgrn.core.arrays import Floats
from localgrn.kernels.jit import helper, inlined, kernel
from localgrn.kernels.lines import Line, as_rows, correlation, residual_variance, slope
from localgrn.kernels.simd import LANES, full, load, total, where
from localgrn.kernels.standard import standardise
from localgrn.methods.dbomm.em import DENSITY, Settings, expect, new_mixtures, new_scratch, take_shared
from localgrn.methods.dbomm.growing import BEST, REGULARISED, fit_by_growing

_NEIGHBOURS = 12
_FORKED, _TWO_PEAKED = 3.0, 1.4


def mixture_settings(n_samples: int, most_components: int) -> Settings:
    """Unlike normal scores, values can have a log-likelihood near 0, so the tolerance is absolute."""
    tolerance = max(0.1, 0.002 * n_samples)
    return REGULARISED._replace(
        relative_tolerance=0.0, absolute_tolerance=tolerance, most_components=most_components
    )


def fit_mixture(pair: Floats, most_components: int) -> Floats:
    """A row for each component of two genes' mixture, in their own units: weight, means, xx, xy and yy."""
    n_samples, mixtures = pair.shape[1], new_mixtures(3)
    x, y = as_rows(standardise(pair))
    count = _fit_pair(
        x,
        y,
        n_samples,
        mixture_settings(n_samples, most_components),
        new_scratch(n_samples, np.float32),
        mixtures,
    )
    components, (mean_x, mean_y), (x, y) = (
        mixtures[BEST, :count],
        np.nanmean(pair, axis=1),
        np.nanstd(pair, axis=1),
    )
    return np.asarray(
        components * [1 / components[:, 0].sum(), x, y, x * x, x * y, y * y] + [0, mean_x, mean_y, 0, 0, 0]
    )


@helper
def _fit(
    x: Floats, y: Floats, n_samples: int, settings: Settings, scratch: Floats, mixtures: Floats
) -> tuple[int, int]:
    n = take_shared(x[:n_samples], y[:n_samples], False, scratch)
    return fit_by_growing(scratch, n, settings, mixtures)[0], n


@kernel
def _fit_pair(
    x: Floats, y: Floats, n_samples: int, settings: Settings, scratch: Floats, mixtures: Floats
) -> int:
    return _fit(x, y, n_samples, settings, scratch, mixtures)[0]


@helper
def _peakedness(x: Floats, y: Floats, whole: Line, along_x: float, along_y: float) -> float:
    """Kurtosis less the least that the skew allows, in one direction: 0 for two spikes, and 2 for a Gaussian."""
    second = third = fourth = full(x, 0.0)
    for at in range(0, len(x), LANES):
        along = (load(x, at) - whole.mean_x) * along_x + (load(y, at) - whole.mean_y) * along_y
        along = where(along == along, along, 0.0)
        square = along * along
        second, third, fourth = second + square, third + square * along, fourth + square * square
    variance = max(total(second) / whole.size, 1e-9)
    return float(
        total(fourth) / whole.size / variance**2 - (total(third) / whole.size) ** 2 / variance**3 - 1
    )


@helper
def is_worth_a_mixture(x: Floats, y: Floats, whole: Line) -> bool:
    """Either gene or the pair's long axis may have two peaks, or the scatter about the line grows towards its ends."""
    r = abs(correlation(whole))
    scale_x = math.sqrt(whole.size / max(whole.xx, 1e-9))
    scale_y = math.copysign(math.sqrt(whole.size / max(whole.yy, 1e-9)), whole.xy)
    for along_x, along_y in ((scale_x, scale_y), (scale_x, 0.0), (0.0, scale_y)):
        if _peakedness(x, y, whole, along_x, along_y) < (
            _TWO_PEAKED if along_x * along_y else _TWO_PEAKED / 2
        ):
            return True
    forked = full(x, 0.0)
    for at in range(0, len(x), LANES):
        a, b = (load(x, at) - whole.mean_x) * scale_x, (load(y, at) - whole.mean_y) * scale_y
        both = a * a * (b - a * r) * (b - a * r) + b * b * (a - b * r) * (a - b * r)
        forked += where(both == both, both, 0.0)
    growth = total(forked) / (2 * whole.size * (1 - r * r)) - 1
    return bool(growth > max(0.25, _FORKED / math.sqrt(whole.size)))


@helper
def mark_components(
    x: Floats, y: Floats, n_samples: int, settings: Settings, scratch: Floats, mixtures: Floats, work: Floats
) -> bool:
    """Mark the first component as MAIN and the second as OTHER, if there are two."""
    components, n = _fit(x, y, n_samples, settings, scratch, mixtures)
    if components < 2:
        return False
    expect(scratch, n, mixtures[BEST], components)
    place = 0
    for sample in range(n_samples):
        present = work[SHARED, sample]
        work[MAIN, sample] = present * (
            scratch[DENSITY, min(place, n - 1)] >= scratch[DENSITY + 1, min(place, n - 1)]
        )
        work[OTHER, sample] = present - work[MAIN, sample]
        place += int(present)
    return True


@inlined
def separation(first: Line, second: Line) -> float:
    """The distance between two groups' centres, in their standard deviations along it."""
    dx, dy = first.mean_x - second.mean_x, first.mean_y - second.mean_y
    spread = 0.0
    for fit in (first, second):
        spread += (dx * dx * fit.xx + 2 * dx * dy * fit.xy + dy * dy * fit.yy) / max(fit.size, 1.0) / 2
    return (dx * dx + dy * dy) / math.sqrt(max(spread, 1e-12))


@helper
def fork_z(x: Gene, y: Floats, main: Line, other: Line) -> float:
    """The z-score that y has two modes, on these two lines, at a given x.

    With one mode, the band between the lines holds at least as many samples as the emptier of the two bands on them.
    """
    if abs(main.mean_y - other.mean_y) > math.sqrt(main.yy / main.size):
        return 0.0  # One lies along a floor or a ceiling.
    least_gap = 3.5 * math.sqrt(min(residual_variance(main), residual_variance(other)))
    on_both = in_between = on_main = on_other = seen = 0
    for sample in x.order:
        level = x.values[sample]
        base = other.mean_y + slope(other) * (level - other.mean_x)
        gap = main.mean_y + slope(main) * (level - main.mean_x) - base
        place = (y[sample] - base) / gap
        if abs(gap) >= least_gap and not np.isnan(place):
            on_other, on_main, seen = (
                on_other + (abs(place) < 0.25),
                on_main + (abs(place - 1) < 0.25),
                seen + 1,
            )
            in_between += abs(place - 0.5) < 0.25
        if seen == _NEIGHBOURS:
            on_both, on_main, on_other, seen = on_both + min(on_main, on_other), 0, 0, 0
    on_both += min(on_main, on_other)
    return max(on_both - in_between - 1, 0) / math.sqrt(max(on_both + in_between, 1))
