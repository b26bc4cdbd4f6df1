import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn.prepare.time_columns import read_times
from made_up import frame, independent, prepare

X = independent(120, 30, 0)
RNG = np.random.default_rng(0)
SHEET = pd.DataFrame(
    {
        "age": RNG.integers(20, 70, 120),
        "pulse": RNG.normal(70, 12, 120).round(),
        "batch": RNG.integers(101, 140, 120),
        "kit": np.resize(np.arange(1, 21), 120),
    }
)


@pytest.mark.parametrize(
    ("adjust", "words"),
    [
        ("age", "age (a slope)"),
        ("pulse", "pulse (a slope)"),
        ("batch", "groups)"),
        ("kit", "kit (20 groups)"),
        ("Age:groups", "groups)"),
        ("kit:slope", "kit (a slope)"),
    ],
)
def test_whole_numbers_are_amounts_or_labels_and_the_user_may_say(adjust, words):
    assert words in " ".join(prepare(X, samples=SHEET, adjust=adjust).notes)


def test_a_slope_needs_numbers():
    with pytest.raises(lg.InputError, match="cannot have a slope"):
        prepare(X, samples=SHEET.assign(lab=np.resize(["a", "b"], 120)), adjust="lab:slope")


def test_spellings_of_one_label_are_one_group_but_genotypes_stay_apart():
    typed = ["Caf\u00e9", "Caf\u00e9", " caf\u00e9", "Cafe\u0301 ", "WT", "WT", "wt", "WT "]
    sheet = pd.DataFrame({"lab": np.resize(typed, 120), "allele": np.resize(["AA", "Aa", "aa"], 120)})
    data = prepare(X, samples=sheet, adjust="lab")
    assert set(data.sheet["lab"]) == {"Caf\u00e9", "WT"}
    assert set(data.sheet["allele"]) == {"AA", "Aa", "aa"}
    assert "'wt' as 'WT'" in " ".join(data.notes)
    assert "lab (2 groups)" in " ".join(data.notes)


def test_scattered_zeros_far_below_the_rest_are_gaps():
    made = lg.simulate(100, 120, seed=1)
    holed = made.expression.mask(np.random.default_rng(0).random(made.expression.shape) < 0.02, 0)
    clean, found = (lg.infer(x, regulators=made.regulators, progress=False) for x in (made.expression, holed))
    assert "taken as gaps" in found.summary
    precisions = [lg.evaluate(network, made.truth).average_precision for network in (clean, found)]
    assert precisions[1] > 0.95 * precisions[0]
    assert not np.isnan(prepare(holed, transform="none").values).any()


def test_zeros_of_a_floor_of_knockouts_or_of_one_state_stay():
    levels = np.random.default_rng(0).normal(8, 1, (60, 60))
    in_one_state = np.where((np.arange(60) < 8)[:, None] & (np.arange(60) < 30), 0, levels)
    for values in (np.maximum(levels - 6.5, 0), levels * (1 - np.eye(60)), in_one_state):
        assert not np.isnan(prepare(frame(values)).values).any()


def test_times_on_two_clocks_are_refused():
    def times(*cells):
        return read_times(pd.DataFrame({"stage": cells}), "stage").tolist()

    assert times("E10.5", "E18") == [10.5, 18]
    assert times("30m", "2h", "1d") == [30, 120, 1440]
    assert times("30 min", "1d") == [30, 1440]
    for cells, words in ((("E18", "P0"), "from birth"), (("1d", "1w", "3m"), "minutes or months")):
        with pytest.raises(lg.InputError, match=words):
            times(*cells)
