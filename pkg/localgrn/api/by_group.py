"""`infer` with `by`: prepare once, and run on each group."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from localgrn.api.cells import cell_record
from localgrn.api.input_name import input_name
from localgrn.api.networks import Networks
from localgrn.api.priors import PriorRun
from localgrn.api.runner import cautions_of, plan_for, run_prepared
from localgrn.api.verb import warn
from localgrn.core.errors import InputError, counted, some
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.engine.progress import Progress
from localgrn.engine.threads import serial_blas
from localgrn.methods.ensemble.record import INFER, InferOptions
from localgrn.prepare.inputs import read_given
from localgrn.prepare.splitting import split


def infer_by(
    x: Any, by: str, own: InferOptions, options: RunOptions, reading: ReadingOptions, prior: Any
) -> Networks:
    if not isinstance(by, str):
        raise InputError("`by=` is the title of one column of the sample sheet, which `samples=` gives.")
    named = input_name(x)
    with_prior = None if prior is None else PriorRun(prior, x, options, reading)
    if with_prior is not None:
        x, options, reading = with_prior.matrix, with_prior.options, with_prior.reading
    progress, quietly, networks = Progress(options.progress), replace(options, progress=False), {}

    record = INFER.configured(own)
    of_cells = cell_record(record, own, options, with_prior is not None)
    with serial_blas():
        given = read_given(x, options, reading)
        groups = split(
            given,
            by,
            options,
            lambda shape: plan_for(of_cells if shape.n_cells else record, shape, own, options),
        )
        for value, data in groups.datasets:
            progress.say(
                f"Inferring the network of {value}: {counted(len(data.genes), 'gene')}, {data.size_in_words}."
            )
            networks[value] = run_prepared(record, data, own, quietly, with_prior, named)
    told = some((f"{value} ({reason})" for value, reason in groups.skipped.items()), 20)
    if not networks:
        raise InputError(
            f"No {groups.title} is left for a network: {told}. Choose another column with `by=`."
        )
    cautioned = defaultdict(list)
    for value, network in networks.items():
        for caution in cautions_of(network):
            cautioned[caution].append(value)
    for caution, values in cautioned.items():
        warn(caution if len(values) >= len(networks) else f"For {some(values)}: {caution}")
    if groups.skipped:
        warn(f"These have no network: {told}.")
    found = Networks(networks, groups.title, groups.skipped, groups.notes)
    if progress.shown:
        progress.say(found.summary)
    return found
