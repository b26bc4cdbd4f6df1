import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn import compare, evaluate, simulate
from localgrn.cli.app import app

TRUTH = pd.DataFrame({"regulator": list("aabc"), "target": list("bcdc")})


def listed(*rows):
    return pd.DataFrame(rows, columns=["source", "target", "score"])


def test_a_small_case_by_hand():
    edges = listed(("a", "b", 3), ("c", "a", 2), ("a", "b", 1), ("d", "d", 9), ("b", "c", 0))
    found = evaluate(edges, TRUTH)
    assert (found.directed, found.n_pairs, found.n_known, found.n_edges) == (True, 12, 3, 2)
    assert (found.precision, found.recall) == (1 / 2, 1 / 3)
    assert (found.accuracy, found.empty_accuracy) == (9 / 12, 9 / 12)
    assert found.average_precision == pytest.approx(1 / 3 + 2 / 3 * 3 / 12)
    assert evaluate(edges, TRUTH, directed=False).precision == 1
    assert evaluate(edges, TRUTH, directed=True, symmetric=True).n_edges == 4


def test_restricting_to_the_reference():
    edges = listed(("a", "x", 3), ("d", "a", 2), ("a", "b", 1))
    found = [evaluate(edges, TRUTH, restrict=how) for how in ("none", "genes", "regulators")]
    assert [(one.n_pairs, one.n_edges) for one in found] == [(20, 3), (12, 2), (6, 1)]


def test_scores_that_do_not_rank_by_size():
    edges = listed(("a", "b", -0.9), ("d", "a", 0.2))
    first = {
        how: evaluate(edges, TRUTH, rank_by=how).curve.precision[0]
        for how in ("largest", "absolute", "smallest")
    }
    assert first == {"largest": 0, "absolute": 1, "smallest": 1}
    assert "rank_by='absolute'" in str(evaluate(edges, TRUTH))


def test_an_empty_list_is_at_chance():
    found = evaluate(listed(), TRUTH)
    assert (found.average_precision, found.auroc, found.accuracy) == (found.chance, 0.5, found.empty_accuracy)
    assert np.isnan(found.precision) and found.plot().axes


def test_lists_are_compared_on_the_same_pairs():
    assert compare(
        {"1": listed(("a", "x", 1)), "2": listed(("a", "y", 1))}, TRUTH
    ).table.n_pairs.tolist() == [30, 30]


def test_foreign_ids_are_refused():
    with pytest.raises(lg.InputError, match="same kind of id"):
        evaluate(listed(("X1", "X2", 1)), TRUTH)


def test_the_command_reads_a_result_in_every_form(tmp_path):
    made = simulate(30, 60)
    made.save(tmp_path)
    network = lg.baseline(made.expression.iloc[:, 1:], "pearson", progress=False)
    network.save(tmp_path / "out")
    expected = evaluate(network, made.truth)
    assert not expected.directed and expected.n_pairs == 29 * 28 / 2
    assert expected.n_edges == len(network.edges) < expected.n_ranked and "left out" in str(expected)

    (tmp_path / "dataset_7.dat").write_bytes((tmp_path / "out/network.npz").read_bytes())
    results = [str(tmp_path / name) for name in ("out", "dataset_7.dat", "out/edges.tsv")]
    options = ["--truth", tmp_path / "truth.tsv", "-o", tmp_path / "m.tsv", "--plot", tmp_path / "p.svg"]
    done = CliRunner().invoke(app, ["evaluate", *results, *map(str, options)], catch_exceptions=False)
    table = pd.read_csv(tmp_path / "m.tsv", sep="\t")
    assert "direction does not count" in done.output and "Recall" in (tmp_path / "p.svg").read_text()
    np.testing.assert_allclose(table.average_precision[:2], expected.average_precision, rtol=1e-4)
    np.testing.assert_allclose(table.precision, expected.precision, rtol=1e-4)


@pytest.mark.parametrize(
    ("peer", "options", "expected"),
    [
        ("genie3", {}, 0.198),
        ("genie3", {"directed": False}, 0.322),
        ("genenet", {"symmetric": True}, 0.251),
        ("simone", {"symmetric": True}, 0.236),
    ],
)
def test_the_recorded_figures_of_the_peers(shared, peer, options, expected):
    gold = shared / "data/dream4/size100_multifactorial"
    found = [
        evaluate(
            shared / f"reference/{peer}_multifactorial_{n}.tsv.gz",
            gold / f"DREAM4_GoldStandard_InSilico_Size100_multifactorial_{n}.tsv",
            **options,
        ).average_precision
        for n in range(1, 6)
    ]
    assert np.mean(found) == pytest.approx(expected, abs=5e-4)
