"""Time courses: accuracy, speed, and what independent genes give.

`peer` needs scikit-learn, and the folder of dynGENIE3.py on PYTHONPATH. It takes four minutes.
"""

import contextlib
import io
import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import localgrn as lg
from common import ONE_CORE, Known, header, known_set, row, run_parts
from generators import _wiring

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from courses import as_tables, drift, with_trend

TIMES = (0, 5, 10, 20, 30, 45, 60, 90, 120, 180)


def kinetic(
    seed,
    times=TIMES,
    n_series=8,
    lifetimes=(10, 50),
    error=0.05,
    jitter=0.03,
    pushed=False,
    genes=60,
    treatments=99,
):
    """Hill kinetics with feedback. Each series starts off its steady state, or is `pushed` off it by a treatment."""
    rng = np.random.default_rng(seed)
    wired = _wiring(rng, genes, round(0.4 * genes), 2.0, hubs=True, loops=0.15)
    sources, targets = np.nonzero(wired)
    weights = np.zeros((len(sources), genes))
    effects = rng.choice([-1, 1], len(sources)) * rng.uniform(0.5, 1, len(sources))
    weights[np.arange(len(sources)), targets] = effects / np.sqrt(wired.sum(axis=0))[targets]
    threshold, steepness = rng.uniform(0.3, 0.7, len(sources)), rng.uniform(2, 4, len(sources))
    tick = min(lifetimes[0] / 5, 1)
    rates = tick / np.exp(rng.uniform(*np.log(lifetimes), genes))

    def goal(levels, push=0):
        bound = 1 / (1 + (threshold / np.maximum(levels[:, sources], 1e-3)) ** steepness)
        return np.maximum(0.5 + push + (bound - 0.5) @ weights, 0.02)

    levels = np.full((n_series, genes), 0.5)
    for _ in range(300):
        levels += (goal(levels) - levels) / 5
    push = pushed * 0.3 * rng.normal(size=levels.shape) * (rng.random(levels.shape) < 0.3)
    push = push[np.arange(n_series) % treatments]
    sampled = [levels := np.maximum(levels + (not pushed) * 0.25 * rng.normal(size=levels.shape), 0.02)]
    for ticks in np.rint(np.diff(times) / tick).astype(int):
        for _ in range(ticks):
            noise = jitter * np.sqrt(2 * rates) * rng.normal(size=levels.shape)
            levels = levels + rates * (goal(levels, push) - levels) + noise
        sampled.append(levels)
    sampled = np.stack(sampled, axis=1)
    x, sheet = as_tables(sampled + error * rng.normal(size=sampled.shape), np.divide(times, 10))
    truth = pd.DataFrame({"regulator": x.columns[sources], "target": x.columns[targets]})
    return Known(x - 20, truth), sheet


def own(seed):
    made = lg.simulate(60, 96, time_points=12, uneven=True, seed=seed)
    sheet = made.samples.rename(columns={"time": "minutes", "series": "flask"})
    return Known(made.expression, made.truth), sheet[["minutes", "flask"]]


SIMULATIONS = {
    "Hill kinetics, random starts": kinetic,
    "Hill kinetics, lasting treatments": partial(kinetic, pushed=True, error=0.03, jitter=0.05),
    "Hill kinetics, much noise of their own": partial(kinetic, jitter=0.12, error=0.03),
    "`simulate`": own,
    "Steps far longer than the lifetimes": partial(
        kinetic, times=(0, 20, 40, 60, 90, 120, 150, 180, 240, 300), lifetimes=(1, 3), jitter=0.12, error=0.03
    ),
}
SEEDS = range(100, 105)


def challenge(data, number, size=100):
    """The time series, the knockouts, and both."""
    stem = data / f"dream4/size{size}/insilico_size{size}_{number}"
    truth = stem.with_name(f"DREAM4_GoldStandard_InSilico_Size{size}_{number}.tsv")
    series, knockouts = (pd.read_csv(f"{stem}_{kind}.tsv", sep="\t") for kind in ("timeseries", "knockouts"))
    times = series.pop("Time")
    tables = series, knockouts
    sheets = (
        pd.DataFrame({"minutes": times, "flask": (times == 0).cumsum()}),
        pd.DataFrame({"knockout": knockouts.columns}),
    )
    both = pd.concat(tables, ignore_index=True), pd.concat(sheets, ignore_index=True)
    return [(Known(x, truth), sheet) for x, sheet in (*zip(tables, sheets, strict=True), both)]


def infer(known, sheet, **options):
    return lg.infer(known.x, samples=sheet, regulators=known.regulators, keep_all=True, **ONE_CORE, **options)


