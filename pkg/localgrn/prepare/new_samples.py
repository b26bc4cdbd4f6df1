"""Puts new samples on a network's scale."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset, Scaling
from localgrn.core.errors import InputError, counted, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.reading import read_matrix
from localgrn.io.gene_ids import GeneFinder
from localgrn.prepare.blocks import View
from localgrn.prepare.depth import FEWEST_GENES
from localgrn.prepare.recovery import recover_counts
from localgrn.prepare.residuals import quantile_residuals
from localgrn.prepare.transforms import rank_normal

_MOST_ABSENT = 0.2
_FEWEST_RANKED = 10
_FAR = 6.0
"""In each gene's standard deviations."""


class NewSamples:
    """They may be as the network's input was, or on its scale already: whichever fits it better is taken."""

    def __init__(self, source: Any, data: Dataset) -> None:
        matrix = read_matrix(source, ReadingOptions(), data.genes)
        self.name, self.ids, self._data = matrix.name, matrix.samples, data
        rows = pd.Series(GeneFinder(data.measured().genes, data.symbols).rows(matrix.genes)).drop_duplicates(
            keep=False
        )
        exact = pd.Index(matrix.genes).get_indexer(pd.Index(data.genes))
        loose = pd.Series(rows.index, rows.to_numpy()).reindex(range(len(data.genes)), fill_value=-1)
        self._view, self._rows = View.of(matrix.values), np.where(exact >= 0, exact, loose)
        self._rows[data.n_measured :] = -1
        of_counts = data.cell_scaling is not None and data.cell_scaling.weights is not None
        if (of_counts or (data.scaling and not data.scaling.logged)) and (
            recovered := recover_counts(self._view)
        ):
            self._view = recovered.view
        present = np.flatnonzero(self._rows >= 0)
        if not len(present):
            raise InputError(
                f"{self.name} has none of the network's genes, such as {some(data.genes, 3)}, but "
                f"{some(matrix.genes, 3)}. Give the new samples as the run's own were given."
            )
        self._scaling: Scaling | None = None
        self._ranked = self._logs = False
        genes = present[:: -(-len(present) * len(self.ids) // 2_000_000)].tolist()
        raw, distance = self._read(genes), self._distance(genes)
        self._sizes: Floats = np.ones(len(self.ids))
        if data.cell_scaling:
            whole = raw[raw > 0] % 1 == 0
            self._logs = not data.cell_scaling.are_logs and (
                whole.mean() > 0.25 if of_counts and len(whole) else distance > 1
            )
            if self._logs and of_counts:
                self._sizes = self._cell_sizes(present.tolist())
        elif data.scaling and data.scaling.logged:
            self._scaling, self._sizes = data.scaling, np.exp2(self._shifts(genes, raw))
        elif data.scaling and not (raw < 0).any() and (data.is_randomised or distance > 1):
            self._scaling = data.scaling
            if data.scaling.by_depth:
                self._sizes = self._depths(present.tolist())
            if not data.is_randomised and distance < self._distance(genes):
                self._scaling = None
        elif data.transform == "rank" and distance > 1:
            if len(self.ids) < _FEWEST_RANKED:
                raise InputError(
                    "This network saw ranks, so new samples are ranked among themselves. Give at least "
                    f"{_FEWEST_RANKED}."
                )
            self._ranked = True
        if self._distance(genes) > _FAR:
            raise InputError(
                f"The values of {self.name} are on another scale than the network's. Give them as the run's "
                "own were given."
            )

    def _read(self, genes: list[int]) -> Floats:
        rows = self._rows[genes]
        values = self._view.of_genes(np.maximum(rows, 0)).dense()
        return np.where((rows >= 0)[:, None] & np.isfinite(values), values, np.nan)

    def _distance(self, genes: list[int]) -> float:
        known = self._data.values[genes]
        spreads = np.nanstd(known, axis=1, keepdims=True)
        off = np.abs(self.levels(genes) - np.nanmean(known, axis=1, keepdims=True))
        off /= np.where(spreads > 0, spreads, np.nan)
        return float(np.median(off[~np.isnan(off)])) if not np.isnan(off).all() else 0.0

    def _shifts(self, genes: list[int], raw: Floats) -> Floats:
        off = pd.DataFrame(raw - np.nanmean(self._data.values[genes], axis=1, keepdims=True))
        return off.median().fillna(0).to_numpy() * (len(genes) >= FEWEST_GENES)

    def _check_depth_shows(self, genes: list[int]) -> None:
        if len(genes) < min(FEWEST_GENES, len(self._data.genes)):
            raise InputError(
                f"{self.name} has {counted(len(genes), 'gene')} of the network, too few to tell each sample's "
                "depth. Give all its genes."
            )

    def _cell_sizes(self, genes: list[int]) -> Floats:
        assert self._data.cell_scaling is not None
        self._check_depth_shows(genes)
        weights = np.array(self._data.cell_scaling.weights)
        usual = weights * np.array([np.expm1(row).mean() for row in self._data.values[: len(weights)]])
        blocks = self._view.of_genes(self._rows[genes]).blocks()
        found = sum(weights[genes][rows] @ np.nan_to_num(block) for rows, block in blocks)
        return np.asarray(np.maximum(found * usual.sum() / usual[genes].sum(), 1e-9))

    def _depths(self, genes: list[int]) -> Floats:
        scaling = self._data.scaling
        assert scaling is not None
        self._check_depth_shows(genes)
        if scaling.means is not None:
            means = np.array(scaling.means)[genes, None]
            weights = 1 / (1 + np.maximum(np.array(scaling.dispersions)[genes, None], 0.1) * means)
            found = sum(
                np.nansum(weights[rows] * block, axis=0)
                for rows, block in self._view.of_genes(self._rows[genes]).blocks()
            )
            return np.asarray((found + 0.5) / ((weights * means).sum() + 0.5))
        usual = np.exp2(np.nanmean(self._data.values[genes], axis=1)) - scaling.offset
        chosen = np.argsort(-usual, kind="stable")[: max(len(genes) // 2, FEWEST_GENES)]
        ratios = self._read([genes[place] for place in chosen]) / usual[chosen, None]
        return np.asarray(np.maximum(np.nanmedian(ratios, axis=0), 1e-9))

    def require(self, genes: list[int]) -> None:
        if len(
            absent := [self._data.labels[gene] for gene in genes if self._rows[gene] < 0]
        ) > _MOST_ABSENT * len(genes):
            raise InputError(
                f"{self.name} lacks genes that place a sample in these contexts: {some(absent)}. Give all its genes."
            )

    def levels(self, genes: list[int]) -> Floats:
        """Genes x samples, with NaN for an absent gene."""
        values, scaling = self._read(genes), self._scaling
        if self._logs:
            return np.log1p(np.maximum(values, 0) / self._sizes)
        if scaling is None:
            return rank_normal(values) if self._ranked else values
        if scaling.logged:
            return values - np.log2(self._sizes)
        if scaling.means is not None:
            means, dispersions = np.array([scaling.means, scaling.dispersions])[:, genes, None]
            return quantile_residuals(values, self._sizes, means, dispersions, (), None)
        return np.asarray(np.log2(np.maximum(values / self._sizes + scaling.offset, 1e-300)))
