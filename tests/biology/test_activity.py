import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from scipy import sparse

import localgrn as lg
from localgrn.cli.app import app
from localgrn.core.errors import DataWarning
from localgrn.methods.activity import Ridge, fit_scorer

REGULATORS = [f"R{number}" for number in range(10)]


def planted(samples=120, shift=0.0, seed=0):
    """Each odd regulator has 60% of its neighbour's targets, and one axis moves all genes. Treatment raises R0."""
    rng, weights = np.random.default_rng(seed), np.zeros((10, 300))
    for row in range(10):
        weights[row, 20 * row : 20 * row + 20] = rng.choice([1, 1, 1, -1], 20)
        if row % 2:
            weights[row, 20 * row : 20 * row + 12] = 0
            weights[row, 20 * row - 12 : 20 * row] = weights[row - 1, 20 * row - 12 : 20 * row]
    ids, treated = [f"s{number}" for number in rng.permutation(samples)], np.arange(samples) % 2
    truth = pd.DataFrame(rng.normal(size=(samples, 10)), ids, REGULATORS)
    truth["R0"] += shift * treated
    noise = rng.normal(size=(samples, 300)) + np.outer(rng.normal(size=samples), rng.normal(1.5, 0.7, 300))
    x = (truth @ weights + noise).add_prefix("g")
    sources, targets = np.nonzero(weights)
    known = pd.DataFrame(
        {"regulator": truth.columns[sources], "target": x.columns[targets], "sign": weights[sources, targets]}
    )
    return x, known, truth, pd.DataFrame({"group": np.where(treated, "treated", "control")}, ids)


def cells(count=400):
    """Sparse counts whose depth differs threefold between the groups."""
    _, known, truth, sheet = planted(count, shift=2)
    rng = np.random.default_rng(1)
    weights = known.pivot(index="regulator", columns="target", values="sign")
    weights = weights.reindex(columns=[f"g{number}" for number in range(600)]).fillna(0)
    depths = rng.lognormal(0, 0.3, count) * np.where(sheet["group"] == "treated", 3, 1)
    rates = np.exp(0.35 * truth @ weights).mul(depths, axis=0) * rng.lognormal(-1, 0.7, 600)
    return pd.DataFrame(rng.poisson(rates), rates.index, list(rates.columns)), known, truth, sheet


def passed(table):
    return table.loc[table["q_value"] <= 0.05, "regulator"].tolist()


def test_activity_survives_overlap_and_a_shared_axis():
    x, known, truth, _ = planted()
    found = lg.activity(x, known)
    assert (found.index.tolist(), found.columns.tolist()) == (x.index.tolist(), REGULATORS)
    assert found.corrwith(truth).min() > 0.85
    leaks = [
        found[f"R{odd}"].corr(truth[f"R{odd - 1}"]) - truth.corr().iloc[odd, odd - 1]
        for odd in (1, 3, 5, 7, 9)
    ]
    assert abs(np.mean(leaks)) < 0.25
    turned = lg.activity(x.iloc[::-1, ::-1], known)
    assert np.allclose(turned.loc[x.index], found, atol=1e-3)


def test_regulators_that_drive_each_other_keep_what_they_share():
    made = lg.simulate(200, 200)
    assert lg.activity(made.expression, made.truth, min_targets=3).corrwith(made.expression).mean() > 0.84


def test_gaps_and_false_edges_cost_little():
    x, known, truth, _ = planted()
    rng = np.random.default_rng(1)
    false = known.assign(target=rng.choice(x.columns, len(known)))
    found = lg.activity(x.mask(rng.random(x.shape) < 0.1), pd.concat([known, false]))
    assert found.corrwith(truth).min() > 0.75


def test_a_regulon_without_signs_follows_its_regulator_or_else_most_targets():
    x, known, truth, _ = planted()
    found = lg.activity(x.assign(R2=-truth["R2"]), known[["regulator", "target"]]).corrwith(truth)
    assert found["R2"] < -0.8
    assert found.drop("R2").min() > 0.8


def test_the_core_scores_an_empty_regulon_as_zero_and_has_filters_of_unit_length():
    weights = sparse.csr_array(np.kron([[1, 0, 0], [1, -1, 0], [0, 0, 0]], np.ones(5)))
    values = np.random.default_rng(0).normal(size=(15, 30))
    found = fit_scorer(values, weights, 0 * weights, np.full(3, -1)).scores(values)
    assert found[:2].all()
    assert not found[2].any()
    assert np.linalg.norm(Ridge(weights)(np.eye(15)), axis=1) == pytest.approx([1, 1, 0], abs=1e-5)


