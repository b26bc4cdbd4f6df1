"""Users' text stays text, and what is private stays out."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import localgrn as lg
from localgrn.view.report.words import for_readers
from made_up import related, switched
from report.pages import HOSTILE

MARKUP = "main img, main u, main b b, [onload], [onerror], header i"


def test_names_stay_text_in_the_page_the_address_and_the_figures(visit, hostile):
    report = visit(hostile)
    for view in ("edges", "genes", "conditions", "samples", "methods"):
        assert report.show(view).texts(MARKUP) == []
    assert report.search(HOSTILE["y"]).text("h2") == HOSTILE["y"]
    report.show("edge", source=HOSTILE["x"], target=HOSTILE["y"]).page.reload()
    assert HOSTILE["x"] in report.settle().text("#sentence") and "<i>t</i> = <u>drug</u>" in report.text(
        "#contexts"
    )
    assert report.rows("samples", 1)[0]["Sample"].startswith("<b>") and report.texts(MARKUP) == []
    figure = ElementTree.fromstring(report.save("#scatter", "Save SVG"))
    assert HOSTILE["x"] in list(figure.itertext())
    assert not [
        each for each in figure.iter() if each.tag.endswith(("script", "img")) or "onload" in each.attrib
    ]
    assert report.search("<img src=y onerror=alert(3)>").texts(MARKUP) == []
    page = visit(hostile, java_script_enabled=False).page
    assert page.locator(MARKUP).count() == 0 and HOSTILE["y"] in page.text_content("#plain")


def test_ids_stay_text_in_a_spreadsheet(visit):
    names = ["SEPT2", "1E5", "007", "=1+1", "@SUM(A1)", "-2+3", "β-actin 基因", "bell\a"]
    report = visit(lg.baseline(related(60, 8, 0).set_axis(names, axis=1), "pearson", progress=False)).show(
        "genes"
    )
    cells = report.workbook("genes")["Table"]["A"][1:]
    assert {cell.value for cell in cells} == {*names[:-1], "bell"}
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    drawn = ElementTree.fromstring(report.show("gene", id="bell\a").save("#chart-level", "Save SVG"))
    assert "bell\N{REPLACEMENT CHARACTER}" in list(drawn.itertext())


def test_the_sheets_identifiers_stay_out(visit, network, tmp_path):
    sheet = switched(0, -1)[1].assign(
        patient=[f"Secret{i // 2}" for i in range(200)], record=range(5000, 5200)
    )
    network.report(tmp_path / "page.html", sheet.assign(ward=["east", "west"] * 100))
    report = visit(tmp_path / "page.html").show("samples")
    assert "are not in this file: patient, record." in report.text()
    everything = report.run(
        """async () => (await Promise.all([...document.querySelectorAll("[id^=block-]")].map((block) => {
        const bytes = Uint8Array.from(atob(block.textContent), (letter) => letter.charCodeAt(0));
        return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
    }))).join() + document.documentElement.outerHTML""",
        None,
    )
    assert "east" in everything and "Secret" not in everything
    assert "share it as you would the data" in report.text("footer")


def test_samples_without_ids_go_by_the_sheets_names(visit, shared):
    folder = shared / "data/leukaemia"
    network = lg.baseline(
        folder / "expression.tsv.xz",
        "pearson",
        samples=folder / "samples.tsv",
        genes_in="columns",
        top_variable=20,
        progress=False,
    )
    (row,) = visit(network).show("samples").rows("samples", 1)
    assert (row["Sample"], row["Number"], row["mol.biol"]) == ("01005", "1", "BCR/ABL")


def test_the_title_names_the_input_and_no_path_is_on_the_page(tmp_path):
    (folder := tmp_path / "private place" / "liver").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "test-data/expression.tsv", folder)
    (folder / "names.tsv").write_text("gene\tsymbol\n" + "".join(f"G{n:02}\tsym{n}\n" for n in range(1, 31)))
    network = lg.dbomm(folder / "expression.tsv", names=folder / "names.tsv", progress=False)
    assert "private place" in network.summary
    network.save(folder / "out")
    lg.load(folder / "out").cut(top=5).report(folder / "again.html")
    for page in (folder / "out/report.html", folder / "again.html"):
        text = page.read_text(encoding="utf-8")
        assert "<title>Gene network of liver/expression.tsv</title>" in text and "names.tsv" in text
        assert "private place" not in text and tmp_path.name not in text
    frame = lg.read_expression(folder / "expression.tsv")
    assert b"of liver/expression.tsv<" in lg.dbomm(frame, progress=False)._page()


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("/home/j.doe/My Data (2)/g.tsv (column a/b) gives 3.", "g.tsv (column a/b) gives 3."),
        (r"Read C:\Users\Jo Doe\g.tsv and \\lab\share\h.csv.", "Read g.tsv and h.csv."),
        ("../../home/jo/g.tsv and ~/x/h.tsv", "g.tsv and h.tsv"),
        ("BCR/ABL, CD4+/CD25 and Carbon (g/L) / 2", "BCR/ABL, CD4+/CD25 and Carbon (g/L) / 2"),
    ],
)
def test_notes_lose_their_folders(note, shown):
    assert for_readers(note) == shown
