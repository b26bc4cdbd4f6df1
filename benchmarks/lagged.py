"""The default network of `infer` on time courses: whether its probabilities and directions mean what they say."""

import warnings
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import localgrn as lg
from common import ONE_CORE, Known, header, row, run_parts
from direct import is_linked
from generators import _wiring
from localgrn.io.edge_lists import read_edges
from localgrn.methods.dynamics import method, verdict
from time_courses import SIMULATIONS, as_tables, challenge, kinetic, with_trend

CHOOSING_SEEDS, CONFIRMING_SEEDS = range(1, 7), range(1001, 1005)


def simulated(seed, n_genes, n_samples, listed=False, **settings):
    made = lg.simulate(n_genes, n_samples, seed=seed, **settings)
    return Known(made.expression, made.truth, made.regulators if listed else None), made.samples


def autoregressive(seed, n_series=6, n_times=25, genes=80, trend="none", response=lambda x: x, delays=(1,)):
    """Each gene keeps a part of its level, and adds its regulators' earlier ones and its own noise."""
    rng = np.random.default_rng(seed)
    wired = _wiring(rng, genes, genes // 2, 2.0, hubs=False, loops=0.1)
    weights = wired * rng.choice([-1, 1], wired.shape) * rng.uniform(0.15, 0.6, wired.shape)
    weights /= np.sqrt(np.maximum(wired.sum(axis=0), 1))
    kept, delay = rng.uniform(0.1, 0.7, genes), rng.choice(delays, wired.shape)
    levels = rng.normal(size=(n_series, 20 + n_times, genes))
    for now in range(max(delays), levels.shape[1]):
        levels[:, now] += kept * levels[:, now - 1]
        for back in delays:
            levels[:, now] += response(levels[:, now - back]) @ (weights * (delay == back))
    x, sheet = as_tables(with_trend((levels + 0.3 * rng.normal(size=levels.shape))[:, 20:], rng, trend))
    sources, targets = np.nonzero(wired)
    return Known(x, pd.DataFrame({"regulator": x.columns[sources], "target": x.columns[targets]})), sheet


FITTED_ON = {
    **{name: make for name, make in SIMULATIONS.items() if "longer" not in name},
    "Hill kinetics, 20 series": partial(kinetic, n_series=20),
    "Hill kinetics, 150 genes, even steps": partial(kinetic, times=range(0, 200, 10), genes=150, jitter=0.08),
    "Hill kinetics, 15 genes": partial(kinetic, genes=15, jitter=0.08),
    "Hill kinetics, short lifetimes": partial(kinetic, lifetimes=(4, 15), jitter=0.12, n_series=15),
    "`simulate`, with knockouts": partial(simulated, n_genes=60, n_samples=150, time_points=12, knockouts=30),
    "`simulate`, 200 genes, with regulators": partial(
        simulated, n_genes=200, n_samples=120, time_points=15, listed=True
    ),
    "Hill kinetics, one treatment of all series": partial(
        kinetic, pushed=True, treatments=1, times=range(0, 200, 10)
    ),
    "Autoregression": autoregressive,
    "Autoregression on a shared switch": partial(autoregressive, trend="switch"),
    "Autoregression on a shared cycle, 2 series": partial(
        autoregressive, trend="cycle", n_series=2, n_times=50
    ),
    "Autoregression, one series of 100": partial(autoregressive, n_series=1, n_times=100),
}
HELD_OUT = {
    "Autoregression on a shock, 3 series": partial(autoregressive, trend="shock", n_series=3, n_times=40),
    "Autoregression on a line, one series": partial(autoregressive, trend="line", n_series=1, n_times=200),
    "Autoregression, 60 series of 4": partial(autoregressive, n_series=60, n_times=4),
    "Autoregression, saturating, two delays": partial(
        autoregressive, n_series=10, response=lambda x: 2 * np.tanh(x), delays=(1, 2)
    ),
    "Hill kinetics, treatments, 20 series": partial(
        kinetic, pushed=True, n_series=20, error=0.08, jitter=0.08
    ),
    "`simulate`, bulk counts": partial(simulated, n_genes=100, n_samples=160, time_points=10, counts="bulk"),
    "`simulate`, 50% noise": partial(simulated, n_genes=60, n_samples=200, time_points=20, noise=0.5),
}


def default_network(known, sheet):
    named = {"time": "minutes", "series": "flask"} if "minutes" in sheet else {}
    return lg.infer(known.x, samples=sheet, regulators=known.regulators, **named, **ONE_CORE)


def candidates(known, sheet):
    """Each pair once, in its likelier direction, and whether it is true."""
    network = default_network(known, sheet)
    table, truth = network.candidates, read_edges(known.truth)
    truth = truth[truth["score"] != 0] if "score" in truth else truth
    ends = [pd.MultiIndex.from_frame(each[["source", "target"]]) for each in (table, truth, network.edges)]
    table = table.assign(
        true=is_linked(table["source"], table["target"], truth),
        right_way=ends[0].isin(ends[1]),
        listed=ends[0].isin(ends[2]),
        recall=ends[1].isin(ends[2]).mean(),
    )
    return table[
        table["listed"] | ~pd.DataFrame(np.sort(table[["source", "target"]])).duplicated().to_numpy()
    ]


def calibration(data):
    def simulations(kinds):
        return {name: [make(seed=seed) for seed in CONFIRMING_SEEDS] for name, make in kinds.items()}

    dream4 = {
        f"DREAM4, {size} genes: {name}": [challenge(data, number, size)[place] for number in range(1, 6)]
        for size, place, name in ((100, 0, "time series"), (100, 2, "with knockouts"), (10, 0, "time series"))
    }
    groups = {"Fitted on": simulations(FITTED_ON), "Held out": simulations(HELD_OUT), "Public": dream4}
    for title, kinds in groups.items():
        header(title, "Edges", "Mean probability", "Precision", "Recall", "`known` is right")
        tables = {name: pd.concat(candidates(*each) for each in sets) for name, sets in kinds.items()}
        pooled = pd.concat(tables.values())
        for name, pairs in (tables | {"All": pooled}).items():
            edges = pairs[pairs["listed"]]
            right_way = edges.query("true and direction == 'known'")["right_way"]
            shares = (
                each.mean() for each in (edges["probability"], edges["true"], pairs["recall"], right_way)
            )
            row(name, len(edges), *(f"{share:.2f}" for share in shares))
        header("Probability", "Pairs that pass the test", "Mean", "Share that is true")
        passing = pooled[pooled["q_value"] <= 0.05]
        for fifth, pairs in passing.groupby(pd.cut(passing["probability"], np.arange(6) / 5), observed=True):
            row(fifth, len(pairs), *pairs[["probability", "true"]].mean())


def weights(_):
    """Fit the weights of the probability again, with each kind of simulation counting the same."""
    tables = []
    for name, make in FITTED_ON.items():
        for known, sheet in (make(seed=seed) for seed in CHOOSING_SEEDS):
            with (
                mock.patch.object(method, "lagged_pairs", wraps=verdict.lagged_pairs) as lagged_pairs,
                mock.patch.object(verdict, "probability_of", wraps=verdict.probability_of) as probability_of,
            ):
                genes = np.array(default_network(known, sheet).genes)
            (table, _, sources, *_), (predictors, stands) = (
                lagged_pairs.call_args.args,
                probability_of.call_args.args,
            )
            stands = stands & ~np.isnan(table.evidence)
            true = is_linked(genes[sources[table.listed[stands]]], genes[np.nonzero(stands)[0]], known.truth)
            tables.append(
                pd.DataFrame({"inclusion": predictors.inclusion[stands], "true": true, "kind": name})
            )
    pairs = pd.concat(tables)
    shares = len(pairs) / pairs.groupby("kind")["true"].transform("size")
    fitted = LogisticRegression(C=1e6, tol=1e-8).fit(pairs[["inclusion"]], pairs["true"], shares)
    header("Weight", *verdict.Predictors._fields)
    row("In use", *verdict.CALIBRATION)
    row("Fitted", fitted.intercept_[0], fitted.coef_[0, 0])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(__doc__, calibration, weights)
