"""DBoMM as published (Zhang et al. 2012): the mixtures that mclust fits, in double precision."""

import math

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.kernels.jit import helper, kernel
from localgrn.methods.base import Block, Method, Tile, fewest_shared
from localgrn.methods.dbomm import em
from localgrn.methods.dbomm.em import Settings, converge, expect, n_parameters, take_shared
from localgrn.methods.dbomm.merging import MOST_MERGED, merge_samples, new_clusters

PUBLISHED = Settings(0.0, 1e-5, 0.0, math.inf, most_steps=100_000, most_components=em.MOST_COMPONENTS)
Genes = tuple[Floats, Floats, Ints]
"""Centred values, each sample's log-density under the gene's own mixture, and that mixture's parameter count."""


class PublishedDbomm(Method):
    def __init__(self, data: Dataset, score: str, seed: int) -> None:
        super().__init__(data)
        self.penalised = score == "bic"
        self.pair_seconds = 4e-6 * self.n_samples
        self.values = data.values - np.nanmean(data.values, axis=1, keepdims=True)
        if self.n_samples > MOST_MERGED:  # The leading samples start the fit, so make them a random subset.
            self.values = np.ascontiguousarray(
                self.values[:, np.random.default_rng(seed).permutation(self.n_samples)]
            )
        # The marginals are fitted when first needed, where they share the threads and can be interrupted.
        self.logs = np.zeros_like(self.values)
        self.parameters = np.zeros(self.n_genes, np.int64)

    def _genes(self, rows: Ints, work: Floats) -> Genes:
        for gene in rows[self.parameters[rows] == 0]:
            observed = ~np.isnan(self.values[gene])
            x = self.values[gene, observed]
            parameters = _fit_marginal(
                x, np.zeros_like(x), _quantile_starts(x[:MOST_MERGED]), PUBLISHED, work
            )
            self.logs[gene, observed] = -np.log(work[em.TOTAL, : len(x)]) if parameters > 0 else np.nan
            self.parameters[gene] = parameters
        return self.values[rows], self.logs[rows], self.parameters[rows]

    def score(self, block: Block) -> Tile:
        scores = np.full((len(block.targets), len(block.sources)), np.nan)
        work = em.new_scratch(self.n_samples, np.float64)
        _score_pairs(
            self._genes(block.targets, work),
            self._genes(block.sources, work),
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


@helper
def _best_fit(
    work: Floats, n: int, starts: Floats, kind: int, settings: Settings
) -> tuple[int, float, float]:
    """Fit each size from its start, in place. Returns the best's size, BIC and log-likelihood."""
    best = (0, np.inf, np.nan)
    for components in range(1, len(starts) + 1):
        if starts[components - 1, 0, em.SIZE] > 0:
            likelihood = converge(work, n, starts[components - 1], components, kind, settings, -np.inf)
            bic = n_parameters(kind, components) * math.log(n) - 2 * likelihood
            if bic < best[1]:
                best = (components, bic, likelihood)
    return best


@kernel
def _fit_marginal(x: Floats, zeros: Floats, starts: Floats, settings: Settings, work: Floats) -> int:
    """Leave the best mixture's densities in `work`. Returns its number of parameters, or -1."""
    n = take_shared(x, zeros, False, work)
    free = _best_fit(work, n, starts[0], em.ONE_GENE, settings)
    equal = _best_fit(work, n, starts[1], em.EQUAL_VARIANCE, settings)
    is_equal = equal[1] <= free[1]
    components = equal[0] if is_equal else free[0]
    if components == 0:
        return -1
    expect(work, n, starts[int(is_equal), components - 1], components)
    return n_parameters(em.EQUAL_VARIANCE if is_equal else em.ONE_GENE, components)


@kernel
def _score_pairs(
    targets: Genes,
    sources: Genes,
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
            x, y = sources[0][source], targets[0][target]
            n = take_shared(x, y, False, work)
            if n < fewest:
                continue
            most = merge_samples(work, min(n, MOST_MERGED), clusters, nearest, starts)
            components, _, ratio = _best_fit(work, n, starts[:most], em.PAIR, settings)
            for sample in range(len(x)):
                if not np.isnan(x[sample] + y[sample]):
                    ratio -= sources[1][source, sample] + targets[1][target, sample]
            extra = n_parameters(em.PAIR, components) - sources[2][source] - targets[2][target]
            scores[target, source] = 2 * ratio - extra * math.log(n) if penalised else ratio
