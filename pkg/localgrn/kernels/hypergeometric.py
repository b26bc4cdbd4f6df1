"""Fisher's one-sided test, for millions of tables. scipy.stats.hypergeom works them out one by one."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats

_NEGLIGIBLE = 1e-14


def log_upper_tail(both: Any, group: Any, marked: Any, total: Any, ceiling: float = 1.0) -> Floats:
    """log P(overlap >= both), for a random `group` among `total` things of which `marked` are marked.

    The arguments broadcast. Above the mean, a p-value that is past `ceiling` is only sure to come out past it.
    """
    both, group, marked, total = np.broadcast_arrays(both, group, marked, total)
    # At or below the mean, it is 1 - P(overlap < both): an upper tail of the overlap with the unmarked.
    low = both * total <= group * marked
    both, marked = np.where(low, group - both + 1, both), np.where(low, total - marked, marked)
    table = np.stack([both, group - both, marked - both, total - group - marked + both])
    possible = (table >= 0).all(axis=0)
    factorials = np.array([math.lgamma(count + 1) for count in range(int(total.max(initial=0)) + 1)])
    margins = sum(factorials[margin] for margin in (group, marked, total - group, total - marked))
    logs = np.where(possible, margins - factorials[total] - factorials[table * possible].sum(axis=0), -np.inf)
    summed = possible & (low | (logs <= math.log(ceiling)))
    logs[summed] += np.log(_tail_over_first_term(table[:, summed].astype(float)))
    logs[low] = np.log1p(-np.exp(logs[low]))
    return logs


def _tail_over_first_term(table: Floats) -> Floats:
    """Each step moves one count onto the diagonal of the 2 x 2 table, a, b, c, d."""
    sums, term, active = np.ones(table.shape[1]), np.ones(table.shape[1]), np.arange(table.shape[1])
    while len(active):
        a, b, c, d = table
        term = term * b * c / ((a + 1) * (d + 1))
        sums[active] += term
        going = term > _NEGLIGIBLE
        table, term, active = table[:, going] + [[1], [-1], [-1], [1]], term[going], active[going]
    return sums
