"""One pair's contexts, with their samples and lines: what an explanation and the report both show."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from localgrn.analysis.contexts.divisions import EVERYWHERE, Divisions
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import (
    BETWEEN,
    LEAST_SHOWN,
    LOCAL,
    OPPOSITE_INSIDE,
    REVERSING,
    TOO_FEW,
    UNCLEAR,
    UNDIVIDED,
    EdgeContexts,
    visible_signs,
)
from localgrn.core.dataset import Dataset


class PairContexts(NamedTuple):
    members: Ints
    """Each sample's place in `rows`; -1 if it is in none."""
    groups: Ints
    """Each row's group in the division. A group without samples has no row."""
    rows: list[dict[str, Any]]


def heading(sign: int, rule: str) -> str:
    way = {1: "Positive", -1: "Negative", 0: "No clear relation"}[sign]
    return f"{way} in {rule}" if rule == EVERYWHERE else f"{way} {rule}"


def measured(
    pair: Floats, groups: Ints, wordings: Sequence[str], signs: Sequence[int] | None = None
) -> PairContexts:
    """`pair` has the source's and the target's levels. Without `signs`, each group has the one that it shows."""
    shared = ~np.isnan(pair).any(axis=0) & (groups >= 0)
    used, places, sizes = np.unique(groups[shared], return_inverse=True, return_counts=True)
    centres = np.array([np.bincount(places, levels) for levels in pair[:, shared]]) / sizes
    x, y = pair[:, shared] - centres[:, places]
    xx, xy, yy = (np.bincount(places, products) for products in (x * x, x * y, y * y))
    varies = (xx > 1e-12 * np.nanvar(pair[0])) & (yy > 1e-12 * np.nanvar(pair[1]))
    slopes, r = (np.divide(xy, by, out=np.zeros(len(xy)), where=varies) for by in (xx, np.sqrt(xx * yy)))
    columns = {
        "context": range(1, len(used) + 1),
        "rule": [wordings[group] for group in used],
        "size": sizes.tolist(),
        "sign": visible_signs(r, sizes).tolist() if signs is None else [signs[group] for group in used],
        "slope": slopes.tolist(),
        "pearson_r": r.tolist(),
        "source_centre": centres[0].tolist(),
        "target_centre": centres[1].tolist(),
    }
    members = np.full(len(groups), -1)
    members[shared] = places
    return PairContexts(
        members, used, [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    )


def labelled(divisions: Divisions, labels: EdgeContexts, row: int, source: int, target: int) -> PairContexts:
    """The contexts that a row's pattern speaks of, with the signs that it claims."""
    pattern, sign, finding, basis, division = labels.codes(row)
    wordings = divisions.wordings(basis, division, target)
    signs = {
        LOCAL: [sign, 0],
        REVERSING: [sign, -sign],
        BETWEEN: [-sign if finding == OPPOSITE_INSIDE else 0] * len(wordings),
        UNCLEAR: [sign * (finding == TOO_FEW)] if basis == UNDIVIDED else None,
    }.get(pattern, [sign])
    groups = divisions.groups(basis, division, source, target)
    return measured_in(
        divisions.data, divisions.tested.rows(np.array([source, target])), groups, wordings, signs
    )


def measured_in(
    data: Dataset, pair: Floats, groups: Ints, wordings: Sequence[str], signs: Sequence[int] | None = None
) -> PairContexts:
    """A group of single cells that mostly lacks one of the two genes has no sign."""
    found = measured(pair, groups, wordings, signs)
    for place, row in enumerate(found.rows if data.shows_zeros and len(wordings) > 1 else ()):
        row["sign"] *= bool(np.mean(pair[:, found.members == place] != 0, axis=1).min() >= LEAST_SHOWN - 1e-6)
    return found
