"""The accuracy and speed of `infer`, beside GENIE3 (through the R bridge) and GRNBoost2 (from arboreto)."""

import time
from contextlib import nullcontext
from functools import partial
from importlib.util import find_spec
from unittest import mock

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import localgrn as lg
from common import (
    ONE_CORE,
    QUIET,
    dream4_sets,
    header,
    known_set,
    public_set,
    row,
    run_parts,
    seconds,
    simulated,
    warm_up,
)
from localgrn.io.gene_lists import gene_columns
from localgrn.methods.ensemble import method, neighbours, regulators, screening


def ranking(known, **options):
    return lg.infer(known.x, regulators=known.regulators, keep_all=True, **options, **QUIET)


def mean_precision(sets, run=ranking):
    return float(np.mean([known.judge(run(known)).average_precision for known in sets]))


def regulators_of(known):
    return list(known.x.columns) if known.regulators is None else gene_columns(known.regulators)[0].ids


def grnboost2(known, targets=None):
    """Its Dask layer fails with current Dask, so call the function that it runs for each target."""
    from arboreto.core import SGBM_KWARGS, infer_partial_network

    names = regulators_of(known)
    table = known.x[names].to_numpy()
    links = [
        infer_partial_network("GBM", SGBM_KWARGS, table, names, gene, known.x[gene].to_numpy(), seed=1)
        for gene in (known.x.columns if targets is None else targets)
    ]
    return pd.concat(links)


def genie3(known, **options):
    return lg.baseline(known.x, "genie3", regulators=known.regulators, keep_all=True, **options, **QUIET)


def accuracy(data):
    header("Directed average precision", "`infer`", "`regnet`, 48 rounds", "`dbomm`", "`pearson`")
    others = (partial(lg.regnet, rounds=48), lg.dbomm, partial(lg.baseline, measure="pearson"))
    groups = {"DREAM4 multifactorial": dream4_sets(data)}
    groups |= {f"`{name}`": [public_set(data, name)] for name in ("ecoli_m3d", "ecoli_precise", "syntren300")}
    for name, sets in groups.items():
        rest = [
            mean_precision(sets, lambda k, m=m: m(k.x, regulators=k.regulators, keep_all=True, **QUIET))
            for m in others
        ]
        row(name, mean_precision(sets), *rest)


def knockouts(data):
    def z_scores(known):
        z = ((known.x - known.x.mean()) / known.x.std()).abs().set_axis(known.x.columns)
        return z.stack().rename_axis(["source", "target"]).reset_index(name="score")

    def told(known):
        return ranking(known, samples=pd.DataFrame({"knockout": known.x.columns}))

    header("DREAM4", "`infer`, told the genes", "z-score", "Ratio", "`infer`, not told")
    for kind in ("knockouts", "knockdowns"):
        sets = dream4_sets(data, kind)
        ours, plain = mean_precision(sets, told), mean_precision(sets, z_scores)
        row(kind, ours, plain, f"{ours / plain:.2f}x", mean_precision(sets))


def fresh(_):
    """Networks that had no part in choosing the recipe."""
    header("100 x 100, three networks", "`infer`", "GENIE3, 250 trees", "Ratio", "GRNBoost2")
    for name, settings in {
        "Hubs": {},
        "No hubs": {"hubs": False},
        "No hubs, every gene may regulate": {"hubs": False, "n_regulators": 100},
        "Hubs, 30% conditional edges, 50% noise": {"conditional": 0.3, "noise": 0.5},
        "Hubs, bulk counts": {"counts": "bulk"},
        "Hubs, sparse counts": {"counts": "sparse"},
    }.items():
        sets = [simulated(100, 100, seed=seed, **settings) for seed in (101, 102, 103)]
        ours, peer = mean_precision(sets), mean_precision(sets, partial(genie3, n_trees=250))
        row(name, ours, peer, f"{ours / peer:.2f}x", mean_precision(sets, grnboost2))


def unseen(data):
    """Each folder in DIR/unseen holds sets of one kind. GENIE3 takes long, so its ranking is kept with each set."""

    def peer(known):
        kept = known.truth.with_name("genie3.tsv")
        if not kept.exists():
            genie3(known, n_trees=250).edges[["source", "target", "score"]].to_csv(
                kept, sep="\t", index=False
            )
        return pd.read_csv(kept, sep="\t")

    header("Data", "Sets", "`infer`", "GENIE3, 250 trees", "Ratio")
    for kind in sorted((data / "unseen").iterdir()):
        sets = [known_set(folder) for folder in sorted(kind.iterdir())]
        ours, theirs = mean_precision(sets), mean_precision(sets, peer)
        row(kind.name, len(sets), ours, theirs, f"{ours / theirs:.2f}x")


