"""One gene's model tree, as plain data."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Leaf:
    size: int
    intercept: float
    slopes: dict[str, float]
    """The smoothed model, with the genes that matter most first."""


@dataclass(frozen=True)
class Split:
    size: int
    gene: str
    threshold: float
    left: Split | Leaf
    """The samples at or below the threshold."""
    right: Split | Leaf


class Condition(NamedTuple):
    gene: str
    relation: str
    """Either <= or >."""
    threshold: float


@dataclass(frozen=True, repr=False)
class FittedTree:
    target: str
    root: Split | Leaf
    relative_error: float
    means: dict[str, float]
    labels: dict[str, str] = field(default_factory=dict)
    """What to call the genes that have a symbol."""


def label_in(tree: FittedTree, gene: str) -> str:
    return tree.labels.get(gene, gene)
