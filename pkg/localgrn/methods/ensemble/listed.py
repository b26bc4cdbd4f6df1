"""Tables of each target's listed sources, and the way from an edge to its reverse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.methods.ensemble.rows import SHORT_LIST, pick


@dataclass(frozen=True)
class Listed:
    """Targets x their listed sources."""

    genes: Ints
    candidates: Ints
    """Targets x candidates: the columns that competed."""
    reverse: Ints
    """The flat place of each edge's reverse, if that is on its target's short list, or else -1."""

    @classmethod
    def of(cls, genes: Ints, candidates: Ints, one_way: bool) -> Listed:
        n_genes, width = genes.shape
        reverse = np.full(genes.shape, -1)
        if one_way:
            targets, short = np.arange(n_genes)[:, None], genes[:, :SHORT_LIST]
            columns = np.argsort(short, axis=1)
            keys = (targets * n_genes + pick(short, columns)).ravel()
            places = (targets * width + columns).ravel()
            sources = np.flatnonzero(np.bincount(short.ravel(), minlength=n_genes))
            wanted = genes[sources] * n_genes + sources[:, None]
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            reverse[sources] = np.where(keys[found] == wanted, places[found], -1)
        return cls(genes, candidates, reverse)

    def spread(self, of_candidates: Array) -> Array:
        """Put the candidates' values in their columns, and zeros in the others."""
        table = np.zeros(self.genes.shape, of_candidates.dtype)
        np.put_along_axis(table, self.candidates, of_candidates, axis=1)
        return table

    def reversed(self, table: Array) -> Array:
        """Each edge's reverse's value, or zero."""
        values: Array = table.ravel()[self.reverse] * (self.reverse >= 0)
        return values

    def either(self, marks: Bools) -> Bools:
        return np.asarray(marks | self.reversed(marks))

    @cached_property
    def competed(self) -> Bools:
        return self.spread(np.ones(self.candidates.shape, bool))

    def leads(self, table: Floats) -> Bools:
        """Whether each edge beats its reverse. Ties go to the source that comes first."""
        rivals, is_first = self.reversed(table), self.genes < np.arange(len(table))[:, None]
        ahead = (table > rivals) | ((table == rivals) & is_first)
        ahead[:, SHORT_LIST:] &= self.reverse[:, SHORT_LIST:] < 0
        return np.asarray(ahead)
