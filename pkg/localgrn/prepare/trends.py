"""What genes may share merely because time passes, as a basis to project out."""

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.groups import Groups

_SAMPLES_PER_TERM = 3
_MOST_TIMES, _MOST_SPLINE_TERMS = 100, 40


def _indicators(codes: Ints) -> Floats:
    return np.asarray(codes[:, None] == np.unique(codes), float)


def _curves(times: Floats) -> Floats:
    """A mean for each time, if enough samples share those. Otherwise a spline with knots at their quantiles."""
    distinct, places = np.unique(times, return_inverse=True)
    count = max(len(times) // _SAMPLES_PER_TERM, 2)
    if len(distinct) <= min(count, _MOST_TIMES):
        return _indicators(places)
    from scipy.interpolate import BSpline

    count = min(count, _MOST_SPLINE_TERMS)
    degree = min(count - 1, 3)
    knots = np.pad(np.quantile(distinct, np.linspace(0, 1, count - degree + 1)), degree, "edge")
    return np.asarray(BSpline.design_matrix(times, knots, degree).toarray())


def orthonormal(columns: Floats) -> Floats:
    axes, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(axes[:, lengths > 1e-8 * lengths[0]])


def trend_basis(courses: Courses, batches: Ints, samples: Ints) -> Floats:
    """These samples x orthonormal terms: a curve over time for each arm, and a level for each batch."""
    times = courses.times[samples]
    arms = Groups(np.where(np.isnan(times), -1, courses.arms[samples]))
    terms = [_indicators(batches[samples]), _indicators(arms.codes)]
    for members in arms.members():
        if not np.isnan(times[members[0]]):
            curves = _curves(times[members])
            terms.append(np.zeros((len(samples), curves.shape[1])))
            terms[-1][members] = curves
    return orthonormal(np.hstack(terms))


def without(basis: Floats, columns: Floats) -> Floats:
    return np.asarray(columns - basis @ (basis.T @ columns))


def shared_by_series(rows: Floats, curve: Floats, series: Groups) -> float:
    """The share of standardised rows' variance along a unit curve. Several series must agree on it."""
    each, weights = (series.means(table) * series.sizes for table in (rows * curve, curve[None] ** 2))
    whole, others = np.square(each.sum(axis=1)).sum(), 1 - np.square(weights).sum()
    return float((whole - np.square(each).sum()) / others if others > 0.1 else whole) / rows.size


def spent_samples(basis: Floats) -> Ints:
    """As many samples as the basis has terms, which between them pin it down."""
    from scipy.linalg import qr

    # Samples of one time serve equally well, and rounding would choose among them differently on each machine.
    pivots: Ints = qr(basis.T * np.linspace(1.001, 1, len(basis)), mode="r", pivoting=True)[1]
    return np.sort(pivots[: basis.shape[1]])


def shares_of_spent(basis: Floats, spent: Ints) -> Floats:
    """The other samples x the spent ones: how much of each spent residual `uncorrelated` takes from them."""
    left, lengths, right = np.linalg.svd(basis[spent])
    return np.asarray(np.delete(basis, spent, axis=0) @ ((right.T / (1 + lengths)) @ left.T))


def uncorrelated(residuals: Floats, basis: Floats, spent: Ints) -> Floats:
    """The residuals of the other samples, changed as little as will make them uncorrelated (Theil 1965).

    Plain residuals have fewer degrees of freedom than samples, which shuffles would not know.
    """
    return np.asarray(np.delete(residuals, spent, axis=0) - shares_of_spent(basis, spent) @ residuals[spent])
