"""The one way from a verb's options to a Network: plan, prepare, score, cut, and find the contexts."""

import hashlib
import json
import math
import platform
import sys
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from localgrn.analysis.contexts.edges import with_correlations
from localgrn.api.cells import cell_record, for_these_cells
from localgrn.api.input_name import input_name
from localgrn.api.network import Network, cut_result
from localgrn.api.verb import warn
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import Caution, InputError, counted
from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import FILES, PathLike, options_of
from localgrn.core.result import Cut, Result
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.core.version import __version__
from localgrn.engine.checkpoint import Checkpoint
from localgrn.engine.pearson_test import pearson_q_values
from localgrn.engine.plan import Plan, plan_run
from localgrn.engine.progress import Progress, announcing_compilation, duration, memory
from localgrn.engine.run import Engine
from localgrn.engine.threads import serial_blas, threads
from localgrn.kernels.simd import LANES
from localgrn.methods.across_lags import scorer_in_time
from localgrn.methods.base import External
from localgrn.methods.registry import implementation_of
from localgrn.prepare.cells.dataset import TO_SCORE, TO_SHOW
from localgrn.prepare.depth_bands import as_scored
from localgrn.prepare.preparation import prepare
from localgrn.view.summary import unresolved, what_was_read

if TYPE_CHECKING:
    from localgrn.api.priors import PriorRun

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
    record: MethodRecord,
    x: Any,
    own: MethodOptions,
    options: RunOptions,
    reading: ReadingOptions,
    prior: Any = None,
) -> Network:
    record = record.configured(own)
    options, scorer = options.with_defaults(record.defaults), implementation_of(record)
    scorer.requirements()  # A missing R package is told before any file is read.
    if options.client is not None and issubclass(scorer, External):
        raise InputError(f"{record.title} runs on one thread, not on a cluster. Leave out `client=`.")
    with_prior, named = None, input_name(x)
    if prior is not None:
        from localgrn.api.priors import PriorRun

        with_prior = PriorRun(prior, x, options, reading)
        x, options, reading = with_prior.matrix, with_prior.options, with_prior.reading
    of_cells = cell_record(record, own, options, with_prior is not None)
    with serial_blas():
        # With no name for them here, the cells are freed once the method has gone through them.
        network = run_prepared(
            record,
            prepare(
                x,
                options,
                reading,
                keep_order=record.input_order,
                noiseless=record.noiseless,
                admit=lambda shape: plan_for(of_cells if shape.n_cells else record, shape, own, options),
                room=TO_SHOW if of_cells.of_cells else TO_SCORE,
            ),
            own,
            options,
            with_prior,
            named,
        )
    for caution in cautions_of(network):
        warn(caution)
    return network


def cautions_of(network: Network) -> list[str]:
    cautions: list[str] = [
        note for note in (*network.data.notes, *network.result.notes) if isinstance(note, Caution)
    ]
    if not network.criteria.keep_all and (message := unresolved(network.criteria, network.selection)):
        cautions.append(message)
    return cautions


def plan_for(record: MethodRecord, shape: Shape, own: MethodOptions, options: RunOptions) -> Plan:
    scorer = implementation_of(record)
    return plan_run(
        scorer.cost(shape, own), shape, record.directed or scorer.by_target, options.partners_kept
    )


def run_prepared(
    record: MethodRecord,
    data: Dataset,
    own: MethodOptions,
    options: RunOptions,
    with_prior: PriorRun | None,
    named: dict[str, str],
) -> Network:
    """`record` is configured, and `named` is from `input_name`."""
    record, data = for_these_cells(record, data, own, options, with_prior is not None)
    scorer, progress = implementation_of(record), Progress(options.progress)
    versions = _versions() | scorer.requirements()
    cut = Cut(options.fdr, options.partners_kept, options.keep_all, direct=record.direct)
    if data.views.differ:
        record = replace(record, directed=True)
    progress.say(what_was_read(data))
    parameters = {
        name: None if value == math.inf else value for name, value in own.values().items()
    }  # For JSON.
    parameters |= {name: getattr(options, name) for name in _RECORDED}
    parameters |= {"prior": with_prior.checksum} if with_prior else {}
    parameters |= {"of_cells": True} if record.of_cells else {}
    checkpoint = _checkpoint(
        options.checkpoint, [record.name, parameters, repr(cut), versions], data, progress
    )
    with announcing_compilation(progress), threads(options.threads) as pool:
        plan = plan_for(record, data.shape, own, options)
        if options.client is None and plan.core_seconds > WORTH_ANNOUNCING * pool.count:
            progress.say(
                f"Scoring {plan.n_pairs:,} pairs should take roughly {duration(plan.core_seconds / pool.count)} "
                f"on {counted(pool.count, 'thread')}, and {memory(plan.size)} of memory."
            )
        scored = data if record.compares or record.of_cells else as_scored(data)
        build = scorer if data.courses is None else partial(scorer_in_time, record)
        scored, method = (
            with_prior.method_for(scored, own, options.seed)
            if with_prior
            else (scored, build(scored, own, options.seed))
        )
        with progress.stage("Going through the cells", data.n_cells) as stage:
            method.gather(pool.map, stage.advance)
        data, scored = (replace(each, cells=None) for each in (data, scored))
        found = Engine(pool, progress, options.client, checkpoint).run(
            method, record, scored, cut, plan, options.seed
        )
        result = Result(
            record,
            parameters | named,
            versions,
            data,
            kept_per_gene=cut.per_gene,
            notes=tuple(method.notes),
            **found._asdict(),
        )
        result = method.finished(result)
        del method, scored
        result = with_correlations(result)
        if (contexts := result.contexts) is not None and not (with_prior or data.n_cells or data.courses):
            q_values = pearson_q_values(contexts.pearson_r, data, cut.fdr, options.seed, pool)
            result = replace(result, contexts=replace(contexts, pearson_q=q_values.astype(np.float32)))
        network = cut_result(result, cut, pool.count)
    if progress.shown:
        progress.say(network.summary.partition("\n")[2])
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
