"""Undoes a filter in which each sample draws on a few earlier ones."""

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import kernel


@kernel
def unfilter(weights: Floats, chain: Ints, order: Ints, table: Floats) -> None:
    """In place, on samples x genes. A row of `chain` has a sample, then those before it in `order`, or -1."""
    for sample in order:
        row = table[sample]
        for place in range(1, chain.shape[1]):
            if chain[sample, place] >= 0:
                earlier, weight = table[chain[sample, place]], weights[sample, place]
                for gene in range(len(row)):
                    row[gene] -= weight * earlier[gene]
        for gene in range(len(row)):
            row[gene] /= weights[sample, 0]
