import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import localgrn as lg
from localgrn.view import page as report_page
from made_up import MARGINALS, independent, related, switched

HOSTILE = {
    "x": "</script><img src=x onerror=alert(1)>",
    "y": '"><svg onload=alert(2)> {{7*7}} $a$',
    "marker": "<!--<script>",
}


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a network's page, and fails on any error, dialog or request."""
    trouble, contexts = [], []

    def open_page(network, scripts=True):
        network.report(path := tmp_path / "page.html", force=True)
        contexts.append(browser.new_context(java_script_enabled=scripts, offline=True))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def network():
    x, sheet = switched(0, -1)
    x = x.join(related(200, 12, 5).set_axis(x.index).add_prefix("r")).assign(flat=1.0)
    x.iloc[:7, x.columns.get_loc("y")] = np.nan
    return lg.regnet(x, samples=sheet, progress=False)


@pytest.fixture(scope="module")
def hostile():
    x, sheet = switched(0, -1)
    names = [f"<b>{name}</b>" for name in x.index]
    sheet = sheet.rename(columns={"treatment": "<i>t</i>"}).replace("drug", "<u>drug</u>").set_axis(names)
    return lg.regnet(
        x.rename(columns=HOSTILE).assign(**{"<img>": 0.0}).set_axis(names), samples=sheet, progress=False
    )


def test_searching_and_clicking_show_an_edges_samples(visit, network):
    page = visit(network)
    assert page.locator("#rows tr").count() == len(network.edges)
    page.fill("#search", "rg005")
    assert (
        page.locator("#rows tr:visible").count()
        == (network.edges[["source", "target"]] == "rg005").sum().sum()
    )
    page.locator("#rows tr:visible").first.click()
    assert "rg005" in page.inner_text("#pair")
    assert page.locator("#scatter circle").count() == 200

    page.fill("#search", "drug")
    page.locator("#rows tr:visible").first.click()
    for row in network.explain("x", "y").contexts.itertuples():
        assert row.rule in page.inner_text("#contexts")
        colour = report_page.COLOURS[row.context - 1]
        assert page.locator(f"#scatter circle[fill='{colour}']").count() == row.size

    page.locator("#nodes circle", has_text="rg003").click()
    assert page.input_value("#search") == "rg003"
    assert page.locator("#links path:not(.faded)").count() == page.locator("#rows tr:visible").count()


def test_the_page_without_scripts_shows_the_same_figures(visit, network):
    plain, live = visit(network, scripts=False), visit(network)
    assert "Dropped 1 gene" in plain.inner_text("#summary")
    assert plain.locator("#scores polyline").count() == 2
    assert plain.locator("#links path").count() == len(network.edges)
    assert "Nepomuceno-Chamorro" in plain.inner_text("#methods")
    assert not plain.is_visible("#search")
    for part in ("#pair", "#claim", "#contexts"):
        assert plain.inner_text(part).split() == live.inner_text(part).split()
    places = "points => points.map(point => [point.getAttribute('cx'), point.getAttribute('cy')])"
    assert plain.eval_on_selector_all("#scatter circle", places) == live.eval_on_selector_all(
        "#scatter circle", places
    )


@pytest.mark.parametrize("scripts", [True, False])
def test_names_stay_text(visit, hostile, scripts):
    page = visit(hostile, scripts)
    assert page.locator("img, u, [onload], [onerror], #scatter b").count() == 0
    assert HOSTILE["x"] in page.inner_text("#pair")
    assert HOSTILE["y"] in page.inner_text("#rows")
    assert "<i>t</i> = <u>drug</u>" in page.inner_text("#contexts")


def test_a_scatter_takes_any_columns_colours(visit, network):
    page = visit(network)
    page.select_option("#colouring", label="lab")
    points = page.eval_on_selector_all(
        "#scatter circle", "all => all.map(p => [p.textContent, p.getAttribute('fill')])"
    )
    labs = {(network.data.sheet["lab"][sample], fill) for sample, fill in points}
    assert sorted(lab for lab, _ in labs) == page.locator("#colours span").all_inner_texts() == list("abc")
    assert len({fill for _, fill in labs}) == 3


