from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app

MADE = lg.simulate(50, 150, conditional=0.4, seed=6)


@pytest.fixture(scope="module")
def network():
    return lg.infer(MADE.expression, regulators=MADE.regulators, progress=False)


def same(network, edges):
    assert len(edges)
    pd.testing.assert_frame_equal(network.edges, edges.reset_index(drop=True))


def touching(edges, genes):
    return edges[edges["source"].isin(genes) | edges["target"].isin(genes)]


def test_each_filter_keeps_its_rows(network):
    edges, genes = network.edges, MADE.regulators[:2]
    same(network.cut(top=7), edges.head(7))
    same(network.cut(sign=-1), edges.query("sign == -1"))
    same(network.cut(pattern="Local"), edges.query("pattern == 'local'"))
    same(network.cut(pattern=["local", "reversing"]), edges.query("pattern in ['local', 'reversing']"))
    same(network.cut(genes=genes), touching(edges, genes))
    same(network.cut(genes=genes[0]), touching(edges, genes[:1]))
    same(network.cut(top=2, sign=1, genes=genes), touching(edges, genes).query("sign == 1").head(2))


def test_cuts_chain_survive_saving_and_can_be_undone(network, tmp_path):
    narrow = network.cut(direct=False).cut(pattern="local").cut(top=5)
    same(narrow, network.cut(direct=False).edges.query("pattern == 'local'").head(5))
    assert "Only the 5 strongest local edges were kept." in narrow.summary
    narrow.save(tmp_path)
    same(lg.load(tmp_path), narrow.edges)
    same(
        lg.load(tmp_path).cut(direct=True, top=0, pattern="global,local,reversing,between,unclear"),
        network.edges,
    )


def test_the_shell_cuts_and_draws_as_python_does(network, tmp_path):
    network.save(tmp_path / "all")
    genes = MADE.regulators[:2]
    options = [
        "--no-direct",
        "--top",
        "4",
        "--sign",
        "-1",
        "--pattern",
        "global,local",
        "--genes",
        ",".join(genes),
    ]
    done = CliRunner().invoke(app, ["cut", str(tmp_path / "all"), "-o", str(tmp_path / "few"), *options])
    assert done.exit_code == 0, done.output
    expected = network.cut(direct=False, top=4, sign=-1, pattern=["global", "local"], genes=genes)
    same(lg.load(tmp_path / "few"), expected.edges)
    figure = tmp_path / "near.svg"
    CliRunner().invoke(app, ["summary", str(tmp_path / "all"), "--figure", str(figure), "--genes", genes[0]])
    assert f"around {genes[0]}" in figure.read_text(encoding="utf-8")


def test_a_plot_of_one_gene_has_its_neighbours_alone(network):
    gene = network.edges["target"][0]
    own = touching(network.edges, [gene])
    assert {text.get_text() for text in network.plot(genes=gene).axes[0].texts} == {
        *own["source"],
        *own["target"],
    }


def test_filters_that_cannot_apply_name_the_cure(network):
    pearson = lg.baseline(MADE.expression, "pearson", progress=False)
    for cut, words in [
        (lambda: pearson.cut(direct=True), "does not say which edges are direct"),
        (lambda: pearson.cut(pattern="local"), "have no patterns"),
        (lambda: network.cut(pattern="some"), "one of global, local, reversing"),
        (lambda: network.cut(genes="G01,x01"), "no gene x01"),
        (lambda: network.cut(genes="absent.txt"), "absent.txt"),
        (lambda: lg.load(Path(__file__).with_name("format-1")).cut(direct=True), "run `infer`"),
    ]:
        with pytest.raises(lg.InputError, match=words):
            cut()
    with pytest.warns(UserWarning, match="1 of the 2 genes asked for"):
        network.cut(genes=["G01", "typo"])
