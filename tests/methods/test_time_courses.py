"""Times and series: recognition, the null, lags, periods and what is stored."""

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from courses import as_tables, drift, with_trend
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.methods.base import Block
from localgrn.methods.dynamics.evidence import LaggedEvidence
from localgrn.methods.dynamics.sampling import RULED_OUT, SLOTS, Terms, sample_models
from localgrn.prepare.innovations import Innovations
from localgrn.prepare.preparation import prepare
from localgrn.prepare.time_columns import read_times
from localgrn.prepare.trends import spent_samples

QUIET = {"progress": False, "threads": 1}
NAMED = {"time": "minutes", "series": "flask", **QUIET}


def pearson(x, **options):
    return lg.baseline(x, "pearson", **options)


def planted(seed=0, n_series=8, n_times=16, n_genes=24):
    """g000 drives g001 a step later, g002 represses g003 two steps later, and g004 and g005 move together."""
    rng = np.random.default_rng(seed)
    levels = drift(rng, 0.7, n_series, n_times + 2, n_genes)
    levels[:, 1:, 1] += levels[:, :-1, 0]
    levels[:, 2:, 3] -= levels[:, :-2, 2]
    levels[:, :, 5] += 1.5 * levels[:, :, 4]
    return as_tables(with_trend(levels[:, 2:], rng, "switch"))


def courses_of(x, sheet, **options):
    return prepare(x, RunOptions(samples=sheet, **options), ReadingOptions()).courses


def lags(network):
    return network.edges.set_index(["source", "target"])["lag"].to_dict()


@pytest.mark.parametrize("method", [lg.infer, lg.regnet, lg.dbomm, pearson])
def test_drift_and_trends_make_no_edges(method):
    found = []
    for seed, (memory, layout, trend) in enumerate(
        [(0.95, (1, 60), "line"), (0.8, (10, 21), "none"), (0.3, (3, 12), "cycle"), (0.9, (20, 5), "shock")]
    ):
        rng = np.random.default_rng(seed)
        x, sheet = as_tables(with_trend(drift(rng, memory, *layout, 30), rng, trend))
        found.append(len(method(x, samples=sheet, **NAMED).edges))
    assert sum(found) <= 2
    assert len(method(x, samples=sheet, time="none", **QUIET).edges) > 15


def test_repeated_measures_make_no_edges_and_hide_none():
    rng = np.random.default_rng(0)
    levels = rng.normal(size=(10, 8, 30)) + 3 * rng.normal(size=(10, 1, 30))
    levels[..., 1] += levels[..., 0]
    x, sheet = as_tables(levels)
    network = lg.infer(x, samples=sheet[["flask"]], series="flask", **QUIET)
    assert set(network.edges.loc[0, ["source", "target"]]) == {"g000", "g001"} and len(network.edges) <= 2
    assert "repeated measures of 10 series" in network.summary and "lag" not in network.edges
    assert len(pearson(x, **QUIET).edges) > 50


def test_a_trend_of_the_treated_flasks_alone_makes_no_edges():
    rng = np.random.default_rng(0)
    levels = drift(rng, 0.6, 6, 12, 40)
    levels[3:] = with_trend(levels[3:], rng, "switch")
    x, sheet = as_tables(levels)
    network = lg.infer(x, samples=sheet.assign(drug=np.repeat(["no", "yes"], 36)), **NAMED)
    assert len(network.edges) <= 1 and "the trend of each drug" in network.summary


def test_infer_gives_each_edge_its_direction_sign_and_lag():
    x, sheet = planted()
    network = lg.infer(x, samples=sheet, **QUIET)
    found = lags(network.cut(top=3))
    assert len(network.edges) <= 4  # The false discovery rate allows a false one now and then.
    assert (found.pop(("g000", "g001")), found.pop(("g002", "g003"))) == (10, 20)
    assert [(set(pair), lag) for pair, lag in found.items()] == [({"g004", "g005"}, 0)]
    edge = network.edges.set_index("target").loc["g003"]
    assert (edge["sign"], edge["direction"], edge["pattern"]) == (-1, "known", "global")
    assert "column minutes: 8 series (flask) with 120 steps of 10." in network.summary
    assert len(lg.infer(x, samples=sheet, keep_all=True, **QUIET).edges) == 24 * 23


