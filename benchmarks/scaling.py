"""Time and peak memory as the data grow, on real data, on whole genomes, and on Dask."""

import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import localgrn as lg
from common import QUIET, header, row, run_parts, seconds, warm_up
from localgrn.methods.baselines.records import NATIVE_BASELINES

BASELINES = [record.name for record in NATIVE_BASELINES]


def method_named(name):
    return partial(lg.baseline, measure=name) if name in BASELINES else getattr(lg, name)


def _measure(name, source, regulators, threads):
    method = method_named(name)
    warm_up(method)
    if isinstance(source, tuple):
        simulation = lg.simulate(*source, n_regulators=regulators, seed=31)
        source, regulators = simulation.expression, regulators and simulation.regulators
    start = time.perf_counter()
    edges = method(source, regulators=regulators, threads=threads, **QUIET).edges
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, len(edges)


def measure(name, source, regulators=None, threads=2):
    """Seconds, peak megabytes and edges, in a new process. `source` is a file, or genes and samples to simulate."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, name, source, regulators, threads).result()


def real_data(data):
    header("Two threads, reading included", "Method", "Seconds", "Peak MB", "Edges")
    for title, path, regulators in (
        ("Yeast, 17 x 2,884", "yeast/tavazoie_expression.tsv", None),
        ("Spellman, 77 x 6,178, with gaps", "yeast/spellman_expression.tsv.xz", None),
        ("`ecoli_m3d`, 524 x 1,146", "ecoli_m3d/expression.tsv.xz", None),
        (
            "`ecoli_precise`, 278 x 3,923, regulators",
            "ecoli_precise/expression.tsv.xz",
            data / "ecoli_precise/regulators.txt",
        ),
    ):
        for name in ("regnet", "dbomm"):
            taken, peak, edges = measure(name, data / path, regulators)
            row(title, name, f"{taken:.1f}", f"{peak:.0f}", f"{edges:,}")


def tenfold(_):
    """With 100 regulators, so that ten times the genes is ten times the pairs."""
    shapes = ((400, 200), (4000, 200), (400, 2000), (400, 20_000))
    header("Seconds and peak MB", *(f"{samples:,} x {genes:,}" for genes, samples in shapes))
    for name in ("infer", "regnet", "dbomm", *BASELINES):
        row(name, *("{:.2f} s, {:.0f} MB".format(*measure(name, shape, 100)) for shape in shapes))


def whole_genome(_):
    """The shell command, with reading, checkpoints, contexts and the report. Its log goes to standard error."""
    header("202 x 22,810, two threads", "Seconds", "Peak MB", "Edges")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "localgrn"]
        shape = ["--n-genes", "22810", "--n-samples", "202", "--n-regulators", "1500"]
        subprocess.run([*command, "simulate", *shape, "--seed", "31", "-o", folder], check=True)
        listed = ["--regulators", "regulators.txt", "--force"]
        for name, options in (("infer", []), ("infer", listed), ("regnet", listed), ("dbomm", [])):
            start = time.perf_counter()
            with subprocess.Popen(
                [*command, name, "expression.tsv", "-o", name, "--threads", "2", *options], cwd=folder
            ) as process:
                peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
            taken, edges = (
                time.perf_counter() - start,
                json.loads(Path(folder, name, "run.json").read_text())["n_edges"],
            )
            row(
                name + (", 1,500 regulators" if options else ", all pairs"),
                f"{taken:.0f}",
                f"{peak:,.0f}",
                f"{edges:,}",
            )


def dask(_):
    from distributed import Client, LocalCluster

    x = lg.simulate(5000, 202, seed=32).expression
    header("202 x 5,000", "Two threads, s", "Two Dask workers, s", "Overhead")
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        for method in (lg.dbomm, lg.regnet):
            warm_up(method, partial(method, client=client))
            local, remote = (
                seconds(partial(method, x, threads=2, client=c, **QUIET)) for c in (None, client)
            )
            row(method.__name__, f"{local:.1f}", f"{remote:.1f}", f"{remote / local - 1:.0%}")


if __name__ == "__main__":
    run_parts(__doc__, real_data, tenfold, whole_genome, dask)
