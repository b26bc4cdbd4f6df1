"""Each sample's scale, estimated so that no single gene can move it."""

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.prepare.blocks import Survey, View

FEWEST_GENES, FEWEST_COUNTED = 20, 5
"""In a smaller panel, depth cannot be told from a pathway that goes up. Raw counts nearly always differ in depth."""
_ENOUGH_GENES, _FEWEST_SHIFTED = 100, 50
_UNEQUAL = 0.25
"""The spread of the genes' slopes on a shift, beyond chance, that marks it as biology."""
MANY_GENES = 1000
_MOST_GENES, _MOST_VALUES = 5000, 10_000_000


def ratio_sizes(view: View, seen: Survey, fewest: int) -> Floats | None:
    """Take the middle half of each sample's log ratios to the genes' geometric means.

    The median itself would put one gene of each sample exactly on its mean, a spike that a mixture finds.
    """
    present = np.where(seen.high > 0, seen.nonzero / len(view.samples), 0)
    if np.count_nonzero(present) < fewest:
        return None
    enough = min(
        0.95,
        np.sort(present)[
            -max(min(FEWEST_GENES, int(np.count_nonzero(present))), int(np.count_nonzero(present)) // 10)
        ],
    )
    usable = np.flatnonzero(present >= enough)
    most = max(min(_MOST_GENES, _MOST_VALUES // len(view.samples)), _ENOUGH_GENES)
    logs = view.of_genes(np.sort(usable[np.argsort(-seen.mean[usable], kind="stable")[:most]])).dense()
    logs[logs <= 0] = np.nan
    logs = np.log(logs, out=logs)
    logs -= np.nanmean(logs, axis=1, keepdims=True)
    log_sizes = _shifts(logs)
    if np.count_nonzero(present) < _ENOUGH_GENES and not _moves_nearly_all(np.nan_to_num(logs), log_sizes):
        return None
    return np.asarray(np.exp(log_sizes * _balancing_share(logs, log_sizes)))


def log_shifts(view: View, seen: Survey) -> Floats | None:
    """Each sample's shift in logged values, if one moves all genes alike. Biology moves them unequally."""
    usable = (seen.high > seen.low) & (seen.observed >= 0.7 * len(view.samples))
    if usable.sum() < _FEWEST_SHIFTED:
        return None
    logs = view.of_genes(usable).thinned(min(_MOST_VALUES // 10, 1000 * len(view.samples))).dense()
    levels = np.nanmean(logs, axis=1, keepdims=True)
    logs -= levels
    shifts, filled = _shifts(logs), np.nan_to_num(logs)
    square = max(float(shifts @ shifts), 1e-300)
    slopes = filled @ shifts / square
    noise = float(np.median(np.var(filled - slopes[:, None] * shifts, axis=1)))
    scatter = (1.4826 * np.median(np.abs(slopes - 1))) ** 2 - 1.3 * noise / square
    # Ratios and z-scores have no usual levels, and there a shift may be the response itself.
    if np.var(levels) < noise or shifts.var() < 4 * noise / len(logs) or scatter > _UNEQUAL**2:
        return None
    return shifts * _balancing_share(logs, shifts)


def _balancing_share(logs: Floats, shifts: Floats) -> float:
    """The share of the shifts to remove so that unrelated genes end uncorrelated.

    Every gene is a part of the shift, so removing all of it would set each a little against all the others.
    """
    error = float(np.nanmedian(np.nanvar(logs - shifts, axis=1))) / len(logs)
    return 1 - float(np.sqrt(error / max(float(shifts.var()), error, 1e-300)))


def _shifts(logs: Floats) -> Floats:
    counts = np.count_nonzero(~np.isnan(logs), axis=0)
    places = np.arange(len(logs))[:, None]
    middle = (places >= counts // 4) & (places < counts - counts // 4)
    log_sizes = np.sum(np.sort(logs, axis=0), axis=0, where=middle) / np.maximum(middle.sum(axis=0), 1)
    return np.asarray(log_sizes - log_sizes.mean())


def count_sizes(view: View) -> Floats | None:
    """Sum each sample's counts, weighting every gene by how steadily it follows depth."""
    if len(view.genes) < FEWEST_COUNTED:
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
    return _drawn(view, sizes)


def _drawn(view: View, sizes: Floats) -> Floats:
    """Draw each size from what the counts leave possible.

    Genes are independent given the true depth, and so given such a draw. Given the best estimate they are not, since
    each is a part of it.
    """
    shape, best = 1 / max(float(np.var(np.log(sizes))), 0.01), sizes
    rng = np.random.default_rng(0)
    for _ in range(3 if len(view.genes) < MANY_GENES else 0):
        found, expected = np.zeros((2, len(sizes)))
        for _rows, counts in view.blocks():
            means, dispersions = rough_fit(counts, sizes)
            weights = ~np.isnan(counts) / (1 + np.maximum(dispersions, 0.02) * means * best)
            found, expected = (
                found + np.nansum(weights * counts, axis=0),
                expected + (weights * means).sum(axis=0),
            )
        # The prior is log-normal, as a gamma that matches it near the cell's own size.
        pull = shape * np.maximum(1 - np.log(best) + np.log(best).mean(), 0.05)
        rate = expected + shape / best
        best, sizes = (found + pull) / rate, rng.gamma(found + pull) / rate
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
    if len(centred) >= FEWEST_GENES:
        return bool(np.mean((centred * log_sizes).sum(axis=1) > 0) >= 0.85)
    # Each of so few genes makes much of the sizes, so it is set against the others alone.
    others = centred.sum(axis=0) - centred
    lengths = np.linalg.norm(centred, axis=1) * np.linalg.norm(others, axis=1)
    z = (centred * others).sum(axis=1) / np.maximum(lengths, 1e-300) * np.sqrt(centred.shape[1])
    return bool(z.min() > 0 and np.median(z) > 2)
