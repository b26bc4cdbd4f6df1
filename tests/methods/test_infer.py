import numpy as np
import pandas as pd
import pytest
from numba import njit

import localgrn as lg
import slow_twins
from localgrn.core.dataset import Views
from localgrn.kernels.simd import aligned_zeros
from localgrn.kernels.standard import standardise
from localgrn.methods.ensemble import method as ensemble
from localgrn.methods.regnet import forward, subsamples
from localgrn.methods.regnet.splitting import tabulate
from made_up import MARGINALS, edge, frame, independent, prepare, related, switched


def precision_of(network, simulation):
    return lg.evaluate(network, simulation.truth, directed=True).average_precision


def test_forward_selection_agrees_with_its_slow_twin():
    values = related(60, 21, 0).to_numpy().T
    x, y = values[:20], values[20]
    expected = []
    for _ in range(forward.STEPS):
        errors = {
            gene: np.linalg.lstsq(np.vstack([np.ones(60), x[[*expected, gene]]]).T, y)[1][0]
            for gene in range(1, 20)
            if gene not in expected
        }
        expected.append(min(errors, key=errors.get))
    table = tabulate(x, np.zeros(x.shape, np.int32))
    table.scaled[:] /= np.sqrt(60)
    picks, shares = np.zeros(20, np.int32), np.zeros(20)
    work = aligned_zeros((forward.STEPS + 2, 32), np.float32)
    assert njit(lambda *a: forward.select_forward(*a))(table, y, np.arange(60), 0, work, picks, shares) == 5
    assert picks[:5].tolist() == expected
    assert shares[:5].prod() == pytest.approx(min(errors.values()) / (60 * y.var()), rel=1e-4)


def test_slope_credit_is_that_of_the_tree_on_each_subsample():

    data = prepare(related(50, 10, 1))
    values, sources = standardise(data.values).astype(np.float32), np.arange(10)
    rounds = subsamples.draw_rounds(data, sources, 6, 0)
    assert (rounds.appearances(10) == 2).all()
    expected = np.zeros(10)
    for samples, group in zip(*rounds, strict=True):
        group = group[(group >= 0) & (group != 9)]
        x, y = values[group][:, samples].T.astype(float), values[9, samples].astype(float)
        for _, rows, model in slow_twins.model_tree(x, y, paper=False):
            expected[group] += len(rows) / len(samples) * model[1:] ** 2 / 2
    credit = subsamples.Subsampler(Views(values, values), sources, rounds).credit(np.array([9]), values[9:])
    np.testing.assert_allclose(credit[subsamples.SLOPES, 0], expected, atol=1e-6)


@pytest.mark.parametrize("hubs", [True, False])
def test_infer_outranks_its_parts_and_points_the_right_way(hubs):
    simulation = lg.simulate(60, 120, hubs=hubs, seed=11)
    network = lg.infer(simulation.expression, progress=False)
    alone = [
        precision_of(method(simulation.expression, progress=False), simulation)
        for method in (lg.regnet, lg.dbomm)
    ]
    assert network.directed
    assert precision_of(network, simulation) > 1.3 * max(alone)
    known = network.edges.merge(
        simulation.truth.rename(columns={"regulator": "source"}), on=["source", "target"]
    )
    assert (known["sign_x"] == known["sign_y"]).mean() > 0.9
    assert known["stability"].median() > 2 * network.cut(direct=False).edges["stability"].median()
    assert network.edges["q_value"].max() <= 0.05
    assert network.edges["score"].is_monotonic_decreasing


def test_competition_shows_direction_without_hubs(monkeypatch):
    simulation = lg.simulate(80, 200, hubs=False, n_regulators=80, seed=12)
    full = precision_of(lg.infer(simulation.expression, progress=False), simulation)
    monkeypatch.setattr(ensemble, "WINNING_FACTOR", 1)
    monkeypatch.setattr(ensemble, "WHITENED_FACTOR", 1)
    assert full > 1.2 * precision_of(lg.infer(simulation.expression, progress=False), simulation)


def test_a_faulty_sample_does_not_take_over_the_ranking():
    simulation = lg.simulate(80, 100, seed=13)
    spoilt = simulation.expression.copy()
    spoilt.iloc[0] += np.random.default_rng(0).normal(0, 6, 80)
    clean, faulty = (
        precision_of(lg.infer(x, progress=False), simulation) for x in (simulation.expression, spoilt)
    )
    assert faulty > 0.8 * clean


def test_infer_rarely_reports_independent_genes():
    runs = [
        len(lg.infer(independent(40, 12, seed, kind), seed=seed, progress=False).edges) > 0
        for kind in MARGINALS
        for seed in range(12)
    ]
    assert sum(runs) <= 7  # Of 60. A rate of 5% stays under this 99 times in 100.


def test_infer_gives_a_flipping_edge_its_rule():
    row = edge(lg.infer(switched(0, -1)[0], progress=False), "x", "y")
    assert row["pattern"] == "reversing"
    assert "marker" in row["context"]


