"""From any matrix to the Dataset that every method starts from."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import Caution, InputError, some
from localgrn.core.groups import find_title
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.io.expression.matrix import Matrix
from localgrn.io.tables import names
from localgrn.prepare.blocks import Survey, View, content_ranks, survey
from localgrn.prepare.cells.dataset import TO_SCORE, Room, population_of, shape_of
from localgrn.prepare.cells.forms import Stored, as_cells
from localgrn.prepare.choice import LARGEST_VALUE, Choice
from localgrn.prepare.courses import with_courses
from localgrn.prepare.design import Adjustment, Replicates, adjusted_columns, group_replicates
from localgrn.prepare.inputs import Given, check_sample_count, read_given
from localgrn.prepare.nulls import ShuffleReplicates, shuffle_within_batches
from localgrn.prepare.recognition import ValueKind
from localgrn.prepare.replication import replicate_sets
from localgrn.prepare.residuals import excess_variance
from localgrn.prepare.screening import Screened, leaving_out, note_on, read_values, without_faulty_samples
from localgrn.prepare.structure import describe_structure
from localgrn.prepare.transforms import TOO_RARE, Transform, choose_kind, fit_transform, rank_normal


def prepare(
    x: Any,
    options: RunOptions,
    reading: ReadingOptions,
    *,
    keep_order: bool = False,
    noiseless: bool = False,
    admit: Callable[[Shape], object] = lambda shape: None,
    room: Room = TO_SCORE,
) -> Dataset:
    """Read, check, order, transform, adjust and narrow a matrix. The input's order has no effect on any bit.

    `keep_order` leaves genes and samples in the input's order, and `noiseless` fills in `Dataset.noiseless` where it
    applies. `admit` sees the shape before the values are filled in, and may refuse it. Of single cells, the values
    hold only as many as there is `room` for.
    """
    given = x if isinstance(x, Given) else read_given(x, options, reading)
    if not keep_order and (stored := cells_in(given, options)):
        cells = population_of(given, stored, options, lambda *sizes: admit(shape_of(room, stored, *sizes)))
        data = cells.dataset(room)
        # No cell is followed over time, so a column of times is used only if it is named.
        data = with_courses(data, options.time, options.series) if options.names_times else data
        return with_regulators(data, given.sources)
    transform, adjust, replicates = options.transform, options.adjust, options.replicates
    matrix, sheet, sources, panel, notes = (
        given.matrix,
        given.sheet,
        given.sources,
        given.panel,
        list(given.notes),
    )
    shape_read = len(matrix.genes), len(matrix.samples)
    end_samples = [matrix.samples[0], matrix.samples[-1]]
    if options.where:
        assert sheet is not None
        matrix, sheet = matrix.of_samples(given.chosen), sheet.iloc[given.chosen]
    if options.donors is not None and options.donors.lower() != "none":
        raise InputError(
            f"`donors=` is for single cells, and {matrix.name} is not taken as those here. For other samples, give "
            "`adjust=` or `replicates=`."
        )
    is_factor = adjusted_columns(sheet, adjust)
    adjusted = list(is_factor)
    averaged = [] if replicates is None else [find_title(sheet, replicates, "replicates")]

    view = _ordered(matrix, None if sheet is None else sheet[adjusted + averaged])
    ids = [matrix.genes[i] for i in view.genes]
    seen = survey(view)
    _check_values(matrix, view, seen)
    checksum = _checksum(ids, [matrix.samples[i] for i in view.samples], seen)
    screened = read_values(view, seen) if transform == "auto" else Screened(view, seen, {}, [])
    if not keep_order:
        screened = without_faulty_samples(screened, matrix.samples, options.keep_samples)
    check_sample_count(matrix, len(screened.view.samples), screened.left_out)
    kind = choose_kind("counts" if screened.is_counts else transform, screened.view, screened.seen, ids)
    empty = (screened.seen.filled == 0) if kind is ValueKind.OTHER else (screened.seen.totals == 0)
    reason = "no values" if kind is ValueKind.OTHER else "no reads"
    screened = leaving_out(screened, matrix.samples, dict.fromkeys(np.flatnonzero(empty).tolist(), reason))
    view, seen = screened.view, screened.seen
    check_sample_count(matrix, len(view.samples), screened.left_out)
    notes += screened.notes + note_on(screened.left_out)
    depths = None if screened.depths is None else screened.depths[view.samples]
    steps = _Steps(fit_transform(transform, kind, view, seen, ids, depths), options.seed)
    notes += steps.transform.notes

    sample_ids, positions = [matrix.samples[i] for i in view.samples], view.samples
    batches: Ints = np.zeros(len(positions), np.int64)
    if sheet is not None:
        sheet = sheet.iloc[positions]
        if adjusted:
            steps.adjustment = Adjustment(sheet, is_factor)
            batches = steps.adjustment.batches.codes
            notes.append(steps.adjustment.note)
        if averaged:
            steps.replicates = found = group_replicates(sheet, averaged[0], batches)
            sheet, batches, sample_ids = found.sheet, found.batches, list(found.sheet.index)
            positions = np.array([positions[members].min() for members in found.groups.members()])
            notes.append(found.note)

    choice = Choice(ids)
    choice.drop_flat(seen.observed, seen.low, seen.high)
    choice.drop(steps.transform.rare, TOO_RARE)
    if panel is not None:
        choice.drop(np.array([gene not in panel for gene in ids]), "not among the genes asked for")
    if options.top_variable is not None:
        notes += choice.keep_top(
            steps.variability(view.of_genes(choice.kept), choice.ids()), options.top_variable, sources
        )
    limits.check_shape(matrix.name, len(choice.kept), len(sample_ids))
    n_sources = len(choice.kept) if sources is None else len(sources.intersection(choice.ids()))
    complete = bool((seen.observed[choice.kept] == len(view.samples)).all())
    admit(Shape(len(choice.kept), len(sample_ids), max(n_sources, 1), complete))
    values = steps.run(view.of_genes(choice.kept), choice.ids(), len(sample_ids))
    if steps.adjustment or steps.replicates:
        values = choice.drop_flattened(values)
    choice.check_enough(matrix.name)
    notes += describe_structure(values, sheet, adjusted + averaged)

    expected = None
    if noiseless and steps.transform.kind is ValueKind.SPARSE_COUNTS and not (averaged or keep_order):
        expected = replace(steps, seed=None).run(view.of_genes(choice.kept), choice.ids(), len(sample_ids))
    in_order = np.argsort(view.genes[choice.kept]) if keep_order else np.arange(len(choice.kept))
    data = Dataset(
        values=values,
        genes=choice.ids(),
        samples=sample_ids,
        positions=np.argsort(np.argsort(positions)),
        batches=batches,
        sheet=sheet,
        transform=steps.transform.name,
        dropped=dict(sorted(choice.dropped.items())),
        left_out=screened.left_out,
        notes=notes,
        shape_read=shape_read,
        end_samples=end_samples,
        checksum=checksum,
        scaling=steps.transform.scaling([ids[gene] for gene in choice.kept[in_order]]),
        symbols={gene: matrix.symbols[gene] for gene in ids if gene in matrix.symbols},
        noiseless=expected,
        depths=None if averaged or keep_order else steps.transform.depths,
        null_model=shuffle_within_batches,
    )
    data = _in_input_order(data, in_order) if keep_order else data
    data = with_courses(data, options.time, options.series)
    data = data if averaged or keep_order or data.courses is not None else _with_twins(data)
    return with_regulators(data, sources)


def cells_in(given: Given, options: RunOptions) -> Stored | None:
    """Cells that are averaged are samples like any other."""
    return (
        None
        if options.replicates is not None
        else as_cells(given.matrix.values, given.chosen, options.transform)
    )


@dataclass
class _Steps:
    """What happens to each gene's values, in order."""

    transform: Transform
    seed: int | None
    adjustment: Adjustment | None = None
    replicates: Replicates | None = None

    def run(self, view: View, genes: list[str], samples: int) -> Floats:
        values = np.empty((len(genes), samples))
        for rows, block in view.blocks():
            block = self._before_ranking(block, genes[rows])
            values[rows] = rank_normal(block) if self.transform.name == "rank" else block
        return values

    def variability(self, view: View, genes: list[str]) -> Floats:
        variances = np.empty(len(genes))
        for rows, block in view.blocks():
            if self.transform.kind is ValueKind.SPARSE_COUNTS:
                variances[rows] = excess_variance(block, self.transform.sizes)
            else:
                variances[rows] = np.nanvar(self._before_ranking(block, genes[rows]), axis=1)
        return variances

    def _before_ranking(self, block: Floats, genes: list[str]) -> Floats:
        block = self.transform.apply(block, genes, self.seed)
        # Adjusting comes first, because one condition's replicates may lie in different batches.
        block = self.adjustment.apply(block) if self.adjustment else block
        return self.replicates.groups.means(block) if self.replicates else block


