import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from made_up import edge, independent, switched, two_groups

METHODS = ["regnet", "dbomm"]
SHAPES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "uniform": lambda rng, shape: rng.uniform(-1.7, 1.7, shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "bimodal": lambda rng, shape: rng.normal(0, 0.3, shape) + 2 * (rng.random(shape) < 0.4),
    "heavy": lambda rng, shape: rng.standard_t(3, shape) / 1.5,
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_samples", [40, 400])
@pytest.mark.parametrize(("inputs", "noise"), [(shape, "normal") for shape in SHAPES] + [("normal", "heavy")])
def test_linear_edges_are_called_global(method, n_samples, inputs, noise):
    rng, shape = np.random.default_rng(0), (n_samples, 40)
    x = SHAPES[inputs](rng, shape)
    y = x * rng.choice([-1, 1], 40) + SHAPES[noise](rng, shape) * rng.uniform(0.1, 0.8, 40)
    z = y + rng.normal(0, 0.3, shape)  # A relative of y, on which trees like to split.
    edges = getattr(lg, method)(pd.DataFrame(np.hstack([x, y, z])) - 5, progress=False).edges
    assert len(edges) >= 50
    assert edges["pattern"].isin(["local", "reversing"]).mean() <= 0.02
    assert (edges["pattern"] == "global").mean() >= 0.8
    assert (edges["n_samples"][edges["pattern"] == "global"] == n_samples).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("untreated_slope", "pattern", "n_samples"), [(0, "local", 100), (-1, "reversing", 200)]
)
def test_switched_edges_get_their_pattern(method, untreated_slope, pattern, n_samples):
    rows = [
        edge(getattr(lg, method)(switched(seed, untreated_slope)[0], progress=False), "x", "y")
        for seed in range(20)
    ]
    right = [row for row in rows if row["pattern"] == pattern and abs(row["n_samples"] - n_samples) <= 30]
    assert len(right) >= 18


def test_a_group_is_named_by_its_marker_and_the_summary_counts_what_correlation_misses():
    x, _ = switched(0, -1)
    network = lg.regnet(x, progress=False)
    row = edge(network, "x", "y")
    assert re.fullmatch(
        r"\w+ (in|outside) group 1 \((high|low) marker\); \w+ (in|outside) group 1 .*", row["context"]
    )
    assert row["pearson_r"] == pytest.approx(x["x"].corr(x["y"]))
    assert f"would have missed {(network.edges['pearson_r'].abs() < 0.3).sum()} " in network.summary


def explained(x, sheet=None, method="dbomm", **options):
    return getattr(lg, method)(x, samples=sheet, transform="none", progress=False, **options).explain(
        "x", "y"
    )


def artefact(kind, seed):
    x, sheet, b = two_groups(seed)
    u, e = x.pop("g000").to_numpy(), x.pop("g001").to_numpy()
    strays = 8 * (np.cumsum(b) <= 4) * b
    source, target = {
        "means": (u + 3 * b, 0.7 * u + 0.7 * e - 2 * b),
        "spreads": (u * (1 + 3 * b), (0.7 * u + 0.7 * e) / (1 + 3 * b)),
        "narrow range": (u * np.where(b, 0.1, 1), u * np.where(b, 0.1, 1) + 0.4 * e),
        "floor": (u - 3 * b, np.maximum(u - 3 * b, -1.5) + 0.3 * e),
        "saturation": (u + 3 * b, np.tanh(u + 3 * b) + 0.15 * e),
        "strays": (u + strays, e + strays),
    }[kind]
    return x.assign(x=source, y=target, proxy=source + x["g002"] / 4), sheet


@pytest.mark.parametrize("kind", ["means", "spreads", "narrow range", "floor", "saturation", "strays"])
def test_artefacts_are_no_context(kind):
    patterns = [explained(*artefact(kind, seed), "regnet").pattern for seed in range(20)]
    assert sum(pattern in ("local", "reversing") for pattern in patterns) <= 2
    assert kind != "strays" or "global" not in patterns


@pytest.mark.parametrize("named", [True, False])
def test_two_clusters_without_a_slope_are_only_a_difference(named):
    for seed in range(10):
        x, sheet, b = two_groups(seed)
        why = explained(
            x.assign(x=x["g000"] + 6 * b, y=x["g001"] - 6 * b).iloc[:, 2:], sheet if named else None
        )
        assert (why.pattern, sorted(why.contexts["size"]), why.contexts["sign"].tolist()) == (
            "between",
            [60, 90],
            [0, 0],
        )
        assert ("groups of group" in why.context) == named


