"""Describes, once each, the groups of samples in which edges hold."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.edges import edges_by_contrast
from localgrn.analysis.contexts.groupings import markers_of, worded_markers
from localgrn.analysis.contexts.marks import empty_table, marks_of
from localgrn.core.arrays import Ints
from localgrn.core.contexts import CONTEXT_FDR, EdgeContexts

_KINDS = {"grouping": "str"} | dict.fromkeys(
    ("size", "edges", "only_inside", "only_outside", "reversing"), "int64"
)
_KINDS |= dict.fromkeys(("conditions", "markers", "samples"), "str")
_CONDITIONS_SHOWN, _MARKERS_SHOWN = 3, 10
_NONE = "none"


def shared_groupings(
    divisions: Divisions, contexts: EdgeContexts, rows: Ints, most: int | None = None
) -> pd.DataFrame:
    data, candidates, counts = (
        divisions.data,
        divisions.candidates,
        edges_by_contrast(contexts, rows).iloc[:most],
    )
    order, table = np.argsort(data.positions), list[dict[Any, Any]]()
    for number, ways in zip(counts.index, counts.to_dict("records"), strict=True):
        contrast = candidates.contrasts[number]
        if contrast.column is None:
            markers = (
                candidates.groupings.markers[contrast.grouping],
                candidates.groupings.weights[contrast.grouping],
            )
        else:
            markers = markers_of(data.measured().values, contrast.inside, contrast.known)
        others = [column for column in candidates.columns if column.title != contrast.column]
        marks = marks_of(np.where(contrast.known, ~contrast.inside, -1)[None], others, CONTEXT_FDR)
        conditions = [
            f"{mark['column']}: {mark['value']} ({mark['share_inside']:.0%} against {mark['share_outside']:.0%})"
            for mark in marks[marks["context"] == 1].head(_CONDITIONS_SHOWN).to_dict("records")
        ]
        described = {
            "grouping": contrast.name,
            "size": int(contrast.inside.sum()),
            "conditions": "; ".join(conditions) or _NONE,
            "markers": worded_markers(*markers, data.labels, _MARKERS_SHOWN) or _NONE,
            "samples": ", ".join(data.samples[sample] for sample in order[contrast.inside[order]]),
        }
        table.append(described | ways)
    return pd.DataFrame(table)[list(_KINDS)] if table else empty_table(_KINDS)
