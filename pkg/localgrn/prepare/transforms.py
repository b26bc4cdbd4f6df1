"""The transforms: each is fitted on all genes, and can then be applied to any of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.core.dataset import Scaling
from localgrn.core.errors import Caution, InputError
from localgrn.prepare import depth
from localgrn.prepare.blocks import Survey, View
from localgrn.prepare.recognition import (
    ValueKind,
    count_kind,
    is_mostly_floored,
    is_skewed_with_negatives,
    recognise,
)
from localgrn.prepare.residuals import fit, quantile_residuals
from localgrn.prepare.scaled_logs import depth_in_z_scores

TOO_RARE = "too rare to measure"
_SMALL_PANEL = (
    "All the genes of this small panel rise and fall together, which is taken for depth and removed. If it is their "
    "pathway, give `transform='log'`, or the whole matrix with `genes=`."
)
_FLOORS_REMAIN = (
    "Most genes lie at a floor in many samples, as in single cells, and the counts cannot be recovered. So "
    "the order of "
    "the edges partly follows depth, and only those that beat samples of like depth pass. Raw counts would give more."
)
_FEWEST_READS = 10
_SHARE_OF_SAMPLES = 0.2
_FEWEST_ON, _WELL_ON = 3, 5
"""A gene is on in few samples if this many have this many times the level that would be clear."""
_PART = 0.03
_FLOOR_SHARE, _FEWEST_FLOORED, _OFTEN_FLOORED = 0.02, 10, 0.1
_SHARE_WITH_ZEROS = 0.05
_SHARE_OF_CELLS, _FEWEST_CELLS = 0.01, 5


@dataclass(frozen=True)
class Transform:
    name: str
    kind: ValueKind
    sizes: Floats
    rare: Bools
    notes: list[str]
    offset: float = 0.0
    limits: dict[str, float] = field(default_factory=dict)
    """For a gene that is on in few samples, the level below which it counts as off."""
    depths: Floats | None = None
    """Each sample's depth, where the transformed values may still follow it."""
    trend: Floats | None = None
    """A standardised depth, on which each gene is regressed."""
    _fits: dict[str, Floats] = field(default_factory=dict)
    """The mean and dispersion of each gene that it has been applied to."""

    def apply(self, values: Floats, genes: Sequence[str], seed: int | None) -> Floats:
        if self.trend is not None:
            return np.asarray(values - np.nanmean(values * self.trend, axis=1, keepdims=True) * self.trend)
        if self.kind is ValueKind.OTHER:
            return self._censored(values - np.log2(self.sizes) if (self.sizes != 1).any() else values, genes)
        if self.kind is ValueKind.SPARSE_COUNTS:
            if not all(gene in self._fits for gene in genes):
                self._fits.update(zip(genes, np.hstack(fit(values, self.sizes)), strict=True))
            means, dispersions = self._fitted(genes)[:, :, None]
            return quantile_residuals(values, self.sizes, means, dispersions, genes, seed)
        return np.asarray(np.log2(self._censored(values / self.sizes, genes) + self.offset))

    def _censored(self, levels: Floats, genes: Sequence[str]) -> Floats:
        """The stray reads of a gene that is off follow depth."""
        if not self.limits:
            return levels
        return np.asarray(
            np.maximum(levels, np.array([self.limits.get(gene, -np.inf) for gene in genes])[:, None])
        )

    def _fitted(self, genes: Sequence[str]) -> Floats:
        return np.array([self._fits[gene] for gene in genes]).T

    def scaling(self, genes: Sequence[str]) -> Scaling | None:
        if self.kind is ValueKind.OTHER:
            return Scaling(True, logged=True) if (self.sizes != 1).any() else None
        fitted = self._fitted(genes).tolist() if self.kind is ValueKind.SPARSE_COUNTS else ()
        return Scaling(bool((self.sizes != 1).any()), self.offset, *fitted)


def choose_kind(name: str, view: View, seen: Survey, genes: Sequence[str]) -> ValueKind:
    if name == "auto":
        return recognise(view, seen)
    if name in ("none", "rank"):
        return ValueKind.OTHER
    if (negative := np.flatnonzero(seen.low < 0)).size:
        raise InputError(
            f"The transform {name!r} needs values of 0 or more, but {genes[negative[0]]} has "
            f"{seen.low[negative[0]]:g}. For logs or ratios use `transform='none'` or `transform='rank'`; "
            "for gaps, `na=`."
        )
    return ValueKind.SKEWED if name == "log" else count_kind(seen)


