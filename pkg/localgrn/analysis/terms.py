"""Which measured genes carry which term: from GMT, GAF or a table, propagated through an ontology."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike
from localgrn.io.aliases import match_aliases
from localgrn.io.files import is_path
from localgrn.io.gaf import is_gaf, read_gaf
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gmt import read_gmt
from localgrn.io.obo import read_ontology
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.small_tables import read_text_table

# Annotations hold for a term's parents along these relations only: not along "regulates" or "has_part".
INHERITED = ("is_a", "part_of")


@dataclass(frozen=True)
class Terms:
    table: pd.DataFrame
    """`term`, `name` and `namespace`."""
    members: Any
    """A sparse array of genes x terms, 1 where the gene carries the term."""
    notes: list[str]


def ids_in(members: Iterable[object]) -> list[str]:
    """A lone id is a set of one, not of its letters."""
    return [members] if isinstance(members, str) else list(map(str, members))


def read_gene_sets(source: PathLike | Mapping[str, Iterable[str]], genes: GeneFinder) -> Terms:
    """Read a GMT file, or a mapping from each set's name to its genes."""
    names: dict[str, str] = {}
    if isinstance(source, Mapping):
        label, pairs = (
            "gene_sets",
            [(gene, str(term)) for term, each in source.items() for gene in ids_in(each)],
        )
    elif is_path(source):
        label, (names, pairs) = str(source), read_gmt(source)
    else:
        raise InputError(
            f"`gene_sets=` must be a GMT file or a mapping from names to genes, not {type(source).__name__}. "
            "Give a table of genes and terms as `annotations=`."
        )
    return _terms(pairs, genes, label, names)


def read_annotations(source: Any, ontology: PathLike | None, genes: GeneFinder) -> Terms:
    """Read a GAF file or a table of genes and terms. With an ontology, add each term's ancestors."""
    if not (is_path(source) or isinstance(source, pd.DataFrame)):
        raise InputError(
            f"`annotations=` must be a file or a table of genes and terms, not {type(source).__name__}. "
            "Give a mapping from names to genes as `gene_sets=`."
        )
    label = "annotations" if isinstance(source, pd.DataFrame) else str(source)
    if not isinstance(source, pd.DataFrame) and ".gmt" in map(str.lower, Path(source).suffixes):
        return read_gene_sets(source, genes)
    graph = None if ontology is None else read_ontology(ontology)
    if not isinstance(source, pd.DataFrame) and is_gaf(source):
        products = read_gaf(source)
        if not (found := match_aliases(genes.genes, products.names, genes.symbols)):
            raise _no_match(label, [each.symbols[0] for each in products.names.values()], genes.genes)
        pairs = [(gene, term) for gene, own in found.items() for each in own for term in products.terms[each]]
    else:
        pairs = _read_pairs(source, label, genes, graph)
    if graph is not None:
        return _propagate(pairs, graph, genes, label, ontology)
    if any(term.startswith("GO:") for _, term in pairs):
        raise InputError(
            f"{label} holds GO terms, whose genes also belong to the parent terms. Give the ontology "
            "(go-basic.obo) with `ontology=`, or give finished sets as a GMT file."
        )
    return _terms(pairs, genes, label, {})


def _read_pairs(source: Any, label: str, genes: GeneFinder, graph: Any) -> list[tuple[str, str]]:
    """Take the column with most measured genes, and the first other or the one with most ontology terms."""
    # A header, if there is one, names no measured gene and does no harm.
    table = source if isinstance(source, pd.DataFrame) else read_text_table(source, header=False)
    columns = [as_cells(column) for _, column in table.items()]
    if len(columns) < 2:
        raise InputError(f"{label} has one column. It needs a gene and a term on each row.")
    owners = columns.pop(int(np.argmax([genes.count(column) for column in columns])))
    if graph is None:
        return [(gene, term) for gene, term in zip(owners, columns[0], strict=True) if term]
    # A cell may list several terms, as topGO's and UniProt's tables do.
    split = [[cell.replace(",", " ").replace(";", " ").split() for cell in column] for column in columns]
    terms = max(split, key=lambda column: sum(cell[0] in graph for cell in column if cell))
    return [(gene, term) for gene, each in zip(owners, terms, strict=True) for term in each]


def _propagate(
    pairs: list[tuple[str, str]], graph: Any, genes: GeneFinder, label: str, ontology: PathLike | None
) -> Terms:
    from scipy.sparse import coo_array, eye_array

    direct = _terms(pairs, genes, label, {})
    ids = pd.Index(sorted(graph), dtype=object)
    renamed = {old: term for term, others in graph.nodes(data="alt_id") for old in others or ()}
    places = ids.get_indexer(pd.Index([renamed.get(term, term) for term in direct.table["term"]]))
    unknown = direct.table["term"][places < 0]
    if len(unknown) == len(places):
        raise InputError(
            f"No term of {label} ({some(unknown, 3)}) is in {ontology}. Give the matching ontology."
        )
    notes = list(direct.notes)
    if len(unknown):
        notes.append(
            f"{len(unknown):,} terms are obsolete or not in the ontology, and left out: {some(unknown, 3)}."
        )

    links = [(child, parent) for child, parent, relation in graph.edges(keys=True) if relation in INHERITED]
    rows, columns = (ids.get_indexer(pd.Index([link[end] for link in links])) for end in (0, 1))
    upward = (
        coo_array((np.ones(len(links)), (rows, columns)), shape=(len(ids),) * 2) + eye_array(len(ids))
    ).tocsr()
    known = np.flatnonzero(places >= 0)
    reach = coo_array((np.ones(len(known)), (known, places[known])), shape=(len(places), len(ids))).tocsr()
    while (wider := (reach @ upward).sign()).nnz > reach.nnz:
        reach = wider
    facts = {key: [graph.nodes[term].get(key, "") for term in ids] for key in ("name", "namespace")}
    return Terms(
        pd.DataFrame({"term": ids, **facts}), (direct.members @ reach).sign().astype(np.int32), notes
    )


def _terms(pairs: list[tuple[str, str]], genes: GeneFinder, label: str, names: Mapping[str, str]) -> Terms:
    from scipy.sparse import coo_array

    rows = genes.rows(gene for gene, _ in pairs)
    if not (rows >= 0).any():
        raise _no_match(label, [gene for gene, _ in pairs], genes.genes)
    columns, ids = pd.factorize(np.array([term for _, term in pairs], object)[rows >= 0], sort=True)
    rows = rows[rows >= 0]
    members = coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape=(len(genes.genes), len(ids)))
    table = pd.DataFrame({"term": ids, "name": [names.get(term, "") for term in ids], "namespace": ""})
    note = f"{len(np.unique(rows)):,} of the {len(genes.genes):,} measured genes have an annotation."
    return Terms(table, members.tocsr().sign(), [note, *genes.notes])


def _no_match(label: str, theirs: Sequence[str], genes: Sequence[str]) -> InputError:
    return InputError(
        f"{label} names none of the measured genes: it has {some(dict.fromkeys(theirs), 3) or 'no gene'}, "
        f"and the network has {some(genes, 3)}. Use annotations with the same kind of id."
    )