def test_every_form_of_regulons_gives_the_same(tmp_path):
    x, known, *_ = planted(40)
    expected = lg.activity(x, known)
    halves = known.groupby(known["regulator"] + np.where(known["sign"] > 0, "(+)", "(-)"))["target"].agg(list)
    for name in ("sets.gmt", "no_ending"):
        (tmp_path / name).write_text(
            "".join("\t".join([key, "", *genes]) + "\n" for key, genes in halves.items())
        )
    matrix = known.pivot(index="target", columns="regulator", values="sign").fillna(0)
    matrix.to_csv(tmp_path / "matrix", sep="\t")
    weighted = known.rename(columns={"sign": "weight"})
    for form in (*tmp_path.iterdir(), matrix, halves.to_dict(), pd.concat([weighted, weighted[:9]])):
        assert np.allclose(lg.activity(x, form)[REGULATORS], expected, atol=1e-3)


def test_symbols_find_all_their_probes_and_regulators_keep_their_names():
    x, known, truth, _ = planted(60)
    names = {f"{gene}_{probe}": gene for gene in x for probe in "ab"} | {"own": "R0"}
    probes = pd.concat([x.add_suffix("_a"), x.add_suffix("_b"), truth["R0"].rename("own")], axis=1)
    found = lg.activity(probes, known, names=names)
    assert found.columns.tolist() == REGULATORS
    assert found.corrwith(truth).min() > 0.7


def test_a_network_serves_saved_or_not(tmp_path):
    made = lg.simulate(60, 100)
    net = lg.infer(made.expression, regulators=made.regulators, progress=False)
    net.save(tmp_path)
    found = lg.activity(made.expression, net, min_targets=3)
    assert found.corrwith(made.expression).median() > 0.8
    for saved in (tmp_path, tmp_path / "network.npz"):
        assert lg.activity(made.expression, saved, min_targets=3).equals(found)


def test_cells_give_the_same_as_counts_logs_or_sparse():
    x, known, truth, _ = cells()
    found = lg.activity(x, known)
    assert "Pearson residuals" in " ".join(found.attrs["notes"])
    assert found.corrwith(truth).min() > 0.6
    scaled = x.div(x.sum(axis=1), axis=0) * 1e4
    for form in (
        np.log1p(scaled),
        np.log2(scaled + 1),
        scaled,
        x.astype(pd.SparseDtype(int, 0)),
        x.iloc[::-1, ::-1],
    ):
        assert np.allclose(lg.activity(form, known).loc[x.index], found, atol=0.01)


def test_depth_drives_nothing_and_cells_take_the_design():
    x, known, _, sheet = cells()
    with pytest.warns(DataWarning, match="Each cell counts as a sample"):
        found = lg.drivers(x, known, samples=sheet, by="group")
    assert found.loc[0, ["regulator", "value"]].tolist() == ["R0", "treated"]
    assert set(passed(found)) <= {"R0", "R1"}
    sheet["donor"] = [f"d{number % 12}" for number in range(len(x))]
    x.iloc[0] = 0
    by_donor = lg.drivers(x, known, samples=sheet, by="group", replicates="donor")
    assert (by_donor.loc[0, "regulator"], len(by_donor.activity)) == ("R0", 12)
    adjusted = lg.activity(x, known, samples=sheet, adjust="group", where="donor!=d5")
    assert adjusted.index.equals(x.index[1:][sheet["donor"][1:] != "d5"])
    assert adjusted.groupby(sheet["group"]).mean().abs().max(axis=None) < 0.1


def test_the_planted_driver_is_found_with_the_figures_of_a_plain_regression():
    x, known, _, sheet = planted(shift=2)
    sheet["batch"] = np.random.default_rng(0).choice(list("abc"), len(x))
    found = lg.drivers(x, known, samples=sheet, by="group", adjust="batch")
    assert found.loc[0, ["regulator", "value"]].tolist() == ["R0", "treated"]
    assert found.loc[0, "q_value"] < 1e-10 < 1e-3 < found.loc[1, "q_value"]
    assert found.loc[0, "specific_q_value"] < 0.05
    unsigned = lg.drivers(x, known[["regulator", "target"]], samples=sheet, by="group")
    assert unsigned.loc[unsigned["specific_q_value"] < 0.05, "regulator"].tolist() == ["R0"]
    model = smf.ols("R0 ~ group + batch", found.activity.join(sheet))
    fits = [model.fit(cov_type=kind, use_t=True) for kind in ("nonrobust", "HC2")]
    assert found.loc[0, "effect"] == pytest.approx(fits[0].params["group[T.treated]"])
    assert found.loc[0, "p_value"] == pytest.approx(
        max(fit.pvalues["group[T.treated]"] for fit in fits), rel=1e-6, abs=0
    )
    assert pickle.loads(pickle.dumps(found)).plot().axes[0].get_yticklabels()[-1].get_text() in REGULATORS
    assert type(found.head()) is pd.DataFrame


