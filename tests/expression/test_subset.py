import numpy as np
import pytest
from scipy import sparse

import localgrn as lg
from made_up import prepare

MADE = lg.simulate(30, 120, counts="bulk")
SHEET = MADE.samples.assign(**{"dose>1": MADE.samples["strain"].mask(MADE.samples["age"] > 60), "mix": "a,b"})


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("treatment=treated", "treatment == 'treated'"),
        (" Treatment == 'TREATED' ", "treatment == 'treated'"),
        ("batch=b1, b3", "batch != 'b2'"),
        (["batch!=b2", "age>=40"], "batch != 'b2' and age >= 40"),
        ("age<50.5", "age < 50.5"),
        ("dose>1!=north", "strain == 'south' and age <= 60"),
        ("mix=a,b", "age > 0"),
    ],
)
def test_a_run_is_that_of_the_chosen_samples_alone(where, query):
    chosen = MADE.samples.query(query).index
    ours, plain = prepare(MADE.expression, samples=SHEET, where=where), prepare(MADE.expression.loc[chosen])
    assert ours.samples == plain.samples
    np.testing.assert_array_equal(ours.values, plain.values)


def test_the_choice_is_recorded_and_serves_sparse_input():
    x = sparse.csr_array(MADE.expression.to_numpy())
    network = lg.baseline(
        x, "pearson", samples=SHEET.reset_index(drop=True), where="strain=north", progress=False
    )
    assert "Kept the 60 of 120 samples where strain=north." in network.summary
    assert network.info["parameters"]["where"] == "strain=north"


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("treated", "Write a column and a value"),
        ("sex=F", "no column 'sex'"),
        ("strain=east", "name one of: north, south"),
        ("strain>3", "strain holds text"),
        ("age>old", "'old' is no number"),
        ("age>200", "true of 0 samples"),
    ],
)
def test_a_condition_that_cannot_apply_names_the_cure(where, words):
    with pytest.raises(lg.InputError, match=words):
        prepare(MADE.expression, samples=SHEET, where=where)