def test_identifiers_in_the_sheet_stay_off_the_page(network, tmp_path):
    _, sheet = switched(0, -1)
    sheet = sheet.assign(
        patient=[f"Secret{i}" for i in range(200)], ward=["Secret", *["east", "west"] * 99, None]
    )
    network.report(tmp_path / "page.html", sheet)
    text = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "east" in text
    assert "Secret" not in text


def test_rewiring_has_a_page_of_changes_and_regulators(visit):
    x, sheet = switched(0, -1)
    page = visit(lg.rewiring(x, samples=sheet, by="treatment", regulators=["x"], progress=False))
    assert page.inner_text("#claim").startswith("Reversed")
    assert "Positive in treatment = drug" in page.inner_text("#contexts")
    assert page.inner_text("#regulators tbody").split()[:4] == ["x", "1", "1", "100%"]


def test_empty_and_baseline_networks_have_pages(visit):
    page = visit(lg.dbomm(independent(40, 20, 0), progress=False))
    assert "None of these passed" in page.inner_text("#edges")
    assert page.locator("#graph").count() == 0
    page = visit(lg.baseline(related(50, 10, 0), "euclidean", keep_all=True, progress=False))
    page.locator("#rows tr").last.click()
    assert page.locator("#scatter circle").count() == 50


def test_a_large_network_shows_its_strongest_part_and_says_so(tmp_path):
    network = lg.baseline(related(20_000, 300, 0), "pearson", progress=False)
    network.save(tmp_path)
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(text) < 1_000_000
    assert f"The strongest 100 of {len(network.edges):,}" in text
    assert "A random 800 of the 20,000 samples" in text


def test_fewer_edges_are_listed_when_the_page_would_be_too_large(monkeypatch, network, tmp_path):
    network.report(tmp_path / "whole.html")
    monkeypatch.setattr(report_page, "MOST_BYTES", limit := (tmp_path / "whole.html").stat().st_size - 2000)
    network.report(tmp_path / "part.html")
    assert (tmp_path / "part.html").stat().st_size <= limit
    assert "edges.tsv has them all" in (tmp_path / "part.html").read_text(encoding="utf-8")


@settings(max_examples=30)
@given(
    st.sampled_from(["regnet", "dbomm"]),
    st.integers(8, 60),
    st.integers(2, 12),
    st.sampled_from(MARGINALS),
    st.sampled_from([1e-9, 1, 1e12]),
)
def test_any_small_network_has_a_page_without_stray_numbers(method, n_samples, n_genes, kind, unit):
    x = related(n_samples, n_genes, n_samples, kind) * unit
    sheet = pd.DataFrame({"half": np.arange(n_samples) % 2, "level": x.iloc[:, 0]})
    network = getattr(lg, method)(x, samples=sheet, transform="none", keep_all=True, progress=False)
    text = network._page().decode()
    assert not re.search(r"[\s\"\[,:M]-?(nan|inf|NaN|Infinity)\b", text)
    assert text.count('<tr tabindex="0" data-pattern') == (
        network.selection.passed.sum() or min(len(network.edges), 25)
    )


def test_the_page_loads_no_plotting_or_statistics_library(network, tmp_path):
    network.save(tmp_path)
    code = "import sys, localgrn; localgrn.load(sys.argv[1]).save(sys.argv[1] + '/new'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True
    )
    assert not {"matplotlib", "scipy.stats"} & set(loaded.stdout.split())


def test_notebooks_show_tables_and_figures_with_names_as_text(hostile):
    why, tree = hostile.explain(HOSTILE["x"], HOSTILE["y"]), hostile.tree(HOSTILE["y"])
    for shown, figures in ((hostile, 0), (why, 1), (tree, 1)):
        html = shown._repr_html_()
        assert html.count("<img") == html.count("data:image/png") == figures
        assert "<script" not in html
    assert "&lt;u&gt;drug" in why._repr_html_()


def test_figures_hold_every_sample_and_edge(network):
    why = network.explain("x", "y")
    points = why.plot().axes[0].collections
    assert [len(group.get_offsets()) for group in points] == why.contexts["size"].tolist()
    axes = network.plot().axes[0]
    assert len(axes.patches) == len(network.edges)
    assert (
        len(axes.collections[0].get_offsets())
        == pd.concat([network.edges["source"], network.edges["target"]]).nunique()
    )
