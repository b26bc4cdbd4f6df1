"""Contexts that a model tree's splits define, such as "where lexA > 9.1".

A leaf is often a few samples, and its neighbours tell the same story. So the candidates are the tree's nodes
down to the third level and each split of the first four alone, each set against all the other samples.
"""

import numpy as np

from localgrn.analysis.contexts.lines import (
    CLEAR,
    FLAT,
    LIKELY,
    NO_LINE,
    Line,
    contrast,
    gain_of_two,
    remainder,
    slope,
    smallest_group,
    strength,
)
from localgrn.analysis.contexts.vocabulary import DEEPEST, REGIONS
from localgrn.core.arrays import Floats, Ints
from localgrn.core.result import GLOBAL, LOCAL, REVERSING
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import LANES, full, load, store, total, where

INSIDE, SHARED, X, Y, X_ADJUSTED, Y_ADJUSTED, COVARIATES = range(7)
"""Rows of the scratch array. The covariates take DEEPEST rows."""
SCRATCH_ROWS = COVARIATES + DEEPEST


@inlined
def _dot(work: Floats, first: int, second: int) -> float:
    width, sums = work.shape[1], full(work, 0.0)
    for at in range(0, width, LANES):
        sums += load(work, first * width + at) * load(work, second * width + at)
    return float(total(sums))


@inlined
def _remove(work: Floats, row: int, basis: int) -> None:
    width, factor = work.shape[1], _dot(work, row, basis) / max(_dot(work, basis, basis), 1e-3)
    for at in range(0, width, LANES):
        store(work, row * width + at, load(work, row * width + at) - load(work, basis * width + at) * factor)


@helper
def _line(work: Floats, x_row: int, weight_row: int) -> Line:
    width = work.shape[1]
    n = x = y = xx = xy = yy = full(work, 0.0)
    for at in range(0, width, LANES):
        weight = load(work, weight_row * width + at)
        a, b = load(work, x_row * width + at) * weight, load(work, (x_row + 1) * width + at) * weight
        n, x, y, xx, xy, yy = n + weight, x + a, y + b, xx + a * a, xy + a * b, yy + b * b
    size, sum_x, sum_y = np.float64(total(n)), np.float64(total(x)), np.float64(total(y))
    mean_x, mean_y = sum_x / max(size, 1.0), sum_y / max(size, 1.0)
    sum_xx, sum_xy, sum_yy = (
        total(xx) - sum_x * mean_x,
        total(xy) - sum_x * mean_y,
        total(yy) - sum_y * mean_y,
    )
    return Line(size, mean_x, mean_y, sum_xx, sum_xy, sum_yy)


@helper
def mark_region(table: Floats, genes: Ints, thresholds: Floats, region: int, work: Floats) -> bool:
    """Fill the INSIDE row. False if the tree has no such region."""
    width, origin = work.shape[1], SHARED
    for condition in REGIONS[region]:
        if condition == 0:
            break
        split = (condition - 1) // 2
        if genes[split] < 0:
            return False
        for at in range(0, width, LANES):
            value, weight = load(table, genes[split] * width + at), load(work, origin * width + at)
            value = where(value == value, value, 0.0)  # A gap stands at the gene's mean.
            left = where(value <= thresholds[split], weight, 0.0)
            store(work, INSIDE * width + at, left if condition & 1 else weight - left)
        origin = INSIDE
    return True


@helper
def _adjust(table: Floats, genes: Ints, region: int, source: int, work: Floats) -> None:
    """Take the region's genes out of x and y. Picking samples by a relative of y would flatten any slope."""
    width = work.shape[1]
    for at in range(0, 2 * width, LANES):
        store(work, X_ADJUSTED * width + at, load(work, X * width + at))
    row = COVARIATES
    for condition in REGIONS[region]:
        gene = genes[(condition - 1) // 2] if condition else source
        if gene == source:
            continue
        for at in range(0, width, LANES):
            value = load(table, gene * width + at)
            store(work, row * width + at, where(value == value, value, 0.0) * load(work, SHARED * width + at))
        _remove(work, row, SHARED)
        for earlier in range(COVARIATES, row):
            _remove(work, row, earlier)
        for adjusted in range(X_ADJUSTED, Y_ADJUSTED + 1):
            _remove(work, adjusted, row)
        row += 1


@inlined
def _differs(main: Line, other: Line) -> bool:
    return slope(other) / slope(main) < FLAT and strength(main) >= CLEAR and contrast(main, other) >= CLEAR


@helper
def find_gate(
    table: Floats, source: int, target: int, genes: Ints, thresholds: Floats, work: Floats
) -> tuple[int, int, bool, Line, Line]:
    """The region that best divides a pair's slope. `table` is standardised, with NaN in gaps and padding.

    Returns the pattern, the region, whether the edge holds inside it, and the lines where it holds and elsewhere.
    """
    width = work.shape[1]
    for at in range(0, width, LANES):
        x, y = load(table, source * width + at), load(table, target * width + at)
        shared = x + y == x + y
        store(work, SHARED * width + at, where(shared, full(work, 1.0), 0.0))
        store(work, X * width + at, where(shared, x, 0.0))
        store(work, Y * width + at, where(shared, y, 0.0))
    found, best = (GLOBAL, -1, False, NO_LINE, NO_LINE), 0.0
    whole = _line(work, X, SHARED)
    for region in range(len(REGIONS)):
        if not mark_region(table, genes, thresholds, region, work):
            continue
        main = _line(work, X, INSIDE)
        other = remainder(whole, main)
        if (
            min(main.size, other.size) < smallest_group(whole.size)
            or FLAT <= slope(other) / slope(main) <= 1 / FLAT
        ):
            continue
        inside = strength(main) >= strength(other)
        if not inside:
            main, other = other, main
        if not _differs(main, other):
            continue
        # Among the regions that pass, the one whose two lines fit best. A longer rule must earn its length.
        length = (REGIONS[region, 1] > 0) + (REGIONS[region, 2] > 0)
        fit = gain_of_two(main, other) - np.log(whole.size) * length
        if fit <= best:
            continue
        _adjust(table, genes, region, source, work)
        within = _line(work, X_ADJUSTED, INSIDE)
        beyond = remainder(_line(work, X_ADJUSTED, SHARED), within)
        if _differs(within, beyond) if inside else _differs(beyond, within):
            reverses = slope(other) * slope(main) < 0 and strength(other) >= LIKELY
            found, best = (REVERSING if reverses else LOCAL, region, inside, main, other), fit
    return found
