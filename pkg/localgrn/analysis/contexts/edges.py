"""Gives each edge its pattern, its number of samples, and a short description of them."""

from typing import NamedTuple

import numpy as np

from localgrn.analysis.contexts.components import MOST_GROUPS, context_settings, judge_components
from localgrn.analysis.contexts.gates import INSIDE, SCRATCH_ROWS, SHARED, find_gate, mark_region
from localgrn.analysis.contexts.lines import slope
from localgrn.analysis.contexts.vocabulary import ABSENT, HOLDS, OPPOSITE, Found
from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.result import GLOBAL, REVERSING, TOP_SPLITS, Splits
from localgrn.core.table import spans
from localgrn.engine.threads import Threads
from localgrn.kernels.jit import helper, kernel
from localgrn.kernels.simd import aligned_zeros, padded
from localgrn.methods.dbomm.em import (
    DENSITY,
    MOST_COMPONENTS,
    Settings,
    copy_mixture,
    expect,
    new_mixtures,
    new_scratch,
    take_shared,
)
from localgrn.methods.dbomm.growing import BEST, fit_by_growing

_CHUNK_VALUES = 1_000_000


class SampleGroups(NamedTuple):
    """A row for each edge. A group is a component, or a side of the tree's region."""

    members: Ints
    """Each sample's group; -1 at a gap."""
    roles: Ints
    """Each group's role; -1 past the last."""
    mixtures: Floats
    """In standardised units. Zeros where a region decided."""


class Fit(NamedTuple):
    """Scratch space."""

    work: Floats
    mixtures: Floats
    roles: Ints
    gate_work: Floats