def accuracy_row(name, sets, **named):
    untimed = [known.judge(infer(known, sheet, time="none")).average_precision for known, sheet in sets]
    timed = [known.judge(infer(known, sheet, **named)).average_precision for known, sheet in sets]
    cuts = [
        known.judge(lg.infer(known.x, samples=sheet, regulators=known.regulators, **named, **ONE_CORE))
        for known, sheet in sets
    ]
    edges, hits = sum(cut.n_edges for cut in cuts), np.nansum([cut.n_edges * cut.precision for cut in cuts])
    row(name, np.mean(untimed), np.mean(timed), f"{edges / len(cuts):,.0f}", f"{hits / max(edges, 1):.2f}")


def accuracy(data):
    header("Data", "AP without times", "With", "Edges", "Their precision")
    large = zip(*(challenge(data, number) for number in range(1, 6)), strict=True)
    for name, sets in zip(("time series", "knockouts", "both"), large, strict=True):
        accuracy_row(f"DREAM4, 100 genes: {name}", sets)
    accuracy_row("DREAM4, 10 genes: time series", [challenge(data, number, 10)[0] for number in range(1, 6)])
    for name, make in SIMULATIONS.items():
        accuracy_row(name, [make(seed) for seed in SEEDS], time="minutes", series="flask")
    for name in ("bsubtilis", "ecoli_stress"):
        accuracy_row(f"`{name}`", [(known_set(data / name), data / name / "samples.tsv")])


def peer(data):
    from dynGENIE3 import dynGENIE3

    def both(known, sheet, trees):
        flasks = sheet.groupby("flask").indices.values()
        courses = (
            [known.x.to_numpy()[each] for each in flasks],
            [sheet["minutes"].to_numpy()[each] for each in flasks],
        )
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            weights = dynGENIE3(*courses, ntrees=trees)[0]
        theirs = time.process_time() - start
        edges = pd.DataFrame(weights, known.x.columns, known.x.columns).stack().reset_index()
        edges = edges.set_axis(["source", "target", "score"], axis=1).query("source != target")
        lg.infer(known.x, samples=sheet, **ONE_CORE)  # Loading the kernels is not timed.
        network, start = infer(known, sheet), time.process_time()
        lg.infer(known.x, samples=sheet, **ONE_CORE)
        ours = time.process_time() - start
        return known.judge(edges).average_precision, known.judge(network).average_precision, theirs, ours

    header(
        "Data", "AP of dynGENIE3", "Of `infer`", "Ratio", "CPU seconds of dynGENIE3", "Of `infer`", "Ratio"
    )
    sets = {"DREAM4, 100 genes: network 1": [challenge(data, 1)[0]]}
    sets |= {name: [make(seed) for seed in SEEDS[:2]] for name, make in list(SIMULATIONS.items())[:4]}
    for name, each in sets.items():
        trees = 1000 if name.startswith("DREAM4") else 200  # The first is its default.
        theirs, ours, slow, fast = np.mean([both(*one, trees) for one in each], axis=0)
        row(name, theirs, ours, f"{ours / theirs:.1f}x", f"{slow:.0f}", fast, f"{slow / fast:.0f}x")


def _rewiring(x, samples, **options):
    flasks = pd.factorize(samples["flask"])[0]
    halves = flasks % 2 if flasks.any() else np.arange(len(x)) >= len(x) / 2
    return lg.rewiring(
        x, samples=samples.assign(arm=np.where(halves, "drug", "control")), by="arm", **options
    )


METHODS = {
    "infer": lg.infer,
    "regnet": lg.regnet,
    "dbomm": lg.dbomm,
    "pearson": partial(lg.baseline, measure="pearson"),
    "mi": partial(lg.baseline, measure="mi"),
    "rewiring": _rewiring,
}
LAYOUTS = ((1, 40), (2, 21), (3, 12), (5, 10), (10, 21), (20, 6))


def _drifting(rng, layout, memory=None, trend="none", uneven=False):
    times = np.cumsum(rng.choice([0.5, 1, 3], layout[1])) if uneven else None
    levels = drift(rng, memory or rng.uniform(0.3, 0.95, 60), *layout, 60, times)
    return (*as_tables(with_trend(levels, rng, trend), times), {"time": "minutes"})


def _repeated(rng, layout):
    shape = layout[1], layout[0] + 1, 60
    x, sheet = as_tables(
        rng.normal(size=shape) + rng.uniform(0.5, 3, 60) * rng.normal(size=(shape[0], 1, 60))
    )
    return x, sheet[["flask"]], {}


NULLS = {
    **{f"Autocorrelation {memory}": partial(_drifting, memory=memory) for memory in (0.3, 0.8, 0.95)},
    "Each gene its own, uneven steps": partial(_drifting, uneven=True),
    **{
        f"A shared {trend}": partial(_drifting, trend=trend) for trend in ("line", "switch", "shock", "cycle")
    },
    "Repeated measures": _repeated,
}