def fit_transform(
    name: str, kind: ValueKind, view: View, seen: Survey, genes: Sequence[str], depths: Floats | None
) -> Transform:
    """`depths` are the samples' own, if the values had been normalised by them."""
    ones, limits, still_follow = np.ones(len(view.samples)), dict[str, float](), None
    if kind is ValueKind.OTHER and name == "auto":
        return _fit_to_logs(view, seen, genes)
    if kind is ValueKind.OTHER:
        notes = ["Each gene's values are replaced by the normal scores of their ranks."] * (name == "rank")
        return Transform(name, kind, ones, np.zeros(len(genes), bool), notes)

    fewest = depth.FEWEST_GENES if kind is ValueKind.SKEWED else depth.FEWEST_COUNTED
    if depths is not None:
        # They are better than any that a part of the genes can give, but a whole table gives robust ones.
        depths = depths / np.median(depths) if np.std(np.log(seen.totals / depths)) > _PART else None
    opening = f"The values look like {kind.value}" if name == "auto" else f"Taking the values as {kind.value}"
    if kind is ValueKind.SPARSE_COUNTS:
        rare = seen.nonzero < max(_FEWEST_CELLS, _SHARE_OF_CELLS * len(ones))
        found = depth.count_sizes(view.of_genes(~rare)) if depths is None else depths
        offset, still_follow, done = (
            0.0,
            found,
            "replaced by randomised quantile residuals of a negative binomial",
        )
    else:
        found, done = depth.ratio_sizes(view, seen, fewest) if depths is None else depths, "logged"
        sizes = ones if found is None else found
        offset, least = _offset_and_least(kind, view, seen, sizes)
        rare, limits = _rare_genes(view, seen, genes, least * sizes, _WELL_ON * least * sizes, least)
        still_follow = _detection(view, seen)
    if kind is ValueKind.SKEWED:
        opening = "The values are non-negative and strongly skewed" if name == "auto" else "As asked"
    notes = [f"{opening}: they are {'' if found is None else 'scaled by robust size factors and '}{done}."]
    if found is not None and depths is None and len(genes) < depth.FEWEST_GENES:
        notes.append(Caution(_SMALL_PANEL))
    notes += [Caution(_FLOORS_REMAIN)] * (kind is ValueKind.SKEWED and still_follow is not None)
    name = "log" if kind is ValueKind.SKEWED else "counts"
    return Transform(name, kind, ones if found is None else found, rare, notes, offset, limits, still_follow)


def _fit_to_logs(view: View, seen: Survey, genes: Sequence[str]) -> Transform:
    """For values that are neither counts nor intensities, and whose counts cannot be recovered."""
    ones, rare, limits = np.ones(len(view.samples)), np.zeros(len(genes), bool), dict[str, float]()
    if is_skewed_with_negatives(view, seen):
        note = "The values are strongly skewed but some are negative, so their ranks' normal scores are used."
        return Transform("rank", ValueKind.OTHER, ones, rare, [note])
    if (detected := _detection(view, seen)) is not None:
        return Transform("none", ValueKind.OTHER, ones, rare, [Caution(_FLOORS_REMAIN)], depths=detected)
    if left := depth_in_z_scores(view, seen):
        note = "The values are z-scores of logged counts, and what follows each sample's depth is removed."
        return Transform("none", ValueKind.OTHER, ones, left.rare, [note], trend=left.depth)
    floor = float(np.nanmin(seen.low))
    floored = (seen.low == floor) & (seen.high > floor)
    if floored.sum() >= _FEWEST_FLOORED:
        floored &= np.concatenate(
            [np.mean(block == floor, axis=1) >= _OFTEN_FLOORED for _, block in view.blocks()]
        )
    if floored.sum() >= max(_FEWEST_FLOORED, _FLOOR_SHARE * len(genes)) and (
        step := _first_step(view.of_genes(floored), floor)
    ):
        # As for counts, with the values taken as logarithms to base 2.
        least, well_on = floor + np.log2(
            1 + np.array([1, _WELL_ON]) * _FEWEST_READS * np.expm1(step * np.log(2))
        )
        rare, limits = _rare_genes(view, seen, genes, least * ones, well_on * ones, least)
        rare &= floored
        limits = {gene: limits[gene] for gene in np.array(genes, object)[floored] if gene in limits}
    shifts = depth.log_shifts(view.of_genes(~floored), seen.of_genes(~floored))
    done = (
        "they are used as they are"
        if shifts is None
        else "only a shift of each sample, which moved all its genes alike, is removed"
    )
    notes = [f"The values are neither counts nor strongly skewed, so {done}."]
    return Transform(
        "none", ValueKind.OTHER, ones if shifts is None else np.exp2(shifts), rare, notes, limits=limits
    )


