"""The Python side of the bridge, with a stand-in for R."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn import InputError, simulate
from localgrn.api.verb import VERBS
from localgrn.methods.rbridge.baselines import time_steps
from localgrn.methods.rbridge.caller import set_r_caller
from made_up import prepare, run_in_r


@pytest.fixture
def data():
    yield prepare(simulate(3, 8).expression, keep_order=True)
    set_r_caller(None)


def test_a_running_r_may_answer_with_lists_and_scalars(data):
    calls = {}

    def reticulate(function, arguments):
        calls[function] = arguments
        if function == "package_status":
            return {"version": "9.9"}
        columns = {
            "source": [1, 1, 2],
            "target": [2, 3, 3],
            "score": [0.1, np.nan, 0.7],
            "sign": [1, np.nan, -1],
        }
        return {**columns, "passed": [0, np.nan, 1], "warnings": "few pairs"}

    set_r_caller(reticulate)
    found, scorer = run_in_r("genenet", data, {"probability": 0.9}, 3)
    assert (found.source.tolist(), found.target.tolist(), found.passed.tolist()) == (
        [1, 0],
        [2, 1],
        [True, False],
    )
    assert scorer.notes == [
        "GeneNet warned: few pairs",
        "GeneNet could not score 1 pairs, which are left out.",
    ]
    np.testing.assert_array_equal(calls["run_baseline"]["values"][:8], data.values[0])
    network = lg.baseline(simulate(3, 8).expression, "genenet", probability=0.9, progress=False)
    assert network.info["versions"]["GeneNet"] == "9.9" and "is above 0.9." in network.summary


def test_a_missing_package_names_its_install_command(data):
    set_r_caller(lambda function, arguments: {"error": "there is no package called 'GENIE3'"})
    with pytest.raises(InputError, match=r'BiocManager::install\("GENIE3"\)'):
        lg.baseline(None, "genie3")


def test_missing_rpy2_names_the_extra():
    code = "import sys; sys.modules['rpy2'] = None; from localgrn.methods.rbridge.caller import call_r; call_r('f', {})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install rpy2" in done.stderr.splitlines()[-1]


def test_gaps_are_refused_by_gene(data):
    data.values[1, 2] = np.nan
    with pytest.raises(InputError, match=r"missing values.*G2"):
        run_in_r("simone", data, {}, 0)


@pytest.mark.parametrize("bad", [{"n_trees": 0}, {"n_trees": 2.5}, {"tree_method": "x"}, {"alpha1": 0.1}])
def test_bad_options_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        lg.baseline(None, "genie3", **bad)


def test_a_whole_number_from_r_is_accepted():
    assert repr(VERBS["baseline"].options["n_trees"].checked(5.0)) == "5"


def test_time_steps_follow_the_sheet(data):
    sheet = pd.DataFrame({"series": list("abababab"), "time": [100, 0, 20, 5, 3, 6, 0, 7]})
    earlier, later = time_steps(replace(data, sheet=sheet))
    assert (earlier.tolist(), later.tolist()) == ([6, 4, 2, 1, 3, 5], [4, 2, 0, 3, 5, 7])
    with pytest.raises(InputError, match="share a time"):
        time_steps(replace(data, sheet=sheet[["time"]]))
    with pytest.raises(InputError, match="needs a number"):
        time_steps(replace(data, sheet=sheet.assign(time="0h")))
