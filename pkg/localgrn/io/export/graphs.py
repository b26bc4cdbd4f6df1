"""The formats that hold a whole graph with its attributes: GraphML and CX2."""

import json
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.export.text import Texts, as_texts, is_number, joined, slices, write_texts
from localgrn.io.files import whole_stream

_XML_ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_TYPES = {"f": "double", "i": "long", "u": "long", "b": "boolean"}


def _type(column: "pd.Series[Any]") -> str:
    return _TYPES.get(column.dtype.kind, "string")


def _xml(column: "pd.Series[Any]") -> Texts:
    texts = as_texts(column)
    if is_number(column):
        # Java, and so Cytoscape, reads only this spelling.
        return pc.replace_substring(texts, "inf", "Infinity")
    distinct = texts.dictionary_encode()
    forbidden = distinct.dictionary.filter(pc.match_substring_regex(distinct.dictionary, _NOT_IN_XML))
    if len(forbidden):
        raise InputError(
            f"GraphML cannot hold the control character in {forbidden[0].as_py()!r}. Export as cx2 or tsv."
        )
    escaped = [escape(text, _XML_ENTITIES) for text in distinct.dictionary.to_pylist()]
    return pa.array(escaped, pa.string()).take(distinct.indices)


def _xml_data(frame: pd.DataFrame, prefix: str) -> list[Texts]:
    return [
        joined(f'<data key="{prefix}{i}">', _xml(column), "</data>").fill_null("")
        for i, (_, column) in enumerate(frame.items())
    ]


def write_graphml(
    edges: pd.DataFrame, nodes: pd.DataFrame, path: PathLike, directed: bool, about: Mapping[str, str]
) -> None:
    """Write GraphML. `nodes` has the column `name`, then any attributes.

    networkx's writer takes over twenty times as long: see benchmarks/libraries.py.
    """
    graph = pd.DataFrame(dict(about), index=[0])
    owners = {"graph": graph, "node": nodes, "edge": edges.iloc[:, 2:]}
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    head += [
        f'<key id="{owner[0]}{i}" for="{owner}" attr.name="{escape(str(name), _XML_ENTITIES)}" '
        f'attr.type="{_type(column)}"/>'
        for owner, frame in owners.items()
        for i, (name, column) in enumerate(frame.items())
    ]
    head.append(f'<graph edgedefault="{"directed" if directed else "undirected"}">\n')
    with whole_stream(path) as stream:
        stream.write("\n".join(head).encode())
        for data in _xml_data(graph, "g"):
            write_texts(stream, joined(data, "\n"))
        for part in slices(nodes):
            write_texts(
                stream, joined('<node id="', _xml(part["name"]), '">', *_xml_data(part, "n"), "</node>\n")
            )
        for part in slices(edges):
            ends = ['<edge source="', _xml(part["source"]), '" target="', _xml(part["target"]), '">']
            write_texts(stream, joined(*ends, *_xml_data(part.iloc[:, 2:], "e"), "</edge>\n"))
        stream.write(b"</graph>\n</graphml>\n")


def _json(column: "pd.Series[Any]") -> Texts:
    if column.dtype.kind == "f":
        # JSON has no infinity, and a double without a point would be read as an integer.
        largest = float(np.finfo(np.float64).max)
        texts = as_texts(column.astype(float).clip(-largest, largest))
        return pc.if_else(pc.match_substring_regex(texts, "[.e]"), texts, joined(texts, ".0"))
    if is_number(column):
        return as_texts(column)
    distinct = as_texts(column).dictionary_encode()
    return pa.array([json.dumps(t) for t in distinct.dictionary.to_pylist()], pa.string()).take(
        distinct.indices
    )


def _json_elements(frame: pd.DataFrame, links: list[str]) -> Texts:
    """Write each row as a CX2 element: the `links` columns at the top level, the others under `v`."""
    pairs = {
        name: joined(f",{json.dumps(str(name))}:", _json(cells)).fill_null("")
        for name, cells in frame.items()
    }
    top = pc.utf8_ltrim(joined(*(pairs.pop(name) for name in links)), ",")
    return joined(",\n{", top, ',"v":{', pc.utf8_ltrim(joined(*pairs.values()), ","), "}}")


def write_cx2(
    edges: pd.DataFrame, nodes: pd.DataFrame, path: PathLike, directed: bool, about: Mapping[str, str]
) -> None:
    """Write CX2. `nodes` has the column `name`, then any attributes."""
    names = pd.Index(nodes["name"])
    values = edges.iloc[:, 2:].assign(interaction=interactions(edges, directed))
    network = {"name": "localgrn network", **about, "directed": directed}
    declared = {
        "networkAttributes": {k: {"d": "boolean" if k == "directed" else "string"} for k in network},
        "nodes": {name: {"d": _type(column)} for name, column in nodes.items()},
        "edges": {name: {"d": _type(column)} for name, column in values.items()},
    }
    style = {
        "default": {
            "network": {},
            "node": {},
            "edge": {"EDGE_TARGET_ARROW_SHAPE": "triangle" if directed else "none"},
        },
        "nodeMapping": {
            "NODE_LABEL": {
                "type": "PASSTHROUGH",
                "definition": {"attribute": "symbol" if "symbol" in nodes else "name", "type": "string"},
            }
        },
        "edgeMapping": {},
    }
    small = {"attributeDeclarations": [declared], "networkAttributes": [network], "visualProperties": [style]}
    ends = {
        "s": names.get_indexer(pd.Index(edges["source"])),
        "t": names.get_indexer(pd.Index(edges["target"])),
    }
    large = {
        "nodes": (nodes.assign(id=np.arange(len(nodes))), ["id"]),
        "edges": (values.assign(id=np.arange(len(edges)), **ends), ["id", "s", "t"]),
    }
    counts = dict.fromkeys(small, 1) | {"nodes": len(nodes), "edges": len(edges)}
    head = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": count} for name, count in counts.items()]},
        *({name: aspect} for name, aspect in small.items()),
    ]
    with whole_stream(path) as stream:
        stream.write(json.dumps(head).removesuffix("]").encode())
        for name, (frame, links) in large.items():
            stream.write(f',\n{{"{name}":['.encode())
            for i, part in enumerate(slices(frame)):
                elements = _json_elements(part, links)
                if i == 0:
                    stream.write(elements[0].as_py().removeprefix(",").encode())
                write_texts(stream, elements[1:] if i == 0 else elements)
            stream.write(b"]}")
        stream.write(b',\n{"status":[{"error":"","success":true}]}]\n')


def interactions(edges: pd.DataFrame, directed: bool) -> "pd.Categorical[str]":
    """Name each edge's kind, which is all that Cytoscape's simple format can say of it."""
    kinds = ["represses", "regulates", "activates"] if directed else ["negative", "dependent", "positive"]
    return pd.Categorical.from_codes(np.sign(edges["sign"].to_numpy(np.int64)) + 1, pd.Index(kinds))
