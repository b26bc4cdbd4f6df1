"""The published methods against recorded results of Weka and mclust. record.py makes those in this folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn.core.trees import Leaf

HERE = Path(__file__).parent
DREAM4 = "data/dream4/size100_multifactorial/insilico_size100_1_multifactorial.tsv"


def assert_same_tree(node, weka):
    if isinstance(node, Leaf):
        assert node.intercept == pytest.approx(weka["intercept"], abs=1e-6)
        assert node.slopes == pytest.approx(weka["coef"], abs=1e-6)
    else:
        assert (node.gene, node.threshold) == (weka["gene"], pytest.approx(weka["threshold"], abs=1e-12))
        assert_same_tree(node.left, weka["left"])
        assert_same_tree(node.right, weka["right"])


def checked_trees(expression, recorded):
    x = lg.read_expression(expression)
    network, targets = lg.regnet(x, paper=True, progress=False), json.loads(recorded.read_text())["targets"]
    assert list(targets) == list(x.columns)
    for gene, weka in targets.items():
        tree = network.tree(gene)
        assert_same_tree(tree.root, weka["tree"])
        np.testing.assert_allclose(tree.predict(x), weka["predictions"], atol=2e-6)
        yield tree, weka


def share_like_mclust(expression, recorded):
    pairs = pd.read_csv(recorded, sep="\t", comment="#")
    scores = lg.dbomm(expression, paper=True, keep_all=True, progress=False).score_matrix()
    assert len(pairs) == scores.count().sum() / 2
    ours = [scores.at[pair] for pair in zip(pairs["source"], pairs["target"], strict=True)]
    return (np.abs(ours - pairs["score"]) < 0.01).mean()


def test_paper_mode_grows_wekas_trees():
    trees = checked_trees(HERE / "expression.tsv", HERE / "weka_trees.json")
    assert sum(len(tree.leaves()) > 1 for tree, _ in trees) >= 5


def test_paper_mode_grows_wekas_trees_on_dream4(shared):
    for tree, weka in checked_trees(shared / DREAM4, shared / "reference/weka_m5p_multifactorial_1.json"):
        assert tree.relative_error == pytest.approx(weka["rae_percent"], abs=1e-6)


def test_paper_mode_agrees_with_mclust():
    assert share_like_mclust(HERE / "expression.tsv", HERE / "mclust_scores.tsv") >= 0.98


def test_paper_mode_agrees_with_mclust_on_dream4(shared):
    assert share_like_mclust(shared / DREAM4, shared / "reference/mclust_multifactorial_1.tsv.gz") >= 0.98
