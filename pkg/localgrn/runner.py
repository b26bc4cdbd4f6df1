"""From a public call to a Network: checks the arguments, prepares the data, and runs the engine."""

import hashlib
import json
import platform
import sys
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from localgrn.context.vocabulary import Splits
from localgrn.engine.checkpoint import Checkpoint
from localgrn.engine.machine import usable_cores
from localgrn.engine.progress import Progress, announcing_compilation
from localgrn.engine.run import Engine, Outcome
from localgrn.engine.strongest import as_counts, histogram_of, ranked
from localgrn.engine.threads import Threads, serial_blas, threads
from localgrn.errors import InputError
from localgrn.expression.dataset import Dataset
from localgrn.expression.prepare import prepare
from localgrn.kernels.correlation import correlate
from localgrn.kernels.simd import LANES
from localgrn.methods.base import Columns
from localgrn.methods.registry import METHODS, NATIVE_BASELINES, R_BASELINES, Entry
from localgrn.network.network import Network
from localgrn.network.result import Cut, Result
from localgrn.network.summary import unresolved, what_was_read
from localgrn.parameters import checked, is_default
from localgrn.version import __version__

_PREPARING = ("regulators", "transform", "samples", "adjust", "replicates", "top_variable", "genes")
_RECORDED = ("transform", "adjust", "replicates", "top_variable")


class _Call:
    """The arguments that all methods share. Those left in `options` are the method's own."""

    def __init__(self, name: str, arguments: dict[str, Any], unless_given: dict[str, Any]) -> None:
        """`unless_given` replaces defaults for a published procedure, which also keeps the input's order."""
        arguments |= {key: value for key, value in unless_given.items() if is_default(arguments[key])}
        self.options = options = {key: checked(key, value) for key, value in arguments.items()}
        if not isinstance(options["adjust"], str | None):
            options["adjust"] = list(options["adjust"])
        keep_all, per_gene = options.pop("keep_all"), options.pop("per_gene")
        self.name, self.seed = name, options.pop("seed")
        self.cut = Cut(options.pop("fdr"), None if keep_all else per_gene, keep_all)
        self.progress = Progress(options.pop("progress"))
        self.threads = options.pop("threads") or usable_cores()
        self.checkpoint, self.client = options.pop("checkpoint"), options.pop("client")
        preparing, x = {key: options.pop(key) for key in _PREPARING}, options.pop("x")
        self.parameters = options | {key: preparing[key] for key in _RECORDED} | {"seed": self.seed}
        preparing |= {"keep_order": bool(unless_given), "noiseless": name in ("dbomm", "infer")}
        with serial_blas():
            self.data = prepare(x, **preparing, seed=self.seed)
        self.progress.say(what_was_read(self.data))

    def saved_blocks(self) -> Checkpoint | None:
        if self.checkpoint is None:
            return None
        data = self.data
        sheet = None if data.sheet is None else data.sheet.to_csv()
        about = [self.name, self.parameters, repr(self.cut), _versions(), LANES, data.genes, sheet]
        digest = hashlib.sha256(json.dumps(about).encode())
        for array in (
            data.values,
            data.batches,
            np.array([-1]) if data.regulators is None else data.regulators,
        ):
            digest.update(np.ascontiguousarray(array).data)
        checkpoint = Checkpoint(self.checkpoint, digest.hexdigest())
        if checkpoint.resumes:
            self.progress.say(f"Resuming from the blocks saved in {self.checkpoint}.")
        elif checkpoint.has_others:
            self.progress.say(
                f"The blocks in {self.checkpoint} are for other input, parameters or versions. Starting afresh."
            )
        return checkpoint

    def finish(self, result: Result, pool: Threads | None = None) -> Network:
        network = Network(result, self.cut, pool)
        if self.progress.shown:
            self.progress.say(network.summary.partition("\n")[2])
        elif not self.cut.keep_all and (message := unresolved(self.cut, network.selection)):
            warnings.warn(message, stacklevel=5)
        return network


