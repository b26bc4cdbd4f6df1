"""The codes that describe an edge's context, and their wording. Loads no compiler."""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.result import GLOBAL, REVERSING, TOP_SPLITS, Splits

HOLDS, OPPOSITE, ABSENT = range(3)
"""What a group of samples says about an edge."""
EVERYWHERE = "all samples"
DEEPEST = 3


class Found(NamedTuple):
    """A row for each edge. The two columns are for where it holds, and where it is opposite."""

    pattern: Ints
    region: Ints
    """The tree's region, counted from 1; negative if the edge holds outside it; 0 if a mixture decided."""
    sign: Ints
    sizes: Floats
    centres: Floats
    """Edges x 2 x (source, target)."""


def _path_to(node: int) -> list[int]:
    return [] if node == 0 else [*_path_to((node - 1) // 2), node]


_REGIONS = [[2 * split + 1] for split in range(TOP_SPLITS)] + [
    _path_to(node) for node in range(3, TOP_SPLITS)
]
REGIONS = np.array([region + [0] * (DEEPEST - len(region)) for region in _REGIONS])
"""Each region's conditions. Condition c is the left (odd c) or right side of split (c - 1) // 2; 0 is none."""


def rule(region: int, splits: Splits, target: int, genes: list[str]) -> str:
    """Word a region, counted from 1. A negative one stands for all the other samples."""
    # Further down a path, a condition on the same side of the same gene is the tighter one.
    limits = {
        (splits.genes[target, (side - 1) // 2], bool(side & 1)): splits.thresholds[target, (side - 1) // 2]
        for side in _REGIONS[abs(region) - 1]
    }
    flipped = region < 0 and len(limits) == 1
    parts = [
        f"{genes[gene]} {'<=' if left != flipped else '>'} {limit:.4g}"
        for (gene, left), limit in limits.items()
    ]
    return f"{'except ' if region < 0 and len(parts) > 1 else ''}where {' and '.join(parts)}"


def heading(sign: int, rule: str) -> str:
    """Word one context."""
    way = {1: "Positive", -1: "Negative", 0: "No relation"}[sign]
    return f"{way} in {rule}" if rule == EVERYWHERE else f"{way} {rule}"


def describe(found: Found, sources: Ints, targets: Ints, splits: Splits | None, genes: list[str]) -> Array:
    """A few words on each edge's samples."""
    texts = np.full(len(sources), EVERYWHERE, object)
    rows = np.flatnonzero(found.pattern != GLOBAL)
    columns = (rows, *(c[rows] for c in (sources, targets, found.pattern, found.region, found.sign)))
    centres = found.centres[rows].reshape(-1, 4).T
    for row, source, target, pattern, region, sign, x, y, other_x, other_y in zip(
        *(column.tolist() for column in (*columns, *centres)), strict=True
    ):
        way, other_way = ("positive", "negative") if sign > 0 else ("negative", "positive")
        if region and splits:
            text = f"{way} {rule(region, splits, target, genes)}"
            texts[row] = f"{text}; {other_way} elsewhere" if pattern == REVERSING else text
        else:
            text = f"{way} near {genes[source]} {x:.3g}, {genes[target]} {y:.3g}"
            texts[row] = (
                f"{text}; {other_way} near {other_x:.3g}, {other_y:.3g}" if pattern == REVERSING else text
            )
    return texts
