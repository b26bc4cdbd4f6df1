"""What a biologist does first with a report on real E. coli data."""

import io
import re
from urllib.parse import urlsplit
from xml.etree import ElementTree

import matplotlib.image
import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from report.pages import ids, number, to_hundredths

SVG = "{http://www.w3.org/2000/svg}"
DRAWN = "document.querySelector('.canvas')._cyreg.cy"


def test_a_gene_is_found_by_id_or_symbol(visit, ecoli, saved):
    network, page = saved(ecoli[0].cut(direct=False))
    report, edges = visit(page), network.edges
    targets, regulators = (edges[edges[end] == "b4043"] for end in ("source", "target"))
    assert len(targets) > 100
    for name in ("b4043", "lexA", " LEXA "):
        report.show("overview").search(name)
        assert report.text("h2") == "lexA b4043"
        assert f"has {len(targets)} targets and {len(regulators)} regulator" in report.text("#sentence")
    assert ids(report.rows("targets"), "Target") == targets["target"].tolist()
    assert report.text("#chart-activity svg").count("lexA activity") == 1


def test_a_lone_gene_a_dropped_gene_and_a_typo_get_their_own_answers(visit, ecoli):
    network, report = ecoli[0], visit(ecoli[1])
    pairs, linked = network.candidates, {*network.edges["source"], *network.edges["target"]}
    lone = next(gene for gene in network.genes if gene not in linked)
    best = pairs[(pairs["source"] == lone) | (pairs["target"] == lone)].iloc[0]
    assert f"has no edge. Its strongest partner, {best['source_name']}," in report.search(lone).text(
        "#sentence"
    )
    assert "was dropped before the network was sought (too rare to measure)" in report.search("citC").text(
        "#sentence"
    )
    assert re.match(
        "No gene of the input is called “lxeA”. Did you mean .*lexA", report.search("lxeA").text("#sentence")
    )
    assert f"all ({network.data.shape_read[0]:,})" in report.show("genes").text("select")


def test_an_undirected_genes_partners_come_strongest_first(visit, ecoli_regnet):
    edges, report = ecoli_regnet[0].edges, visit(ecoli_regnet[1]).search("b0424")
    own = edges[(edges["source"] == "b0424") | (edges["target"] == "b0424")]
    assert len(own) >= 3
    partners = own["source"].where(own["source"] != "b0424", own["target"])
    assert ids(report.rows("regulators"), "Regulator") == partners.tolist()


def test_a_local_edge_names_its_samples(visit, ecoli):
    network, report = ecoli[0], visit(ecoli[1])
    report.click("a:text-is('local')").click("#table-edges tbody td.number")
    why = network.explain(*network.cut(pattern="local").edges.loc[0, ["source", "target"]])
    report.page.get_by_label("Show").select_option("1")
    assert [row["Sample"] for row in report.rows("samples")] == why.membership.index[
        why.membership == 1
    ].tolist()
    report.page.locator("#scatter circle").last.hover(force=True)
    report.page.wait_for_selector("#scatter [aria-label=tip] text")
    assert any(sample in report.text("#scatter [aria-label=tip]") for sample in why.membership.index)


def test_a_condition_lists_only_edges_that_hold_in_it(visit, ecoli_regnet):
    network, report = ecoli_regnet[0], visit(ecoli_regnet[1])
    report.page.fill("#search", "W2")
    assert next(text for text in report.texts("#suggestions li") if "condition" in text).startswith(
        "Base Media = W2"
    )
    assert "BW25113" not in report.text("#suggestions")
    report.click("#suggestions li:has-text('Base Media')")
    assert report.page.get_by_label("Condition", exact=False).last.input_value() == "in Base Media = W2"

    levels, sheet = pd.DataFrame(network.data.values.T, columns=network.genes), network.data.sheet
    patterns, checked = network.edges.set_index(["source", "target"])["pattern"], 0
    for column, value in (("Base Media", "W2"), ("Evolved Sample", "Endpoint"), ("Strain", "BW25113")):
        rows = report.show("edges", condition=f"in {column} = {value}").rows("edges")
        there = levels[(sheet[column] == value).to_numpy()]
        for row, source, target in zip(rows, ids(rows, "Regulator"), ids(rows, "Target"), strict=True):
            r = there[source].corr(there[target])
            assert number(row["r there"]) == to_hundredths(r) and abs(r) >= 0.25
            assert patterns[source, target] in ("local", "reversing")
        named = network.edges["context"].str.contains(
            rf"(?:^|; )(?:positive|negative) in {column} = {value}(?:;|$)"
        )
        assert set(patterns.index[named]) <= set(
            zip(ids(rows, "Regulator"), ids(rows, "Target"), strict=True)
        )
        checked += len(rows)
    assert checked > 30


