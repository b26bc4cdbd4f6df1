"""Merges an edge's groups of samples into contexts, and measures each. Works on many edges at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from localgrn.analysis.contexts.components import MOST_GROUPS, context_settings
from localgrn.analysis.contexts.edges import ContextFinder, SampleGroups
from localgrn.analysis.contexts.mixture import component_densities
from localgrn.analysis.contexts.vocabulary import ABSENT, EVERYWHERE, HOLDS, Found, rule
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.result import GLOBAL, Splits
from localgrn.core.table import Table

VALLEY = 0.3
"""Two components are clusters apart if the density between them falls below this share of the lower one's."""
SMALLEST_CLUSTER = 6
VISIBLE = 2.0
"""The t at which a context of a global edge has a sign. The edge may rest on the gap between clusters alone."""
_STEPS = np.linspace(0, 1, 11)


@dataclass(frozen=True)
class ContextMeasures(Table):
    """Edges x contexts, with a size of 0 past the last."""

    size: Ints
    sign: Ints
    slope: Floats
    pearson_r: Floats
    source_centre: Floats
    target_centre: Floats


@dataclass(frozen=True)
class Contexts:
    """A row for each edge. Contexts are numbered from 0: where it holds, is opposite, and is absent."""

    data: Dataset
    splits: Splits | None
    sources: Ints
    targets: Ints
    found: Found
    members: Ints
    """Each sample's context; -1 at a gap."""
    mixtures: Floats
    """In the data's units, with zeros past the last component."""
    context_of: Ints
    """Each component's context."""
    measures: ContextMeasures

    def rows(self, edge: int) -> list[dict[str, Any]]:
        """One edge's contexts, numbered from 1."""
        columns = {name: column[edge].tolist() for name, column in self.measures.columns().items()}
        count = np.count_nonzero(columns["size"])
        rows = [{name: column[place] for name, column in columns.items()} for place in range(count)]
        return [
            {"context": place + 1, "rule": self._rule(edge, place, row) if count > 1 else EVERYWHERE, **row}
            for place, row in enumerate(rows)
        ]

    def _rule(self, edge: int, place: int, row: dict[str, Any]) -> str:
        genes, target = self.data.genes, self.targets[edge]
        if self.splits is not None and (region := int(self.found.region[edge])):
            return rule(-region if place else region, self.splits, target, genes)
        if not row["sign"] and self.found.pattern[edge] != GLOBAL:
            return "elsewhere"
        source_centre, target_centre = row["source_centre"], row["target_centre"]
        return f"near {genes[self.sources[edge]]} {source_centre:.3g}, {genes[target]} {target_centre:.3g}"


def contexts_of(data: Dataset, splits: Splits | None, sources: Ints, targets: Ints) -> Contexts:
    finder = ContextFinder(data, splits, np.concatenate([sources, targets]))
    found, groups = finder.find(sources, targets, with_groups=True)
    sizes = np.stack([(groups.members == group).sum(axis=1) for group in range(MOST_GROUPS)], axis=1)
    context_of, roles = _numbered(_joined(groups, sizes), groups.roles, sizes)
    members = np.where(groups.members < 0, -1, np.take_along_axis(context_of, groups.members, axis=1))

    ends = np.stack([sources, targets])[:, :, None]
    (mean_x, mean_y), (spread_x, spread_y) = finder.means[ends], finder.spreads[ends]
    x, y = (data.values[sources] - mean_x) / spread_x, (data.values[targets] - mean_y) / spread_y
    size, centre_x, centre_y, xx, xy, yy = _sums(members, x, y)
    r = xy / np.sqrt(np.maximum(xx * yy, 1e-18))
    # Where components decided the pattern, their lines are the ones that it rests on.
    fitted = ((found.pattern != GLOBAL) & (found.region == 0))[:, None]
    pooled = _pooled(groups.mixtures, context_of, context_settings(len(data.samples)).ridge)
    centre_x, centre_y, xx, xy = np.where(fitted, pooled, (centre_x, centre_y, xx, xy))
    slope = xy / np.maximum(xx, 1e-9) * spread_y / spread_x
    level = (found.pattern == GLOBAL)[:, None] & (r * r * (size - 2) < VISIBLE**2 * (1 - r * r))
    measures = ContextMeasures(
        size=size.astype(np.int64),
        sign=np.where((roles == ABSENT) | level, 0, np.where(slope < 0, -1, 1)),
        slope=slope,
        pearson_r=r,
        source_centre=mean_x + centre_x * spread_x,
        target_centre=mean_y + centre_y * spread_y,
    )
    one, zero = np.ones_like(mean_x), np.zeros_like(mean_x)
    scale = np.stack([one, spread_x, spread_y, spread_x**2, spread_x * spread_y, spread_y**2], axis=2)
    mixtures = groups.mixtures * scale + np.stack([zero, mean_x, mean_y, zero, zero, zero], axis=2)
    return Contexts(data, splits, sources, targets, found, members, mixtures, context_of, measures)


