"""Loops of two and three edges among the candidates, and the messages by which belief propagation forbids them.

Regressions that explain each other in a ring count one correlation twice, and would beat the true network.
"""

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.methods.ensemble.rows import chunks


def find_loops(genes: Ints, allowed: Bools, length: int) -> Ints:
    """Loops x edges, as flat places in `genes`, which has each target's candidates. Each loop comes once."""
    count, sources = genes.shape[1], genes.ravel()
    found = [np.empty((0, length), np.int64)]
    for rows in chunks(len(genes), count**length):
        paths = (np.flatnonzero(allowed[rows]) + rows.start * count)[:, None]
        for _ in range(length - 1):
            paths = paths[sources[paths[:, -1]] > paths[:, 0] // count]  # A loop starts at its first gene.
            onward = (sources[paths[:, -1], None] * count + np.arange(count)).ravel()
            paths = np.column_stack([paths.repeat(count, axis=0), onward])[allowed.ravel()[onward]]
        found.append(paths[sources[paths[:, -1]] == paths[:, 0] // count])
    return np.concatenate(found)


def objections(log_odds: Floats) -> Floats:
    """Loops x edges: the log probability that the loop's other edges are not all there, from their own log odds."""
    present = -np.logaddexp(0, -log_odds)
    all_others = np.column_stack(
        [np.delete(present, edge, axis=1).sum(axis=1) for edge in range(present.shape[1])]
    )
    return np.asarray(np.log(-np.expm1(np.minimum(all_others, -1e-100))))
