import re
import string

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localgrn import read_expression
from localgrn.core.errors import InputError
from localgrn.io.expression.matrix import from_frame
from made_up import advice

TISSUES = [
    "liver",
    "lung",
    "heart",
    "brain",
    "kidney",
    "spleen",
    "muscle",
    "skin",
    "colon",
    "testis",
    "fat",
    "eye",
]
NAMINGS = {
    "series": lambda n: [f"lib{i:02}" for i in range(n)],
    "groups": lambda n: [f"{('wt', 'ko', 'drug')[i % 3]}_{i // 3 + 1}" for i in range(n)],
    "words": lambda n: TISSUES[:n],
}


def expression(rng, kind="counts", genes=200, samples=12, naming="series"):
    means = rng.lognormal(5, 1.3, (genes, 1)) * rng.lognormal(0, 0.3, (genes, samples))
    counts = rng.poisson(means * rng.lognormal(0, 0.3, samples))
    values = {
        "counts": counts,
        "tpm": (1e5 * counts / counts.sum(axis=0)).round(3),
        "logs": np.log2(counts + 1).round(4),
        "ratios": rng.normal(0, 0.2, counts.shape).round(4),
    }[kind]
    return pd.DataFrame(
        values, pd.Index([f"GX{i:03}" for i in range(genes)], name="gene"), NAMINGS[naming](samples)
    )


ANNOTATIONS = {
    "chromosome": lambda rng, x: rng.integers(1, 23, len(x)),
    "chromosome with X": lambda rng, x: [*rng.integers(1, 23, len(x) - 2), "X", "X"],
    "position": lambda rng, x: rng.integers(10**5, 10**8, len(x)),
    "length": lambda rng, x: rng.lognormal(7, 0.8, len(x)).round().astype(int),
    "id": lambda rng, x: rng.permutation(90_000)[: len(x)],
    "order": lambda rng, x: np.arange(len(x)) + 1,
    "flag": lambda rng, x: rng.integers(0, 2, len(x)),
    "constant": lambda rng, x: 9606,
    "p-value": lambda rng, x: rng.random(len(x)).round(5),
    "percent": lambda rng, x: rng.normal(45, 6, len(x)).round(1),
    "statistic": lambda rng, x: rng.normal(0, 2, len(x)).round(4),
    "with gaps": lambda rng, x: np.where(rng.random(len(x)) < 0.5, np.nan, rng.random(len(x)).round(4)),
    "mean": lambda rng, x: x.mean(axis=1).round(4),
    "mean of a group": lambda rng, x: x.iloc[:, :4].mean(axis=1).round(4),
    "sum": lambda rng, x: x.sum(axis=1).round(4),
    "median": lambda rng, x: x.median(axis=1),
    "maximum": lambda rng, x: x.max(axis=1),
    "spread": lambda rng, x: x.std(axis=1).round(4),
    "words": lambda rng, x: rng.choice(["coding", "pseudo", "lnc"], len(x)),
}


def annotated(rng, clean, kinds):
    table, titles = clean.copy(), []
    for kind in kinds:
        titles.append("".join(rng.choice(list(string.ascii_letters + "_"), rng.integers(4, 11))))
        place = [0, table.shape[1], rng.integers(0, table.shape[1])][rng.integers(3)]
        table.insert(int(place), titles[-1], ANNOTATIONS[kind](rng, clean))
    return table, titles


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "upload.dat"


def read(path, table, **options):
    table.to_csv(path)
    return read_expression(path, **options)


def same(found, clean):
    return list(found.index) == list(clean.columns) and np.array_equal(found.to_numpy().T, clean.to_numpy())


def notes(frame):
    return " ".join(from_frame(frame).notes)


