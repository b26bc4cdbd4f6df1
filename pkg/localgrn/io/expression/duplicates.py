"""Gene ids that occur more than once."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.errors import InputError, some
from localgrn.core.settings import DUPLICATES
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.tables import names

_DONE = {
    "mean": "Averaged the rows of",
    "sum": "Added up the rows of",
    "max": "Kept the row with the highest mean for",
    "first": "Kept the first row for",
}


def settle_duplicates(matrix: Matrix, how: str | None) -> None:
    """Leave one row for each id, or refuse if there is no word on how."""
    twice = names.repeated(matrix.genes)
    if not twice:
        return
    if how is None:
        raise _refusal(matrix, twice)
    rows: dict[str, list[int]] = {}
    for i, gene in enumerate(matrix.genes):
        rows.setdefault(gene, []).append(i)
    sparse = is_sparse(matrix.values)
    values = matrix.values.tocsr() if sparse else matrix.values
    merged = values[[found[0] for found in rows.values()]].astype(float, copy=False)
    combined = {}
    for i, found in enumerate(rows.values()):
        if len(found) > 1 and how != "first":
            copies = pd.DataFrame(values[found].toarray() if sparse else values[found], dtype=float)
            # In a fixed order, so that the file's order changes neither a sum nor a tie.
            copies = copies.iloc[np.lexsort(copies.to_numpy().T)]
            if how == "max":
                combined[i] = copies.iloc[int(copies.mean(axis=1).fillna(-np.inf).argmax())].to_numpy()
            else:
                combined[i] = (copies.mean() if how == "mean" else copies.sum(min_count=1)).to_numpy()
    matrix.values, matrix.genes = _with_rows(merged, combined), list(rows)
    matrix.notes.append(f"{_DONE[how]} repeated gene ids: {some(twice)}.")


def _with_rows(values: Any, rows: dict[int, Any]) -> Any:
    if not is_sparse(values):
        for place, row in rows.items():
            values[place] = row
        return values
    from scipy import sparse

    order = np.arange(values.shape[0])
    order[list(rows)] = len(order) + np.arange(len(rows))
    return sparse.vstack([values, *(sparse.csr_array(row[None]) for row in rows.values())], format="csr")[
        order
    ]


def _refusal(matrix: Matrix, twice: list[str]) -> InputError:
    unique = [title for title, ids in matrix.aliases.items() if all(ids) and not names.repeated(ids)]
    mangled = names.mangled(twice)
    return InputError(
        f"{matrix.name} has duplicate gene ids, {len(twice):,} in all: {some(twice, 40)}. "
        + (f"A spreadsheet seems to have turned names into dates ({some(mangled)}). " if mangled else "")
        + f"Combine them with `duplicates=` ({', '.join(DUPLICATES)}), "
        + "or take the ids "
        + (
            f"from a column in which all differ: `id_column={unique[0]!r}`."
            if unique
            else "from another column with `id_column=`."
        )
    )