class ContextFinder:
    def __init__(self, data: Dataset, splits: Splits | None, genes: Ints) -> None:
        """Prepares for edges among `genes`."""
        self.n_samples = len(data.samples)
        self._splits = splits
        if splits is not None:
            genes = np.concatenate([genes, splits.genes[genes].ravel()])
        needed = np.flatnonzero(np.bincount(genes[genes >= 0], minlength=len(data.genes)))
        self._rows = np.full(len(data.genes) + 1, -1)
        self._rows[needed] = np.arange(len(needed))
        values = data.values[needed]
        self.means, self.spreads = np.zeros(len(self._rows)), np.ones(len(self._rows))
        self.means[needed], self.spreads[needed] = np.nanmean(values, axis=1), np.nanstd(values, axis=1)
        self._table = aligned_zeros((len(needed), padded(self.n_samples)), np.float32)
        self._table[:, self.n_samples :] = np.nan
        self._table[:, : self.n_samples] = (values - self.means[needed, None]) / self.spreads[needed, None]
        self._complete = not np.isnan(values).any()

    def _splits_of(self, targets: Ints) -> tuple[Ints, Floats]:
        if self._splits is None:
            return np.empty((0, TOP_SPLITS), np.int64), np.empty((0, TOP_SPLITS))
        genes = self._splits.genes[targets]
        return self._rows[genes], (self._splits.thresholds[targets] - self.means[genes]) / self.spreads[genes]

    def find(self, sources: Ints, targets: Ints, with_groups: bool = False) -> tuple[Found, SampleGroups]:
        count, width = len(sources), self._table.shape[1]
        kept = count if with_groups else 0
        groups = SampleGroups(
            np.full((kept, self.n_samples), -1, np.int8),
            np.full((kept, MOST_GROUPS), -1, np.int8),
            np.zeros((kept, MOST_GROUPS, 6)),
        )
        pattern, region, sign = np.zeros((3, count), np.int8)
        found = Found(pattern, region, sign, np.zeros((count, 2)), np.zeros((count, 2, 2)))
        fit = Fit(
            new_scratch(self.n_samples, np.float32),
            new_mixtures(3),
            np.zeros(MOST_COMPONENTS, np.int64),
            aligned_zeros((SCRATCH_ROWS, width), np.float32),
        )
        ends, settings = (self._rows[sources], self._rows[targets]), context_settings(self.n_samples)
        splits = self._splits_of(targets)
        _find(self._table, self.n_samples, self._complete, *ends, *splits, settings, fit, found, groups)
        both = np.stack([sources, targets], axis=1)[:, None]
        found.centres[:] = found.centres * self.spreads[both] + self.means[both]
        return found, groups

    def chunks(self, count: int, threads: Threads) -> list[slice]:
        """Divide edges among the threads, in pieces that take little memory."""
        step = min(_CHUNK_VALUES // self.n_samples + 1, count // threads.count + 1)
        nothing = np.empty(0, np.int64)
        self.find(nothing, nothing)  # Compiles on this thread, where Ctrl-C can stop it.
        return list(spans(0, count, step))

    def find_all(self, sources: Ints, targets: Ints, threads: Threads) -> Found:
        parts = threads.map(
            lambda rows: self.find(sources[rows], targets[rows])[0], self.chunks(len(sources), threads)
        )
        return Found(*map(np.concatenate, zip(*parts, strict=True)))


@helper
def _assign(
    x: Floats, y: Floats, n: int, components: int, fit: Fit, sizes: Floats, members: Ints, edge: int
) -> None:
    """Put each sample in its likeliest component, and count those where the edge holds and is opposite."""
    expect(fit.work, n, fit.mixtures[BEST], components)
    place = 0
    for sample in range(len(x)):
        if np.isnan(x[sample] + y[sample]):
            continue
        best = 0
        for component in range(1, components):
            if fit.work[DENSITY + component, place] > fit.work[DENSITY + best, place]:
                best = component
        place += 1
        if fit.roles[best] != ABSENT:
            sizes[fit.roles[best]] += 1
        if len(members):
            members[edge, sample] = best


@kernel
def _find(
    table: Floats,
    n_samples: int,
    complete: bool,
    sources: Ints,
    targets: Ints,
    split_genes: Ints,
    thresholds: Floats,
    settings: Settings,
    fit: Fit,
    found: Found,
    groups: SampleGroups,
) -> None:
    with_groups = len(groups.members) > 0
    for edge in range(len(sources)):
        source, target, pattern = sources[edge], targets[edge], GLOBAL
        if len(split_genes):
            pattern, region, inside, main, other = find_gate(
                table, source, target, split_genes[edge], thresholds[edge], fit.gate_work
            )
        if pattern != GLOBAL:
            found.region[edge] = (region + 1) * (1 if inside else -1)
            found.sizes[edge, HOLDS] = main.size
            found.sizes[edge, OPPOSITE] = other.size if pattern == REVERSING else 0
            if with_groups:
                mark_region(table, split_genes[edge], thresholds[edge], region, fit.gate_work)
                groups.roles[edge, 0] = HOLDS
                groups.roles[edge, 1] = OPPOSITE if pattern == REVERSING else ABSENT
                for sample in range(n_samples):
                    if fit.gate_work[SHARED, sample] > 0:
                        groups.members[edge, sample] = (fit.gate_work[INSIDE, sample] > 0) != inside
        else:
            x, y = table[source, :n_samples], table[target, :n_samples]
            n = take_shared(x, y, complete, fit.work)
            components, _, _ = fit_by_growing(fit.work, n, settings, fit.mixtures)
            pattern, main, other = judge_components(
                fit.mixtures[BEST], components, n, settings.ridge, fit.roles
            )
            if with_groups or pattern != GLOBAL:
                _assign(x, y, n, components, fit, found.sizes[edge], groups.members, edge)
            else:
                found.sizes[edge, HOLDS] = n
            if with_groups:
                copy_mixture(fit.mixtures[BEST], groups.mixtures[edge], components)
                for component in range(components):
                    groups.roles[edge, component] = fit.roles[component]
        found.pattern[edge] = pattern
        if pattern != GLOBAL:
            found.sign[edge] = 1 if slope(main) > 0 else -1
            for place, line in enumerate((main, other)):
                found.centres[edge, place, 0], found.centres[edge, place, 1] = line.mean_x, line.mean_y
