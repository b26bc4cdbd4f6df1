"""Deciding whether a table's genes are its rows or its columns."""

from collections.abc import Collection, Sequence

from localgrn.core.errors import InputError, some
from localgrn.io.tables import names

_EVIDENT = 0.5
_TALL = 1000


def find_genes(
    name: str,
    shape: tuple[int, int],
    rows: Sequence[str] | None,
    columns: Sequence[str] | None,
    corner: str,
    regulators: Collection[str],
    samples: Collection[str],
    usual: str = "rows",
) -> tuple[str, str]:
    """Give "rows" or "columns", and the evidence if the user should hear it. An axis without ids is None."""
    by_genes, by_samples = _axis_holding(regulators, rows, columns), _axis_holding(samples, rows, columns)
    if by_genes and by_genes != by_samples:
        return by_genes, "the regulators are there"
    if by_samples and not by_genes:
        return "columns" if by_samples == "rows" else "rows", "the sample sheet names the other axis"
    if rows is not None and names.heads_genes(corner):
        return "rows", ""
    if rows is not None and columns is not None and names.heads_samples(corner):
        # Some programs write "sample" in the corner to name the header, above a column of genes.
        if names.gene_likeness(rows) - names.gene_likeness(columns) < _EVIDENT and shape[0] < _TALL:
            return "columns", f"the ids are headed {corner!r}"
        corner = "undecided"

    unlabelled = rows is None
    rows = None if rows is not None and names.is_numbering(rows) else rows
    columns = None if columns is not None and names.is_numbering(columns) else columns
    leaning = (names.gene_likeness(rows) if rows else 0) - (names.gene_likeness(columns) if columns else 0)
    if leaning >= _EVIDENT and (rows or not columns):
        return "rows", ""
    if leaning <= -_EVIDENT:
        return "columns", "the ids look that way"
    row_symbols, column_symbols = (bool(ids and names.are_like_symbols(ids)) for ids in (rows, columns))
    height, width = shape
    if columns and not rows:
        # Numbered rows may be genes whose ids were lost; with no first column at all, this is DREAM's layout.
        tall = max(_TALL, 10 * width) if unlabelled else 2 * width
        if leaning < _EVIDENT and (column_symbols or height < tall):
            return "columns", "only they have names"
    elif row_symbols and not column_symbols:
        return "rows", ""
    elif corner != "undecided" and usual == "columns":
        return usual, "that is usual; if they are not, use `genes_in='rows'`"
    elif corner != "undecided":
        one_series = rows is not None and len(set(map(names.stem, rows))) == 1
        wide = width >= max(2 * height, 20) and not (rows and not columns)
        if not wide and not (column_symbols and one_series and width >= 8 and height < _TALL):
            return (
                "rows",
                "" if height > width else "that is usual; if they are not, use `genes_in='columns'`",
            )
    raise InputError(
        f"{name} has {height:,} rows ({some(rows, 3) if rows else 'no names'}) and {width:,} columns "
        f"({some(columns, 3) if columns else 'no names'}), and either could be the genes. "
        "Say which with `genes_in='rows'` or `genes_in='columns'`."
    )


def looks_transposed(genes: Sequence[str], samples: Sequence[str]) -> bool:
    return names.gene_likeness(samples) - names.gene_likeness(genes) >= _EVIDENT


def _axis_holding(
    ids: Collection[str], rows: Sequence[str] | None, columns: Sequence[str] | None
) -> str | None:
    # Row numbers match small Entrez ids and numbered samples by chance.
    wanted = {name.lower() for name in ids}
    in_rows, in_columns = (
        len(wanted.intersection(map(str.lower, axis)))
        if wanted and axis and not names.is_numbering(axis)
        else 0
        for axis in (rows, columns)
    )
    return "rows" if in_rows > 2 * in_columns else "columns" if in_columns > 2 * in_rows else None
