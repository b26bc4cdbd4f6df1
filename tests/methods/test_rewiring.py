import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import localgrn as lg
from localgrn.cli.app import app
from made_up import MARGINALS, by_pair, edge, independent, related, two_groups

SLOPES = {"gained": (0, 1), "lost": (1, 0), "reversed": (1, -1), "stronger": (0.6, 6), "weaker": (6, 0.6)}


def rewire(x, sheet, by="group", **options):
    return lg.rewiring(x, samples=sheet, by=by, progress=False, **options)


def planted(seed=0):
    """The gene `tf` has a target for each change, and three that stay."""
    x, sheet, b = two_groups(seed, (120, 100))
    x = x.rename(columns={"g000": "tf"})
    for gene, (name, slopes) in zip(
        x.columns[1:], (SLOPES | {f"same{i}": (1, 1) for i in range(3)}).items(), strict=False
    ):
        x[name] = np.where(b, slopes[1], slopes[0]) * x["tf"] + x.pop(gene)
    return x, sheet, b


def test_each_change_is_named_with_both_groups_lines():
    x, sheet, b = planted()
    edges = rewire(x, sheet, regulators=["tf"]).edges.set_index("target")
    assert edges["change"].to_dict() == {name: name for name in SLOPES}
    for name, side in (("a", x[~b]), ("b", x[b])):
        expected = side["tf"].corr(side["lost"]), np.polyfit(side["tf"], side["lost"], 1)[0], len(side)
        assert edges.loc["lost", [f"r_{name}", f"slope_{name}", f"n_{name}"]].tolist() == pytest.approx(
            expected
        )
    assert edge(rewire(x, sheet, reference="B"), "tf", "gained")["change"] == "lost"
    assert edge(rewire(x, sheet.replace("b", "WT")), "tf", "gained")["change"] == "lost"


@pytest.mark.parametrize("kind", MARGINALS)
def test_means_and_spreads_alone_are_not_rewiring(kind):
    found = []
    for seed in range(30):
        rng, (_, sheet, b) = np.random.default_rng(seed), two_groups(seed, (70, 30))
        x = related(100, 40, seed, kind)
        x[b] = x[b] * rng.lognormal(0, 1, 40) + rng.normal(0, 3, 40)
        found.append(len(rewire(x, sheet, transform="none").edges))
    assert sum(map(bool, found)) <= 4


def test_gaps_in_one_group_and_shared_strays_are_not_rewiring():
    found = 0
    for seed in range(10):
        rng, (x, sheet, b) = np.random.default_rng(seed), two_groups(seed)
        x.iloc[:, 1:8] += 2 * x.iloc[:, [0]].to_numpy()
        x.iloc[np.flatnonzero(b)[:2], 10:14] += 12
        x.iloc[:, :4] = x.iloc[:, :4].mask(b[:, None] & (rng.random((150, 4)) < 0.4))
        found += len(rewire(x, sheet).edges)
    assert found <= 2


def test_many_groups_name_the_one_that_differs():
    x = independent(245, 20, 0)
    sheet = pd.DataFrame({"group": [*np.repeat(list("abcd"), 60), "rare", "rare", None, None, None]})
    x["g001"] += 1.5 * x["g000"] * (sheet["group"] == "c")
    network = rewire(x, sheet)
    assert network.edges[["source", "target", "change", "group"]].to_numpy().tolist() == [
        ["g000", "g001", "gained", "c"]
    ]
    assert "fewer than 6 samples: rare" in network.summary
    why = network.explain("g001", "g000")
    assert (why.pattern, why.contexts["sign"].tolist(), (why.membership == 0).sum()) == (
        "gained",
        [0, 0, 1, 0],
        5,
    )
    assert why.assign(x, sheet).tolist() == why.membership.tolist()


