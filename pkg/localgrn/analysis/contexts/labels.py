"""Fills in the signs and contexts of a result's edges."""

from dataclasses import replace

import numpy as np

from localgrn.analysis.contexts.vocabulary import describe
from localgrn.core.result import GLOBAL, LOCAL, UNKNOWN, Cut, EdgeContexts, Result
from localgrn.core.settings import PER_GENE
from localgrn.engine.selection import Selection
from localgrn.engine.threads import threads


def with_correlations(result: Result) -> Result:
    """Add what is known of every pair, and room for the edges' contexts."""
    from localgrn.kernels.correlation import correlate

    pairs, views, method = result.pairs, result.data.views, result.method
    if method.signed and not method.contexts:
        return result
    if views.differ:
        r, shared = correlate(np.vstack(views), pairs.source, pairs.target + len(views.source))
    else:
        r, shared = correlate(views.source, pairs.source, pairs.target)
    if not method.signed:
        pairs = replace(pairs, sign=np.where(r < 0, -1, 1).astype(np.int8))
    blank = EdgeContexts(np.full(len(r), UNKNOWN, np.int8), shared, r, np.full(len(r), "", object))
    return replace(result, pairs=pairs, contexts=blank if method.contexts else None)


def with_contexts(result: Result, cut: Cut, selection: Selection, n_threads: int | None = None) -> Result:
    """Find the contexts that the edges still lack. Under `keep_all`, those of the edges of the usual cut."""
    if result.contexts is None:
        return result
    rows = selection.edges
    rows = rows[
        (result.contexts.pattern[rows] == UNKNOWN) & ((result.depth[rows] <= PER_GENE) | (not cut.keep_all))
    ]
    if not len(rows):
        return result
    from localgrn.analysis.contexts.edges import ContextFinder  # Loads the compiler.

    sources, targets = result.pairs.source[rows], result.pairs.target[rows]
    with threads(n_threads) as pool:
        finder = ContextFinder(result.data, result.splits, np.concatenate([sources, targets]))
        found = finder.find_all(sources, targets, pool)
    contexts, signs = result.contexts.copy(), result.pairs.sign.copy()
    contexts.pattern[rows] = found.pattern
    contexts.n_samples[rows] = np.rint(found.sizes.sum(axis=1))
    contexts.context[rows] = describe(found, sources, targets, result.splits, result.data.genes)
    # The sign is that of the samples in which the edge holds.
    decided = found.pattern == LOCAL if result.method.signs_by_leaf else found.pattern != GLOBAL
    signs[rows[decided]] = found.sign[decided]
    return replace(result, pairs=replace(result.pairs, sign=signs), contexts=contexts)
