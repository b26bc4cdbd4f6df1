"""A dense or sparse matrix seen as blocks of genes in a fixed order, so that no step copies all of it."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.table import spans
from localgrn.io.expression.matrix import is_sparse

_BLOCK_VALUES = 250_000
_MOST_FILLED_IN = 20_000_000
_GENES_PER_ROUND = 32


@dataclass(frozen=True)
class View:
    """The rows `genes` and the columns `samples` of `stored`, in that order."""

    stored: Any
    genes: Ints
    samples: Ints
    steps: tuple[Callable[[Floats, Ints, Ints], Floats], ...] = ()
    """What each block goes through, with its stored rows and columns."""

    @staticmethod
    def of(values: Any) -> View:
        genes, samples = values.shape
        if is_sparse(values):
            values = values.toarray() if genes * samples <= _MOST_FILLED_IN else values.tocsr()
        return View(values, np.arange(genes), np.arange(samples))

    def of_genes(self, chosen: Any) -> View:
        return replace(self, genes=self.genes[chosen])

    def of_samples(self, chosen: Any) -> View:
        return replace(self, samples=self.samples[chosen])

    def through(self, step: Callable[[Floats, Ints, Ints], Floats]) -> View:
        return replace(self, steps=(*self.steps, step))

    def thinned(self, most_values: int) -> View:
        """Take evenly spaced genes."""
        return self.of_genes(slice(None, None, -(-len(self.genes) * len(self.samples) // most_values) or 1))

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        step = max(_BLOCK_VALUES // max(len(self.samples), 1), 8)
        for rows in spans(0, len(self.genes), step):
            part = self.stored[self.genes[rows]]
            part = part.toarray() if is_sparse(part) else part
            # Adding zero turns -0.0 into 0.0.
            block = np.add(part.take(self.samples, axis=1), 0.0, dtype=float, order="C")
            for each in self.steps:
                block = each(block, self.genes[rows], self.samples)
            yield rows, block

    def dense(self) -> Floats:
        values = np.empty((len(self.genes), len(self.samples)))
        for rows, block in self.blocks():
            values[rows] = block
        return values


@dataclass(frozen=True)
class Survey:
    """What one pass over the values shows."""

    low: Floats
    high: Floats
    mean: Floats
    observed: Ints
    """For each gene, the values that are no gaps."""
    nonzero: Ints
    """For each gene, the values that are neither gaps nor zero."""
    totals: Floats
    """For each sample, the sum of its absolute values."""
    filled: Ints
    """For each sample, the values that are no gaps."""
    checksum: bytes

    def of_genes(self, chosen: Any) -> Survey:
        """What it says of the samples stays that of all genes."""
        return replace(
            self,
            **{name: getattr(self, name)[chosen] for name in ("low", "high", "mean", "observed", "nonzero")},
        )


def survey(view: View) -> Survey:
    genes, samples = len(view.genes), len(view.samples)
    low, high, sums = np.empty((3, genes))
    observed, nonzero = np.empty((2, genes), np.int64)
    totals, filled = np.zeros(samples), np.zeros(samples, np.int64)
    digest = hashlib.sha256()
    with np.errstate(over="ignore", invalid="ignore"):
        for rows, block in view.blocks():
            low[rows], high[rows] = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
            gaps = np.isnan(block)
            if gaps.any():
                block[gaps] = 0
                digest.update(np.packbits(gaps).data)
                observed[rows] = samples - gaps.sum(axis=1)
                filled += len(block) - gaps.sum(axis=0)
            else:
                observed[rows] = samples
                filled += len(block)
            # Hashing only what is not zero makes sparse data quick, however it is stored.
            stored = block != 0
            digest.update(np.packbits(stored).data)
            digest.update((block if stored.all() else block[stored]).data)
            nonzero[rows], sums[rows] = np.count_nonzero(stored, axis=1), block.sum(axis=1)
            totals += np.abs(block, out=block).sum(axis=0)
    return Survey(
        low, high, sums / np.maximum(observed, 1), observed, nonzero, totals, filled, digest.digest()
    )


def content_ranks(view: View) -> Ints:
    """Rank the samples as words in a dictionary, gene by gene. Identical samples share a rank."""
    ranks = np.zeros(len(view.samples), np.int64)
    tied = np.arange(len(ranks))
    start, step = 0, _GENES_PER_ROUND
    while len(tied) and start < len(view.genes):
        block = view.of_genes(slice(start, start + step)).of_samples(tied).dense()
        block[np.isnan(block)] = np.inf
        keys = np.vstack([ranks[tied], block[(block != block[:, :1]).any(axis=1)]])
        order = np.lexsort(keys[::-1])
        keys, tied = keys[:, order], tied[order]
        places = np.arange(len(tied))
        new_run = np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)]
        new_rank = np.r_[True, keys[0, 1:] != keys[0, :-1]]
        ranks[tied] += np.maximum.accumulate(places * new_run) - np.maximum.accumulate(places * new_rank)
        tied = tied[~(new_run & np.r_[new_run[1:], True])]
        start, step = start + step, min(2 * step, max(_GENES_PER_ROUND, 8 * _BLOCK_VALUES // len(ranks)))
    return ranks
