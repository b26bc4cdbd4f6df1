"""Puts the page together: its text, its data, our scripts and the libraries."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from localgrn.core.errors import counted
from localgrn.view.edge_table import edge_table
from localgrn.view.report.contents import Contents
from localgrn.view.report.methods_text import methods_text
from localgrn.view.report.payload import payload
from localgrn.view.report.words import for_readers, unit_of

EDGES_WITHOUT_SCRIPTS = 50
_HERE = Path(__file__).parent


def render_page(contents: Contents) -> bytes:
    result, data, selection = contents.result, contents.data, contents.selection
    index, blocks = payload(contents)
    methods, papers = methods_text(
        result,
        contents.cut,
        with_conditions=contents.sheet is not None and result.contexts is not None and bool(index["nEdges"]),
        with_modules=bool(len(contents.modules.table)),
        with_activity=not isinstance(contents.activities, str),
        with_tests=contents.drivers is not None or contents.modules.traits is not None,
    )
    page = _template().render(
        _fixed_parts(),
        index=index,
        blocks=blocks.texts,
        method=result.method.title,
        scope=f"{counted(data.n_measured, 'gene')} and {data.size_in_words}",
        unit=unit_of(data),
        n_held=len(data.samples) if data.n_cells > len(data.samples) else None,
        has_sheet=contents.sheet is not None,
        keeps_all=contents.cut.keep_all,
        summary=list(map(for_readers, contents.summary)),
        strongest=edge_table(result, selection, contents.places[:EDGES_WITHOUT_SCRIPTS]).to_dict("records"),
        methods=methods,
        papers=papers,
        settings=result.parameters | result.versions | {"input checksum": data.checksum},
    )
    return page.encode(errors="replace")


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html")


@cache
def _fixed_parts() -> dict[str, Any]:
    def read(path: Path) -> str:
        return path.read_text(encoding="utf-8")

    folder = _HERE / "libraries"
    libraries = json.loads(read(folder / "index.json"))
    # Our files share one scope, and load in the order of their paths. Only start.js does more than declare things.
    own = "\n".join(map(read, [*sorted(_HERE.glob("scripts/*/*.js")), _HERE / "scripts/start.js"]))
    scripts = [read(folder / each["script"]) for each in libraries if "script" in each]
    scripts.append(f'(() => {{\n"use strict";\n{own}}})();')
    return {
        "scripts": scripts,
        "script_hashes": [b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
        "style": read(_HERE / "templates/page.css"),
        "libraries": [each | {"text": read(folder / each["licence_file"])} for each in libraries],
    }
