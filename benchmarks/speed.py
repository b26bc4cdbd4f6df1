"""Whole warm calls on one core, beside mclust, Weka and the usual library calls.

Needs Rscript with mclust, and Java with Weka (WEKA_JAR, by default Debian's). To try AVX2 alone, set
NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2,+fma,+popcnt,+bmi,+bmi2.
"""

import os
import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import numba
import numpy as np
from scipy import spatial, stats
from sklearn.metrics import mutual_info_score
from threadpoolctl import threadpool_limits

import localgrn as lg
from common import ONE_CORE, QUIET, dream4_sets, header, public_set, row, run_parts, seconds, warm_up
from localgrn.analysis.contexts import edges as context_edges
from localgrn.api import runner
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.engine.job import RealWork
from localgrn.engine.run import Engine
from localgrn.methods.registry import BASELINES, implementation_of
from localgrn.prepare.preparation import prepare

TIME_MCLUST = """
suppressMessages(library(mclust))
x <- as.matrix(read.delim(commandArgs(TRUE)[1]))
set.seed(1)
pairs <- replicate(as.integer(commandArgs(TRUE)[2]), sample(ncol(x), 2), simplify = FALSE)
fit <- function(pair) mclustBIC(x[, pair], modelNames = "VVV", verbose = FALSE)
invisible(fit(pairs[[1]]))
cat(system.time(lapply(pairs, fit))[["elapsed"]] / length(pairs))
"""


def mclust_seconds(x, pairs):
    with tempfile.NamedTemporaryFile(suffix=".tsv") as file:
        x.to_csv(file.name, sep="\t", index=False)
        with tempfile.NamedTemporaryFile("w", suffix=".R") as script:
            Path(script.name).write_text(TIME_MCLUST)
            return float(subprocess.check_output(["Rscript", script.name, file.name, str(pairs)]))


def weka_seconds(x, targets):
    with tempfile.NamedTemporaryFile(suffix=".arff") as file:
        names = "".join(f"@attribute g{gene} numeric\n" for gene in range(x.shape[1]))
        Path(file.name).write_text(f"@relation x\n{names}@data\n{x.to_csv(header=False, index=False)}")
        jar = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
        driver = Path(__file__).with_name("TimeWeka.java")
        return float(subprocess.check_output(["java", "-cp", jar, driver, file.name, str(targets)]))


