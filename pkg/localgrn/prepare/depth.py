"""Each sample's scale, estimated so that no single gene can move it."""

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.prepare.blocks import Survey, View

FEWEST_GENES = 20
"""In a smaller panel, depth cannot be told from a pathway that goes up."""
_ENOUGH_GENES = 100
_MOST_GENES, _MOST_VALUES = 5000, 10_000_000


def ratio_sizes(view: View, seen: Survey) -> Floats | None:
    """Take the middle half of each sample's log ratios to the genes' geometric means.

    The median itself would put one gene of each sample exactly on its mean, a spike that a mixture finds.
    """
    present = np.where(seen.high > 0, seen.nonzero / len(view.samples), 0)
    if np.count_nonzero(present) < FEWEST_GENES:
        return None
    enough = min(0.95, np.sort(present)[-max(FEWEST_GENES, int(np.count_nonzero(present)) // 10)])
    usable = np.flatnonzero(present >= enough)
    most = max(min(_MOST_GENES, _MOST_VALUES // len(view.samples)), _ENOUGH_GENES)
    logs = view.of_genes(np.sort(usable[np.argsort(-seen.mean[usable], kind="stable")[:most]])).dense()
    logs[logs <= 0] = np.nan
    logs = np.log(logs, out=logs)
    logs -= np.nanmean(logs, axis=1, keepdims=True)

    counts = np.count_nonzero(~np.isnan(logs), axis=0)
    places = np.arange(len(logs))[:, None]
    middle = (places >= counts // 4) & (places < counts - counts // 4)
    log_sizes = np.sum(np.sort(logs, axis=0), axis=0, where=middle) / np.maximum(middle.sum(axis=0), 1)
    log_sizes -= log_sizes.mean()
    if np.count_nonzero(present) < _ENOUGH_GENES and not _moves_nearly_all(np.nan_to_num(logs), log_sizes):
        return None
    return np.asarray(np.exp(log_sizes))


def count_sizes(view: View) -> Floats | None:
    """Sum each sample's counts, weighting every gene by how steadily it follows depth."""
    if len(view.genes) < FEWEST_GENES:
        return None
    sizes = np.ones(len(view.samples))
    for _ in range(2):
        found, expected = np.zeros((2, len(sizes)))
        for _rows, counts in view.blocks():
            means, dispersions = rough_fit(counts, sizes)
            weights = 1 / (1 + np.maximum(dispersions, 0.1) * means)
            found += np.nansum(weights * counts, axis=0)
            expected += np.sum(
                np.broadcast_to(weights * means, counts.shape), axis=0, where=~np.isnan(counts)
            )
        # Half a count keeps a sample whose few reads fell on other genes above zero.
        sizes = (found + 0.5) / (expected + 0.5)
    if len(view.genes) < _ENOUGH_GENES:
        logs = np.log1p(view.dense())
        if not _moves_nearly_all(
            np.nan_to_num(logs - np.nanmean(logs, axis=1, keepdims=True)), np.log(sizes)
        ):
            return None
    return sizes


def rough_fit(counts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Give each gene's mean at size 1 and its negative binomial dispersion, by moments, as columns."""
    gaps = np.isnan(counts)
    if gaps.any():
        counts, sizes = np.where(gaps, 0, counts), np.where(gaps, 0, sizes)
    sizes = np.atleast_2d(sizes)
    total = counts.sum(axis=1, keepdims=True)
    means = total / sizes.sum(axis=1, keepdims=True)
    excess = np.square(counts - means * sizes).sum(axis=1, keepdims=True) - total
    scale = np.square(means) * np.square(sizes).sum(axis=1, keepdims=True)
    return means, np.maximum(excess, 0) / np.maximum(scale, 1e-300)


def _moves_nearly_all(centred: Floats, log_sizes: Floats) -> bool:
    """Depth lifts every gene, whereas a pathway lifts some and lowers others."""
    return bool(np.mean((centred * log_sizes).sum(axis=1) > 0) >= 0.85)
