"""What the page shows for random genes and edges, against edges.tsv and `explain`, in Chromium and Firefox."""

import re

import numpy as np
import pandas as pd
import pytest

from localgrn.analysis.contexts.measures import heading
from localgrn.view.report.contexts import all_contexts
from report.pages import ids, number, to_digits, to_hundredths

SIGNS = {1: "positive", -1: "negative"}
DOTS = """() => [...document.querySelectorAll("#scatter [data-mark=dot] circle")].map(
    (dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value])"""


@pytest.fixture(params=["simulated", "ecoli"])
def result(request):
    network, page = request.getfixturevalue(request.param)
    return network, page, pd.read_csv(page.with_name("edges.tsv"), sep="\t")


def test_random_genes_have_their_rows_of_the_edge_table(visit_in_each, result):
    network, page, edges = result
    report, random = visit_in_each(page), np.random.default_rng(0)
    for gene in [*random.choice(network.genes, 5), *random.choice(edges["source"].unique(), 4)]:
        report.show("gene", id=gene)
        for table, own, other in (("targets", "source", "target"), ("regulators", "target", "source")):
            wanted, rows = edges[edges[own] == gene], report.rows(table)
            assert ids(rows, table[:-1].capitalize()) == wanted[other].tolist()
            for row, edge in zip(rows, wanted.itertuples(), strict=True):
                assert (row["Sign"], row["Pattern"], row["Where it holds"]) == (
                    SIGNS[edge.sign],
                    edge.pattern,
                    edge.context,
                )
                assert number(row["Score"]) == to_digits(edge.score, 3)
                assert number(row["q-value"]) == to_digits(edge.q_value, 2)
                assert number(row["Probability"]) == to_hundredths(min(edge.probability, 0.99))
                assert number(row["Overall r"]) == to_hundredths(edge.pearson_r)


def check_edge(report, network, source, target):
    why = network.explain(source, target)
    sentence = report.show("edge", source=source, target=target).text("#sentence")
    unit = "cell" if network.data.n_cells else "sample"
    headings = [
        heading(row.sign, row.rule).replace("all samples", f"all {unit}s")
        for row in why.contexts.itertuples()
    ]
    assert report.texts("#contexts b") == headings
    for text, row in zip(report.texts("#contexts > li > .note"), why.contexts.itertuples(), strict=True):
        size, r, *slope = map(number, re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?", text))
        assert (size, r) == (row.size, to_hundredths(row.pearson_r))
        assert slope == [pytest.approx(row.slope, rel=0.051)] * abs(row.sign)

    q_values = list(map(number, re.findall(r"q [=<] (\d[\d.]*\d(?:e-\d+)?)", sentence)))
    assert q_values[-1] == to_digits(why.q_value, 2)
    if why.pattern in ("local", "reversing"):
        assert f"{why.contexts['rule'][0]} ({why.contexts['size'][0]:,} {unit}s" in sentence
        assert ("rise together" in sentence.partition(", but")[0]) == (why.contexts["sign"][0] > 0)
        assert q_values[0] == to_digits(why.context_q_value, 2)
    elif why.pattern == "global":
        assert f"in all {why.n_samples:,} {unit}s" in sentence
    elif not network.result.method.compares:
        assert why.context in sentence
    marks = {f"{row.column}: {row.value}" for row in why.conditions.itertuples()}
    assert {re.sub(r" in \d+% of them.*", "", text) for text in report.texts("#contexts ul li")} <= marks

    # The table is sorted by context, and then keeps the input's order.
    inside = why.membership[why.membership > 0].sort_values(kind="stable")
    rows = report.rows("samples", 45)
    assert [row[unit.capitalize()] for row in rows] == inside.index[:45].tolist()
    assert [row["Context"] for row in rows] == [headings[each - 1] for each in inside[:45]]
    dots, levels = np.array(report.run(DOTS, None)) * (1, -1), why.tested[why.membership > 0].to_numpy()
    shown, real = (pd.DataFrame((each - each.min(axis=0)) / np.ptp(each, axis=0)) for each in (dots, levels))
    # The dots of the contexts that hold are drawn last.
    order = np.argsort(
        why.contexts["sign"].abs().to_numpy()[why.membership[why.membership > 0] - 1], kind="stable"
    )
    assert np.abs(shown.to_numpy() - real.to_numpy()[order]).max() < 0.01


def test_random_edges_of_each_pattern_are_as_explain_has_them(visit_in_each, result):
    network, page, edges = result
    report = visit_in_each(page)
    for edge in edges.sample(frac=1, random_state=0).groupby("pattern").head(3).itertuples():
        check_edge(report, network, edge.source, edge.target)
        facts = report.facts()
        assert (facts["Pattern"], facts["Direction"], facts["Alternatives"]) == (
            edge.pattern,
            edge.direction,
            edge.alternatives,
        )
        assert (number(facts["Samples"]), number(facts["Stability"])) == (
            edge.n_samples,
            to_hundredths(edge.stability),
        )


KINDS = ["network", "rewired", "timed", "with_prior", "cells"]


@pytest.mark.parametrize("kind", KINDS)
def test_other_kinds_of_run_are_as_explain_has_them(visit, request, kind):
    network = request.getfixturevalue(kind)
    report, edges = visit(network), network.edges
    for edge in edges.groupby("change" if "change" in edges else "pattern").head(2).itertuples():
        check_edge(report, network, edge.source, edge.target)


@pytest.mark.parametrize("kind", [*KINDS, "simulated", "ecoli_regnet"])
def test_contexts_measured_together_equal_those_measured_singly(request, kind):
    network = request.getfixturevalue(kind)
    network = network[0] if isinstance(network, tuple) else network
    accounts, rows = network._accounts(None), network.selection.edges[:4000]
    together = all_contexts(accounts, rows).table
    singly = pd.DataFrame([row for account in accounts.of_rows(rows) for row in account.contexts.rows])
    for name in ("rule", "size", "sign"):
        assert together[name].tolist() == singly[name].tolist()
    np.testing.assert_allclose(
        together[["r", "slope", "x_centre", "y_centre"]],
        singly[["pearson_r", "slope", "source_centre", "target_centre"]],
        atol=1e-6,
    )
