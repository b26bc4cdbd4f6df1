"""What a page is made from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.analysis.activity import Activities
from localgrn.analysis.contexts.accounts import Accounts
from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.result import Cut, Result
from localgrn.engine.selection import Selection

MOST_EDGES = 400_000
NEAR_MISSES = 25
FEWEST_TARGETS = 3
"""For an activity, as in `drivers`."""


class GeneModules(NamedTuple):
    table: pd.DataFrame
    genes: pd.DataFrame
    eigengenes: Floats
    """Modules x samples, in the input's order."""
    traits: pd.DataFrame | None
    """None if they were not tested."""


class Siblings(NamedTuple):
    """The networks of a run with `by`, as one of them sees them."""

    by: str
    own: str
    networks: pd.DataFrame
    """Each `value`, with its `samples`, `edges`, and the reason if it was `skipped`."""
    pairs: pd.DataFrame


@dataclass(frozen=True)
class Contents:
    title: str
    accounts: Accounts
    cut: Cut
    selection: Selection
    summary: list[str]
    sheet: pd.DataFrame | None
    modules: GeneModules
    activities: Activities | str
    """Or why there are none."""
    drivers: pd.DataFrame | None
    driver_notes: dict[str, list[str]]
    rewired: pd.DataFrame | None
    siblings: Siblings | None

    @property
    def result(self) -> Result:
        return self.accounts.result

    @property
    def data(self) -> Dataset:
        return self.result.data

    @cached_property
    def order(self) -> Ints:
        """The page has the samples in the input's order."""
        return np.argsort(self.data.positions)

    @cached_property
    def places(self) -> Ints:
        """In the selection, of the pairs on the page: the edges, or each gene's strongest, or the near misses."""
        places = np.flatnonzero(self.selection.passed)
        if not len(places):
            return np.arange(min(len(self.selection.rows), NEAR_MISSES))
        depths = self.result.depth[self.selection.rows[places]]
        return np.sort(places[np.argsort(depths, kind="stable")[:MOST_EDGES]])

    @property
    def rows(self) -> Ints:
        return np.asarray(self.selection.rows[self.places])

    @cached_property
    def genes(self) -> "pd.Index[str]":
        """Every id of the input. A regulator's activities share its place."""
        return pd.Index(list(dict.fromkeys([*self.data.genes, *self.data.dropped])), dtype=object)

    @cached_property
    def gene_of_row(self) -> Ints:
        return np.asarray(self.genes.get_indexer(pd.Index(self.data.genes, dtype=object)))
