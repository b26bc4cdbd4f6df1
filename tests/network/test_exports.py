import json

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from localgrn.core.errors import InputError
from localgrn.io.edge_lists import read_edges
from localgrn.io.export import text as export_text
from localgrn.io.export.edges import score_matrix, to_networkx, write_export
from localgrn.io.export.formats import FORMATS

GENES = ["007", "SEPT2", "=1+1", 'a "b" <&>', "<r>\u03b2</r>", "alone"]
EDGES = pd.DataFrame(
    {
        "source": ["007", "007", "=1+1"],
        "target": ["SEPT2", 'a "b" <&>', "<r>\u03b2</r>"],
        "score": [5.0, 0.1, -7.5],
        "q_value": [0.001, 0.2, np.nan],
        "sign": np.array([1, -1, 0], np.int8),
        "rule": ["x <= 1", None, "y > 2"],
    }
)
PAIRS = EDGES[["source", "target"]].to_numpy().tolist()


@pytest.fixture
def export(tmp_path):
    def export(format, directed=True, edges=EDGES, name="out", **options):
        write_export(edges, tmp_path / name, format, directed=directed, genes=GENES, **options)
        return tmp_path / name

    return export


def read_back(path, **options):
    return pd.read_csv(path, **{"sep": "\t", "dtype": str, "keep_default_na": False} | options)


@pytest.mark.parametrize("directed", [True, False])
def test_graphml_and_networkx(export, directed):
    read = nx.read_graphml(export("graphml", directed, regulators=["007"], about={"method": "a<b"}))
    built = to_networkx(EDGES, directed=directed, genes=GENES, regulators=["007"])
    for graph in (read, built):
        assert (graph.is_directed(), graph.number_of_edges()) == (directed, 3)
        assert graph.edges["007", "SEPT2"] == {"score": 5, "q_value": 0.001, "sign": 1, "rule": "x <= 1"}
        assert [graph.edges[pair]["score"] for pair in PAIRS] == [5, 0.1, -7.5]
        assert [gene for gene, listed in graph.nodes(data="regulator") if listed] == ["007"]
    assert read.graph["method"] == "a<b"
    assert set(built) - set(read) == {"alone"}


def test_cx2_is_strict_json_across_slices(export, monkeypatch):
    monkeypatch.setattr(export_text, "_CELLS_AT_ONCE", 1)
    edges = pd.concat([EDGES.assign(score=[np.inf, 2.0, 1e-9])] * 900)
    parts = json.loads(export("cx2", edges=edges).read_text(), parse_constant=pytest.fail)
    aspects = {name: aspect for part in parts for name, aspect in part.items()}
    names = {node["id"]: node["v"]["name"] for node in aspects["nodes"]}
    assert [[names[edge["s"]], names[edge["t"]]] for edge in aspects["edges"]] == PAIRS * 900
    assert aspects["edges"][2]["v"] == {"score": 1e-9, "sign": 0, "rule": "y > 2", "interaction": "regulates"}
    assert set(aspects["edges"][0]["v"]) == set(aspects["attributeDeclarations"][0]["edges"])


def test_sif_and_gmt(export):
    assert export("sif").read_text("utf-8").splitlines()[:2] == [
        "007\tactivates\tSEPT2",
        '007\trepresses\ta "b" <&>',
    ]
    assert read_edges(export("sif", directed=False)).iloc[:, :2].to_numpy().tolist() == PAIRS
    sets = [line.split("\t") for line in export("gmt").read_text("utf-8").splitlines()]
    assert {row[0]: row[2:] for row in sets} == {
        "007(+)": ["SEPT2"],
        "007(-)": ['a "b" <&>'],
        "=1+1": ["<r>\u03b2</r>"],
    }
    with pytest.raises(InputError, match="tab or line break"):
        export("sif", edges=EDGES.assign(source="a\tb"))


def test_beeline_ranks_the_same_by_absolute_weight(export):
    table = read_back(export("beeline", directed=False, name="rankedEdges.csv"))
    assert list(table.columns) == ["Gene1", "Gene2", "EdgeWeight"]
    assert table.iloc[::2, :2].to_numpy().tolist() == table.iloc[1::2, 1::-1].to_numpy().tolist() == PAIRS
    weights = table["EdgeWeight"].astype(float)[::2].tolist()
    assert weights[0] > weights[1] > weights[2] > 0


def test_weights_keep_close_and_infinite_scores_apart(export):
    for scores in ([2e-20, 1e-20, -1e9], [np.inf, 0, -np.inf]):
        weights = read_back(export("dream", edges=EDGES.assign(score=scores)), header=None)[2].astype(float)
        assert 1 == weights[0] > weights[1] > weights[2] > 0


def test_pyscenic_starts_from_regulators_and_follows_the_file_name(export):
    table = read_back(export("pyscenic", directed=False, regulators=["SEPT2"], name="adj.csv"), sep=",")
    assert table.to_dict("list") == {"TF": ["SEPT2"], "target": ["007"], "importance": ["5"]}
    assert read_back(export("pyscenic", name="adj.tsv")).shape == (3, 3)


def test_workbook_ids_are_text(export):
    sheet = openpyxl.load_workbook(export(None, name="edges.XLSX")).active
    rows = list(sheet.iter_rows(min_row=2))
    assert [[cell.value for cell in row[:2]] for row in rows] == PAIRS
    assert {(cell.data_type, cell.number_format) for row in rows for cell in row[:2]} == {("s", "@")}
    assert [cell.value for cell in rows[2][2:]] == [-7.5, None, 0, "y > 2"]


def test_score_matrix(export):
    both = score_matrix(EDGES, directed=False, genes=GENES)
    assert both.loc["007", "SEPT2"] == both.loc["SEPT2", "007"] == 5
    assert both.count().sum() == 6
    assert score_matrix(EDGES, directed=True, genes=GENES, regulators=["007", "=1+1"]).shape == (2, 6)
    written = read_back(export("matrix", directed=False)).set_index("source")
    assert list(written.index) == list(written.columns) == GENES
    np.testing.assert_array_equal(written.map(lambda cell: float(cell or "nan")), both)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_network_exports(export, format):
    path = export(format, directed=False, edges=EDGES[:0])
    assert (path.stat().st_size == 0) == (format in ("sif", "dream", "gmt"))


def test_unknown_formats_list_the_known(export):
    with pytest.raises(InputError, match="graphml, sif"):
        export(None)
