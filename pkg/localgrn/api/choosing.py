"""From the genes and filters that a user names to a network's rows and cut."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from localgrn.api.verb import warn
from localgrn.core.errors import InputError, some
from localgrn.core.settings import PATTERNS
from localgrn.io.files import is_path

if TYPE_CHECKING:
    from localgrn.core.dataset import Dataset
    from localgrn.core.result import Cut, Result
    from localgrn.io.gene_ids import GeneFinder


def finder_of(data: "Dataset") -> "GeneFinder":
    from localgrn.io.gene_ids import GeneFinder

    return GeneFinder(list(data.label_of), data.symbols)


def row_of(data: "Dataset", gene: str) -> int:
    from localgrn.io.gene_ids import GeneFinder

    gene, finder = str(gene), finder_of(data)
    if gene in data.labels and gene not in data.genes:
        return data.labels.index(gene)
    if (gene in data.label_of or gene not in data.dropped) and (row := int(finder.rows([gene])[0])) >= 0:
        return data.genes.index(finder.genes[row])
    if several := finder.ambiguous.get(gene):
        raise InputError(f"{gene} fits several genes. Name one of them: {some(several, 12)}.")
    if dropped := sorted(GeneFinder(list(data.dropped), data.symbols).all_of([gene])[0]):
        raise InputError(f"The gene {gene} was dropped from this network: {data.dropped[dropped[0]]}.")
    raise InputError(f"This network has no gene {gene}. Its genes are named like {some(data.labels, 3)}.")


def chosen_genes(data: "Dataset", genes: Any) -> list[str]:
    """The ids in a list, a file, or a text with commas between them."""
    from localgrn.io.gene_lists import match_genes

    finder = finder_of(data)
    if is_path(genes) and not os.path.exists(genes):  # noqa: PTH110  Path's own fails on a long list of ids.
        typed = (
            [str(genes)] if finder.count([str(genes)]) else [gene.strip() for gene in str(genes).split(",")]
        )
        found, absent = finder.all_of(typed)
        if found or len(typed) > 1 or not Path(genes).suffix:
            return sorted(found.union(data.genes[row_of(data, gene)] for gene in absent))
    found, notes = match_genes(genes, finder, "genes asked for")
    for note in notes:
        if "by symbol: " not in note:
            warn(note, UserWarning)
    return sorted(found)


def filtered(
    result: "Result",
    cut: "Cut",
    direct: bool | None,
    top: int | None,
    genes: Any,
    pattern: Any,
    sign: int | None,
) -> "Cut":
    """`cut` with those of these filters that are not None."""
    title = result.method.title
    if direct and result.pairs.direct is None:
        raise InputError(
            f"This {title} network does not say which edges are direct. Leave out `direct=`, or run `infer` on "
            "its data with this version."
        )
    if pattern is not None and set(pattern) == set(PATTERNS):
        pattern = ()
    if pattern and result.contexts is None:
        raise InputError(f"The edges of {title} have no patterns. Leave out `pattern=`.")
    changes: dict[str, Any] = {"direct": direct, "sign": sign, "patterns": pattern}
    changes["genes"] = None if genes is None else chosen_genes(result.data, genes)
    given = {name: value for name, value in changes.items() if value is not None}
    return replace(cut, keep_all=False, top=cut.top if top is None else top or None, **given)