def _joined(groups: SampleGroups, sizes: Ints) -> Bools:
    """Which groups share a context: those with one role, unless a valley lies between them."""
    first, second = np.triu_indices(MOST_GROUPS, 1)
    start, end = groups.mixtures[:, first, None, 1:3], groups.mixtures[:, second, None, 1:3]
    path = start + (end - start) * _STEPS[:, None]
    density = component_densities(groups.mixtures[:, None, None], path[..., 0], path[..., 1]).sum(axis=3)
    depth = np.zeros((len(sizes), MOST_GROUPS, MOST_GROUPS))
    lower_end = np.maximum(np.minimum(density[..., 0], density[..., -1]), 1e-300)
    depth[:, first, second] = depth[:, second, first] = density.min(axis=2) / lower_end

    roles, itself = groups.roles[:, :, None], np.eye(MOST_GROUPS, dtype=np.bool_)
    alike = (roles == groups.roles[:, None]) & (roles >= 0)
    joined = itself | (alike & ((depth >= VALLEY) | (roles == ABSENT)))
    # A few stray samples are no cluster, so they go with the largest group that has their role.
    largest = np.where(alike, sizes[:, None], -1).argmax(axis=2)
    strays = ((_closed(joined) * sizes[:, None]).sum(axis=2) < SMALLEST_CLUSTER)[:, :, None]
    joined |= alike & strays & itself[largest]
    return _closed(joined | joined.swapaxes(1, 2))


def _closed(links: Bools) -> Bools:
    return np.asarray(np.linalg.matrix_power(links, MOST_GROUPS - 1))


def _numbered(joined: Bools, roles: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Each group's context, by role and then by size, and each context's role."""
    leaders, totals = joined.argmax(axis=2), (joined * sizes[:, None]).sum(axis=2)
    unused = (leaders != np.arange(MOST_GROUPS)) | (totals == 0)
    order = np.lexsort((-totals, roles, unused))
    context_of = np.take_along_axis(np.argsort(order), leaders, axis=1).astype(np.int8)
    return context_of, np.take_along_axis(np.where(unused, HOLDS, roles), order, axis=1)


def _sums(members: Ints, x: Floats, y: Floats) -> Floats:
    """Each context's size, its two means, and its centred sums of xx, xy and yy."""
    inside = members >= 0
    cells = (members + MOST_GROUPS * np.arange(len(members))[:, None])[inside]
    x, y = x[inside], y[inside]
    size, sum_x, sum_y, xx, xy, yy = (
        np.bincount(cells, weights, len(members) * MOST_GROUPS).reshape(-1, MOST_GROUPS)
        for weights in (None, x, y, x * x, x * y, y * y)
    )
    mean_x, mean_y = sum_x / np.maximum(size, 1), sum_y / np.maximum(size, 1)
    return np.stack([size, mean_x, mean_y, xx - sum_x * mean_x, xy - sum_x * mean_y, yy - sum_y * mean_y])


def _pooled(mixtures: Floats, context_of: Ints, ridge: float) -> Floats:
    """Each context's centre, and its components' sums of xx and xy, each about its own centre."""
    size, mean_x, mean_y, xx, xy, _ = np.moveaxis(mixtures, 2, 0)
    parts = np.stack(
        [size, size * mean_x, size * mean_y, np.maximum(xx * (size + 1) - ridge, 0), xy * (size + 1)]
    )
    sums = np.einsum("peg,egc->pec", parts, context_of[:, :, None] == np.arange(MOST_GROUPS))
    sums[1:3] /= np.maximum(sums[0], 1e-9)
    return np.asarray(sums[1:])
