"""What preparing does for the networks themselves."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

import localgrn as lg


def counts(rng, samples, level):
    means = rng.lognormal(0, 0.6, (samples, 1)) * rng.lognormal(np.log(level), 1, 100)
    return rng.poisson(rng.gamma(4, means / 4)).astype(float)


def dominated(rng):
    x = counts(rng, 80, 300)
    x[:, 0] = np.rint(x.sum(axis=1) * rng.lognormal(0, 1, 80))
    return x, {}


def tpm(rng):
    x = dominated(rng)[0] / rng.lognormal(0, 0.6, 100)
    return 1e6 * x / x.sum(axis=1, keepdims=True), {}


def cells(rng):
    return counts(rng, 250, 0.8), {}


def replicated_in_batches(rng):
    sheet = pd.DataFrame({"condition": np.arange(60) // 3, "batch": np.arange(60) // 30})
    x = rng.normal(size=(20, 100))[sheet["condition"]] + rng.normal(0, 1.5, (2, 100))[sheet["batch"]]
    return x + rng.normal(0, 0.3, x.shape), {"samples": sheet, "adjust": "batch", "replicates": "condition"}


@pytest.mark.parametrize("method", ["dbomm", "regnet"])
@pytest.mark.parametrize("make", [dominated, tpm, cells, replicated_in_batches])
def test_independent_genes_give_a_nearly_empty_network(make, method):
    x, options = make(np.random.default_rng(0))
    infer = getattr(lg, method)
    assert len(infer(x, progress=False, **options).edges) <= 3
    assert make is replicated_in_batches or len(infer(x, transform="none", progress=False).edges) > 10


@pytest.mark.parametrize("depth_spread", [0, 0.5])
def test_signal_survives_in_sparse_counts(depth_spread):
    rng = np.random.default_rng(0)
    module = np.arange(100) // 4
    activity = 0.8 * rng.normal(size=(300, 25))[:, module] * rng.choice([-1, 1], 100) + rng.normal(
        0, 0.6, (300, 100)
    )
    x = rng.poisson(
        rng.lognormal(0, depth_spread, (300, 1)) * rng.lognormal(-0.4, 0.7, 100) * np.exp(activity)
    )
    assert np.mean(x == 0) == pytest.approx(0.5, abs=0.05)
    edges = lg.dbomm(x, keep_all=True, progress=False).edges
    sources, targets = edges["source"].astype(int), edges["target"].astype(int)
    truth, ranks = module[sources] == module[targets], np.abs(spearmanr(x)[0])[sources, targets]
    assert average_precision_score(truth, edges["score"]) > average_precision_score(truth, ranks) > 0.2
