"""The chance that a random set of genes overlaps a term as much as a given set does."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from localgrn.arrays import Floats, Ints

COUNTS_PER_BLOCK = 4_000_000


def tail_table(n_genes: int, term_sizes: Ints, set_size: int) -> Floats:
    """Fisher's one-sided p-value for each term size (rows) and each overlap from 0 (columns).

    Random sets need millions of these, which scipy.stats.hypergeom would work out one by one.
    """
    from scipy.special import gammaln

    log_factorial = gammaln(np.arange(n_genes + 1) + 1)

    def log_choose(n: Any, k: Any) -> Floats:
        k, possible = np.clip(k, 0, n), (k >= 0) & (k <= n)
        return np.where(possible, log_factorial[n] - log_factorial[k] - log_factorial[n - k], -np.inf)

    sizes, overlaps = term_sizes[:, None], np.arange(set_size + 1)
    ways = log_choose(sizes, overlaps) + log_choose(n_genes - sizes, set_size - overlaps)
    tails = np.cumsum(np.exp(ways - log_choose(n_genes, set_size))[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(tails / tails[:, :1])


def chance_overlaps(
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


def smallest_chance_p_values(
    members: Any, set_sizes: Iterable[int], permutations: int, seed: int
) -> dict[int, Floats]:
    """For each set size, the sorted smallest p-values over all terms of `permutations` random sets."""
    term_sizes = np.unique(members.sum(axis=0))
    parts: dict[int, list[Floats]] = {}
    tables: dict[int, Floats] = {}
    for size, overlaps in chance_overlaps(members, set_sizes, permutations, seed):
        if size not in tables or overlaps.max() >= tables[size].shape[1]:
            tables[size] = tail_table(members.shape[0], term_sizes, size)[:, : overlaps.max() + 10].copy()
        parts.setdefault(size, []).append(tables[size][np.arange(len(term_sizes)), overlaps].min(axis=1))
    return {size: np.sort(np.concatenate(each)) for size, each in parts.items()}
