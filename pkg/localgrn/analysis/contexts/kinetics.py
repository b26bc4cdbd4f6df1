"""A second look at the contexts of lagged edges.

A target's own past foretells much of a steady response, so its innovations follow the source only while that response
builds up. A context must therefore also change the source's slope beside the target's own earlier level.
"""

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.prepare.innovations import Innovations

_SLACK = 0.5


def _slope(table: Floats, side: Bools) -> tuple[float, float]:
    """The source's, with its sandwich variance."""
    now, own, source = table[:, side & ~np.isnan(table).any(axis=0)]
    design = np.column_stack([source, own, np.ones(len(now))])
    weights = np.linalg.pinv(design)
    errors = weights[0] * (now - design @ (weights @ now))
    return float(weights[0] @ now), float(errors @ errors) * len(now) / max(len(now) - 3, 1) + 1e-12


def most_z(innovations: Innovations, source: int, target: int, main: Bools, other: Bools) -> float:
    """The highest z-score that the difference between the sides may have. `source` is a lagged row."""
    targets = np.array([target])
    now = np.where(np.isnan(innovations.data.values[targets]), np.nan, innovations.detrended(targets))
    table = np.vstack([now, innovations.earlier(targets, 1), innovations.rows(np.array([source]))])
    (inside, variance), (outside, other_variance) = _slope(table, main), _slope(table, other)
    if inside * outside >= inside * inside / 2:
        return 0.0
    return float(abs(inside - outside) / np.sqrt(variance + other_variance)) + _SLACK
