"""Real R. Each test skips when its package is absent."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from localgrn import InputError, simulate
from localgrn.methods.rbridge.records import R_BASELINES
from localgrn.methods.registry import BASELINES
from made_up import prepare, run_in_r

QUICK = {"genie3": {"n_trees": 30}, "simone": {"n_penalties": 15}, "mclust": {"max_components": 2}}


def run(name, x, seed=1, regulators=None, samples=None, **options):
    data = prepare(x, transform="none", keep_order=True, regulators=regulators, samples=samples)
    return as_frame(data, run_in_r(name, data, options, seed)[0])


def as_frame(data, found):
    genes = np.array(data.genes)
    columns = {"score": found.score, "sign": found.sign, "passed": found.passed, **found.extra}
    return pd.DataFrame(columns, index=pd.MultiIndex.from_arrays([genes[found.source], genes[found.target]]))


@pytest.fixture
def dream(shared):
    return pd.read_csv(
        shared / "data/dream4/size100_multifactorial/insilico_size100_1_multifactorial.tsv", sep="\t"
    )


def recorded(shared, name):
    return pd.read_csv(shared / f"reference/{name}_multifactorial_1.tsv.gz", sep="\t", index_col=[0, 1])


@pytest.mark.parametrize("name", [record.name for record in R_BASELINES])
def test_a_planted_edge_comes_first_with_its_ids_and_sign(needs, name):
    needs(name)
    ids = ["1-Mar", "NA", "a b", "a.b", "β-gal", "007", "x'); stop('", *(f"g{i}" for i in range(18))]
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(60, len(ids))), columns=ids)
    x["1-Mar"] = 0.3 * x["1-Mar"] - np.roll(x["β-gal"], int(name == "g1dbn"))
    regulators = ["β-gal", "NA", "007"]
    found = run(name, x, regulators=regulators, **QUICK.get(name, {}))
    assert found.index[0] == ("β-gal", "1-Mar")
    assert found.sign.iloc[0] == -1 and found.passed.iloc[0]
    assert set(found.index.get_level_values(0)) == set(regulators)
    assert len(found) == 3 * 24 - (0 if BASELINES[name].directed else 3)


def test_genenet_gives_the_recorded_result(needs, shared, dream):
    needs("genenet")
    theirs = recorded(shared, "genenet")
    ours = run("genenet", dream).loc[theirs.index]
    np.testing.assert_allclose(ours.partial_correlation, theirs.pcor, atol=1e-7)
    assert ours.passed.tolist() == (theirs.prob > 0.8).tolist()


def test_simone_gives_the_recorded_result(needs, shared, dream):
    needs("simone")
    theirs = recorded(shared, "simone")
    ours = run("simone", dream).loc[theirs.index]
    np.testing.assert_allclose(ours.score, theirs.score, atol=1e-7)
    # The recorded choice by BIC rests on inverted signs, so only the scores are compared.
    strongest = ours.nlargest(20, "score")
    assert strongest.sign.tolist() == [np.sign(dream[a].corr(dream[b])) for a, b in strongest.index]
    assert strongest.passed.all()


@pytest.mark.parametrize("n_samples", [30, 40, 41])
def test_simone_gives_planted_signs_and_edges_on_both_sides_of_its_change_of_solver(needs, n_samples):
    needs("simone")
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(n_samples, 40))).add_prefix("g")
    planted = {("g10", "g11"): 1, ("g12", "g13"): 1, ("g14", "g15"): 1, ("g16", "g17"): -1}
    for (source, target), sign in planted.items():
        x[target] = 0.3 * x[target] + sign * x[source]
    found = run("simone", x, n_penalties=30)
    assert found.sign.iloc[:4].to_dict() == planted
    assert found.passed.iloc[:4].all() and not found.passed[found.score == 0].any()


def test_mclust_gives_the_recorded_result(needs, shared, dream):
    needs("mclust")
    ours = run("mclust", dream.iloc[:, :8])
    np.testing.assert_allclose(ours.score, recorded(shared, "mclust").score.loc[ours.index], atol=1e-3)


def test_mclust_fits_a_pair_with_gaps_to_the_samples_it_shares(needs):
    needs("mclust")
    x = simulate(4, 40).expression
    gapped = x.copy()
    gapped.iloc[:10, 0] = np.nan
    found, whole, shared = run("mclust", gapped), run("mclust", x), run("mclust", x.iloc[10:])
    for pair, score in found.score.items():
        assert score == pytest.approx((shared if "G1" in pair else whole).score[pair])


def test_genie3_follows_the_seed_and_its_cut(needs):
    needs("genie3")
    x = simulate(8, 30).expression
    first, again, other = (run("genie3", x, seed=seed, n_trees=10, max_links=5) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert first.passed.tolist() == [True] * 5 + [False] * 51


def test_g1dbn_pools_series_without_stepping_between_them(needs):
    from scipy import stats

    needs("g1dbn")
    rng = np.random.default_rng(0)
    course = rng.normal(size=(4, 8, 3))
    course[:, 1:, 1] += course[:, :-1, 0]
    x = pd.DataFrame(course.reshape(32, 3), columns=list("abc"), index=[f"s{i}" for i in range(32)])
    sheet = pd.DataFrame(
        {"series": np.repeat(list("wxyz"), 8), "time": np.tile(np.arange(8) * 50, 4)}, x.index
    )
    found = run("g1dbn", x.sample(frac=1, random_state=0), samples=sheet, alpha1=0.001)
    expected = stats.linregress(course[:, :-1, 0].ravel(), course[:, 1:, 1].ravel()).pvalue
    assert found.index[found.passed].tolist() == [("a", "b")]
    assert found.p_step2.iloc[0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("estimator", ["huber", "tukey"])
def test_g1dbn_with_a_robust_estimator_sees_past_an_outlier(needs, estimator):
    needs("g1dbn")
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc"))
    x["b"] = 0.3 * x["b"] + np.roll(x["a"], 1)
    x.loc[59, "b"] = 200
    assert run("g1dbn", x, estimator=estimator).score["a", "b"] > 10 > run("g1dbn", x).score["a", "b"]


def test_g1dbn_says_when_step_2_cannot_run(needs):
    needs("g1dbn")
    with pytest.raises(InputError, match="Lower alpha1"):
        run("g1dbn", simulate(10, 9).expression, alpha1=1.0)


def test_an_error_in_r_is_an_input_error_and_r_still_works(needs):
    needs("genenet")
    data = prepare(simulate(30, 20).expression)
    with pytest.raises(InputError, match=r"GeneNet stopped on these 30 genes and 2 samples: \w"):
        run_in_r("genenet", replace(data, values=data.values[:, :2], samples=data.samples[:2]), {}, 0)[0]
    assert len(run_in_r("genenet", data, {}, 0)[0].score) == 435


def test_the_random_state_of_r_is_left_alone(needs):
    needs("genenet")
    from rpy2.rinterface import evalr

    expected = evalr("set.seed(5); runif(1)")[0]
    evalr("set.seed(5)")
    run("genenet", simulate(30, 20).expression)
    assert evalr("runif(1)")[0] == expected
