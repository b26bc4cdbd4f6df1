"""The axes that many genes share, as cell types and states make them, and the genes' correlations without them."""

import math
from dataclasses import dataclass

import numpy as np

from localgrn.core.arrays import Array, Ints
from localgrn.methods.cells.moments import Moments

_PROBED_GENES, _CLEAR = 600, 4.5
_ALL_SHARED, _NONE_SHARED = 0.22, 0.3
"""The shares of genes whose closest partner falls as they rise."""
_USUAL, _PRIOR_GENES = 0.35, 20


@dataclass(frozen=True)
class Programmes:
    """Genes x the axes that stand above the noise."""

    places: Array
    """Products say how alike two genes lie, from -1 to 1. Small axes count nearly as much as large ones."""
    whole: Array
    """Products are all that the axes give a correlation."""
    removed: Array
    """Products are what damping each axis to its root takes from a correlation."""
    scales: Array
    """For each gene, 1 over the length that is then left."""

    @staticmethod
    def of(moments: Moments) -> Programmes:
        n_genes = max(int(np.count_nonzero(moments.squares.any(axis=1))), 1)
        ratio = n_genes / moments.n_cells
        edge = (1 + math.sqrt(ratio)) ** 2  # Marchenko and Pastur's, for noise of variance 1.
        noise = max(1 - np.maximum(moments.variances - 1, 0)[moments.variances > edge].sum() / n_genes, 0.3)
        real = moments.variances > max(edge * noise, 1)
        loadings, variances = moments.loadings[:, real], moments.variances[real]
        # An axis's true strength, and how well it is known (Paul 2007).
        excess = variances / noise - 1 - ratio
        strengths = (excess + np.sqrt(np.maximum(excess**2 - 4 * ratio, 0))) / 2
        known = np.maximum(1 - ratio / strengths**2, 0) / (1 + ratio / strengths)
        places = loadings * np.sqrt(strengths**0.25 * known)
        lengths = np.square(places).sum(axis=1, keepdims=True)
        places /= np.sqrt(lengths + lengths.mean() + 1e-30)
        removed = loadings * np.sqrt(variances - np.sqrt(variances))
        scales = 1 / np.sqrt(np.maximum(1 - np.square(removed).sum(axis=1), 0.02))
        return Programmes(
            *(
                each.astype(np.float32)
                for each in (places, loadings * np.sqrt(variances - noise), removed, scales)
            )
        )

    def damped(self, r: Array, rows: Ints, columns: Ints) -> Array:
        """The correlations of these genes, without most of what the axes give them. Leading dimensions broadcast."""
        shared = self.removed[rows] @ self.removed[columns].swapaxes(-1, -2)
        return np.asarray((r - shared) * self.scales[rows][..., None] * self.scales[columns][..., None, :])

    def apart(self, r: Array, rows: Ints, columns: Ints) -> Array:
        """What is left of them without any of that, in the direction that they have."""
        return np.asarray(np.maximum((r - self.whole[rows] @ self.whole[columns].T) * np.sign(r), 0))

    def hidden_share(self, units: Array) -> float:
        """From 0 to 1, as the genes' closest partners are fellow members of a programme, and not their regulators.

        Fellow members rise together, while a regulator often represses. `units` is cells x genes.
        """
        squares = units * units
        tails = np.einsum("cg,cg->g", squares, squares)
        del squares
        # Two rare genes can meet by chance, but not miss each other, so only the lighter-tailed half counts.
        genes = np.argsort(np.where(tails > 0, tails, np.inf), kind="stable")[
            : np.count_nonzero(tails) // 2 + 1
        ]
        probed = genes[:: math.ceil(len(genes) / _PROBED_GENES)]
        r = self.damped((units[:, probed].T @ units)[:, genes], probed, genes) * (probed[:, None] != genes)
        closest = r[np.arange(len(probed)), np.abs(r).argmax(axis=1)]
        closest = closest[np.abs(closest) * math.sqrt(len(units)) > _CLEAR]
        falling = (np.count_nonzero(closest < 0) + _USUAL * _PRIOR_GENES) / (len(closest) + _PRIOR_GENES)
        return float(np.interp(falling, (_ALL_SHARED, _NONE_SHARED), (1, 0)))
