"""Small seeded data sets with a known answer."""

import ast

import numpy as np
import pandas as pd

from localgrn.api.verb import VERBS
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.core.spelling import MENTION
from localgrn.methods.registry import BASELINES, implementation_of
from localgrn.prepare import preparation

MARGINALS = ("normal", "heavy", "bimodal", "tied", "gaps")


def frame(values):
    return pd.DataFrame(values, columns=[f"g{i:03}" for i in range(values.shape[1])])


def independent(n_samples, n_genes, seed, kind="normal"):
    rng, shape = np.random.default_rng(seed), (n_samples, n_genes)
    values = rng.standard_t(2, shape) if kind == "heavy" else rng.normal(size=shape)
    if kind == "bimodal":
        values += 6 * (rng.random(shape) < rng.uniform(0.2, 0.8, n_genes))
    elif kind == "tied":
        values = np.round(values)
    elif kind == "gaps":
        values[rng.random(shape) < 0.15] = np.nan
    return frame(values)


def related(n_samples, n_genes, seed, kind="normal"):
    """Each gene from the fourth on follows one of the genes before it."""
    rng = np.random.default_rng([seed, 1])
    noise = independent(n_samples, n_genes, seed, kind).to_numpy()
    values = np.nan_to_num(noise)
    for gene in range(3, n_genes):
        values[:, gene] += rng.choice([-1, 1]) * values[:, rng.integers(gene)]
    return frame(np.where(np.isnan(noise), np.nan, values))


def switched(seed, untreated_slope, n_samples=200, n_noise=10):
    """y follows x in treated samples. The gene `marker` shows the treatment. Returns the data and a sheet."""
    rng = np.random.default_rng([seed, 2])
    treated = rng.permutation(n_samples) < n_samples // 2
    x = rng.normal(size=n_samples)
    y = np.where(treated, 1, untreated_slope) * x + rng.normal(0, 0.3, n_samples)
    marker = 3 * treated + rng.normal(0, 0.4, n_samples)
    data = independent(n_samples, n_noise, seed).assign(x=x, y=y, marker=marker)
    data.index = [f"s{i}" for i in range(n_samples)]
    sheet = pd.DataFrame(
        {
            "lab": rng.choice(["a", "b", "c"], n_samples),
            "treatment": np.where(treated, "drug", "control"),
            "age": rng.uniform(20, 80, n_samples),
        },
        data.index,
    )
    return data, sheet


def gated(seed, n_samples=300):
    """y follows x only above a threshold on a gene that has no two levels, and y is higher there."""
    x = independent(n_samples, 40, [seed, 3]).rename(columns={"g000": "x", "g001": "gate", "g002": "y"})
    return x.assign(y=(x["gate"] > 0.5) * (x["x"] + 3) + 0.3 * x["y"]).rename(index="s{}".format)


def two_groups(seed, sizes=(90, 60), n_noise=20):
    """Independent genes, a sheet, and which samples are in its second group."""
    x = independent(sum(sizes), n_noise, [seed, 4])
    second = np.random.default_rng([seed, 5]).permutation(len(x)) < sizes[1]
    return x, pd.DataFrame({"group": np.where(second, "b", "a")}), second


def by_pair(network):
    """A network's edges, indexed by their two genes in alphabetical order."""
    edges = network.edges
    return edges.set_index(
        pd.Index(map(frozenset, zip(edges["source"], edges["target"], strict=True)), dtype=object)
    )


def edge(network, a, b):
    rows = network.edges[network.edges["source"].isin([a, b]) & network.edges["target"].isin([a, b])]
    return rows.iloc[0] if len(rows) else None


def prepare(x, keep_order=False, noiseless=False, **options):
    options = {name: VERBS["infer"].options[name].checked(value) for name, value in options.items()}
    return preparation.prepare(
        x, RunOptions(**options), ReadingOptions(), keep_order=keep_order, noiseless=noiseless
    )


def run_in_r(name, data, options, seed):
    """An R baseline's pairs, strongest first, and the scorer that gave them."""
    record = BASELINES[name]
    scorer = implementation_of(record)(data, record.options(**options), seed)
    pairs = scorer.run()
    return pairs.take(np.argsort(-pairs.score, kind="stable")), scorer


def advice(error):
    """The options that a message spells out with a value, in order."""
    return [(name, ast.literal_eval(value)) for name, value in MENTION.findall(error.args[0]) if value]
