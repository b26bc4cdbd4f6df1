"""What the engine asks of a method: prepare once, score a block, and combine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from localgrn.arrays import Array, Floats, Ints
from localgrn.expression.dataset import Dataset

Columns = dict[str, Array]

TOP_SPLITS = 15
"""A method with trees keeps their first four levels, to find an edge's context without growing them again."""


class Block(NamedTuple):
    """Some targets against some sources, as rows of the data."""

    targets: Ints
    sources: Ints
    limits: Ints
    """For each target, how many of the leading sources it is paired with."""
    orders: Ints | None = None
    """For shuffled work: the order in which to take each target's samples."""

    def of_targets(self, table: Array) -> Array:
        """The targets' rows of a genes x samples table, shuffled if the block is."""
        rows: Array = table[self.targets]
        return rows if self.orders is None else np.take_along_axis(rows, self.orders, axis=1)


class Tile(NamedTuple):
    """A final score for each pair of a block: targets x sources, NaN where there is none."""

    values: Floats
    signed: bool = False
    """The score is the absolute value, and the edge takes the sign."""


@dataclass
class Scores:
    """Results that join by concatenation."""

    pairs: Columns = field(default_factory=dict)
    """`source`, `target` and `score`, and perhaps `sign` and columns of the method's own. With `evidence`,
    that column is what shuffles are compared with, and `score` only sets the order."""
    aside: Columns = field(default_factory=dict)
    """Anything else that `combine` needs. A `combine` that leaves pairs out sets `all_evidence` aside."""


def concatenate(parts: Iterable[Columns]) -> Columns:
    lists: dict[str, list[Array]] = {}
    for part in parts:
        for name, column in part.items():
            lists.setdefault(name, []).append(column)
    return {name: np.concatenate(columns) for name, columns in lists.items()}


def join(parts: list[Scores]) -> Scores:
    return Scores(concatenate(part.pairs for part in parts), concatenate(part.aside for part in parts))


def select(columns: Columns, rows: Array) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def fewest_shared(n_samples: int) -> int:
    """Pairs that share fewer observed samples are skipped: their scores would be mostly chance."""
    return max(min(n_samples, 8), n_samples // 5)


class Method(ABC):
    """The constructor prepares. `score` may run on many threads at once, or in another process."""

    directed = False
    by_target = False
    """Each target is fitted on all sources at once, so a block is never cut across the sources."""
    setup_share = 0.0
    """What starting a block costs, as a share of one target's work."""
    pair_seconds: float
    """A rough cost of one pair, from the data's shape alone. It sizes the blocks."""

    def __init__(self, data: Dataset) -> None:
        self.n_genes, self.n_samples = len(data.genes), len(data.samples)
        self.sources: Ints = (
            np.arange(self.n_genes) if data.regulators is None else data.regulators.astype(np.int64)
        )

    @abstractmethod
    def score(self, block: Block) -> Tile | Scores: ...

    def most_pairs(self) -> int:
        """A bound on the pairs that get a score."""
        return self.n_genes * len(self.sources)

    def extra_bytes(self) -> int:
        """Memory beyond a few copies of the matrix and the kept pairs."""
        return 0

    def notes(self, aside: Columns) -> list[str]:
        """Sentences for the summary, from what `combine` set aside."""
        return []

    def chance_model(self) -> "Method":
        """The method whose scores on shuffled data the evidence is compared with."""
        return self

    def combine(self, scores: Scores, per_gene: int | None) -> Scores:
        """The step that needs all blocks. Pairs beyond `per_gene` may be left out, to save memory."""
        return scores
