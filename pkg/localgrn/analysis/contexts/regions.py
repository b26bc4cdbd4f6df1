"""Regions of the target's model tree, such as "where lexA > 9.1".

A leaf is often a few samples, and its neighbours tell the same story. So the regions are the tree's nodes down to
the third level, and each split of the first four levels alone.
"""

import numpy as np

from localgrn.core.result import TOP_SPLITS, Splits

DEEPEST = 3


def _path_to(node: int) -> list[int]:
    return [] if node == 0 else [*_path_to((node - 1) // 2), node]


_PATHS = [[2 * split + 1] for split in range(TOP_SPLITS)] + [_path_to(node) for node in range(3, TOP_SPLITS)]
REGIONS = np.array([path + [0] * (DEEPEST - len(path)) for path in _PATHS])
"""Each region's conditions. Condition c is the left (odd c) or right side of split (c - 1) // 2; 0 is none."""


def limits_of(region: int, splits: Splits, target: int) -> dict[tuple[int, bool], float]:
    """The threshold for each gene, and for whether the region lies at or below it."""
    # Further down a path, a condition on the same side of the same gene is the tighter one.
    return {
        (int(splits.genes[target, (side - 1) // 2]), bool(side & 1)): float(
            splits.thresholds[target, (side - 1) // 2]
        )
        for side in _PATHS[region]
    }


def region_wordings(region: int, splits: Splits, target: int, genes: list[str]) -> list[str]:
    """Of the region, and of the other samples."""
    limits = limits_of(region, splits, target)
    inside, flipped = (
        " and ".join(
            f"{genes[gene]} {'<=' if left != flip else '>'} {limit:.4g}"
            for (gene, left), limit in limits.items()
        )
        for flip in (False, True)
    )
    return [f"where {inside}", f"where {flipped}" if len(limits) == 1 else f"except where {inside}"]
