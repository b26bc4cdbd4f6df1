"""From stored cells to the Dataset of a run, or to one for each group of them."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import CellScaling, Dataset, Shape
from localgrn.core.errors import InputError, some
from localgrn.core.groups import Groups
from localgrn.core.settings import RunOptions
from localgrn.io.tables import names
from localgrn.prepare.cells.census import CellCensus, GeneCensus, count_cells, count_genes
from localgrn.prepare.cells.donors import donor_column
from localgrn.prepare.cells.forms import Stored
from localgrn.prepare.cells.population import Cells
from localgrn.prepare.choice import Choice
from localgrn.prepare.design import Adjustment, adjusted_columns
from localgrn.prepare.inputs import Given
from localgrn.prepare.nulls import shuffle_within_batches
from localgrn.prepare.screening import kept_by_name, note_on
from localgrn.prepare.structure import describe_structure
from localgrn.prepare.transforms import TOO_RARE

FEWEST_IN_GROUP = 50
_TELLING = 30
"""Two cells that agree in this many genes that they have are copies."""


@dataclass(frozen=True)
class Room:
    """How many cells `Dataset.values` may hold."""

    values: int
    fewest: int
    most: int

    def for_genes(self, n_genes: int) -> int:
        return min(max(self.values // n_genes, self.fewest), self.most)


TO_SHOW = Room(15_000_000, 2000, 10_000)
"""For the method that goes through all cells itself."""
TO_SCORE = Room(40_000_000, 5000, 1_000_000)


@dataclass(frozen=True)
class Population:
    """The cells that passed the checks, with the genes that are kept."""

    given: Given
    cells: Cells
    genes: list[str]
    census: GeneCensus
    groups: Ints
    """Each cell's row in the census."""
    about: dict[str, object]
    """Fields of the Dataset."""
    left_out: dict[str, str]
    notes: list[str]
    donors: str | None
    adjusted: list[str]

    def of_group(self, group: int) -> Population:
        cells = replace(
            self.cells.take(self.groups == group), measured=self.census.common[group][self.cells.rows]
        )
        return replace(self, cells=cells, groups=self.groups[self.groups == group])

    def dataset(self, room: Room) -> Dataset:
        cells, matrix, notes = self.cells, self.given.matrix, list(self.notes)
        held = cells.take(cells.evenly(room.for_genes(len(self.genes))))
        sheet = None if self.given.sheet is None else self.given.sheet.iloc[held.columns]
        values = held.table()
        notes += describe_structure(values, sheet, [*self.adjusted, str(self.donors)])
        return Dataset(
            values=values,
            genes=self.genes,
            samples=[matrix.samples[column] for column in held.columns],
            positions=np.argsort(np.argsort(held.columns)),
            batches=Groups(held.batches).codes,
            sheet=sheet,
            transform="none" if cells.stored.are_logs else "counts" if cells.stored.are_counts else "log",
            left_out=self.left_out,
            notes=notes,
            depths=held.depths,
            null_model=shuffle_within_batches,
            cells=cells,
            n_cells=len(cells),
            donors=self.donors,
            **self.about,  # type: ignore[arg-type]
        )


def population_of(
    given: Given,
    stored: Stored,
    options: RunOptions,
    admit: Callable[[int, int, int], object] = lambda *sizes: None,
    groups: list[Ints] | None = None,
) -> Population:
    """`admit` sees the numbers of genes, cells and sources. A gene stays if it is common in any of `groups`."""
    matrix, notes, groups = given.matrix, list(given.notes), groups or [given.chosen]
    genes, chosen = count_genes(stored, groups), np.concatenate(groups)
    by_id = np.array(sorted(range(len(matrix.genes)), key=matrix.genes.__getitem__))
    choice = Choice([matrix.genes[row] for row in by_id])
    choice.drop(genes.means[by_id] == 0, "constant")
    choice.drop(genes.common[:, by_id].sum(axis=0) == 0, TOO_RARE)
    if given.panel is not None:
        choice.drop(
            np.array([matrix.genes[row] not in given.panel for row in by_id]), "not among the genes asked for"
        )

    def admitted() -> None:
        choice.check_enough(matrix.name)
        n_sources = len(choice.kept if given.sources is None else given.sources.intersection(choice.ids()))
        admit(len(choice.kept), len(chosen), max(n_sources, 1))

    if options.top_variable is None:
        admitted()
    census = count_cells(stored, chosen, matrix.genes, genes)
    if options.top_variable is not None:
        notes += choice.keep_top(census.variability[by_id[choice.kept]], options.top_variable, given.sources)
        admitted()

    adjusted = adjusted_columns(given.sheet, options.adjust)
    donors = donor_column(None if given.sheet is None else given.sheet.iloc[chosen], _donors_named(options))
    ids = [matrix.samples[column] for column in chosen]
    depths = census.shown.astype(float) if stored.is_deep else census.totals
    order: Ints = np.lexsort((np.array(ids, object).argsort().argsort(), census.digests, depths))
    spared = kept_by_name(options.keep_samples, matrix.samples)
    order, left_out = _without_faulty(order, census, ids, spared)
    if len(order) < FEWEST_IN_GROUP:
        raise InputError(f"{matrix.name} has only {len(order)} usable cells. {note_on(left_out)[0]}")
    usual, rows = float(np.median(census.totals[order])), by_id[choice.kept]
    notes += [*note_on(left_out), _what_is_done(stored)]
    sheet = None if given.sheet is None else given.sheet.iloc[chosen[order]]
    batches, covariates = _design(sheet, adjusted, donors, len(order), notes)
    weighted = genes.shown_by.sum(axis=0) if stored.is_deep else genes.weights * genes.means
    cells = Cells(
        stored,
        rows,
        chosen[order],
        census.totals[order] / usual if stored.are_counts else np.ones(len(order)),
        depths[order],
        batches,
        covariates,
        weighted[rows] / weighted[by_id].sum(),
        np.ones(len(rows), np.bool_),
    )
    # New cells may come with the network's genes alone, so their depths rest on those.
    weights = genes.weights[rows]
    weights = weights * weighted[by_id].sum() / weighted[rows].sum() / usual if stored.are_counts else None
    about = {
        "dropped": dict(sorted(choice.dropped.items())),
        "shape_read": (len(matrix.genes), len(matrix.samples)),
        "end_samples": [matrix.samples[0], matrix.samples[-1]],
        "checksum": _checksum(sorted(matrix.genes), ids, census),
        "cell_scaling": CellScaling(stored.are_logs, None if weights is None else weights.tolist()),
        "symbols": {
            matrix.genes[row]: matrix.symbols[matrix.genes[row]]
            for row in by_id
            if matrix.genes[row] in matrix.symbols
        },
    }
    codes = np.repeat(np.arange(len(groups)), genes.group_sizes)[order]
    return Population(
        given, cells, choice.ids(), genes, codes, about, left_out, notes, donors, list(adjusted)
    )


