"""Forward selection: a tree's linear counterpart, which adds the gene that best explains what is left."""

import math

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import helper
from localgrn.kernels.simd import LANES, bits, full, greatest, load, lowest_lane, store, where
from localgrn.methods.regnet.splitting import Predictors, mean_and_variance

STEPS = 5
_WITH_TARGET, _UNEXPLAINED = STEPS, STEPS + 1
"""After a row for each step, the scratch array has each gene's product with the residual, and its own norm."""
_REDUNDANT = 1e-3


@helper
def select_forward(
    genes: Predictors, y: Floats, samples: Ints, excluded: int, work: Floats, picks: Ints, kept_shares: Floats
) -> int:
    """Write the picks in order, and the share of the residual that each leaves. Returns their number.

    `genes.scaled` must have centred columns of length 1. This is a Cholesky factorisation with pivoting.
    """
    table, stride, width = genes.scaled, genes.scaled.shape[1], work.shape[1]
    mean, variance = mean_and_variance(y, samples)
    if not variance > 0:
        return 0
    scale, residual = 1 / math.sqrt(variance * len(samples)), 1.0
    for at in range(0, width, LANES):
        products = full(work, 0.0)
        for sample in samples:
            products += load(table, sample * stride + at) * ((y[sample] - mean) * scale)
        store(work, _WITH_TARGET * width + at, products)
        store(work, _UNEXPLAINED * width + at, full(work, 1.0))
    if excluded >= 0:
        work[_UNEXPLAINED, excluded] = 0
    for step in range(STEPS):
        pick, best = -1, 1e-6
        for at in range(0, width, LANES):
            products, norms = load(work, _WITH_TARGET * width + at), load(work, _UNEXPLAINED * width + at)
            gains = where(norms > _REDUNDANT, products * products / norms, 0.0)
            if bits(gains > best) != 0:
                best = greatest(gains)
                pick = at + lowest_lane(bits(gains == best))
        if pick < 0:
            return step
        picks[step], kept_shares[step] = pick, 1 - best / residual
        residual = max(residual - best, 1e-6)
        inverse = 1 / math.sqrt(work[_UNEXPLAINED, pick])
        along = work[_WITH_TARGET, pick] * inverse
        for at in range(0, width, LANES):
            products = full(work, 0.0)
            for sample in range(len(table)):
                products += load(table, sample * stride + at) * table[sample, pick]
            for earlier in range(step):
                products -= load(work, earlier * width + at) * work[earlier, pick]
            products *= inverse
            store(work, step * width + at, products)
            store(work, _WITH_TARGET * width + at, load(work, _WITH_TARGET * width + at) - products * along)
            store(
                work, _UNEXPLAINED * width + at, load(work, _UNEXPLAINED * width + at) - products * products
            )
        work[_UNEXPLAINED, pick] = 0
    return STEPS
