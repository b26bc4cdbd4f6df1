"""report.html: one offline page. Every run writes it, so it draws its own SVG and loads no plotting library."""

from base64 import b64decode, b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from localgrn.core.arrays import Ints
from localgrn.core.errors import some
from localgrn.core.result import GLOBAL, PATTERNS, Cut, Result
from localgrn.engine.selection import Selection
from localgrn.view import layout
from localgrn.view.edge_table import edge_table
from localgrn.view.layout import clipped
from localgrn.view.methods_text import methods_text
from localgrn.view.palette import COLOURS, PATTERN_COLOURS, module_colour
from localgrn.view.scatters import LONGEST_NAME, LONGEST_TEXT, scatters
from localgrn.view.score_chart import score_chart
from localgrn.view.summary import dropped_by_reason

MOST_BYTES = 9_000_000
MOST_LISTED = 1000
FEWEST_LISTED = 100
MOST_VALUES = 1_500_000
"""Listed edges times samples. Each listed edge is fitted again, so fewer are listed for very many samples."""
NEAR_MISSES = 25
DROPPED_NAMED = 200
_TEMPLATES = Path(__file__).with_name("templates")


def render_page(
    result: Result, cut: Cut, selection: Selection, summary: str, sheet: pd.DataFrame | None
) -> bytes:
    most = int(np.clip(MOST_VALUES // len(result.data.samples), FEWEST_LISTED, MOST_LISTED))
    script = (_TEMPLATES / "page.js").read_text(encoding="utf-8")
    about = _about(result, selection, summary) | {
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "chart": score_chart(result, selection),
    }
    while True:
        shown = _shown(result, cut, selection, sheet, most)
        page = _template().render(about | shown).encode(errors="replace")
        if len(page) <= MOST_BYTES or most == 1:
            return page
        most //= 2


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        count=lambda number: f"{number:,}",
        number=lambda number, form=".3g": "" if pd.isna(number) else format(number, form),
        name=lambda text: clipped(text, LONGEST_NAME),
        text=lambda text: clipped(text, LONGEST_TEXT),
        paragraph=lambda text: clipped(text, 10 * LONGEST_TEXT),
        unpacked=b64decode,
        module_colour=module_colour,
    )
    environment.globals.update(
        colours=COLOURS, pattern_colours=PATTERN_COLOURS, canvas=(layout.WIDTH, layout.HEIGHT)
    )
    return environment.get_template("page.html")


def _about(result: Result, selection: Selection, summary: str) -> dict[str, Any]:
    data, rows = result.data, selection.edges
    dropped = [
        (reason, some((clipped(gene, LONGEST_NAME) for gene in genes), DROPPED_NAMED))
        for reason, genes in dropped_by_reason(data).items()
    ]
    patterns = None
    if result.contexts is not None:
        codes = result.contexts.pattern[rows]
        patterns = {name: int((codes == code).sum()) for code, name in enumerate(PATTERNS)}
    return {
        "title": result.method.title,
        "directed": result.method.directed,
        "n_genes": len(data.genes),
        "n_samples": len(data.samples),
        "n_edges": len(rows),
        "patterns": patterns,
        "summary": summary.split("\n")[: MOST_LISTED // 10],
        "dropped": dropped[:20],
        "settings": result.parameters | result.versions | {"input checksum": data.checksum},
    }


def _listed(result: Result, selection: Selection, most: int) -> Ints:
    """Places in the selection: the strongest edges, with room for the strongest that are not global."""
    places = np.flatnonzero(selection.passed)
    if not len(places):
        return np.arange(min(len(selection.rows), NEAR_MISSES, most))
    if result.contexts is None:
        return places[:most]
    special = places[result.contexts.pattern[selection.rows[places]] > GLOBAL][: 2 * most // 5]
    others = np.setdiff1d(places[:most], special)[: most - len(special)]
    return np.union1d(special, others)


def _shown(
    result: Result, cut: Cut, selection: Selection, sheet: pd.DataFrame | None, most: int
) -> dict[str, Any]:
    places = _listed(result, selection, most)
    rows = selection.rows[places]
    edges = edge_table(result, selection, places)
    n_strongest = (
        int((places == np.flatnonzero(selection.passed)[: len(places)]).sum())
        if selection.passed.any()
        else 0
    )
    drawing = layout.lay_out(edges[:n_strongest]) if n_strongest else None
    with_conditions = sheet is not None and result.contexts is not None
    methods, papers = methods_text(result, cut, with_conditions and bool(len(rows)), drawing is not None)
    data = scatters(result, rows, sheet) if len(rows) else None
    return {
        "edges": edges.to_dict("records"),
        "columns": list(edges.columns),
        "n_strongest": n_strongest,
        "data": data,
        "featured": _featured(edges, data) if data else 0,
        "with_conditions": with_conditions,
        "nodes": drawing.genes.to_dict("records") if drawing else [],
        "links": _links(drawing) if drawing else [],
        "modules": _modules(drawing) if drawing else [],
        "methods": methods,
        "papers": papers,
    }


def _featured(edges: pd.DataFrame, data: dict[str, Any]) -> int:
    """The edge that is open at first: if possible, one that is not global and that a condition marks best."""
    special = edges["pattern"].isin(PATTERNS[1:]).tolist() if "pattern" in edges else [False] * len(edges)
    return max(range(len(edges)), key=lambda row: (special[row], -data["edges"][row].get("q", 1)))


def _links(drawing: layout.Drawing) -> list[dict[str, Any]]:
    """Each edge's line, which stops at its target's rim so that an arrowhead shows."""
    places, radii = drawing.genes[["x", "y"]].to_numpy(), drawing.genes["radius"].to_numpy()
    sources, targets = drawing.ends.T
    spans = places[targets] - places[sources]
    tips = places[targets] - spans * (radii[targets] / np.maximum(np.hypot(*spans.T), 1e-9))[:, None]
    lines = np.hstack([places[sources], tips]).round(1).tolist()
    return [{"ends": ends, "line": line} for ends, line in zip(drawing.ends.tolist(), lines, strict=True)]


def _modules(drawing: layout.Drawing) -> list[dict[Any, Any]]:
    sets = drawing.modules.sets()
    return [row | {"members": sets[row["module"]]} for row in drawing.modules.table.to_dict("records")]
