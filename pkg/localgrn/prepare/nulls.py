"""The null models that a design can choose."""

from dataclasses import dataclass

import numpy as np

from localgrn.core.arrays import Array, Bools, Ints
from localgrn.core.groups import Groups
from localgrn.kernels.keyed_random import permutations


def shuffle_within_batches(keys: Array, batches: Ints, gaps: Bools | None) -> Ints:
    """The samples of a batch are exchangeable. Gaps stay where they are."""
    return permutations(keys, batches if gaps is None else np.where(gaps, 0, batches + 1))


@dataclass(frozen=True)
class ShuffleReplicates:
    """Sets of replicates change places whole, with sets of their size and batch."""

    sets: Ints
    """Each sample's set."""

    def __call__(self, keys: Array, batches: Ints, gaps: Bools | None) -> Ints:
        sets = Groups(self.sets * (batches.max() + 1) + batches)
        members, starts = np.argsort(sets.codes, kind="stable"), np.cumsum(sets.sizes) - sets.sizes
        kinds = Groups(sets.sizes * (batches.max() + 1) + batches[members[starts]]).codes
        if gaps is not None:  # A set with a gap stays where it is.
            gapped = np.logical_or.reduceat(gaps[:, members], starts, axis=1)
            kinds = np.where(gapped, len(sets) + np.arange(len(sets)), kinds)
        places = np.argsort(members) - starts[sets.codes]
        return np.asarray(members[starts[permutations(keys, kinds)][:, sets.codes] + places])
