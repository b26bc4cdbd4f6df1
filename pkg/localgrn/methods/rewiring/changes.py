"""Each pair's line in each group, and a word for how it changes."""

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.contexts import CHANGES, visible_signs
from localgrn.kernels.correlation import correlate
from localgrn.methods.base import MapTasks
from localgrn.prepare.comparison import ComparedGroups


def changes(
    values: Floats, groups: ComparedGroups, sources: Ints, targets: Ints, map_tasks: MapTasks
) -> tuple[Ints, dict[str, Array]]:
    """Each pair's sign where it is strongest, and its columns of the edge table."""
    lines = list(
        map_tasks(
            lambda group: correlate(values[:, groups.codes == group], sources, targets),
            range(len(groups.names)),
        )
    )
    r, sizes, pairs = (
        np.array([each.r for each in lines]),
        np.array([each.shared for each in lines]),
        np.arange(len(sources)),
    )
    # The group to speak of is the one that differs most surely from the reference, or a trend's far end.
    surest = (
        np.argmax(np.abs(r[1:] - r[0]) * np.sqrt(sizes[1:] / np.maximum(sizes[1:] + sizes[0], 1)), axis=0) + 1
    )
    other = surest if groups.amounts is None else np.full(len(pairs), len(r) - 1)
    before, after = r[0], r[other, pairs]
    agreement = visible_signs(before, sizes[0]) * visible_signs(after, sizes[other, pairs])
    rises = np.abs(after) > np.abs(before)
    gained, lost, flipped, stronger, weaker = range(len(CHANGES))
    change = np.select(
        [agreement < 0, (agreement > 0) & rises, agreement > 0, rises],
        [flipped, stronger, weaker, gained],
        lost,
    )
    columns: dict[str, Array] = {
        "change": np.array(CHANGES, object)[change],
        "group": np.array(groups.names, object)[other],
    }
    for name, fit in zip(groups.names, lines, strict=True):
        columns |= {f"r_{name}": fit.r, f"slope_{name}": fit.slope, f"n_{name}": fit.shared.astype(np.int64)}
    return np.where(np.where(rises, after, before) < 0, -1, 1).astype(np.int8), columns
