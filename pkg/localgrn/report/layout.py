"""Places a network's strongest part on a plane, for the page and for figures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.arrays import Bools, Floats, Ints
from localgrn.biology.modules import Modules, modules_of

MOST_GENES = 200
MOST_EDGES = 600
WIDTH, HEIGHT = 720, 560
LONGEST_LABEL = 16
_MARGIN = 28
_CLEARANCE = 7
_BETWEEN_MODULES = 2.0
"""The length of an edge between modules, where one within a module is 1."""
_STEPS = 50
_LONGEST_UNIT = 90
_LETTER_WIDTH, _LINE_HEIGHT = 6.2, 12


@dataclass(frozen=True)
class Drawing:
    edges: pd.DataFrame
    ends: Ints
    """Edges x 2, as rows of `genes`."""
    genes: pd.DataFrame
    """`gene`, `module`, `degree`, `x`, `y`, `radius`, `label`, and whether the label has `room`."""
    modules: Modules


def lay_out(edges: pd.DataFrame, most_genes: int = MOST_GENES, most_edges: int = MOST_EDGES) -> Drawing:
    """Draw the first of `edges`, as many as the limits allow. There must be at least one."""
    edges = edges.iloc[:most_edges]
    numbers = pd.factorize(edges[["source", "target"]].to_numpy().ravel())[0].reshape(-1, 2)
    edges = edges[np.maximum.accumulate(numbers.max(axis=1)) < most_genes]
    modules = modules_of(edges)
    genes = modules.hubs[["gene", "module", "degree"]]
    ends = np.stack(
        [pd.Index(genes["gene"]).get_indexer(pd.Index(edges[end])) for end in ("source", "target")], axis=1
    )

    distances = _distances(ends, genes["module"].to_numpy())
    pieces = np.isfinite(distances).argmax(axis=1)
    members = [np.flatnonzero(pieces == piece) for piece in np.unique(pieces)]
    places: Floats = np.empty((len(genes), 2))
    places[np.concatenate(members)] = _packed([_spread(distances[np.ix_(rows, rows)]) for rows in members])

    radii = np.minimum(3 + 1.1 * np.sqrt(genes["degree"].to_numpy()), 10)
    places = _parted(places, radii)
    labels = [clipped(gene, LONGEST_LABEL) for gene in genes["gene"]]
    genes = genes.assign(
        x=places[:, 0], y=places[:, 1], radius=radii, label=labels, room=_room(places, radii, labels)
    )
    return Drawing(edges, ends, genes, modules)


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _distances(ends: Ints, modules: Ints) -> Floats:
    """The shortest paths. A hub's edges are longer, to leave room for its partners."""
    degrees = np.bincount(ends.ravel())
    lengths = np.where(modules[ends[:, 0]] == modules[ends[:, 1]], 1, _BETWEEN_MODULES)
    distances = np.full((len(modules),) * 2, np.inf)
    distances[ends[:, 0], ends[:, 1]] = lengths * (0.6 + 0.25 * np.sqrt(degrees[ends].sum(axis=1)))
    distances = np.minimum(distances, distances.T)
    np.fill_diagonal(distances, 0)
    for via in range(len(modules)):
        np.minimum(distances, distances[:, via, None] + distances[via], out=distances)
    return np.asarray(distances)


def _spread(distances: Floats) -> Floats:
    """Stress majorisation of one connected piece, from classical scaling."""
    count = len(distances)
    if count == 2:
        return np.outer((0.0, 1.0), (0.8 * distances[0, 1], 0.5 * distances[0, 1]))
    centring = np.eye(count) - 1 / count
    variances, directions = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    points = (directions[:, -2:] * np.sqrt(np.abs(variances[-2:]))) @ np.array([1j, 1])
    points += 0.1 * np.exp(1j * np.arange(count))  # Genes with the same partners would stay on one spot.
    weights = 1 / (distances + np.eye(count)) ** 2 - np.eye(count)
    inverse, pulls = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count), weights * distances
    for _ in range(_STEPS):
        offsets = points[:, None] - points
        force = (offsets * (pulls / np.maximum(np.abs(offsets), 1e-9))).sum(axis=1)
        points = inverse @ force.real + 1j * (inverse @ force.imag)
    return np.column_stack([points.real, points.imag])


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
    for _ in range(_STEPS // 3):
        offsets = points[:, None] - points
        gaps = np.maximum(np.abs(offsets), 1e-9)
        points += (offsets * (np.maximum(needed - gaps, 0) / gaps)).sum(axis=1) / 3
    inside = _MARGIN * 0.75
    return np.asarray(
        np.clip(np.column_stack([points.real, points.imag]), inside, (WIDTH - inside, HEIGHT - inside))
    )


def _room(places: Floats, radii: Floats, labels: list[str]) -> Bools:
    """Label genes in order, wherever that covers no earlier label."""
    widths, heights = _LETTER_WIDTH * np.array([len(label) for label in labels]) + 4, places[:, 1] - radii
    clash = (2 * np.abs(places[:, :1] - places[:, 0]) < widths[:, None] + widths) & (
        np.abs(heights[:, None] - heights) < _LINE_HEIGHT
    )
    room = np.zeros(len(labels), np.bool_)
    for gene in range(len(labels)):
        room[gene] = not (clash[gene] & room).any()
    return room