@pytest.mark.parametrize("method", [lg.regnet, lg.dbomm, pearson])
def test_the_other_methods_find_lagged_and_same_time_edges(method):
    x, sheet = planted(n_series=12)
    found = lags(method(x, samples=sheet, **NAMED))
    assert found["g000", "g001"] == 10
    assert found.get(("g004", "g005"), found.get(("g005", "g004"))) == 0


def test_order_threads_and_checkpoints_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("localgrn.engine.checkpoint.SAVE_EVERY", 0)
    x, sheet = planted()
    x.index = sheet.index = [f"s{number}" for number in range(len(x))]
    plain = lg.infer(x, samples=sheet, checkpoint=tmp_path, **QUIET).edges
    mixed = x.sample(frac=1, random_state=0).iloc[:, ::-1]
    pd.testing.assert_frame_equal(lg.infer(mixed, samples=sheet, progress=False, threads=2).edges, plain)
    monkeypatch.setattr("localgrn.engine.job.Work.do", None)
    pd.testing.assert_frame_equal(lg.infer(x, samples=sheet, checkpoint=tmp_path, **QUIET).edges, plain)


@pytest.mark.parametrize("method", [lg.infer, lg.regnet, pearson])
def test_replicates_missing_points_gaps_and_steady_states(method):
    x, sheet = planted(n_series=12)
    rng = np.random.default_rng(1)
    x, sheet = (
        pd.concat([x, x[:60], x[:12] * 0 + 20], ignore_index=True),
        pd.concat([sheet, sheet[:60]], ignore_index=True),
    )
    x, sheet = x + 0.3 * rng.normal(size=x.shape), sheet.reindex(x.index)
    kept = rng.random(len(x)) > 0.08
    x = x.mask(rng.random(x.shape) < 0.03)
    network = method(x[kept].reset_index(drop=True), samples=sheet[kept].reset_index(drop=True), **NAMED)
    assert lags(network)["g000", "g001"] == 10 and len(network.edges) <= 5


def test_long_steps_fall_back_on_same_time_levels():
    made = lg.simulate(40, 120)
    sheet = pd.DataFrame(
        {"time": np.tile(np.arange(12.0), 10), "series": np.repeat(np.arange(10), 12)}, made.expression.index
    )
    timed, untimed = (lg.infer(made.expression, samples=sheet, time=time, **QUIET) for time in (None, "none"))
    assert "rests on same-time levels" in timed.summary and not timed.edges["lag"].any()
    found = [lg.evaluate(each, made.truth).average_precision for each in (timed, untimed)]
    assert found[0] > 0.9 * found[1]


def test_simulated_courses_need_their_times_and_gain_from_knockouts():
    made = lg.simulate(40, 140, time_points=12, uneven=True, knockouts=20)
    assert made.samples["time"].isna().tolist() == made.samples["knockout"].notna().tolist()
    assert made.samples.groupby("series")["treatment"].nunique().tolist() == [1] * 10
    timed, untimed = (
        lg.infer(made.expression, samples=made.samples, time=time, **QUIET) for time in (None, "none")
    )
    assert "20 steady states" in timed.summary and "20 perturbed genes" in timed.summary
    found = [lg.evaluate(each, made.truth).average_precision for each in (timed, untimed)]
    assert found[0] > max(0.6, 2 * found[1])
    with pytest.raises(lg.InputError, match="time_points="):
        lg.simulate(uneven=True)


def test_a_context_can_be_a_period_and_is_stored(tmp_path):
    rng = np.random.default_rng(0)
    levels = drift(rng, 0.5, 30, 9, 12)
    levels[:, 4:, 1] += 1.5 * levels[:, 3:-1, 0]
    x, sheet = as_tables(levels)
    lg.infer(x, samples=sheet, **NAMED).save(tmp_path / "out")
    network = lg.load(tmp_path / "out")
    assert network.edges.loc[0, ["source", "context", "lag"]].tolist() == [
        "g000",
        "positive after 30 minutes",
        10,
    ]
    why = network.explain("g001", "g000")
    assert "holds after 30 minutes" in why.summary and "g000 leads g001 by 10 minutes" in why.summary
    assert (why.assign(x, sheet) == 1).tolist() == (sheet["minutes"] > 30).tolist()
    assert network.conditions().loc[0, ["column", "value"]].tolist() == ["minutes", "> 30"]
    labels = {axes.get_xlabel() for axes in why.plot().axes}
    assert {"minutes (shaded: where the edge holds)", "g000, 1 step earlier (z)"} <= labels
    assert "neither a gene&#39;s own past nor a trend" in (tmp_path / "out/report.html").read_text()


