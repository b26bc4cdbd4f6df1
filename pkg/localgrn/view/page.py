"""report.html: one offline page. Every run writes it, so it draws its own SVG and loads no plotting library."""

from base64 import b64decode, b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from localgrn.analysis.contexts.accounts import Accounts
from localgrn.analysis.contexts.shared import shared_groupings
from localgrn.core.arrays import Ints
from localgrn.core.contexts import LOCAL, REVERSING
from localgrn.core.errors import some
from localgrn.core.result import Cut, Result
from localgrn.engine.selection import Selection
from localgrn.view import layout
from localgrn.view.edge_table import edge_table, labelled
from localgrn.view.layout import clipped
from localgrn.view.methods_text import methods_text
from localgrn.view.palette import CHANGE_COLOURS, COLOURS, PATTERN_COLOURS, module_colour
from localgrn.view.scatters import LONGEST_NAME, LONGEST_TEXT, scatters
from localgrn.view.score_chart import score_chart
from localgrn.view.summary import dropped_by_reason

MOST_BYTES = 9_000_000
MOST_LISTED = 1000
FEWEST_LISTED = 100
MOST_VALUES = 1_500_000
"""Listed edges times samples. Each listed edge is fitted again, so fewer are listed for very many samples."""
NEAR_MISSES = 25
MOST_GROUPINGS, MOST_REGULATORS = 12, 100
DROPPED_NAMED = 200
_TEMPLATES = Path(__file__).with_name("templates")


def render_page(
    accounts: Accounts,
    cut: Cut,
    selection: Selection,
    summary: str,
    sheet: pd.DataFrame | None,
    rewired: pd.DataFrame | None,
) -> bytes:
    result = accounts.result
    groupings = None
    if result.contexts is not None and selection.passed.any():
        groupings = shared_groupings(accounts.divisions, result.contexts, selection.edges, MOST_GROUPINGS)
    most = int(np.clip(MOST_VALUES // len(result.data.samples), FEWEST_LISTED, MOST_LISTED))
    script = (_TEMPLATES / "page.js").read_text(encoding="utf-8")
    about = _about(result, selection, summary) | {
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "chart": score_chart(result, selection),
        "groupings": [] if groupings is None else groupings.to_dict("records"),
        "rewired": [] if rewired is None else rewired.head(MOST_REGULATORS).to_dict("records"),
    }
    while True:
        shown = _shown(accounts, cut, selection, sheet, most)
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
    environment.globals.update(colours=COLOURS, canvas=(layout.WIDTH, layout.HEIGHT))
    return environment.get_template("page.html")


def _about(result: Result, selection: Selection, summary: str) -> dict[str, Any]:
    data, rows = result.data, selection.edges
    dropped = [
        (reason, some((clipped(gene, LONGEST_NAME) for gene in genes), DROPPED_NAMED))
        for reason, genes in dropped_by_reason(data).items()
    ]
    patterns, colours = None, CHANGE_COLOURS if result.method.compares else PATTERN_COLOURS
    if result.contexts is not None:
        codes = result.contexts.pattern[rows]
        patterns = {name: int((codes == code).sum()) for code, name in enumerate(colours)}
    elif result.method.compares:
        patterns = {name: int((result.pairs.extra["change"][rows] == name).sum()) for name in colours}
    return {
        "title": result.method.title,
        "directed": result.method.directed,
        "n_genes": data.n_measured,
        "n_samples": len(data.samples),
        "n_edges": len(rows),
        "patterns": patterns,
        "pattern_colours": colours,
        "compares": result.method.compares,
        "summary": summary.split("\n")[: MOST_LISTED // 10],
        "dropped": dropped[:20],
        "left_out": list(data.left_out.items())[:MOST_LISTED],
        "settings": result.parameters | result.versions | {"input checksum": data.checksum},
    }


def _listed(result: Result, selection: Selection, most: int) -> Ints:
    """Places in the selection: the strongest edges, with room for the strongest local and reversing ones."""
    places = np.flatnonzero(selection.passed)
    if not len(places):
        return np.arange(min(len(selection.rows), NEAR_MISSES, most))
    if result.contexts is None:
        return places[:most]
    special = places[np.isin(result.contexts.pattern[selection.rows[places]], (LOCAL, REVERSING))][
        : 2 * most // 5
    ]
    others = np.setdiff1d(places[:most], special)[: most - len(special)]
    return np.union1d(special, others)


def _shown(
    accounts: Accounts, cut: Cut, selection: Selection, sheet: pd.DataFrame | None, most: int
) -> dict[str, Any]:
    result = accounts.result
    places = _listed(result, selection, most)
    rows = selection.rows[places]
    edges = edge_table(result, selection, places).rename(columns={"change": "pattern"})
    ids, edges = edges[["source", "target"]], labelled(edges, result.data)
    n_strongest = (
        int((places == np.flatnonzero(selection.passed)[: len(places)]).sum())
        if selection.passed.any()
        else 0
    )
    drawing = layout.lay_out(edges[:n_strongest]) if n_strongest else None
    with_conditions = sheet is not None and result.contexts is not None
    methods, papers = methods_text(result, cut, with_conditions and bool(len(rows)), drawing is not None)
    data = scatters(accounts, rows, sheet) if len(rows) else None
    return {
        "edges": edges.assign(source_id=ids["source"], target_id=ids["target"]).to_dict("records"),
        "columns": list(edges.columns),
        "n_strongest": n_strongest,
        "data": data,
        "featured": _featured(edges),
        "with_conditions": with_conditions,
        "nodes": drawing.genes.to_dict("records") if drawing else [],
        "links": _links(drawing) if drawing else [],
        "modules": _modules(drawing) if drawing else [],
        "methods": methods,
        "papers": papers,
    }


def _featured(edges: pd.DataFrame) -> int:
    """The edge that is open at first: the one with the surest context, or else the strongest."""
    if "context_q_value" not in edges or not edges["pattern"].isin(["local", "reversing"]).any():
        return 0
    return int(edges["context_q_value"].argmin())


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
