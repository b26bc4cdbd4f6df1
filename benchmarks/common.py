"""What the benchmark scripts share: the public data, timing and Markdown tables."""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import localgrn as lg

QUIET = {"progress": False}
ONE_CORE = {"progress": False, "threads": 1}
FOLDERS = {
    "syntren300": "syntren/syntren300",
    "c3net400": "syntren/c3net400",
    "minet_syn50": "syntren/minet_syn50",
}


class Known(NamedTuple):
    x: pd.DataFrame
    truth: object
    regulators: Path | None = None
    directed: bool = True

    def judge(self, network, directed=None):
        """With a list of regulators, only pairs of the reference's own regulators and genes count."""
        restrict = "none" if self.regulators is None else "regulators"
        return lg.evaluate(
            network, self.truth, directed=self.directed if directed is None else directed, restrict=restrict
        )


def public_set(data, name):
    return known_set(data / FOLDERS.get(name, name), directed=name not in ("c3net400", "minet_syn50"))


def known_set(folder, directed=True):
    regulators = folder / "regulators.txt"
    x = lg.read_expression(next(folder.glob("expression.tsv*")), genes_in="columns")
    return Known(x, folder / "truth.tsv", regulators if regulators.exists() else None, directed)


def dream4_sets(data, kind="multifactorial"):
    from localgrn.datasets.dream4 import NETWORKS, find_set

    found = [find_set(data / "dream4", kind, network) for network in NETWORKS]
    return [Known(lg.read_expression(one.expression, genes_in="columns"), one.truth) for one in found]


def simulated(*shape, **settings):
    simulation = lg.simulate(*shape, **settings)
    return Known(simulation.expression, simulation.truth)


def seconds(call, repeats=5, budget=3):
    """The best wall time of up to `repeats` calls, stopping once `budget` seconds are spent."""
    times = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def warm_up(*methods):
    x = lg.simulate(20, 40).expression
    for method in methods:
        method(x, **QUIET)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print(
        "|",
        " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def run_parts(about, *parts):
    """Run the functions that the command line names, or all. Each is given the folder of public data."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(named)}")
    parser.add_argument(
        "--data", type=Path, default=Path("data"), help="the public data; see docs/benchmarks.md"
    )
    arguments = parser.parse_args()
    for name in arguments.parts or named:
        named[name](arguments.data)
