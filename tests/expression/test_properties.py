import bz2
import contextlib
import csv
import gzip
import io
import lzma
from compression import zstd

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localgrn import read_expression
from localgrn.core.errors import InputError
from localgrn.io.edge_lists import read_edges
from localgrn.io.gene_lists import gene_columns
from localgrn.io.sample_sheets import align_sheet, read_sample_sheet
from localgrn.io.tables.small_tables import read_text_table
from made_up import prepare

AWKWARD_IDS = [
    "007",
    "1e5",
    "NA",
    "SEPT2",
    "7157",
    "a b",
    "a,b",
    "a;b",
    'a"b',
    "\u03b2-act",
    "null",
    "-",
    "1.50",
    "TRUE",
]
IDS = st.sampled_from(AWKWARD_IDS) | st.from_regex(r"[A-Z]{1,4}[0-9]{1,3}", fullmatch=True)
NUMBERS = (
    st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 10**6).map(float) | st.just(np.nan)
)
PACKERS = [
    bytes,
    lambda data: gzip.compress(data, mtime=0),
    bz2.compress,
    zstd.compress,
    lambda data: lzma.compress(data, preset=0),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "upload.dat"


@st.composite
def saved_tables(draw):
    """A table, and its bytes in one of the forms that people save."""
    genes = draw(st.lists(IDS, min_size=2, max_size=8, unique=True))
    samples = [f"S{j}" for j in range(draw(st.integers(2, 6)))]
    values = np.array([[draw(NUMBERS) for _ in samples] for _ in genes])
    # This settles the decimal mark, which values such as 1.234 alone would not.
    values[-1, -1] = 0.5
    separator = draw(st.sampled_from("\t,; "))
    mark = "." if separator == "," else draw(st.sampled_from(".,"))
    gap = draw(st.sampled_from(["NA", "NaN", "#N/A", "null"] + [""] * (separator != " ")))
    rows = [
        [gene, *(gap if np.isnan(v) else repr(v).removesuffix(".0").replace(".", mark) for v in row)]
        for gene, row in zip(genes, values.tolist(), strict=True)
    ]
    header = [*draw(st.sampled_from([["gene"], ["ID"], []] + [[""]] * (separator != " "))), *samples]
    if draw(st.booleans()):
        header.insert(len(header) - len(samples), "Description")
        rows = [[row[0], "a kinase; putative, 5'", *row[1:]] for row in rows]
    trailing = [""] * (separator != " " and draw(st.booleans()))
    end = draw(st.sampled_from(["\n", "\r\n", "\n\n"]))
    text = io.StringIO()
    text.write(
        draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["", "# a note, here\n", "Results\n\n"]))
    )
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(
        row + trailing for row in [header, *rows]
    )
    return genes, samples, values, draw(st.sampled_from(PACKERS))(text.getvalue().encode())


@settings(max_examples=250)
@given(saved_tables())
def test_a_saved_table_reads_back_the_same(path, table):
    genes, samples, values, content = table
    path.write_bytes(content)
    x = read_expression(path)
    assert (list(x.columns), list(x.index)) == (genes, samples)
    np.testing.assert_array_equal(x.to_numpy().T, values)


def _sound_files():
    table = pd.DataFrame(
        np.arange(30.0).reshape(5, 6) ** 1.5, list("abcde"), [f"S{j}" for j in range(6)]
    ).round(2)
    text, book = table.to_csv(sep="\t", index_label="gene"), io.BytesIO()
    table.to_excel(book)
    texts = [
        text,
        table.to_csv(sep=";", decimal=",", quoting=csv.QUOTE_NONNUMERIC),
        table.to_csv(sep=" ", index_label=False),
        "#1.3\n4\t6\t0\t1\n" + text,
        f"!Series_title\tx\n!Sample_title\t1\t2\t3\t4\t5\t6\n!series_matrix_table_begin\n{text}!series_matrix_table_end\n",
        "sample,batch,dose\nS0,a,1\nS1,b,2.5\n",
        "a\tpp\tb\nc\tpp\td\te\n",
    ]
    return [
        *map(str.encode, texts),
        *(pack(text.encode()) for pack in PACKERS),
        table.to_parquet(),
        book.getvalue(),
    ]


SOUND = _sound_files()
JUNK = st.binary(max_size=4) | st.sampled_from(
    [b'"', b"\n", b"\t", b",", b";", b" ", b"#", b"\0", b"\r", b"1e999"]
)
READERS = [
    prepare,
    gene_columns,
    read_sample_sheet,
    read_edges,
    read_text_table,
    lambda p: align_sheet(p, ["S0"]),
]


@settings(max_examples=250)
@given(
    st.integers(0, len(SOUND) - 1),
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 9, 9999]), JUNK), max_size=4),
)
def test_damaged_files_raise_only_input_error(path, which, wounds):
    content = SOUND[which]
    for where, length, junk in wounds:
        at = int(where * len(content))
        content = content[:at] + junk + content[at + length :]
    path.write_bytes(content)
    for reader in READERS:
        with contextlib.suppress(InputError):
            assert reader(path) is not None


def _matrix(kind, rng):
    depth = rng.lognormal(0, 0.5, (18, 1))
    if kind == "tied":
        x = rng.integers(0, 2, (18, 30)).astype(float)
    elif kind == "normal":
        x = np.where(rng.random((18, 30)) < 0.1, np.nan, rng.normal(size=(18, 30)))
    elif kind == "skewed":
        x = rng.lognormal(3, 2, (18, 30)) * depth
    else:
        x = rng.poisson(depth * rng.lognormal(5 if kind == "bulk" else 0, 0.7, (18, 30))).astype(float)
    x[1], x[5] = x[0], x[4]
    return pd.DataFrame(x, [f"s{i}" for i in range(18)], [f"g{j}" for j in range(30)])


@settings(max_examples=60)
@given(
    st.integers(0, 1000),
    st.sampled_from(["tied", "normal", "skewed", "bulk", "sparse"]),
    st.sampled_from(
        [{}, {"transform": "rank"}, {"adjust": ["batch", "age"]}, {"replicates": "pair", "adjust": "batch"}]
    ),
    st.sampled_from([None, 10]),
    st.booleans(),
)
def test_order_changes_no_bit(seed, kind, options, top, named):
    rng = np.random.default_rng(seed)
    x = _matrix(kind, rng)
    sheet = pd.DataFrame(
        {"batch": list("ab" * 9), "age": rng.random(18), "pair": np.arange(18) // 2}, x.index
    )
    rows = rng.permutation(18)
    shuffled, shuffled_sheet = x.iloc[rows, rng.permutation(30)], sheet.iloc[rows]
    if not named:
        x, sheet, shuffled, shuffled_sheet = (
            t.reset_index(drop=True) for t in (x, sheet, shuffled, shuffled_sheet)
        )
    one = prepare(x, samples=sheet, top_variable=top, **options)
    other = prepare(shuffled, samples=shuffled_sheet, top_variable=top, **options)
    assert one.values.tobytes() == other.values.tobytes()
    assert (one.genes, one.dropped, one.checksum) == (other.genes, other.dropped, other.checksum)
    assert one.batches.tolist() == other.batches.tolist()
    assert not named or one.samples == other.samples