def test_rewiring_finds_what_changes_and_not_what_drifts():
    rng = np.random.default_rng(0)
    levels = drift(rng, 0.8, 16, 17, 20)
    levels[8:, :, 1] += 1.5 * levels[8:, :, 0]
    levels[8:, 1:, 3] += 2 * levels[8:, :-1, 2]
    x, sheet = as_tables(levels[:, 1:])
    sheet["arm"] = np.repeat(["control", "drug"], 128)
    network = lg.rewiring(x, samples=sheet, by="arm", **NAMED)
    assert lags(network) == {("g000", "g001"): 0, ("g002", "g003"): 10}
    assert set(network.edges["change"]) == {"gained"}
    assert len(lg.rewiring(x, samples=sheet, by="arm", time="none", **QUIET).edges) > 2


def test_series_are_recognised_from_two_columns_and_branches_from_previous():
    x, sheet = planted()
    flasks = pd.factorize(sheet.pop("flask"))[0]
    assert courses_of(x, sheet.assign(strain=flasks // 4, rep=flasks % 4)).series_title == "strain and rep"
    assert courses_of(x, sheet, time="none") is None
    names = [f"s{number}" for number in range(8)]
    branched = pd.DataFrame(
        {"hours": [0, 1, 2, 3, 1, 2, 3, 4], "previous": [None, "s0", "s1", "s2", "s0", "s4", "s5", "s6"]},
        names,
    )
    data = prepare(x[:8].set_axis(names), RunOptions(samples=branched, time="hours"), ReadingOptions())
    before = dict(zip(data.samples, data.courses.before, strict=True))
    assert [data.samples[before[name]] for name in ("s1", "s4", "s5")] == ["s0", "s0", "s4"]
    with pytest.raises(lg.InputError, match=r"s[14], at time 0, follows s0, at time 0"):
        courses_of(x[:8].set_axis(names), branched.replace(1, 0), time="hours")


def test_a_follow_up_time_is_no_time_course(shared):
    x = lg.read_expression(shared / "data/leukaemia/expression.tsv.xz", genes_in="columns").iloc[:, :300]
    sheet = pd.read_csv(shared / "data/leukaemia/samples.tsv", sep="\t").drop(columns=["sample", "relapse"])
    rng, is_t = np.random.default_rng(0), sheet["lineage"] == "T"
    for times in (
        rng.exponential(400, 128),
        rng.exponential(100, 128) + 900 * ~is_t,
        rng.integers(1, 30, 128) + 30 * ~is_t,
    ):
        assert courses_of(x.reset_index(drop=True), sheet.assign(time=times, months=np.round(times))) is None


def test_cells_along_a_pseudotime_are_pooled():
    rng = np.random.default_rng(0)
    times = rng.random(400)
    levels = np.sin(np.outer(times, rng.uniform(1, 9, 20))) + 0.5 * rng.normal(size=(400, 20))
    levels[:, 1] += levels[:, 0]
    x, sheet = as_tables(levels[None])[0], pd.DataFrame({"pseudotime": times})
    assert courses_of(x, sheet) is None
    network = lg.infer(x, samples=sheet, time="pseudotime", **QUIET)
    assert "Pooled the 400 times into 40" in network.summary
    assert [set(pair) for pair in lags(network)] == [{"g000", "g001"}]


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        (["0 min", "30min", "2h", None], [0, 30, 120, np.nan]),
        (["T0", "t1", "T12", "3"], [0, 1, 12, 3]),
        (["day 1", "D3", "2 weeks", "d0"], [1, 3, 14, 0]),
        (["2020-01-31", "2020-02-02", None, "2020-01-30"], [1, 3, np.nan, 0]),
        (["cdc15.10", "cdc15.30", "elu0", "elu30"], [10, 30, 0, 30]),
    ],
)
def test_times_may_be_texts(cells, times):
    sheet = pd.DataFrame({"when": cells, "course": ["cdc15", "cdc15", "elu", "elu"]}, dtype=object)
    np.testing.assert_array_equal(read_times(sheet, "when"), times)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": "hours"}, "no column 'hours'"),
        ({"series": "mouse"}, "no column 'mouse'"),
        ({"time": "stage"}, "stage has '(early|late)'.*needs numbers"),
        ({"time": "minutes", "where": "minutes=10"}, "fewer than two different times"),
    ],
)
def test_bad_columns_are_named(options, message):
    x, sheet = planted()
    with pytest.raises(lg.InputError, match=message):
        courses_of(x, sheet.assign(stage=np.where(sheet["minutes"] > 50, "late", "early")), **options)


