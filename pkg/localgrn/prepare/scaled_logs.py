"""Finds the depth that is left in z-scores of logged bulk counts, whose counts cannot be recovered."""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats
from localgrn.prepare.blocks import Survey, View
from localgrn.prepare.recovery import commonest_ratio

_FEWEST_GENES, _FEWEST_SAMPLES, _WITNESSES = 50, 20, 12


class DepthLeft(NamedTuple):
    depth: Floats
    """Each sample's, standardised."""
    rare: Bools
    """The genes that mostly show a floor."""


def depth_in_z_scores(view: View, seen: Survey) -> DepthLeft | None:
    varying, n_samples = (seen.high > seen.low) & (seen.observed == len(view.samples)), len(view.samples)
    if (
        varying.sum() < _FEWEST_GENES
        or n_samples < _FEWEST_SAMPLES
        or np.quantile(np.abs(seen.mean[varying]), 0.9) > 0.02
    ):
        return None
    values = view.of_genes(varying).thinned(1_000_000).dense()
    if np.quantile(np.abs(values.std(axis=1) - 1), 0.9) > 0.05:
        return None
    follows = values @ _standardised(values.mean(axis=0)) / n_samples
    floored = (values == values.min(axis=1, keepdims=True)).sum(axis=1) > max(1, 0.02 * n_samples)
    # Counts that were never normalised: every well measured gene rises with depth.
    if (~floored).sum() >= _FEWEST_GENES / 2 and np.quantile(follows[~floored], 0.05) > (
        0.2 if floored.mean() > 0.1 else 0.5
    ):
        ties = [(block == block.min(axis=1, keepdims=True)).sum(axis=1) for _, block in view.blocks()]
        return DepthLeft(
            _standardised(values[~floored].mean(axis=0)), np.concatenate(ties) > max(1, 0.02 * n_samples)
        )
    # Normalised counts: between samples where two genes both have no read, they move in exact proportion.
    witnesses = values[np.argsort(-follows, kind="stable")[:_WITNESSES]]
    steps = np.diff(witnesses, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = np.array([commonest_ratio(each / steps[0])[1] for each in steps[1:]])
    if not 0.25 < np.median(shares) < 0.99 or np.median(np.mean(steps == 0, axis=1)) > 0.1:
        return None
    depth = _standardised(np.median(witnesses, axis=0))
    follows = np.concatenate([np.nan_to_num(block) @ depth for _, block in view.blocks()]) / n_samples
    return DepthLeft(depth, follows > max(0.2, 2 / np.sqrt(n_samples)))


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(float(values.std()), 1e-12))
