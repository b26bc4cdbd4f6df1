"""Which way a run takes its single cells."""

from dataclasses import replace

from localgrn.core.dataset import Dataset
from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.methods.cells.record import INFER_CELLS
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.record import InferOptions


def record_for(data: Dataset, record: MethodRecord, own: MethodOptions) -> MethodRecord:
    """`infer` has a method of its own for cells, unless knockouts call for the general one."""
    if data.cells is None or not isinstance(own, InferOptions) or find_perturbations(data, own.perturbed):
        return record
    return INFER_CELLS.configured(own)


def with_note_on_cells(data: Dataset, uses_all: bool) -> Dataset:
    if data.n_cells <= len(data.samples):
        return data
    held = f"{len(data.samples):,} of the {data.n_cells:,} cells, taken evenly over their depths"
    if uses_all:
        return replace(
            data, notes=[*data.notes, f"All cells make the edges. Their contexts and scatters show {held}."]
        )
    note = f"This run uses {held}. With fewer genes (`top_variable=`) it has room for more."
    return replace(data, notes=[*data.notes, note], n_cells=len(data.samples))
