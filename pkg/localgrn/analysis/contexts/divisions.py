"""How an edge's samples are divided, in words and sample by sample. Loads no compiler unless a mixture divides them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from localgrn.analysis.contexts.candidates import Candidates
from localgrn.analysis.contexts.mixture import component_densities
from localgrn.analysis.contexts.regions import limits_of, region_wordings
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import CONTRAST, MIXTURE, PARTITION, REGION, TWO_LINES
from localgrn.core.dataset import Dataset
from localgrn.core.result import Splits
from localgrn.prepare.tested import Tested

EVERYWHERE = "all samples"
Levels = Callable[[list[int]], Floats]
"""Gives some genes' rows, in the network's samples or in new ones."""


@dataclass(frozen=True)
class Divisions:
    """`basis` and `division` are as in `EdgeContexts`. Groups are numbered from 0, with the leading side first."""

    data: Dataset
    splits: Splits | None
    candidates: Candidates

    @cached_property
    def tested(self) -> Tested:
        return Tested(self.data)

    def wordings(self, basis: int, division: int, target: int) -> list[str]:
        number, order = abs(division) - 1, slice(None, None, -1 if division < 0 else 1)
        if basis == CONTRAST:
            return self.candidates.contrasts[number].wordings[order]
        if basis == REGION and self.splits is not None:
            return region_wordings(number, self.splits, target, self.data.labels)[order]
        if basis == PARTITION:
            return self.candidates.partitions[number].wordings
        if basis == MIXTURE:
            return (
                ["on one of two lines", "on the other line"]
                if number == TWO_LINES
                else ["in one cluster", "in the other cluster"]
            )
        return [EVERYWHERE]

    def groups(self, basis: int, division: int, source: int, target: int) -> Ints:
        """Each sample's group; -1 where the sheet does not say."""
        if basis == CONTRAST:
            contrast = self.candidates.contrasts[abs(division) - 1]
            return np.where(contrast.known, contrast.inside != (division > 0), -1)
        if basis == PARTITION:
            return self.candidates.partitions[division - 1].codes
        return self.groups_by_genes(basis, division, source, target, self.data.values.__getitem__)

    def groups_by_genes(self, basis: int, division: int, source: int, target: int, levels: Levels) -> Ints:
        """For a division that is the edge's own."""
        if basis == REGION and self.splits is not None:
            limits = limits_of(abs(division) - 1, self.splits, target)
            genes = [gene for gene, _ in limits]
            rows = levels(genes)
            rows = np.where(np.isnan(rows), np.nanmean(self.data.values[genes], axis=1, keepdims=True), rows)
            sides = [
                (row <= limit) == left for row, ((_, left), limit) in zip(rows, limits.items(), strict=True)
            ]
            inside = np.all(sides, axis=0)
        elif basis == MIXTURE:
            from localgrn.analysis.contexts.components import fit_mixture

            x, y = levels([source, target])
            densities = component_densities(fit_mixture(self.data.values[[source, target]], 2), x, y)
            return np.where(np.isnan(x + y), -1, (densities[:, 0] >= densities[:, -1]) != (division > 0))
        else:
            return np.zeros(levels([]).shape[1], np.int64)
        return np.asarray(inside != (division > 0), np.int64)
