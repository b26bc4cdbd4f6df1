"""The linear model of a node: ridge regression on the genes split beneath it, then backward elimination."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import WIDE_LANES, aligned_zeros, full, load, padded, store

RIDGE = 1e-8
COLLINEAR = 1.5
"""A standardised slope above this marks a gene as collinear with the others."""
EXACT_FIT = 1e-13
"""Residual sums below this share of the total are rounding noise."""
_ROWS_AT_ONCE = 128


class Regression(NamedTuple):
    """Scratch space. The target takes the place after the genes."""

    rows: Floats
    matrix: Floats
    pivot: Floats
    means: Floats
    spreads: Floats
    active: Ints


def new_regression(most_genes: int) -> Regression:
    width = padded(most_genes + 1) + 16
    return Regression(
        aligned_zeros((_ROWS_AT_ONCE * width,), np.float64),
        aligned_zeros((width * width,), np.float64),
        *(aligned_zeros((width,), kind) for kind in (np.float64, np.float64, np.float64, np.int64)),
    )


@helper
def _cross_products(
    values: Floats, y: Floats, samples: Ints, genes: Ints, width: int, work: Regression
) -> None:
    """Fill the lower triangle of the matrix with the centred sums of products."""
    k, rows, matrix = len(genes), work.rows, work.matrix
    for column in range(k + 1):
        x = values[genes[column]] if column < k else y
        origin, shift = x[samples[0]], 0.0
        for sample in samples:
            shift += x[np.uint64(sample)] - origin
        work.means[column] = origin + shift / len(samples)
    for offset in range(0, (k + 4) * width, WIDE_LANES):
        store(matrix, offset, full(matrix, 0.0))
    for first in range(0, len(samples), _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, len(samples) - first)
        for offset in range(k & -WIDE_LANES, width, WIDE_LANES):
            for place in range(count):
                store(rows, place * width + offset, full(rows, 0.0))
        for column in range(k + 1):
            x, mean = values[genes[column]] if column < k else y, work.means[column]
            for place in range(count):
                rows[np.uint64(place * width + column)] = x[np.uint64(samples[first + place])] - mean
        for row in range(0, k + 1, 4):
            for column in range(0, row + 4, WIDE_LANES):
                at = row * width + column
                a, b = load(matrix, at), load(matrix, at + width)
                c, d = load(matrix, at + 2 * width), load(matrix, at + 3 * width)
                for place in range(count):
                    z, own = load(rows, place * width + column), np.uint64(place * width + row)
                    a += z * rows[own]
                    b += z * rows[own + np.uint64(1)]
                    c += z * rows[own + np.uint64(2)]
                    d += z * rows[own + np.uint64(3)]
                store(matrix, at, a)
                store(matrix, at + width, b)
                store(matrix, at + 2 * width, c)
                store(matrix, at + 3 * width, d)


@helper
def _sweep(matrix: Floats, pivot: Floats, active: Ints, size: int, width: int, gene: int) -> None:
    """Bring a gene into the model, or take it out for good. The last row then holds the slopes."""
    for other in range(size):
        pivot[other] = matrix[max(other, gene) * width + min(other, gene)]
    inverse = 1 / pivot[gene]
    for row in range(size):
        if active[row]:
            factor = pivot[row] * inverse
            for column in range(0, row + 1, WIDE_LANES):
                at = row * width + column
                store(matrix, at, load(matrix, at) - load(pivot, column) * factor)
    for other in range(size):
        matrix[max(other, gene) * width + min(other, gene)] = pivot[other] * inverse
    matrix[gene * width + gene] = -inverse


@inlined
def _extreme(work: Regression, k: int, width: int, direction: float) -> tuple[int, float]:
    """The gene with the largest (direction 1) or smallest (-1) standardised slope, and that slope."""
    found, best = -1, -np.inf
    for gene in range(k):
        size = direction * abs(work.matrix[k * width + gene]) * work.spreads[gene]
        if work.active[gene] and size > best:
            found, best = gene, size
    return found, abs(best) / work.spreads[k]


@helper
def fit_model(
    values: Floats, y: Floats, samples: Ints, genes: Ints, work: Regression, kept: Ints, slopes: Floats
) -> tuple[int, float, float]:
    """Write the surviving genes and their slopes. Returns their count, the intercept and the RMS error."""
    n, k, matrix, active = len(samples), len(genes), work.matrix, work.active
    width = (k + WIDE_LANES) & -WIDE_LANES
    _cross_products(values, y, samples, genes, width, work)
    for gene in range(k + 1):
        work.spreads[gene] = math.sqrt(matrix[gene * width + gene] / (n - 1))
        active[gene] = 1
    last = k * width
    noise = EXACT_FIT * matrix[last + k]
    for gene in range(k):
        matrix[gene * width + gene] += RIDGE * work.spreads[gene] ** 2
    for gene in range(k):
        _sweep(matrix, work.pivot, active, k + 1, width, gene)

    remaining = k
    while remaining > 0:
        gene, size = _extreme(work, k, width, 1.0)
        if not size > COLLINEAR:
            break
        active[gene], remaining = 0, remaining - 1
        _sweep(matrix, work.pivot, active, k + 1, width, gene)
    freedom, full_error = n - remaining - 1, max(matrix[last + k], noise)
    while remaining > 0:
        gene, _ = _extreme(work, k, width, -1.0)
        added_error = -(matrix[last + gene] ** 2) / matrix[gene * width + gene]
        if not freedom * added_error / full_error < 2:  # Akaike's score would not fall.
            break
        active[gene], remaining = 0, remaining - 1
        _sweep(matrix, work.pivot, active, k + 1, width, gene)

    count, intercept, penalty = 0, work.means[k], 0.0
    for gene in range(k):
        slope = matrix[last + gene]
        if active[gene] and slope != 0:
            kept[count], slopes[count] = genes[gene], slope
            intercept -= slope * work.means[gene]
            penalty += RIDGE * (slope * work.spreads[gene]) ** 2
            count += 1
    return count, intercept, math.sqrt(max(matrix[last + k] - penalty, 0.0) / n)
