"""Places a network's strongest part on a plane, for figures."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.analysis.modules import modules_of
from localgrn.core.arrays import Bools, Floats, Ints

MOST_GENES = 200
MOST_EDGES = 600
WIDTH, HEIGHT = 720, 560
LONGEST_LABEL = 16
_MARGIN = 28
_CLEARANCE = 7
_PULL_BETWEEN_MODULES = 0.15
"""Where that of an edge within a module is 1."""
_PARTING_STEPS = 16
_LONGEST_UNIT = 90
_LETTER_WIDTH, _LINE_HEIGHT = 6.2, 12


@dataclass(frozen=True)
class Drawing:
    edges: pd.DataFrame
    ends: Ints
    """Edges x 2, as rows of `genes`."""
    genes: pd.DataFrame
    """`gene`, `module`, `degree`, `x`, `y`, `radius`, `label`, whether the label has `room`, and `chosen`."""


def around(edges: pd.DataFrame, genes: Collection[str]) -> pd.DataFrame:
    """The edges of these genes, and then those among their neighbours."""
    ends = edges[["source", "target"]]
    own = ends.isin(genes).any(axis=1)
    return pd.concat([edges[own], edges[~own & ends.isin(set(ends[own].to_numpy().ravel())).all(axis=1)]])


def lay_out(
    edges: pd.DataFrame,
    modules: "pd.Series[int]",
    most_genes: int = MOST_GENES,
    most_edges: int = MOST_EDGES,
    chosen: Collection[str] = (),
) -> Drawing:
    """Draw the first of `edges`, as many as the limits allow. There must be at least one.

    `modules` are the whole network's. The drawn edges' own communities only help to place the genes.
    """
    edges = edges.iloc[:most_edges]
    numbers = pd.factorize(edges[["source", "target"]].to_numpy().ravel())[0].reshape(-1, 2)
    edges = edges[np.maximum.accumulate(numbers.max(axis=1)) < most_genes]
    genes = modules_of(edges).hubs[["gene", "module", "degree"]]
    ends = np.stack(
        [pd.Index(genes["gene"]).get_indexer(pd.Index(edges[end])) for end in ("source", "target")], axis=1
    )

    places = _placed(ends, genes["module"].to_numpy())
    radii = np.minimum(3 + 1.1 * np.sqrt(genes["degree"].to_numpy()), 10)
    places = _parted(places, radii)
    labels = [clipped(gene, LONGEST_LABEL) for gene in genes["gene"]]
    is_chosen = genes["gene"].isin(chosen).to_numpy()
    room = _room(places, radii, labels, np.argsort(~is_chosen, kind="stable"))
    genes = genes.assign(
        x=places[:, 0], y=places[:, 1], radius=radii, label=labels, room=room, chosen=is_chosen
    )
    return Drawing(edges, ends, genes.assign(module=genes["gene"].map(modules)))


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _placed(ends: Ints, modules: Ints) -> Floats:
    """Lay out each connected piece by itself, with about a unit of area for each gene, and pack the pieces."""
    import networkx as nx

    graph = nx.Graph()
    pulls = np.where(modules[ends[:, 0]] == modules[ends[:, 1]], 1, _PULL_BETWEEN_MODULES)
    graph.add_weighted_edges_from(zip(*ends.T.tolist(), pulls.tolist(), strict=True))
    members = [sorted(piece) for piece in nx.connected_components(graph)]
    pieces = []
    for rows in members:
        # Starting each module in a place of its own keeps the modules from tangling.
        start = nx.circular_layout(sorted(rows, key=lambda row: modules[row]))
        found = start if len(rows) <= 3 else nx.spring_layout(graph.subgraph(rows).copy(), pos=start, seed=0)
        pieces.append(np.array([found[row] for row in rows]) * 0.5 * math.sqrt(len(rows)))
    places = np.empty((len(modules), 2))
    places[np.concatenate(members)] = _packed(pieces)
    return places


def _packed(pieces: list[Floats]) -> Floats:
    """Drop the pieces, largest first, onto a skyline of the width that fills the canvas best."""
    pieces = [piece - piece.min(axis=0) for piece in pieces]
    cell, canvas = 0.25, np.array([WIDTH, HEIGHT]) - 2 * _MARGIN
    boxes = np.ceil((np.array([piece.max(axis=0) for piece in pieces]) + 1) / cell).astype(int)
    square = np.sqrt(boxes.prod(axis=1).sum() * WIDTH / HEIGHT)
    tried = []
    for stretch in (0.9, 1.0, 1.1, 1.25):
        skyline = np.zeros(max(int(square * stretch), boxes[:, 0].max()))
        corners = np.empty((len(pieces), 2))
        for number in np.argsort(-boxes.prod(axis=1), kind="stable"):
            width, height = boxes[number]
            floors = np.lib.stride_tricks.sliding_window_view(skyline, width).max(axis=1)
            left = floors.argmin()
            corners[number] = left, floors[left]
            skyline[left : left + width] = floors[left] + height
        places = np.vstack([piece + corner * cell for piece, corner in zip(pieces, corners, strict=True)])
        tried.append((min(*canvas / np.maximum(places.max(axis=0), 1e-9), _LONGEST_UNIT), places))
    scale, places = max(tried, key=lambda attempt: attempt[0])
    return np.asarray((places - places.max(axis=0) / 2) * scale + (WIDTH / 2, HEIGHT / 2))


def _parted(places: Floats, radii: Floats) -> Floats:
    """Push apart the genes whose circles overlap."""
    points, needed = places @ np.array([1, 1j]), radii[:, None] + radii + _CLEARANCE
    for _ in range(_PARTING_STEPS):
        offsets = points[:, None] - points
        gaps = np.maximum(np.abs(offsets), 1e-9)
        points += (offsets * (np.maximum(needed - gaps, 0) / gaps)).sum(axis=1) / 3
    inside = _MARGIN * 0.75
    return np.asarray(
        np.clip(np.column_stack([points.real, points.imag]), inside, (WIDTH - inside, HEIGHT - inside))
    )


def _room(places: Floats, radii: Floats, labels: list[str], order: Ints) -> Bools:
    """Label genes in order, wherever that covers no earlier label."""
    widths, heights = _LETTER_WIDTH * np.array([len(label) for label in labels]) + 4, places[:, 1] - radii
    clash = (2 * np.abs(places[:, :1] - places[:, 0]) < widths[:, None] + widths) & (
        np.abs(heights[:, None] - heights) < _LINE_HEIGHT
    )
    room = np.zeros(len(labels), np.bool_)
    for gene in order:
        room[gene] = not (clash[gene] & room).any()
    return room
