"""Finds a few groups of samples that the expression itself shows, for all edges to share.

Independent components of the samples, and genes with two clear levels, propose them. Each is then restated as a
threshold on its marker genes, so that it can be named and can take in new samples.
"""

from statistics import NormalDist

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import Groupings, smallest_context
from localgrn.core.table import spans
from localgrn.kernels.standard import standardise

MOST_GROUPINGS = 12
MOST_MARKERS = 25
APART = 4.0
"""The separation of two real clusters. One Gaussian cut in two has 2.7, and a uniform spread 3.5."""
SAME = 0.85
"""Two groups are one if they correlate this well."""
CLIPPED_AT = 3.0
_MOST_AXES, _SAMPLES_PER_AXIS, _MOST_GENES, _MOST_SWITCHES = 16, 8, 5000, 4
_MARKER_SHARE = 0.7
"""A marker follows its group at least this share as well as the best one does."""


def clipped(standard: Floats) -> Floats:
    """Standardised levels in which no stray counts for much, and a gap stands at the mean."""
    return np.nan_to_num(np.clip(standard, -CLIPPED_AT, CLIPPED_AT).astype(np.float32), copy=False)


def marker_scores(groupings: Groupings, standard: Floats) -> Floats:
    """Groupings x samples, above 0 inside. `standard` has the rows of `groupings.markers.ravel()`."""
    levels = clipped(standard).reshape(*groupings.markers.shape, standard.shape[1])
    return np.asarray(np.einsum("gm,gms->gs", groupings.weights, levels) - groupings.thresholds[:, None])


def find_groupings(values: Floats) -> Groupings:
    n_samples = values.shape[1]
    found = Groupings(np.empty((0, MOST_MARKERS), np.int32), np.empty((0, MOST_MARKERS)), *np.empty((2, 0)))
    if n_samples < 2 * smallest_context(n_samples):
        return found
    levels = _levels(values)
    levels -= levels.mean(axis=1, keepdims=True)
    # Only a gene whose kurtosis is near the least that its skew allows can have two levels.
    square = levels * levels
    second, third, fourth = (
        np.einsum("gs,gs->g", a, b) / n_samples
        for a, b in ((levels, levels), (square, levels), (square, square))
    )
    del square
    second[second == 0] = np.nan  # One type of cell may lack a gene.
    switches = levels[np.argsort(fourth / second**2 - third**2 / second**3, kind="stable")[:_MOST_SWITCHES]]
    proposals = np.vstack([switches[_best_cuts(switches)[1] >= APART], _independent_axes(levels)])
    cuts, proposed_apart = _best_cuts(proposals)
    groups = proposals > cuts[:, None]
    groups ^= groups.mean(axis=1, keepdims=True) > 0.5

    markers, weights = _markers(levels, groups)
    scores = marker_scores(
        Groupings(markers, weights, *np.zeros((2, len(groups)))), standardise(values[markers.ravel()])
    )
    thresholds, separation = _best_cuts(scores)
    # Markers picked from thousands of genes set any group apart, so its axis must show the gap too.
    separation = np.minimum(separation, 1.15 * proposed_apart)
    inside, kept = scores > thresholds[:, None], list[int]()
    for row in np.argsort(-separation, kind="stable").tolist():
        if separation[row] > 0 and len(kept) < MOST_GROUPINGS and not resembles(inside[row], inside[kept]):
            kept.append(row)
    return Groupings(markers, weights, thresholds, separation).take(np.array(kept, np.int64))


def resembles(group: Bools, others: Bools) -> bool:
    """Whether any of the others is about the same group, or its complement."""
    if not len(others):
        return False
    standard = standardise(np.vstack([group, others]).astype(float))
    return bool((np.abs(standard[1:] @ standard[0]) >= SAME * len(group)).any())


