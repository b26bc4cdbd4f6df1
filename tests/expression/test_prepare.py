import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import localgrn as lg
from localgrn.core.errors import InputError
from localgrn.io.expression import matrix
from localgrn.prepare import blocks
from localgrn.prepare.residuals import fit, quantile_residuals
from made_up import prepare


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def frame(values):
    return pd.DataFrame(values).rename(index="s{}".format, columns="g{:03}".format)


def counts(rng, samples, genes, level, spread=1.0, dispersion=0.2):
    means = rng.lognormal(0, 0.6, (samples, 1)) * rng.lognormal(np.log(level), spread, genes)
    return rng.poisson(rng.gamma(1 / dispersion, means * dispersion)).astype(float)


def linked_share(values):
    """The share of pairs whose correlation is significant at 0.01."""
    r = np.corrcoef(values)[np.triu_indices(len(values), 1)]
    return np.mean(np.abs(r) * np.sqrt(values.shape[1]) > 2.58)


def test_values_ids_and_sheet_stay_together(rng):
    x = frame(rng.normal(size=(12, 4))).iloc[:, ::-1]
    sheet = pd.DataFrame({"twin": x["g002"]}).iloc[::-1]
    data = prepare(x, samples=sheet, regulators=["g003", "g001", "absent"])
    assert data.genes == sorted(x.columns)
    assert data.values.flags.c_contiguous
    np.testing.assert_array_equal(data.values, x.loc[data.samples, data.genes].T)
    np.testing.assert_array_equal(data.sheet["twin"], data.values[2])
    assert [data.samples[i] for i in np.argsort(data.positions)] == list(x.index)
    assert data.regulators.tolist() == [1, 3]
    assert any("absent" in note for note in data.notes)
    kept = prepare(x, samples=sheet, regulators=["g003"], keep_order=True)
    np.testing.assert_array_equal(kept.values, x.T)
    assert (kept.regulators.tolist(), kept.checksum) == ([0], data.checksum)
    x.iloc[0, 0] += 1e-9
    assert prepare(x).checksum != data.checksum


def test_samples_sort_as_words_do(rng):
    values = (rng.random((200, 60)) < 0.01).astype(float)
    columns = [tuple(column) for column in values.T]
    expected = [sorted(columns).index(column) for column in columns]
    assert blocks.content_ranks(blocks.View.of(values)).tolist() == expected


def test_unusable_genes_are_dropped_and_named(rng):
    x = frame(rng.normal(size=(10, 5)))
    x["g000"], x["g001"] = 3.0, np.nan
    x.iloc[3:, 2] = np.nan
    data = prepare(x)
    assert data.dropped == {"g000": "constant", "g001": "empty", "g002": "fewer than 5 values"}
    assert data.shape_read == (5, 10)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda x: x.iloc[:3], {}, "too few samples"),
        (lambda x: x * 0, {}, "0 usable genes"),
        (lambda x: x.assign(g001=np.inf), {}, "g001 is inf"),
        (lambda x: x.assign(g001="high"), {}, "'g001'.*'high'"),
        (lambda x: x.rename(columns={"g001": "g000"}), {}, "duplicate.*g000"),
        (lambda x: x["g000"].to_numpy(), {}, "1 dimensions"),
        (lambda x: x, {"transform": "sqrt"}, "auto, none"),
        (lambda x: x, {"transform": "log"}, "0 or more"),
        (lambda x: x, {"adjust": "batch"}, "samples="),
        (lambda x: x, {"adjust": 1}, "samples="),
        (lambda x: x, {"series": 1}, "samples="),
        (lambda x: x, {"where": True}, "'True' is no condition"),
        (lambda x: x, {"donors": False}, "is for single cells"),
        (lambda x: x, {"samples": {"s0": "a"}}, "columns of one length"),
        (lambda x: x, {"top_variable": 1}, "at least 2"),
        (lambda x: x, {"regulators": ["g001.12"]}, "version"),
        (lambda x: x, {"regulators": ["TP53"]}, "TP53.*g000.*symbols against"),
        (lambda x: x.T, {"regulators": ["g001"]}, "transposed"),
        (lambda x: x.assign(g001=1), {"regulators": ["g001"]}, r"dropped: g001 \(constant\)"),
    ],
)
def test_refusals(rng, change, options, message):
    with pytest.raises(InputError, match=message):
        prepare(change(frame(rng.normal(size=(10, 6)))), **options)


def test_regulators_in_another_column_of_the_file(tmp_path):
    (tmp_path / "x").write_text("id,entrez,a,b,c,d,e\nE1,4609,1,2,3,4,6\nE2,3725,5,3,4,1,2\n")
    with pytest.raises(InputError, match="id_column='entrez'"):
        prepare(tmp_path / "x", regulators=["4609"])
    assert list(lg.read_expression(tmp_path / "x", id_column="entrez")) == ["4609", "3725"]


