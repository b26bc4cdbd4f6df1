"""The page's row for every gene of the input."""

import numpy as np
import pandas as pd

from localgrn.core.arrays import Array, Ints
from localgrn.view.report.contents import Contents
from localgrn.view.report.tracks import Tracks

_MOST_VALUES = 6_000_000
"""Past this many levels, genes with no edge give up their room."""


def gene_table(contents: Contents, tracks: Tracks) -> tuple[pd.DataFrame, Ints]:
    """The table, and the track of each row of the data, or -1."""
    data, genes, pairs = contents.data, contents.genes, contents.result.pairs
    gene_of = contents.gene_of_row
    edges, wanted = contents.selection.edges, np.zeros(len(data.genes), np.bool_)
    wanted[: data.n_measured] = data.values.size <= _MOST_VALUES
    wanted[pairs.source[contents.rows]] = wanted[pairs.target[contents.rows]] = True
    track_of = np.full(len(data.genes), -1)
    rows = np.flatnonzero(wanted)
    track_of[rows] = tracks.add(data.values[rows], [data.labels[row] for row in rows])

    modules = contents.modules.genes.set_index("gene").reindex(genes)
    table = pd.DataFrame(
        {
            "id": genes,
            "label": [data.label_of.get(gene) or data.symbols.get(gene, gene) for gene in genes],
            "symbol": [data.symbols.get(gene) for gene in genes],
            "dropped": [data.dropped.get(gene) for gene in genes],
            "measured": np.arange(len(genes)) < data.n_measured,
            "regulator": np.isin(np.arange(len(genes)), gene_of[data.sources]),
            "outgoing": np.bincount(gene_of[pairs.source[edges]], minlength=len(genes)),
            "incoming": np.bincount(gene_of[pairs.target[edges]], minlength=len(genes)),
            "module": modules["module"].fillna(0).to_numpy(np.int64),
            "kme": modules["kme"].to_numpy(float).round(2),
            "level": np.append(track_of[: data.n_measured], np.full(len(genes) - data.n_measured, -1)),
            "activity": -1,
        }
    )
    if not isinstance(scored := contents.activities, str):
        names = scored.regulons.names
        labels = [f"{data.label_of[name]} activity" for name in names]
        numbers = pd.Series(tracks.add(scored.values, labels, in_input_order=True), names)
        table["activity"] = numbers.reindex(genes, fill_value=-1).to_numpy()
    return table.assign(**_nearest(contents, table)), track_of


def _nearest(contents: Contents, genes: pd.DataFrame) -> dict[str, Array]:
    """For a gene with no edge: its strongest partner, that pair's q-value, and the last step that it passed."""
    selection, pairs = contents.selection, contents.result.pairs
    ends = contents.gene_of_row[np.column_stack([pairs.source[selection.rows], pairs.target[selection.rows]])]
    is_alone = (genes["outgoing"] + genes["incoming"] == 0).to_numpy()
    places, sides = np.nonzero(is_alone[ends])
    alone, firsts = np.unique(ends[places, sides], return_index=True)
    places, sides = places[firsts], sides[firsts]
    partner, q_value, reached = (
        np.full(len(genes), -1),
        np.full(len(genes), np.nan),
        np.zeros(len(genes), int),
    )
    partner[alone], q_value[alone] = ends[places, 1 - sides], selection.q_values[places]
    reached[alone] = selection.significant[places].astype(int) + selection.unfiltered[places]
    return {"nearest": partner, "nearest_q": q_value, "nearest_reached": reached}