def _independent_axes(levels: Floats) -> Floats:
    """FastICA (Hyvärinen 1999) on the leading principal components, which a subspace iteration finds."""
    levels = levels[:: -(-len(levels) // _MOST_GENES)]
    n_samples = levels.shape[1]
    count = min(_MOST_AXES, n_samples // _SAMPLES_PER_AXIS, len(levels))
    shape = (n_samples, min(count + 8, len(levels)))
    axes: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(3):
        axes = np.linalg.qr(levels.T @ (levels @ axes))[0]
    loadings = (levels @ axes).astype(float)
    variances, turn = np.linalg.eigh(loadings.T @ loadings)
    count = min(count, int((variances > 1e-4 * variances[-1]).sum()))
    white = standardise((axes @ turn[:, ::-1][:, :count]).T)
    unmixing = np.eye(count)
    for _ in range(25):
        bent = np.tanh(unmixing @ white)
        step = bent @ white.T / n_samples - (1 - bent * bent).mean(axis=1, keepdims=True) * unmixing
        left, _, right = np.linalg.svd(step)
        unmixing = left @ right
    return np.asarray(unmixing @ white)


def _best_cuts(rows: Floats) -> tuple[Floats, Floats]:
    """Each row's two-means threshold and separation. That is 0 where too few samples lie on one side."""
    ordered, n_samples = np.sort(rows.astype(float), axis=1), rows.shape[1]
    below = np.arange(1, n_samples)
    above = n_samples - below
    sums, squares = np.cumsum(ordered, axis=1), np.cumsum(ordered * ordered, axis=1)
    low, high = sums[:, :-1] / below, (sums[:, -1:] - sums[:, :-1]) / above
    allowed = (np.minimum(below, above) >= smallest_context(n_samples)) & (np.diff(ordered, axis=1) > 1e-5)
    best = np.arange(len(rows)), np.argmax(allowed * below * above * (high - low) ** 2, axis=1)
    within = squares[:, :-1] / below - low * low + (squares[:, -1:] - squares[:, :-1]) / above - high * high
    separation = allowed[best] * (high - low)[best] / np.sqrt(np.maximum(within[best] / 2, 1e-6))
    return (ordered[best] + ordered[:, 1:][best]) / 2, separation


def _markers(levels: Floats, groups: Bools, least: float = 0.0) -> tuple[Ints, Floats]:
    """The genes that follow each group best, and by at least that correlation, weighted by how well."""
    follows = (standardise(groups.astype(np.float32)) @ levels.T).astype(float) / levels.shape[1]
    best = np.argsort(-np.abs(follows), axis=1, kind="stable")[:, :MOST_MARKERS]
    weights = np.take_along_axis(follows, best, axis=1)
    weights *= np.abs(weights) >= np.maximum(_MARKER_SHARE * np.abs(weights[:, :1]), least)
    weights /= np.maximum(np.abs(weights).sum(axis=1, keepdims=True), 1e-9)
    room = ((0, 0), (0, MOST_MARKERS - best.shape[1]))
    return np.pad(best, room).astype(np.int32), np.pad(weights, room)


def markers_of(values: Floats, group: Bools, known: Bools) -> tuple[Ints, Floats]:
    """The markers of a group that the sample sheet names. Chance alone would give one about once in 100 groups."""
    least = np.tanh(-NormalDist().inv_cdf(0.005 / len(values)) / np.sqrt(known.sum()))
    markers, weights = _markers(_levels(values)[:, known], group[None, known], least)
    return markers[0], weights[0]


def _levels(values: Floats) -> Floats:
    blocks = spans(0, len(values), 200_000 // values.shape[1] + 1)
    return np.concatenate([clipped(standardise(values[rows])) for rows in blocks])


def worded_markers(markers: Ints, weights: Floats, genes: list[str], most: int) -> str:
    """Such as "high CD3D, CD3E; low CD79B"."""
    parts = {
        word: [
            genes[marker]
            for marker, weight in zip(markers[:most], weights, strict=False)
            if weight * sign > 0
        ]
        for word, sign in (("high", 1), ("low", -1))
    }
    return "; ".join(f"{word} {', '.join(named)}" for word, named in parts.items() if named)
