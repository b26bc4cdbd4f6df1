"""Over-representation of terms in a network's modules or regulons."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.overlap import overlap_p_values, smallest_null_p_values
from localgrn.analysis.terms import Terms
from localgrn.core.errors import InputError, some
from localgrn.engine.significance import benjamini_hochberg

COLUMNS = "group term name namespace overlap group_size term_size fold p_value q_value westfall_young genes"


def enriched_terms(
    named: Mapping[Any, Iterable[str]],
    measured: list[str],
    terms: Terms,
    *,
    fdr: float,
    min_size: int,
    term_sizes: tuple[int, int | None],
    permutations: int,
    seed: int,
) -> pd.DataFrame:
    """Test each named group of genes for each term. `terms` follow the order of `measured`."""
    genes, rows = pd.Index(measured, dtype=object), {}
    for name, members in named.items():
        members = list(members)
        found = np.unique(genes.get_indexer(pd.Index([str(gene) for gene in members], dtype=object)))
        if len(found) and found[0] < 0:
            raise InputError(
                f"Group {name} has genes that were not measured: {some(set(members) - set(genes))}."
            )
        if len(found) >= min_size:
            rows[name] = found
    terms = _within_sizes(terms, max(term_sizes[0], 1), term_sizes[1] or len(genes))
    tables = [_test(name, members, genes, terms, fdr) for name, members in rows.items()]
    tables = [table for table in tables if len(table)]
    if tables and permutations:
        sizes = [int(table["group_size"].iloc[0]) for table in tables]
        null = smallest_null_p_values(terms.members, sizes, permutations, seed)
        for size, table in zip(sizes, tables, strict=True):
            # Equal p-values of different tables can differ in their last digits.
            as_small = np.searchsorted(null[size], table["p_value"].to_numpy() * (1 + 1e-9), side="right")
            table["westfall_young"] = (1 + as_small) / (1 + permutations)
    result = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    result = result.reindex(columns=COLUMNS.split())
    result.attrs["notes"] = [
        *terms.notes,
        f"Tested {len(terms.table):,} terms in {len(rows):,} groups of at least {min_size} genes; "
        f"{len(tables):,} groups have a term at FDR {fdr:g}.",
    ]
    return result


def _within_sizes(terms: Terms, smallest: int, largest: int) -> Terms:
    """Keep the terms to test, sorted by size."""
    sizes = terms.members.sum(axis=0)
    kept = np.flatnonzero((smallest <= sizes) & (sizes <= largest))
    if not len(kept):
        raise InputError(
            f"No term has from {smallest:,} to {largest:,} measured genes; the largest has {sizes.max():,}. "
            f"{terms.notes[0]} Check the ids, `min_term_size=` and `max_term_size=`."
        )
    kept = kept[np.argsort(sizes[kept], kind="stable")]
    table = terms.table.iloc[kept].assign(term_size=sizes[kept]).reset_index(drop=True)
    return Terms(table, terms.members.tocsc()[:, kept].tocsr(), terms.notes)


def _test(name: Any, rows: Any, genes: "pd.Index[str]", terms: Terms, fdr: float) -> pd.DataFrame:
    carried = terms.members[rows].tocsc()
    overlaps = carried.sum(axis=0)
    term_sizes = terms.table["term_size"].to_numpy()
    p_values = overlap_p_values(overlaps, len(rows), term_sizes, len(genes))
    q_values = benjamini_hochberg(p_values)
    kept = np.flatnonzero((q_values <= fdr) & (overlaps > 0))
    kept = kept[np.argsort(p_values[kept], kind="stable")]
    ids = genes.to_numpy()[rows]
    return terms.table.iloc[kept].assign(
        group=[name] * len(kept),
        overlap=overlaps[kept],
        group_size=len(rows),
        fold=overlaps[kept] / len(rows) / (term_sizes[kept] / len(genes)),
        p_value=p_values[kept],
        q_value=q_values[kept],
        genes=[", ".join(ids[carried.indices[carried.indptr[i] : carried.indptr[i + 1]]]) for i in kept],
    )
