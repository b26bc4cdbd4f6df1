"""The checked, transformed matrix that every method starts from."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.errors import counted

ACTIVITY_FOLDS = 5
"""A regulator's activity has a row for each fold of the genes, in which that fold has no part."""


def fold_of(rows: Any, count: int = ACTIVITY_FOLDS) -> Ints:
    """By the golden ratio, so that neither a run of genes nor every fifth gene falls in one fold."""
    return np.asarray(np.asarray(rows) * 0.6180339887 % 1 * count).astype(np.int64)


class Shape(NamedTuple):
    """All that a plan of time and memory needs."""

    n_genes: int
    n_samples: int
    n_sources: int
    complete: bool
    """There is no gap."""
    n_cells: int = 0
    """For single cells, all of them, of which `n_samples` are filled in."""
    stored_bytes: int = 0


class Views[T](NamedTuple):
    """The genes as sources and as targets. Usually both are one object, which is then prepared once."""

    source: T
    target: T

    @property
    def differ(self) -> bool:
        return self.source is not self.target

    def map[U](self, prepare: Callable[[T], U]) -> Views[U]:
        source = prepare(self.source)
        return Views(source, prepare(self.target) if self.differ else source)


class NullModel(Protocol):
    """How to reorder a target's samples so that it keeps what the design explains, and loses its regulators."""

    def __call__(self, keys: Array, batches: Ints, gaps: Bools | None) -> Ints:
        """An order of the samples for each random key. `gaps`, if any, has a row for each key."""


@dataclass(frozen=True)
class Scaling:
    """What it takes to give new samples the same logarithms or residuals."""

    by_depth: bool
    offset: float = 0.0
    means: list[float] | None = None
    dispersions: list[float] | None = None
    """These two are each gene's negative binomial, for sparse counts."""
    logged: bool = False
    """The values came as logs, so depth is a shift."""


@dataclass(frozen=True)
class CellScaling:
    """What it takes to give new cells the same levels."""

    are_logs: bool
    weights: list[float] | None
    """For counts: their sum with these is what a cell is divided by."""


