"""What a run found, and the cut that picks its edges. Plain data: `Network` gives it behaviour."""

from dataclasses import dataclass
from typing import Any, Literal

from localgrn.context.vocabulary import Splits
from localgrn.engine.significance import Chance, Counts
from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Columns


@dataclass(frozen=True)
class Result:
    method: str
    directed: bool
    parameters: dict[str, Any]
    versions: dict[str, str]
    data: Dataset
    pairs: Columns
    """Each gene's strongest pairs, strongest first, whether or not they pass. Genes are rows of the data.

    Beside a method's columns: `depth`, the pair's best place among either gene's pairs; `q_value`, unless
    shuffles give it; `passed`, under a fixed rule; and the context, where `pattern` is not -1.
    """
    kept_per_gene: int | None
    others: Counts
    """The scores of the pairs that were not kept."""
    test: Literal["shuffles", "q_value", "fixed"]
    chance: Chance | None = None
    rule: str = ""
    """A fixed rule, as a sentence."""
    splits: Splits | None = None
    """The top of each gene's tree, for the methods that have trees."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cut:
    fdr: float
    per_gene: int | None
    keep_all: bool = False
    min_score: float | None = None
    """When given, it takes the place of the test."""
