"""The transforms: each is fitted on all genes, and can then be applied to any of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.core.dataset import Scaling
from localgrn.core.errors import InputError
from localgrn.prepare import depth
from localgrn.prepare.blocks import Survey, View
from localgrn.prepare.recognition import (
    ValueKind,
    count_kind,
    count_stray_zeros,
    doubts,
    recognise,
    stray_zeros,
)
from localgrn.prepare.residuals import fit, quantile_residuals

TOO_RARE = "too rare to measure"
_FEWEST_READS = 10
_SHARE_OF_SAMPLES = 0.2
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
    zeros_are_gaps: bool = False
    _fits: dict[str, Floats] = field(default_factory=dict)
    """The mean and dispersion of each gene that it has been applied to."""

    def apply(self, values: Floats, genes: Sequence[str], seed: int | None) -> Floats:
        if self.kind is ValueKind.OTHER:
            return np.where(stray_zeros(values), np.nan, values) if self.zeros_are_gaps else values
        if self.kind is ValueKind.SPARSE_COUNTS:
            if not all(gene in self._fits for gene in genes):
                self._fits.update(zip(genes, np.hstack(fit(values, self.sizes)), strict=True))
            means, dispersions = self._fitted(genes)[:, :, None]
            return quantile_residuals(values, self.sizes, means, dispersions, genes, seed)
        return np.asarray(np.log2(values / self.sizes + self.offset))

    def _fitted(self, genes: Sequence[str]) -> Floats:
        return np.array([self._fits[gene] for gene in genes]).T

    def scaling(self, genes: Sequence[str]) -> Scaling | None:
        if self.kind is ValueKind.OTHER:
            return None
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


def fit_transform(name: str, kind: ValueKind, view: View, seen: Survey) -> Transform:
    ones, none_rare = np.ones(len(view.samples)), np.zeros(len(view.genes), bool)
    if kind is ValueKind.OTHER:
        notes = {
            "auto": ["The values are neither counts nor strongly skewed, so they are used as they are."],
            "rank": ["Each gene's values are replaced by the normal scores of their ranks."],
            "none": [],
        }[name]
        gaps = count_stray_zeros(view, seen) if name == "auto" else 0
        if gaps:
            notes.append(
                f"{gaps:,} values are exactly 0, far below all the others of their genes, so they are taken as gaps. "
                "If they were measured, give `transform='none'`."
            )
        if name == "auto":
            notes += doubts(view, seen) + _zeros_note(seen)
        return Transform(
            "rank" if name == "rank" else "none", kind, ones, none_rare, notes, zeros_are_gaps=gaps > 0
        )

    opening = f"The values look like {kind.value}" if name == "auto" else f"Taking the values as {kind.value}"
    if kind is ValueKind.SPARSE_COUNTS:
        rare = seen.nonzero < max(_FEWEST_CELLS, _SHARE_OF_CELLS * len(ones))
        found, offset = depth.count_sizes(view.of_genes(~rare)), 0.0
        done = "replaced by randomised quantile residuals of a negative binomial"
    else:
        found, done = depth.ratio_sizes(view, seen), "logged"
        rare, offset = _rare_and_offset(kind, view, seen, ones if found is None else found)
    if kind is ValueKind.SKEWED:
        opening = "The values are non-negative and strongly skewed" if name == "auto" else "As asked"
    notes = [f"{opening}: they are {'' if found is None else 'scaled by robust size factors and '}{done}."]
    if found is None:
        notes.append(
            "In this small panel, a sample's depth cannot be told from its biology, so it is not removed. "
            "If depths differ, give the whole matrix and choose the panel with `genes=`."
        )
    if kind is ValueKind.SKEWED:
        notes += _zeros_note(seen)
    name = "log" if kind is ValueKind.SKEWED else "counts"
    return Transform(name, kind, ones if found is None else found, rare, notes, offset)


def _rare_and_offset(kind: ValueKind, view: View, seen: Survey, sizes: Floats) -> tuple[Bools, float]:
    """A gene is rare unless a fifth of the samples would show it clearly even at a shallow depth."""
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
        return np.zeros(len(view.genes), bool), 0.0 if (seen.low[seen.high > 0] > 0).all() else 1.0
    clear = np.concatenate([np.count_nonzero(block >= least * sizes, axis=1) for _, block in view.blocks()])
    return clear < _SHARE_OF_SAMPLES * seen.observed, offset


def _zeros_note(seen: Survey) -> list[str]:
    varying = seen.high > seen.low
    if varying.sum() < depth.FEWEST_GENES or count_kind(seen) is ValueKind.BULK_COUNTS:
        return []
    if np.quantile(seen.nonzero[varying] / seen.observed[varying], 0.75) > 0.7:
        return []
    return [
        "Most genes have many zeros, as in normalised single-cell data. Zeros still follow each cell's "
        "depth, which makes unrelated genes look dependent: give the raw counts instead (`layer=`)."
    ]


def rank_normal(values: Floats) -> Floats:
    from localgrn.kernels.ranks import normal_scores, rank

    return normal_scores(rank(values))
