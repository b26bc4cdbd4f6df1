import tracemalloc

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import sparse

import localgrn as lg
from localgrn.api import runner
from localgrn.cli.app import app
from localgrn.engine import plan
from localgrn.methods.cells.moments import gather, leading_axes, unit_residuals
from localgrn.prepare.cells.dataset import Room
from localgrn.prepare.cells.donors import BetweenDonors
from made_up import prepare
from made_up_cells import REGULATORS, cells, pairs
from processed import CELL_FORMS


def infer(x, **options):
    return lg.infer(x, **{"regulators": REGULATORS, "progress": False} | options)


def planted(levels, rng):
    levels["G0"], levels["G1"] = levels["TF0"], -levels["TF1"]


def sheet_of(x, **columns):
    return pd.DataFrame({name: np.resize(values, len(x)) for name, values in columns.items()}, x.index)


@pytest.fixture(scope="module")
def x():
    return cells(900, change=planted)


def test_an_activation_and_a_repression_are_found(x):
    edges = infer(x).edges
    assert sorted(edges[["source", "target", "sign"]].itertuples(index=False, name=None)) == [
        ("TF0", "G0", 1),
        ("TF1", "G1", -1),
    ]
    assert pairs(infer(x, regulators=["TF1"]).edges) == {("TF1", "G1")}
    everything = infer(x, keep_all=True)
    assert len(everything.edges) == 6 * (len(everything.genes) - 1)
    pd.testing.assert_frame_equal(everything.cut().edges, edges)


def test_no_seed_order_storage_or_thread_count_changes_a_bit(x):
    expected = infer(x, keep_all=True, threads=1).edges
    mixed = x.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=1)
    for other in (mixed, mixed.astype(pd.SparseDtype(float, 0))):
        pd.testing.assert_frame_equal(
            infer(other, keep_all=True, seed=7, threads=3).edges, expected, check_exact=True
        )


@pytest.mark.parametrize("form", CELL_FORMS)
def test_each_form_gives_the_edges_of_the_counts(x, form):
    net = infer(pd.DataFrame(CELL_FORMS[form](x.to_numpy()), x.index, x.columns))
    assert pairs(net.edges) == {("TF0", "G0"), ("TF1", "G1")}
    assert np.mean((net.explain("TF0", "G0").values == 0) == (x[["TF0", "G0"]] == 0), axis=None) == 1


def test_logs_of_deep_cells_are_cells_and_those_of_bulk_are_not():
    rng = np.random.default_rng(0)
    logs = rng.gamma(9, 0.5, (200, 300))
    dropouts = rng.random(logs.shape) < rng.uniform(0.1, 0.6, (200, 1))
    logs[dropouts] = rng.exponential(0.3, dropouts.sum()) * (rng.random(dropouts.sum()) < 0.3)
    net = lg.infer(logs, progress=False)
    assert (net.data.n_cells, len(net.edges)) == (200, 0)
    logs[:, :120] = rng.gamma(9, 0.5, (200, 120))
    assert prepare(logs).n_cells == 0


def test_the_moments_are_those_of_the_whole_table():
    data = prepare(cells(2600, change=planted), regulators=REGULATORS)
    units, scales = unit_residuals(data.cells, map)
    moments = gather(data.cells, data.sources, leading_axes(units) * scales[:, None], map, lambda done: None)
    whole = np.corrcoef(units.T)
    np.testing.assert_allclose(moments.r, whole[:, data.sources], atol=2e-3)
    assert moments.variances[0] == pytest.approx(np.linalg.eigvalsh(whole)[-1], rel=0.05)


