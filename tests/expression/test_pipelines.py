"""The tables that pipelines write, and the advice that a refusal gives."""

import os
import shlex
import shutil
import threading
from compression import zstd

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app
from localgrn.core.errors import InputError
from localgrn.io.expression.matrix import from_frame
from localgrn.io.gmt import read_gmt
from localgrn.io.tables.sources import open_text
from made_up import advice, prepare

RNG = np.random.default_rng(0)
COUNTS = pd.DataFrame(
    RNG.poisson(RNG.lognormal(5, 1, 40), (6, 40)).astype(float),
    [f"lib{i}" for i in range(6)],
    [f"ENSG{i:011}.1" for i in range(40)],
)


def notes(frame):
    return " ".join(from_frame(frame).notes)


def _gdc(counts):
    head = "# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\tstranded_first\tstranded_second"
    head += "\ttpm_unstranded\tfpkm_unstranded\tfpkm_uq_unstranded\nN_unmapped\t\t\t9\t9\t9\t\t\t\n"
    return head + "".join(
        f"{gene}\tSYM{i}\tcoding\t{n:.0f}\t{n // 2:.0f}\t{n // 2:.0f}\t{n / 3:.4f}\t{n / 7:.4f}\t{n / 9:.4f}\n"
        for i, (gene, n) in enumerate(counts.items())
    )


def _rows(header, form):
    return lambda counts: (
        header + "\n" + "".join(form.format(gene, n, n / 3) + "\n" for gene, n in counts.items())
    )


PROGRAMS = {
    "{}/quant.sf": _rows("Name\tLength\tEffectiveLength\tTPM\tNumReads", "{0}\t900\t750.5\t{2:.3f}\t{1:.3f}"),
    "{}/kallisto/abundance.tsv": _rows(
        "target_id\tlength\teff_length\test_counts\ttpm", "{0}\t900\t750.5\t{1:g}\t{2:g}"
    ),
    "{}.genes.results": _rows(
        "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM",
        "{0}\tT1,T2\t900.00\t750.50\t{1:.2f}\t{2:.2f}\t{2:.2f}",
    ),
    "id-{0}/{0}.rna_seq.augmented_star_gene_counts.tsv": _gdc,
}


def fill(folder, name):
    for sample, counts in COUNTS.iterrows():
        (path := folder / name.format(sample)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(PROGRAMS[name](counts))
        (path.parent / f"{sample}.log").write_text("Finished.\n")
    (folder / "MANIFEST.txt").write_text("id\tfilename\n")
    return path


@pytest.mark.parametrize("name", PROGRAMS)
def test_one_samples_file_is_refused_and_its_folder_is_read(tmp_path, name):
    with pytest.raises(InputError, match=r"holds one sample, measured in \d ways.*Give a folder"):
        lg.read_expression(fill(tmp_path, name))
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path), COUNTS)


def test_a_folder_gives_another_measure_its_symbols_and_the_sheets_samples(tmp_path):
    fill(tmp_path, "id-{0}/{0}.rna_seq.augmented_star_gene_counts.tsv")
    np.testing.assert_allclose(lg.read_expression(tmp_path, columns="tpm*"), COUNTS / 3, atol=1e-4)
    sheet = pd.DataFrame({"File Name": [f"lib{i}.rna_seq.augmented_star_gene_counts.tsv" for i in range(5)]})
    data = prepare(tmp_path, samples=sheet, regulators=["SYM3"])
    assert (sorted(data.samples), data.genes[data.regulators[0]]) == (
        list(COUNTS.index[:5]),
        COUNTS.columns[3],
    )


def test_a_folders_tables_may_be_packed_in_any_way(tmp_path):
    fill(tmp_path, "{}/quant.sf")
    for path in list(tmp_path.glob("*/quant.sf")):
        path.with_name("quant.sf.zst").write_bytes(zstd.compress(path.read_bytes()))
        path.unlink()
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path), COUNTS)


def test_a_run_that_left_no_table_is_named(tmp_path):
    fill(tmp_path, "{}/quant.sf").unlink()
    assert "hold no quant.sf: lib5" in notes(lg.read_expression(tmp_path))


def test_maxquant(tmp_path):
    lfq = COUNTS.T * 1000
    lfq.iloc[3, 2] = 0
    parts = {
        "Peptides ": COUNTS.T // 20,
        "Intensity ": lfq * 1.1,
        "LFQ intensity ": lfq,
        "MS/MS count ": COUNTS.T,
    }
    table = pd.concat([part.add_prefix(name) for name, part in parts.items()], axis=1).rename_axis(
        "Protein IDs"
    )
    table.insert(0, "Sequence lengths", ["100"] * 39 + ["100;90"])
    table.assign(Reverse=["+"] + [""] * 39, id=range(40)).to_csv(tmp_path / "x", sep="\t")
    expected = lfq[1:].replace(0, np.nan).add_prefix("LFQ intensity ").T
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path / "x"), expected)