def test_figures_come_out_whole(visit, ecoli):
    network, report = ecoli[0], visit(ecoli[1], color_scheme="dark")
    drawn = ElementTree.fromstring(report.save(".drawing", "Save SVG"))
    counts = [len(drawn.findall(f".//{SVG}*[@class='{kind}']")) for kind in ("edge", "gene")]
    assert counts == report.run(f"() => [{DRAWN}.edges().length, {DRAWN}.nodes().length]", None)
    assert {"fecI", "module 1", "global"} <= {text.text for text in drawn.iter(f"{SVG}text")}

    edge = network.edges.iloc[0]
    report.show("edge", source=edge["source"], target=edge["target"], colour="Base Media")
    scatter = ElementTree.fromstring(report.save("#scatter", "Save SVG"))
    dots = scatter.find(f".//{SVG}g[@data-mark='dot']")
    assert sorted(pd.Series([dot.get("fill") for dot in dots]).value_counts()) == sorted(
        network.data.sheet["Base Media"].value_counts()
    )
    assert {edge["source_name"], "Base Media: W2"} <= {text.text for text in scatter.iter(f"{SVG}text")}
    pixels = matplotlib.image.imread(io.BytesIO(report.save("#scatter", "Save PNG")))
    assert pixels.shape[:2] == (3 * int(scatter.get("height")), 3 * int(scatter.get("width")))
    assert 0.8 < (pixels[..., :3].min(axis=2) == 1).mean() < 0.99


def test_the_filtered_rows_are_saved_and_printed_whole(visit, ecoli):
    report = visit(ecoli[1]).show("edges")
    report.page.fill("#gene-filter", "fliA")
    wanted = ecoli[0].cut(genes="fliA").edges
    assert len(wanted) > 25 and f"{len(wanted)} of " in report.text("#matches")
    book = report.workbook("edges")
    titles, *rows = book["Table"].values
    table = pd.DataFrame(rows, columns=titles)
    for title, name in (
        ("Regulator", "source"),
        ("Target symbol", "target_name"),
        ("Where it holds", "context"),
    ):
        assert table[title].tolist() == wanted[name].tolist()
    np.testing.assert_allclose(
        table[["Score", "q-value", "Stability"]], wanted[["score", "q_value", "stability"]], 1e-5
    )
    assert "Probability" in [row[0] for row in book["Columns"].values]

    report.page.set_viewport_size({"width": 700, "height": 900})
    report.page.evaluate("""addEventListener("beforeprint", () => {
        const table = document.querySelector("#table-edges table");
        window.printed = [table.tBodies[0].rows.length, document.querySelectorAll(".printed svg .edge").length];
    })""")
    assert report.page.pdf().count(b"/Type /Page\n") > 1
    lines, drawn = report.page.evaluate("printed")
    assert lines == len(wanted) and drawn > 25
    assert len(report.texts("#table-edges tbody tr")) == 25
    report.page.emulate_media(media="print")
    assert report.page.evaluate("document.querySelector('table').offsetWidth <= innerWidth")


def test_links_and_back_keep_the_view(visit, ecoli):
    report = visit(ecoli[1]).show("edges")
    page = report.page
    page.fill("#gene-filter", "fecI fliA")
    page.get_by_label("Sign", exact=False).first.select_option("positive")
    page.click("th:has-text('Overall r')")
    page.click(".dt-paging .next")
    seen, address = report.texts("#table-edges tbody tr"), page.url
    assert "26 to 50" in report.text(".dt-info")

    def check(report):
        assert report.settle().texts("#table-edges tbody tr") == seen
        assert report.page.input_value("#gene-filter") == "fecI fliA"

    check(visit(ecoli[1], f"#{urlsplit(address).fragment}"))
    report.click("a.open")
    page.go_back()
    check(report)
    page.goto("about:blank")
    page.go_back()
    check(report)
    page.go_back()
    assert "sign=" not in page.url and report.settle().page.get_by_label("Sign").first.input_value() == ""