@pytest.mark.parametrize("by", ["arm", "dose"])
def test_drivers_allow_for_drift(by):
    rng = np.random.default_rng(0)
    levels = drift(rng, 0.9, 8, 15, 60)
    arm, dose = np.repeat([0.0, 1], 60), drift(rng, 0.9, 8, 15, 1).ravel()
    x, sheet = as_tables(levels)
    x[["g000", "g001", "g002"]] += 4 * {"arm": arm, "dose": dose}[by][:, None]
    sheet = sheet.assign(arm=np.where(arm, "drug", "control"), dose=dose)
    regulons = pd.DataFrame(
        {"source": [f"R{gene // 3}" for gene in range(60)], "target": x.columns, "sign": 1}
    )
    timed, untimed = (
        lg.drivers(x, regulons, by=by, samples=sheet, time=time).query("q_value < 0.05")
        for time in (None, "none")
    )
    assert timed["regulator"].tolist() == ["R0"] and len(untimed) > 2


def test_the_sampler_agrees_with_a_sum_over_all_subsets():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(3, 32)).astype(np.float32)
    terms[1] += terms[0]
    y = (0.4 * terms[1] + rng.normal(size=32)).astype(np.float32)
    subsets = (np.arange(8)[:, None] >> np.arange(3) & 1).astype(bool)
    weights = []
    for subset in subsets:
        covariance = np.eye(32) + terms[subset].T @ terms[subset] / 2
        fit = (y @ np.linalg.solve(covariance, y)) ** -16 / np.sqrt(np.linalg.det(covariance))
        weights.append(0.3 ** subset.sum() * fit)
    ones = np.ones((1, 1, 1, 32), np.float32)
    given = Terms(
        np.array([[0 * y, y]]),
        ones[0, :, :0],
        terms[:, None, None],
        ones,
        np.zeros(1, int),
        np.arange(3)[None],
        ones[0, 0],
    )
    priors = np.array([[RULED_OUT, *np.log([0.3] * 3)]])
    found = sample_models(given, priors, np.full(4, 2.0), np.array([32]), rng.random((4000, SLOTS)))
    np.testing.assert_allclose(found.inclusion[0, 1:], weights @ subsets / np.sum(weights), atol=0.03)


@pytest.mark.parametrize(("n_samples", "n_regulators"), [(8, 200), (12, 200), (10, 5), (24, 10)])
def test_few_independent_samples_show_no_hidden_causes(n_samples, n_regulators):
    x = as_tables(np.random.default_rng(0).normal(size=(1, n_samples, 200)))[0]
    assert (
        "still move together"
        not in lg.infer(x, regulators=x.columns[:n_regulators], fdr=0.5, **QUIET).summary
    )


def test_dream4s_time_series_are_recognised(shared):
    folder = shared / "data/dream4/size100"
    network = lg.infer(folder / "insilico_size100_1_timeseries.tsv", keep_all=True, **QUIET)
    assert lg.evaluate(network, folder / "DREAM4_GoldStandard_InSilico_Size100_1.tsv").average_precision > 0.4


def test_a_prior_keeps_the_null_and_the_edges(tmp_path):
    made = lg.simulate(60, 120, time_points=12)
    prior = made.truth.iloc[::2, :2]
    network = lg.infer(made.expression, samples=made.samples, prior=prior, **QUIET)
    assert (
        len(network.edges.merge(made.truth.rename(columns={"regulator": "source"}), on=["source", "target"]))
        > 10
    )
    network.save(tmp_path / "out")
    assert lg.load(tmp_path / "out").explain(*network.edges.loc[0, ["source", "target"]]).is_edge
    x = as_tables(drift(np.random.default_rng(0), 0.9, 10, 12, 60))[0].set_axis(
        made.expression.columns, axis=1
    )
    assert (
        len(
            lg.infer(
                x.set_axis(made.samples.index), samples=made.samples, prior=prior, direct=False, **QUIET
            ).edges
        )
        <= 2
    )


