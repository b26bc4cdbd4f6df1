"""Model-based hierarchical merging of a pair's samples (Fraley 1998), which starts the published fit."""

import math

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.elementary import log2
from localgrn.kernels.jit import helper, inlined
from localgrn.kernels.simd import (
    WIDE_LANES,
    aligned_zeros,
    bits,
    full,
    least,
    load,
    lowest_lane,
    padded,
    smaller,
    store,
    where,
)
from localgrn.methods.dbomm.em import MOST_COMPONENTS, X, Y, set_row

MOST_MERGED = 2000
COUNT, U, V, UU, UV, VV, COST, NEAREST_COST, CHANGE = range(9)
"""Rows of the cluster table: size, centre and scatter on the rotated axes, and costs of merging."""


def new_clusters(n_samples: int) -> tuple[Floats, Ints]:
    width = padded(min(n_samples, MOST_MERGED) + 1)
    return aligned_zeros((CHANGE + 1, width), np.float64), np.zeros(width, np.int64)


@inlined
def _cheapest(table: Floats, row: int, count: int) -> int:
    start = row * table.shape[1]
    for place in range(count, (count + WIDE_LANES - 1) & -WIDE_LANES):
        table[row, place] = np.inf
    lowest = full(table, np.inf)
    for at in range(0, count, WIDE_LANES):
        lowest = smaller(load(table, start + at), lowest)
    floor = least(lowest)
    for at in range(0, count, WIDE_LANES):
        flags = bits(load(table, start + at) == floor)
        if flags:
            return int(at + lowest_lane(flags))
    return 0


@helper
def _find_nearest(table: Floats, nearest: Ints, count: int, own: int, floor: float) -> None:
    """Fill the CHANGE row with what merging `own` into each cluster would cost, and note the cheapest."""
    width = table.shape[1]
    for at in range(0, count, WIDE_LANES):
        other = load(table, COUNT * width + at)
        size = other + table[COUNT, own]
        inverse = 1.0 / size
        du, dv = load(table, U * width + at) - table[U, own], load(table, V * width + at) - table[V, own]
        weight = other * table[COUNT, own] * inverse
        uu = load(table, UU * width + at) + table[UU, own] + weight * du * du
        uv = load(table, UV * width + at) + table[UV, own] + weight * du * dv
        vv = load(table, VV * width + at) + table[VV, own] + weight * dv * dv
        determinant = where(size > 2.0, (uu * vv - uv * uv) * inverse, 0.0)
        cost = size * log2((determinant + uu + vv + floor) * inverse)
        store(table, CHANGE * width + at, cost - load(table, COST * width + at) - table[COST, own])
    table[CHANGE, own] = np.inf
    nearest[own] = _cheapest(table, CHANGE, count)
    table[NEAREST_COST, own] = table[CHANGE, nearest[own]]


@inlined
def _merge(table: Floats, kept: int, gone: int, last: int) -> None:
    """Add cluster `gone` to `kept`, and move the last cluster into its place."""
    size = table[COUNT, kept] + table[COUNT, gone]
    du, dv = table[U, gone] - table[U, kept], table[V, gone] - table[V, kept]
    share = table[COUNT, gone] / size
    weight = table[COUNT, kept] * share
    table[UU, kept] += table[UU, gone] + weight * du * du
    table[UV, kept] += table[UV, gone] + weight * du * dv
    table[VV, kept] += table[VV, gone] + weight * dv * dv
    table[U, kept] += share * du
    table[V, kept] += share * dv
    table[COUNT, kept] = size
    table[COST, kept] += table[COST, gone] + table[NEAREST_COST, kept]
    for row in range(CHANGE):
        table[row, gone] = table[row, last]


@helper
def merge_samples(work: Floats, n: int, table: Floats, nearest: Ints, starts: Floats) -> int:
    """Write the mixture of the last k clusters to `starts[k - 1]`. Returns the largest such k."""
    mean_x = mean_y = xx = xy = yy = 0.0
    for sample in range(n):
        mean_x, mean_y = mean_x + work[X, sample] / n, mean_y + work[Y, sample] / n
    for sample in range(n):
        dx, dy = work[X, sample] - mean_x, work[Y, sample] - mean_y
        xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
    r = xy / math.sqrt(xx * yy)
    if not abs(r) < 1:
        return 0
    # Standardised, the singular vectors are the two diagonals. Each is divided by the root of its singular value.
    sd_x, sd_y = math.sqrt(xx / (n - 1)), math.sqrt(yy / (n - 1))
    along, across = math.sqrt((n - 1) * (1 + r)), math.sqrt((n - 1) * (1 - r))
    unit_u, unit_v = math.sqrt(2 * along), math.sqrt(2 * across)
    floor = (along + across) / (2 * n)
    count = 0
    for sample in range(n):
        x, y = (work[X, sample] - mean_x) / sd_x, (work[Y, sample] - mean_y) / sd_y
        u, v, place = (x + y) / unit_u, (x - y) / unit_v, 0
        while place < count and not (table[U, place] == u and table[V, place] == v):
            place += 1
        if place == count:
            for row in range(CHANGE):
                table[row, place] = 0.0
            table[U, place], table[V, place] = u, v
            count += 1
        table[COUNT, place] += 1
        table[COST, place] = table[COUNT, place] * math.log2(floor / table[COUNT, place])
    for cluster in range(count):
        _find_nearest(table, nearest, count, cluster, floor)

    most = min(count, MOST_COMPONENTS)
    while True:
        for cluster in range(count if count <= most else 0):
            size, u, v = table[COUNT, cluster], table[U, cluster] * unit_u / 2, table[V, cluster] * unit_v / 2
            uu, vv = table[UU, cluster] * unit_u**2 / (4 * size), table[VV, cluster] * unit_v**2 / (4 * size)
            uv = table[UV, cluster] * unit_u * unit_v / (4 * size)
            xx, xy, yy = (uu + 2 * uv + vv) * sd_x**2, (uu - vv) * sd_x * sd_y, (uu - 2 * uv + vv) * sd_y**2
            set_row(
                starts[count - 1],
                cluster,
                (size, mean_x + (u + v) * sd_x, mean_y + (u - v) * sd_y, xx, xy, yy),
            )
        if count == 1:
            return most
        first = _cheapest(table, NEAREST_COST, count)
        kept, gone = min(first, nearest[first]), max(first, nearest[first])
        table[NEAREST_COST, kept] = table[NEAREST_COST, first]
        count -= 1
        _merge(table, kept, gone, count)
        nearest[gone] = nearest[count]
        _find_nearest(table, nearest, count, kept, floor)
        for cluster in range(count):
            if cluster == kept:
                continue
            if table[CHANGE, cluster] < table[NEAREST_COST, cluster]:
                nearest[cluster], table[NEAREST_COST, cluster] = kept, table[CHANGE, cluster]
            elif nearest[cluster] == kept or nearest[cluster] == gone:
                nearest[cluster] = -1
            elif nearest[cluster] == count:
                nearest[cluster] = gone
        for cluster in range(count):
            if nearest[cluster] < 0:
                _find_nearest(table, nearest, count, cluster, floor)
