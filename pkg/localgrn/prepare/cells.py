"""Single cells as Pearson residuals, made for one block of cells at a time, so the matrix is never filled in.

`prepare` randomises each count, as a test of two genes needs. A sum over many genes of one cell is the worse for that.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.table import spans
from localgrn.io.expression.matrix import is_sparse
from localgrn.prepare.blocks import View, survey
from localgrn.prepare.recognition import ValueKind, recognise
from localgrn.prepare.recovery import recover_counts

_FEWEST_GENES, _FEWEST_CELLS, _PROBED_CELLS = 100, 50, 60
_FORMS = {
    "counts": None,
    "normalised counts": 0.0,
    **{f"logged (base {name}) counts": float(np.log(base)) for name, base in (("e", np.e), (2, 2), (10, 10))},
}
"""Each with the logarithm of its base, 0 if it is not logged, and None if it is not scaled either."""
_VALUES_AT_ONCE = 2_000_000
_LARGEST = 1e30


@dataclass(frozen=True)
class Cells:
    stored: Any
    """Genes x cells, dense or in compressed columns."""
    form: str

    def in_order(self, genes: Sequence[str]) -> Ints:
        """The cells that have reads, in an order that follows from their content alone: roughly that of depth."""
        weights = 1 + np.array([zlib.crc32(gene.encode(errors="replace")) for gene in genes]) / 2**36
        totals = np.concatenate([weights @ self.stored[:, cells] for cells in self._spans()])
        order = np.argsort(totals, kind="stable")
        return order[totals[order] > 0]

    def _spans(self) -> Iterator[slice]:
        genes, count = self.stored.shape
        return spans(0, count, max(_VALUES_AT_ONCE // genes, 64))

    def counts(self, cells: slice | Ints) -> Array:
        part = self.stored[:, cells]
        block: Array = (
            part.astype(np.float32).toarray(order="C")
            if is_sparse(part)
            else np.array(part, np.float32, order="C")
        )
        if (log_base := _FORMS[self.form]) is None:
            return block
        if log_base:
            block = np.exp(np.multiply(block, log_base, out=block), out=block)
            block -= 1
        # A cell's lowest level above 0 is one read. As bits, floats keep their order, and 0 - 1 wraps to the top.
        lowest = ((block.view(np.uint32) - 1).min(axis=0) + 1).view(np.float32)
        block /= np.where(lowest > 0, lowest, 1)
        return block

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        return ((cells, self.counts(cells)) for cells in self._spans())


def as_cells(values: Any) -> Cells | None:
    """Recognise sparse counts with no gaps, also normalised or logged ones."""
    genes, count = values.shape
    if genes < _FEWEST_GENES or count < _FEWEST_CELLS:
        return None
    stored = values.tocsc() if is_sparse(values) else values
    probed = np.linspace(0, count - 1, min(count, _PROBED_CELLS)).astype(np.int64)
    view = View.of(stored[:, probed])
    view = recovered.view if (recovered := recover_counts(view)) else view
    if recognise(view, survey(view)) is not ValueKind.SPARSE_COUNTS:
        return None
    numbers = stored.data if is_sparse(stored) else stored
    if not 0 <= numbers.min() <= numbers.max() < _LARGEST:
        return None
    counts, cells = view.dense(), Cells(stored, "counts")
    with np.errstate(over="ignore", invalid="ignore"):
        for form in _FORMS:
            tried = replace(cells, form=form)
            if np.isclose(tried.counts(probed), counts, rtol=0.02, atol=0.2).all(axis=0).mean() > 0.9:
                return tried
    return None


def depth_weights(counts: Array) -> Array:
    """Each gene's weight in a cell's depth. Abundant genes count less, so that no single one sets it."""
    return np.asarray(1 / (1 + counts.mean(axis=1) / 10))


def to_root_depth(counts: Array, weights: Array) -> Floats:
    """Divide each cell by the root of its depth, in place, and give that root.

    A gene's expected value is then in proportion to the root, and what a regression on it leaves is the residual.
    """
    roots = np.sqrt(np.maximum(weights @ counts, 1e-6))
    counts /= roots
    return np.asarray(roots, float)