def _ordered(matrix: Matrix, design: pd.DataFrame | None) -> View:
    """Sort genes by id and samples by content. Identical samples go by their design, then their ids."""
    view = View.of(matrix.values).of_genes(sorted(range(len(matrix.genes)), key=matrix.genes.__getitem__))
    ties = [] if design is None else [column.astype(str).fillna("").tolist() for _, column in design.items()]
    keys = list(zip(content_ranks(view).tolist(), *ties, matrix.samples, strict=True))
    return view.of_samples(sorted(range(len(keys)), key=keys.__getitem__))


def _check_values(matrix: Matrix, view: View, seen: Survey) -> None:
    wild = np.flatnonzero((seen.high > LARGEST_VALUE) | (seen.low < -LARGEST_VALUE))
    if len(wild):
        row = view.of_genes(wild[:1]).dense()[0]
        column = np.flatnonzero(np.abs(row) > LARGEST_VALUE)[0]
        raise InputError(
            f"{matrix.name}: gene {matrix.genes[view.genes[wild[0]]]} is {row[column]:g} in sample "
            f"{matrix.samples[view.samples[column]]}. Values cannot be infinite, as the log of 0 is, "
            f"or beyond {LARGEST_VALUE:g}. Correct them, or make them gaps (NaN, or `na=`)."
        )