@settings(max_examples=150)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["counts", "tpm", "logs", "ratios"]),
    st.sampled_from(["series", "groups"]),
    st.lists(st.sampled_from(sorted(ANNOTATIONS)), min_size=1, max_size=6),
)
def test_annotations_are_set_aside_or_named(path, seed, kind, naming, kinds):
    rng = np.random.default_rng(seed)
    clean = expression(rng, kind, int(rng.choice([40, 200])), int(rng.choice([6, 12, 30])), naming)
    table, titles = annotated(rng, clean, kinds)
    try:
        found = read(path, table)
    except InputError as error:
        assert any(title in str(error) for title in titles)
        titles = []
        found = read(path, table, **dict(advice(error)[:1]))
    assert same(found, clean)
    assert all(title in notes(found) for title in titles)


@pytest.mark.parametrize("kind", ["counts", "tpm", "logs"])
@pytest.mark.parametrize("annotation", sorted(set(ANNOTATIONS) - {"chromosome with X"}))
def test_values_alone_tell_annotations_from_samples_with_unrelated_names(path, kind, annotation):
    rng = np.random.default_rng(0)
    clean = expression(rng, kind, naming="words")
    assert same(read(path, clean.assign(extra=ANNOTATIONS[annotation](rng, clean))), clean)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["counts", "tpm", "logs", "ratios"]),
    st.sampled_from(sorted(NAMINGS)),
)
def test_clean_tables_keep_every_sample(path, seed, kind, naming):
    rng = np.random.default_rng(seed)
    clean = expression(rng, kind, int(rng.choice([10, 40, 200])), int(rng.choice([6, 12])), naming)
    assert same(read(path, clean), clean)


@pytest.mark.parametrize("annotation", ANNOTATIONS)
def test_an_annotation_may_stand_before_the_ids(path, annotation):
    rng = np.random.default_rng(0)
    clean = expression(rng)
    found = read(path, clean.assign(qzx=ANNOTATIONS[annotation](rng, clean)).reset_index().set_index("qzx"))
    assert same(found, clean)
    assert list(found) == list(clean.index)


def test_odd_samples_stay(path):
    clean = expression(np.random.default_rng(1)).rename(columns={"lib11": "Pool", "lib00": "mouse"})
    clean["lib03"], clean["lib04"] = 0, np.random.default_rng(2).permutation(clean["lib04"])
    found = read(path, clean)
    assert same(found, clean)
    assert re.search("named unlike the others: mouse, Pool", notes(found))


def test_a_column_in_doubt_is_asked_about_and_each_cure_works(path):
    clean = expression(np.random.default_rng(1), "ratios")
    table = clean.assign(shift=np.random.default_rng(2).normal(0, 0.2, len(clean)).round(4), Length=900)
    with pytest.raises(InputError, match="shift") as refusal:
        read(path, table)
    dropping, *keeping = advice(refusal.value)
    assert same(read(path, table, **dict([dropping])), clean)
    assert same(read(path, table, **dict(keeping)), table.iloc[:, :-1])
    assert same(read(path, table, samples=pd.DataFrame(index=table.columns[:-1])), table.iloc[:, :-1])


def _tpm(counts):
    per_base = counts / np.random.default_rng(0).lognormal(7, 0.8, (len(counts), 1))
    return (1e6 * per_base / per_base.sum()).round(3)


def _scaled(counts):
    return (counts / counts.sum() * 1e5).round(3)


@pytest.mark.parametrize("interleaved", [False, True])
@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize(
    ("raw", "other", "change"),
    [
        ("{}", "{}_norm", _scaled),
        ("raw.{}", "norm.{}", _scaled),
        ("{}_count", "{}_fpkm", _tpm),
        ("{}", "TPM {}", _tpm),
        ("{}.x", "{}.y", lambda counts: np.log2(counts + 1).round(3)),
        ("{}", "{}", _scaled),
        ("{}.AVG_Signal", "{}.Detection Pval", lambda counts: (1 / (counts + 2)).round(4)),
    ],
)
def test_of_two_families_the_counts_are_taken(path, raw, other, change, naming, interleaved):
    counts = expression(np.random.default_rng(3), naming=naming)
    clean = counts.rename(columns=raw.format)
    table = pd.concat([clean, change(counts).rename(columns=other.format)], axis=1)
    table = table.iloc[:, np.arange(24).reshape(2, 12).T.ravel()] if interleaved else table
    assert same(read(path, table), clean)