@dataclass(frozen=True)
class Dataset:
    """Genes are sorted by id and samples by content, unless the input order was asked for."""

    values: Floats
    """Genes x samples, float64, C order. NaN marks a gap. No gene is constant."""
    genes: list[str]
    samples: list[str]
    positions: Ints
    """Where each sample stood in the input (after averaging replicates): argsort gives the user's order."""
    batches: Ints
    """Each sample's group, numbered from 0 in order of appearance. Shuffles stay within a group."""
    regulators: Ints | None = None
    """Sorted rows of `values` that may be a source. None: all."""
    sheet: pd.DataFrame | None = None
    """The sample sheet, one row for each of `samples`. Columns hold floats or text, with NaN for gaps."""
    transform: str = "none"
    """The transform that was applied; never "auto"."""
    dropped: dict[str, str] = field(default_factory=dict)
    """Each dropped gene, with its reason."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Each sample that the checks left out, with its reason."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the summary: what was done to the data, and what the user should look at."""
    shape_read: tuple[int, int] = (0, 0)
    """Genes and samples in the input."""
    end_samples: Sequence[str] = ()
    """The first and the last that were read."""
    checksum: str = ""
    """SHA-256 of the input's ids and values, whatever their order."""
    scaling: Scaling | None = None
    cell_scaling: CellScaling | None = None
    n_cells: int = 0
    """For single cells, how many there were. `values` then has the levels of some or all, in which 0 is no read."""
    donors: str | None = None
    """The sheet's column of those cells' donors."""
    cells: Any = None
    """All those cells, as `prepare.cells.population.Cells`. Not stored."""
    symbols: dict[str, str] = field(default_factory=dict)
    """By id, for the genes that have one, dropped genes included."""
    n_activities: int = 0
    """With a prior, this many of the last rows are regulators' activities. `genes` has those regulators' ids."""
    noiseless: Floats | None = None
    """For sparse counts, when asked for: `values` without their random part. Their spread follows each sample's
    depth, so only a plain correlation may use them. Not stored."""
    depths: Floats | None = None
    """Each sample's depth, where the values may still follow it. Stored only for single cells."""
    target_values: Floats | None = None
    """What the sources are to explain, where that is not `values`, such as each gene's next level. Not stored."""
    null_model: NullModel | None = None
    """The design's choice. Not stored."""
    courses: Courses | None = None
    """The samples' times and series, if those are used."""

    @property
    def views(self) -> Views[Floats]:
        return Views(self.values, self.values if self.target_values is None else self.target_values)

    @property
    def n_measured(self) -> int:
        return len(self.genes) - self.n_activities

    @cached_property
    def label_of(self) -> dict[str, str]:
        """What figures and sentences call each id: its symbol, with the id if another gene goes by that too."""
        shown = {gene: self.symbols.get(gene, gene) for gene in self.genes}
        uses = Counter(shown.values())
        return {
            gene: label if label == gene or (uses[label] == 1 and label not in shown) else f"{label} ({gene})"
            for gene, label in shown.items()
        }

    @cached_property
    def labels(self) -> list[str]:
        """Likewise for each row."""
        return [
            self.label_of[gene] + " activity" * (row >= self.n_measured)
            for row, gene in enumerate(self.genes)
        ]

    def with_rows(self, ids: list[str], levels: Floats) -> Dataset:
        def extended(table: Floats | None) -> Floats | None:
            return table if table is None or not ids else np.vstack([table, levels])

        tables = {name: extended(getattr(self, name)) for name in ("values", "noiseless", "target_values")}
        return replace(self, genes=self.genes + ids, **tables)  # type: ignore[arg-type]

    def measured(self) -> Dataset:
        """Without the activities."""
        if not self.n_activities:
            return self
        count, regulators = self.n_measured, self.sources
        return replace(
            self,
            values=self.values[:count],
            genes=self.genes[:count],
            regulators=regulators[regulators < count],
            n_activities=0,
        )

    def named(self, table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """With symbols, a column such as source_name goes last for each of these columns of ids."""
        if not self.symbols:
            return table
        symbols = {
            f"{name}_name": table[name].map(self.symbols).fillna(table[name]).astype("str")
            for name in columns
        }
        return table.assign(**symbols)

    def lagged_rows(self, sources: Ints, targets: Ints, lag: Floats | None) -> tuple[Ints, Ints]:
        """Pairs as their contexts are tested. The gene that leads is moved on by all genes for each step of its lag."""
        if lag is None or self.courses is None:
            return sources, targets
        shift = np.rint(lag / (self.courses.step or 1)).astype(np.int64) * len(self.genes)
        return sources + np.maximum(shift, 0), targets + np.maximum(-shift, 0)

    @property
    def is_sparse(self) -> bool:
        """Most of a value is the chance of counting, so a threshold on one gene would mean little."""
        return self.n_cells > 0 or self.is_randomised

    @property
    def shows_zeros(self) -> bool:
        """Contexts are tested on single cells' own levels."""
        return self.n_cells > 0 and self.courses is None

    @property
    def size_in_words(self) -> str:
        return counted(self.n_cells, "cell") if self.n_cells else counted(len(self.samples), "sample")

    @property
    def is_randomised(self) -> bool:
        """The values are randomised residuals of sparse counts."""
        return self.scaling is not None and self.scaling.means is not None

    @property
    def has_own_contexts(self) -> bool:
        """A gene's tree or a pair's mixture may divide the samples."""
        return not self.is_sparse and self.courses is None

    @property
    def sources(self) -> Ints:
        return np.arange(len(self.genes)) if self.regulators is None else self.regulators.astype(np.int64)

    @cached_property
    def shape(self) -> Shape:
        gapped = self.views.map(lambda values: bool(np.isnan(values).any()))
        return Shape(len(self.genes), len(self.samples), len(self.sources), not any(gapped), self.n_cells)
