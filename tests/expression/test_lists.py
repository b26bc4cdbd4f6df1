import numpy as np
import pandas as pd
import pytest

from localgrn.core.errors import InputError
from localgrn.io.edge_lists import read_edges
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gene_lists import gene_columns
from localgrn.io.regulons import read_regulons
from localgrn.io.sample_sheets import align_sheet, read_sample_sheet
from localgrn.io.tables.small_tables import read_text_table


def read_gene_list(source):
    return gene_columns(source)[0].ids


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "upload.dat").write_bytes(text.encode())
        return tmp_path / "upload.dat"

    return file


@pytest.mark.parametrize(
    "text",
    [
        "lexA\n007\nNA\n",
        "\ufefflexA \r\n\r\n007\r\nNA\r\nlexA",
        "# my regulators\nTF\nlexA\n007\nNA\n",
        "My regulators\n\nlexA\n007\nNA\n",
        "lexA, 007, NA",
        "lexA 007 NA\n",
        '"","x"\n"1","lexA"\n"2","007"\n"3","NA"\n',
        '"x"\n"1" "lexA"\n"2" "007"\n"3" "NA"\n',
        "family\tSymbol\nHTH\tlexA\nzinc finger\t007\nHTH\tNA\n",
        "lexA\ta repressor\n007\t\nNA\tunknown\n",
        "lexA\tTF\n007\tTF\nNA\tkinase\n",
        "lexA,\n007,\nNA,\n",
    ],
)
def test_gene_lists(file, text):
    assert read_gene_list(file(text)) == ["lexA", "007", "NA"]


def test_gene_lists_from_objects():
    assert read_gene_list([7157.0, 12, "x", None, "x"]) == ["7157", "12", "x"]
    assert read_gene_list(pd.DataFrame({"note": ["p", "q"], "gene": ["a", "b"]})) == ["a", "b"]
    assert read_gene_list(pd.DataFrame({"gene": ["a", "b"]}, [[0, 0], [1, 2]])) == ["a", "b"]
    with pytest.raises(InputError, match="a list of them"):
        read_gene_list("lexA")
    with pytest.raises(InputError, match="names no genes"):
        read_gene_list([])


SHEET = "sample,drug,dose\n01,none,0.5\n02,NA,2\n03,x y,NA\n"


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "#" + SHEET,
        SHEET.removeprefix("sample,"),
        SHEET.removeprefix("sample"),
        SHEET.replace(",", ";").replace(".", ","),
        "Samples of 2020\nExported by,someone\n\n" + SHEET,
        ",design,design\n" + SHEET,
        SHEET.replace("\n", ",\n") + ",,,\n",
        "drug,dose,Sample ID\nnone,0.5,01\nNA,2,02\nx y,NA,03\n",
    ],
)
def test_sample_sheets(file, text):
    expected = {"01": ["none", 0.5], "02": ["gap", 2], "03": ["x y", "gap"]}
    for sheet in (read_sample_sheet(file(text)), align_sheet(file(text), ["03", "01", "02"])):
        assert list(sheet.columns) == ["drug", "dose"]
        assert {name: ["gap" if pd.isna(c) else c for c in row] for name, row in sheet.iterrows()} == expected
    assert list(sheet.index) == ["03", "01", "02"]


def test_sheets_match_on_any_column_and_through_mangling(file):
    path = file("sample,file,batch\nfirst,1-wt,a\nsecond,2-ko,b\nspare,3-ko,c\n")
    assert align_sheet(path, ["2-ko", "1-wt"])["batch"].tolist() == ["b", "a"]
    assert align_sheet(path, ["X2.ko", "bam/1-wt.sorted.bam"])["batch"].tolist() == ["b", "a"]
    with pytest.raises(InputError, match="lacks 1 of the 2 samples: third"):
        align_sheet(path, ["first", "third"])


def test_numbered_samples_match_by_row_order(file):
    path = file("name,rank,batch\nx,3,a\ny,1,b\nz,2,c\n")
    assert align_sheet(path, ["2", "3", "1"])["batch"].tolist() == ["b", "c", "a"]
    with pytest.raises(InputError, match="one row for each"):
        align_sheet(path, ["1", "2"])
    by_id = pd.DataFrame({"batch": list("abc")}, index=[3, 1, 2])
    assert align_sheet(by_id, ["1", "2", "3"])["batch"].tolist() == ["b", "c", "a"]


def test_a_sheet_of_replicates_aligns_to_their_averages(file):
    sheet = align_sheet(file("sample,group,drug,day\na,wt,x,p\nb,wt,x,q\nc,ko,y,p\n"), ["ko", "wt"])
    assert sheet[["drug", "day"]].fillna("").to_numpy().tolist() == [["y", "p"], ["x", ""]]


