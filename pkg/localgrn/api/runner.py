"""The one way from a verb's options to a Network: plan, prepare, score, cut, and find the contexts."""

import hashlib
import json
import math
import platform
import sys
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from localgrn.analysis.contexts.edges import with_correlations
from localgrn.api.cells import record_for, with_note_on_cells
from localgrn.api.network import Network, cut_result
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import Caution, DataWarning, InputError, counted
from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import FILES, PathLike, options_of
from localgrn.core.result import Cut, Result
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.core.spelling import spell
from localgrn.core.version import __version__
from localgrn.engine.checkpoint import Checkpoint
from localgrn.engine.pearson_test import pearson_q_values
from localgrn.engine.plan import Plan, plan_run
from localgrn.engine.progress import Progress, announcing_compilation, duration, memory
from localgrn.engine.run import Engine
from localgrn.engine.threads import serial_blas, threads
from localgrn.kernels.simd import LANES
from localgrn.methods.base import External
from localgrn.methods.cells.record import INFER_CELLS
from localgrn.methods.registry import implementation_of
from localgrn.prepare.cells.dataset import TO_SCORE, TO_SHOW
from localgrn.prepare.depth_bands import as_scored
from localgrn.prepare.preparation import prepare
from localgrn.view.summary import unresolved, what_was_read

WORTH_ANNOUNCING = 30
"""Seconds."""
_RECORDED = [
    option.name
    for option in options_of(RunOptions)
    if option.section in ("preparing", "advanced")
    and option.kind not in FILES
    and option.name not in vars(Cut(0, 0))
]
"""The options that shape the result, apart from the cut and the input files."""


def run_method(
    record: MethodRecord, x: Any, own: MethodOptions, options: RunOptions, reading: ReadingOptions
) -> Network:
    record = record.configured(own)
    options, scorer = options.with_defaults(record.defaults), implementation_of(record)
    versions = _versions() | scorer.requirements()
    if options.client is not None and issubclass(scorer, External):
        raise InputError(f"{record.title} runs on one thread, not on a cluster. Leave out `client=`.")
    per_gene = None if options.keep_all else options.per_gene or None
    cut = Cut(options.fdr, per_gene, options.keep_all, direct=record.direct)
    progress, for_cells = Progress(options.progress), record.name == INFER_CELLS.name

    def plan_for(shape: Shape) -> Plan:
        planned = implementation_of(INFER_CELLS) if shape.n_cells and for_cells else scorer
        return plan_run(planned.cost(shape, own), shape, record.directed or scorer.by_target, cut.per_gene)

    with serial_blas():
        data = (
            x
            if isinstance(x, Dataset)
            else prepare(
                x,
                options,
                reading,
                keep_order=record.input_order,
                noiseless=record.noiseless,
                admit=plan_for,
                room=TO_SHOW if for_cells else TO_SCORE,
            )
        )
    record = record_for(data, record, own) if for_cells else record
    for_cells, scorer = record.implementation == INFER_CELLS.implementation, implementation_of(record)
    data = with_note_on_cells(data, for_cells)
    if data.views.differ:
        record = replace(record, directed=True)
    progress.say(what_was_read(data))
    parameters = {
        name: None if value == math.inf else value for name, value in own.values().items()
    }  # For JSON.
    parameters |= {name: getattr(options, name) for name in _RECORDED}
    parameters |= {"for_cells": True} if for_cells else {}
    checkpoint = _checkpoint(
        options.checkpoint, [record.name, parameters, repr(cut), versions], data, progress
    )
    with announcing_compilation(progress), threads(options.threads) as pool:
        plan = plan_for(data.shape)
        if options.client is None and plan.core_seconds > WORTH_ANNOUNCING * pool.count:
            progress.say(
                f"Scoring {plan.n_pairs:,} pairs should take roughly {duration(plan.core_seconds / pool.count)} "
                f"on {counted(pool.count, 'thread')}, and {memory(plan.size)} of memory."
            )
        scored = data if record.compares or for_cells else as_scored(data)
        method = scorer(scored, own, options.seed)
        with progress.stage("Going through the cells", data.n_cells) as stage:
            method.gather(pool.map, stage.advance)
        data = replace(data, cells=None)
        found = Engine(pool, progress, options.client, checkpoint).run(
            method, record, scored, cut, plan, options.seed
        )
        result = Result(
            record,
            parameters,
            versions,
            data,
            kept_per_gene=cut.per_gene,
            notes=tuple(method.notes),
            **found._asdict(),
        )
        del method, scored
        result = with_correlations(result)
        if (contexts := result.contexts) is not None and not for_cells:
            q_values = pearson_q_values(contexts.pearson_r, data, cut.fdr, options.seed, pool)
            result = replace(result, contexts=replace(contexts, pearson_q=q_values.astype(np.float32)))
        network = cut_result(result, cut, pool.count)
    if progress.shown:
        progress.say(network.summary.partition("\n")[2])
    cautions: list[str] = [note for note in (*data.notes, *result.notes) if isinstance(note, Caution)]
    if not cut.keep_all and (message := unresolved(cut, network.selection)):
        cautions.append(message)
    for caution in cautions:
        warnings.warn(spell(caution), DataWarning, stacklevel=6)
    return network


def _checkpoint(
    folder: PathLike | None, settings: list[Any], data: Dataset, progress: Progress
) -> Checkpoint | None:
    if folder is None:
        return None
    sheet = None if data.sheet is None else data.sheet.to_csv()
    digest = hashlib.sha256(
        json.dumps([*settings, LANES, data.genes, sheet, data.n_cells and data.checksum]).encode()
    )
    for array in (*data.views[: 1 + data.views.differ], data.batches, data.sources):
        digest.update(np.ascontiguousarray(array).data)
    checkpoint = Checkpoint(folder, digest.hexdigest())
    if checkpoint.resumes:
        progress.say(f"Resuming from the blocks saved in {folder}.")
    elif checkpoint.has_others:
        progress.say(f"The blocks in {folder} are for other input, parameters or versions. Starting afresh.")
    return checkpoint


def _versions() -> dict[str, str]:
    libraries = {name: sys.modules[name].__version__ for name in ("numpy", "pandas", "numba")}
    return {"localgrn": __version__, "python": platform.python_version(), **libraries}
