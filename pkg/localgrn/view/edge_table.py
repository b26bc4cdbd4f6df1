"""A result's pairs as the table that users see."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.dataset import Dataset
from localgrn.core.errors import counted
from localgrn.core.result import Result
from localgrn.core.settings import PATTERNS, UNDIRECTED
from localgrn.engine.selection import Selection

_LEADING = (
    "source",
    "target",
    "score",
    "q_value",
    "sign",
    "stability",
    "pattern",
    "n_samples",
    "pearson_r",
    "context",
    "evidence",
    "p_direct",
    "direction",
)
_TITLES = {"p_direct": "probability", "context_q": "context_q_value"}


def edge_table(result: Result, selection: Selection, places: Any = slice(None)) -> pd.DataFrame:
    """A row for each of these places in the selection."""
    rows, genes = selection.rows[places], pd.Index(result.data.genes)
    pairs = replace(result.pairs, passed=None, direct=None).take(rows)
    table: dict[str, Any] = pairs.columns()
    if (known := table.pop("known_direction", None)) is not None:
        table["direction"] = pd.Index(["guess", "known"]).take(known.astype(np.int8))
    table |= {"source": genes.take(pairs.source), "target": genes.take(pairs.target)}
    table |= {"q_value": selection.q_values[places], "sign": result.signs[rows].astype(np.int64)}
    if result.contexts is not None:
        contexts = replace(
            result.contexts, pearson_q=None, context_sign=None, finding=None, basis=None, division=None
        ).take(rows)
        table |= contexts.columns() | {"pattern": pd.Index([*PATTERNS, ""]).take(contexts.pattern)}
    order = [name for name in _LEADING if name in table] + [name for name in table if name not in _LEADING]
    order.sort(key=lambda name: name == "lag")  # Last, so that the other columns keep their places.
    edges = pd.DataFrame({_TITLES.get(name, name): table[name] for name in order}, copy=False)
    edges = result.data.named(edges, "source", "target")
    return edges if result.method.directed else edges.assign(direction=UNDIRECTED)


def labelled(edges: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """For drawings: with the genes' labels in place of their ids."""
    if not data.symbols:
        return edges
    return edges.assign(source=edges["source"].map(data.label_of), target=edges["target"].map(data.label_of))


def axis_label(data: Dataset, row: int) -> str:
    """For one of `Dataset.lagged_rows`, as it is tested."""
    steps, gene = divmod(row, len(data.genes))
    if data.courses is None:
        return data.labels[gene]
    if steps:
        return f"{data.labels[gene]}, {counted(steps, 'step')} earlier (z)"
    return f"{data.labels[gene]}, beyond its {'past and trend' if data.courses.time_title else 'series'} (z)"
