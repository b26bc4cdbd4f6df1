"""Every available method on the DREAM4 size-100 sets."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import localgrn.api as api
from localgrn.benchmark.dream4_data import KINDS, NETWORKS, Dream4Set, download, find_set
from localgrn.benchmark.evaluate import evaluate
from localgrn.errors import InputError, some
from localgrn.expression.lists import read_edges
from localgrn.expression.reading import read_expression
from localgrn.files import PathLike
from localgrn.methods.registry import NATIVE_BASELINES, R_BASELINES
from localgrn.network.exports import write_table
from localgrn.network.network import Network
from localgrn.overwrite import refuse_to_replace
from localgrn.rbridge.baselines import package_version
from localgrn.rbridge.caller import MissingRError

SLOW = ("genie3", "mclust", "g1dbn")
BASELINES = (*NATIVE_BASELINES, *(name for name in R_BASELINES if name not in SLOW), *SLOW)
METHODS = ("regnet", "regnet-paper", "dbomm", "dbomm-paper", "infer", *BASELINES)
UNDIRECTED = (
    "average_precision",
    "chance",
    "auroc",
    "precision",
    "recall",
    "accuracy",
    "empty_accuracy",
    "n_edges",
)
WARM_UP_GENES = 12


@dataclass(frozen=True)
class Benchmark:
    runs: pd.DataFrame
    """A row for each method and set. Direction counts only in the columns that say so."""
    skipped: pd.DataFrame
    """`method`, `set` and `reason` for whatever could not run."""

    @property
    def summary(self) -> pd.DataFrame:
        """Means over the networks; precision is averaged over those with an edge."""
        grouped = self.runs.drop(columns="network").groupby(["kind", "method"], sort=False)
        means = grouped.mean().assign(networks=grouped.size()).reset_index()
        return means.sort_values(["kind", "average_precision"], ascending=False, ignore_index=True)


def dream4(
    data: PathLike | None = None,
    *,
    output: PathLike | None = None,
    methods: Sequence[str] = (),
    kinds: Sequence[str] = (),
    networks: Sequence[int] = (),
    threads: int = 1,
    seed: int = 0,
    figure_format: str = "png",
    force: bool = False,
    report: Callable[[str], object] = lambda line: None,
) -> Benchmark:
    """Run and judge the methods. An empty choice of `methods`, `kinds` or `networks` means all.

    Args:
        data: A folder of the challenge's files. None: download them to the user's cache.
        output: A folder for the tables and figures. Tables are rewritten after every run, so that an
            interrupted benchmark keeps its results.
        threads: For the native methods. R always has one, so other values make the times incomparable.
        report: Called with a line of progress after every run.
    """
    methods = _chosen("method", methods, METHODS)
    kinds, networks = _chosen("kind", kinds, KINDS), _chosen("network", networks, NETWORKS)
    figures = f"accuracy.{figure_format}", f"time.{figure_format}"
    if output is not None:
        refuse_to_replace(output, ["runs.tsv", "summary.tsv", "skipped.tsv", *figures], force)
    folder = download() if data is None else data
    sets = [find_set(folder, kind, network) for kind in kinds for network in networks]
    inputs = [(read_expression(one.expression, genes_in="columns"), read_edges(one.truth)) for one in sets]

    runs: list[dict[str, Any]] = []
    skipped = _unavailable(methods)
    for name, _, reason in skipped:
        report(f"Skipping {name}: {reason}")
    methods = [name for name in methods if name not in [row[0] for row in skipped]]
    if slow := [name for name in methods if name in SLOW]:
        report(f"Expect up to several minutes a set from {some(slow)}; --methods can leave them out.")

    def so_far() -> Benchmark:
        return Benchmark(pd.DataFrame(runs), pd.DataFrame(skipped, columns=["method", "set", "reason"]))

    for method in methods:
        for one, (x, truth) in zip(sets, inputs, strict=True):
            label = f"{one.kind} {one.network}"
            try:
                if one is sets[0] and method not in R_BASELINES:
                    _run(method, x.iloc[:, :WARM_UP_GENES], threads, seed)  # Compiling is not timed.
                runs.append(_measure(method, one, x, truth, threads, seed))
            except InputError as error:
                skipped.append((method, label, str(error)))
                report(f"Skipping {method} on {label}: {error}")
            else:
                report(
                    f"{method}, {label}: AP {runs[-1]['average_precision']:.3f}, {runs[-1]['seconds']:.2f} s"
                )
            if output is not None and runs:
                _write_tables(so_far(), Path(output))
    if not runs:
        raise InputError(f"No method could run. {skipped[0][2]}")
    result = so_far()
    if output is not None:
        _draw(result.runs, *(Path(output) / name for name in figures), threads=threads)
    return result


def _chosen(what: str, given: Sequence[Any], known: Sequence[Any]) -> list[Any]:
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"There is no {what} {unknown[0]!r}. Choose from {some(known, len(known))}.")
    return [name for name in known if name in given or not given]


def _unavailable(methods: Sequence[str]) -> list[tuple[str, str, str]]:
    missing = []
    for name in methods:
        try:
            if name in R_BASELINES:
                package_version(name)
        except MissingRError as error:
            missing.append((name, "all", str(error)))
    return missing


def _run(method: str, x: pd.DataFrame, threads: int, seed: int) -> Network:
    # With no limit on a gene's partners, one run gives both the method's cut and its ranking of all pairs.
    common: dict[str, Any] = {"per_gene": x.shape[1], "threads": threads, "seed": seed, "progress": False}
    if method in BASELINES:
        return api.baseline(x, method, **common)
    name = method.removesuffix("-paper")
    run: Callable[..., Network] = getattr(api, name)
    return run(x, **common) if name == method else run(x, paper=True, **common)


def _measure(
    method: str, one: Dream4Set, x: pd.DataFrame, truth: pd.DataFrame, threads: int, seed: int
) -> dict[str, Any]:
    start = time.perf_counter()
    network = _run(method, x, threads, seed)
    seconds = time.perf_counter() - start
    undirected, directed = (evaluate(network, truth, directed=counts) for counts in (False, True))
    return {
        "method": method,
        "kind": one.kind,
        "network": one.network,
        **{name: getattr(undirected, name) for name in UNDIRECTED},
        "directed_average_precision": directed.average_precision,
        "directed_auroc": directed.auroc,
        "seconds": seconds,
    }


def _write_tables(result: Benchmark, folder: Path) -> None:
    write_table(result.runs, folder / "runs.tsv")
    write_table(result.summary, folder / "summary.tsv")
    write_table(result.skipped, folder / "skipped.tsv")


def _draw(runs: pd.DataFrame, accuracy: Path, times: Path, *, threads: int) -> None:
    from localgrn.report.accuracy_figures import benchmark_figure
    from localgrn.report.style import save_figure

    save_figure(benchmark_figure(runs, "average_precision", "Undirected AP", chance="chance"), accuracy)
    label = "Seconds, one thread" if threads == 1 else f"Seconds, {threads} threads (R: one)"
    save_figure(benchmark_figure(runs, "seconds", label), times)
