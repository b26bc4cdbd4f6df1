"""Scored pairs of genes, and their order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.table import Table

NO_ALTERNATIVE = "none"


@dataclass(frozen=True)
class Pairs(Table):
    """Genes are rows of the data."""

    source: Ints
    target: Ints
    score: Floats
    sign: Ints
    """0 where the method gives none."""
    evidence: Floats | None = None
    """What is set against the null distribution, where `score` only sets the order."""
    q_value: Floats | None = None
    passed: Bools | None = None
    """These two are for the methods that have their own test."""
    p_direct: Floats | None = None
    """The probability that the two genes are linked directly."""
    direct: Bools | None = None
    """The pair is not explained away, and this is its likelier direction."""
    known_direction: Bools | None = None
    alternatives: Array | None = None
    """Text: the regulators that fit about as well as the source."""
    lag: Floats | None = None
    """In a time course: the time by which the source leads, in whole median steps. Negative if it follows."""
    extra: Mapping[str, Array] = field(default_factory=dict)
    """Further columns of the edge table. They are shown, and nothing rests on them."""

    def __len__(self) -> int:
        return len(self.score)

    @property
    def tested(self) -> Floats:
        return self.score if self.evidence is None else self.evidence

    def columns(self) -> dict[str, Array]:
        return super().columns() | dict(self.extra)

    @classmethod
    def from_columns(cls, columns: Mapping[str, Array]) -> Self:
        typed: dict[str, Any] = {name: columns[name] for name in cls.__dataclass_fields__ if name in columns}
        return cls(**typed, extra={name: column for name, column in columns.items() if name not in typed})

    @classmethod
    def unsigned(cls, source: Ints, target: Ints, score: Floats, **others: Any) -> Self:
        return cls(
            source.astype(np.int32), target.astype(np.int32), score, np.zeros(len(score), np.int8), **others
        )


def strongest_first(pairs: Pairs) -> Ints:
    """The order by score. Ties go by the genes' rows, whichever is the source."""
    order = np.argsort(-pairs.score)
    repeats = np.diff(pairs.score[order]) == 0
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats)) if len(order) else order
    rows = order[tied]
    source, target = pairs.source[rows].astype(np.int64), pairs.target[rows].astype(np.int64)
    ends = np.minimum(source, target) << 32 | np.maximum(source, target) << 1 | (source > target)
    order[tied] = rows[np.lexsort((ends, -pairs.score[rows]))]
    return order


def depths(sources: Ints, targets: Ints, directed: bool = False) -> Ints:
    """Each pair's best place, from 1, among the partners of either of its genes. Pairs come strongest first.

    "The k strongest of each gene" are the pairs with a depth of at most k. If pairs are `directed`, the weaker
    direction adds no partner.
    """
    genes = np.column_stack([sources, targets]).ravel()
    counts, is_new = np.bincount(genes), np.ones(len(sources), np.int32)
    if directed:
        either_way = np.minimum(sources, targets).astype(np.int64) * len(counts) + np.maximum(
            sources, targets
        )
        by_pair = np.argsort(either_way)
        twice = np.flatnonzero(np.diff(either_way[by_pair]) == 0)
        is_new[np.maximum(by_pair[twice], by_pair[twice + 1])] = 0
    by_gene = np.argsort(
        genes.astype(np.min_scalar_type(len(counts))), kind="stable"
    )  # 16 bits sort by radix.
    so_far = np.concatenate([[0], np.cumsum(is_new[by_gene // 2])])
    places = np.empty(len(genes), np.int32)
    places[by_gene] = so_far[1:] - np.repeat(so_far[np.cumsum(counts) - counts], counts)
    return np.minimum(places[0::2], places[1::2])


def count_pairs(n_genes: int, n_sources: int, ordered: bool) -> int:
    return n_sources * (n_genes - 1) - (0 if ordered else n_sources * (n_sources - 1) // 2)
