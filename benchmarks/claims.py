"""The tables of docs/claims.md: the two papers' claims, measured again.

`dream4` needs R with GeneNet, simone and G1DBN, and takes an hour. It keeps each method's runs under
build/dream4/METHOD, as `localgrn benchmark dream4 --methods METHOD` writes them, and makes only those that are absent.
"""

from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import stats

import localgrn as lg
from common import QUIET, dream4_sets, header, public_set, row, run_parts, simulated
from localgrn.api.benchmark import dream4 as run_dream4

MEASURES = {
    "DBoMM": lg.dbomm,
    "DBoMM, likelihood ratio": partial(lg.dbomm, score="likelihood"),
    **{
        name: partial(lg.baseline, measure=name)
        for name in ("mi", "pearson", "spearman", "kendall", "euclidean")
    },
}


def dream4(data, methods=("regnet-paper", "regnet", "dbomm", "infer", "genenet", "simone", "g1dbn")):
    runs = {}
    for method in methods:
        folder = Path("build/dream4", method)
        if not (folder / "accuracy.png").exists():
            run_dream4(
                data / "dream4",
                output=folder,
                methods=[method],
                kinds=["multifactorial", "knockouts", "knockdowns"],
                force=True,
                progress=False,
            )
        runs[method] = pd.read_csv(folder / "runs.tsv", sep="\t").set_index(["kind", "network"])
    kinds = list(runs["regnet"].index.unique("kind"))
    strict = pd.Series(
        {
            (kind, number): known.judge(lg.regnet(known.x, paper=True, fdr=0.001, **QUIET), False).accuracy
            for kind in kinds
            for number, known in enumerate(dream4_sets(data, kind), 1)
        }
    )
    header(
        "Method",
        *(f"AP, {kind}" for kind in kinds),
        "Edges",
        "Accuracy",
        "Sets where REGNET's accuracy is higher",
    )
    for method, table in runs.items():
        precisions = [table["average_precision"][kind].mean() for kind in kinds]
        wins = (
            f"{(strict[table.index] > table['accuracy']).sum()} of {len(table)}"
            if method in ("genenet", "simone", "g1dbn")
            else ""
        )
        row(method, *precisions, f"{table['n_edges'].mean():.0f}", f"{table['accuracy'].mean():.4f}", wins)
    empty = runs["regnet"]["empty_accuracy"]
    row(
        "No edges at all",
        *(runs["regnet"]["chance"][kind].mean() for kind in kinds),
        0,
        f"{empty.mean():.4f}",
        f"{(strict[empty.index] > empty).sum()} of 15",
    )


def yeast(data):
    x = lg.read_expression(data / "yeast/tavazoie_expression.tsv")
    header("theta", "Mode", "Genes", "Edges", "Largest component")
    for theta in (25, 50, 100):
        for paper in (True, False):
            edges = lg.regnet(x, theta=theta, paper=paper, **QUIET).edges
            graph = nx.from_pandas_edgelist(edges)
            largest = max(map(len, nx.connected_components(graph)), default=0)
            row(theta, "`paper=True`" if paper else "Default", len(graph), len(edges), largest)


def partial_correlations(data):
    """The paper's networks: REGNET at 0.05, and correlations that are significant at 0.001."""
    known = public_set(data, "ecoli_m3d")
    options = {"regulators": known.regulators, **QUIET}
    networks = {
        "REGNET, `paper=True`": lg.regnet(known.x, paper=True, **options),
        "REGNET": lg.regnet(known.x, **options),
    }
    for measure in ("pearson", "spearman", "partial-pearson", "partial-spearman"):
        freedom = len(known.x) - 2 - measure.startswith("partial")
        t = stats.t.isf(0.001 / 2, freedom)
        networks[measure] = lg.baseline(known.x, measure, keep_all=True, **options).cut(
            min_score=t / np.sqrt(t * t + freedom)
        )
    header("`ecoli_m3d`", "Edges", "Known", "Precision", "Recall", "AP")
    for name, network in networks.items():
        judged = known.judge(network, directed=False)
        row(
            name,
            f"{judged.n_edges:,}",
            f"{judged.n_correct:,}",
            judged.precision,
            judged.recall,
            judged.average_precision,
        )


def measures(data):
    """Undirected AP, and the size of the largest network that has 60% precision."""
    sets = {
        name: public_set(data, name)
        for name in ("ecoli_m3d", "ecoli_precise", "syntren300", "c3net400", "minet_syn50")
    }
    header("AP (edges at 60% precision)", *(f"`{name}`" for name in sets))
    separations = {}
    for name, method in (MEASURES | {"DBoMM, `paper=True`": partial(lg.dbomm, paper=True)}).items():
        cells = []
        for title, known in sets.items():
            if "paper" in name and title not in ("ecoli_m3d", "minet_syn50"):
                cells.append("not run")
                continue
            judged = known.judge(
                method(known.x, regulators=known.regulators, keep_all=True, **QUIET), directed=False
            )
            reaching = judged.curve["edges"][judged.curve["precision"] >= 0.6]
            cells.append(
                f"{judged.average_precision:.3f} ({int(reaching.max()) if len(reaching) else 'none'})"
            )
            separations.setdefault(name, {})[title] = f"{judged.t_statistic:.1f}"
        row(name, *cells)
    header("t, known against other pairs", *(f"`{name}`" for name in sets))
    for name, values in separations.items():
        row(name, *(values.get(title, "not run") for title in sets))


def noise(_):
    levels = (0, 0.2, 0.4, 0.6, 0.8)
    header("Undirected AP", *(f"{level:.0%}" for level in levels))
    sets = [[simulated(500, 100, noise=level, seed=seed) for seed in (41, 42, 43)] for level in levels]
    for name, method in (MEASURES | {"REGNET": lg.regnet}).items():
        row(
            name,
            *(
                float(
                    np.mean(
                        [k.judge(method(k.x, keep_all=True, **QUIET), False).average_precision for k in group]
                    )
                )
                for group in sets
            ),
        )


if __name__ == "__main__":
    run_parts(__doc__, dream4, yeast, partial_correlations, measures, noise)
