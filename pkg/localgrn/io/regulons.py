"""Anyone's regulons: an edge list or matrix, or gene sets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from localgrn.core.options import PathLike
from localgrn.io.edge_lists import read_edges
from localgrn.io.files import is_path
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gmt import read_gmt
from localgrn.io.tables.cells import is_number
from localgrn.io.tables.names import as_id
from localgrn.io.tables.sources import open_source

_HALF = re.compile(r"(.+?)[ _]?\(([+-])\)")
"""The activated or the repressed targets, as pySCENIC names them."""
_LINES_JUDGED, _WIDEST_LIST = 200, 4


class _Looking(GeneFinder):
    """Helps the reader to tell columns and axes apart, but renames nothing."""

    def ids(self, names: Iterable[str]) -> list[str]:
        self.rows([])  # Nor has it notes.
        return list(names)


def read_regulons(
    source: Any, genes: Sequence[str], symbols: Mapping[str, str], about: str = ""
) -> pd.DataFrame:
    """Give edges as `read_edges` does, also from a GMT file or a mapping of each regulator to its targets.

    Regulators keep the user's names, and `source_gene` has their ids. A target's symbol stands for all its probes.
    `about` starts each note on how the names were matched.
    """
    edges, finder = _read(source, _Looking(genes, symbols)), GeneFinder(genes, symbols)
    notes = edges.attrs.pop("notes")
    edges["source_gene"] = _mapped(edges["source"], finder)
    edges["target"] = _mapped(edges["target"], finder)
    probes = {
        name: ids
        for name, ids in finder.ambiguous.items()
        if len({symbols.get(each, each) for each in ids}) == 1
    }
    if probes:
        edges["target"] = [probes.get(name, name) for name in edges["target"]]
        edges = edges.explode("target", ignore_index=True)
        finder.ambiguous = {name: ids for name, ids in finder.ambiguous.items() if name not in probes}
    edges.attrs["notes"] = notes + [about + note for note in finder.notes]
    return edges


def _mapped(names: "pd.Series[str]", finder: GeneFinder) -> Any:
    codes, distinct = pd.factorize(names)
    return pd.Index(finder.ids(distinct.tolist()), dtype=object)[codes]


def _read(source: Any, finder: GeneFinder) -> pd.DataFrame:
    if isinstance(source, Mapping):
        pairs = [
            (gene, as_id(name))
            for name, genes in source.items()
            for gene in (genes if isinstance(genes, Iterable) and not isinstance(genes, str) else [genes])
        ]
    elif is_path(source) and _is_gmt(source):
        pairs = read_gmt(source)[1]
    else:
        return read_edges(source, finder)
    halves = {name: _HALF.fullmatch(name) for name in {name for _, name in pairs}}
    rows = [
        (half[1], gene, int(f"{half[2]}1")) if (half := halves[name]) else (name, gene, 0)
        for gene, name in pairs
    ]
    return read_edges(pd.DataFrame(rows, columns=["source", "target", "sign"]), finder)


def _is_gmt(path: PathLike) -> bool:
    """Galaxy's files have no ending. An edge list repeats its regulators, and a matrix is a block of numbers."""
    if re.search(r"\.gmt(\.\w+)?$", str(path), re.IGNORECASE):
        return True
    with open_source(path) as file:
        if file.kind != "text":
            return False
        rows = [line.rstrip().split("\t") for line in islice(file.lines, _LINES_JUDGED) if line.strip()]
    widths = [len(row) for row in rows]
    if max(widths, default=0) <= _WIDEST_LIST or len({row[0] for row in rows}) < len(rows):
        return False
    return not all(not cell or is_number(cell) for row in rows[1:] or rows for cell in row[1:3])
