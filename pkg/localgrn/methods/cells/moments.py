"""One pass over the cells, which leaves each gene's correlation with the sources and with the leading axes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.table import spans
from localgrn.methods.base import MapTasks
from localgrn.prepare.cells.population import Cells

AXES = 50
CELLS_AT_ONCE = 2000
LEAST_R = 0.05
"""With many cells, far less would be significant."""
_GENES_AT_ONCE = 1024
_SMALLEST_STRATUM, _MOST_STRATA = 50, 100
_SHARED_DEPTH = 1.5
"""Both genes are parts of the depth that they are compared at, which can correlate them by this times their shares."""
_ROUNDS = 3


@dataclass(frozen=True)
class Moments:
    """Of residuals that have length 1, or 0 if the gene does not vary."""

    r: Array
    """Genes x sources."""
    loadings: Array
    """Genes x axes, orthonormal."""
    variances: Floats
    """Along each axis, descending."""
    squares: Array
    cubes: Array
    """Genes x strata of like depth. Their products are the second and third cumulants of r by chance."""
    shares: Floats
    n_cells: int

    def z_scores(self, targets: Ints, sources: Ints) -> Array:
        """Targets x all sources: how far r is from chance, as a normal deviate. It is 0 where r is slight.

        Two rare genes meet in few cells, so chance is taken as a Poisson's count with the same skew.
        """
        r = self.r[targets]
        variance = np.maximum(self.squares[targets] @ self.squares[sources].T, 1e-30)
        allowance = _SHARED_DEPTH * np.sqrt(np.outer(self.shares[targets], self.shares[sources]))
        excess = np.maximum(np.abs(r) - allowance, 0) * (np.abs(r) >= LEAST_R)
        u = np.maximum(
            np.sign(r) * excess * (self.cubes[targets] @ self.cubes[sources].T) / variance / variance, -0.5
        )
        u[np.abs(u) < 1e-3] = 1e-3
        return np.asarray(excess * np.sqrt(2 * ((1 + u) * np.log1p(u) - u) / (u * u) / variance), np.float32)


def unit_residuals(cells: Cells, map_tasks: MapTasks) -> tuple[Array, Array]:
    """Cells x genes with columns of length 1, and the factors that made them so."""
    table = np.concatenate([residuals for residuals, _ in map_tasks(cells.residuals, cells.bands())])
    scales = _scales(np.einsum("cg,cg->g", table, table), cells)
    table *= scales
    return table, scales


def _scales(squares: Array, cells: Cells) -> Array:
    return np.asarray(
        1 / np.sqrt(np.where(cells.measured & (squares > 1e-7 * len(cells)), squares, np.inf)), np.float32
    )


def leading_axes(units: Array) -> Array:
    """Genes x axes, by subspace iteration from a fixed start."""
    count = min(AXES, min(units.shape) // 2)
    axes = np.random.default_rng(0).standard_normal((units.shape[1], count), np.float32)
    for _ in range(_ROUNDS):
        axes = np.linalg.qr(units.T @ (units @ axes))[0]
    return axes


def _in_chunks(bands: list[Ints]) -> Iterator[list[Ints]]:
    ends = np.cumsum(list(map(len, bands))) // CELLS_AT_ONCE
    return (
        bands[start:stop] for start, stop in pairwise([0, *np.flatnonzero(np.diff(ends)) + 1, len(bands)])
    )


def gather(
    cells: Cells, sources: Ints, directions: Array, map_tasks: MapTasks, advance: Callable[[float], None]
) -> Moments:
    """`directions` is genes x axes, for residuals as they are. They need only be near the leading axes."""
    n_genes, stratum = len(cells.rows), max(_SMALLEST_STRATUM, len(cells) // _MOST_STRATA)
    products, along = np.zeros((n_genes, len(sources)), np.float32), np.zeros(directions.shape)
    totals, squares, cubes = np.zeros(n_genes), list[Array](), list[Array]()

    def of_band(band: Ints) -> tuple[Array, Array, Array, Array, Array]:
        residuals, freedom = cells.residuals(band)
        starts = np.linspace(0, len(band), max(len(band) // stratum, 1), endpoint=False).astype(np.int64)
        sizes = np.diff(starts, append=len(band))[:, None] * max(freedom, 1) / len(band)
        parts = np.split(residuals, starts[1:])
        second = np.array([np.einsum("cg,cg->g", part, part) for part in parts])
        third = np.array([np.einsum("cg,cg->g", part * part, part) for part in parts])
        return residuals, residuals @ directions, second, third, np.sqrt(sizes).astype(np.float32)

    for chunk in _in_chunks(cells.bands()):
        block, scores, second, third, roots = map(
            np.concatenate, zip(*map_tasks(of_band, chunk), strict=True)
        )
        totals += second.sum(axis=0)
        squares.append(second / roots)
        cubes.append(third / roots)
        _add_products(block, block[:, sources], scores, products, along, map_tasks)
        advance(len(block))
    scales = _scales(totals, cells)
    products *= scales[:, None]
    products *= scales[sources]
    loadings, variances = _axes(along * scales[:, None], directions.T @ along)
    return Moments(
        products,
        loadings,
        variances,
        np.ascontiguousarray((np.concatenate(squares) * scales**2).T),
        np.ascontiguousarray((np.concatenate(cubes) * scales**3).T),
        cells.shares,
        len(cells),
    )


def _add_products(
    block: Array, of_sources: Array, scores: Array, products: Array, along: Floats, map_tasks: MapTasks
) -> None:
    def add(genes: slice) -> None:
        products[genes] += block[:, genes].T @ of_sources
        along[genes] += block[:, genes].T @ scores

    list(map_tasks(add, spans(0, block.shape[1], _GENES_AT_ONCE)))


def _axes(with_genes: Floats, among: Floats) -> tuple[Array, Floats]:
    """The correlation matrix's leading axes, from its products with a few directions (Nyström's method)."""
    variances, turn = np.linalg.eigh((among + among.T) / 2)
    real = variances > 1e-6 * max(variances[-1], math.ulp(0))
    loadings, lengths, _ = np.linalg.svd(
        with_genes @ (turn[:, real] / np.sqrt(variances[real])), full_matrices=False
    )
    return loadings.astype(np.float32), lengths**2
