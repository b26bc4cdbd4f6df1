"""What a run found, and the cut that picks its edges. Plain data: `Network` gives it behaviour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import LOCAL, REVERSING, EdgeContexts, Groupings
from localgrn.core.dataset import Dataset
from localgrn.core.method import MethodRecord
from localgrn.core.pairs import Pairs
from localgrn.core.table import Table

TOP_SPLITS = 15
"""A method with trees keeps their first four levels, to find an edge's context without growing them again."""


class Counts(NamedTuple):
    """Scores, ascending, and how often each occurs."""

    values: Floats
    counts: Ints

    def at_least(self, thresholds: Floats) -> Ints:
        above = np.concatenate([np.cumsum(self.counts[::-1])[::-1], [0]])
        return above[np.searchsorted(self.values, thresholds)]


@dataclass(frozen=True)
class NullDistribution:
    """The scores of shuffled data: the highest exactly, the rest rounded up."""

    scores: Counts
    rounds: float
    """The shuffled work, as a multiple of the real work. Often a fraction."""


@dataclass(frozen=True)
class Splits(Table):
    """The top of each gene's tree: genes x TOP_SPLITS, where split i has the children 2i + 1 and 2i + 2."""

    genes: Ints
    """-1: no split."""
    thresholds: Floats


@dataclass(frozen=True)
class GivenEdges(Table):
    """A prior's edges, as rows of the data."""

    source: Ints
    target: Ints


@dataclass(frozen=True)
class Result:
    method: MethodRecord
    parameters: dict[str, Any]
    versions: dict[str, str]
    data: Dataset
    pairs: Pairs
    """Each gene's strongest pairs, strongest first, whether or not they pass."""
    depth: Ints
    """Each pair's best place among the pairs of either of its genes."""
    kept_per_gene: int | None
    others: Counts
    """The scores of the pairs that were not kept."""
    null: NullDistribution | None = None
    contexts: EdgeContexts | None = None
    splits: Splits | None = None
    notes: tuple[str, ...] = ()
    groupings: Groupings | None = None
    prior: GivenEdges | None = None

    def ends(self, rows: Ints | slice) -> tuple[Ints, Ints]:
        """These pairs' genes, as `Dataset.lagged_rows`."""
        lag = self.pairs.lag
        return self.data.lagged_rows(
            self.pairs.source[rows], self.pairs.target[rows], None if lag is None else lag[rows]
        )

    @property
    def signs(self) -> Ints:
        """Each pair's sign: that of the samples in which it holds, where that is known."""
        if self.contexts is None or self.contexts.context_sign is None:
            return self.pairs.sign
        known = self.contexts.context_sign != 0
        if (
            self.data.n_cells and self.method.signed
        ):  # The method saw all the cells, and allowed for depth and donors.
            known &= np.isin(self.contexts.pattern, (LOCAL, REVERSING))
        return np.where(known, self.contexts.context_sign, self.pairs.sign)


@dataclass(frozen=True)
class Cut:
    fdr: float
    per_gene: int | None
    keep_all: bool = False
    min_score: float | None = None
    """When given, it takes the place of the test."""
    direct: bool = False
    genes: Sequence[str] = ()
    patterns: Sequence[str] = ()
    """If any are given, an edge must have one of these genes, and one of these patterns."""
    sign: int = 0
    top: int | None = None
