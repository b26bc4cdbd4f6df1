import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app
from made_up import independent, switched


def study(seed, form="plain"):
    """Five genes mark the treatment."""
    x, sheet = switched(seed, 0, n_samples=400, n_noise=150)
    for gene in x.columns[:4]:
        x[gene] += x["marker"]
    rng = np.random.default_rng(seed)
    depths = rng.lognormal(0, 0.4, (400, 1))
    levels = np.exp2(x - 1.5 * x.columns.isin([*x.columns[:4], "marker"])) * depths
    rarity = np.where(x.columns.isin([*x.columns[:4], "marker", "x", "y"]), 15, 0.3)
    forms = {
        "plain": x,
        "bulk": rng.poisson(300 * levels),
        "sparse": rng.poisson(rarity * levels),
        "skewed": 50 * levels**2,
    }
    return pd.DataFrame(forms[form], x.index, x.columns), sheet


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("form", ["plain", "bulk", "sparse", "skewed"])
def test_new_samples_in_the_inputs_form_find_their_context(form, named, tmp_path):
    (x, sheet), (new, truth) = study(0, form), study(1, form)
    network = lg.dbomm(x, regulators=["x"], samples=sheet if named else None, progress=False)
    assert network.data.is_sparse == (form == "sparse")
    network.save(tmp_path)
    why = lg.load(tmp_path).explain("x", "y")
    assert why.pattern == "local"
    placed = why.assign(new)
    assert placed.index.equals(new.index)
    assert ((placed == 1) == (truth["treatment"] == "drug")).mean() > 0.95
    assert why.assign(new[:1]).tolist() == placed[:1].tolist()


def test_a_sheet_places_exactly_and_the_pairs_own_lines_are_the_last_resort():
    (x, sheet), (new, truth) = switched(0, -1), switched(1, -1)
    why = lg.dbomm(x.drop(columns="marker"), samples=sheet, progress=False).explain("x", "y")
    drug = why.contexts.query("sign > 0")["context"].item()
    typed = truth.rename(columns=str.title).replace("drug", " Drug")
    assert (why.assign(new, typed) == drug).equals(truth["treatment"] == "drug")
    assert 0.8 < ((why.assign(new) == drug) == (truth["treatment"] == "drug")).mean() < 1
    assert why.assign(new.assign(y=np.nan)).eq(0).all()


def test_samples_that_cannot_be_placed_are_refused_with_the_cause():
    x, sheet = study(0)
    why = lg.dbomm(x, regulators=["x"], samples=sheet, progress=False).explain("x", "y")
    for call, words in [
        (lambda: why.assign(x[["x", "y"]]), "lacks genes that place a sample"),
        (lambda: why.assign(independent(9, 9, 0).add_prefix("other")), "none of the network's genes"),
        (lambda: why.assign(np.exp2(x + 8)), "on another scale"),
        (lambda: why.assign(x, sheet[["lab"]]), "no column 'treatment'"),
    ]:
        with pytest.raises(lg.InputError, match=words):
            call()


def test_samples_keep_an_index_of_several_levels():
    x, sheet = switched(0, 0)
    new = x[:2].set_index([["a", "b"], [1, 2]])
    placed = lg.dbomm(x, samples=sheet, progress=False).assign("x", "y", new)
    assert placed["sample"].tolist() == [("a", 1), ("b", 2)]


def test_the_shell_places_a_files_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (x, sheet), (new, truth) = study(0), study(1)
    lg.dbomm(x, regulators=["x"], samples=sheet, progress=False).save("out")
    new[:12].T.to_csv("new.csv")
    CliRunner().invoke(
        app, ["assign", "out", "x", "y", "new.csv", "-o", "placed.tsv"], catch_exceptions=False
    )
    assert (
        pd.read_csv("placed.tsv", sep="\t")["rule"].tolist()
        == ("in treatment = " + truth["treatment"][:12]).tolist()
    )
