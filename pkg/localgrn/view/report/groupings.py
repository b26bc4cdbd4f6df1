"""The groups of samples that divide edges, as `groupings` counts them.

That verb also seeks marker genes for the groups that the sheet names, which would double a short run's report.
"""

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.edges import edges_by_contrast
from localgrn.analysis.contexts.groupings import worded_markers
from localgrn.core.contexts import CONTRAST
from localgrn.view.report.conditions import MARKS_SHOWN, Marks
from localgrn.view.report.contents import Contents

_MARKERS_SHOWN = 10


def grouping_table(contents: Contents, marks: Marks) -> pd.DataFrame | None:
    labels, rows = contents.result.contexts, contents.rows
    if labels is None or (counts := edges_by_contrast(labels, contents.selection.edges)).empty:
        return None
    candidates = contents.accounts.divisions.candidates
    is_marked = (np.asarray(labels.basis)[rows] == CONTRAST) & (marks.number >= 0)
    divisions, described = np.asarray(labels.division)[rows] * is_marked, []
    for number in counts.index:
        contrast, markers, conditions = candidates.contrasts[number], "", []
        if contrast.column is None:
            genes, weights = candidates.groupings.markers, candidates.groupings.weights
            row = contrast.grouping
            markers = worded_markers(genes[row], weights[row], contents.data.labels, _MARKERS_SHOWN)
        for edge in np.flatnonzero(np.abs(divisions) == number + 1)[:1]:
            table, inside = marks.table, 1 if divisions[edge] > 0 else 2
            own = (table["set"] == marks.number[edge]) & (table["context"] == inside)
            conditions = [
                f"{mark['column']}: {mark['value']} ({mark['share_inside']:.0%} against {mark['share_outside']:.0%})"
                for mark in table[own & (table["column"] != contrast.column)]
                .head(MARKS_SHOWN)
                .to_dict("records")
            ]
        described.append((contrast.name, int(contrast.inside.sum()), "; ".join(conditions), markers))
    return pd.DataFrame(described, counts.index, ["grouping", "size", "conditions", "markers"]).join(counts)
