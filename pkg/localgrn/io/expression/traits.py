"""Facts about the samples that stand among the genes, such as Time or age."""

import re
import warnings
from collections import Counter

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.io.expression.column_names import odd_at_edges, series_sizes
from localgrn.io.expression.matrix import Matrix
from localgrn.io.tables import names

_LONGEST_SYMBOL, _GENES_COMPARED, _EDGE = 6, 500, 16


def move_traits(matrix: Matrix, sheet: pd.DataFrame, in_columns: bool, suspect: set[str]) -> None:
    """Move them to the sample sheet. `suspect` are named like ids or annotations."""
    genes = matrix.genes
    named = sorted({*names.sample_traits(genes), *(genes.index(gene) for gene in suspect if gene in genes)})
    odd = _named_unlike_genes(genes) if in_columns else []
    if not named + odd:
        return
    peers = np.setdiff1d(np.arange(len(genes)), named + odd)
    peers = peers[:: len(peers) // _GENES_COMPARED + 1]
    levels, styles = matrix.values[peers], Counter(_style(genes[i]) for i in peers)

    def is_trait(i: int) -> bool:
        if len(peers) < 2:
            return i in named
        is_symbol = genes[i].isalnum() and len(genes[i]) <= _LONGEST_SYMBOL
        is_symbol &= genes[i].isupper() or styles[_style(genes[i])] >= len(peers) / 5
        return (i in named and not is_symbol) or _is_unlike(matrix.values[i], levels, strictly=i not in named)

    found = sorted(filter(is_trait, {*named, *odd}))
    if not found:
        return
    for i in found:
        sheet["time" if genes[i].lower() == "time" else genes[i]] = matrix.values[i]
    if in_columns and "time" in sheet and sheet["time"].dtype.kind == "f" and "series" not in sheet:
        # Series that follow each other start alike. Replicates side by side, or shuffled rows, do not.
        starts = ~(sheet["time"].diff() > 0)
        if sheet["time"][starts].nunique(dropna=False) == 1:
            sheet["series"] = starts.cumsum().astype(float)
    matrix.keep_genes(np.setdiff1d(np.arange(len(genes)), found))


def _style(name: str) -> tuple[bool, bool]:
    return name[:1].isupper(), name.isupper()


def _named_unlike_genes(genes: list[str]) -> list[int]:
    """At either end: names outside the series that the other ids form, or words among symbols."""
    edges = {*range(min(_EDGE, len(genes))), *range(max(len(genes) - _EDGE, 0), len(genes))}
    wordy = {i for i in edges if re.search("[a-z]{5}|[a-z][_. ][a-zA-Z]", genes[i])}
    return sorted(
        edges.intersection(odd_at_edges(series_sizes(genes)))
        | (wordy if names.are_like_symbols(genes) else set())
    )


def _is_unlike(own: Floats, levels: Floats, strictly: bool) -> bool:
    """`strictly` spares a gene that is mostly off."""
    own = own[np.isfinite(own)]
    if not len(own) or (strictly and np.mean(own == 0) > 0.3 and np.mean(levels == 0) > 0.05):
        return False
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        low, high = np.nanmin(levels), np.nanmax(levels)
    fractional = (np.nan_to_num(levels, posinf=0, neginf=0) % 1 != 0).any(axis=1)
    distinct = np.median((np.diff(np.sort(levels, axis=1), axis=1) > 0).sum(axis=1) + 1)
    steps = np.diff(own)
    return bool(
        (fractional.mean() > 0.9 if (own % 1 == 0).all() else not fractional.any())
        or not low - (high - low) / 2 <= np.median(own) <= high + (high - low) / 2
        or len(np.unique(own)) <= distinct / 3
        or (len(own) >= 8 and (steps > 0).all())
    )