def _donors_named(options: RunOptions) -> str | None:
    """Repeated measures of one subject are its cells."""
    series = [options.series] if isinstance(options.series, str) else list(options.series or ())
    if options.donors is not None or options.names_times or not series:
        return options.donors
    if len(series) > 1:
        raise InputError("Name the cells' donors with one column, in `donors=`.")
    return series[0]


def shape_of(room: Room, stored: Stored, n_genes: int, n_cells: int, n_sources: int) -> Shape:
    size = stored.values.data.nbytes + stored.values.indices.nbytes
    return Shape(n_genes, min(n_cells, room.for_genes(n_genes)), n_sources, True, n_cells, size)


def _what_is_done(stored: Stored) -> str:
    done = (
        "used as they are"
        if stored.are_logs
        else "scaled to the median depth and logged"
        if stored.are_counts
        else "logged"
    )
    recovered = "the counts were recovered from their steps, and " * (stored.form.endswith(" sparse counts"))
    return (
        f"The values look like {stored.form}, so {recovered}they are {done}. Cells are compared only with others of "
        "about their depth."
    )


def _without_faulty(
    order: Ints, census: CellCensus, ids: list[str], spared: set[str]
) -> tuple[Ints, dict[str, str]]:
    """Copies lie next to each other in this order."""
    is_new = np.r_[True, np.diff(census.digests[order]) != 0] | (census.shown[order] < _TELLING)
    firsts = order[np.maximum.accumulate(np.arange(len(order)) * is_new)]
    faults = dict.fromkeys(np.flatnonzero(census.shown == 0).tolist(), "no reads")
    if "all" not in spared:
        copies = zip(order[~is_new].tolist(), firsts[~is_new].tolist(), strict=True)
        faults |= {cell: f"a copy of {ids[first]}" for cell, first in copies if ids[cell] not in spared}
    return order[~np.isin(order, list(faults))], {ids[cell]: faults[cell] for cell in sorted(faults)}


def _design(
    sheet: pd.DataFrame | None, adjusted: dict[str, bool], donors: str | None, count: int, notes: list[str]
) -> tuple[Ints, Floats]:
    batches: Ints = np.zeros(count, np.int64)
    covariates: Floats = np.empty((0, count))
    if sheet is not None and adjusted:
        adjustment = Adjustment(sheet, adjusted)
        batches, covariates = adjustment.batches.codes, adjustment.covariates
        notes.append(
            f"Removed the effect of {some(adjusted, 10)} from the scores. Scatters show the levels with it."
        )
    if sheet is not None and donors is not None:
        batches = Groups(batches * count + Groups(sheet[donors]).codes).codes
        notes.append(
            f"Took the sheet's {donors} as the cells' {sheet[donors].nunique():,} donors. Edges are sought within "
            "donors, and each counts once in a test between conditions. `donors='none'` ignores them."
        )
    return batches, covariates


def _checksum(genes: list[str], ids: list[str], census: CellCensus) -> str:
    # Numbers that only count the cells would change with their order.
    digests = census.digests.tolist()
    cells = sorted(digests) if names.is_shuffled_numbering(ids) else sorted(zip(ids, digests, strict=True))
    return hashlib.sha256(json.dumps([genes, cells]).encode()).hexdigest()
