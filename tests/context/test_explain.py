import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app
from made_up import gated, independent, related, switched

METHODS = ["regnet", "dbomm"]


def run(method, x, **options):
    return getattr(lg, method)(x, progress=False, **options)


def with_gaps(x, seed=0):
    return x.mask(np.random.default_rng(seed).random(x.shape) < 0.05)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("untreated_slope", [0, -1])
def test_the_treated_samples_are_recovered_and_their_column_comes_first(method, untreated_slope):
    right = 0
    for seed in range(20):
        x, sheet = switched(seed, untreated_slope)
        why = run(method, x).explain("y", "x", sheet)
        positive = why.membership.isin(why.contexts.query("sign > 0")["context"])
        # The two lines cross, and the pair alone cannot tell the samples there apart.
        recovered = (positive == (sheet["treatment"] == "drug")).mean() >= 0.75
        right += recovered and why.conditions["column"].tolist()[:1] == ["treatment"]
    assert right >= 18


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_sheets_name_nothing(method):
    x, sheet = switched(0, -1)
    rng, network = np.random.default_rng(0), run(method, x)
    sheet = sheet.assign(dose=rng.exponential(size=200) * (rng.random(200) < 0.1), pair=np.arange(200) // 4)
    shuffled = [sheet.iloc[rng.permutation(200)].set_axis(sheet.index) for _ in range(100)]
    assert sum(network.explain("x", "y", other).conditions.empty for other in shuffled) >= 93


@pytest.mark.parametrize(
    ("method", "options"),
    [*((method, {}) for method in [*METHODS, "infer"]), *((method, {"paper": True}) for method in METHODS)],
)
def test_an_explanation_agrees_with_its_edge_after_loading(method, options, tmp_path):
    x = with_gaps(switched(1, 0, n_noise=3)[0].join(switched(2, -1, n_noise=0)[0].add_suffix("2")))
    run(method, x, **options).save(tmp_path)
    network = lg.load(tmp_path)
    assert set(network.edges["pattern"]) - {"global"}
    for row in network.edges.itertuples():
        why = network.explain(*((row.source, row.target) if network.directed else (row.target, row.source)))
        assert (why.source, why.pattern, why.context) == (row.source, row.pattern, row.context)
        assert (why.is_edge, why.score) == (True, row.score)
        holding = why.contexts.query("sign != 0") if row.pattern == "local" else why.contexts
        assert holding["size"].sum() == why.n_samples == row.n_samples
        assert why.context_q_value == row.context_q_value
        if row.pattern in ("global", "local", "reversing"):
            assert why.contexts["sign"][0] == row.sign == np.sign(why.contexts["pearson_r"][0])
        assert why.membership.index.tolist() == x.index.tolist()
        assert ((why.membership == 0) == x[[row.source, row.target]].isna().any(axis=1)).all()
        assert (
            why.membership[why.membership > 0].value_counts().sort_index().tolist()
            == why.contexts["size"].tolist()
        )


def test_a_rule_picks_its_samples_and_has_their_line():
    x = gated(0)
    why = run("regnet", x, transform="none").explain("x", "y")
    assert len(why.contexts) == 2
    for row in why.contexts.itertuples():
        inside = x.query(row.rule.removeprefix("where "))
        assert inside.index.tolist() == why.membership.index[why.membership == row.context].tolist()
        assert row.slope == pytest.approx(np.polyfit(inside[why.source], inside[why.target], 1)[0])
        assert row.pearson_r == pytest.approx(inside["x"].corr(inside["y"]))
    new = gated(1)
    assert new.index[why.assign(new) == 1].equals(
        new.query(why.contexts["rule"][0].removeprefix("where ")).index
    )


def test_a_pair_that_was_not_kept_is_tried_both_ways():
    x, sheet = switched(3, 0)
    network = lg.baseline(x, "pearson", regulators=["marker"], samples=sheet, progress=False)
    for genes in ("xy", "yx"):
        why = network.explain(*genes)
        assert (why.is_edge, why.source, why.pattern) == (False, "x", "local")
        assert why.conditions["column"][0] == "treatment"
        assert "Not an edge" in repr(why)


def test_unrelated_genes_have_no_sign():
    network = run("dbomm", independent(100, 40, 0))
    signs = [network.explain("g000", gene).contexts["sign"].tolist() for gene in network.genes[1:]]
    assert signs.count([0]) >= 34


def test_another_sheet_than_the_runs_is_tested_and_said_to_be():
    x, sheet = switched(0, 0)
    x = x.drop(columns="marker").assign(y=x["y"] + np.random.default_rng(0).normal(0, 0.7, 200))
    network = run("dbomm", x)
    why = network.explain("x", "y", sheet)
    assert (why.pattern, why.context) == ("local", "positive in treatment = drug")
    assert f"Its row says {network.edges['pattern'][0]}" in why.summary
    assert "Its row" not in network.explain("x", "y").summary


def test_a_scatter_takes_any_columns_colours():
    x, sheet = switched(0, -1)
    why = run("dbomm", x, samples=sheet).explain("x", "y", colour_by="LAB")
    for figure, count in ((why.plot(), 3), (why.plot(colour_by="age"), 5)):
        assert (
            len({tuple(colour) for dots in figure.axes[0].collections for colour in dots.get_facecolor()})
            == count
        )
    with pytest.raises(lg.InputError, match="Set colour_by= to one of: lab, treatment, age"):
        why.plot(colour_by="sex")


def test_numeric_columns_are_named_and_identifiers_are_not():
    x, sheet = switched(0, -1)
    order = sheet.sort_values("treatment").index
    drug = (sheet.loc[order, "treatment"] == "drug").to_numpy()
    numbers = {
        "dose": drug * 5 + np.linspace(0, 1, 200),
        "row": np.arange(200),
        "run_id": np.arange(200) ** 2,
    }
    sheet = pd.DataFrame(numbers | {"tube": [f"t{i}" for i in range(200)], "blank": None, "one": 1.0}, order)
    found = run("regnet", x).explain("x", "y", sheet).conditions
    assert found["column"].tolist() == ["dose", "dose"]
    assert sorted(value.split()[0] for value in found["value"]) == ["<=", ">"]


def test_the_original_sheet_fits_a_network_of_averaged_replicates():
    x, sheet = switched(0, -1, n_samples=100)
    twice = [f"{name}_{copy}" for name in x.index for copy in "ab"]
    x, sheet = (
        table.loc[table.index.repeat(2)].set_axis(twice) for table in (x, sheet.assign(unit=sheet.index))
    )
    network = run("dbomm", x, samples=sheet, replicates="unit")
    stored = network.explain("x", "y").conditions
    assert stored["column"][0] == "treatment"
    pd.testing.assert_frame_equal(network.explain("x", "y", sheet).conditions, stored)


@pytest.mark.parametrize("method", METHODS)
def test_a_mixture_predicts_a_curve_and_either_gene(method):
    rng = np.random.default_rng(0)
    a = rng.uniform(-2, 2, 400)
    x = independent(400, 3, 0).assign(
        a=a + 10, b=5 * np.abs(a) + rng.normal(0, 0.4, 400), c=3 * a + rng.normal(0, 0.2, 400)
    )
    network = run(method, x, transform="none")
    assert network.explain("a", "b").predict([8.5, 11, 11.5]).tolist() == pytest.approx(
        [7.5, 5, 7.5], abs=0.4
    )
    why = network.explain("a", "c")
    back = why.predict(pd.DataFrame({"c": [3, np.nan]}, ["new", "gap"]))
    assert (back.name, back["new"], np.isnan(back["gap"])) == ("a", pytest.approx(11, abs=0.1), True)
    with pytest.raises(lg.InputError, match="must be a or c"):
        why.predict([1], given="b")


def test_a_series_that_goes_by_a_symbol_predicts_the_other_gene():
    x = related(60, 6, 0)
    why = run("dbomm", x, names={"g003": "ALPHA", "g004": "BETA"}).explain("ALPHA", "BETA")
    pd.testing.assert_series_equal(why.predict(x["g004"].rename("BETA")), why.predict(x["g004"]))


def test_impossible_pairs_are_refused():
    x = related(60, 6, 0)
    x.iloc[:30, 0] = x.iloc[30:, 1] = np.nan
    network = run("dbomm", x)
    for genes, message in [
        (("g002", "g002"), "two different"),
        (("x002", "g003"), "no gene x002"),
        (("g000", "g001"), "both observed in 0"),
    ]:
        with pytest.raises(lg.InputError, match=message):
            network.explain(*genes)


def test_the_commands_print_and_write(tmp_path):
    x, sheet = switched(0, -1)
    run("regnet", x).save(tmp_path / "out")
    sheet.to_csv(tmp_path / "sheet.csv")

    def call(command, *arguments):
        return (
            CliRunner()
            .invoke(app, [command, *map(str, (tmp_path / "out", *arguments))], catch_exceptions=False)
            .output
        )

    given = ("--samples", tmp_path / "sheet.csv")
    assert "treatment" in call("explain", "x", "y", *given, "-o", tmp_path / "why", "--figure-format", "svg")
    assert pd.read_csv(tmp_path / "why/membership.tsv", sep="\t")["sample"].tolist() == x.index.tolist()
    assert "treatment = drug" in (tmp_path / "why/scatter.svg").read_text()
    assert "give --force" in call("explain", "x", "y", "-o", tmp_path / "why")
    assert "drug" in call("conditions", *given, "-o", tmp_path / "all.tsv")
    assert set(pd.read_csv(tmp_path / "all.tsv", sep="\t")["value"]) == {"drug", "control"}
    assert "no sample sheet" in call("conditions")
    call("report", *given, "--force")
    assert "treatment = drug" in (tmp_path / "out/report.html").read_text()
    assert "marker <= " in call("tree", "y", "--figure", tmp_path / "tree.svg")
    assert ">marker<" in (tmp_path / "tree.svg").read_text()
