import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app
from localgrn.core.errors import DataWarning


def hidden_activities(seed=0, samples=120, noise=0.7):
    """Eight factors with 20 targets each, of which a quarter are repressed. Their own levels say nothing."""
    rng = np.random.default_rng(seed)
    activity = pd.DataFrame(rng.normal(size=(samples, 8)), columns=[f"TF{i}" for i in range(8)])
    truth = pd.DataFrame(
        [(f"TF{i // 20}", f"g{i:03}", 1 if i % 4 else -1) for i in range(160)],
        columns=["source", "target", "sign"],
    )
    x = pd.DataFrame(
        rng.normal(0, noise, (samples, 208)), columns=[*(f"g{i:03}" for i in range(200)), *activity]
    )
    x[truth["target"]] += activity[truth["source"]].to_numpy() * truth["sign"].to_numpy()
    return x + 8, truth, activity


X, TRUTH, ACTIVITY = hidden_activities()
HELD = TRUTH["target"][::5]
PRIOR = TRUTH[~TRUTH["target"].isin(HELD)]
NOISE = pd.DataFrame({"source": [f"TF{i % 8}" for i in range(20)], "target": X.columns[160:180], "sign": 1})


def infer(x=X, prior=PRIOR, **options):
    return lg.infer(x, prior=prior, progress=False, **options)


def pairs(edges):
    return set(zip(edges["source"], edges["target"], strict=True))


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    infer(X.drop(columns=["TF0", "TF1"]), pd.concat([PRIOR, NOISE])).save(
        folder := tmp_path_factory.mktemp("result")
    )
    return lg.load(folder)


def test_new_targets_are_found_with_their_signs_and_none_on_the_priors_word(network):
    edges = network.edges
    assert pairs(edges) == pairs(TRUTH)
    assert pairs(edges[edges["origin"] == "new"]) == pairs(TRUTH[TRUTH["target"].isin(HELD)])
    assert set(edges["support"]) == {"activity"}
    assert edges.set_index("target")["sign"].to_dict() == TRUTH.set_index("target")["sign"].to_dict()
    regulator = TRUTH.set_index("target")["source"]
    assert (regulator[edges["resembles"]].to_numpy() == edges["source"]).all()


def test_the_summary_estimates_the_share_of_the_prior_that_holds(network):
    share = int(network.summary.partition("bear out about ")[2].partition("%")[0])
    assert abs(share - 100 * len(PRIOR) / (len(PRIOR) + len(NOISE))) < 10
    assert "2 are known by their activity alone" in network.summary
    assert (len(network.genes), network.regulators) == (206, [f"TF{i}" for i in (2, 3, 4, 5, 6, 7, 0, 1)])


def test_every_pair_is_ranked_and_false_edges_of_the_prior_rank_below_true_ones():
    edges = infer(prior=pd.concat([PRIOR, NOISE]), keep_all=True).edges
    assert len(edges) == 8 * 207
    given = edges[edges["origin"] == "given"]
    assert set(given["target"][-len(NOISE) :]) == set(NOISE["target"])


@pytest.mark.parametrize("regulator", ["TF0", "TF5"])
def test_explain_draws_the_activity_without_the_target(network, regulator):
    target = PRIOR[PRIOR["source"] == regulator]["target"].iloc[0]
    why = network.explain(target, regulator)
    assert (why.source, why.is_edge) == (regulator, True)
    assert why.values[regulator].corr(ACTIVITY[regulator].set_axis(why.values.index)) > 0.95
    assert why.plot().axes[0].get_xlabel() == f"{regulator} activity"
    false = network.explain(*NOISE[NOISE["source"] == regulator].iloc[0, :2])
    assert not false.is_edge
    assert abs(false.contexts["pearson_r"][0]) < 0.3


def test_the_other_verbs_work_with_activities(network, tmp_path):
    assert set(network.cut(genes="TF0").edges["source"]) == {"TF0"}
    assert network.score_matrix().loc["TF0", "g001"] == network.cut(genes="g001").edges["score"][0]
    assert sorted(map(len, lg.modules(network).sets().values())) == [21] * 8
    assert network.tree("g050").target == "g050"
    assert network.assign("TF0", "g001", X[:5])["rule"].tolist() == ["all samples"] * 5
    assert lg.activity(X, network)["TF0"].corr(ACTIVITY["TF0"].rename(str)) > 0.9
    assert (
        lg.enrich(network, gene_sets={"first": TRUTH["target"][:20]}, groups="regulons")["group"][0] == "TF0"
    )
    assert "TF0" in [text.get_text() for text in network.plot().axes[0].texts]
    network.export(tmp_path / "sets.gmt")
    sets = {
        line.split("\t")[0]: line.split("\t")[2:] for line in (tmp_path / "sets.gmt").read_text().splitlines()
    }
    assert sorted(sets["TF0(-)"]) == TRUTH["target"][:20:4].tolist()


def test_a_regulator_that_was_not_measured_is_in_no_background_and_is_no_target(network):
    found = lg.enrich(network, gene_sets={"first": TRUTH["target"][:20]})
    assert found[["overlap", "group_size"]].to_numpy().tolist() == [[20, 20]]
    with pytest.raises(lg.InputError, match="TF0 is an activity"):
        network.tree("TF0")
    truth = pd.concat([TRUTH, pd.DataFrame({"source": ACTIVITY.columns[1:], "target": "TF0", "sign": 1})])
    assert lg.evaluate(network.cut(truth=truth, recall=0.5), truth).recall == 0.5


