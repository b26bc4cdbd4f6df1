import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.metrics.pairwise import nan_euclidean_distances

import localgrn as lg
from made_up import by_pair, related


def information(x, a, b):
    bins = x[[a, b]].apply(lambda v: v * 0 + np.digitize(v, np.linspace(v.min(), v.max(), 11)[1:-1])).dropna()
    return mutual_info_score(bins[a].astype(int), bins[b].astype(int))


def partial(method):
    def weakest(x, a, b):
        r = x.corr(method)
        given = [
            (r[a][b] - r[a][c] * r[b][c]) / np.sqrt((1 - r[a][c] ** 2) * (1 - r[b][c] ** 2))
            for c in x.drop(columns=[a, b])
        ]
        return np.copysign(np.abs([r[a][b], *given]).min(), r[a][b])

    return weakest


def on_shared(test):
    return lambda x, a, b: test(*x[[a, b]].dropna().to_numpy().T).statistic


PEERS = {
    "pearson": on_shared(stats.pearsonr),
    "spearman": on_shared(stats.spearmanr),
    "kendall": on_shared(stats.kendalltau),
    "euclidean": lambda x, a, b: -nan_euclidean_distances(x[[a, b]].T)[0, 1],
    "mi": information,
    "partial-pearson": partial("pearson"),
    "partial-spearman": partial("spearman"),
}


@pytest.mark.parametrize("kind", ["normal", "tied", "gaps"])
@pytest.mark.parametrize("measure", PEERS)
def test_agrees_with_scipy_and_scikit_learn(measure, kind):
    x = related(70, 7, 0, kind)
    edges = by_pair(lg.baseline(x, measure, keep_all=True, progress=False))
    assert len(edges) == 21
    for pair in itertools.combinations(x, 2):
        row = edges.loc[[frozenset(pair)]].iloc[0]
        value = row["score"] if measure in ("euclidean", "mi") else row["score"] * row["sign"]
        assert value == pytest.approx(PEERS[measure](x, *pair), abs=1e-5 if "partial" in measure else 1e-8)


def test_unknown_measures_and_options_are_refused():
    with pytest.raises(lg.InputError, match="pearson, spearman"):
        lg.baseline(related(20, 4, 0), "cosine")
    with pytest.raises(lg.InputError, match="no option n_trees"):
        lg.baseline(related(20, 4, 0), "pearson", n_trees=3)
