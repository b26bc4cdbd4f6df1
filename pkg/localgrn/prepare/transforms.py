"""The transforms: each is fitted on all genes, and can then be applied to any of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.core.dataset import Scaling
from localgrn.core.errors import Caution, InputError
from localgrn.prepare import depth
from localgrn.prepare.blocks import Survey, View
from localgrn.prepare.floors import floored_logs, genes_detected, offset_and_least, rare_in_counts
from localgrn.prepare.recognition import (
    ValueKind,
    count_kind,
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
    "Most genes lie at a floor in many samples, as in single cells, and that follows depth. So the order of the "
    "edges partly does too, and only those that beat samples of like depth pass."
)
_PART = 0.03
"""A table is a part of what was normalised if its totals stray this far from the depths."""
SHARE_OF_CELLS, FEWEST_CELLS = 0.01, 5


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
        rare = seen.nonzero < max(FEWEST_CELLS, SHARE_OF_CELLS * len(ones))
        found = depth.count_sizes(view.of_genes(~rare)) if depths is None else depths
        offset, still_follow = 0.0, found
        done = "replaced by randomised quantile residuals of a negative binomial"
    else:
        found, done = depth.ratio_sizes(view, seen, fewest) if depths is None else depths, "logged"
        sizes = ones if found is None else found
        offset, least = offset_and_least(kind, view, seen, sizes)
        rare, limits = rare_in_counts(view, seen, genes, sizes, least)
        still_follow = genes_detected(view, seen)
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
    ones, rare = np.ones(len(view.samples)), np.zeros(len(genes), bool)
    if is_skewed_with_negatives(view, seen):
        note = "The values are strongly skewed but some are negative, so their ranks' normal scores are used."
        return Transform("rank", ValueKind.OTHER, ones, rare, [note])
    if (detected := genes_detected(view, seen)) is not None:
        return Transform("none", ValueKind.OTHER, ones, rare, [Caution(_FLOORS_REMAIN)], depths=detected)
    if left := depth_in_z_scores(view, seen):
        note = "The values are z-scores of logged counts, and what follows each sample's depth is removed."
        return Transform("none", ValueKind.OTHER, ones, left.rare, [note], trend=left.depth)
    floored = floored_logs(view, seen, genes)
    shifts = depth.log_shifts(view.of_genes(~floored.genes), seen.of_genes(~floored.genes))
    done = (
        "they are used as they are"
        if shifts is None
        else "only each sample's shift of all its genes is removed"
    )
    notes = [f"The values are neither counts nor strongly skewed, so {done}."]
    sizes = ones if shifts is None else np.exp2(shifts)
    return Transform("none", ValueKind.OTHER, sizes, floored.rare, notes, limits=floored.limits)


def rank_normal(values: Floats) -> Floats:
    from localgrn.kernels.ranks import normal_scores, rank

    return normal_scores(rank(values))
