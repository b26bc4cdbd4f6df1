"""From the genes and filters that a user names to a network's rows and cut."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from localgrn.core.errors import InputError, some
from localgrn.core.settings import PATTERNS
from localgrn.io.files import is_path

if TYPE_CHECKING:
    from localgrn.core.dataset import Dataset
    from localgrn.core.result import Cut, Result


def row_of(data: "Dataset", gene: str) -> int:
    gene = str(gene)
    if gene in data.genes:
        return data.genes.index(gene)
    if gene in data.dropped:
        raise InputError(f"The gene {gene} was dropped from this network: {data.dropped[gene]}.")
    alike = [known for known in data.genes if known.casefold() == gene.casefold()]
    hint = f"Did you mean {alike[0]}?" if alike else f"Its genes are named like {some(data.genes, 3)}."
    raise InputError(f"This network has no gene {gene}. {hint}")


def chosen_genes(data: "Dataset", genes: Any) -> list[str]:
    """The ids in a list, a file, or a text with commas between them."""
    from localgrn.io.gene_lists import match_genes

    if is_path(genes) and not os.path.exists(genes):  # noqa: PTH110  Path's own fails on a long list of ids.
        typed = [str(genes)] if str(genes) in data.genes else [gene.strip() for gene in str(genes).split(",")]
        if typed[0] in data.genes or len(typed) > 1 or not Path(genes).suffix:
            return sorted({data.genes[row_of(data, gene)] for gene in typed})
    found, notes = match_genes(genes, data.genes, "genes asked for")
    for note in notes:
        warnings.warn(note, stacklevel=2)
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
