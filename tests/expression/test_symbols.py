import json

import networkx as nx
import pandas as pd
import pytest

import localgrn as lg
from localgrn.io.gene_ids import GeneFinder

MADE = lg.simulate(30, 120, conditional=0.2)
SYMBOLS = {gene: f"Sym{gene[1:]}a" for gene in MADE.expression.columns[:-1]}


def infer(x=MADE.expression, **options):
    return lg.infer(x, samples=MADE.samples, progress=False, **{"regulators": MADE.regulators} | options)


@pytest.fixture(scope="module")
def plain():
    return infer()


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    infer(names=SYMBOLS).save(folder := tmp_path_factory.mktemp("result"))
    return lg.load(folder)


def test_symbols_stand_beside_the_ids_and_change_no_edge(plain, named):
    same = ["source", "target", "score", "q_value", "pattern"]
    pd.testing.assert_frame_equal(named.edges[same], plain.edges[same])
    assert list(named.edges.columns) == [*plain.edges.columns, "source_name", "target_name"]
    assert named.edges["target_name"].tolist() == [SYMBOLS.get(gene, gene) for gene in named.edges["target"]]
    assert named.conditions()["source_name"].str.startswith("Sym").all()


@pytest.mark.parametrize(
    "form",
    [
        "{gene}\t{symbol}\n",
        "{symbol},{gene}\n",
        "gene_id,biotype,gene_name\n|{gene},coding,{symbol}\n",
        "ID;description;Symbol\n|{gene};a long text;{symbol} /// other\n",
    ],
)
def test_tables_of_names(tmp_path, form):
    header, _, row = form.rpartition("|")
    (tmp_path / "names").write_text(
        header + "".join(row.format(gene=g, symbol=s) for g, s in SYMBOLS.items())
    )
    assert (
        lg.baseline(MADE.expression, "pearson", names=tmp_path / "names", progress=False).data.symbols
        == SYMBOLS
    )


def test_a_tables_own_column_serves_also_through_a_frame(tmp_path):
    table = MADE.expression.T.rename_axis("gene_id")
    table.assign(gene_name=table.index.map(SYMBOLS), Description="a protein").to_csv(tmp_path / "x.csv")
    for source in (tmp_path / "x.csv", lg.read_expression(tmp_path / "x.csv")):
        assert infer(source, regulators=["Sym01a"]).data.symbols == SYMBOLS


def test_names_of_other_genes_are_refused():
    with pytest.raises(lg.InputError, match="none of the genes: it lists x1"):
        infer(names={"x1": "A", "x2": "B"})


def test_a_symbol_is_accepted_wherever_a_gene_is_named(plain, named):
    source, target = named.edges.loc[0, ["source", "target"]]
    first, second = SYMBOLS[source], SYMBOLS[target].upper()
    why = named.explain(first, second)
    assert (why.source, why.target) == (source, target)
    assert why.summary.startswith(f"{first} and {SYMBOLS[target]} (")
    assert why.predict([8.0], given=first).equals(why.predict([8.0], given=source))
    assert why.assign(MADE.expression.rename(columns=SYMBOLS)).equals(why.assign(MADE.expression))
    assert named.tree(second).target == target
    assert named.cut(genes=first).edges["score"].equals(plain.cut(genes=source).edges["score"])
    truth = MADE.truth.replace(SYMBOLS)
    assert lg.evaluate(named, truth).to_dict() == lg.evaluate(plain, MADE.truth).to_dict()
    assert len(named.cut(truth=truth, recall=0.3).edges) == len(plain.cut(truth=MADE.truth, recall=0.3).edges)
    sets = truth.groupby("regulator")["target"].agg(list).to_dict()
    best = lg.enrich(named, gene_sets=sets, groups="regulons", regulators=[first]).iloc[0]
    assert (best["group"], best["group_name"], best["term"]) == (source, first, first)


def test_figures_the_report_and_exports_show_symbols(named, tmp_path):
    source, target = named.edges.loc[0, ["source", "target"]]
    assert named.explain(source, target).plot().axes[0].get_xlabel() == SYMBOLS[source]
    assert SYMBOLS[source] in [text.get_text() for text in named.plot(genes=source).axes[0].texts]
    assert f"Model tree of {SYMBOLS[target]}" in repr(named.tree(target))
    named.report(tmp_path / "report.html")
    assert f'{SYMBOLS[source]} <span class="note">{source}<' in (tmp_path / "report.html").read_text()
    named.export(tmp_path / "x.graphml")
    assert nx.read_graphml(tmp_path / "x.graphml").nodes[source]["symbol"] == SYMBOLS[source]
    named.export(tmp_path / "x.cx2")
    assert '"attribute": "symbol"' in json.dumps(json.loads((tmp_path / "x.cx2").read_text()))


def test_a_shared_symbol_names_all_its_genes_in_a_list_and_none_alone():
    network = infer(names={"G01": "Twin", "G02": "Twin"}, regulators=["twin"])
    assert network.regulators == ["G01", "G02"]
    with pytest.raises(lg.InputError, match="Name one of them: G01, G02"):
        network.tree("Twin")
    assert network.tree("Twin (G02)").target == "G02"


def test_case_and_versions_match_only_where_one_gene_fits():
    finder = GeneFinder(["Dl", "dl", "lexA", "ENSG00000141510.17"])
    assert finder.rows(["dl", "DL", "LEXA", "ENSG00000141510", "absent"]).tolist() == [1, -1, 2, 3, -1]
    assert "LEXA to lexA" in finder.notes[0]
