import gzip
import os
import threading

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn import read_expression
from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.io.expression.matrix import from_frame

CLEAN = "gene,S1,S2,S3\nTP53,1.5,2,3\nlexA,4,1234.5,6\nrecA,7,8,9.25\n"
VALUES = [[1.5, 2, 3], [4, 1234.5, 6], [7, 8, 9.25]]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "upload.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_expression(path, **options)

    return read


def notes(frame):
    return " ".join(from_frame(frame).notes)


def add_column(text, cells, at):
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(
        ",".join([*row[:at], cell, *row[at:]]) + "\n" for row, cell in zip(rows, cells, strict=True)
    )


FORMS = {
    "byte-order mark": "\ufeff" + CLEAN,
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("# 5 \N{MICRO SIGN}M\n" + CLEAN).encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Expression of my genes, 2020\n\n" + CLEAN,
    "padded title": "Experiment 7,,,\nRows,3,,\n,,,\n" + CLEAN,
    "comments": "# made by a, b, c, d\n" + CLEAN.replace("lexA", "# a remark\nlexA") + "# end\n",
    "commented header": "# title\n#" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header only": CLEAN.replace("\n", ",\n").replace("S3,", "S3"),
    "short header": CLEAN.removeprefix("gene,"),
    "short header, saved again by a spreadsheet": CLEAN.removeprefix("gene,").replace("S3", "S3,"),
    "empty corner": CLEAN.removeprefix("gene"),
    "row numbers": add_column(CLEAN, ["", "1", "2", "3"], 0),
    "filtered row numbers": add_column(CLEAN, ["", "2", "5", "9"], 0),
    "aligned with spaces": " " + CLEAN.replace(",", "   "),
    "spaces after separators": CLEAN.replace(",", ", "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands spaces": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1\xa0234"),
    "description": add_column(CLEAN, ["about", '"a, b"', '"two\nlines"', '5" end'], 1),
    "annotation last": add_column(CLEAN, ["note", "x", "", "z"], 4),
    "Entrez column": add_column(CLEAN, ["Entrez_Gene_Id", "7157", "12", "99"], 1),
    "length": add_column(CLEAN, ["Length", "100", "200", "300"], 1),
    "lists of exons": add_column(CLEAN, ["Start", "5", "1;2;3;4;5;6;7;8", "1;2;3;4;5;6;7;8;9"], 1),
    "detection calls": add_column(CLEAN, ["call", "P", "A", "P"], 2),
    "totals": add_column(CLEAN + "Total,1,2,3\n", ["Total", "1", "2", "3", "4"], 4),
    "groups above the header": ",wt,wt,ko\n" + CLEAN,
    "units below the header": CLEAN.replace("TP53", ",tpm,tpm,tpm\nTP53"),
    "two header rows from pandas": "group,a,a,b\n"
    + CLEAN.replace("gene", "sample").replace("TP53", "gene,,,\nTP53"),
    "footer": CLEAN + "\nSource: our laboratory\n",
    "HTSeq totals": CLEAN + "__no_feature,9,9,8\n__ambiguous,1,2,3\n",
    "STAR totals": CLEAN.replace("TP53", "N_unmapped,5,6,7\nN_noFeature,1,1,1\nTP53"),
    "samples in rows": "sample,TP53,lexA,recA\nS1,1.5,4,7\nS2,2,1234.5,8\nS3,3,6,9.25\n",
    "PCL": "UID,NAME,GWEIGHT,S1,S2,S3\nEWEIGHT,,,1,1,1\n"
    + add_column(add_column(CLEAN[14:], "111", 1), "abc", 1),
    "GCT 1.2": "#1.2\n3\t3\n" + add_column(CLEAN, ["Description", "1", "2", "3"], 1).replace(",", "\t"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_table(read, form):
    x = read(FORMS[form])
    assert (list(x.columns), list(x.index)) == (["TP53", "lexA", "recA"], ["S1", "S2", "S3"])
    assert x.to_numpy().T.tolist() == VALUES


REFUSALS = {
    "": "is empty",
    "# only this\n": "only comments",
    "gene,S1,S2\n": "no rows of numbers",
    CLEAN.replace(",8,", ",about 8,"): r"line 4 \(recA\), column S2: 'about 8' is not a number",
    CLEAN.replace(",2,", ",x,"): r"line 2 \(TP53\), column S2",
    CLEAN.replace(",8,", ",x,").replace("1234.5", "y"): "column S2: 'y'",
    CLEAN.replace(",8,", ",-Inf,"): "infinite.*na='-inf'",
    CLEAN.replace(",8,", ",10\N{SUPERSCRIPT THREE},"): "not a number",
    CLEAN.replace(",8,", ',"8,5",'): "decimal mark or a thousands",
    CLEAN[:-8]: "line 4.*cut short",
    CLEAN.replace("lexA", '"lexA'): "line 3: a quote opens",
    CLEAN.replace("lexA", "TP53"): "duplicate gene ids.*TP53.*duplicates=.*id_column=",
    CLEAN.replace(",S3", ""): "header names 3 columns, but the rows have 4",
    "gene\tS1\tS2\na\t1,234\t17\nb\t5\t6\n": "'1,234' may have a decimal mark",
    "gene;S1;S2\na;1.234;17\nb;5;6\n": "'1.234' may have a decimal mark",
    "gene,s1,s2\ng1,x,x\ng2,1,2\ng3,3,4\n": r"line 2 \(g1\), column s1",
    "gene,s1,s2,s3\na,1,x,2\nb,1,x,2\n": "column s2: 'x'",
    "gene,sample,value\na,x,1\na,y,2\nb,x,3\nb,y,4\n": "Pivot",
    ",liver,lung\n" + "".join(f"{i},1.5,2\n" for i in range(30)): "genes_in=",
    "a\t1\nb\t2\n__no_feature\t3\n": "one sample",
    "N_unmapped\t5\t5\t5\na\t1\t0\t1\nb\t2\t2\t0\n": "STAR.*one sample",
    "#1.2\n5\t2\nName\tDescription\ta\tb\ng\tx\t1\t2\n": "promises 5 rows",
    "#1.2\n900000\t900000\nName\tDescription\ta\tb\n": "past the limits",
    "<!DOCTYPE html><html>": "web page",
    CLEAN.encode("utf-16-le"): "not UTF-8",
    gzip.compress(CLEAN.encode(), mtime=0)[:-12]: "damaged or cut short",
}


@pytest.mark.parametrize("content", REFUSALS, ids=range(len(REFUSALS)))
def test_bad_files_get_a_message_that_names_the_cause(read, content):
    with pytest.raises(InputError, match=REFUSALS[content]):
        read(content)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_expression(tmp_path / "absent")
    with pytest.raises(InputError, match="no file"):
        read_expression(f"{__file__}/below a file")
    with pytest.raises(InputError, match="no columns"):
        read_expression(pd.DataFrame(), genes_in="rows")
    with pytest.raises(InputError, match="folder"):
        read_expression(tmp_path)


@pytest.mark.parametrize("corner", ["gene,", ",", "", "my ids,"])
@pytest.mark.parametrize("ids", [["007", "1e5", "NA", "SEPT2", "#3"], ["7157", "672", "10", "1956", "3845"]])
def test_ids_stay_text(read, corner, ids):
    x = read(f"{corner}S1,S2,S3\n" + "".join(f"{name},{i},20,3{i}\n" for i, name in enumerate(ids)))
    assert list(x.columns) == ids
    assert x.loc["S1"].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("corner", ["gene", "", "whatever"])
def test_a_header_of_numbers_is_a_header(read, corner):
    x = read(f"{corner},0,15,30,60\n" + "".join(f"g{i},1.5,2.5,{i}.5,4\n" for i in range(6)))
    assert list(x.index) == ["0", "15", "30", "60"]


def test_a_table_without_header_keeps_its_first_gene(read):
    x = read("a\t5\t1\t9\nb\t2\t8\t3\nc\t1\t1\t7\nd\t4\t0\t2\n")
    assert list(x.columns) == list("abcd")
    assert list(x.index) == ["1", "2", "3"]


def test_without_a_header_the_first_gene_may_be_mostly_gaps(read):
    assert list(read("a,,,1\nb,2,8,3\nc,1,1,7\n").columns) == list("abc")


@pytest.mark.parametrize("header", ["", "EG,liver,lung,heart\n"])
def test_unsorted_entrez_ids_are_not_counts(read, header):
    ids = [str(i * 7919 % 90001) for i in range(1, 31)]
    assert list(read(header + "".join(f"{name},40,7,{i}\n" for i, name in enumerate(ids))).columns) == ids


def test_ids_under_a_name_like_the_samples(read):
    assert list(read(",V1,V2,V3\n1,lexA,1,2\n2,recA,3,4\n").columns) == ["lexA", "recA"]


def test_gaps(read):
    x = read("gene,a,b,c,d,e,f,g\nx,NA,,nan,#N/A,-,null,1\ny,-1,-1.0,void,2,3,4,5\n", na=[-1, "void"])
    assert x.isna().sum().tolist() == [6, 3]


def test_three_digit_marks_are_settled_by_the_other_values(read):
    def table(cell):
        return "gene\ta\tb\n" + "".join(f"g{i}\t{cell(i)}\t{i + 1},234\n" for i in range(40))

    assert read(table(lambda i: f"{i + 1},500"))["g0"].tolist() == [1.5, 1.234]
    assert read(table(lambda i: i + 1))["g0"].tolist() == [1, 1234]


def test_errors_far_down_name_their_line(read):
    rows = [f"g{i}," + ",".join(["1.25"] * 50) for i in range(9000)]
    rows[8500] = rows[8500][:-4] + "oops"
    with pytest.raises(InputError, match=r"line 8502 \(g8500\), column s49"):
        read("\n".join(["gene," + ",".join(f"s{j}" for j in range(50)), *rows]))


def test_dates_are_pointed_out(read):
    assert "2-Sep, 2020-03-01" in notes(read(CLEAN.replace("lexA", "2-Sep").replace("recA", "2020-03-01")))


@pytest.mark.parametrize(
    ("how", "expected"),
    [("mean", [3, 2, 6]), ("sum", [6, 2, 12]), ("max", [5, None, 9]), ("first", [1, 2, 3])],
)
def test_duplicates(read, how, expected):
    x = read("gene,probe,a,b,c\nX,p1,1,2,3\nY,p2,0,1,0\nX,p3,5,NA,9\n", duplicates=how)
    np.testing.assert_array_equal(x["X"], np.array(expected, float))
    assert "repeated gene ids: X" in notes(x)


def test_id_column(read):
    text = "gene,probe,a,b,c\nX,11,1,2,3\nY,12,0,1,0\nX,13,5,NA,9\n"
    with pytest.raises(InputError, match="id_column='probe'"):
        read(text)
    assert (
        list(read(text, id_column="probe").columns)
        == list(read(text, id_column="2").columns)
        == ["11", "12", "13"]
    )


def test_samples_that_share_a_name_are_all_kept(read):
    assert list(read("gene,wt,wt,wt.1,ko\nx,1,2,3,4\ny,2,3,4,5\n").index) == ["wt", "wt.2", "wt.1", "ko"]


def labelled(rows, columns):
    return pd.DataFrame(
        np.arange(len(rows) * len(columns)).reshape(len(rows), -1) + 0.5, rows, columns
    ).to_csv()


def test_orientation(read):
    few, many = [f"x{i}" for i in range(6)], [f"y{i}" for i in range(40)]
    assert list(read(labelled(many, few)).columns) == many
    wide = labelled(few, many)
    with pytest.raises(InputError, match="genes_in="):
        read(wide)
    assert list(read(wide, genes_in="rows").columns) == few
    assert list(read(wide, regulators=["y3"]).columns) == many
    assert list(read(wide, regulators=["x3"]).columns) == few
    assert list(read(wide, samples=pd.DataFrame({"batch": 1}, index=few)).columns) == many
    ensembl, symbols = [f"ENSG{i:011}" for i in range(6)], ["FOXP3", "IL2RA", "CTLA4", "IKZF2", "TNF", "IFNG"]
    assert list(read(labelled(many, ensembl)).columns) == ensembl
    assert list(read(labelled(symbols, many)).columns) == symbols


def test_genes_named_like_annotations_stay_genes(read):
    genes = ["chiP", "run", *(f"g{i}" for i in range(20)), "GID", "stop", *(f"g{i}" for i in range(20, 40))]
    assert list(read(labelled(["s1", "s2", "s3"], genes)).columns) == genes


def test_time_series_keep_their_structure(read):
    x = read('"Time"\t"G1"\t"G2"\n\n0.0\t0.1\t0.2\n50.0\t0.3\t0.4\n\n0.0\t0.5\t0.6\n50.0\t0.7\t0.8\n')
    assert list(x.columns) == ["G1", "G2"]
    assert from_frame(x).sheet.to_dict("list") == {"time": [0, 50, 0, 50], "series": [1, 1, 2, 2]}


@pytest.mark.parametrize("times", [[0, 0, 10, 10, 20, 20], [10, 0, 20, 20, 0, 10]])
def test_times_in_another_order_make_no_series(read, times):
    x = read("Time,G1,G2\n" + "".join(f"{time},0.{i + 1},1.{i}5\n" for i, time in enumerate(times)))
    assert from_frame(x).sheet.to_dict("list") == {"time": times}


def test_words_beside_samples_become_the_sheet(read):
    x = read("sample,tissue,batch,A,B\ns1,liver,1,1.5,2\ns2,lung,2,3,4\ns3,lung,2,5,6\n")
    assert list(x.columns) == ["A", "B"]
    assert from_frame(x).sheet.loc["s2"].tolist() == ["lung", 2]


GEO = (
    '!Series_title\t"A study"\n!Series_supplementary_file\t"counts.csv.gz"\n\n'
    '!Sample_characteristics_ch1\t"age: 4"\t"sex: F"\n!Sample_characteristics_ch1\t"sex: M"\t""\n'
    '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n{}!series_matrix_table_end\n'
)


def test_geo(read):
    x = read(GEO.format("10\t1.5\tnull\n11\t3\t4\n"))
    assert x["11"].tolist() == [3, 4]
    assert from_frame(x).sheet.fillna(0).to_dict("list") == {"age": [4, 0], "sex": ["M", "F"]}
    with pytest.raises(InputError, match=r"empty.*counts\.csv\.gz"):
        read(GEO.format(""))
    with pytest.raises(InputError, match="cut short"):
        read(GEO.format("10\t1\t2\n").removesuffix("!series_matrix_table_end\n"))


def test_gct_annotations_are_not_values(read):
    x = read("#1.3\n2\t2\t1\t1\nid\tsize\ta\tb\nplate\tna\t1\t2\ng1\t70\t1\t2\ng2\t80\t3\t4\n")
    assert x.to_dict("list") == {"g1": [1, 2], "g2": [3, 4]}
    assert from_frame(x).sheet["plate"].tolist() == [1, 2]


def test_what_travels_with_a_frame_survives_pandas(read, tmp_path):
    x = read(GEO.format("10\t1.5\t2\n11\t3\t4\n"))
    assert pd.concat([x, x, read(CLEAN)]).shape == (7, 5)
    x.to_parquet(tmp_path / "x.parquet")
    assert from_frame(x.iloc[::-1]).sheet["sex"].tolist() == ["F", "M"]
    assert from_frame(x.T).sheet is None
    x.iloc[0, 0] = 9
    assert x.iloc[0, 0] == 9


def test_workbook(read, tmp_path):
    table = pd.DataFrame(
        [[1.234, 17], [2.345, 5], [1 / 3, 6]], [7157, "007", pd.Timestamp("2020-09-02")], ["a", "b"]
    )
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        table.to_excel(book, sheet_name="one", startrow=2, startcol=1, index_label="gene")
        (table * 2).to_excel(book, sheet_name="two")
    content = (tmp_path / "book.xlsx").read_bytes()
    x = read(content)
    assert list(x.columns) == ["7157", "007", "2020-09-02"]
    assert x.to_numpy().T.tolist() == table.to_numpy().tolist()
    assert "(two)" in notes(x)
    assert read(content, sheet="two")["007"].tolist() == [4.69, 10]
    with pytest.raises(InputError, match="one, two"):
        read(content, sheet="three")


@pytest.mark.parametrize(
    "arrange", [lambda t: t, lambda t: t.reset_index(), lambda t: t.T.rename_axis("sample")]
)
def test_parquet(read, arrange):
    table = pd.DataFrame(VALUES, pd.Index(["007", "NA", "x"], name="gene"), ["S1", "S2", "S3"])
    x = read(arrange(table).to_parquet())
    assert list(x.columns) == ["007", "NA", "x"]
    assert x.to_numpy().T.tolist() == VALUES


@pytest.mark.parametrize("stored", [False, True])
def test_anndata(read, tmp_path, stored):
    anndata, sparse = pytest.importorskip("anndata"), pytest.importorskip("scipy.sparse")
    obs, var = (
        pd.DataFrame({"batch": [1, 2, 2]}, ["c1", "c2", "c3"]),
        pd.DataFrame({"symbol": list("AAB")}, list("xyz")),
    )
    data = anndata.AnnData(
        np.array(VALUES), obs, var, layers={"counts": sparse.csr_matrix(np.eye(3, dtype=int))}
    )
    data.write_h5ad(tmp_path / "cells.h5ad")

    def load(**options):
        return (
            read((tmp_path / "cells.h5ad").read_bytes(), **options)
            if stored
            else read_expression(data, **options)
        )

    assert load(layer="X").to_numpy().tolist() == VALUES
    assert from_frame(load()).sheet["batch"].tolist() == [1, 2, 2]
    merged = load(layer="counts", id_column="symbol", duplicates="sum")
    assert merged.to_dict("list") == {"A": [1, 1, 0], "B": [0, 0, 1]}
    with pytest.raises(InputError, match="X, counts"):
        load(layer="spliced")


def test_a_pipe_is_read_in_one_pass(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(gzip.compress(CLEAN.encode()),))
    writer.start()
    assert read_expression(tmp_path / "pipe").to_numpy().T.tolist() == VALUES
    writer.join()


def test_limits(read, monkeypatch):
    many = "gene,a,b\n" + "".join(f"g{i},1,2\n" for i in range(3000))
    monkeypatch.setattr(limits, "MOST_IDS", 2000)
    with pytest.raises(InputError, match="past the limits"):
        read(many)
    monkeypatch.setattr(limits, "MOST_BYTES", 20_000)
    with pytest.raises(InputError, match="unpacked"):
        read(gzip.compress(many.encode()))


@pytest.mark.parametrize(
    ("content", "options", "value"),
    [
        ("gene\tS1\tS2\na\t1,234\t17\nb\t5\t6\n", {"decimal": "."}, 1234),
        ("gene\tS1\tS2\na\t1,234\t17\nb\t5\t6\n", {"decimal": ","}, 1.234),
        ("gene;S1;S2\na;1.234;17\nb;5;6\n", {"decimal": ","}, 1234),
        ("gene:S1:S2\na:1.5:17\nb:5:6\n", {"sep": ":"}, 1.5),
        ("gene,about,S1,S2\na,x; y,1.5,17\nb,x; z,5,6\n", {"sep": "comma"}, 1.5),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(read, content, options, value):
    with pytest.raises(InputError, match=f"{next(iter(options))}="):
        read(content)
    assert read(content, **options).loc["S1", "a"] == value


def test_reading_options_reach_every_method_and_every_kind_of_input(tmp_path):
    x = lg.simulate(12, 40).expression
    expected = lg.dbomm(x.mask(x == x.iloc[0, 0]), progress=False).edges
    twice = pd.concat([x.T, x.T[:1]])
    twice.to_csv(tmp_path / "x.csv", sep=";", decimal=",")
    options = {"duplicates": "first", "na": x.iloc[0, 0], "progress": False}
    for found in (
        lg.dbomm(tmp_path / "x.csv", genes_in="rows", sep=";", decimal=",", **options),
        lg.dbomm(twice, genes_in="rows", **options),
        lg.dbomm(twice.reset_index(names="id"), id_column="id", **options),
    ):
        pd.testing.assert_frame_equal(found.edges, expected)
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(x * 0, layers={"log": x.to_numpy()})
    assert lg.infer(cells, layer="log", progress=False).edges.equals(lg.infer(x, progress=False).edges)
    with pytest.raises(InputError, match="no use for layer="):
        lg.regnet(x, layer="log")


@pytest.mark.parametrize("gap", [np.nan, None])
def test_genes_whose_id_is_missing_in_a_frame_are_left_out_not_merged(gap):
    x = pd.DataFrame(
        np.arange(15.0).reshape(3, 5), columns=pd.Index(["a", gap, "nan", gap, "b"], dtype=object)
    )
    for found in (
        read_expression(x, duplicates="mean"),
        read_expression(x.T, genes_in="rows", duplicates="mean"),
    ):
        assert found.iloc[0].to_dict() == {"a": 0, "nan": 2, "b": 4}
        assert "having no id: 2" in notes(found)