def test_an_amount_is_tested_for_a_trend_and_its_effect_on_the_means_is_not():
    dose = np.random.default_rng(0).exponential(size=300)
    x = independent(300, 20, 0)
    x.iloc[:, 10:] += 4 * dose[:, None]
    x["g001"] += x["g000"] * dose
    network = rewire(x, pd.DataFrame({"dose": dose}), "dose")
    assert network.edges[["source", "target", "group"]].to_numpy().tolist() == [["g000", "g001", "high"]]
    assert network.edges.loc[0, "r_low"] < network.edges.loc[0, "r_middle"] < network.edges.loc[0, "r_high"]
    why = network.explain("g000", "g001")
    assert why.assign(x, pd.DataFrame({"dose": dose})).tolist() == why.membership.tolist()


@pytest.mark.parametrize("adjust", ["group", "batch", "donor"])
def test_adjusting_leaves_the_null_able_to_shuffle(adjust):
    x, sheet, _ = planted()
    sheet = sheet.assign(batch=np.arange(220) % 3, donor=sheet["group"] + (np.arange(220) % 10).astype(str))
    assert {"gained", "lost", "reversed"} <= set(
        rewire(x, sheet, regulators=["tf"], adjust=adjust).edges["target"]
    )


def test_regulators_rank_by_the_share_of_their_regulon():
    x, sheet, b = two_groups(0, (120, 100), 43)
    regulators = list(x.columns[:3])
    for regulator, start, size, changed in zip(regulators, (3, 13, 42), (10, 29, 1), (8, 9, 1), strict=True):
        for place in range(size):
            x.iloc[:, start + place] += 1.5 * x[regulator] * (b | (place >= changed))
    table = rewire(x, sheet, regulators=regulators, fdr=0.01).rewired_regulators()
    assert table.iloc[0, :3].tolist() == ["g000", 8, 10]
    assert table.set_index("regulator")["gained"].to_dict() == {"g000": 8, "g001": 9, "g002": 1}


@settings(max_examples=5, deadline=None)
@given(st.integers(0, 1000))
def test_order_and_threads_change_nothing(seed):
    x, sheet, _ = planted(seed % 3)
    x, sheet = x.rename(index="s{}".format), sheet.rename(index="s{}".format)
    mixed = x.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    pd.testing.assert_frame_equal(
        by_pair(rewire(x, sheet, threads=1)), by_pair(rewire(mixed, sheet, threads=2))
    )


def test_a_stored_result_is_cut_exported_and_explained_in_the_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, sheet, _ = planted()
    x.rename(index="s{}".format).T.to_csv("x.csv")
    sheet.rename(index="s{}".format).to_csv("sheet.csv", index_label="sample")

    def call(line):
        return CliRunner().invoke(app, line.split(), catch_exceptions=False).output

    assert "Changes: " in call("rewiring x.csv --samples sheet.csv --by group -o out")
    assert "(reversed): r is 0.7" in call("explain out tf reversed")
    assert "(unclear)" in call("explain out tf same0")
    call("cut out --genes reversed --top 1 -o few")
    call("export few -o few.graphml")
    assert ">reversed<" in (tmp_path / "few.graphml").read_text()
    assert "regulon" in call("rewired-regulators out")
    assert "cannot be tested for that again" in call("conditions out")


def test_columns_that_cannot_be_compared_name_the_cure():
    x, sheet, _ = planted()
    sheet = sheet.assign(one="a", tube=[f"t{i}" for i in range(220)], dose=np.linspace(0, 1, 220))
    for options, words in [
        ({"by": "absent"}, "Set by= to one of: group"),
        ({"by": "one"}, "two groups of at least 6 samples, and one has a"),
        ({"by": "tube"}, "column with larger groups"),
        ({"reference": "c"}, "name one of: a, b"),
        ({"by": "dose", "reference": "1"}, "low end is the reference"),
    ]:
        with pytest.raises(lg.InputError, match=words):
            rewire(x, sheet, **options)
    with pytest.raises(lg.InputError, match="Give it with samples="):
        rewire(x, None)
    with pytest.raises(lg.InputError, match="Give a result of"):
        lg.dbomm(x, progress=False).rewired_regulators()
