"""Gives each edge its pattern, its number of samples, and a short description of them."""

from typing import NamedTuple

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.context.components import context_settings, judge_components
from localgrn.context.gates import INSIDE, SCRATCH_ROWS, SHARED, find_gate, mark_region
from localgrn.context.lines import slope
from localgrn.context.vocabulary import ABSENT, GLOBAL, HOLDS, OPPOSITE, REVERSING, Splits
from localgrn.engine.threads import Threads
from localgrn.expression.dataset import Dataset
from localgrn.kernels.jit import kernel
from localgrn.kernels.simd import aligned_zeros, padded
from localgrn.methods.base import TOP_SPLITS, Columns, concatenate
from localgrn.methods.dbomm.em import MOST_COMPONENTS, Settings, new_mixtures, new_scratch, take_shared
from localgrn.methods.dbomm.growing import BEST, fit_by_growing

_CHUNK_VALUES = 1_000_000


class Found(NamedTuple):
    """A row for each edge. The two columns are for where it holds, and where it is opposite."""

    pattern: Ints
    region: Ints
    """The tree's region, counted from 1; negative if the edge holds outside it; 0 if a mixture decided."""
    sign: Ints
    sizes: Floats
    centres: Floats
    """Edges x 2 x (source, target)."""


class Fit(NamedTuple):
    """Scratch space, in which the last edge's mixture stays."""

    work: Floats
    mixtures: Floats
    roles: Ints
    """Each component's role, and -1 past the last."""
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

    def find(self, sources: Ints, targets: Ints) -> tuple[Found, Fit]:
        count, width = len(sources), self._table.shape[1]
        pattern, region, sign = np.zeros((3, count), np.int8)
        found = Found(pattern, region, sign, np.zeros((count, 2)), np.zeros((count, 2, 2)))
        fit = Fit(
            new_scratch(self.n_samples, np.float32),
            new_mixtures(3),
            np.zeros(MOST_COMPONENTS, np.int64),
            aligned_zeros((SCRATCH_ROWS, width), np.float32),
        )
        ends, settings = (self._rows[sources], self._rows[targets]), context_settings(self.n_samples)
        _find(
            self._table,
            self.n_samples,
            self._complete,
            *ends,
            *self._splits_of(targets),
            settings,
            fit,
            found,
        )
        both = np.stack([sources, targets], axis=1)[:, None]
        found.centres[:] = found.centres * self.spreads[both] + self.means[both]
        return found, fit

    def columns(self, sources: Ints, targets: Ints, threads: Threads) -> Columns:
        step = min(_CHUNK_VALUES // self.n_samples + 1, len(sources) // threads.count + 1)
        self.find(sources[:0], targets[:0])  # Compiles on this thread, where Ctrl-C can stop it.
        chunks = (slice(start, start + step) for start in range(0, len(sources), step))
        return concatenate(
            threads.map(lambda rows: self.find(sources[rows], targets[rows])[0]._asdict(), chunks)
        )


def gate_roles(found: Found, fit: Fit, n_samples: int) -> Ints:
    """Each sample's role in the last edge, if a region of the tree decided it; -1 at a gap."""
    holds = (fit.gate_work[INSIDE, :n_samples] > 0) == (found.region[-1] > 0)
    roles = np.where(holds, HOLDS, OPPOSITE if found.pattern[-1] == REVERSING else ABSENT)
    return np.where(fit.gate_work[SHARED, :n_samples] > 0, roles, -1)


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
) -> None:
    for edge in range(len(sources)):
        source, target, pattern = sources[edge], targets[edge], GLOBAL
        if len(split_genes):
            pattern, region, inside, main, other = find_gate(
                table, source, target, split_genes[edge], thresholds[edge], fit.gate_work
            )
        if pattern != GLOBAL:
            mark_region(table, split_genes[edge], thresholds[edge], region, fit.gate_work)
            found.region[edge] = (region + 1) * (1 if inside else -1)
        else:
            n = take_shared(table[source, :n_samples], table[target, :n_samples], complete, fit.work)
            components, _, _ = fit_by_growing(fit.work, n, settings, fit.mixtures)
            for component in range(components, MOST_COMPONENTS):
                fit.roles[component] = -1
            pattern, main, other = judge_components(
                fit.mixtures[BEST], components, n, settings.ridge, fit.roles
            )
            found.sizes[edge, 0] = n
        found.pattern[edge] = pattern
        if pattern != GLOBAL:
            found.sign[edge] = 1 if slope(main) > 0 else -1
            for place, line in enumerate((main, other)):
                found.sizes[edge, place] = line[0] if place == 0 or pattern == REVERSING else 0
                found.centres[edge, place, 0], found.centres[edge, place, 1] = line[1], line[2]
