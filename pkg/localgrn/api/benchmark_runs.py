"""Every available method on the DREAM4 size-100 sets."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from localgrn.api.evaluation import JudgingOptions, evaluate
from localgrn.api.network import Network
from localgrn.api.runner import run_method
from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.datasets.dream4 import Dream4Set, download, find_set
from localgrn.io.edge_lists import read_edges
from localgrn.io.export.text import write_table
from localgrn.io.expression.reading import read_matrix
from localgrn.io.files import check_files, write_files
from localgrn.io.ownership import files_of
from localgrn.methods.base import External
from localgrn.methods.registry import Variant, implementation_of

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

    def __str__(self) -> str:
        means = self.summary.pivot(index="method", columns="kind", values="average_precision")
        means = means.loc[means.mean(axis=1).sort_values(ascending=False).index].rename_axis(
            index=None, columns=None
        )
        lines = [
            "Mean average precision; direction does not count",
            means.to_string(float_format="{:.3f}".format),
        ]
        if len(self.skipped):
            lines.append(f"Skipped (see skipped.tsv): {', '.join(self.skipped['method'].unique())}")
        return "\n".join(lines)


def run_benchmark(
    data: PathLike | None,
    output: PathLike | None,
    variants: Mapping[str, Variant],
    wanted: list[tuple[str, int]],
    *,
    threads: int,
    seed: int,
    figure_format: str,
    force: bool,
    report: Callable[[str], object],
) -> Benchmark:
    """Run each variant on the `wanted` sets, each a kind and a network."""
    if output is not None:
        check_files(output, files_of("dream4", figure_format), force)
    folder = download() if data is None else data
    sets = [find_set(folder, kind, network) for kind, network in wanted]
    inputs = [(_read(one), read_edges(one.truth)) for one in sets]

    runs: list[dict[str, Any]] = []
    skipped = _unavailable(variants)
    for name, _, reason in skipped:
        report(f"Skipping {name}: {reason}")
    methods = [name for name in variants if name not in [row[0] for row in skipped]]
    if slow := [name for name in methods if variants[name].record.slow]:
        report(f"Expect up to several minutes a set from {some(slow)}; `methods=` can leave them out.")

    def so_far() -> Benchmark:
        return Benchmark(pd.DataFrame(runs), pd.DataFrame(skipped, columns=["method", "set", "reason"]))

    for method in methods:
        for one, ((x, sheet), truth) in zip(sets, inputs, strict=True):
            label = f"{one.kind} {one.network}"
            try:
                is_first = one is next(each for each in sets if each.kind == one.kind)
                if is_first and not issubclass(implementation_of(variants[method].record), External):
                    _run(
                        variants[method], x.iloc[:, :WARM_UP_GENES], sheet, threads, seed
                    )  # Compiling is not timed.
                runs.append(_measure(method, variants[method], one, x, sheet, truth, threads, seed))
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
        _draw(result.runs, Path(output), figure_format, threads)
    return result


def _unavailable(variants: Mapping[str, Variant]) -> list[tuple[str, str, str]]:
    missing = []
    for name, variant in variants.items():
        try:
            implementation_of(variant.record).requirements()
        except InputError as error:
            missing.append((name, "all", str(error)))
    return missing


def _read(one: Dream4Set) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The expression, and the times and series of a file that has them."""
    matrix = read_matrix(one.expression, ReadingOptions(genes_in="columns"), None, None)
    return pd.DataFrame(matrix.values.T, matrix.samples, matrix.genes), matrix.sheet


def _run(variant: Variant, x: pd.DataFrame, sheet: pd.DataFrame | None, threads: int, seed: int) -> Network:
    # With no limit on a gene's partners, one run gives both the method's cut and its ranking of all pairs.
    options = RunOptions(
        samples=sheet,
        per_gene=x.shape[1],
        threads=threads,
        seed=seed,
        progress=False,
        given=frozenset({"per_gene"}),
    )
    return run_method(variant.record, x, variant.options, options, ReadingOptions())


def _measure(
    method: str,
    variant: Variant,
    one: Dream4Set,
    x: pd.DataFrame,
    sheet: pd.DataFrame | None,
    truth: pd.DataFrame,
    threads: int,
    seed: int,
) -> dict[str, Any]:
    start = time.perf_counter()
    network = _run(variant, x, sheet, threads, seed)
    seconds = time.perf_counter() - start
    undirected, directed = (
        evaluate(network, truth, JudgingOptions(directed=counts)) for counts in (False, True)
    )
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
    tables = {"runs.tsv": result.runs, "summary.tsv": result.summary, "skipped.tsv": result.skipped}
    write_files(folder, {name: partial(write_table, table) for name, table in tables.items()}, force=True)


def _draw(runs: pd.DataFrame, folder: Path, format: str, threads: int) -> None:
    from localgrn.view.accuracy_figures import benchmark_figure
    from localgrn.view.style import save_figure

    label = "Seconds, one thread" if threads == 1 else f"Seconds, {threads} threads (R: one)"
    figures = {
        f"accuracy.{format}": benchmark_figure(runs, "average_precision", "Undirected AP", chance="chance"),
        f"time.{format}": benchmark_figure(runs, "seconds", label),
    }
    write_files(folder, {name: partial(save_figure, figure) for name, figure in figures.items()}, force=True)