def dbomm(data):
    warm_up(lg.dbomm, partial(lg.dbomm, paper=True))
    header(
        "Samples x genes",
        "mclust, ms a pair",
        "DBoMM, µs a pair",
        "Ratio",
        "`paper=True`, µs a pair",
        "Ratio",
    )
    for name, x in {
        "DREAM4": dream4_sets(data)[0].x,
        "Simulated": lg.simulate(1500, 100, seed=21).expression,
        "`ecoli_precise`": public_set(data, "ecoli_precise").x.iloc[:200:2, :1500],
        "Simulated ": lg.simulate(1000, 500, seed=22).expression,
        "`ecoli_m3d`": public_set(data, "ecoli_m3d").x.iloc[:500],
    }.items():
        peer, few = mclust_seconds(x, 12_000 // len(x)), x.iloc[:, :: x.shape[1] // 50]
        ours, paper = (
            seconds(partial(lg.dbomm, table, paper=table is few, **ONE_CORE))
            / (table.shape[1] * (table.shape[1] - 1) / 2)
            for table in (x, few)
        )
        shape = f"{name.strip()}, {len(x)} x {x.shape[1]:,}"
        row(
            shape,
            f"{peer * 1e3:.0f}",
            f"{ours * 1e6:.1f}",
            f"{peer / ours:,.0f}x",
            f"{paper * 1e6:,.0f}",
            f"{peer / paper:.0f}x",
        )


def regnet(data):
    warm_up(lg.regnet)
    header("Samples x genes", "Weka, ms a tree", "`paper=True`, ms a tree", "Ratio")
    for name, x, targets in (
        ("Simulated", lg.simulate(200, 100, seed=23).expression, 200),
        ("Simulated", lg.simulate(1000, 400, seed=24).expression, 12),
        ("`ecoli_m3d`", public_set(data, "ecoli_m3d").x.iloc[:400, :1000], 12),
        ("Simulated", lg.simulate(4000, 500, seed=25).expression, 4),
    ):
        peer, ours = (
            weka_seconds(x, targets),
            seconds(partial(lg.regnet, x, paper=True, **ONE_CORE)) / x.shape[1],
        )
        row(
            f"{name}, {len(x)} x {x.shape[1]:,}",
            f"{peer * 1e3:,.1f}",
            f"{ours * 1e3:.2f}",
            f"{peer / ours:.0f}x",
        )


def shares(data):
    """What shuffles and contexts add to a run, and what a second thread gives."""
    spent = {}

    def clocked(owner, name):
        original = getattr(owner, name)

        def call(*arguments):
            start = time.perf_counter()
            try:
                return original(*arguments)
            finally:
                spent[name] = spent.get(name, 0) + time.perf_counter() - start

        return mock.patch.object(owner, name, call)

    warm_up(lg.regnet, lg.dbomm)
    header("Data", "Method", "Edges", "One thread, s", "Shuffles add", "Contexts add", "Two threads give")
    yeast = lg.read_expression(data / "yeast/spellman_expression.tsv.xz")
    precise = public_set(data, "ecoli_precise")
    for name, x, regulators in (
        ("Spellman", yeast, None),
        ("`ecoli_m3d`", public_set(data, "ecoli_m3d").x, None),
        ("`ecoli_precise`, regulators", precise.x, precise.regulators),
    ):
        for method in (lg.regnet, lg.dbomm):
            spent.clear()
            with (
                clocked(Engine, "_shuffle"),
                clocked(context_edges, "with_contexts"),
                clocked(runner, "with_correlations"),
            ):
                start = time.perf_counter()
                edges = method(x, regulators=regulators, **ONE_CORE).edges
                one = time.perf_counter() - start
            two = seconds(partial(method, x, regulators=regulators, threads=2, **QUIET), repeats=2)
            added = (spent["_shuffle"], spent["with_contexts"] + spent["with_correlations"])
            percent = [f"{part / (one - part):.0%}" for part in added]
            row(name, method.__name__, f"{len(edges):,}", f"{one:.1f}", *percent, f"{one / two:.2f}x")


def baselines(_):
    x = lg.simulate(2000, 200, seed=26).expression
    values, few = x.to_numpy(), x.iloc[:, :60]
    bins = few.apply(lambda gene: np.digitize(gene, np.linspace(gene.min(), gene.max(), 11)[1:-1])).to_numpy()

    def first_order(r):
        scale = 1 / np.sqrt(np.maximum(1 - r * r, 1e-12))
        for third in range(10):
            np.minimum(r, np.abs((r - np.outer(r[third], r[third])) * np.outer(scale[third], scale[third])))

    scaled_up = 2000 * 1999 / (60 * 59)
    correlations = np.corrcoef(values.T)
    peers = {
        "pearson": [("`numpy.corrcoef`", lambda: np.corrcoef(values.T), 1), ("`DataFrame.corr`", x.corr, 1)],
        "spearman": [("`scipy.stats.spearmanr`", lambda: stats.spearmanr(values), 1)],
        "kendall": [("`DataFrame.corr`, scaled from 60 genes", lambda: few.corr("kendall"), scaled_up)],
        "euclidean": [
            (
                "`scipy.spatial.distance.pdist`",
                lambda: spatial.distance.pdist(np.ascontiguousarray(values.T)),
                1,
            )
        ],
        "mi": [
            (
                "`mutual_info_score`, scaled from 60 genes",
                lambda: [mutual_info_score(bins[:, a], bins[:, b]) for a in range(60) for b in range(a)],
                scaled_up,
            )
        ],
        "partial-pearson": [("NumPy, scaled from 10 third genes", lambda: first_order(correlations), 200)],
        "partial-spearman": [("NumPy, scaled from 10 third genes", lambda: first_order(correlations), 200)],
    }
    header(
        "200 x 2,000", "Peer", "Peer, s", "Scores alone, s", "Ratio", "Whole call with its cut, s", "Ratio"
    )
    prepared = prepare(x, RunOptions(), ReadingOptions())
    with threadpool_limits(1):
        for measure, calls in peers.items():

            def scores(measure=measure):
                work = RealWork(implementation_of(BASELINES[measure])(prepared), ordered=False)
                for unit in range(work.n_units):
                    work.method.score(work.block(unit))

            warm_up(partial(lg.baseline, measure=measure))
            alone, whole = seconds(scores), seconds(partial(lg.baseline, x, measure, **ONE_CORE))
            for name, call, scale in calls:
                peer = seconds(call) * scale
                row(measure, name, peer, alone, f"{peer / alone:,.1f}x", whole, f"{peer / whole:,.1f}x")


def assembly(_):
    """Count the packed instructions of the two main kernels, compiled afresh."""
    from localgrn.methods.dbomm.regularised import _score_pairs
    from localgrn.methods.regnet.forest import fit_trees

    warm_up(lg.regnet, lg.dbomm)
    header("Kernel", "Register", "Packed multiply-adds", "Packed min and max", "Gathers and scatters")
    for name, kernel in (("DBoMM", _score_pairs), ("REGNET", fit_trees)):
        fresh = numba.njit(kernel.signatures[0], error_model="numpy", _nrt=False)(kernel.py_func)
        code = fresh.inspect_asm(fresh.signatures[0])
        register = "zmm" if "zmm" in code else "ymm"
        patterns = (r"vfn?m(add|sub)\d+p[sd]", r"vp?(min|max)(sd|ps)", r"vp?(gather|scatter)\w+")
        row(name, register, *(len(re.findall(rf"{pattern}\s.*{register}", code)) for pattern in patterns))


if __name__ == "__main__":
    run_parts(__doc__, dbomm, regnet, shares, baselines, assembly)
