"""What two passes over the stored values show. Neither the genes' order nor the cells' changes a bit of it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.table import spans
from localgrn.kernels.keyed_random import keys_of
from localgrn.prepare.cells.forms import Stored
from localgrn.prepare.transforms import FEWEST_CELLS, SHARE_OF_CELLS

_VALUES_AT_ONCE = 1_000_000
_ABUNDANT = 10
"""A gene with this mean count weighs half in a cell's depth, so that no single one sets it."""
_STEPS = 256
"""Weights and values are rounded to this part of 1, so that their sums are exact in any order."""


class GeneCensus(NamedTuple):
    means: Floats
    shown_by: Ints
    """Groups x genes: how many cells have the gene."""
    group_sizes: Ints

    @property
    def common(self) -> Bools:
        """Groups x genes."""
        return np.asarray(
            self.shown_by >= np.maximum(FEWEST_CELLS, SHARE_OF_CELLS * self.group_sizes)[:, None]
        )

    @property
    def weights(self) -> Floats:
        return np.asarray(np.ceil(_STEPS / (1 + self.means / _ABUNDANT)) / _STEPS)


class CellCensus(NamedTuple):
    totals: Floats
    """Weighted, and 0 for an empty cell."""
    shown: Ints
    """How many genes each cell has."""
    digests: Array
    variability: Floats
    """For each gene: its variance over that of counting or, without counts, that of its logs."""


def _parts(stored: Stored, cells: Ints) -> Iterator[tuple[slice, Any]]:
    step = _VALUES_AT_ONCE * stored.values.shape[1] // max(stored.values.nnz, 1) + 1
    return ((places, stored.of(cells[places])) for places in spans(0, len(cells), step))


def _rounded(values: Array) -> Floats:
    return np.asarray(np.ceil(values * np.float32(_STEPS)) / np.float32(_STEPS), float)


def count_genes(stored: Stored, groups: Sequence[Ints]) -> GeneCensus:
    n_genes = stored.values.shape[0]
    sums, shown_by = np.zeros(n_genes), np.zeros((len(groups), n_genes), np.int64)
    for cells, counts in zip(groups, shown_by, strict=True):
        for _, part in _parts(stored, cells):
            genes = part.indices.astype(np.intp)
            sums += np.bincount(genes, _rounded(part.data), n_genes)
            counts += np.bincount(genes, minlength=n_genes)
    sizes = np.array(list(map(len, groups)))
    return GeneCensus(sums / sizes.sum(), shown_by, sizes)


def count_cells(stored: Stored, cells: Ints, ids: Sequence[str], genes: GeneCensus) -> CellCensus:
    keys, weights = keys_of(ids), genes.weights
    totals, shown, digests = (
        np.zeros(len(cells)),
        np.zeros(len(cells), np.int64),
        np.zeros(len(cells), np.uint64),
    )
    sums, squares = np.zeros((2, len(ids)))
    for places, part in _parts(stored, cells):
        rows, sizes = part.indices.astype(np.intp), np.diff(part.indptr)
        starts, filled = part.indptr[:-1][sizes > 0], places.start + np.flatnonzero(sizes)
        shown[places], values = sizes, _rounded(part.data)
        totals[filled] = np.add.reduceat(values * weights[rows], starts)
        bits = part.data.view(np.uint32)
        digests[filled] = np.add.reduceat(keys[rows] * (bits ^ bits >> 15 | 1), starts)
        if stored.are_counts:
            squares += np.bincount(rows, values * values / totals[places].repeat(sizes), len(ids))
        else:
            values = values if stored.are_logs else np.log1p(values)
            sums += np.bincount(rows, values, len(ids))
            squares += np.bincount(rows, values * values, len(ids))
    variability = squares / len(cells) - (sums / len(cells)) ** 2
    if stored.are_counts:
        means = np.maximum(genes.means, 1e-9)
        variability = (variability * totals.mean() / means - means) / (1 + means / 100)
    return CellCensus(totals, shown, digests, variability.astype(np.float32))
