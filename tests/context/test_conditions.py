import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact, hypergeom

import localgrn as lg
from localgrn.kernels.hypergeometric import log_upper_tail
from made_up import switched
from made_up_cells import REGULATORS, cells


@given(st.lists(st.integers(0, 3000), min_size=4, max_size=4).filter(any))
def test_the_tail_is_the_hypergeometric_one(table):
    both, group, marked, total = table[0], table[0] + table[1], table[0] + table[2], sum(table)
    expected = hypergeom.logsf(both - 1, total, marked, group)
    assert log_upper_tail(*np.array([[both], [group], [marked], [total]]))[0] == pytest.approx(
        expected, abs=1e-6
    )


def test_one_columns_q_values_are_fishers_with_benjamini_hochberg():
    x, sheet = switched(0, -1)
    labs = sheet["lab"].mask((sheet["treatment"] == "drug") & (sheet["age"] > 35), "a").to_frame()
    why = lg.regnet(x, progress=False).explain("x", "y", labs)
    tests = [(context, lab) for context in (1, 2) for lab in "abc"]
    p = [
        fisher_exact(pd.crosstab(why.membership == c, labs["lab"] == lab), "greater").pvalue
        for c, lab in tests
    ]
    expected = {test: q for test, q in zip(tests, false_discovery_control(p), strict=True) if q <= 0.05}
    assert len(expected) >= 2
    assert why.conditions.set_index(["context", "value"])["q_value"].to_dict() == pytest.approx(expected)


def two_switches():
    (first, sheet), (second, other) = switched(0, -1), switched(1, 0, n_noise=0)
    return first.join(second.add_suffix("2")), sheet.assign(
        diet=other["treatment"].map({"drug": "rich", "control": "poor"})
    )


@pytest.mark.parametrize("method", ["regnet", "dbomm", "mi"])
def test_each_value_gets_its_own_edges(method):
    x, sheet = two_switches()
    network = (
        lg.baseline(x, method, progress=False) if method == "mi" else getattr(lg, method)(x, progress=False)
    )
    table = network.conditions(sheet)
    found = {(row.value, *sorted([row.source, row.target]), row.sign) for row in table.itertuples()}
    assert found >= {("drug", "x", "y", 1), ("control", "x", "y", -1), ("rich", "x2", "y2", 1)}
    assert ("poor", "x2", "y2", 1) not in found
    assert set(table["column"]) == {"treatment", "diet"}


def test_shuffled_sheets_give_the_network_no_conditions():
    x, sheet = two_switches()
    network, rng = lg.dbomm(x, progress=False), np.random.default_rng(0)
    tables = [network.conditions(sheet.iloc[rng.permutation(200)].set_axis(sheet.index)) for _ in range(60)]
    assert sum(table.empty for table in tables) >= 55
    assert tables[0].columns.tolist() == network.conditions(sheet).columns.tolist()


def test_a_row_has_both_sides_lines_and_agrees_with_its_edge():
    x, sheet = switched(0, 0)
    network, drug = lg.dbomm(x, samples=sheet, regulators=["x"], progress=False), sheet["treatment"] == "drug"
    (row,) = network.conditions().itertuples()
    assert (row.value, row.pattern, row.sign, row.n_inside, row.n_outside) == ("drug", "local", 1, 100, 100)
    for side, r, slope in (
        (x[drug], row.r_inside, row.slope_inside),
        (x[~drug], row.r_outside, row.slope_outside),
    ):
        assert (r, slope) == pytest.approx(
            (side["x"].corr(side["y"]), np.polyfit(side["x"], side["y"], 1)[0])
        )
    assert row.q_value >= network.edges["context_q_value"][0]


def test_an_adjusted_batch_makes_no_condition():
    x, sheet = switched(0, 0)
    shift = 5 * ((sheet["lab"] == "a") & (sheet["treatment"] == "control"))
    sheet["batch"] = np.where(shift, "odd", "usual")
    table = lg.dbomm(
        x.assign(x=x["x"] + shift, y=x["y"] + shift), samples=sheet, adjust="batch", progress=False
    ).conditions()
    assert set(table["value"]) & {"odd", "control"} == set()
    assert "drug" in set(table["value"])


def test_another_sheet_need_not_repeat_the_cells_donors_or_times():
    """G0 follows TF0 in two of the three treated donors, and G1 follows TF1 in all three."""
    donors = np.arange(3000) % 6

    def change(levels, rng):
        levels.loc[np.isin(donors, [0, 2]), "G0"] = levels["TF0"]
        levels.loc[donors % 2 == 0, "G1"] = levels["TF1"]

    x = cells(len(donors), n_genes=40, change=change)
    sheet = pd.DataFrame({"donor": donors, "arm": np.where(donors % 2, "control", "treated")}, x.index)
    options = {"regulators": REGULATORS, "progress": False}
    found = lg.infer(x, samples=sheet, **options).conditions(sheet[["arm"]])
    assert found.query("column == 'arm'")["target"].tolist() == ["G1"]
    along = sheet.assign(pseudotime=np.linspace(0, 1, len(x)))
    found = lg.infer(x, samples=along, time="pseudotime", **options).conditions(sheet)
    assert "G1" in found.query("column == 'arm'")["target"].tolist()


@pytest.mark.parametrize("spreads", [False, True])
def test_real_residuals_dealt_out_anew_are_not_rewired(shared, spreads):
    folder = shared / "data/leukaemia"
    x = lg.read_expression(folder / "expression.tsv.xz", genes_in="columns").reset_index(drop=True)
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t").drop(columns="sample")
    groups = x.groupby(sheet["lineage"])
    means, scales = groups.transform("mean"), groups.transform("std") if spreads else 1
    null = means + ((x - means) / scales).sample(frac=1, random_state=0).to_numpy() * scales
    options = {"samples": sheet, "regulators": folder / "regulators.txt", "progress": False}
    assert len(lg.dbomm(null, **options).conditions()) <= 2
    assert len(lg.rewiring(null, by="lineage", **options).edges) <= 2
