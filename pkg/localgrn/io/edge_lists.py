"""Anyone's edge list: known edges, gold standards and other programs' predictions."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.errors import InputError
from localgrn.io.files import is_path
from localgrn.io.tables import names
from localgrn.io.tables.cells import BadCell, NumberReader, is_number
from localgrn.io.tables.header import Clues, Row
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.small_tables import SmallTable, as_frame, read_small_table

_TAIL = "(gene)?(ids?|names?|symbol|genesymbol|node)?"
_SOURCE = re.compile(
    f"(source|regulator|regulatory|tf|transcriptionfactor|from|(gene|node|protein)[1a]){_TAIL}"
)
_TARGET = re.compile(f"(target|regulated|tg|to|(gene|node|protein)[2b]){_TAIL}")
_SCORE = re.compile(r"(combined|edge)?(score|weight)|importance|confidence|strength|mi|prob(ability)?")
_NO_SCORE = re.compile(
    r"sign|mor|mode|effect|type|direction|regulation|(adj)?[pq](val(ue)?|adj)?|fdr|pmids?|pubmed.*"
)
_INTERACTIONS = frozenset(
    {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "->", "-|", "activation", "inhibition"}
    | {"activates", "represses", "inhibits", "regulates", "positive", "negative", "dependent", "+", "-"}
)


def read_edges(source: Any) -> pd.DataFrame:
    """Read the columns source and target as text, and score where there is one. Rows keep their order.

    `source` is a path, a frame, or pairs or triples. Repeated edges and self-loops are kept.
    """
    if not is_path(source):
        if not isinstance(source, Iterable):
            raise InputError(
                f"An edge list is a path, a DataFrame or pairs of ids, not {type(source).__name__}."
            )
        table = source if isinstance(source, pd.DataFrame) else pd.DataFrame(list(source) or {0: [], 1: []})
        return _edges(table, "The edge list", "\t", range(1, len(table) + 1), "row")
    rows = read_small_table(source, Clues(_heads, _verdict))
    if rows.titles is None and _is_sif(rows):
        pairs = [(row[0], target) for row in rows.cells for target in row[2:] if target]
        return pd.DataFrame(pairs, columns=["source", "target"])
    return _edges(as_frame(rows), rows.name, rows.separator, rows.lines, "line")


def _heads(cell: str) -> bool:
    title = names.squashed(cell)
    # TF is also a gene, and Gene1 a usual name in simulations.
    known = any(pattern.fullmatch(title) for pattern in (_SOURCE, _TARGET, _SCORE))
    return (known or names.heads_ids(cell)) and not re.fullmatch(
        r"tf|tg|mi|to|(gene|node|protein)[12ab]", title
    )


def _verdict(first: Row, below: list[Row]) -> bool | None:
    if any(map(is_number, first[2:3])) or _INTERACTIONS.intersection(first[1:2]):
        return False
    ends = [names.squashed(cell) for cell in first[:2]]
    named = len(ends) == 2 and _SOURCE.fullmatch(ends[0]) and _TARGET.fullmatch(ends[1])
    in_series = any(names.stem(row[0]) == names.stem(first[0]) for row in below)
    return True if (named and not in_series) or first[:2] in (["V1", "V2"], ["Var1", "Var2"]) else None


def _is_sif(rows: SmallTable) -> bool:
    linked = [row for row in rows.cells[:5000] if len(row) > 1]
    if not linked or any(len(row) < 3 for row in linked):
        return False
    sources, kinds, thirds = ({row[j] for row in linked} for j in range(3))
    if {kind.lower() for kind in kinds} <= _INTERACTIONS:
        return True
    if all(is_number(cell) or cell.lower() in _INTERACTIONS for cell in thirds) or kinds & (sources | thirds):
        return False
    return len(kinds) <= 20 and (len(kinds) < len(thirds) / 2 or bool(sources & thirds))


def _edges(table: pd.DataFrame, name: str, separator: str, places: Any, unit: str) -> pd.DataFrame:
    titles = [names.squashed(str(title)) for title in table.columns]
    free = [j for j, title in enumerate(titles) if title not in ("", "unnamed0") or j]
    if len(free) < 2:
        raise InputError(f"{name} has one column. An edge list has a source and a target in each row.")

    def take(pattern: re.Pattern[str]) -> int | None:
        found = next((j for j in free if pattern.fullmatch(titles[j])), None)
        if found is not None:
            free.remove(found)
        return found

    source, target, score = take(_SOURCE), take(_TARGET), take(_SCORE)
    if len(free) < (source is None) + (target is None):
        raise InputError(f"{name} has no column for both ends of an edge. Name them source and target.")
    source = free.pop(0) if source is None else source
    target = free.pop(0) if target is None else target
    if (
        score is None
        and free
        and not _NO_SCORE.fullmatch(titles[free[0]])
        and not names.heads_ids(titles[free[0]])
    ):
        score = free[0]

    edges = pd.DataFrame(
        {"source": as_cells(table.iloc[:, source]), "target": as_cells(table.iloc[:, target])}, dtype=object
    )
    if (lacking := np.flatnonzero((edges == "").any(axis=1))).size:
        raise InputError(
            f"{name}, {unit} {places[lacking[0]]} lacks a source or a target. Complete or remove it."
        )
    if score is not None:
        column = table.iloc[:, score]
        if column.dtype.kind in "iufb" or (column.empty and _SCORE.fullmatch(titles[score])):
            edges["score"] = column.to_numpy(float, na_value=np.nan)
        elif 2 * sum(map(is_number, cells := [c for c in as_cells(column[:1000]) if c])) > len(cells):
            try:
                edges["score"] = NumberReader(separator).read_cells(as_cells(column))
            except BadCell as bad:
                raise InputError(
                    f"{name}, {unit} {places[bad.index]}: the score {bad.cell!r} is not a plain number. "
                    "Correct it."
                ) from None
    return edges
