import gzip
import shutil

import numpy as np
import pandas as pd
import pytest

from localgrn import read_expression
from localgrn.core.errors import InputError
from localgrn.io.expression.matrix import from_frame
from made_up import prepare

COUNTS = pd.DataFrame(
    np.random.default_rng(0).poisson(50, (6, 4)).astype(float),
    index=["a", "b 1", "c's", "d.2", "e", "f"],
    columns=["lexA", "007", "NA", "recA"],
)


def rows(counts, form):
    return "".join(form.format(gene, int(count)) + "\n" for gene, count in counts.items())


def star(counts, forward_share):
    table = "".join(
        f"{gene}\t{count:.0f}\t{count * forward_share:.0f}\t{count * (1 - forward_share) + 1:.0f}\n"
        for gene, count in counts.items()
    )
    return (
        "N_unmapped\t0\t0\t0\nN_multimapping\t4\t4\t4\nN_noFeature\t1\t2\t3\nN_ambiguous\t3\t2\t1\n" + table
    )


FORMS = {
    ".counts.txt": lambda counts: rows(counts, "{}\t{}") + "__no_feature\t9\n__ambiguous\t0\n",
    ".tabular": lambda counts: "Geneid\tHISAT2 on data 3\n" + rows(counts, "{}\t{}"),
    "_featureCounts.tsv": lambda counts: (
        "# Program:featureCounts v2\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx.bam\n"
        + rows(counts, "{}\tI\t1\t90\t+\t90\t{}")
    ),
    "": lambda counts: "gene,count\n" + rows(counts, "{},{}"),
    "_ReadsPerGene.out.tab": lambda counts: star(counts, 0.5),
}


def fill(folder, ending=".counts.txt"):
    for sample, counts in COUNTS.iterrows():
        (folder / f"{sample}{ending}").write_text(FORMS[ending](counts))


@pytest.mark.parametrize("ending", FORMS)
def test_each_counter_gives_the_same_matrix(tmp_path, ending):
    fill(tmp_path, ending)
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    (tmp_path / "a.txt.summary").write_text("Status\ta.bam\nAssigned\t5\n")
    pd.testing.assert_frame_equal(read_expression(tmp_path), COUNTS)


def test_files_are_joined_by_id_and_may_be_packed(tmp_path):
    fill(tmp_path)
    (tmp_path / "e.counts.txt").unlink()
    (tmp_path / "e.txt.gz").write_bytes(gzip.compress(rows(COUNTS.loc["e"][::-1], "{}\t{}").encode()))
    pd.testing.assert_frame_equal(read_expression(tmp_path), COUNTS)


@pytest.mark.parametrize(
    ("shares", "rule", "extra"),
    [([1] * 6, "forward-strand", 0), ([0] * 6, "reverse-strand", 1), ([0] * 5 + [1], "unstranded", 0)],
)
def test_star_column_follows_the_library(tmp_path, shares, rule, extra):
    for share, (sample, counts) in zip(shares, COUNTS.iterrows(), strict=True):
        (tmp_path / sample).write_text(star(counts, share))
    found = read_expression(tmp_path)
    pd.testing.assert_frame_equal(found, COUNTS + extra)
    assert f"STAR's {rule}" in " ".join(from_frame(found).notes)


def test_a_sheet_may_name_the_files(tmp_path):
    fill(tmp_path)
    sheet = pd.DataFrame({"dose": range(6)}, index=[f"{name}.counts.txt" for name in COUNTS.index])
    data = prepare(tmp_path, samples=sheet[::-1], transform="none", keep_order=True)
    assert data.sheet["dose"].tolist() == list(range(6))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.txt", "lexA\t1\n007\t2\nNA\t3\n", "different genes: only one has recA"),
        ("g.txt", "gene\tS1\tS2\nlexA\t1\t2\nrecA\t3\t4\n", "g.txt has 2 columns of values"),
        ("g.txt", star(COUNTS.iloc[0], 0.5), "is STAR's"),
        ("g.txt", "recA\t1\nlexA\t1\n007\t2\nNA\t3\nrecA\t2\n", "repeat the ids recA"),
        ("g.txt", "", "g.txt"),
        ("a.tsv", rows(COUNTS.iloc[0], "{}\t{}"), "sample a twice"),
    ],
)
def test_a_file_that_does_not_fit_is_named(tmp_path, name, content, message):
    fill(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_expression(tmp_path)


@pytest.mark.parametrize(("name", "genes"), [("htseq_counts.tsv", 3551), ("star_ReadsPerGene.out.tab", 300)])
def test_public_files(shared, tmp_path, name, genes):
    for sample in "ab":
        shutil.copy(shared / "inputs" / name, tmp_path / sample)
    assert read_expression(tmp_path).shape == (2, genes)
