"""Pearson's r and the slope of listed pairs."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import kernel
from localgrn.kernels.simd import WIDE_LANES, aligned_zeros, full, load, padded, total, where


class Correlations(NamedTuple):
    r: Floats
    shared: Ints
    slope: Floats
    """Of the target on the source."""


def correlate(values: Floats, sources: Ints, targets: Ints) -> Correlations:
    """Over the samples that each pair shares. A constant gene gives 0."""
    used = np.zeros(len(values), np.bool_)
    used[sources] = used[targets] = True
    rows, n = np.cumsum(used) - 1, values.shape[1]
    table = aligned_zeros((int(used.sum()), padded(n)), np.float64)
    table[:, :n], table[:, n:] = values[used], np.nan
    table -= np.fmax.reduce(table, axis=1, keepdims=True)  # A common offset would cost digits.
    found = Correlations(np.zeros(len(sources)), np.zeros(len(sources), np.int32), np.zeros(len(sources)))
    order = np.argsort(targets, kind="stable")  # One gene of the pair then stays in the cache.
    _correlate(table, rows[sources], rows[targets], order, *found)
    return found


@kernel
def _correlate(
    table: Floats, sources: Ints, targets: Ints, order: Ints, r: Floats, shared: Ints, slope: Floats
) -> None:
    width = table.shape[1]
    for pair in order:
        count = x = y = xx = xy = yy = full(table, 0.0)
        for at in range(0, width, WIDE_LANES):
            a, b = load(table, sources[pair] * width + at), load(table, targets[pair] * width + at)
            both = a + b == a + b
            a, b, count = where(both, a, 0.0), where(both, b, 0.0), where(both, count + 1.0, count)
            x, y, xx, xy, yy = x + a, y + b, xx + a * a, xy + a * b, yy + b * b
        n, sum_x, sum_y = total(count), total(x), total(y)
        spread_x, spread_y = total(xx) - sum_x * sum_x / n, total(yy) - sum_y * sum_y / n
        shared[pair] = n
        if spread_x > 1e-12 * total(xx) and spread_y > 1e-12 * total(yy):
            products = total(xy) - sum_x * sum_y / n
            r[pair] = min(max(products / math.sqrt(spread_x) / math.sqrt(spread_y), -1), 1)
            slope[pair] = products / spread_x
