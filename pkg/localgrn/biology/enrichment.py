"""Over-representation of terms in a network's modules or regulons."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from localgrn.biology.modules import Modules, modules
from localgrn.biology.overlap import smallest_chance_p_values, tail_table
from localgrn.biology.regulons import regulons
from localgrn.biology.terms import Terms, read_annotations, read_gene_sets
from localgrn.errors import InputError, some
from localgrn.files import PathLike

if TYPE_CHECKING:
    from localgrn.network.network import Network

GROUPINGS = ("communities", "components", "hierarchical", "regulons")
MOST_PERMUTATIONS = 1_000_000
COLUMNS = "group term name namespace overlap group_size term_size fold p_value q_value westfall_young genes"


def enrich(
    network: "Network",
    annotations: Any = None,
    *,
    ontology: PathLike | None = None,
    gene_sets: PathLike | Mapping[str, Iterable[str]] | None = None,
    groups: str | Modules | Mapping[Any, Iterable[str]] = "communities",
    regulators: Any = None,
    fdr: float = 0.05,
    min_size: int = 3,
    min_term_size: int = 3,
    max_term_size: int | None = None,
    permutations: int = 1000,
    seed: int = 0,
) -> pd.DataFrame:
    """Test each group of genes for each term, against the measured genes.

    Args:
        annotations: A GAF file, or a table (file or frame) of genes and terms.
        ontology: The OBO file of those terms.
        gene_sets: In place of annotations: a GMT file, or a mapping from names to genes.
        groups: A method of `modules`, "regulons", a result of `modules`, or a mapping from names to genes.
        regulators: Whose regulons to test. Default: the network's regulators.
        fdr: List terms up to this `q_value`. 1 lists every term that overlaps a group.
        min_size: The smallest group to test.
        min_term_size, max_term_size: Test the terms that this many measured genes carry.
        permutations: Random gene sets for `westfall_young`. 0 leaves that column empty.

    Returns:
        A row for each group and term. `q_value` (Benjamini-Hochberg) and `westfall_young` both correct for
        all the terms tested in that group. `attrs["notes"]` says what was matched and tested.
    """
    if (annotations is None) == (gene_sets is None) or (gene_sets is not None and ontology is not None):
        raise InputError("Give either --annotations (with --ontology, for GO) or --gene-sets.")
    if not 0 < fdr <= 1:
        raise InputError(f"fdr is {fdr}, but must be above 0 and at most 1.")
    if not 0 <= permutations <= MOST_PERMUTATIONS or seed < 0:
        raise InputError(
            f"permutations must be from 0 to {MOST_PERMUTATIONS:,}, and seed must not be negative."
        )
    genes = pd.Index(sorted(network.genes), dtype=object)
    rows = {}
    named = _groups(network, groups, regulators, min_size, seed)
    for name, members in named.items():
        found = np.unique(genes.get_indexer(pd.Index([str(gene) for gene in members], dtype=object)))
        if len(found) and found[0] < 0:
            raise InputError(
                f"Group {name} has genes that were not measured: {some(set(members) - set(genes))}."
            )
        if len(found) >= max(min_size, 1):
            rows[name] = found
    if gene_sets is None:
        terms = read_annotations(annotations, ontology, list(genes))
    else:
        terms = read_gene_sets(gene_sets, list(genes))
    terms = _within_sizes(
        terms, max(min_term_size, 1), len(genes) if max_term_size is None else max_term_size
    )

    tables = [_test(name, members, genes, terms, fdr) for name, members in rows.items()]
    tables = [table for table in tables if len(table)]
    if tables and permutations:
        sizes = [int(table["group_size"].iloc[0]) for table in tables]
        chance = smallest_chance_p_values(terms.members, sizes, permutations, seed)
        for size, table in zip(sizes, tables, strict=True):
            as_small = np.searchsorted(chance[size], table["p_value"].to_numpy(), side="right")
            table["westfall_young"] = (1 + as_small) / (1 + permutations)
    result = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    result = result.reindex(columns=COLUMNS.split())
    result.attrs["notes"] = [
        *terms.notes,
        f"Tested {len(terms.table):,} terms in {len(rows):,} groups of at least {min_size} genes; "
        f"{len(tables):,} groups have a term at FDR {fdr:g}.",
    ]
    return result


def _groups(network: "Network", groups: Any, regulators: Any, min_size: int, seed: int) -> Mapping[Any, Any]:
    if regulators is not None and not (isinstance(groups, str) and groups == "regulons"):
        raise InputError("regulators chooses among regulons. Add --groups regulons.")
    if isinstance(groups, Modules):
        return groups.sets()
    if isinstance(groups, Mapping):
        return {name: list(members) for name, members in groups.items()}
    if not isinstance(groups, str) or groups not in GROUPINGS:
        raise InputError(
            f"groups must be modules, a mapping from names to genes, or one of {some(GROUPINGS)}."
        )
    if groups == "regulons":
        return regulons(network, regulators)
    method: Any = groups
    return modules(network, method, min_size=min_size, seed=seed).sets()


def _within_sizes(terms: Terms, smallest: int, largest: int) -> Terms:
    """Keep the terms to test, sorted by size."""
    sizes = terms.members.sum(axis=0)
    kept = np.flatnonzero((smallest <= sizes) & (sizes <= largest))
    if not len(kept):
        raise InputError(
            f"No term has from {smallest:,} to {largest:,} measured genes; the largest has {sizes.max():,}. "
            f"{terms.notes[0]} Check the ids, --min-term-size and --max-term-size."
        )
    kept = kept[np.argsort(sizes[kept], kind="stable")]
    table = terms.table.iloc[kept].assign(term_size=sizes[kept]).reset_index(drop=True)
    return Terms(table, terms.members.tocsc()[:, kept].tocsr(), terms.notes)


def _test(name: Any, rows: Any, genes: "pd.Index[str]", terms: Terms, fdr: float) -> pd.DataFrame:
    from scipy.stats import false_discovery_control

    carried = terms.members[rows].tocsc()
    overlaps = carried.sum(axis=0)
    term_sizes = terms.table["term_size"].to_numpy()
    distinct, kinds = np.unique(term_sizes, return_inverse=True)
    p_values = tail_table(len(genes), distinct, len(rows))[kinds, overlaps]
    q_values = np.atleast_1d(false_discovery_control(p_values))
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