def _first_step(view: View, floor: float) -> float:
    """What one read adds to the floor, if many values share that and small ones lie above it. Otherwise 0."""
    values = view.thinned(2_000_000).dense()
    values = values[(values == floor).mean(axis=1) >= _SHARE_OF_SAMPLES] - floor
    if len(values) < _FEWEST_FLOORED or len(np.unique(values[:50])) < 30:
        return 0.0
    step = float(np.median(np.min(values, axis=1, where=values > 0, initial=np.inf)))
    return step if step < 4 and np.nanmax(view.thinned(2_000_000).dense()) - floor > 2 * step else 0.0


def _detection(view: View, seen: Survey) -> Floats | None:
    """How many genes each sample shows, if most genes lie at their floor in many samples, as in single cells."""
    varying = view.of_genes(seen.high > seen.low)
    if len(varying.genes) < depth.FEWEST_GENES:
        return None
    values = varying.thinned(4_000_000).dense()
    above = values > np.fmin.reduce(values, axis=1)[:, None]
    is_continuous = len(np.unique(values[:20][above[:20]])) > 100
    return above.sum(axis=0).astype(float) if is_continuous and is_mostly_floored(values) else None


def _rare_genes(
    view: View, seen: Survey, genes: Sequence[str], clear: Floats, well_on: Floats, limit: float
) -> tuple[Bools, dict[str, float]]:
    """A gene stays if a fifth of the samples show it clearly, or a few strongly, in which case it gets the limit."""
    counts = [
        [np.count_nonzero(block >= levels, axis=1) for levels in (clear, well_on)]
        for _, block in view.blocks()
    ]
    n_clear, n_on = np.concatenate(counts, axis=1)
    is_scarce, is_on = n_clear < _SHARE_OF_SAMPLES * seen.observed, n_on >= _FEWEST_ON
    return is_scarce & ~is_on, {genes[row]: limit for row in np.flatnonzero(is_scarce & is_on).tolist()}


def _offset_and_least(kind: ValueKind, view: View, seen: Survey, sizes: Floats) -> tuple[float, float]:
    """What to add before the logarithm, and the level that would be clear even at a shallow depth."""
    has_zeros = (seen.nonzero < seen.observed) & (seen.nonzero > 0)
    if kind is ValueKind.BULK_COUNTS:
        offset, least = 1.0, _FEWEST_READS / float(np.quantile(sizes, 0.1))
    elif has_zeros.any():
        # The smallest values of genes that have zeros show what one read is worth.
        sparse = view.of_genes(has_zeros).thinned(2_000_000).dense() / sizes
        offset = float(np.median(np.min(sparse, axis=1, where=sparse > 0, initial=np.inf)))
        steady = seen.mean[(seen.nonzero == seen.observed) & (seen.nonzero > 0)]
        # A gene that is switched off has zeros but no small values, so the other genes set a bound.
        offset = min(offset, float(np.quantile(steady if len(steady) else seen.mean[has_zeros], 0.1)) / 10)
        ceiling = float(np.quantile(steady, 0.25)) if len(steady) >= depth.FEWEST_GENES else 0.0
        least = min(2 * _FEWEST_READS * offset, ceiling) if has_zeros.mean() >= _SHARE_WITH_ZEROS else 0.0
    else:
        offset, least = 0.0 if (seen.low[seen.high > 0] > 0).all() else 1.0, 0.0
    return offset, least


def rank_normal(values: Floats) -> Floats:
    from localgrn.kernels.ranks import normal_scores, rank

    return normal_scores(rank(values))