def test_hubs_go_by_their_genes_symbols():
    network = infer(names={gene: gene.lower() for gene in ACTIVITY})
    assert {hubs.split(", ")[0] for hubs in lg.modules(network).table["hubs"]} == {f"tf{i}" for i in range(8)}


def test_evaluate_leaves_out_what_was_given(network):
    judged = lg.evaluate(network, TRUTH)
    assert (judged.n_known, judged.n_edges, judged.average_precision) == (32, 32, pytest.approx(1))
    assert judged.n_pairs == 6 * 205 + 2 * 206 - len(PRIOR) - len(NOISE)
    assert "with them 128 known edges" in str(judged)
    with pytest.raises(lg.InputError, match="Hold some targets out"):
        lg.evaluate(network, PRIOR)


def test_an_edge_by_activity_has_a_context():
    x, treated = X.copy(), np.arange(120) % 2 == 0
    x["g001"] = np.where(treated, 8 + 2 * ACTIVITY["TF0"], 8) + np.random.default_rng(1).normal(0, 0.5, 120)
    network = infer(x.drop(columns="TF0"), samples=pd.DataFrame({"drug": np.where(treated, "yes", "no")}))
    assert network.cut(pattern="local").edges[["source", "target", "context"]].to_numpy().tolist() == [
        ["TF0", "g001", "positive in drug = yes"]
    ]
    assert network.conditions()[["source", "value"]].to_numpy().tolist() == [["TF0", "yes"]]


@pytest.mark.parametrize("seed", range(3))
def test_a_random_prior_changes_no_score_and_noise_gives_no_edge(seed):
    made, rng = lg.simulate(80, 100, seed=seed), np.random.default_rng(seed)
    prior = pd.DataFrame(
        {"source": rng.choice(made.regulators, 150), "target": rng.choice(made.expression.columns, 150)}
    )
    with pytest.warns(DataWarning, match="better than chance would"):
        edges = infer(made.expression, prior, regulators=made.regulators, keep_all=True).edges
    alone = infer(made.expression, None, regulators=made.regulators, keep_all=True).edges
    pd.testing.assert_frame_equal(edges[["source", "target", "score"]], alone[["source", "target", "score"]])
    assert infer(X.apply(rng.permutation)).edges.empty


@pytest.mark.parametrize("sizes", ["mostly one", "three each"])
def test_the_sizes_of_small_random_regulons_are_no_evidence(sizes):
    x, rng = lg.simulate(600, 60).expression, np.random.default_rng(0)
    sources = rng.integers(0, 300, 300) if sizes == "mostly one" else np.arange(300).repeat(3)
    prior = pd.DataFrame(
        {"source": [f"TF{i}" for i in sources], "target": rng.choice(x.columns, len(sources))}
    )
    assert "no part in the scores" in infer(x, prior, regulators=[*x.columns[:20], *prior["source"]]).summary


def test_a_prior_that_is_mostly_false_is_still_used_and_its_true_share_told():
    rng = np.random.default_rng(0)
    false = pd.DataFrame(
        {"source": rng.choice(ACTIVITY.columns, 200), "target": rng.choice(X.columns[:200], 200)}
    )
    prior = pd.concat([PRIOR[["source", "target"]], false]).drop_duplicates()
    share = int(infer(prior=prior).summary.partition("bear out about ")[2].partition("%")[0])
    assert abs(share - 100 * len(pairs(prior) & pairs(TRUTH)) / len(prior)) < 10


def test_levels_still_count_also_for_regulators_that_the_prior_lacks():
    made = lg.simulate(150, 120, seed=1)
    held, lacking = made.truth["target"].unique()[::4], made.truth["regulator"].unique()[:8]
    prior = made.truth[~made.truth["target"].isin(held) & ~made.truth["regulator"].isin(lacking)]
    networks = {
        name: infer(made.expression, each, regulators=made.regulators)
        for name, each in (("a", None), ("b", prior))
    }
    alone, with_prior = lg.compare(networks, made.truth).evaluations
    assert with_prior.average_precision > 0.95 * alone.average_precision
    assert with_prior.recall > 0.85 * alone.recall


def test_one_regulators_peaks_find_its_other_targets():
    edges = infer(prior=PRIOR[PRIOR["source"] == "TF3"][["source", "target"]]).edges
    assert pairs(edges) == pairs(TRUTH[TRUTH["source"] == "TF3"])


def test_order_and_threads_change_nothing():
    shuffled = infer(X.iloc[::-1, ::-1], PRIOR[::-1], threads=2).edges
    pd.testing.assert_frame_equal(shuffled, infer(threads=1).edges)


def test_the_shell_takes_a_matrix_with_symbols_and_gaps_in_the_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X.mask(np.random.default_rng(0).random(X.shape) < 0.02).T.rename_axis("gene").to_csv("x.csv")
    PRIOR.assign(target=PRIOR["target"].str.upper()).pivot(
        index="target", columns="source", values="sign"
    ).to_csv("p.csv")
    done = CliRunner().invoke(app, ["infer", "x.csv", "--prior", "p.csv", "-o", "out"])
    assert "128 of them were given, and 32 are new" in done.output


@pytest.mark.parametrize(
    ("prior", "options", "message"),
    [
        (PRIOR.assign(target="ENSG1"), {}, "named like ENSG1.*names="),
        (PRIOR[:0], {}, "has no edges"),
        (PRIOR, {"regulators": ["g001"]}, "None of the prior's regulators"),
    ],
)
def test_refusals(prior, options, message):
    with pytest.raises(lg.InputError, match=message):
        infer(prior=prior, **options)
