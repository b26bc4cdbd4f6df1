"""Lays out genes and candidates for the scan, and runs it on the threads."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from localgrn.analysis.contexts.candidates import MOST_LEVELS, Candidates
from localgrn.analysis.contexts.cells import CellChecks
from localgrn.analysis.contexts.components import (
    mixture_settings,
)
from localgrn.analysis.contexts.contrast import (
    SCRATCH_ROWS,
    Outcome,
)
from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.kinetics import most_z
from localgrn.analysis.contexts.regions import REGIONS
from localgrn.analysis.contexts.scan import EVERY_NAMED, Edges, Found, Genes, Plan, Scratch, scan
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import CONTRAST
from localgrn.core.courses import MOST_STEPS_BACK
from localgrn.core.dataset import Dataset
from localgrn.core.result import TOP_SPLITS
from localgrn.core.table import spans
from localgrn.engine.threads import Threads
from localgrn.kernels.lines import as_rows
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.kernels.simd import aligned_zeros
from localgrn.kernels.standard import standardise
from localgrn.methods.dbomm.em import new_mixtures, new_scratch

_CHUNK_VALUES = 200_000
_DEFINING = 0.15
"""A marker's share of its grouping's score."""
_TREE_TRIES, _MIXTURE_TRIES = 10, 20
"""A tree's split and a mixture are fitted to the samples that test them, which counts as trying this many."""


class ContextSearch:
    def __init__(self, divisions: Divisions, genes: Ints) -> None:
        """Prepares for edges among `genes`, which are `Dataset.lagged_rows`."""
        data, splits, candidates = divisions.data, divisions.splits, divisions.candidates
        self._divisions = divisions
        self._checks = CellChecks(data, candidates.contrasts) if data.n_cells else None
        self._splits, with_mixture = (splits, True) if data.has_own_contexts else (None, False)
        self.prior = candidates.prior(self._splits is not None, with_mixture)
        self.is_named = np.array([*(each.column is not None for each in candidates.contrasts), False, False])
        self.tries = np.array(
            [*np.ones(len(candidates.contrasts)), len(REGIONS) * _TREE_TRIES, _MIXTURE_TRIES]
        )
        """How many candidates share each part of `prior`."""
        if self._splits is not None:
            genes = np.concatenate([genes, self._splits.genes[genes].ravel()])
        needed = np.flatnonzero(np.bincount(genes[genes >= 0], minlength=len(data.genes)))
        n_rows = len(data.genes) * (1 + MOST_STEPS_BACK)
        self._rows = np.full(n_rows + 1, -1)
        self._rows[needed] = np.arange(len(needed))
        values, self._n_samples = divisions.tested.rows(needed), len(data.samples)
        self._means, self._spreads = np.zeros(len(self._rows)), np.ones(len(self._rows))
        self._means[needed], self._spreads[needed] = np.nanmean(values, axis=1), np.nanstd(values, axis=1)
        self._is_source = np.isin(np.arange(n_rows) % len(data.genes), data.sources)
        ranks = rank(values)
        defines = np.zeros((len(self._rows), len(candidates.contrasts)), np.bool_)
        for number, contrast in enumerate(candidates.contrasts):
            if contrast.column is None:
                markers, weights = (
                    table[contrast.grouping]
                    for table in (candidates.groupings.markers, candidates.groupings.weights)
                )
                defines[markers[np.abs(weights) >= _DEFINING], number] = True
        self._genes = Genes(
            as_rows(standardise(values)),
            ranks.order,
            ranks.through,
            as_rows(normal_scores(ranks)),
            defines[needed % len(data.genes)],
        )
        self._plan = _plan_of(data, candidates, with_mixture, divisions.tested.independent_share)
        self._masks = np.ascontiguousarray(self._plan.masks[:, : self._n_samples].T)
        self._gene_sums = None
        if not np.isnan(values).any():
            levels = self._genes.values[:, : self._n_samples]
            self._gene_sums = levels @ self._masks, (levels * levels) @ self._masks

    def find(self, sources: Ints, targets: Ints, weights: Floats, threads: Threads, mode: int) -> Found:
        """`weights` is like `prior`."""
        costs = -2 * np.log(np.maximum(weights / self.tries, 1e-300))

        def find_part(rows: slice) -> Found:
            return self._find(sources[rows], targets[rows], costs, mode)

        first = find_part(slice(0))  # Compiles on this thread, where Ctrl-C can stop it.
        step = _CHUNK_VALUES // max(self._masks.shape) + 1
        parts = threads.map(find_part, spans(0, len(sources), step))
        found = Found(*map(np.concatenate, zip(first, *parts, strict=True)))
        self._check_lagged(found, np.maximum(sources, targets), np.minimum(sources, targets))
        return found if self._checks is None else self._checks(found, sources, targets)

    def _check_lagged(self, found: Found, leading: Ints, following: Ints) -> None:
        if (innovations := self._divisions.tested.innovations) is None:
            return
        for edge in np.flatnonzero((found.z > 0) & (leading >= len(innovations.data.genes))):
            sides = self._divisions.groups(CONTRAST, found.division[edge], 0, 0)
            most = most_z(innovations, leading[edge], following[edge], sides == 0, sides == 1)
            found.z[edge] = min(found.z[edge], most)

    def _find(self, sources: Ints, targets: Ints, costs: Floats, mode: int) -> Found:
        count, width, n_contrasts = len(sources), self._plan.masks.shape[1], len(self._plan.inside)
        split_genes, thresholds = np.full((count, TOP_SPLITS), -1), np.zeros((count, TOP_SPLITS))
        if self._splits is not None:
            genes = self._splits.genes[targets]
            split_genes = self._rows[genes]
            thresholds = (self._splits.thresholds[targets] - self._means[genes]) / self._spreads[genes]
        ends = self._rows[sources], self._rows[targets]
        columns: dict[str, Any] = {name: np.zeros(count, np.int32) for name in Found._fields}
        outcomes = np.zeros((count, n_contrasts * (mode == EVERY_NAMED), len(Outcome._fields)), np.float32)
        columns |= {"z": np.zeros(count), "reverses": np.zeros(count, np.bool_), "outcomes": outcomes}
        rows = Found(**columns)
        scratch = Scratch(
            aligned_zeros((SCRATCH_ROWS, width), np.float32),
            aligned_zeros((width,), np.float32),
            np.zeros(n_contrasts + len(REGIONS)),
            np.zeros((2, MOST_LEVELS + 1), np.float32),
            new_scratch(self._n_samples, np.float32),
            new_mixtures(3),
        )
        edges = Edges(*ends, split_genes, thresholds, ~self._is_source[targets], self._sums(*ends))
        scan(self._genes, edges, self._plan, costs, mode, scratch, rows)
        return rows

    def _sums(self, sources: Ints, targets: Ints) -> Floats:
        x, y = (self._genes.values[rows, : self._n_samples] for rows in (sources, targets))
        if self._gene_sums is None:
            shared = ~np.isnan(x + y)
            x, y = np.where(shared, x, 0), np.where(shared, y, 0)
            return np.asarray(np.stack([shared, x, y, x * x, x * y, y * y], dtype=np.float32) @ self._masks)
        (sums, squares), products = self._gene_sums, (x * y) @ self._masks
        sizes = np.broadcast_to(self._masks.sum(axis=0), products.shape)
        return np.ascontiguousarray(
            [sizes, sums[sources], sums[targets], squares[sources], products, squares[targets]]
        )


