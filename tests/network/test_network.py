import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn.engine.job import Work
from localgrn.io.export import text
from made_up import independent, related, switched

RUNS = {
    "infer": lg.infer,
    "regnet": lg.regnet,
    "regnet-paper": lambda x, **options: lg.regnet(x, paper=True, **options),
    "dbomm-paper": lambda x, **options: lg.dbomm(x, paper=True, **options),
    "pearson": lambda x, **options: lg.baseline(x, "pearson", **options),
}


@pytest.fixture(scope="module")
def network():
    return lg.dbomm(related(60, 60, 0), per_gene=10, progress=False)


@pytest.mark.parametrize("method", RUNS)
def test_a_saved_network_opens_whole(tmp_path, method):
    x, sheet = switched(0, 0, 80)
    x = x.rename(columns={"g000": "007", "g001": 'Δ "q"'}).assign(flat=1.0)
    x.iloc[3, 2] = sheet.iloc[0, 0] = sheet.iloc[1, 2] = np.nan
    saved = RUNS[method](x, samples=sheet, progress=False)
    saved.save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "edges.tsv",
        "network.npz",
        "report.html",
        "run.json",
    ]
    loaded = lg.load(tmp_path)
    pd.testing.assert_frame_equal(loaded.candidates, saved.candidates, check_exact=True)
    pd.testing.assert_frame_equal(loaded.data.sheet, saved.data.sheet, check_dtype=False)
    np.testing.assert_array_equal(loaded.data.values, saved.data.values)
    record = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    assert record == loaded.info
    assert (record["n_genes"], record["n_samples"], record["dropped"]) == (13, 80, {"flat": "constant"})
    table = pd.read_csv(tmp_path / "edges.tsv", sep="\t")
    assert list(table.columns[:5]) == ["source", "target", "score", "q_value", "sign"]
    assert record["n_edges"] == len(table) > 0
    np.testing.assert_allclose(table["score"], saved.edges["score"])


def test_a_result_of_format_1_still_opens():
    folder = Path(__file__).parent / "format-1"
    network = lg.load(folder / "network.npz")
    expected = pd.read_csv(folder / "edges.tsv", sep="\t")
    pd.testing.assert_frame_equal(network.edges, expected.assign(direction="undirected"), check_dtype=False)
    assert 0 < len(network.cut(per_gene=1).edges) < len(expected) < len(network.cut(fdr=0.5).edges)
    assert list(network.data.sheet.columns) == ["lab", "treatment", "age"]
    assert network.explain("x", "y").conditions["column"].iloc[0] == "treatment"


def test_cut_needs_no_refit_and_matches_a_fresh_run(network, monkeypatch):
    fresh = lg.dbomm(related(60, 60, 0), per_gene=3, fdr=0.2, progress=False)
    monkeypatch.setattr(Work, "do", None)
    tight, loose = network.cut(fdr=0.01), network.cut(fdr=0.5)
    assert 0 < len(tight.edges) < len(network.edges) < len(loose.edges)
    assert tight.edges["q_value"].max() <= 0.01
    assert set(loose.edges["pattern"]) == {"global", "unclear"}
    pd.testing.assert_frame_equal(
        network.cut(per_gene=3).candidates.iloc[:, :3], fresh.candidates.iloc[:, :3]
    )
    assert network.cut(min_score=30).edges["score"].min() >= 30


def test_cut_names_the_rerun_that_it_would_need(network):
    with pytest.raises(lg.InputError, match="again with per_gene=20"):
        network.cut(per_gene=20)
    with pytest.raises(lg.InputError, match=r"cannot resolve.*again with fdr=1e-05"):
        network.cut(fdr=1e-5)
    with pytest.raises(lg.InputError, match=r"precision= must be .* at most 1, not 60"):
        network.cut(truth=[("g000", "g001")], precision=60)
    with pytest.raises(lg.InputError, match="Give both"):
        network.cut(truth=[("g000", "g001")])
    with pytest.raises(lg.InputError, match="format= must be one of graphml, sif"):
        network.export("x", "dot")
    with pytest.warns(UserWarning, match="cannot resolve"):
        assert lg.dbomm(related(60, 10, 0), fdr=1e-7, progress=False).edges.empty


