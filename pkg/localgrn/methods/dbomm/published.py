"""DBoMM as published (Zhang et al. 2012): the mixtures that mclust fits, in double precision."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.kernels.jit import helper, kernel
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Tile, fewest_shared
from localgrn.methods.dbomm import em
from localgrn.methods.dbomm.em import Settings, converge, expect, n_parameters, take_shared
from localgrn.methods.dbomm.merging import MOST_MERGED, merge_samples, new_clusters
from localgrn.methods.dbomm.record import DbommOptions

PUBLISHED = Settings(0.0, 1e-5, 0.0, math.inf, most_steps=100_000, most_components=em.MOST_COMPONENTS)


class Marginals(NamedTuple):
    """Each gene's own mixture."""

    values: Floats
    """Genes x samples, centred."""
    log_densities: Floats
    n_parameters: Ints
    """0 until it is fitted. That is when first needed, where it shares the threads and can be interrupted."""


def _fitted(genes: Marginals, rows: Ints, work: Floats) -> Marginals:
    for gene in rows[genes.n_parameters[rows] == 0]:
        observed = ~np.isnan(genes.values[gene])
        x = genes.values[gene, observed]
        count = _fit_marginal(x, np.zeros_like(x), _quantile_starts(x[:MOST_MERGED]), PUBLISHED, work)
        genes.log_densities[gene, observed] = -np.log(work[em.TOTAL, : len(x)]) if count > 0 else np.nan
        genes.n_parameters[gene] = count
    return Marginals._make(table[rows] for table in genes)


class PublishedDbomm(Method):
    def __init__(self, data: Dataset, options: DbommOptions, seed: int) -> None:
        super().__init__(data)
        self.penalised = options.score == "bic"

        def unfitted(values: Floats) -> Marginals:
            values = values - np.nanmean(values, axis=1, keepdims=True)
            if (
                self.n_samples > MOST_MERGED
            ):  # The leading samples start the fit, so make them a random subset.
                values = values.take(np.random.default_rng(seed).permutation(self.n_samples), axis=1)
            return Marginals(values, np.zeros_like(values), np.zeros(self.n_genes, np.int64))

        self.marginals = data.views.map(unfitted)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Cost(4e-6 * shape.n_samples)

    def score(self, block: Block) -> Tile:
        scores, work = block.blank(), em.new_scratch(self.n_samples, np.float64)
        _score_pairs(
            _fitted(self.marginals.target, block.targets, work),
            _fitted(self.marginals.source, block.sources, work),
            block.limits,
            fewest_shared(self.n_samples),
            self.penalised,
            PUBLISHED,
            work,
            *new_clusters(self.n_samples),
            em.new_mixtures(em.MOST_COMPONENTS),
            scores,
        )
        return Tile(scores)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        return (replace(pairs, passed=pairs.score > 0) for pairs in super().combine(scores, map_tasks))


def _class_limits(ordered: Floats, classes: int) -> Floats | None:
    """Inner limits of classes of about equal size. Where quantiles coincide, finer ones are thinned out."""
    if classes > np.count_nonzero(np.diff(ordered)) + 1:
        return None
    places = np.arange(len(ordered))
    for points in range(classes + 1, 20 * len(ordered)):
        limits = np.unique(np.interp(np.linspace(0, 1, points) * places[-1], places, ordered))
        if len(limits) > classes:
            crowded = np.argsort(np.diff(limits), kind="stable")[: len(limits) - classes - 1]
            return np.delete(limits, crowded)[1:-1]
    return None


def _quantile_starts(x: Floats) -> Floats:
    """Starting mixtures: [free or equal variances, components - 1]. One with an empty class has size 0."""
    ordered = np.sort(x)
    starts = np.zeros((2, em.MOST_COMPONENTS, em.MOST_COMPONENTS, 6))
    starts[..., em.YY] = em.UNIT_DENSITY
    for classes in range(1, em.MOST_COMPONENTS + 1):
        limits = _class_limits(ordered, classes)
        if limits is None:
            break
        labels = np.searchsorted(limits, ordered, side="right")
        sizes = np.bincount(labels, minlength=classes)
        if sizes.all():
            means = np.bincount(labels, ordered) / sizes
            scatter = np.bincount(labels, (ordered - means[labels]) ** 2)
            start = starts[:, classes - 1, :classes]
            start[..., em.SIZE], start[..., em.MEAN_X] = sizes, means
            start[0, :, em.XX], start[1, :, em.XX] = scatter / sizes, scatter.sum() / len(x)
    return starts


class BestFit(NamedTuple):
    components: int
    bic: float
    log_likelihood: float


@helper
def _best_fit(work: Floats, n: int, starts: Floats, kind: int, settings: Settings) -> BestFit:
    """Fit each size from its start, in place."""
    best = BestFit(0, np.inf, np.nan)
    for components in range(1, len(starts) + 1):
        if starts[components - 1, 0, em.SIZE] > 0:
            likelihood = converge(work, n, starts[components - 1], components, kind, settings, -np.inf)
            bic = n_parameters(kind, components) * math.log(n) - 2 * likelihood
            if bic < best.bic:
                best = BestFit(components, bic, likelihood)
    return best


@kernel
def _fit_marginal(x: Floats, zeros: Floats, starts: Floats, settings: Settings, work: Floats) -> int:
    """Leave the best mixture's densities in `work`. Returns its number of parameters, or -1."""
    n = take_shared(x, zeros, False, work)
    free = _best_fit(work, n, starts[0], em.ONE_GENE, settings)
    equal = _best_fit(work, n, starts[1], em.EQUAL_VARIANCE, settings)
    is_equal = equal.bic <= free.bic
    components = equal.components if is_equal else free.components
    if components == 0:
        return -1
    expect(work, n, starts[int(is_equal), components - 1], components)
    return n_parameters(em.EQUAL_VARIANCE if is_equal else em.ONE_GENE, components)


@kernel
def _score_pairs(
    targets: Marginals,
    sources: Marginals,
    limits: Ints,
    fewest: int,
    penalised: bool,
    settings: Settings,
    work: Floats,
    clusters: Floats,
    nearest: Ints,
    starts: Floats,
    scores: Floats,
) -> None:
    for target in range(len(limits)):
        for source in range(limits[target]):
            x, y = sources.values[source], targets.values[target]
            n = take_shared(x, y, False, work)
            if n < fewest:
                continue
            most = merge_samples(work, min(n, MOST_MERGED), clusters, nearest, starts)
            components, _, ratio = _best_fit(work, n, starts[:most], em.PAIR, settings)
            for sample in range(len(x)):
                if not np.isnan(x[sample] + y[sample]):
                    ratio -= sources.log_densities[source, sample] + targets.log_densities[target, sample]
            extra = (
                n_parameters(em.PAIR, components)
                - sources.n_parameters[source]
                - targets.n_parameters[target]
            )
            scores[target, source] = 2 * ratio - extra * math.log(n) if penalised else ratio