def _with_dominant_transcript(rng):
    x = counts(rng, 100, 150, 300)
    x[:, 0] = np.rint(x[:, 1:].sum(axis=1) * rng.lognormal(0, 1, 100))
    return x


def _tpm(rng):
    x = _with_dominant_transcript(rng) / rng.lognormal(0, 0.5, 150)
    return 1e6 * x / x.sum(axis=1, keepdims=True)


def _estimated(rng):
    x = counts(rng, 100, 150, 300)
    return np.where(rng.random(150) < 0.5, x * 0.937, x)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda rng: counts(rng, 100, 300, 30, spread=2.5), "bulk counts"),
        (_with_dominant_transcript, "bulk counts"),
        (_estimated, "bulk counts"),
        (_tpm, "strongly skewed"),
        (lambda rng: counts(rng, 400, 150, 0.8, dispersion=0.5), "sparse counts"),
    ],
)
def test_depth_links_no_genes(rng, make, told):
    x = make(rng)
    data = prepare(x)
    assert told in data.notes[0]
    assert linked_share(np.log1p(x[:, x.std(axis=0) > 0]).T) > 0.3
    assert linked_share(data.values) < 0.02


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: rng.normal(8, 2, (40, 50)),
        lambda rng: rng.beta(0.3, 3, (40, 50)),
        lambda rng: rng.integers(0, 3, (40, 50)),
        lambda rng: rng.standard_t(2, (40, 50)),
        lambda rng: np.rint(100 * np.log(rng.poisson(rng.lognormal(3, 1, 50), (40, 50)) + 1)),
    ],
)
def test_other_values_are_left_alone(rng, make):
    x = make(rng)
    np.testing.assert_array_equal(prepare(x, keep_order=True).values, x.T)


def test_a_small_panel_loses_its_depth_unless_that_is_called_biology(rng):
    x = rng.poisson(200 * np.exp(rng.normal(size=(80, 1)) + rng.normal(0, 0.3, (80, 8))))
    data = prepare(x)
    assert abs(np.corrcoef(data.values)[np.triu_indices(8, 1)].mean()) < 0.04
    assert any("transform='log'" in note for note in data.notes)
    assert np.corrcoef(prepare(x, transform="log").values).min() > 0.8


@pytest.mark.parametrize("level", [1, 300])
def test_genes_are_chosen_after_normalising(rng, level):
    x = frame(counts(rng, 200, 120, level, spread=0.3))
    x["g007"] = x["g007"] * np.where(np.arange(200) % 4, 0, 9)
    whole = prepare(x)
    panel = prepare(x, genes=["g050", "g003"])
    np.testing.assert_array_equal(panel.values, whole.values[[3, 50]])
    top = prepare(x, top_variable=3, regulators=["g050"])
    assert {"g007", "g050"} <= set(top.genes)
    assert len(top.genes) == 4
    assert (prepare(x, seed=1).values == whole.values).all()


def test_sparse_storage_gives_the_same_bits(rng, monkeypatch):
    x = counts(rng, 60, 40, 0.7)
    dense = prepare(x)
    monkeypatch.setattr(blocks, "_MOST_FILLED_IN", 0)
    monkeypatch.setattr(matrix, "_MOST_DENSE_VALUES", 0)
    stored = sparse.csr_array(x.astype(np.float32))
    for form in (stored, sparse.coo_matrix(x), matrix.to_frame(matrix.from_array(stored))):
        data = prepare(form)
        assert (data.values.tobytes(), data.checksum) == (dense.values.tobytes(), dense.checksum)


def test_residuals_lie_in_their_step_of_the_distribution(rng):
    sizes = rng.lognormal(0, 0.5, 3000)
    y = rng.negative_binomial(2, 2 / (2 + np.outer([0.5, 40], sizes))).astype(float)
    means, dispersions = fit(y, sizes)
    np.testing.assert_allclose(np.c_[means, dispersions], [[0.5, 0.5], [40, 0.5]], rtol=0.25)
    law = stats.nbinom(1 / dispersions, 1 / (1 + dispersions * means * sizes))
    uniform = stats.norm.cdf(quantile_residuals(y, sizes, means, dispersions, ["a", "b"], 0))
    assert ((law.cdf(y - 1) - 1e-9 <= uniform) & (uniform <= law.cdf(y) + 1e-9)).all()
    assert stats.kstest(uniform[0], "uniform").pvalue > 0.01


def test_a_switched_off_gene_does_not_blunt_the_log(rng):
    x = frame(rng.lognormal(rng.normal(3, 2, 150), 0.5, (40, 150)))
    x["g000"] = np.where(np.arange(40) % 2, 5000 + x["g000"], 0)
    data = prepare(x)
    assert (data.transform, data.dropped) == ("log", {})
    assert np.median(data.values.std(axis=1)) == pytest.approx(0.5 / np.log(2), rel=0.1)