def _checksum(genes: list[str], samples: list[str], seen: Survey) -> str:
    # Numbers that only count the samples would change with their order.
    ids = [genes, len(samples) if names.is_shuffled_numbering(samples) else samples]
    return hashlib.sha256(json.dumps(ids).encode() + seen.checksum).hexdigest()


def _with_twins(data: Dataset) -> Dataset:
    if (twins := replicate_sets(data.values)) is None:
        return data
    note = (
        f"{np.mean(np.bincount(twins)[twins] > 1):.0%} of the samples have a close twin, as replicates do, so the "
        "shuffles keep twins together. To average them instead, name them with `samples=` and `replicates=`."
    )
    return replace(data, notes=[*data.notes, note], null_model=ShuffleReplicates(twins))


def _in_input_order(data: Dataset, rows: Ints) -> Dataset:
    columns = np.argsort(data.positions)
    return replace(
        data,
        values=np.ascontiguousarray(data.values[np.ix_(rows, columns)]),
        genes=[data.genes[i] for i in rows],
        samples=[data.samples[i] for i in columns],
        positions=np.arange(len(columns)),
        batches=pd.factorize(data.batches[columns])[0],
        sheet=None if data.sheet is None else data.sheet.iloc[columns],
    )


def with_regulators(data: Dataset, regulators: set[str] | None) -> Dataset:
    if regulators is None:
        return data
    rows = np.flatnonzero([gene in regulators for gene in data.genes])
    lost = [
        f"{data.symbols.get(gene, gene)} ({data.dropped[gene]})"
        for gene in sorted(regulators)
        if gene in data.dropped
    ]
    if not len(rows):
        raise InputError(
            f"All the regulators were dropped: {some(lost)}. Choose regulators that vary in these data."
        )
    notes = [Caution(f"Regulators that were dropped: {some(lost)}.")] if lost else []
    return replace(data, regulators=rows, notes=data.notes + notes)
