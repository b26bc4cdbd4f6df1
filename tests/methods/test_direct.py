"""What `infer` claims of its default edges: where it should speak, and where it should say nothing."""

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from made_up import edge, frame, independent, related, switched


def infer(x, **options):
    return lg.infer(x, progress=False, **options)


def links(table, source="source"):
    return [frozenset(pair) for pair in zip(table[source], table["target"], strict=True)]


@pytest.fixture(scope="module")
def simulations():
    made = [lg.simulate(100, 150, hubs=seed % 2 == 0, seed=seed) for seed in range(500, 506)]
    return [(infer(one.expression), one.truth) for one in made]


def test_most_default_edges_are_true_and_each_pair_is_listed_once(simulations):
    for network, truth in simulations:
        assert lg.evaluate(network, truth, directed=False).precision > 0.85
        assert lg.evaluate(network, truth).recall > 0.6
        assert len(set(links(network.edges))) == len(network.edges)
        assert set(network.edges["direction"]) == {"guess"}
        assert "still move together" not in network.summary


def test_the_probability_is_close_to_the_share_that_is_true(simulations):
    pairs = pd.concat(
        network.candidates.assign(true=pd.Series(links(network.candidates)).isin(links(truth, "regulator")))
        for network, truth in simulations
    )
    fifths = pairs.groupby(np.minimum(pairs["probability"] // 0.2, 4))[["probability", "true"]].mean()
    assert len(fifths) == 5
    assert (fifths["probability"] - fifths["true"]).abs().max() < 0.2


def test_independent_genes_get_no_probability():
    runs = [infer(independent(100, 100, seed)).candidates["probability"] for seed in range(10)]
    assert sum((probabilities > 0.5).sum() for probabilities in runs) <= 20  # Of about 50,000.


def chain(seed, background):
    """a -> b -> c, beside other genes."""
    a, *noise = np.random.default_rng([seed, 7]).normal(size=(3, len(background)))
    b = a + 0.5 * noise[0]
    return background.assign(a=a, b=b, c=b + 0.5 * noise[1])


def with_hidden_causes(n_samples, seed):
    rng = np.random.default_rng(seed)
    return frame(
        rng.normal(size=(n_samples, 25)) @ rng.normal(0, 0.3, (25, 150)) + rng.normal(size=(n_samples, 150))
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_others", [0, 150])
def test_the_ends_of_a_chain_are_explained_away(seed, n_others):
    network = infer(chain(seed, independent(300, n_others, seed)))
    assert set(links(network.edges)) >= {frozenset("ab"), frozenset("bc")}
    assert edge(network, "a", "c") is None
    assert edge(network.cut(direct=False), "a", "c")["probability"] < 0.2
    assert "probability of being direct" in network.explain("a", "c").summary


@pytest.mark.parametrize("n_others", [0, 50])
def test_two_causes_are_linked_to_their_effect_and_seldom_to_its_own(n_others):
    """a -> c <- b and c -> d, where d also correlates with a and b, and a with b given c."""
    true, false = {frozenset("ac"), frozenset("bc"), frozenset("cd")}, 0
    for seed in range(12):
        a, b, *noise = np.random.default_rng([seed, 8]).normal(size=(4, 200))
        c = a + b + noise[0]
        network = infer(independent(200, n_others, seed).assign(a=a, b=b, c=c, d=c + noise[1]))
        among = {link for link in links(network.edges) if link <= set("abcd")}
        assert among >= true
        false += len(among - true)
    assert false <= 4  # Of 36.


@pytest.mark.parametrize("seed", range(3))
def test_hidden_causes_are_named_and_do_not_bring_back_what_is_explained_away(seed):
    x = chain(seed, with_hidden_causes(300, seed))
    network = infer(x, regulators=["a", "b", *x.columns[:30]])
    assert "still move together" in network.summary
    assert edge(network, "b", "c") is not None
    assert edge(network, "a", "c") is None


@pytest.mark.parametrize("n_noise", [10, 400])
@pytest.mark.parametrize("slope", [-1, 0])
def test_an_edge_that_flips_or_holds_in_some_samples_survives_and_its_echo_does_not(slope, n_noise):
    for seed in range(3):
        x = switched(seed, slope, n_noise=n_noise)[0]
        network = infer(x.assign(z=x["y"] + np.random.default_rng(seed).normal(0, 0.4, len(x))))
        assert edge(network, "x", "y")["probability"] > 0.8
        assert edge(network, "y", "z") is not None
        assert edge(network, "x", "z") is None


@pytest.mark.parametrize("copies", [2, 4])
def test_regulators_that_cannot_be_told_apart_are_named(copies):
    x = related(120, 40, 0)
    rng = np.random.default_rng(1)
    cause, names = rng.normal(size=120), [f"twin{number}" for number in range(copies)]
    x = x.assign(
        target=cause + rng.normal(0, 0.6, 120), **{n: cause + rng.normal(0, 0.03, 120) for n in names}
    )
    network = infer(x, regulators=[*names, *x.columns[:10]])
    rows = network.edges.query("target == 'target' and source in @names")
    assert len(rows)
    for row in rows.itertuples():
        assert sorted([row.source, *row.alternatives.split(", ")]) == names
        assert row.probability < 0.8
    assert "another regulator fits about as well" in network.summary
    assert (network.edges.query("target.str.startswith('g')")["alternatives"] == "none").mean() > 0.8


def test_a_direction_is_known_where_the_target_is_no_regulator():
    made = lg.simulate(60, 120, seed=3)
    edges = infer(made.expression, regulators=made.regulators).edges
    assert set(edges["direction"]) == {"known", "guess"}
    assert ((edges["direction"] == "guess") == edges["target"].isin(made.regulators)).all()


def test_knockouts_of_both_genes_can_support_both_directions():
    values = np.random.default_rng(0).normal(5, 0.1, (80, 40))
    values[np.arange(80), np.arange(80) // 2] = 0
    values[:2, 1] = values[2:4, 0] = 3
    x = frame(values)
    edges = infer(x, samples=pd.DataFrame({"knockout": x.columns.repeat(2)})).edges
    both = edges[pd.Series(links(edges)) == {"g000", "g001"}]
    assert both["direction"].tolist() == ["known", "known"]


def test_what_the_run_keeps_changes_no_score_or_verdict():
    x = lg.simulate(150, 80, seed=4).expression
    usual, whole = infer(x), infer(x, keep_all=True)
    assert len(whole.edges) == 150 * 149
    both = usual.candidates.merge(whole.edges, on=["source", "target"])
    assert len(both) == len(usual.candidates)
    np.testing.assert_allclose(both["score_x"], both["score_y"], rtol=1e-6)
    assert len(set(links(usual.edges)) ^ set(links(whole.cut().edges))) < 0.03 * len(usual.edges)
    pd.testing.assert_frame_equal(infer(x, direct=False).edges, usual.cut(direct=False).edges)


def test_the_pairs_that_are_not_kept_are_counted_once():
    result = infer(related(60, 90, 0)).result
    assert len(result.pairs) + result.others.counts.sum() == 90 * 89


def test_a_limit_above_the_number_of_partners_removes_nothing():
    assert len(infer(related(60, 38, 0)).candidates) == 38 * 37


def test_correlation_misses_what_its_own_run_misses():
    made = lg.simulate(40, 120, conditional=0.5, seed=2)
    network = infer(made.expression)
    pearson = lg.baseline(made.expression, "pearson", progress=False)
    missed = len(set(links(network.edges)) - set(links(pearson.edges)))
    assert missed > 0
    assert f"Correlation would have missed {missed} at" in network.summary


def test_the_report_says_what_the_numbers_promise(simulations, tmp_path):
    simulations[0][0].report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for words in (
        "own, and builds on ideas",
        "depend on each other at all",
        "does not prove regulation",
        ">Probability",
    ):
        assert words in page