def test_doubtful_input_is_pointed_out(rng):
    x = frame(rng.integers(0, 3, (10, 12)) + 5.0)
    assert "genes_in='rows'" in prepare(x.T).notes[0]
    sheet = pd.DataFrame({"dose": [*(f"{i}.5" for i in range(9)), "high"]}, x.index)
    assert "'high'" in prepare(x, samples=sheet).notes[0]
    x.iloc[0, 0] = -1
    assert np.isnan(prepare(x).values).sum() == 1


def test_an_empty_library_is_left_out(rng):
    x = frame(counts(rng, 30, 40, 100))
    x.loc["s4"] = 0
    data = prepare(x)
    assert len(data.samples) == 29
    assert "s4" in data.notes[0]


def test_rank_gives_normal_scores(rng):
    x = frame(np.where(rng.random((30, 4)) < 0.2, np.nan, rng.integers(0, 9, (30, 4))))
    quantiles = (x.rank(method="first") - 0.5) / x.count()
    expected = quantiles.apply(
        lambda gene: pd.Series(stats.norm.ppf(gene), x.index).groupby(x[gene.name]).transform("mean")
    )
    expected = ((expected - expected.mean()) / expected.std(ddof=0)).to_numpy()
    np.testing.assert_allclose(prepare(x, transform="rank", keep_order=True).values, expected.T, atol=1e-12)


def test_adjusting_is_least_squares(rng):
    x = frame(rng.normal(size=(48, 4)))
    x.iloc[::5, 1] = np.nan
    sheet = pd.DataFrame(
        {"batch": np.arange(48) % 3, "lab": rng.choice(["p", "q"], 48), "age": rng.random(48)}, x.index
    )
    x["g003"] = sheet["batch"] * 0.1 + sheet["age"]
    data = prepare(x, samples=sheet, adjust=["Batch", "lab", "age"], keep_order=True)
    assert data.dropped == {"g003": "constant after adjusting or averaging"}
    design = pd.get_dummies(sheet, columns=["batch", "lab"]).to_numpy(float)
    for gene, row in zip(data.genes, data.values, strict=True):
        seen = x[gene].notna().to_numpy()
        y = x[gene].to_numpy()[seen]
        np.testing.assert_allclose(
            row[seen], y - design[seen] @ np.linalg.lstsq(design[seen], y)[0] + y.mean()
        )
    assert data.batches.tolist() == sheet.groupby(["batch", "lab"], sort=False).ngroup().tolist()


@pytest.mark.parametrize(
    ("cells", "option", "message"),
    [
        ([*"aabbccdde", None], "adjust", "no value for s9"),
        (list("abcdefghij"), "adjust", "too little"),
        ([f"{i}.5" for i in range(9)] + ["about 3"], "adjust", "about 3"),
        (list("ab" * 5), "replicates", "leaves 2 samples"),
    ],
)
def test_unusable_sheet_columns(rng, cells, option, message):
    x = frame(rng.normal(size=(10, 3)))
    with pytest.raises(InputError, match=message):
        prepare(x, samples=pd.DataFrame({"c": cells}, x.index), **{option: "c"})


def test_replicates_are_averaged(rng):
    x = frame(rng.normal(size=(11, 3)))
    x.iloc[0, 0] = np.nan
    sheet = pd.DataFrame(
        {"group": [*"aabbccddee", None], "day": [*"xxxyyyyyyyy"], "od": np.arange(11) / 2}, x.index
    )
    data = prepare(x, samples=sheet, replicates="group", keep_order=True)
    assert data.samples == [*"abcde", "s10"]
    np.testing.assert_allclose(data.values.T, x.groupby(sheet["group"].fillna("z")).mean())
    assert data.sheet["day"].isna().tolist() == [False, True, False, False, False, False]
    assert data.sheet["od"].tolist()[:2] == [0.25, 1.25]


def test_batches_and_replicates_are_pointed_out_until_named(rng):
    sheet = pd.DataFrame(
        {"condition": np.arange(90) // 3, "batch": np.arange(90) // 45, "noise": rng.random(90)}
    )
    x = rng.normal(size=(30, 100))[sheet["condition"]] + rng.normal(0, 0.3, (90, 100))
    x += rng.normal(size=(2, 100))[sheet["batch"]]
    alone, with_sheet = " ".join(prepare(x).notes), " ".join(prepare(x, samples=sheet).notes)
    assert "replicates=" in alone
    assert "adjust=" in alone
    assert "adjust='batch'" in with_sheet
    named = prepare(x, samples=sheet, adjust="batch", replicates="condition")
    assert linked_share(named.values) < 0.02 < 0.2 < linked_share(x.T)
    for quiet in (named, prepare(rng.normal(size=(90, 100)), samples=sheet)):
        assert not any("replicates=" in note or "adjust=" in note for note in quiet.notes)
