"""A Galaxy tool as Galaxy sees it, with its macros and tokens filled in."""

import copy
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from generate import ROOT

FOLDER = ROOT / "galaxy_tools" / "localgrn"


def _expanded(element: Element, macros: Element) -> Element:
    """The element with Galaxy's <expand> and <yield> carried out."""
    children = []
    for child in element:
        if child.tag != "expand":
            children.append(_expanded(child, macros))
            continue
        macro = macros.find(f"xml[@name='{child.get('macro')}']")
        values = {
            key.removeprefix("token_"): value for key, value in macro.items() if key.startswith("token_")
        }
        text = ElementTree.tostring(macro, encoding="unicode")
        for key, value in (values | child.attrib).items():
            text = text.replace(f"@{key.upper()}@", value)
        body = ElementTree.fromstring(text)
        for parent in body.findall(".//yield/.."):
            place = list(parent).index(parent.find("yield"))
            parent[place : place + 1] = copy.deepcopy(list(child))
        children += _expanded(body, macros)
    element[:] = children
    return element


def load_tool(name: str, generated_macros: str | None = None) -> Element:
    macros = ElementTree.parse(FOLDER / "macros.xml").getroot()
    macros.extend(
        ElementTree.fromstring(generated_macros or (FOLDER / "macros_generated.xml").read_text("utf-8"))
    )
    tokens = {token.get("name"): token.text for token in macros.iter("token")}

    def filled(text: str) -> str:
        return re.sub(r"@[A-Z_0-9]+@", lambda found: filled(tokens[found[0]]), text)

    tool = _expanded(ElementTree.parse(FOLDER / f"{name}.xml").getroot(), macros)
    for element in tool.iter():
        element.text = filled(element.text or "")
        element.attrib = {key: filled(value) for key, value in element.items()}
    return tool
