"""The chance that a random set of genes overlaps a term as much as a given set does."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.hypergeometric import log_upper_tail

COUNTS_PER_BLOCK = 4_000_000


def overlap_p_values(overlaps: Ints, set_size: int, term_sizes: Ints, n_genes: int) -> Floats:
    """Fisher's one-sided p-values, with terms on the last axis. Each distinct table is worked out once."""
    keys = term_sizes * (set_size + 1) + overlaps.astype(np.int64)
    places, distinct = pd.factorize(keys.ravel())
    sizes, both = np.divmod(distinct, set_size + 1)
    return np.exp(log_upper_tail(both, set_size, sizes, n_genes))[places].reshape(keys.shape)


def null_overlaps(
    members: Any, set_sizes: Iterable[int], permutations: int, seed: int
) -> Iterator[tuple[int, Ints]]:
    """For each set size, rising, yield the largest overlap of each random set with a term of each size.

    `members` is genes x terms, its terms sorted by size. A size may come several times, with a part of the
    permutations each time. Random sets are the first genes of one shuffle, so a larger one only adds counts.
    """
    from scipy.sparse import csr_array

    n_genes, n_terms = members.shape
    starts = np.unique(members.sum(axis=0), return_index=True)[1]
    rng = np.random.default_rng(seed)
    sizes = sorted(set(set_sizes))
    block = max(1, COUNTS_PER_BLOCK // max(n_terms, n_genes))
    for done in range(0, permutations, block):
        rounds = min(block, permutations - done)
        shuffles = np.array([rng.permutation(n_genes) for _ in range(rounds)])
        counts = np.zeros((rounds, n_terms), np.int32)
        for before, size in zip([0, *sizes], sizes, strict=False):
            added = shuffles[:, before:size]
            picks = np.ones(added.size, np.int32), added.ravel(), np.arange(rounds + 1) * (size - before)
            new = (csr_array(picks, shape=(rounds, n_genes)) @ members).tocoo()
            counts[new.row, new.col] += new.data
            yield size, np.maximum.reduceat(counts, starts, axis=1)


def smallest_null_p_values(
    members: Any, set_sizes: Iterable[int], permutations: int, seed: int
) -> dict[int, Floats]:
    """For each set size, the sorted smallest p-values over all terms of `permutations` random sets."""
    term_sizes = np.unique(members.sum(axis=0))
    parts: dict[int, list[Floats]] = {}
    for size, overlaps in null_overlaps(members, set_sizes, permutations, seed):
        p_values = overlap_p_values(overlaps, size, term_sizes, members.shape[0])
        parts.setdefault(size, []).append(p_values.min(axis=1))
    return {size: np.sort(np.concatenate(each)) for size, each in parts.items()}