def test_cut_reaches_a_precision_on_known_edges():
    simulation = lg.simulate(50, 100, seed=1)
    network = lg.infer(simulation.expression, progress=False).cut(truth=simulation.truth, precision=0.7)
    judged = lg.evaluate(network, simulation.truth)
    assert 0.7 <= judged.precision < 0.75
    assert judged.n_edges > 10


def test_an_empty_network_says_why_and_can_be_saved(tmp_path):
    network = lg.dbomm(independent(20, 30, 1), progress=False)
    assert network.edges.empty
    assert "No pair stood out from chance" in network.summary
    assert "add samples" in network.summary
    network.save(tmp_path)
    assert lg.load(tmp_path).summary == network.summary
    assert "Raise theta=" in lg.regnet(independent(20, 30, 1), theta=0.01, progress=False).summary


def test_paper_mode_limits_and_transforms_only_when_asked():
    x = np.exp(3 * related(30, 60, 0))
    plain, asked = (
        lg.regnet(x, paper=True, progress=False),
        lg.regnet(x, paper=True, per_gene=50, transform="auto", progress=False),
    )
    assert (plain.info["parameters"]["per_gene"], plain.info["transform"]) == (None, "none")
    assert (asked.info["parameters"]["per_gene"], asked.info["transform"]) == (50, "log")


def test_only_force_replaces_a_result_and_never_a_strangers_file(network, tmp_path):
    network.save(tmp_path / "out")
    (tmp_path / "out/notes.txt").write_text("mine")
    with pytest.raises(lg.InputError, match="force="):
        network.cut(fdr=0.01).save(tmp_path / "out")
    network.cut(fdr=0.01).save(tmp_path / "out", force=True)
    assert lg.load(tmp_path / "out").criteria.fdr == 0.01
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
    (tmp_path / "edges.tsv").write_text("mine")
    with pytest.raises(lg.InputError, match="no localgrn result"):
        network.save(tmp_path, force=True)
    assert (tmp_path / "edges.tsv").read_text() == "mine"


def test_a_failed_save_leaves_the_earlier_result_as_it_was(network, tmp_path, monkeypatch):
    network.save(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(text, "write_table", full_disk)
    with pytest.raises(lg.InputError, match="No space left"):
        network.cut(fdr=0.01).save(tmp_path, force=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_damaged_missing_and_newer_results_are_named(network, tmp_path):
    network.save(tmp_path)
    whole, path = (tmp_path / "network.npz").read_bytes(), tmp_path / "other.dat"
    for content in (b"", b"source\ttarget\n", whole[:5000], whole[:500] + bytes(100) + whole[600:]):
        path.write_bytes(content)
        with pytest.raises(lg.InputError, match=r"other\.dat is not a localgrn result, or is damaged"):
            lg.load(path)
    with pytest.raises(lg.InputError, match="Cannot read"):
        lg.load(tmp_path / "absent")
    with zipfile.ZipFile(path, "w") as archive, archive.open("header.npy", "w") as member:
        np.save(member, np.frombuffer(b'{"format_version": 99}', np.uint8))
    with pytest.raises(lg.InputError, match="format 99"):
        lg.load(path)


def test_what_is_not_one_network_is_named(network, tmp_path):
    x, sheet = switched(0, 0)
    several = lg.infer(x, samples=sheet, by="treatment", progress=False)
    biology = (
        lg.modules,
        lambda given: lg.enrich(given, gene_sets={}),
        lambda given: lg.promoters(given, "a", "b"),
    )
    for verb in (
        *biology,
        lambda given: lg.evaluate(given, []),
        lambda given: lg.export(given, tmp_path / "a.sif"),
    ):
        with pytest.raises(lg.InputError, match=r"networks by treatment\. Give one of them: control, drug"):
            verb(several)
    for verb in biology:
        with pytest.raises(lg.InputError, match="must be a Network, not str"):
            verb("result")
    with pytest.raises(lg.InputError, match="by name, and not be a list"):
        lg.compare([network], [])


def test_groups_give_each_warning_once_from_the_callers_line():
    x, sheet = switched(0, 0)
    with pytest.warns(UserWarning, match="cannot resolve") as caught:
        lg.infer(x, samples=sheet, by="treatment", fdr=1e-7, progress=False)
    assert {each.filename for each in caught} == {__file__}
    assert len({str(each.message) for each in caught}) == len(caught)
    assert str(caught[-1].message).startswith("For drug: ")