def knockout_screen(seed):
    """Gene i acts on gene i + 1 for even i. Each sample knocks out one gene."""
    values = np.random.default_rng(seed).normal(5, 0.1, (60, 60))
    values[np.arange(60), np.arange(60)] = 0
    values[np.arange(0, 60, 2), np.arange(1, 60, 2)] += np.resize([-2, 2], 30)
    x = frame(values)
    return x, pd.DataFrame({"strain": x.columns, "day": "monday"})


def test_knockouts_show_direction():
    x, sheet = knockout_screen(0)
    network = lg.infer(x, samples=sheet, progress=False)
    top = network.edges.head(30).sort_values("source")
    assert top["source"].tolist() == list(x.columns[::2])
    assert top["target"].tolist() == list(x.columns[1::2])
    assert top["sign"].tolist() == [1, -1] * 15
    assert "column strain" in network.summary
    assert len(lg.infer(x, samples=sheet, perturbed="none", progress=False).edges) < 10
    with pytest.raises(lg.InputError, match="day names no gene"):
        lg.infer(x, samples=sheet, perturbed="day")


def test_unnamed_knockouts_still_lead_the_ranking():
    x, _ = knockout_screen(1)
    top = lg.infer(x, keep_all=True, progress=False).edges.head(30)
    true = set(zip(x.columns[::2], x.columns[1::2], strict=True))
    assert len(true & set(zip(top["source"], top["target"], strict=True))) >= 20


def test_a_column_of_gene_names_alone_is_not_taken_for_knockouts():
    x = related(60, 60, 0)
    assert "perturbed" not in lg.infer(x, samples=pd.DataFrame({"note": x.columns}), progress=False).summary


def test_knockouts_without_effect_give_no_edge():
    x = independent(60, 60, 3)
    assert lg.infer(x, samples=pd.DataFrame({"knockout": x.columns}), progress=False).edges.empty


@pytest.mark.parametrize("n_controls", [0, 10])
def test_heavy_tailed_noise_is_not_taken_for_responses(n_controls):
    counts = []
    for seed in range(10):
        x = frame(np.random.default_rng(seed).standard_t(3, (60 + n_controls, 60)))
        sheet = pd.DataFrame({"knockout": [*x.columns, *[None] * n_controls]})
        counts.append(len(lg.infer(x, samples=sheet, direct=False, progress=False).edges))
    assert np.count_nonzero(counts) <= 2


@pytest.mark.parametrize("labels", [[0, 1], [1, 2, 3], ["0", "1", "1"]])
def test_group_numbers_are_not_taken_for_entrez_ids(labels):
    x = related(60, 30, 0).set_axis([str(number) for number in range(1, 31)], axis=1)
    network = lg.infer(x, samples=pd.DataFrame({"knockout": np.resize(labels, 60)}), progress=False)
    pd.testing.assert_frame_equal(network.edges, lg.infer(x, progress=False).edges)


def test_entrez_ids_that_stand_out_in_their_own_samples_are_knockouts():
    x = knockout_screen(0)[0].set_axis([str(number) for number in range(1, 61)], axis=1)
    network = lg.infer(x, samples=pd.DataFrame({"knockout": range(1, 61)}), progress=False)
    assert "Used the 60 perturbed genes" in network.summary
    assert set(network.edges.head(30)["direction"]) == {"known"}


def test_subsamples_cover_cells_that_agree_on_the_first_genes():
    values = np.random.default_rng(0).normal(size=(5000, 70))
    values[:, :64] = np.random.default_rng(1).random((5000, 64)) < 0.01
    data = prepare(frame(values), transform="none")
    assert len(np.unique(subsamples.draw_rounds(data, data.sources, 48, 0).samples)) > 4990


def test_regnet_rounds_outrank_one_tree():
    simulation = lg.simulate(60, 80, seed=5)
    many, one = (
        lg.evaluate(lg.regnet(simulation.expression, rounds=rounds, progress=False), simulation.truth)
        for rounds in (30, None)
    )
    assert many.average_precision > one.average_precision
    assert many.n_correct > 10
    assert len(lg.regnet(simulation.expression, rounds=5, progress=False).edges) > 10
    with pytest.raises(lg.InputError, match="rounds= or paper=True"):
        lg.regnet(simulation.expression, rounds=3, paper=True)


def test_the_report_describes_the_score_of_rounds(tmp_path):
    lg.regnet(related(40, 8, 0), rounds=6, progress=False).report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "over 6 model trees for each gene" in page
    assert "Kendall" not in page


@pytest.mark.parametrize(
    "method", [lg.infer, lg.regnet, lg.dbomm, lambda x, **k: lg.regnet(x, rounds=2, **k)]
)
@pytest.mark.parametrize(("n_samples", "regulators"), [(5, None), (40, None), (40, ["g000"])])
def test_the_smallest_inputs_work(method, n_samples, regulators):
    x = independent(n_samples, 2, 0)
    x["g001"] += 5 * x["g000"]
    edges = method(x, regulators=regulators, progress=False).edges
    assert len(edges) > 0 or n_samples == 5
    assert regulators is None or set(edges["source"]) == {"g000"}
