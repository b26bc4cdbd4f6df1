"""A network's table of edges, after a user has filtered or sorted it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app
from localgrn.cli.options import in_galaxy
from localgrn.core.spelling import spelling
from localgrn.io.export.text import write_table

MADE = lg.simulate(30, 100)


@pytest.fixture(scope="module", params=["infer", "dbomm"])
def saved(request, tmp_path_factory):
    network = getattr(lg, request.param)(MADE.expression, regulators=MADE.regulators, progress=False)
    network.save(folder := tmp_path_factory.mktemp("result"))
    header, *rows = (folder / "edges.tsv").read_text().splitlines()
    return network, folder, header, [row for row in rows if row.split("\t")[4] == "-1"]


FORMS = {
    "with its header": lambda header, rows: [header, *rows],
    "without one": lambda header, rows: rows[::-1],
    "with the header sorted in": lambda header, rows: [*rows[2:], header, *rows[:2]],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_filtered_table_keeps_its_edges_signs_and_direction(saved, form, tmp_path):
    network, _, header, rows = saved
    (table := tmp_path / "some").write_text("\n".join(FORMS[form](header, rows)))
    expected = network.cut(sign=-1)
    done = CliRunner().invoke(app, ["export", str(table), "-o", str(tmp_path / "some.graphml")])
    assert done.exit_code == 0, done.output
    graph = nx.read_graphml(tmp_path / "some.graphml")
    assert (graph.is_directed(), graph.number_of_edges()) == (network.directed, len(expected.edges))
    for edge in expected.edges.itertuples():
        found = graph.edges[edge.source, edge.target]
        assert (found["sign"], found["score"]) == (-1, pytest.approx(edge.score, 1e-5))
    ours, theirs = lg.evaluate(table, MADE.truth), lg.evaluate(expected, MADE.truth)
    assert (ours.directed, ours.n_correct) == (theirs.directed, theirs.n_correct)
    pd.testing.assert_frame_equal(lg.modules(network, edges=table).genes, lg.modules(expected).genes)


def test_regulons_are_those_of_the_chosen_edges(saved):
    network = saved[0]
    sets = MADE.truth.groupby("regulator")["target"].agg(list).to_dict()
    options = {"gene_sets": sets, "groups": "regulons", "fdr": 1, "min_size": 1, "permutations": 0}
    pd.testing.assert_frame_equal(
        lg.enrich(network, edges=network.edges.query("sign < 0"), **options),
        lg.enrich(network.cut(sign=-1), **options),
    )
    with pytest.raises(lg.InputError, match="network lacks: other"):
        lg.modules(network, edges=[("G01", "other")])


def test_a_network_is_not_judged_by_its_own_edges(saved):
    network, folder, *_ = saved
    for judged in (network, folder / "edges.tsv"):
        with pytest.raises(lg.InputError, match="itself, with the same scores"):
            lg.evaluate(judged, folder / "edges.tsv")
    assert lg.evaluate(network, network.edges[["source", "target"]]).precision == 1


def test_edges_and_sample_sheets_are_not_taken_for_expression(saved, tmp_path):
    with pytest.raises(lg.InputError, match="is a table of edges"):
        lg.read_expression(saved[1] / "edges.tsv")
    levels = MADE.expression.iloc[:, :3]
    MADE.samples.join(levels).to_csv(sheet := tmp_path / "sheet.csv")
    with pytest.raises(lg.InputError, match=r"looks like a sample sheet.*genes_in='columns'"):
        lg.read_expression(sheet)
    assert lg.read_expression(sheet, genes_in="columns").columns.tolist() == levels.columns.tolist()


def test_for_galaxy_numbers_are_written_short_and_whole_ones_in_full(tmp_path):
    values = [1 / 3, -2e-300 / 3, 20240101.25, 0.0, 0.1 + 0.2, np.inf, 5e-324, 1e300, np.nan]
    with spelling(in_galaxy, short_numbers=True):
        write_table(pd.DataFrame({"x": values}), path := tmp_path / "numbers.tsv")
    expected = ["x", "0.333333", "-6.66667e-301", "20240101", "0", "0.3", "inf", "5e-324", "1e+300", ""]
    assert path.read_text().splitlines() == expected
