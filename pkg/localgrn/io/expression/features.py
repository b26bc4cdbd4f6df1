"""What the single-cell formats share: features of several kinds, with ids and symbols, and barcodes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from localgrn.core.errors import Caution, InputError, some
from localgrn.io.expression.matrix import Matrix

IDS, SYMBOLS, KINDS = "gene_ids", "gene_symbols", "feature_types"
"""As scanpy names them."""
_GENES = "Gene Expression"
_EMPTY_DROPLET, _MANY_BARCODES = 20, 20_000


def cell_matrix(
    name: str, values: Any, features: Mapping[str, list[str]], cells: list[str], id_column: str | int | None
) -> Matrix:
    """`values` is sparse, features x cells. Genes go by their symbols, if there are any."""
    if values.shape != (len(next(iter(features.values()))), len(cells)):
        raise InputError(f"{name}: the matrix does not fit its features and barcodes. Write it again.")
    title = str(id_column or (SYMBOLS if SYMBOLS in features else IDS))
    if title not in features:
        raise InputError(f"{name} has no ids {title!r}. Set `id_column=` to one of: {some(features, 20)}.")
    genes = features[title]
    if title == SYMBOLS and IDS in features:
        genes = [symbol or gene for symbol, gene in zip(genes, features[IDS], strict=True)]
    matrix = Matrix(name, values, genes, cells, aliases=dict(features))
    keep_gene_expression(matrix)
    if title == SYMBOLS:
        del matrix.aliases[SYMBOLS]
        matrix.genes = _told_apart(matrix.genes, matrix.notes)
        if IDS in features:
            matrix.notes.append(f"Genes go by their symbols. `id_column={IDS!r}` takes their ids instead.")
    if len(cells) > _MANY_BARCODES and np.median(np.asarray(matrix.values.sum(axis=0))) < _EMPTY_DROPLET:
        matrix.notes.append(
            Caution("Most barcodes have hardly any reads, as empty droplets do. Give the filtered matrix.")
        )
    return matrix


def keep_gene_expression(matrix: Matrix) -> None:
    """Antibodies, guides and peaks would swamp a cell's depth."""
    kinds = matrix.aliases.get(KINDS, ())
    others = Counter(kind for kind in kinds if kind != _GENES)
    if others and _GENES in kinds:
        matrix.keep_genes(np.flatnonzero([kind == _GENES for kind in kinds]))
        told = some(f"{count:,} {kind}" for kind, count in others.items())
        matrix.notes.append(f"Set aside the features that are not gene expression: {told}.")


def _told_apart(symbols: Sequence[str], notes: list[str]) -> list[str]:
    """As scanpy's `var_names_make_unique` does, so that the two agree on every name."""
    taken, copies, unique = set(symbols), Counter[str](), []
    for symbol in symbols:
        name = symbol
        if symbol in copies:
            while name in taken:
                copies[symbol] += 1
                name = f"{symbol}-{copies[symbol]}"
            taken.add(name)
        copies[symbol] += 0
        unique.append(name)
    if shared := list(+copies):
        notes.append(f"Genes share a symbol ({some(shared)}), so later ones end in -1, -2 and so on.")
    return unique


def compact(values: Any) -> Any:
    """In compressed columns, and in single precision if that loses nothing."""
    if values.dtype.kind in "iu" and values.data.max(initial=0) < 2**24:
        values.data = values.data.astype(np.float32)
    return values.tocsc()
