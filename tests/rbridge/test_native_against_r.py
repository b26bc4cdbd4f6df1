"""The native methods against live R, on fresh data."""

import numpy as np
import pytest

import localgrn as lg
from localgrn import simulate

PARTIAL = """
r <- cor(x, method = "{}")
outer(seq_len(ncol(x)), seq_len(ncol(x)), Vectorize(function(i, j) {{
  if (i == j) return(1)
  given <- function(k) cov2cor(solve(r[c(i, j, k), c(i, j, k)]))[1, 2]
  min(abs(c(r[i, j], sapply(setdiff(seq_len(ncol(x)), c(i, j)), given))))
}}))
"""
MUTUAL_INFORMATION = """
bins <- apply(x, 2, function(v) cut(v, seq(min(v), max(v), length.out = 11), FALSE, TRUE, right = FALSE))
entropy <- function(...) { p <- prop.table(table(...)); -sum(p[p > 0] * log(p[p > 0])) }
outer(seq_len(ncol(x)), seq_len(ncol(x)), Vectorize(function(i, j) {
  entropy(bins[, i]) + entropy(bins[, j]) - entropy(bins[, i], bins[, j])
}))
"""
WITH_GAPS = {
    **{
        name: f'abs(cor(x, method = "{name}", use = "pairwise"))'
        for name in ("pearson", "spearman", "kendall")
    },
    "euclidean": "-as.matrix(dist(t(x)))",
}
IN_R = {
    **WITH_GAPS,
    "mi": MUTUAL_INFORMATION,
    "partial-pearson": PARTIAL.format("pearson"),
    "partial-spearman": PARTIAL.format("spearman"),
}


def scores(network):
    return {frozenset((row.source, row.target)): row.score for row in network.edges.itertuples()}


def test_the_published_dbomm_is_what_mclust_computes(needs):
    needs("mclust")
    x = simulate(22, 70, conditional=0.3, seed=11).expression
    ours = scores(lg.dbomm(x, paper=True, keep_all=True, progress=False))
    theirs = scores(lg.baseline(x, "mclust", keep_all=True, progress=False))
    assert len(ours) == len(theirs) == 231
    assert np.mean([abs(ours[pair] - score) <= 0.01 for pair, score in theirs.items()]) >= 0.98


@pytest.mark.parametrize(
    ("name", "gaps"), [*((name, False) for name in IN_R), *((name, True) for name in WITH_GAPS)]
)
def test_a_native_baseline_is_what_r_computes(needs, name, gaps):
    needs("mclust")
    from rpy2.rinterface import FloatSexpVector, evalr

    x = simulate(12, 50, seed=5).expression
    if gaps:
        x = x.round(1).mask(np.random.default_rng(0).random(x.shape) < 0.08)  # ties too
    in_r = evalr(f"function(values) {{ x <- matrix(values, ncol = 12); {IN_R[name]} }}")
    matrix = np.reshape(list(in_r(FloatSexpVector(x.to_numpy().T.ravel().tolist()))), (12, 12))
    edges = lg.baseline(x, name, keep_all=True, progress=False).edges
    assert len(edges) == 66
    expected = matrix[x.columns.get_indexer(edges.source), x.columns.get_indexer(edges.target)]
    np.testing.assert_allclose(edges.score, expected, rtol=1e-5, atol=1e-5)


def test_an_r_baseline_is_a_network_cut_by_its_own_rule(needs, tmp_path):
    needs("genenet")
    made = simulate(40, 150)
    lg.baseline(made.expression, "genenet", probability=0.9, progress=False).save(tmp_path / "out")
    network = lg.load(tmp_path / "out")
    assert len(network.edges) == (network.candidates.probability > 0.9).sum() > 10
    assert lg.evaluate(network, made.truth).precision > 0.5
