"""Which way a run takes its single cells."""

from dataclasses import replace

from localgrn.core.dataset import Dataset
from localgrn.core.errors import Caution
from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.settings import RunOptions
from localgrn.methods.cells.record import INFER_CELLS
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.record import InferOptions


def cell_record(
    record: MethodRecord, own: MethodOptions, options: RunOptions, has_prior: bool
) -> MethodRecord:
    """What would run on single cells: `infer` has a method of its own, unless the user asks for more than that does."""
    if (
        not isinstance(own, InferOptions)
        or has_prior
        or options.names_times
        or str(own.perturbed).lower() != "none"
    ):
        return record
    return INFER_CELLS.configured(own)


def for_these_cells(
    record: MethodRecord, data: Dataset, own: MethodOptions, options: RunOptions, has_prior: bool
) -> tuple[MethodRecord, Dataset]:
    """The method for these data, and the data with a note if they hold only some of the cells."""
    if not data.n_cells:
        return record, data
    if isinstance(own, InferOptions) and not find_perturbations(data, own.perturbed):
        record = cell_record(record, own, options, has_prior)
    if data.n_cells == len(data.samples):
        return record, data
    held = f"{len(data.samples):,} of the {data.n_cells:,} cells, taken evenly over their depths"
    if record.of_cells:
        note = f"All cells make the edges. Their contexts and scatters show {held}."
        return record, replace(data, notes=[*data.notes, note])
    note = Caution(f"This run uses {held}. With fewer genes (`top_variable=`) it has room for more.")
    return record, replace(data, notes=[*data.notes, note], n_cells=len(data.samples))