def run_method(name: str, arguments: dict[str, Any]) -> Network:
    entry, paper = METHODS[name], checked("paper", arguments.get("paper", False))
    call = _Call(name, arguments, {"per_gene": None, "transform": "none"} if paper else {})
    options = call.options if name in NATIVE_BASELINES else call.options | {"seed": call.seed}
    with announcing_compilation(call.progress), threads(call.threads) as pool:
        method = entry.builder()(call.data, **options)
        engine = Engine(pool, call.progress, call.client, call.saved_blocks())
        outcome = engine.run(method, call.data, call.cut.per_gene, None if paper else call.cut.fdr, call.seed)
        result = Result(
            method=name,
            directed=method.directed,
            parameters=call.parameters,
            versions=_versions(),
            data=call.data,
            pairs=_described(outcome.pairs, call.data, entry),
            kept_per_gene=call.cut.per_gene,
            others=outcome.others,
            test="shuffles",
            chance=outcome.chance,
            splits=_splits(outcome),
            notes=tuple(method.notes(outcome.aside)),
        )
        del method
        return call.finish(_as_published(result) if paper else result, pool)


def _described(pairs: Columns, data: Dataset, entry: Entry) -> Columns:
    """Add what is known of every pair, and room for the edges' contexts."""
    if entry.signed and not entry.contexts:
        return pairs
    r, shared = correlate(data.values, pairs["source"], pairs["target"])
    pairs = {"sign": np.where(r < 0, -1, 1).astype(np.int8)} | pairs
    if entry.contexts:
        blank = {"pattern": np.full(len(r), -1, np.int8), "context": np.full(len(r), "", object)}
        pairs |= {"pearson_r": r, "n_samples": shared, **blank}
    return pairs


def _splits(outcome: Outcome) -> Splits | None:
    aside = outcome.aside
    return Splits(aside["split_genes"], aside["split_thresholds"]) if "split_genes" in aside else None


def _as_published(result: Result) -> Result:
    pairs = result.pairs
    if "by_p_value" in pairs:
        return replace(result, test="q_value", pairs=pairs | {"q_value": pairs["by_p_value"]})
    columns = {"q_value": np.full(len(pairs["score"]), np.nan), "passed": pairs["score"] > 0}
    return replace(
        result, test="fixed", rule="As in the paper, an edge is a score above 0.", pairs=pairs | columns
    )


def run_baseline(measure: str, arguments: dict[str, Any]) -> Network:
    name, options = str(measure).lower().replace("_", "-"), arguments.pop("options")
    if name in R_BASELINES:
        return _run_in_r(name, arguments, options)
    if name not in NATIVE_BASELINES:
        raise InputError(
            f"There is no baseline {measure!r}. Choose one of {', '.join([*NATIVE_BASELINES, *R_BASELINES])}."
        )
    if given := [key for key, value in options.items() if value is not None]:
        raise InputError(f"{name} has no option {given[0]}. Only the R baselines have options of their own.")
    return run_method(name, arguments)


def _run_in_r(name: str, arguments: dict[str, Any], options: dict[str, Any]) -> Network:
    from localgrn.rbridge.baselines import package_version, run_r_baseline
    from localgrn.rbridge.options import R_PACKAGES, settings_for

    settings_for(name, options)
    package_version(name)
    if arguments["client"] is not None:
        raise InputError(f"{name} runs in R on one thread, not on a cluster. Leave out the scheduler.")
    # The package's own rule is the cut, but counts still need their transform.
    call = _Call(name, arguments, {"per_gene": None})
    scores = run_r_baseline(name, call.data, options, call.seed)
    columns = {
        key: getattr(scores, key) for key in ("source", "target", "score", "sign", "q_value", "passed")
    }
    with announcing_compilation(call.progress):
        pairs = ranked(columns | scores.columns, len(call.data.genes), call.cut.per_gene)
        others = as_counts(histogram_of(scores.score) - histogram_of(pairs["score"]))
    result = Result(
        method=name,
        directed=scores.directed,
        parameters=call.parameters | scores.settings,
        versions=_versions() | {R_PACKAGES[name].package: scores.version},
        data=call.data,
        pairs=pairs,
        kept_per_gene=call.cut.per_gene,
        others=others,
        test="fixed",
        rule=scores.rule,
        notes=tuple(scores.notes),
    )
    return call.finish(result)


def _versions() -> dict[str, str]:
    libraries = {name: sys.modules[name].__version__ for name in ("numpy", "pandas", "numba")}
    return {"localgrn": __version__, "python": platform.python_version(), **libraries}
