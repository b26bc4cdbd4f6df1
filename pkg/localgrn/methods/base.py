"""What the engine asks of a method: state its cost, prepare once, score a block, and combine."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.core.result import Result, Splits
from localgrn.core.table import Table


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

    @property
    def grid(self) -> Grid:
        return Grid(self.targets, self.sources, self.limits)

    def blank(self) -> Floats:
        """Targets x sources, with no score yet."""
        return np.full((len(self.targets), len(self.sources)), np.nan)


class Grid(NamedTuple):
    """A block without its orders, as the kernels take it."""

    targets: Ints
    sources: Ints
    limits: Ints


class Tile(NamedTuple):
    """A final score for each pair of a block: targets x sources, NaN where there is none."""

    values: Floats
    signed: bool = False
    """The score is the absolute value, and the edge takes the sign."""


def fewest_shared(n_samples: int) -> int:
    """Pairs that share fewer observed samples are skipped: their scores would be mostly chance."""
    return max(min(n_samples, 8), n_samples // 5)


@dataclass(frozen=True)
class Bins(Table):
    """The bins of a histogram that are not empty."""

    bins: Ints
    counts: Ints


@dataclass(frozen=True)
class Scores:
    """The results of one block, or of several joined."""

    pairs: Pairs | None = None
    histogram: Bins | None = None
    """Of all the scores, where `pairs` has only the strongest."""
    splits: Splits | None = None
    details: Any = None
    """What else `combine` needs, as a table of the method's `details_type`."""

    def tables(self) -> dict[str, Any]:
        return {name: table for name, table in vars(self).items() if table is not None}

    @staticmethod
    def join(parts: list[Scores]) -> Scores:
        first = parts[0].tables()
        return Scores(
            **{name: table.join(getattr(part, name) for part in parts) for name, table in first.items()}
        )


class Shortlisted(NamedTuple):
    """The results of a block in which only some pairs were scored in full."""

    scores: Scores
    others: Floats
    """Targets x sources: a rough value of what is tested, and NaN for the pairs in `scores`."""


MapTasks = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""Like `map`, on the run's threads."""


class Cost(NamedTuple):
    pair_seconds: float
    """A rough time for one pair on one core. It sizes the blocks too, so a change of it moves the q-values."""
    extra_bytes: int = 0
    """Memory beyond a few copies of the matrix and the kept pairs."""
    most_pairs: float = math.inf
    """A bound on the pairs that get a score."""
    setup_seconds: float = 0.0
    """For `gather`, on one core."""


class Scorer(ABC):
    """A method's implementation. The constructor prepares."""

    by_target = False
    """Each target is fitted on all sources at once, so a block is never cut across the sources."""

    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        self.n_genes, self.n_samples, _, self.complete = data.shape[:4]
        self.sources, self.two_views = data.sources, data.views.differ
        self.batches, self.null_model = data.batches, data.null_model
        """How its shuffles go."""
        self.gaps = None if self.complete else np.isnan(data.views.target)
        self.pair_seconds = self.cost(data.shape, options).pair_seconds
        self.notes: list[str] = []
        """Sentences for the summary."""

    @classmethod
    @abstractmethod
    def cost(cls, shape: Shape, options: Any) -> Cost: ...

    def gather(self, map_tasks: MapTasks, advance: Callable[[float], None]) -> None:  # noqa: B027
        """Go through all of `Dataset.cells` before any block is scored, and tell `advance` of those that are done."""

    @classmethod
    def requirements(cls) -> dict[str, str]:
        """The versions of the other programs that it runs. Raises InputError if one is missing."""
        return {}

    def finished(self, result: Result) -> Result:
        """A last word on the result, before its contexts are sought."""
        return result


class External(Scorer):
    """A method that another program runs, whole."""

    @abstractmethod
    def run(self) -> Pairs: ...


class Method(Scorer):
    """A method that the engine runs. `score` may run on many threads at once, or in another process."""

    setup_share = 0.0
    """What starting a block costs, as a share of one target's work."""
    most_targets = 32
    """In one block, if it goes `by_target`."""
    false_edges_to_see = 10
    """Shuffling goes on until the cut allows this many shuffled scores, so that it rests on more than a few."""
    details_type: type[Table] = Table
    per_gene: int | None = None
    """How many partners of each gene the run keeps. The engine sets it."""

    def n_listed(self, fewest: int) -> int:
        """How many sources of each target must be scored in full."""
        return min(max(self.per_gene or self.n_genes, fewest), len(self.sources))

    @abstractmethod
    def score(self, block: Block) -> Tile | Scores | Shortlisted: ...

    def null_method(self) -> Method:
        """The method whose scores on shuffled data make the null distribution."""
        return self

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        """The step that needs all blocks. Give many pairs in parts, so that only the strongest are held."""
        assert scores.pairs is not None
        yield scores.pairs
