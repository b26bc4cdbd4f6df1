import itertools

import numpy as np
import pandas as pd
import pytest
from numba import njit
from scipy import stats

import localgrn as lg
import slow_twins
from localgrn.methods.dbomm import em, merging
from made_up import by_pair, edge, independent, related, switched


def normal_scores(column):
    scores = stats.norm.ppf((column.rank() - 0.5) / column.count())
    return (scores - np.nanmean(scores)) / np.nanstd(scores)


@pytest.mark.parametrize("kind", ["normal", "bimodal", "gaps"])
def test_score_agrees_with_its_slow_twin(kind):
    x = related(120, 5, 0, kind).assign(**switched(0, -1, 120)[0][["x", "y"]].reset_index(drop=True))
    x["bent"] = x["x"] ** 2 + 0.1 * x["y"]
    bic, ratio = (
        by_pair(lg.dbomm(x, score=score, keep_all=True, progress=False)) for score in ("bic", "likelihood")
    )
    sizes = set()
    for pair in itertools.combinations(sorted(x), 2):
        points = x[list(pair)].apply(normal_scores).dropna().to_numpy()
        components, joint, apart = slow_twins.regularised_mixture(points)
        penalty = (6 * components - 5) * np.log(len(points))
        assert bic["score"][frozenset(pair)] == pytest.approx(2 * (joint - apart) - penalty, abs=0.02)
        assert ratio["score"][frozenset(pair)] == pytest.approx(joint - apart, abs=0.01)
        sizes.add(components)
    assert {1, 2} < sizes


def test_finds_an_edge_whose_slope_flips():
    found = [edge(lg.dbomm(switched(seed, -1)[0], progress=False), "x", "y") for seed in range(10)]
    assert all(row is not None and abs(row["pearson_r"]) < 0.25 for row in found)


def test_spikes_at_zero_neither_hide_nor_fake_dependence():
    x = related(100, 12, 0)
    x = x.join(independent(100, 12, 1).add_prefix("lone_")).clip(lower=0)
    edges = lg.dbomm(x, transform="none", keep_all=True, progress=False).edges
    lone = edges["source"].str.startswith("lone") | edges["target"].str.startswith("lone")
    assert edges["score"][lone].between(-6, 10).all()
    assert (edges["score"][~lone] > 20).sum() >= 9


def test_pairs_that_share_too_few_samples_are_skipped():
    x = related(40, 4, 0)
    x.iloc[:20, 0] = x.iloc[24:, 1] = np.nan
    for paper in (False, True):
        pairs = by_pair(lg.dbomm(x, paper=paper, keep_all=True, progress=False)).index
        assert len(pairs) == 5
        assert frozenset(["g000", "g001"]) not in pairs


def test_merging_agrees_with_its_slow_twin():
    points = related(24, 4, 2, "bimodal").to_numpy()[:, 2:]
    work, starts = em.new_scratch(24, np.float64), em.new_mixtures(9)
    work[:2, :24] = points.T
    assert njit(lambda *a: merging.merge_samples(*a))(work, 24, *merging.new_clusters(24), starts) == 9
    for size, classes in slow_twins.merged_classes(points).items():
        if size <= 9:
            expected = [
                [len(c), *points[c].mean(axis=0), *np.cov(points[c].T, ddof=0).ravel()[[0, 1, 3]]]
                for c in classes
            ]
            np.testing.assert_allclose(sorted(starts[size - 1, :size].tolist()), sorted(expected), atol=1e-9)


def test_paper_mode_is_the_gaussian_bic_where_one_component_wins():
    x = related(400, 4, 5)
    network = lg.dbomm(x, paper=True, keep_all=True, progress=False)
    for row in network.edges.itertuples():
        r = x[row.source].corr(x[row.target])
        assert row.score == pytest.approx(-400 * np.log(1 - r * r) - np.log(400), abs=1e-6)
    assert network.edges["q_value"].isna().all()
    assert len(network.cut().edges) == (network.edges["score"] > 0).sum() > 0


@pytest.mark.parametrize("n", [30, 100])
def test_screening_the_shuffles_changes_no_score_and_hardly_a_q_value(n, monkeypatch):
    x, rng = lg.simulate(60, n, conditional=0.3).expression, np.random.default_rng(0)
    x["wave"] = np.sin(3 * x["G01"] / x["G01"].std()) + rng.normal(0, 0.3, n)
    screened = lg.dbomm(x, progress=False)
    monkeypatch.setattr("localgrn.methods.dbomm.regularised.LEAST_DEPARTURE", 0.0)
    plain = lg.dbomm(x, progress=False)
    assert screened.candidates["score"].equals(plain.candidates["score"])
    pd.testing.assert_series_equal(screened.edges["q_value"], plain.edges["q_value"], rtol=0.02)
