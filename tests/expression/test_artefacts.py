import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import localgrn as lg
from localgrn.cli.app import app
from localgrn.kernels.keyed_random import keys_of
from localgrn.prepare.blocks import View
from localgrn.prepare.nulls import ShuffleReplicates
from localgrn.prepare.recovery import recover_counts
from made_up import prepare
from processed import ARTEFACTS, BULK_FORMS, CELL_FORMS, reads

MADE = lg.simulate(100, 100)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("number", "name"), list(enumerate(ARTEFACTS)))
def test_independent_genes_give_about_no_edge(number, name):
    method = (lg.infer, lg.dbomm, lg.regnet)[number % 3]
    assert len(method(ARTEFACTS[name](np.random.default_rng(number), 1), progress=False).edges) <= 2


@pytest.mark.parametrize("method", [lg.infer, lg.dbomm, lg.regnet])
def test_the_genes_of_a_small_panel_do_not_repress_each_other(rng, method):
    """They make up the depth between them, so in cells of one depth more of one is less of another."""
    assert len(method(ARTEFACTS["raw cells, 40 genes"](rng, 5), progress=False).edges) <= 2


@pytest.mark.parametrize(
    "form", ["voom", "log2(count + 1)", "CPM", "normalised cells", "log1p cells", "scaled cells"]
)
def test_counts_are_recovered(rng, form):
    counts = reads(rng, 400, 200, (0.05, 5) if form in CELL_FORMS else (0.05, 500))
    recovered = recover_counts(View.of((BULK_FORMS | CELL_FORMS)[form](counts).T)).view.dense().T
    assert (recovered == counts)[counts < 50].mean() > 0.97


@pytest.mark.parametrize("digits", [0, 1, 3])
def test_rounded_or_floored_values_are_not_taken_for_counts(rng, digits):
    logs = rng.normal(0, 1, (200, 60)) + rng.uniform(0, 8, (200, 1))
    for values in (logs, np.maximum(logs, 2), np.exp2(logs), logs - logs.mean(axis=1, keepdims=True)):
        assert recover_counts(View.of(values.round(digits))) is None


@given(st.integers(0, 99), st.floats(0, 4), st.floats(0.01, 3), st.booleans(), st.sampled_from([2, 9]))
def test_no_range_of_smooth_values_is_taken_for_counts(seed, start, width, floored, digits):
    values = np.random.default_rng(seed).uniform(start, start + width, (50, 40))
    values = np.maximum(values, start + width / 4) if floored else values
    assert recover_counts(View.of(values.round(digits))) is None


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda row, x: 0 * row, "the same value"),
        (lambda row, x: np.exp2(row), "on another scale"),
        (lambda row, x: row - 5, "far below"),
        (lambda row, x: row[::-1], "unrelated"),
        (lambda row, x: row * np.nan, "no values"),
        (lambda row, x: x.iloc[1].to_numpy(), "a copy of S002"),
    ],
)
def test_a_bad_sample_is_named_and_leaves_no_trace(fault, reason):
    x = MADE.expression.rename(index={"S001": "bad"})
    x.loc["bad"] = fault(x.loc["bad"].to_numpy(), x)
    data = prepare(x)
    assert list(data.left_out) == ["bad"]
    assert data.left_out["bad"].startswith(reason)
    np.testing.assert_array_equal(data.values, prepare(x[1:]).values)
    for kept in ("bad", "all"):
        assert ("bad" in prepare(x, keep_samples=kept).samples) == (reason != "no values")


def test_a_sheet_without_ids_still_fits_once_a_sample_is_left_out():
    x, sheet = MADE.expression.reset_index(drop=True), MADE.samples.reset_index(drop=True)
    x.iloc[3] = 0
    network = lg.dbomm(x, samples=sheet, progress=False)
    pd.testing.assert_frame_equal(network._sheet(sheet), network.data.sheet, check_dtype=False)
    assert (list(prepare(x).left_out), prepare(x, keep_samples=3).left_out) == (["3"], {})


def test_rare_states_stay(rng):
    logs = rng.normal(0, 0.3, (80, 400)) + rng.uniform(3, 12, 400)
    logs[0] += rng.normal(0, 2, 400)  # Another tissue.
    logs[1, 0] = 0  # A knockout.
    logs[2, :100] += 6  # A large regulon.
    for form in (logs, rng.poisson(np.exp2(logs)), (logs - logs.mean(axis=0)) / logs.std(axis=0)):
        assert prepare(form).left_out == {}


