import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from made_up_cells import cells


@pytest.fixture(scope="module")
def study():
    """Two modules, each with a gene that runs against it. Heat raises the first, and the second falls with age."""
    rng, ids = np.random.default_rng(0), [f"s{number}" for number in range(80)]
    sheet = pd.DataFrame(
        {
            "stress": ["heat", "none"] * 40,
            "age": rng.normal(50, 9, 80),
            "lab": rng.choice(list("xyz"), 80),
            "tag": ids,
        },
        ids,
    )
    first, second = rng.normal(size=(2, 80)) + np.array([2 * (sheet["stress"] == "heat"), -sheet["age"] / 6])
    levels = {f"a{i}": (-1 if i == 0 else 1) * first for i in range(8)}
    levels |= {f"b{i}": (-1 if i == 0 else 1) * second for i in range(6)}
    x = pd.DataFrame(levels, ids) + rng.normal(0, 0.6, (80, 14))
    return x, sheet, lg.baseline(x, "pearson", fdr=0.01, progress=False)


def test_an_eigengene_is_the_first_component_and_membership_has_a_sign(study):
    x, _, net = study
    found, own = lg.modules(net), x.filter(like="a")
    component = np.linalg.svd((own - own.mean()) / own.std())[0][:, 0]
    assert found.eigengenes.index.tolist() == x.index.tolist()
    assert abs(np.corrcoef(component, found.eigengenes[1])[0, 1]) == pytest.approx(1)
    kme = found.genes.set_index("gene")["kme"][own.columns]
    assert np.allclose(kme, own.corrwith(found.eigengenes[1]))
    assert kme["a0"] < -0.8 < 0.8 < kme.drop("a0").min()
    assert found.traits.empty
    with pytest.raises(lg.InputError, match="Give a sample sheet"):
        found.plot(traits=True)


def test_each_module_meets_its_own_trait(study, tmp_path):
    x, sheet, net = study
    found = lg.modules(net, samples=sheet.iloc[::-1])
    best = found.traits[found.traits["q_value"] <= 0.001].set_index("module")
    assert best[["column", "value"]].sort_index().to_numpy().tolist() == [["stress", "none"], ["age", "age"]]
    assert best.loc[1, "r"] < -0.5
    assert best.loc[2, "r"] == pytest.approx(found.eigengenes[2].corr(sheet["age"]))
    found.save(tmp_path, figure_format="svg")
    assert len(pd.read_csv(tmp_path / "traits.tsv", sep="\t")) == 2 * 5
    assert pd.read_csv(tmp_path / "eigengenes.tsv", sep="\t").columns.tolist() == ["sample", "1", "2"]
    assert ">stress = none<" in (tmp_path / "traits.svg").read_text()
    adjusted = lg.modules(lg.baseline(x, "pearson", samples=sheet, adjust="lab", fdr=0.01, progress=False))
    assert set(adjusted.traits["column"]) == {"stress", "age"}


def test_the_cells_of_one_donor_count_once():
    """One module differs by donor at random, and the other by diet."""
    donors = np.arange(1200) % 8

    def change(levels, rng):
        for first, shifts in ((0, np.array([-1, -1, 1, 1, 1, -1, 1, -1])), (4, 2.0 * (np.arange(8) // 4))):
            shared = rng.normal(size=len(levels)) + shifts[donors]
            levels[[f"G{first + gene}" for gene in range(4)]] += shared[:, None]

    x = cells(len(donors), change=change)
    sheet = pd.DataFrame({"donor": donors, "sex": donors % 2, "diet": donors // 4}, x.index)
    for donors_in, expected in ((None, {"donor", "diet"}), ("none", {"donor", "diet", "sex"})):
        traits = lg.modules(lg.infer(x, samples=sheet, donors=donors_in, progress=False)).traits
        assert set(traits["column"][traits["q_value"] < 0.05]) == expected