def test_a_slope_against_the_clusters_is_said():
    x, sheet, b = two_groups(0)
    why = explained(x.assign(x=x["g000"] + 8 * b, y=8 * b - x["g000"] + x["g001"] / 2).iloc[:, 2:], sheet)
    assert why.context == "positive only between the groups of group; negative inside them"
    assert why.contexts["sign"].tolist() == [-1, -1]


def test_a_cluster_that_runs_against_the_rest_is_not_global():
    x, _, b = two_groups(0)
    y = np.where(b, 8 - x["g000"], x["g000"]) + x["g001"] / 2
    assert explained(x.assign(x=x["g000"] + 8 * b, y=y).iloc[:, 2:]).pattern in ("unclear", "reversing")


def test_two_clusters_with_opposite_slopes_need_no_marker():
    x, _, b = two_groups(0)
    why = explained(
        x.assign(x=x["g000"], y=np.where(b, 7 - x["g000"], x["g000"]) + x["g001"] / 5).iloc[:, 2:]
    )
    assert why.context == "positive in one cluster; negative in the other cluster"
    assert (why.membership == 2).tolist() == b.tolist()


def test_a_column_that_mixes_clusters_is_not_named():
    for seed in range(10):
        x, sheet, b = two_groups(seed, (120, 40))
        sheet["site"] = np.where(b | (np.arange(160) % 2 == 0), "mixed", "pure")
        assert (
            explained(x.assign(x=x["g000"] + 4 * b, y=x["g001"] + 4 * b).iloc[:, 2:], sheet).pattern
            != "local"
        )


def test_a_few_samples_cannot_tell():
    x = independent(15, 2, 0)
    why = explained(x.assign(x=x["g000"] * 2, y=x["g000"] + x["g001"] / 9).iloc[:, 2:])
    assert (why.pattern, why.context) == ("unclear", "too few samples to tell")


def test_two_crossing_lines_need_no_marker_but_a_fan_is_not_two_lines():
    crossing = [explained(switched(seed, -1)[0].drop(columns="marker")) for seed in range(10)]
    assert (
        sum(why.context.endswith("on the other line") and why.pattern == "reversing" for why in crossing) >= 9
    )
    half_flat = [explained(switched(seed, 0)[0].drop(columns="marker")).pattern for seed in range(10)]
    assert half_flat.count("global") <= 3
    for seed in range(10):
        x = independent(400, 2, seed).set_axis(["x", "e"], axis=1)
        assert explained(x.assign(y=x["x"] * (1 + x.pop("e")))).pattern not in ("local", "reversing")


def test_the_sheet_is_named_before_a_marker_and_a_group_is_described_once():
    x, sheet = switched(0, 0)
    network = lg.regnet(
        x.assign(y2=2 * x["y"] + x["g000"] / 2), samples=sheet, regulators=["x"], progress=False
    )
    assert network.edges["context"].tolist() == ["positive in treatment = drug"] * 2
    assert network.edges["context_q_value"].max() < 1e-10
    (row,) = network.groupings().to_dict("records")
    assert (row["grouping"], row["size"], row["only_outside"], row["markers"]) == (
        "treatment = control",
        100,
        2,
        "low marker",
    )
    assert row["samples"].split(", ") == sheet.index[sheet["treatment"] == "control"].tolist()


def test_unaveraged_replicates_make_no_contexts():
    called = 0
    for seed in range(8):
        x, sheet, _ = two_groups(seed, (20, 20), 120)
        x.iloc[:, 60:] += 0.8 * x.iloc[:, :60].to_numpy()
        x, sheet = (table.loc[table.index.repeat(4)].reset_index(drop=True) for table in (x, sheet))
        called += len(
            lg.dbomm(x + independent(160, 120, seed) / 5, samples=sheet, progress=False).conditions()
        )
    assert called <= 1


def test_an_old_results_patterns_are_said_to_be_untested_until_it_is_cut():
    network = lg.load(Path(__file__).parents[1] / "network/format-1")
    assert "without a test" in network.summary
    tested = network.cut()
    assert "without a test" not in tested.summary
    assert [network.explain(*pair).pattern for pair in tested.edges.iloc[:, :2].to_numpy()] == tested.edges[
        "pattern"
    ].tolist()


def test_the_leukaemia_pairs_get_their_known_answers(shared):
    folder = shared / "data/leukaemia"
    x = lg.read_expression(folder / "expression.tsv.xz", genes_in="columns")
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t").drop(columns="sample")
    network = lg.infer(x, samples=sheet, progress=False)
    assert network.explain("MEF2C", "RBBP4").context == "positive in lineage = B; negative in lineage = T"
    assert network.explain("YBX3", "CD3D").context == "only a difference between the groups of lineage"
    assert network.explain("MEF2D", "CD3D").pattern == "between"
    assert set(network.conditions()["column"]) == {"lineage"}
