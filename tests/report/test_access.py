"""axe-core finds nothing in any view."""

from pathlib import Path

import pytest

AXE = Path(__file__).with_name("axe") / "axe.min.js"
FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_view_passes(visit, simulated, scheme, width):
    network = simulated[0]
    report = visit(network, color_scheme=scheme, viewport={"width": width, "height": 900})
    report.page.evaluate(AXE.read_text(encoding="utf-8"))
    edge = network.cut(pattern="local").edges.iloc[0]
    places = {
        view: {}
        for view in ("overview", "edges", "genes", "conditions", "modules", "drivers", "samples", "methods")
    }
    places |= {
        "edge": edge[["source", "target"]].to_dict(),
        "gene": {"id": edge["source"]},
        "module": {"id": 1},
    }
    found = {view: report.show(view, **place).page.evaluate(FINDINGS) for view, place in places.items()}
    report.page.fill("#search", "G00")
    found["suggestions"] = report.page.evaluate(FINDINGS)
    assert {view: each for view, each in found.items() if each} == {}
    background = report.page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(background[4:].split(",")[0]) < 60) == (scheme == "dark")