def test_a_phone_can_read_it_and_pan_the_drawing(visit, ecoli):
    report = visit(ecoli[1], viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    page, edge = report.page, ecoli[0].cut(pattern="local").edges.iloc[0]
    page.locator(".canvas").scroll_into_view_if_needed()
    assert (
        page.evaluate(
            f"Math.min(...{DRAWN}.nodes().map((node) => parseFloat(node.renderedStyle('font-size'))))"
        )
        >= 11
    )
    box, scrolled, touch = (
        page.locator(".canvas").bounding_box(),
        page.evaluate("scrollY"),
        page.context.new_cdp_session(page),
    )
    for kind, step in (
        ("touchStart", 0),
        ("touchMove", 20),
        ("touchMove", 40),
        ("touchMove", 60),
        ("touchEnd", None),
    ):
        points = [] if step is None else [{"x": box["x"] + 4, "y": box["y"] + box["height"] - 4 - step}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert page.evaluate(f"{DRAWN}.pan().y") < -30 and page.evaluate("scrollY") == scrolled
    place = page.evaluate(f"{DRAWN}.nodes('[label = \"fecI\"]').renderedPosition()")
    with page.expect_navigation():
        page.touchscreen.tap(box["x"] + place["x"], box["y"] + place["y"])
    assert report.settle().text("h2") == "fecI b4293"

    smallest = """() => Math.min(...[...document.querySelectorAll("main svg text")].map(
        (text) => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a), 99)"""
    views = [
        (view, {}) for view in ("overview", "edges", "genes", "conditions", "modules", "samples", "methods")
    ]
    for view, place in [*views, ("gene", {"id": "b4293"}), ("edge", edge[["source", "target"]].to_dict())]:
        report.show(view, **place)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, view
        assert round(page.evaluate(smallest), 1) >= 11, view


def test_arrows_move_in_the_table_and_the_drawing(visit, ecoli):
    report = visit(ecoli[1]).show("edges")
    page, edges = report.page, ecoli[0].edges
    stops = "[...document.querySelectorAll('main *')].filter((each) => each.tabIndex >= 0 && each.offsetParent).length"
    assert page.evaluate(stops) < 30
    page.focus("main a:text-is('Clear')")
    page.keyboard.press("Tab")
    is_seen = """() => {
        const { x, y, width, height } = document.activeElement.getBoundingClientRect();
        return document.activeElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    for key in ["ArrowDown"] * 27 + ["ArrowUp"] * 4 + ["ArrowRight"] * 2:
        page.keyboard.press(key)
        assert page.evaluate(is_seen)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert report.settle().text("h2").endswith(edges["target"][23])
    assert page.evaluate("document.activeElement.tagName") == "H2"

    page.keyboard.press("Control+Home")
    page.focus("#search")
    page.keyboard.type("fec")
    page.keyboard.press("ArrowDown")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert report.settle().text("h2") == "fecI b4293"
    page.focus(".canvas")
    page.keyboard.press("ArrowLeft")
    assert report.text("#announcer").startswith("fecI: ")
    page.keyboard.press("ArrowLeft")
    partner = report.text("#announcer").partition(":")[0]
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert partner != "fecI" and report.settle().text("h2").startswith(partner)


def test_modules_are_those_that_the_verb_gives(visit, ecoli):
    modules, report = lg.modules(ecoli[0]), visit(ecoli[1])
    rows = report.show("modules").rows("modules")
    assert [[number(row["Genes"]), number(row["Edges"]), row["Hubs"]] for row in rows] == modules.table[
        ["genes", "edges", "hubs"]
    ].to_numpy().tolist()
    assert set(ids(report.show("module", id=3).rows("genes"), "Gene")) == set(modules.sets()[3])
    assert f"Module {modules.membership['b4043']}," in report.search("lexA").text("#sentence")
    assert f"{modules.table['edges'][2]:,} of " in report.show("edges", module=3).text("#matches")


@pytest.mark.parametrize("result", ["ecoli", "ecoli_regnet"])
def test_it_reads_in_plain_words(visit, request, result):
    network, page = request.getfixturevalue(result)
    report, edge = visit(page), network.edges.iloc[0]
    assert report.page.title() == report.text("h1") == "Gene network of ecoli_precise/expression.tsv.xz"
    views = [
        (view, {}) for view in ("overview", "edges", "genes", "conditions", "modules", "samples", "methods")
    ]
    for view, place in [*views, ("gene", {"id": "b4043"}), ("edge", edge[["source", "target"]].to_dict())]:
        text = report.show(view, **place).text()
        assert not re.search(r"rounds of shuffles|Evidence|slope \S+e-1|undefined|NaN|null|\[object", text), (
            view
        )
        undefined = set(report.texts("thead th")) - set(report.texts(".meanings dt"))
        assert undefined <= set(network.data.sheet), view
    assert len(report.texts(".facts .note")) == len(report.facts()) > 7
    assert "edges.tsv" not in report.text(".facts")
