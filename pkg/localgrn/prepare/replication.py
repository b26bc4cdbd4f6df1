"""How much less the samples say than as many independent ones would."""

import numpy as np

from localgrn.core.dataset import Dataset
from localgrn.kernels.ranks import standardise

_FEWEST_GENES, _MOST_GENES, _MOST_PROBES = 50, 400, 200
_NEIGHBOURS, _BEYOND = 5, 10
_FEWEST_REPEATS = 0.1
"""Any cohort has a few close pairs."""
_USUAL_LIKENESS, _FULL_LIKENESS = 0.35, 0.8
"""Independent samples of one subtype are often as alike as the first. From the second on, the genes that have edges,
which are less noisy than most, are as good as repeated."""


def independent_share(data: Dataset) -> float:
    """The effective share of the samples for a correlation, after adjusting and given replicates left unaveraged.

    A replicate is a neighbour much nearer than the tenth nearest. Products of two genes correlate between such
    samples by the square of their likeness. With few genes, chance makes near neighbours, so none are sought.
    """
    n_genes, n_samples = len(data.genes), len(data.samples)
    share = 1 - int(data.batches.max()) / n_samples
    if n_genes < _FEWEST_GENES or n_samples <= 2 * _BEYOND:
        return share
    levels = np.nan_to_num(standardise(data.values[:: -(-n_genes // _MOST_GENES)])).astype(np.float32)
    probes, lengths = np.arange(0, n_samples, -(-n_samples // _MOST_PROBES)), np.square(levels).sum(axis=0)
    distances = lengths[probes, None] + lengths - 2 * levels[:, probes].T @ levels
    nearest = np.sort(np.partition(distances, _BEYOND, axis=1)[:, : _BEYOND + 1], axis=1)
    likeness = 1 - nearest[:, 1 : _NEIGHBOURS + 1] / np.maximum(nearest[:, -1:], 1e-6)
    likeness = np.clip((likeness - _USUAL_LIKENESS) / (_FULL_LIKENESS - _USUAL_LIKENESS), 0, 1)
    repeats = float(np.square(likeness).sum(axis=1).mean())
    return share / (1 + repeats * (repeats >= _FEWEST_REPEATS))
