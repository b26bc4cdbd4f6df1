"""All the cells of a run, and their levels with and without what depth and the design explain."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.groups import Groups
from localgrn.core.table import spans
from localgrn.prepare.cells.forms import Stored

_BAND = 400
"""About this many cells of one batch, next to each other in depth, share a regression."""
_CELLS_PER_TERM = 12
_DEEPEST = 2.0
"""A cell weighs as its depth, since counting is most of the noise, up to this many times the usual."""


@dataclass(frozen=True)
class Cells:
    """Genes are sorted by id, and cells by depth and then content."""

    stored: Stored
    rows: Ints
    columns: Ints
    """Their places among the stored ones."""
    sizes: Floats
    """What each cell's values are divided by."""
    depths: Floats
    batches: Ints
    covariates: Floats
    """Covariates x cells: what `adjust` removes besides the batches' means."""
    shares: Floats
    """Each gene's part in a cell's depth."""
    measured: Bools
    """Enough of these very cells have the gene."""

    def __len__(self) -> int:
        return len(self.columns)

    def take(self, places: Any) -> Cells:
        parts = {name: getattr(self, name)[places] for name in ("columns", "sizes", "depths", "batches")}
        return replace(self, **parts, covariates=self.covariates[:, places])

    def evenly(self, count: int) -> Ints:
        """The places of at most so many cells, from the shallowest to the deepest."""
        return np.linspace(0, len(self) - 1, min(count, len(self))).round().astype(np.int64)

    @cached_property
    def _places(self) -> Ints:
        """Each stored gene's place. Those that were dropped share the one after the last."""
        places = np.full(self.stored.values.shape[0], len(self.rows), np.int32)
        places[self.rows] = np.arange(len(self.rows))
        return places

    def _filled_in(self, part: Any) -> Array:
        shape = part.shape[0], len(self.rows) + 1
        placed = type(part)((part.data, self._places[part.indices], part.indptr), shape=shape)
        return np.asarray(placed.toarray()[:, :-1])

    def counts(self, places: Any) -> Array:
        """Cells x genes, in single precision."""
        return self._filled_in(self.stored.of(self.columns[places]))

    def levels(self, places: Any, weighted: bool = False) -> Array:
        """Cells x genes, in single precision: log(1 + the count at the usual depth). A zero stays one."""
        part, sizes = self.stored.of(self.columns[places]), self.sizes[places].astype(np.float32)
        if not self.stored.are_logs:
            part.data = np.log1p(part.data / sizes.repeat(np.diff(part.indptr)))
        if weighted:
            part.data *= self._weights(places).astype(np.float32).repeat(np.diff(part.indptr))
        return self._filled_in(part)

    def table(self) -> Floats:
        """Genes x cells, as `Dataset.values`."""
        values = np.empty((len(self.rows), len(self)))
        for places in spans(0, len(self), _BAND):
            values[:, places] = self.levels(places).T
        return values

    def _weights(self, places: Any) -> Floats:
        sizes = self.sizes[places]
        return np.ones(len(sizes)) if self.stored.is_deep else np.sqrt(np.minimum(sizes, _DEEPEST))

    def bands(self) -> list[Ints]:
        return depth_bands(self.batches, self.depths)

    def residuals(self, band: Ints) -> tuple[Array, int]:
        """Cells x genes, and the degrees of freedom that are left."""
        basis = band_basis(self.depths[band], self.covariates[:, band], self._weights(band))
        levels = self.levels(band, weighted=True)
        return levels - basis @ (basis.T @ levels), len(band) - basis.shape[1]


def depth_bands(batches: Ints, depths: Floats) -> list[Ints]:
    """Cut each batch into runs of cells with about the same depth."""
    return [
        band
        for members in Groups(batches).members()
        for band in np.array_split(
            members[np.argsort(depths[members], kind="stable")], max(round(len(members) / _BAND), 1)
        )
    ]


def band_basis(depths: Floats, covariates: Floats, weights: Floats | float = 1.0) -> Array:
    """Cells x terms, orthonormal: a curve in depth, since a gene may follow it more than counting explains."""
    logs = np.log(depths) - np.log(depths).mean()
    powers = np.arange(min(len(depths) // _CELLS_PER_TERM, 3) + 1)[:, None]
    terms = np.vstack([(logs / max(float(logs.std()), 1e-6)) ** powers, covariates]) * weights
    _, lengths, directions = np.linalg.svd(terms, full_matrices=False)
    return np.asarray(directions[lengths > 1e-6 * lengths[0]].T, np.float32)


def without_depth(values: Floats, batches: Ints, depths: Floats) -> Floats:
    """Genes x cells: what is left of these levels within each batch."""
    left = np.empty(values.shape)
    for band in depth_bands(batches, depths):
        basis, levels = band_basis(depths[band], np.empty((0, len(band)))).astype(float), values[:, band]
        levels -= levels[:, :1].copy()  # A constant gene then stays exactly so.
        left[:, band] = levels - levels @ basis @ basis.T
    return left
