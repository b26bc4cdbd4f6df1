"""The default network of `infer`: how much of it is true, and whether its probabilities mean what they say."""

from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_expit

import localgrn as lg
from common import QUIET, Known, dream4_sets, header, public_set, row, run_parts
from generators import kinetic, structural
from localgrn.io.edge_lists import read_edges
from localgrn.methods.ensemble import direct, method

CHOOSING_SEEDS, CONFIRMING_SEEDS = range(1, 5), range(1001, 1005)


def hill(n_genes, n_samples, seed, listed=False, unrelated=0, **settings):
    made = lg.simulate(n_genes, n_samples, seed=seed, **settings)
    noise = np.random.default_rng(seed).normal(8, 1, (n_samples, unrelated))
    x = made.expression.join(pd.DataFrame(noise, made.expression.index).add_prefix("unrelated"))
    return Known(x, made.truth, made.regulators if listed else None)


KINDS = {
    "Hill, 120 x 120": partial(hill, 120, 120),
    "Hill, 500 x 120": partial(hill, 120, 500),
    "Hill, 100 x 300, with regulators": partial(hill, 300, 100, listed=True),
    "Hill, every gene may regulate": partial(hill, 100, 100, hubs=False, n_regulators=100),
    "Hill, four regulators each, 300 x 100": partial(hill, 100, 300, in_degree=4, n_regulators=30),
    "Hill, among 240 unrelated genes": partial(hill, 60, 100, unrelated=240),
    "Hill, bulk counts": partial(hill, 100, 100, counts="bulk"),
    "Hill, 40% conditional edges, 200 x 100": partial(hill, 100, 200, conditional=0.4),
    "Hill, 30% conditional edges, 50% noise": partial(hill, 100, 100, conditional=0.3, noise=0.5),
    "Linear, 100 x 100": partial(structural, 100, 100),
    "Linear, 50% noise, 600 x 100": partial(structural, 100, 600, error=0.5, hubs=True),
    "Linear, 200 x 15": partial(structural, 15, 200, error=0.1),
    "Steps and curves, 200 x 100": partial(structural, 100, 200, shape="curved", regulators=0.5, hubs=True),
    "Feedback, 100 x 100": partial(kinetic, 100, 100),
    "Feedback, 400 x 150": partial(kinetic, 150, 400),
}


def default_network(known):
    return lg.infer(known.x, regulators=known.regulators, **QUIET)


def is_linked(sources, targets, truth):
    links = set(map(frozenset, read_edges(truth)[["source", "target"]].to_numpy()))
    return np.array([frozenset(pair) in links for pair in zip(sources, targets, strict=True)])


def figures(known, network):
    """Edges, undirected precision, directed recall and F1, and the best F1 along the ranking."""
    judged = known.judge(network)
    f1, curve = 2 * judged.n_correct / (judged.n_edges + judged.n_known), judged.curve
    best = (2 / (1 / curve["precision"] + 1 / curve["recall"])).max()
    return len(network.edges), known.judge(network, directed=False).precision, judged.recall, f1, best


def worst_fifth(pairs):
    """The share that is true, less the mean probability, in the fifth of its range where they differ most."""
    fifths = pairs.groupby(np.minimum(pairs["probability"] // 0.2, 4)).filter(lambda fifth: len(fifth) >= 30)
    gaps = (
        (fifths["true"] - fifths["probability"]).groupby(np.minimum(fifths["probability"] // 0.2, 4)).mean()
    )
    return f"{gaps[gaps.abs().idxmax()]:+.2f}"


def simulations(_):
    header("Samples x genes", "Edges", "Precision", "Recall", "F1", "Worst fifth")
    pooled = []
    for name, make in KINDS.items():
        found, pairs = [], []
        for known in (make(seed=seed) for seed in CONFIRMING_SEEDS):
            network = default_network(known)
            found.append(figures(known, network))
            table = network.candidates
            pairs.append(table.assign(true=is_linked(table["source"], table["target"], known.truth)))
        edges, *shares, _ = np.mean(found, axis=0)
        row(name, round(edges), *(f"{share:.2f}" for share in shares), worst_fifth(pd.concat(pairs)))
        pooled += pairs
    pairs = pd.concat(pooled)
    header("Probability", "Pairs", "Mean", "Share that is true")
    for fifth, group in pairs.groupby(np.minimum(pairs["probability"] // 0.2, 4)):
        row(
            f"{fifth / 5:g} to {(fifth + 1) / 5:g}",
            len(group),
            group["probability"].mean(),
            group["true"].mean(),
        )


def public(data):
    header("Data", "Edges", "Precision", "Recall", "F1", "Best F1", "Ratio")
    groups = {"DREAM4 multifactorial": dream4_sets(data)}
    for name in ("ecoli_m3d", "ecoli_precise", "bsubtilis", "ecoli_stress", "yeast_gasch"):
        groups[f"`{name}`"] = [public_set(data, name)]
    for name, sets in groups.items():
        edges, *shares, f1, best = np.mean([figures(known, default_network(known)) for known in sets], axis=0)
        row(name, f"{edges:,.0f}", *(f"{share:.2f}" for share in shares), f1, best, f"{f1 / best:.2f}")


def weights(_):
    """Fit the weights of the probability again, with each kind of simulation counting the same."""
    tables = []
    for name, make in KINDS.items():
        for known in (make(seed=seed) for seed in CHOOSING_SEEDS):
            with mock.patch.object(method, "judge", wraps=direct.judge) as judge:
                genes = np.array(default_network(known).genes)
            listed, predictors, _, _, ahead, *_ = judge.call_args.args
            tested = ahead & listed.either(listed.competed)
            columns = {
                key: np.broadcast_to(value, tested.shape)[tested]
                for key, value in predictors._asdict().items()
            }
            true = is_linked(genes[listed.genes[tested]], genes[np.nonzero(tested)[0]], known.truth)
            tables.append(pd.DataFrame(columns).assign(true=true, kind=name))
    pairs = pd.concat(tables)
    x, shares = (
        pairs[list(direct.Predictors._fields)].to_numpy(),
        1 / pairs.groupby("kind")["true"].transform("size"),
    )
    sides = np.where(pairs["true"], 1, -1)
    fitted = minimize(lambda slopes: -(shares * log_expit(sides * (x @ slopes))).sum(), direct.ALL_MEASURED).x
    header("Weight", *direct.Predictors._fields)
    row("In use", *direct.ALL_MEASURED)
    row("Fitted", *map(float, fitted))


if __name__ == "__main__":
    run_parts(__doc__, simulations, public, weights)
