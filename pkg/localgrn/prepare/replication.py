"""How much less the samples say than as many independent ones would."""

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset

_FEWEST_GENES, _MOST_GENES, _MOST_PROBES = 50, 400, 200
_NEIGHBOURS, _BEYOND = 5, 10
_MOST_COMPARED, _TWIN_DISTANCE, _MANY_TWINS = 3000, 0.5, 0.2
_FEWEST_REPEATS = 0.1
"""Any cohort has a few close pairs."""
_USUAL_LIKENESS, _FULL_LIKENESS = 0.35, 0.8
"""Independent samples of one subtype are often as alike as the first. From the second on, the genes that have edges,
which are less noisy than most, are as good as repeated."""


def _levels(values: Floats) -> Floats:
    some = values[:: -(-len(values) // _MOST_GENES)]
    spreads = np.nanstd(some, axis=1, keepdims=True)
    spreads[spreads == 0] = np.inf  # One type of cell may lack a gene.
    return np.asarray(np.nan_to_num((some - np.nanmean(some, axis=1, keepdims=True)) / spreads), np.float32)


def independent_share(data: Dataset) -> float:
    """The effective share of the samples for a correlation, after adjusting and given replicates left unaveraged.

    A replicate is a neighbour much nearer than the tenth nearest. Products of two genes correlate between such
    samples by the square of their likeness. With few genes, chance makes near neighbours, so none are sought.
    """
    n_genes, n_samples = len(data.genes), len(data.samples)
    share = 1 - int(data.batches.max()) / n_samples
    if n_genes < _FEWEST_GENES or n_samples <= 2 * _BEYOND:
        return share
    levels = _levels(data.measured().values)
    probes, lengths = np.arange(0, n_samples, -(-n_samples // _MOST_PROBES)), np.square(levels).sum(axis=0)
    distances = lengths[probes, None] + lengths - 2 * levels[:, probes].T @ levels
    nearest = np.sort(np.partition(distances, _BEYOND, axis=1)[:, : _BEYOND + 1], axis=1)
    likeness = 1 - nearest[:, 1 : _NEIGHBOURS + 1] / np.maximum(nearest[:, -1:], 1e-6)
    likeness = np.clip((likeness - _USUAL_LIKENESS) / (_FULL_LIKENESS - _USUAL_LIKENESS), 0, 1)
    repeats = float(np.square(likeness).sum(axis=1).mean())
    return share / (1 + repeats * (repeats >= _FEWEST_REPEATS))


def replicate_sets(values: Floats) -> Ints | None:
    """Each sample's set of near neighbours, if many samples have such twins."""
    n_genes, n_samples = values.shape
    if n_genes < _FEWEST_GENES or not 12 <= n_samples <= _MOST_COMPARED:
        return None
    levels = _levels(values)
    lengths = np.square(levels).sum(axis=0)
    distances = lengths + lengths[:, None] - 2 * levels.T @ levels
    beyond = np.partition(distances, place := min(_BEYOND, n_samples // 2), axis=1)[:, place]
    near = distances < _TWIN_DISTANCE * np.minimum(beyond, beyond[:, None])
    sets = np.arange(n_samples)
    # The closest join first, and no set outgrows the neighbourhood that it was judged by.
    pairs = np.argwhere(np.triu(near, 1))
    for first, second in pairs[np.argsort(distances[*pairs.T], kind="stable")].tolist():
        joined = (sets == sets[first]) | (sets == sets[second])
        if near[np.ix_(joined, joined)].all():
            sets[joined] = sets[first]
    return sets if np.mean(np.bincount(sets)[sets] > 1) >= _MANY_TWINS else None