def test_cells_with_the_same_few_counts_are_no_copies(rng):
    counts = reads(rng, 3000, 25, (0.02, 0.3))
    assert set(prepare(counts).left_out.values()) == {"no reads"}


@pytest.mark.parametrize("form", BULK_FORMS)
def test_a_module_that_is_on_in_few_samples_is_found(rng, form):
    counts = reads(rng, 100, 300, (0.1, 3000), 0.3)
    counts[:, :6] = rng.poisson(0.3, (100, 6))
    counts[:10, :6] = rng.poisson(3000 * rng.lognormal(0, 0.7, (10, 1)), (10, 6))
    edges = lg.dbomm(BULK_FORMS[form](counts), progress=False).edges
    assert (edges[["source", "target"]].astype(int).max(axis=1) < 6).sum() == 15


def test_failed_libraries_drop_no_gene(rng):
    counts = reads(rng, 40, 300, (30, 3000), 0.3)
    counts[:5] = rng.binomial(counts[:5], 0.002)
    data = prepare(counts)
    assert (list(data.left_out), data.dropped) == (list("01234"), {})


def test_a_shift_of_all_genes_alike_is_removed_and_a_regulators_is_not(rng):
    logs, factor = rng.normal(0, 0.5, (80, 200)) + rng.uniform(5, 12, 200), rng.normal(size=(80, 1))
    assert abs(np.corrcoef(prepare(logs + factor).values)[np.triu_indices(200, 1)].mean()) < 0.002
    regulated = logs + factor * rng.uniform(0, 2, 200)
    np.testing.assert_array_equal(prepare(regulated, keep_order=True).values, regulated.T)


def test_replicates_are_shuffled_whole_and_gaps_stay():
    sets, batches = np.array([0, 1, 0, 2, 1, 3, 4, 4, 5, 5]), np.array([0] * 8 + [1] * 2)
    gaps = np.zeros((50, 10), bool)
    gaps[:25, 6] = True
    orders = ShuffleReplicates(sets)(keys_of(list(map(str, range(50)))), batches, gaps)
    assert (np.sort(orders) == np.arange(10)).all()
    assert (sets[orders[:, 0]] == sets[orders[:, 2]]).all()
    assert (batches[orders] == batches).all()
    assert (set(orders[:25, 6]), set(orders[25:, 6])) == ({6}, {0, 1, 6})


def test_cautions_reach_python_a_quiet_shell_and_the_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = MADE.expression.copy()
    x.iloc[0] = 0
    with pytest.warns(UserWarning, match=r"Left out 1 sample: S001 .*keep_samples="):
        lg.dbomm(x, progress=False)
    x.T.to_csv("x.csv")
    for quiet in (["-q"], []):
        output = CliRunner().invoke(app, ["dbomm", "x.csv", "-o", "out", "--force", *quiet]).output
        assert output.count("--keep-samples") == 1
    assert list(json.loads((tmp_path / "out/run.json").read_text())["samples_left_out"]) == ["S001"]
    assert "S001" in lg.load("out").summary
    with pytest.raises(lg.InputError, match="No sample is called S1"):
        prepare(x, keep_samples="S1")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("counts", ["none", "bulk", "sparse"])
def test_clean_data_give_no_caution(counts):
    for seed in range(5):
        made = lg.simulate(60, 120, conditional=0.2, counts=counts, seed=seed)
        for sheet in (None, made.samples):
            assert (
                lg.baseline(made.expression, "pearson", samples=sheet, progress=False).info[
                    "samples_left_out"
                ]
                == {}
            )


def test_new_samples_are_recovered_as_the_runs_own_were(rng):
    means = np.exp(rng.uniform(-3, 1, 200)) * rng.lognormal(0, 0.4, (1200, 1))
    kind, level = np.arange(1200) % 2 == 0, rng.lognormal(2, 0.7, 1200)
    means[:, :10] *= np.where(kind, 8, 0.3)[:, None]
    means[:, 10], means[:, 11] = level, np.where(kind, level, rng.permutation(level))
    x = pd.DataFrame(CELL_FORMS["log1p cells"](rng.poisson(means)))
    why = lg.dbomm(x[:800], regulators=["10"], progress=False).explain("10", "11")
    assert why.pattern == "local"
    assert ((why.assign(x[800:]) == 1) == kind[800:]).mean() > 0.95
