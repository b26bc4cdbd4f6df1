import numpy as np
import pytest

import localgrn as lg
from made_up import MARGINALS, independent, related

METHODS = ["regnet", "dbomm"]


def false_share(method, x, seed):
    """Shuffle half the genes, and give the share of edges that touch one."""
    rng, x = np.random.default_rng(seed), x.copy()
    shuffled = rng.permutation(x.columns)[: x.shape[1] // 2]
    x[shuffled] = rng.permuted(x[shuffled].to_numpy(), axis=0)
    edges = getattr(lg, method)(x, seed=seed, progress=False).edges
    assert len(edges) > 0
    return (edges["source"].isin(shuffled) | edges["target"].isin(shuffled)).mean()


@pytest.mark.parametrize("method", METHODS)
def test_independent_genes_rarely_give_an_edge(method):
    runs = [
        len(getattr(lg, method)(independent(n, 16, seed, kind), seed=seed, threads=1, progress=False).edges)
        > 0
        for kind in MARGINALS
        for n in (17, 100)
        for seed in range(20)
    ]
    assert sum(runs) <= 18  # Of 200. A rate of 5% stays under this 99 times in 100.


@pytest.mark.parametrize("method", METHODS)
def test_few_edges_touch_a_shuffled_gene(method):
    assert np.mean([false_share(method, related(100, 80, seed), seed) for seed in range(10)]) <= 0.07


@pytest.mark.parametrize("method", METHODS)
def test_few_edges_touch_a_shuffled_gene_where_the_limit_bites(shared, method):
    x = lg.read_expression(shared / "data/ecoli_precise/expression.tsv.xz").iloc[::3, :2000]
    assert false_share(method, x, 0) <= 0.07


@pytest.mark.parametrize("method", [*METHODS, "infer", "spearman"])
@pytest.mark.parametrize("n_samples", [5, 6])
def test_rounding_never_lifts_a_perfect_match_above_its_equals_in_the_shuffles(method, n_samples):
    run = getattr(lg, method, lambda x, **options: lg.baseline(x, method, **options))
    assert run(independent(n_samples, 200, 0), progress=False).edges.empty


def test_shuffles_stay_within_batches_that_differ_in_spread():
    found = []
    for seed in range(10):
        x = independent(200, 20, seed)
        x.iloc[:100] *= 8
        sheet = x[[]].assign(batch=np.repeat(["a", "b"], 100))
        found.append(len(lg.dbomm(x, samples=sheet, adjust="batch", seed=seed, progress=False).edges) > 0)
    assert sum(found) <= 2


def test_a_single_true_edge_is_found():
    x = independent(60, 30, 0)
    x["g001"] += 3 * x["g000"]
    for method in METHODS:
        assert set(getattr(lg, method)(x, progress=False).edges.iloc[0, :2]) == {"g000", "g001"}
