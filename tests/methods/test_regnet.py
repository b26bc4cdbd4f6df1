import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import localgrn as lg
import slow_twins
from localgrn.api.results.tree import ModelTree
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.record import RegnetOptions
from localgrn.methods.regnet.rules import fit_model_tree
from made_up import by_pair, edge, frame, independent, prepare, related, switched


def tree_of(x, gene, paper):
    data = prepare(x, transform="none", keep_order=True)
    return ModelTree(**vars(fit_model_tree(data, data.genes.index(gene), paper)))


@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize(
    ("n_samples", "n_genes", "kind"),
    [(6, 5, "normal"), (17, 40, "normal"), (60, 20, "heavy"), (45, 18, "bimodal"), (150, 6, "normal")],
)
def test_tree_agrees_with_its_slow_twin(n_samples, n_genes, kind, paper):
    x = related(n_samples, n_genes, 1, kind)
    x.iloc[:, :2] = x.iloc[:, :2].round(1)
    for target in x.columns[-3:]:
        others = x.drop(columns=target)
        expected = slow_twins.model_tree(others.to_numpy(), x[target].to_numpy(), paper)
        leaves = tree_of(x, target, paper).leaves()
        assert [leaf.size for _, leaf in leaves] == [len(rows) for _, rows, _ in expected]
        for (path, leaf), (rule, _, model) in zip(leaves, expected, strict=True):
            assert [(gene, cut) for gene, _, cut in path] == [
                (others.columns[gene], cut) for gene, cut in rule
            ]
            np.testing.assert_allclose(
                [leaf.intercept, *(leaf.slopes.get(g, 0) for g in others)], model, atol=1e-7
            )


@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize("seed", range(30))
def test_root_split_is_the_exhaustive_one_on_tied_data(seed, paper):
    """Exact ties and sides of equal values are where a screen in single precision could go wrong."""
    rng = np.random.default_rng(seed)
    x = frame(rng.integers(0, 4, (rng.integers(8, 40), 40)).astype(float))
    x.iloc[:, 0] *= 10.0 ** rng.integers(-3, 4)
    data = prepare(x, transform="none", keep_order=True)
    method = Regnet(data, RegnetOptions(paper=paper))
    found, _ = method.fit(method.predictors, np.array([0]), data.values[:1])
    others, y = data.values[1:].T, data.values[0]
    gene, threshold = slow_twins.best_split(others, y, others, y, paper)
    assert (found.split_genes[0, 0], found.split_thresholds[0, 0]) == (gene + 1, threshold)


@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize("kind", ["normal", "gaps"])
def test_scores_agree_with_scipy_and_statsmodels(kind, paper):
    x = related(50, 9, 3, kind)
    tests = pd.DataFrame(slow_twins.regnet_tests(x, paper), columns=["source", "target", "p", "tau"])
    tests["adjusted"] = multipletests(tests["p"], method="fdr_by")[1]
    tests.index = [frozenset(pair) for pair in zip(tests["source"], tests["target"], strict=True)]
    best = tests.sort_values("p")[lambda t: ~t.index.duplicated()]
    edges = by_pair(lg.regnet(x, paper=paper, keep_all=True, progress=False))
    assert set(edges.index) == set(best.index)
    edges = edges.loc[best.index]
    np.testing.assert_allclose(edges["score"], -np.log10(best["p"]), atol=1e-8)
    np.testing.assert_allclose(edges["by_p_value"], best["adjusted"], rtol=1e-7)
    clear = (best["p"] < 0.01).to_numpy()
    np.testing.assert_array_equal(edges["sign"][clear], np.sign(best["tau"][clear]))
    if paper:
        assert len(lg.regnet(x, paper=True, progress=False).edges) == (best["adjusted"] <= 0.05).sum() > 0


def test_recovers_the_two_rules_of_the_papers_figure_3():
    rng = np.random.default_rng(0)
    g1, g2 = rng.uniform(0, 20, (2, 600))
    target = np.where(g1 > 10, 0.5 * g1 + 1, np.where(g2 > 10, 0.9 * g2 - 5, 2)) + rng.normal(0, 0.05, 600)
    network = lg.regnet(independent(600, 5, 0).assign(G1=g1, G2=g2, TG=target), progress=False)
    assert edge(network, "G1", "TG") is not None
    assert edge(network, "G2", "TG") is not None
    tree = network.tree("TG")
    new = pd.DataFrame({"G1": [14, 18, 4, 4], "G2": [4, 16, 13, 18]}).reindex(
        columns=network.genes, fill_value=0
    )
    np.testing.assert_allclose(tree.predict(new), [8, 10, 6.7, 11.2], atol=0.5)
    assert str(tree).count("IF G") == len(tree.leaves())
    with pytest.raises(lg.InputError, match="DataFrame of samples x genes, not ndarray"):
        tree.predict(new.to_numpy())


def test_finds_an_edge_whose_slope_flips():
    found = [edge(lg.regnet(switched(seed, -1)[0], progress=False), "x", "y") for seed in range(10)]
    assert all(row is not None and abs(row["pearson_r"]) < 0.25 for row in found)


def test_theta_drops_poor_trees_and_regulators_limit_the_models():
    x = related(80, 15, 0)
    sizes = [len(lg.regnet(x, theta=theta, keep_all=True, progress=False).edges) for theta in (35, 60, None)]
    assert sizes[0] < sizes[1] < sizes[2]
    network = lg.regnet(x, regulators=["g000", "g001"], keep_all=True, progress=False)
    assert set(network.tree("g009").means) <= set(network.edges["source"]) == {"g000", "g001"}


def test_the_unit_of_the_data_changes_nothing():
    x = related(60, 12, 4)
    plain, tiny = (lg.regnet(x * scale, progress=False).edges for scale in (1, 2.0**-60))
    pd.testing.assert_frame_equal(plain.iloc[:, :5], tiny.iloc[:, :5])