def _plan_of(data: Dataset, candidates: Candidates, with_mixture: bool, share: float) -> Plan:
    n_samples, contrasts, partitions = len(data.samples), candidates.contrasts, candidates.partitions
    places = {np.ones(n_samples, np.bool_).tobytes(): 0}

    def place(mask: Bools) -> int:
        return places.setdefault(mask.tobytes(), len(places))

    inside = np.array([place(each.inside) for each in contrasts], np.int64)
    known = np.array([place(each.known) for each in contrasts], np.int64)
    level_masks, codes = (
        np.full((len(partitions), MOST_LEVELS + 1), -1),
        np.zeros((len(partitions), n_samples), np.uint8),
    )
    for row, partition in enumerate(partitions):
        levels, codes[row] = np.unique(partition.codes, return_inverse=True)
        level_masks[row, : len(levels)] = [place(partition.codes == level) for level in levels]
    steps = min(4 * n_samples, 2048)
    quantiles = np.array([NormalDist().inv_cdf((step + 0.5) / steps) for step in range(steps)], np.float32)
    return Plan(
        masks=as_rows(np.array([np.frombuffer(mask, np.bool_) for mask in places]), 0.0),
        inside=inside,
        known=known,
        distinct=np.array([each.distinct for each in contrasts], np.bool_),
        grouping=np.array([each.grouping for each in contrasts], np.int64),
        scores=as_rows(candidates.scores, 0.0),
        level_masks=level_masks,
        codes=codes,
        quantiles=np.append(quantiles, quantiles[-1]),
        independence=math.sqrt(share),
        settings=mixture_settings(n_samples, 2),
        with_mixture=with_mixture,
    )
