"""How often a candidate is still needed when a quarter of the samples is left out."""

import math
from itertools import combinations

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Views
from localgrn.kernels.jit import kernel
from localgrn.methods.base import MapTasks
from localgrn.methods.ensemble.rows import chunks

_FOLDS = 8
_LEFT_OUT = np.array(list(combinations(range(_FOLDS), 2)))


def stability(genes: Ints, view: Views[Floats], n_sources: int, map_tasks: MapTasks) -> Floats:
    """Targets x candidates: the share of subsamples in which forward selection by the extended BIC takes it."""
    (n_genes, count), n_samples = genes.shape, view.target.shape[1]
    kept = n_samples * (1 - 2 / _FOLDS)
    least_share = 1 - math.exp(-(math.log(kept) + 2 * math.log(n_sources)) / kept)

    def of_rows(rows: slice) -> Floats:
        stacked = np.concatenate([view.source[genes[rows]], view.target[rows, None]], axis=1)
        stacked[:, :-1][genes[rows] == np.arange(n_genes)[rows, None]] = 0
        folds = (np.ascontiguousarray(stacked[..., fold::_FOLDS]) for fold in range(_FOLDS))
        products = np.stack([fold @ fold.transpose(0, 2, 1) for fold in folds], axis=1)
        taken = np.zeros((len(stacked), count))
        _select(
            products, products.sum(axis=1), _LEFT_OUT, least_share, np.empty((count + 1, count + 1)), taken
        )
        return taken / len(_LEFT_OUT)

    return np.concatenate(list(map_tasks(of_rows, chunks(n_genes, (count + 1) * n_samples))))


@kernel
def _select(
    products: Floats, totals: Floats, left_out: Ints, least_share: float, work: Floats, taken: Floats
) -> None:
    last = len(work) - 1
    for target in range(len(products)):
        for folds in left_out:
            for row in range(last + 1):
                for column in range(last + 1):
                    absent = products[target, folds[0], row, column] + products[target, folds[1], row, column]
                    work[row, column] = totals[target, row, column] - absent
            for _ in range(last):
                best, most = -1, max(least_share * work[last, last], 1e-5)
                for row in range(last):
                    if work[row, row] > 1e-4 and work[row, last] ** 2 > most * work[row, row]:
                        best, most = row, work[row, last] ** 2 / work[row, row]
                if best < 0:
                    break
                taken[target, best] += 1
                for row in range(last + 1):
                    if row != best:
                        slope = work[row, best] / work[best, best]
                        for column in range(last + 1):
                            work[row, column] -= slope * work[best, column]
                work[best, best] = 0
