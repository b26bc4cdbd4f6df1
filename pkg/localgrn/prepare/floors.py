"""The genes that lie at a floor, where a value tells more of its sample's depth than of its gene."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.prepare import depth
from localgrn.prepare.blocks import Survey, View
from localgrn.prepare.recognition import ValueKind, is_mostly_floored

_FEWEST_READS = 10
_SHARE_OF_SAMPLES = 0.2
_FEWEST_ON, _WELL_ON = 3, 5
"""A gene is on in few samples if this many have this many times the level that would be clear."""
_FLOOR_SHARE, _FEWEST_FLOORED, _OFTEN_FLOORED = 0.02, 10, 0.1
_FEWEST_SEQUENCED = 100
_SHARE_WITH_ZEROS = 0.05


class Floored(NamedTuple):
    genes: Bools
    rare: Bools
    limits: dict[str, float]


def floored_logs(view: View, seen: Survey, genes: Sequence[str]) -> Floored:
    """The genes that often have the table's lowest value. They are judged as counts are, taking the base to be 2."""
    floor, none = float(np.nanmin(seen.low)), np.zeros(len(genes), np.bool_)
    floored = (seen.low == floor) & (seen.high > floor)
    if floored.sum() >= _FEWEST_FLOORED:
        floored &= np.concatenate(
            [np.mean(block == floor, axis=1) >= _OFTEN_FLOORED for _, block in view.blocks()]
        )
    is_common = floored.sum() >= max(_FEWEST_FLOORED, _FLOOR_SHARE * len(genes))
    if not is_common or not (step := _first_step(view.of_genes(floored), floor)):
        return Floored(floored, none, {})
    clear, well_on = floor + np.log2(1 + np.array([1, _WELL_ON]) * _FEWEST_READS * (2**step - 1))
    if (
        len(genes) < _FEWEST_SEQUENCED or np.mean(seen.mean > well_on + 1) < 0.2
    ):  # A clipped measure has a floor too.
        return Floored(floored, none, {})
    rare, limits = _rare_genes(view, seen, genes, clear, well_on, clear)
    return Floored(
        floored,
        rare & floored,
        {gene: limits[gene] for gene in np.array(genes, object)[floored] if gene in limits},
    )


def rare_in_counts(
    view: View, seen: Survey, genes: Sequence[str], sizes: Floats, least: float
) -> tuple[Bools, dict[str, float]]:
    return _rare_genes(view, seen, genes, least * sizes, _WELL_ON * least * sizes, least)


def _first_step(view: View, floor: float) -> float:
    """What one read adds to the floor, if many values share that and small ones lie above it. Otherwise 0."""
    values = view.thinned(2_000_000).dense()
    values = values[(values == floor).mean(axis=1) >= _SHARE_OF_SAMPLES] - floor
    if len(values) < _FEWEST_FLOORED or len(np.unique(values[:50])) < 30:
        return 0.0
    step = float(np.median(np.min(values, axis=1, where=values > 0, initial=np.inf)))
    return step if step < 4 and np.nanmax(view.thinned(2_000_000).dense()) - floor > 2 * step else 0.0


def genes_detected(view: View, seen: Survey) -> Floats | None:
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


def offset_and_least(kind: ValueKind, view: View, seen: Survey, sizes: Floats) -> tuple[float, float]:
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
