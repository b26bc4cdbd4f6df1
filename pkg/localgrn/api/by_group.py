"""`infer` with `by`: prepare once, and run on each group."""

import warnings
from dataclasses import replace
from typing import Any

from localgrn.api.results.networks import Networks
from localgrn.api.runner import run_method
from localgrn.core.dataset import Shape
from localgrn.core.errors import DataWarning, InputError, counted, some
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.engine.plan import plan_run
from localgrn.engine.progress import Progress
from localgrn.engine.threads import serial_blas
from localgrn.methods.cells.record import INFER_CELLS
from localgrn.methods.ensemble.record import INFER, InferOptions
from localgrn.methods.registry import implementation_of
from localgrn.prepare.inputs import read_given
from localgrn.prepare.splitting import split


def infer_by(x: Any, by: str, own: InferOptions, options: RunOptions, reading: ReadingOptions) -> Networks:
    if not isinstance(by, str):
        raise InputError("`by=` is the title of one column of the sample sheet, which `samples=` gives.")
    progress, quietly, networks = Progress(options.progress), replace(options, progress=False), {}

    def admit(shape: Shape) -> None:
        cost = implementation_of(INFER_CELLS if shape.n_cells else INFER).cost(shape, own)
        plan_run(cost, shape, True, None if options.keep_all else options.per_gene or None)

    with serial_blas():
        groups = split(read_given(x, options, reading), by, options, admit)
        for value, data in groups.datasets:
            progress.say(
                f"Inferring the network of {value}: {counted(len(data.genes), 'gene')}, {data.size_in_words}."
            )
            networks[value] = run_method(INFER, data, own, quietly, reading)
    told = some((f"{value} ({reason})" for value, reason in groups.skipped.items()), 20)
    if not networks:
        raise InputError(
            f"No {groups.title} is left for a network: {told}. Choose another column with `by=`."
        )
    if groups.skipped:
        warnings.warn(f"These have no network: {told}.", DataWarning, stacklevel=5)
    found = Networks(networks, groups.title, groups.skipped, groups.notes)
    if progress.shown:
        progress.say(found.summary)
    return found
