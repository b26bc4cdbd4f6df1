"""The null models that a design can choose."""

import numpy as np

from localgrn.core.arrays import Array, Bools, Ints
from localgrn.kernels.keyed_random import permutations


def shuffle_within_batches(keys: Array, batches: Ints, gaps: Bools | None) -> Ints:
    """The samples of a batch are exchangeable. Gaps stay where they are."""
    return permutations(keys, batches if gaps is None else np.where(gaps, 0, batches + 1))