def null(_, runs=32):
    """Seeds that had no part in making the test. The other methods get a quarter of the runs."""
    first, *others = (f"`{name}`" for name in METHODS)
    header("Runs with any edge", first, "With `direct=False`", *others)
    for number, (name, make) in enumerate(NULLS.items()):
        seeds, shares = range(2000, 2000 + runs), []
        sets = [
            make(np.random.default_rng([number, seed, *each]), each) for seed in seeds for each in LAYOUTS
        ]
        for method in METHODS.values():
            some = sets if method is lg.infer else sets[: len(sets) // 4]
            networks = (
                method(x, samples=sheet, series="flask", **more, **ONE_CORE) for x, sheet, more in some
            )
            found = [(len(each.edges) > 0, each.selection.significant.any()) for each in networks]
            shares += np.mean(found, axis=0)[: 1 + (method is lg.infer)].tolist()
        row(name, *(f"{share:.1%}" for share in shares))


def dealt(data, runs=20):
    """Each gene keeps its own paths, but has them dealt out to the series anew."""
    header("Paths of", "Edges as they are", "Dealt anew", "Runs with any")
    kinds = {"DREAM4": lambda seed: challenge(data, seed % 5 + 1)[0], **dict(list(SIMULATIONS.items())[:4])}
    for name, make in kinds.items():
        rng, counts = np.random.default_rng(0), []
        for known, sheet in map(make, range(2000, 2000 + runs)):
            paths = known.x.to_numpy().reshape(sheet["flask"].nunique(), -1, known.x.shape[1])
            orders = rng.random((len(paths), 1, paths.shape[2])).argsort(axis=0)
            tables = known.x, np.take_along_axis(paths, orders, axis=0).reshape(known.x.shape)
            options = {"samples": sheet, "time": "minutes", "series": "flask", **ONE_CORE}
            counts.append([len(lg.infer(x, **options).edges) for x in tables])
        row(
            name,
            *(f"{mean:.1f}" for mean in np.mean(counts, axis=0)),
            f"{np.mean(np.array(counts)[:, 1] > 0):.0%}",
        )


def contexts(_, runs=10):
    """Edges that hold throughout, half of them with a lag, should get no context and no rewiring."""
    header("Autocorrelation", "Edges of `infer`", "With a context", "Runs with a rewired pair")
    for memory in (0.3, 0.8, 0.95):
        patterns, rewired = [], []
        for seed, layout in enumerate([(1, 120), (4, 30), (10, 21), (20, 8)] * runs):
            rng = np.random.default_rng(2000 + seed)
            levels = drift(rng, memory, layout[0], layout[1] + 1, 60)
            levels[:, :, 10:20] += levels[:, :, :10]
            levels[:, 1:, 30:40] += levels[:, :-1, 20:30]
            x, sheet = as_tables(with_trend(levels[:, 1:], rng, "switch"))
            options = {"samples": sheet, "time": "minutes", "series": "flask", **ONE_CORE}
            patterns += lg.infer(x, **options).edges["pattern"].tolist()
            rewired.append(len(_rewiring(x, **options).edges) > 0)
        row(
            str(memory),
            len(patterns),
            np.isin(patterns, ["local", "reversing"]).sum(),
            f"{np.mean(rewired):.0%}",
        )


REGULONS = {
    "SWI5": (
        "YDR146C",
        {"ASH1": "YKL185W", "SIC1": "YLR079W", "EGT2": "YNL327W", "PCL9": "YDL179W", "PIR1": "YKL164C"},
    ),
    "ACE2": (
        "YLR131C",
        {"CTS1": "YLR286C", "SCW11": "YGL028C", "DSE1": "YER124C", "DSE2": "YHR143W", "DSE4": "YNR067C"},
    ),
}


def cell_cycle(data):
    """Spellman's 800 cycling genes. Each target's rank among all that the regulator may have."""
    x = lg.read_expression(data / "yeast/spellman_expression.tsv.xz", genes_in="columns")
    options = {"genes": data / "yeast/spellman_cell_cycle_orfs.txt", "keep_all": True, **ONE_CORE}
    options["samples"] = data / "yeast/spellman_samples.tsv"
    runs = [lg.infer(x, time=column, **options).score_matrix() for column in ("none", "Timepoint")]
    header("Regulator", "Target", "Rank without times", "With")
    for name, (regulator, targets) in REGULONS.items():
        for target, gene in targets.items():
            row(name, target, *(int(run.loc[regulator].rank(ascending=False)[gene]) for run in runs))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(__doc__, accuracy, null, dealt, contexts, cell_cycle, peer)