def test_amounts_and_several_groups():
    x, known, truth, _ = planted()
    sheet = pd.DataFrame(
        {"age": 50 - 10 * truth["R4"], "kind": np.where(truth["R2"] > 0.5, "high", ["a", "b"] * 60)}
    )
    sheet.iloc[0] = np.nan, "alone"
    first = lg.drivers(x, known, samples=sheet, by="age").iloc[0]
    assert (first["regulator"], first["value"]) == ("R4", "age")
    assert first["r"] < -0.85
    found = lg.drivers(x, known, samples=sheet, by="kind")
    assert (found.loc[0, "regulator"], found.loc[0, "value"], len(found)) == ("R2", "high", 30)
    assert any(note.endswith("alone.") for note in found.attrs["notes"])


def test_a_batch_that_leans_on_the_groups_is_no_driver_once_adjusted_for():
    x, known, _, sheet = planted()
    sheet["batch"] = np.where((sheet["group"] == "treated") ^ (np.arange(len(x)) % 10 < 2), "a", "b")
    own = known[known["regulator"] == "R4"]
    x.loc[sheet["batch"] == "a", own["target"]] += 4 * own["sign"].to_numpy()
    assert "R4" in passed(lg.drivers(x, known, samples=sheet, by="group"))
    assert passed(lg.drivers(x, known, samples=sheet, by="group", adjust="batch")) == []


@pytest.mark.parametrize("named", [{"replicates": "culture"}, {}])
def test_replicates_count_once(named):
    x, known, *_ = planted(30)
    rng, cultures, hits = np.random.default_rng(2), np.repeat(np.arange(30), 4), 0
    x = (x.iloc[cultures] + rng.normal(0, 0.5, (120, 300))).reset_index(drop=True)
    for _ in range(15):
        sheet = pd.DataFrame({"culture": cultures, "label": rng.permutation(list("ab") * 15)[cultures]})
        hits += bool(passed(lg.drivers(x, known, samples=sheet, by="label", **named)))
    assert hits <= 2


def test_regulons_from_the_same_samples_make_no_shuffled_label_significant():
    x, rng = lg.simulate(60, 80).expression, np.random.default_rng(0)
    net, sheets = (
        lg.infer(x, progress=False),
        [{"label": rng.permutation(list("ab") * 40)} for _ in range(20)],
    )
    found = pd.concat(
        [lg.drivers(x, net, samples=pd.DataFrame(sheet, x.index), by="label") for sheet in sheets]
    )
    assert 0.01 < (found["p_value"] < 0.05).mean() < 0.09


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"regulons": [("a", "b")]}, r"None of the regulons' targets \(b\)"),
        ({"regulons": {}}, "has no edges"),
        ({"regulons": [("a", "g1", np.inf)]}, "a on g1 is infinite"),
        ({"min_targets": 50}, "the most is 20"),
        ({"samples": None}, "Give it with samples="),
        ({"by": "grup"}, "no column 'grup'"),
        ({"by": "same"}, r"nothing to compare: its values are x \(40\)"),
        ({"adjust": "group"}, "cannot be told apart from group"),
    ],
)
def test_bad_input_names_its_cure(change, message):
    x, known, _, sheet = planted(40)
    with pytest.raises(lg.InputError, match=message):
        lg.drivers(x, **{"regulons": known, "samples": sheet.assign(same="x"), "by": "group"} | change)


def test_the_shell_writes_the_tables_and_the_heat_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, known, _, sheet = planted(60, shift=3)
    x.T.to_csv("x.csv", index_label="gene")
    known.to_csv("known.csv", index=False)
    sheet.to_csv("sheet.csv")
    CliRunner().invoke(app, "activity x.csv --regulons known.csv -o a.csv", catch_exceptions=False)
    assert np.allclose(
        pd.read_csv("a.csv", index_col="sample").loc[x.index], lg.activity(x, known), atol=1e-3
    )
    command = "drivers x.csv --regulons known.csv --samples sheet.csv --by group -o d.csv --figure d.svg"
    assert "of 1 regulator goes with group" in CliRunner().invoke(app, command).stdout
    assert passed(pd.read_csv("d.csv")) == ["R0"]
    assert ">treated<" in (tmp_path / "d.svg").read_text()


def test_public_data(shared):
    yeast, leukaemia = shared / "data/yeast_induction", shared / "data/leukaemia"
    found = lg.activity(yeast / "expression.tsv.xz", yeast / "regulons.tsv")
    induced = pd.read_csv(yeast / "samples.tsv", sep="\t")["perturbed"].to_numpy()
    assert (found.idxmax(axis=1) == induced).sum() >= 0.55 * 50
    collectri = shared / "data/human/collectri.tsv"
    found = lg.drivers(
        leukaemia / "expression.tsv.xz", collectri, samples=leukaemia / "samples.tsv", by="lineage"
    )
    sides = found[found["q_value"] <= 0.05].set_index("regulator")["value"]
    assert "".join(sides[["PAX5", "EBF1", "TCF3", "RFX5", "ETS1", "RUNX1", "TCF12"]]) == "BBBBTTT"