@pytest.mark.parametrize("kind", [pl.from_pandas, pa.table])
def test_polars_and_arrow_tables_keep_their_names(kind):
    for table in (COUNTS.reset_index(names="sample"), COUNTS.T.reset_index(names="gene")):
        pd.testing.assert_frame_equal(lg.read_expression(kind(table)), COUNTS)
    sheet, genes = (
        pd.DataFrame({"sample": COUNTS.index, "dose": range(6)}),
        pd.DataFrame({"tf": COUNTS.columns[:2]}),
    )
    data = prepare(
        kind(COUNTS.reset_index(names="x")), samples=kind(sheet), regulators=kind(genes), keep_order=True
    )
    assert (data.sheet["dose"].tolist(), data.regulators.tolist()) == (list(range(6)), [0, 1])
    assert list(lg.read_expression(kind(COUNTS.reset_index(drop=True)))) == list(COUNTS)


def test_a_sheet_in_a_frame_is_dropped_with_the_frames_ids(tmp_path):
    COUNTS.reset_index(drop=True).assign(batch=list("aabbcc")).to_csv(tmp_path / "x")
    shuffled = lg.read_expression(tmp_path / "x").iloc[[3, 0, 5, 1, 2, 4]]
    assert from_frame(shuffled).sheet["batch"].tolist() == list("bacabc")
    assert from_frame(shuffled.reset_index(drop=True)).sheet is None


def test_side_tables_may_come_through_pipes(tmp_path):
    contents = {
        "regulators": f"{COUNTS.columns[1]}\n",
        "samples": "sample,dose\n" + "".join(f"lib{i},{i}\n" for i in range(6)),
    }
    for name, text in contents.items():
        os.mkfifo(tmp_path / name)
        threading.Thread(target=(tmp_path / name).write_text, args=(text,), daemon=True).start()
    COUNTS.to_csv(tmp_path / "x")
    network = lg.baseline(
        tmp_path / "x", "pearson", progress=False, **{name: tmp_path / name for name in contents}
    )
    assert (network.regulators, sorted(network.data.sheet["dose"])) == ([COUNTS.columns[1]], list(range(6)))


def test_long_lines_and_words_that_look_like_an_archive(tmp_path):
    (tmp_path / "sets").write_text("a\t" + "x" * 254 + "mustard\tlexA\n")
    assert read_gmt(tmp_path / "sets")[1] == [("lexA", "a")]
    (tmp_path / "genome").write_text(">chr\n" + "A" * 51_000_000 + "\n")
    with open_text(tmp_path / "genome") as lines:
        assert [len(line) for line in lines] == [5, 51_000_001]


@pytest.mark.parametrize("order", [1, -1])
def test_thousands_are_never_decimals_however_far_the_plain_numbers_are(tmp_path, order):
    values = [*range(45_822, 65_822), 552, 17][::order]
    (tmp_path / "x").write_text(
        "gene\t" + "\t".join("abcdefgh") + "".join(f"\ng{n}" + f"\t{n:,}" * 8 for n in values)
    )
    try:
        found = lg.read_expression(tmp_path / "x")
    except InputError as error:
        found = lg.read_expression(tmp_path / "x", **dict(advice(error)[:1]))
    assert found.loc["a"].tolist() == values


@pytest.mark.parametrize(
    "line",
    [
        "",
        "# a,b,c,d",
        ",,,",
        '"g,\n1",1,2,x',
        ' g ,1, 2, "a, b"',
        "g,NA,,x",
        "g,1.5,1e3,x",
        'g,"1,234.5",2,x',
    ],
)
def test_an_odd_line_far_down_reads_as_it_does_at_the_top(tmp_path, line):
    rows = [f"g{i},{i},7,text" for i in range(6000)]
    found = []
    for place in (3, 5000):
        (tmp_path / "x").write_text("\n".join(["gene,s1,s2,note", *rows[:place], line, *rows[place:], ""]))
        found.append(lg.read_expression(tmp_path / "x").sort_index(axis=1))
    pd.testing.assert_frame_equal(*found)