def test_a_tiny_effect_in_many_cells_is_no_edge_and_memory_follows_the_reads(monkeypatch, tmp_path):
    def change(levels, rng):
        levels["G0"] += 0.04 * levels["TF0"]
        levels["G1"] += 0.2 * levels["TF1"]

    many = cells(40_000, n_genes=60, change=change)
    monkeypatch.setattr(runner, "TO_SHOW", Room(0, 1000, 1000))
    infer(many[:200])
    counts = sparse.hstack(
        [sparse.csr_array(many.to_numpy(np.float32)), sparse.csr_array((40_000, 3000))], "csr"
    )
    tracemalloc.start()
    net = infer(counts, regulators=["0", "1"], direct=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000 * 3060
    assert pairs(net.edges) == {("1", "7")}
    assert "show 1,000 of the 40,000 cells" in net.summary
    net.save(tmp_path)
    assert (tmp_path / "network.npz").stat().st_size < 300_000
    again = lg.load(tmp_path)
    assert (again.summary, again.info["n_samples"]) == (net.summary, 40_000)
    pd.testing.assert_frame_equal(
        again.explain("1", "7").values, net.explain("1", "7").values, check_exact=True
    )


def test_a_run_that_cannot_fit_is_refused_before_any_cell_is_filled_in(x, monkeypatch):
    monkeypatch.setattr(plan, "usable_memory", lambda: 2**20)
    monkeypatch.setattr("localgrn.prepare.cells.dataset.count_cells", None)
    with pytest.raises(lg.InputError, match="needs about"):
        infer(x)


def test_markers_that_exclude_each_other_are_negative_and_hold_nowhere():
    def change(levels, rng):
        levels.iloc[::2, [0, 8, 9]] -= 7
        levels.iloc[1::2, [6, 7]] -= 7
        levels["G2"] = levels["TF0"]

    x = cells(1000, change=change)
    net = infer(x, samples=sheet_of(x, type=["T", "monocyte"]), direct=False)
    edges = net.edges.set_index(["source", "target"])
    assert edges.loc[("TF0", "G0"), ["sign", "pattern"]].tolist() == [-1, "between"]
    assert edges.loc[("TF0", "G2"), "context"] == "positive in type = monocyte"
    for pair in edges.index:
        why = net.explain(*pair)
        assert why.values.min(axis=None) == 0
        for context in why.contexts.query("sign != 0")["context"]:
            assert (why.values[why.membership == context] > 0).mean().min() >= 0.2


def test_empty_cells_and_copies_are_named(x):
    more = pd.concat([x, x[:1].set_axis(["twin"]), 0 * x[:1].set_axis(["void"])])
    assert infer(more).data.left_out == {"twin": "a copy of c0", "void": "no reads"}


@pytest.mark.parametrize(("title", "options"), [("donor_id", {}), ("lane", {"adjust": "lane"})])
def test_the_means_of_donors_and_batches_make_no_edge(title, options):
    def change(levels, rng):
        levels += np.resize(rng.normal(0, 0.7, (4, 120)), levels.shape)

    x = cells(1600, change=change)
    sheet = sheet_of(x, **{title: list("abcd")})
    assert len(infer(x, samples=sheet, **options).edges) == 0
    assert len(infer(x, samples=sheet, donors="none").edges) > 20


def test_named_donors_are_never_passed_over_in_silence(x):
    sheet = sheet_of(x, donor=np.arange(450), empty=np.nan, one="a")
    assert prepare(x, samples=sheet).donors is prepare(x, samples=sheet, donors="one").donors is None
    for title in ("donor", "empty"):
        with pytest.raises(lg.InputError, match=f"{title} cannot be the donors"):
            prepare(x, samples=sheet, donors=title)


@pytest.fixture(scope="module")
def donors():
    """In G0 to G7 each donor has a slope of its own. G8 follows TF5 in the treated donors only."""

    def change(levels, rng):
        for gene in range(8):
            slopes = np.resize(rng.choice([0, 0.5, 1], 6), len(levels))
            levels[f"G{gene}"] = (
                slopes * levels[f"TF{gene % 4}"] + np.sqrt(1 - slopes**2) * levels[f"G{gene}"]
            )
        levels.loc[::2, "G8"] = levels["TF5"]

    x = cells(6000, n_genes=40, change=change)
    return x, sheet_of(x, patient=[f"p{number}" for number in range(6)], arm=["treated", "control"])


def test_donors_are_the_unit_between_conditions(donors):
    x, sheet = donors
    options = {"regulators": REGULATORS, "samples": sheet, "by": "arm", "progress": False}
    assert pairs(lg.rewiring(x, **options).edges) == {("TF5", "G8")}
    assert len(lg.rewiring(x, donors="none", **options).edges) > 1
    assert pairs(lg.infer(x, **options).edges.query("status == 'specific'")) == {("TF5", "G8")}
    assert pairs(infer(x, samples=sheet).conditions().query("column == 'arm'")) == {("TF5", "G8")}


def test_two_donors_a_group_differ_no_more_often_than_the_test_says():
    rng, donor, genes = np.random.default_rng(0), np.arange(4).repeat(300), np.arange(1, 2001)
    values = rng.normal(size=(2001, 1200))
    values[1:] += rng.normal(0, 0.15, (2000, 4))[:, donor] * values[0]
    z = BetweenDonors(values, donor, donor % 2).z_scores(0 * genes, genes)
    assert 0.01 < np.mean(z > 1.96) < 0.06 and np.mean(z > 2.58) < 0.015


def test_one_donor_a_group_leaves_no_test(donors):
    options = {"regulators": REGULATORS, "samples": donors[1], "by": "arm", "where": "patient=p0,p1"}
    with pytest.raises(lg.InputError, match="No group of arm has two donors"):
        lg.rewiring(donors[0], progress=False, **options)
    nets = lg.infer(donors[0], progress=False, **options)
    assert (
        len(nets.edges)
        and nets.edges["q_value"].isna().all()
        and "No pair is called specific" in nets.summary
    )


def test_donors_are_the_unit_of_drivers():
    def change(levels, rng):
        levels.iloc[:, 6:11] += np.resize([2, 0, -1, -2, 1, 1], len(levels))[:, None]

    x, regulons = cells(1200, change=change), {"A": [f"G{gene}" for gene in range(5)]}
    options = {"samples": sheet_of(x, donor=list("abcdef"), arm=["x", "y"]), "by": "arm"}
    assert lg.drivers(x, regulons, **options).loc[0, "q_value"] > 0.05
    assert lg.drivers(x, regulons, donors="none", **options).loc[0, "q_value"] < 1e-4


@pytest.fixture(scope="module")
def typed():
    def change(levels, rng):
        planted(levels, rng)
        levels.loc[:"c599", "G2"] = levels["TF2"]
        levels["G3"] = levels["TF3"]
        levels.iloc[600:, 3] = -30

    x = cells(1220, change=change)
    return x, sheet_of(x, type=np.repeat(["B/plasma", "T", "rare"], [600, 600, 20]))


def test_a_network_for_each_type(typed):
    x, sheet = typed
    with pytest.warns(UserWarning, match=r"no network: rare \(20 cells"):
        nets = infer(x, samples=sheet, by="type")
    assert (list(nets), list(nets.skipped)) == (["B/plasma", "T"], ["rare"])
    with pytest.raises(KeyError, match="20 cells"):
        nets["rare"]
    assert nets["T"].genes == nets["B/plasma"].genes
    table = nets.edges.set_index("target")[["status", "holds_in"]]
    assert table.T.to_dict("list") == {
        "G0": ["shared", "B/plasma; T"],
        "G1": ["shared", "B/plasma; T"],
        "G2": ["specific", "B/plasma"],
        "G3": ["exclusive", "B/plasma"],
    }
    levels, together = (net.explain("TF0", "G0").values for net in (nets["T"], infer(x[:1200])))
    pd.testing.assert_frame_equal(levels, together.loc[levels.index])
    with pytest.raises(lg.InputError, match="None of this network's cells has TF3"):
        nets["T"].explain("TF3", "G3")


def test_by_in_the_shell(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed[0].to_csv("x.csv", index_label="cell")
    typed[1].to_csv("sheet.csv")
    command = [
        "infer",
        "x.csv",
        "--genes-in",
        "columns",
        "--samples",
        "sheet.csv",
        "--by",
        "type",
        "-o",
        "out",
    ]
    assert "rare: none, with 20 cells" in CliRunner().invoke(app, command, catch_exceptions=False).stderr
    assert pd.read_csv("out/networks.tsv", sep="\t")["folder"][:2].tolist() == ["B_plasma", "T"]
    assert len(lg.load("out/T").edges) == 2
    assert "already holds" in CliRunner().invoke(app, command).stderr
    assert CliRunner().invoke(app, [*command, "--force"]).exit_code == 0
    with pytest.raises(lg.InputError, match="one of its folders"):
        lg.load("out")


def test_by_in_bulk():
    made = lg.simulate(30, 240, conditional=0.4, seed=1)
    nets = lg.infer(
        made.expression, regulators=made.regulators, samples=made.samples, by="treatment", progress=False
    )
    table = nets.edges.merge(made.truth.rename(columns={"regulator": "source"}), on=["source", "target"])
    assert (table.query("status == 'specific'")["context"] != "all").mean() > 0.8
    assert (table.query("status == 'shared'")["context"] == "all").mean() > 0.8
    with pytest.raises(lg.InputError, match="age holds amounts"):
        lg.infer(made.expression, samples=made.samples, by="age")


def test_a_prior_and_the_other_methods_take_cells(typed, tmp_path):
    x, sheet = typed
    prior = pd.DataFrame({"source": ["TF0", "TF0", "hidden", "hidden"], "target": ["G0", "G5", "G1", "TF1"]})
    net = infer(x, prior=prior, regulators=[*REGULATORS, "hidden"])
    assert ("TF0", "G0") in pairs(net.edges)
    net.save(tmp_path)
    np.testing.assert_array_equal(lg.load(tmp_path).data.values, net.data.values)
    nets = infer(x, prior=prior, regulators=[*REGULATORS, "hidden"], samples=sheet, by="type")
    assert nets.edges.set_index(["source", "target"]).loc[("TF0", "G0"), "status"] == "shared"
    for method in (lg.dbomm, lg.regnet):
        assert ("TF0", "G0") in pairs(method(x, regulators=REGULATORS, progress=False).edges)


def test_regulons_go_into_the_anndata(typed, tmp_path):
    anndata, (x, sheet) = pytest.importorskip("anndata"), typed
    x = x.copy()
    x.iloc[-1] = 0
    data = anndata.AnnData(sparse.csr_matrix(x), sheet.copy(), pd.DataFrame(index=x.columns))
    data.obsm["X_umap"] = np.zeros((len(x), 2))
    data.write_h5ad(tmp_path / "in.h5ad")
    net = infer(data)
    lg.add_regulons(data, {"old": ["G7"]}, min_targets=1)
    found = lg.add_regulons(data, net, by="type", min_targets=1)
    assert found.adata is data
    assert list(data.obs) == ["type", *(f"Regulon(TF{number})" for number in range(4))]
    np.testing.assert_allclose(data.obsm["localgrn_activity"][:-1], lg.activity(data, net), atol=1e-5)
    assert data.obsm["localgrn_activity"].iloc[-1].isna().all()
    weights = data.varp["localgrn_weights"]
    assert weights[0, 6] > 0 > weights[1, 7]
    assert infer(data).data.sheet.columns.tolist() == ["type"]

    net.save(tmp_path / "net")
    command = ["add-regulons", f"{tmp_path}/in.h5ad", "--regulons", f"{tmp_path}/net", "--min-targets", "1"]
    done = CliRunner().invoke(
        app, [*command, "--by", "type", "-o", f"{tmp_path}/out.h5ad"], catch_exceptions=False
    )
    assert "most specific regulons of each type" in done.stdout
    written = anndata.read_h5ad(tmp_path / "out.h5ad")
    assert set(written.obsm) == {"X_umap", "localgrn_activity"}
    assert written.uns["localgrn"]["edges"]["target"].tolist() == net.edges["target"].tolist()
    assert (
        "never replaced" in CliRunner().invoke(app, [*command, "-o", f"{tmp_path}/in.h5ad", "--force"]).stderr
    )


def test_the_ranking_is_by_auroc(typed):
    pytest.importorskip("anndata")
    from sklearn.metrics import roc_auc_score

    x, sheet = typed
    found = lg.add_regulons(x, {"lost": ["TF3"], "flat": ["G5"]}, samples=sheet, by="type", min_targets=1)
    best = found.specific.iloc[0]
    assert best[["value", "rank", "regulator"]].tolist() == ["B/plasma", 1, "lost"]
    assert best["auroc"] == pytest.approx(roc_auc_score(sheet["type"] == "B/plasma", found.activity["lost"]))
    assert found.adata.obs["type"].tolist() == sheet["type"].tolist()


def test_a_pseudotime_is_used_only_when_named(tmp_path):
    times = np.linspace(0, 1, 1000)

    def change(levels, rng):
        levels[["TF2", "G2", "TF3", "G3"]] += 2 * times[:, None] - 1
        planted(levels, rng)

    x = cells(1000, change=change)
    sheet = sheet_of(x, pseudotime=times, day=np.floor(4 * times))
    assert ("TF2", "G2") in pairs(infer(x, samples=sheet, direct=False).edges)
    net = infer(x, samples=sheet, time="pseudotime")
    assert pairs(net.edges.query("probability > 0.5")) == {("TF0", "G0"), ("TF1", "G1")}
    assert not {"G2", "G3"} & set(net.edges["target"])
    net.save(tmp_path)
    assert lg.load(tmp_path).explain("TF0", "G0").is_edge
    with pytest.raises(lg.InputError, match="does not compare single cells along a time"):
        infer(x, samples=sheet, time="pseudotime", by="day")