def test_a_response_that_builds_up_and_fades_is_no_context(shared):
    """DREAM4's edges never change, though its treatments end half-way."""
    edges = lg.infer(shared / "data/dream4/size100/insilico_size100_1_timeseries.tsv", **QUIET).edges
    assert len(edges) > 40 and edges["pattern"].isin(["local", "reversing"]).mean() < 0.1


def test_rounding_does_not_choose_the_samples_that_a_trend_spends():
    by_time = np.tile(np.eye(21), (10, 1)) / np.sqrt(10)
    for seed in range(5):
        turned = by_time @ np.linalg.qr(np.random.default_rng(seed).normal(size=(21, 21)))[0]
        assert spent_samples(turned).tolist() == list(range(21))


def real_less_shuffled_evidence(layout, seed):
    rng, genes = np.random.default_rng(seed), np.arange(100)
    x, sheet = as_tables(drift(rng, 0.8, *layout, 100), np.cumsum(rng.choice([1, 2], layout[1])))
    innovations = Innovations(
        prepare(x, RunOptions(samples=sheet, time="minutes", series="flask"), ReadingOptions())
    )
    unchanged = np.tile(np.arange(innovations.n_free), (100, 1))
    rebuilt = innovations.earlier_if_shuffled(genes, unchanged)
    np.testing.assert_allclose(rebuilt, innovations.exchangeable_earlier[0], atol=1e-9)
    evidence = LaggedEvidence(innovations, None, mixtures=False)
    real, shuffled = (
        evidence.lines(Block(genes, genes, genes, orders))[:, genes[:, None] != genes].mean(axis=1)
        for orders in (None, rng.permuted(unchanged, axis=1))
    )
    return real - shuffled


@pytest.mark.parametrize("layout", [(1, 40), (2, 21)])
def test_shuffled_lags_are_as_wide_as_those_of_independent_genes(layout):
    """Few series tie a gene's innovations to its own earlier level, so a shuffle has to make that anew."""
    gaps = np.mean([real_less_shuffled_evidence(layout, seed) for seed in range(10)], axis=0)
    np.testing.assert_allclose(gaps, 0, atol=0.08)


@pytest.mark.parametrize("trend", ["none", "cycle"])
def test_one_series_on_a_trend_gives_no_likely_edge_that_is_false(trend):
    rng = np.random.default_rng(0)
    levels = drift(rng, 0.5, 1, 101, 30)
    levels[:, 1:, :5] += levels[:, :-1, 5:10]
    x, sheet = as_tables(with_trend(levels[:, 1:], rng, trend))
    edges = lg.infer(x, samples=sheet, keep_all=True, **NAMED).edges
    true = {(f"g{gene + 5:03d}", f"g{gene:03d}") for gene in range(5)}
    assert set(zip(edges["source"][:5], edges["target"][:5], strict=True)) == true
    assert (edges["stability"] > 0.8).sum() <= 7


def test_by_compares_time_courses_at_each_edges_lag():
    x, sheet = planted(n_series=20, n_genes=10)
    sheet["arm"] = np.repeat(["control", "drug"], 160)
    x.loc[160:, "g007"] += 3 * x["g006"].groupby(sheet["flask"]).shift(fill_value=20)[160:]
    table = lg.infer(x, samples=sheet, by="arm", **NAMED).edges.set_index(["source", "target"])
    assert table.loc[("g002", "g003"), ["lag", "status"]].tolist() == [20, "shared"]
    assert table.query("status == 'specific'")["holds_in"].to_dict() == {("g006", "g007"): "drug"}


def test_a_prior_takes_knockouts_beside_a_course():
    made = lg.simulate(24, 140, time_points=10, knockouts=20)
    network = lg.infer(made.expression, samples=made.samples, prior=made.truth[::2], **QUIET)
    assert "20 perturbed genes" in network.summary and len(network.edges)