def other_designs(data):
    screens = dream4_sets(data, "knockouts")
    courses = [data / f"dream4/size100/insilico_size100_{number}_timeseries.tsv" for number in range(1, 6)]
    header("Average precision", "`infer`", "GENIE3, 250 trees", "Ratio")
    for name, sets in {
        "DREAM4 knockouts, not told the genes": screens,
        "DREAM4 knockdowns, not told the genes": dream4_sets(data, "knockdowns"),
        "DREAM4 time series, as samples": [
            known._replace(x=lg.read_expression(path)) for known, path in zip(screens, courses, strict=True)
        ],
        "`minet_syn50`, undirected": [public_set(data, "minet_syn50")],
        "`c3net400`, undirected": [public_set(data, "c3net400")],
    }.items():
        ours, peer = mean_precision(sets), mean_precision(sets, partial(genie3, n_trees=250))
        row(name, ours, peer, f"{ours / peer:.2f}x")


def peers(data):
    header("Directed average precision", "GRNBoost2")
    for name, sets in {
        "DREAM4 multifactorial": dream4_sets(data),
        "`ecoli_m3d`": [public_set(data, "ecoli_m3d")],
    }.items():
        row(name, mean_precision(sets, grnboost2))


def parts(data):
    groups = {"DREAM4": dream4_sets(data)}
    groups |= {
        f"`{name}`": [public_set(data, name)]
        for name in ("ecoli_m3d", "bsubtilis", "yeast_gasch", "syntren300")
    }
    groups["Knockouts, not told"] = dream4_sets(data, "knockouts")
    groups["Simulated, all regulate"] = [
        simulated(100, 100, hubs=False, n_regulators=100, seed=seed) for seed in (101, 102, 103)
    ]
    changes = {"Nothing": nullcontext}
    changes |= {name: partial(mock.patch.dict, screening.WEIGHTS, {name: 0}) for name in screening.WEIGHTS}
    changes |= {
        "neighbours": partial(mock.patch.object, neighbours, "_PULL", 0),
        "abundance": partial(mock.patch.object, regulators, "ABUNDANCE_POWER", 0),
        "hubs": partial(mock.patch.object, regulators, "HUB_POWER", 0),
        "competition": partial(mock.patch.multiple, method, WINNING_FACTOR=1, WHITENED_FACTOR=1),
    }
    header("Left out", *groups)
    for name, change in changes.items():
        with change():
            row(name, *(mean_precision(sets) for sets in groups.values()))


def genie3_seconds(known, targets):
    import rpy2.robjects as r

    genes = list(known.x.columns)
    matrix = r.r["matrix"](
        r.FloatVector(known.x.to_numpy().ravel()),
        nrow=len(genes),
        dimnames=r.r["list"](r.StrVector(genes), r.NULL),
    )
    call = r.r("GENIE3::GENIE3")
    start = time.perf_counter()
    call(matrix, regulators=r.StrVector(regulators_of(known)), targets=r.StrVector(list(targets)))
    return time.perf_counter() - start


def speed(data):
    warm_up(lg.infer)
    peers = {"GRNBoost2": lambda known, targets: seconds(partial(grnboost2, known, targets), repeats=1)}
    if find_spec("rpy2"):
        peers["GENIE3"] = genie3_seconds
    header("One core", "`infer`, s", *(title for peer in peers for title in (f"{peer}, s", "Ratio")))
    with threadpool_limits(1):
        for name, known, step in (
            ("DREAM4, 100 x 100", dream4_sets(data)[0], 2),
            ("`ecoli_m3d`", public_set(data, "ecoli_m3d"), 25),
            ("`bsubtilis`", public_set(data, "bsubtilis"), 100),
        ):
            targets = known.x.columns[::step]
            grnboost2(known, targets[:1])
            ours = seconds(partial(lg.infer, known.x, regulators=known.regulators, **ONE_CORE))
            times = (known.x.shape[1] / len(targets) * timed(known, targets) for timed in peers.values())
            row(
                name,
                f"{ours:.2f}",
                *(text for peer in times for text in (f"{peer:,.1f}", f"{peer / ours:.0f}x")),
            )


def leave_one_out(data):
    known = public_set(data, "ecoli_m3d")

    def strongest(x):
        edges = lg.infer(x, regulators=known.regulators, **QUIET).edges.head(500)
        return set(zip(edges["source"], edges["target"], strict=True))

    whole = strongest(known.x)
    extremes = (((known.x - known.x.mean()) / known.x.std()) ** 4).sum(axis=1).nlargest(3).index
    header("Sample left out", "Of the 500 strongest edges, kept")
    for sample in [*known.x.index[::200], *extremes]:
        row(sample, f"{len(whole & strongest(known.x.drop(index=sample))) / 500:.1%}")


if __name__ == "__main__":
    run_parts(__doc__, accuracy, knockouts, fresh, unseen, other_designs, peers, parts, speed, leave_one_out)
