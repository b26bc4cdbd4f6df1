"""Tells the shuffled pairs that no mixture could fit better than one Gaussian, which are most, before any is fitted.

The statistic is a smooth test of independence: n times the sum of the squared correlations between the two genes'
first three orthogonal polynomials. By chance it is chi-squared with 9 degrees of freedom. Real pairs are never
screened, since a mixture can follow waves that are too short for a cubic.
"""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.kernels.jit import inlined
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.kernels.simd import Vector, full, lanes, load, total
from localgrn.methods.dbomm.em import MASK, X, Y

LEAST_DEPARTURE = 13.0
"""A sixth of independent pairs reach it."""
FEWEST_SCREENED = 30
"""Samples. From here on, the screen changes about one in a thousand of the highest shuffled scores, or fewer."""


class Polynomials(NamedTuple):
    """Orthonormal over the normal scores z of all samples: z, (z^2 - 1) x `second`, (z^3 - `kurtosis` z) x `third`."""

    second: float
    kurtosis: float
    third: float


def polynomials_for(n_samples: int) -> Polynomials:
    z = normal_scores(rank(np.arange(n_samples, dtype=float)[None]))[0]
    kurtosis = float(np.mean(z**4))
    return Polynomials(1 / float(np.std(z**2)), kurtosis, 1 / float(np.std(z**3 - kurtosis * z)))


@inlined
def _bent(z: Vector, mask: Vector, polynomials: Polynomials) -> tuple[Vector, Vector]:
    square = z * z
    return (square - mask) * polynomials.second, (square - polynomials.kurtosis) * z * polynomials.third


@inlined
def _squares(a: Vector, b: Vector, c: Vector) -> float:
    return float(total(a) ** 2 + total(b) ** 2 + total(c) ** 2)


@inlined
def departure(work: Floats, n: int, polynomials: Polynomials) -> float:
    """Of the pair in the scratch array, from independence."""
    width = work.shape[1]
    a1 = a2 = a3 = b1 = b2 = b3 = c1 = c2 = c3 = full(work, 0.0)
    for at in range(0, n, lanes(work)):
        x1, y1, mask = load(work, X * width + at), load(work, Y * width + at), load(work, MASK * width + at)
        (x2, x3), (y2, y3) = _bent(x1, mask, polynomials), _bent(y1, mask, polynomials)
        a1, a2, a3 = a1 + x1 * y1, a2 + x1 * y2, a3 + x1 * y3
        b1, b2, b3 = b1 + x2 * y1, b2 + x2 * y2, b3 + x2 * y3
        c1, c2, c3 = c1 + x3 * y1, c2 + x3 * y2, c3 + x3 * y3
    return (_squares(a1, a2, a3) + _squares(b1, b2, b3) + _squares(c1, c2, c3)) / n