def test_counts_are_told_from_their_scaled_values_under_other_names(path):
    counts = expression(np.random.default_rng(3))
    found = read(path, pd.concat([_scaled(counts).set_axis(TISSUES, axis=1), counts], axis=1))
    assert same(found, counts)
    assert "not liver to eye" in notes(found)


def test_families_that_nothing_ranks_are_asked_about(path):
    tpm = expression(np.random.default_rng(3), "tpm")
    table = pd.concat([tpm.add_suffix("_a"), (tpm * 3.3).add_suffix("_b")], axis=1)
    with pytest.raises(InputError, match="same samples 2 times") as refusal:
        read(path, table)
    one, every = advice(refusal.value)
    assert same(read(path, table, **dict([one])), tpm.add_suffix("_a"))
    assert read(path, table, **dict([every])).shape == (24, 200)


@pytest.mark.parametrize(
    "titles", [("P{}_tumour", "P{}_norm"), ("raw_{}", "bmdm_{}"), ("a_counts_{}", "b_counts_{}")]
)
def test_paired_conditions_are_no_families(path, titles):
    rng = np.random.default_rng(4)
    first = expression(rng, samples=8)
    second = pd.DataFrame(rng.poisson(first * rng.lognormal(0, 0.2, first.shape)), first.index)
    table = pd.concat([first, second], axis=1).set_axis(
        [t.format(i) for t in titles for i in range(8)], axis=1
    )
    assert same(read(path, table), table)


def test_a_sheet_chooses_the_samples_and_names_those_it_lacks(path):
    counts = expression(np.random.default_rng(5))
    sheet = pd.DataFrame({"sample": counts.columns[:10], "dose": range(10)})
    found = read(path, counts.assign(size=900), samples=sheet)
    assert same(found, counts.iloc[:, :10])
    assert "lacks 2 samples, so left out: lib10, lib11." in notes(found)
    both = pd.concat([counts.add_prefix("Intensity "), counts.add_prefix("LFQ intensity ")], axis=1)
    assert list(read(path, both, samples=sheet).index) == [f"LFQ intensity lib0{i}" for i in range(10)]
    misspelt = sheet.replace("lib03", "lib3")
    assert same(read(path, counts, samples=misspelt), counts)


def test_columns_by_name_number_and_pattern(path):
    table = expression(np.random.default_rng(6)).assign(**{"size [kDa]": 9.5, "total": 7})
    assert list(read(path, table, columns=["LIB0?", "total"]).index) == [*table.columns[:10], "total"]
    assert list(read(path, table, columns="lib00, lib01,4").index) == ["lib00", "lib01", "lib02"]
    assert list(read(path, table, columns="*", drop_columns=["lib0*", "size [kDa]"]).index) == [
        "lib10",
        "lib11",
        "total",
    ]
    assert same(read_expression(table, genes_in="rows", columns="lib*"), table.iloc[:, :12])
    assert read_expression(table.T, drop_columns="GX1*").shape == (14, 100)
    with pytest.raises(InputError, match=r"no column 'LFQ\*' for columns=.*lib00"):
        read(path, table, columns="LFQ*")


def test_genes_named_like_traits_stay_genes_unless_their_values_differ(path):
    rng = np.random.default_rng(7)
    genes = ["IDS", "GAA", "GBA1", "SET", "SEX", "AGE", "TIME", "HEXA", "LAMP1", "TFEB"]
    table = pd.DataFrame(rng.normal(8, 1, (30, 10)).round(3), [f"S{i}" for i in range(30)], genes)
    assert list(read(path, table).columns) == list(read(path, table.T).columns) == genes
    table.to_csv(path, index=False)
    assert list(read_expression(path).columns) == genes
    found = read(
        path,
        table.assign(SEX=[0, 1] * 15, AGE=rng.integers(20, 80, 30), total_reads=rng.integers(1e6, 1e7, 30)),
    )
    assert list(from_frame(found).sheet.columns) == ["SEX", "AGE", "total_reads"]