def test_sheet_faults(file):
    with pytest.raises(InputError, match="several rows for a"):
        align_sheet(file("sample,x\na,1\na,2\nb,3\n"), ["a", "b"])
    with pytest.raises(InputError, match="Add a header"):
        align_sheet(file("a,wt\nb,ko\nc,ko\n"), ["a", "b", "c"])


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("a\tb\nb\t007\n", None),
        ("regulator,target,evidence\na,b,weak\nb,007,strong\n", None),
        ("Gene1,Gene2,Type\na,b,+\nb,007,-\n", None),
        ("TF,target\na,b\nb,007\n", None),
        ("source,target,mor\na,b,1\nb,007,-1\n", None),
        ("a\tb\t+\nb\t007\t-\n", None),
        ("a\tb\tRepression\t22909821\nb\t007\tActivation\t9111337\n", None),
        ("a\tb\tRepression\t22909821\nb\t007\tUnknown\t9111337;23146908\n", None),
        ("TF,Target,References\na,b,3\nb,007,1\n", None),
        ("a pp b\nb pp 007\nlonely\n", None),
        ("a\tb\t1\nb\t007\t0\n", [1, 0]),
        (",TF,target,importance\n0,a,b,2.5\n1,b,007,1\n", [2.5, 1]),
        ("Gene1\tGene2\tEdgeWeight\na\tb\t2.5\nb\t007\t-1\n", [2.5, -1]),
        ("target;source;q_value;score\nb;a;0,1;2,5\n007;b;;1\n", [2.5, 1]),
        ('"regulatoryGene" "targetGene" "weight"\n"1" "a" "b" 2.5\n"2" "b" "007" 1\n', [2.5, 1]),
        ("left\tright\tvalue\na\tb\t2.5\nb\t007\t1\n", [2.5, 1]),
    ],
)
def test_edge_lists(file, text, scores):
    expected = {"source": ["a", "b"], "target": ["b", "007"]} | ({"score": scores} if scores else {})
    assert read_edges(file(text)).drop(columns="sign", errors="ignore").to_dict("list") == expected


@pytest.mark.parametrize(
    "text",
    [
        "source,target,mor\na,b,1\nc,d,-1\n",
        "source,target,weight\na,b,0.5\nc,d,-2\n",
        "a\tb\tactivator\t[AA]\tWeak\nc\td\trepressor\t[BB]\tStrong\n",
        "a activates b\nc represses d\n",
        "tf,confidence,target,mor\na,A,b,1\nc,C,d,-1\n",
        "source\ttarget\tis_stimulation\tis_inhibition\na\tb\tTrue\tFalse\nc\td\tFalse\tTrue\n",
        "1)regulatorName\t2)regulatedName\t3)function\na\tb\t+\nc\td\t-\n",
        "\ta\tc\nb\t1\t0\nd\t0\t-1\n",
        "a c\nb 1 0\nd 0 -1\n",
        "source,b,d\na,1,\nc,,-1\n",
    ],
)
def test_edges_keep_their_signs(file, text):
    assert read_edges(file(text))[["source", "target", "sign"]].to_numpy().tolist() == [
        ["a", "b", 1],
        ["c", "d", -1],
    ]


def test_a_matrix_of_known_edges_is_read_either_way_round(file):
    matrix = pd.DataFrame([[0.5, 0], [0, -2], [3, 0], [0, 0]], ["t1", "t2", "t3", "t4"], ["7157", "672"])
    expected = {("7157", "t1", 0.5), ("672", "t2", -2), ("7157", "t3", 3)}
    for table in (matrix, matrix.T):
        for source in (table, file(table.to_csv())):
            assert set(map(tuple, read_edges(source).iloc[:, :3].to_numpy())) == expected
    untidy = pd.concat([matrix, matrix.sum().to_frame("Total").T]).reset_index(names="gene").iloc[:, ::-1]
    assert set(map(tuple, read_edges(file(untidy.to_csv(index=False))).iloc[:, :3].to_numpy())) == expected
    assert len(read_edges(matrix != 0)) == len(read_edges(file((matrix != 0).to_csv()))) == 3
    square = matrix[:2].T
    assert set(read_edges(square, regulators=["672", "7157"])["source"]) == {"672", "7157"}
    assert read_edges(file("left,right,value\n7157,672,1\n12,99,0\n")).shape == (2, 3)


def test_known_edges_take_the_ids_of_the_measured_genes(file):
    finder = GeneFinder(["b1", "b2", "Dl", "dl"], {"b1": "lexA", "b2": "recA"})
    edges = read_edges(file("source,target,source_genesymbol\nP1,B2,LexA\nP2,DL,lexA\n"), finder)
    assert edges.to_numpy().tolist() == [["b1", "b2"], ["b1", "DL"]]
    notes = " ".join(edges.attrs["notes"])
    assert "source_genesymbol" in notes and "B2 to b2" in notes and "DL (Dl, dl)" in notes


def test_edge_list_corners(file):
    assert read_edges(file("a\tpd\tb\tc\n")).to_numpy().tolist() == [["a", "b"], ["a", "c"]]
    assert len(read_edges(file("Gene1\tGene2\nGene2\tGene3\n"))) == 2
    assert len(read_edges(file("TF\tALB\nMYC\tTF\n"))) == 2
    empty = read_edges(file("source\ttarget\tscore\n"))
    assert empty.shape == (0, 3)
    assert read_edges([(1, 2, 0.5)]).to_numpy().tolist() == [["1", "2", 0.5]]
    with pytest.raises(InputError, match="line 3 lacks"):
        read_edges(file("source,target\na,b\nc,\nd,e\n"))
    with pytest.raises(InputError, match="line 2: the score 'high'"):
        read_edges(file("a,b,1\nb,c,high\nc,d,2\n"))


def test_text_tables(file):
    path = file("# operons\ngene;operon\n007;NA\nb2;\n")
    assert read_text_table(path).to_dict("list") == {"gene": ["007", "b2"], "operon": ["NA", ""]}
    np.testing.assert_array_equal(read_text_table(path, header=False)[0], ["gene", "007", "b2"])


def test_a_regulon_may_be_one_entrez_id():
    assert read_regulons({"A": 7157}, ["7157"], {})["target"].tolist() == ["7157"]