CLEAN = "gene,S1,S2,S3\nTP53,1.5,2,3\nlexA,4,1234.5,6\nrecA,7,8,9.25\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", ",1\n").replace("S3,1", "S3,S4").replace("25,1", "25,X"),
        CLEAN + "void,-inf,-inf,-inf\n",
        "gene,probe,S1,S2,S3\nX,TP53,1.5,2,3\nX,lexA,4,1234.5,6\nY,recA,7,8,9.25\n",
        "gene\tS1\tS2\tS3\nTP53\t1\t2\t3\nlexA\t4\t1,234\t6\nrecA\t7\t8\t9\n",
        "gene;S1;S2;S3\nTP53;1;2;3\nlexA;4;1.234;6\nrecA;7;8;9\n",
    ],
)
def test_following_a_refusals_advice_gives_the_right_reading(tmp_path, text):
    (tmp_path / "x").write_text(text)
    with pytest.raises(InputError) as refusal:
        lg.read_expression(tmp_path / "x")
    found = lg.read_expression(tmp_path / "x", **dict(advice(refusal.value)[:1])).dropna(axis=1)
    assert (list(found.index), list(found)) == (["S1", "S2", "S3"], ["TP53", "lexA", "recA"])
    assert int(found.loc["S2", "lexA"]) == 1234


def test_the_advice_for_a_folder_of_unknown_tables_works(tmp_path):
    for sample, counts in COUNTS.iterrows():
        pd.DataFrame({"hits": counts, "share": counts / counts.sum()}).to_csv(tmp_path / f"{sample}.csv")
    with pytest.raises(InputError, match="2 columns of values") as refusal:
        lg.read_expression(tmp_path)
    pd.testing.assert_frame_equal(lg.read_expression(tmp_path, **dict(advice(refusal.value))), COUNTS)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            ",Ensembl ID,HGNC symbol,Is TF?\n0,E1,{0},Yes\n1,E2,{1},Yes\n2,E3,{2},No\n",
            "HGNC symbol, in the 2 of 3 rows",
        ),
        ("gene\tis_tf\n{0}\tTRUE\n{2}\tFALSE\n{1}\tTRUE\n", "for which is_tf says so"),
        ("target,tf\n{2},{0}\n{3},{1}\n", "column tf"),
        ("{0}\t{2}\tactivator\n{1}\t{3}\trepressor\n", "column 1"),
    ],
)
def test_regulator_tables(tmp_path, text, note):
    (tmp_path / "tfs").write_text(text.format(*COUNTS.columns.str.lower()))
    data = prepare(COUNTS, regulators=tmp_path / "tfs")
    assert data.regulators.tolist() == [0, 1]
    assert note in " ".join(data.notes)


def test_regulators_are_never_taken_from_a_column_of_targets():
    with pytest.raises(InputError, match="None of the 2 regulators"):
        prepare(COUNTS, regulators=pd.DataFrame({"source": ["CRP", "Fur"], "target": COUNTS.columns[:2]}))


MADE_UP = {
    "cuffdiff_tracking": ["120 genes and 8 samples", "last is q7_FPKM", "found no edge"],
    "depmap_headers": ["35 genes and 80 samples, with 5 regulators"],
    "deseq2_stats_beside_counts": [
        "120 genes and 24 samples",
        "lfcSE, stat, pvalue",
        "logged",
        "1 direct edge",
    ],
    "deseq2_stats_only": ["table of test statistics"],
    "edge_list_as_regulators": ["with 5 regulators", "letter case"],
    "excel_unicode_text": ["120 genes and 24 samples"],
    "gdc_one_sample": ["one sample, measured in 6 ways"],
    "gene_called_ids": ["8 genes and 30 samples"],
    "geo_latin1": ["8 genes and 6 samples"],
    "geo_repeated_key": ["treatment, treatment.1"],
    "hidden_sheet": ["8 genes and 6 samples"],
    "maxquant_protein_groups": ["118 genes and 10 samples", "first sample is LFQ intensity s0"],
    "parquet_entrez": ["200 genes and 8 samples"],
    "provider_gene_count": ["120 genes and 24 samples", "1 direct edge"],
    "salmon_folders": ["120 genes and 8 samples", "NumReads"],
    "tf_table_is_tf": ["with 5 regulators", "Is TF?"],
    "thousands": ["40 genes and 12 samples", "bulk counts"],
    "truth_matrix": ["30 known edges", "average precision  1.0000", "10 of the known edges are repressing"],
    "wgcna_mixed_annotation": ["120 genes and 30 samples", "found no edge"],
}


@pytest.mark.parametrize("case", MADE_UP)
def test_made_up_inputs(shared, tmp_path, monkeypatch, case):
    for path in (shared / "inputs" / "made_up" / case).iterdir():
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, tmp_path / path.name)
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line)[1:] for line in (tmp_path / "cmd.txt").read_text().splitlines()]
    said = [CliRunner().invoke(app, words + ["--force"] * (words[0] == "infer")).output for words in commands]
    assert [words for words in MADE_UP[case] if words not in said[-1]] == []
