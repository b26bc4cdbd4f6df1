"""Lists of genes, and finding them in a matrix."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.files import is_path
from localgrn.io.tables import names
from localgrn.io.tables.header import Clues
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.records import SPACES
from localgrn.io.tables.small_tables import read_small_table

_HEADING = re.compile(
    r"(regulators?|tfs?|transcriptionfactors?|genelist)(ids?|names?|symbols?|genes?|list)?|x|v1"
)
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "letter case": str.lower,
    "the version after the point, as in ENSG00000141510.17": lambda name: re.sub(r"\.\d+(_\d+)?$", "", name),
    "punctuation, which R's read.table turns into points": names.squashed,
}


def read_gene_list(source: Any) -> list[str]:
    """Read gene ids, each once and in their order, from a path or any collection."""
    return gene_columns(source)[0]


def gene_columns(source: Any) -> list[list[str]]:
    """Give each column that could be the list, the likeliest first."""
    if is_path(source):
        if isinstance(source, str) and re.fullmatch(r"[\w,-]+", source) and not Path(source).exists():
            raise InputError(f"There is no file {source}. Give a file of gene ids, or a list of them.")
        columns = _file_columns(source)
    elif isinstance(source, pd.DataFrame):
        columns = _ranked(
            [names.as_id(title) for title in source.columns], [as_cells(c) for _, c in source.items()]
        )
        columns += [] if isinstance(source.index, pd.RangeIndex) else [as_cells(source.index)]
    elif isinstance(source, Iterable):
        ids = as_cells(pd.Series(list(source), dtype=object))
        columns = [sorted(ids) if isinstance(source, set | frozenset) else ids]
    else:
        raise InputError(f"A gene list is a path or a collection of ids, not {source!r}.")
    columns = [ids for column in columns if (ids := list(dict.fromkeys(filter(None, column))))]
    if not columns:
        raise InputError(
            f"{source if is_path(source) else 'The gene list'} names no genes. List one id a line."
        )
    return columns


def _heads(cell: str) -> bool:
    return names.heads_ids(cell) or _HEADING.fullmatch(names.squashed(cell)) is not None


def _file_columns(path: Any) -> list[list[str]]:
    rows = read_small_table(path, Clues(_heads), limits.MOST_IDS)
    body, whole_table = rows.cells, [rows.titles, *rows.cells] if rows.titles else rows.cells
    first, width = whole_table[0], max(map(len, whole_table))
    if len(whole_table) == 1:
        return [first[1:] if _heads(first[0]) and first[0] != "TF" else first]
    limits.check_shape(rows.name, len(body), width, values=100 * len(body) * width)
    numbered_rows = names.is_numbering([row[0] for row in whole_table[1:]]) and width > 1
    titles = [""] * (width - len(first)) + first if rows.titles else [""] * width
    columns = _ranked(titles, [[row[j] if j < len(row) else "" for row in body] for j in range(width)])
    if rows.separator == SPACES and not numbered_rows:
        # These may be ids with spaces in them, rather than columns.
        whole = [" ".join(row) for row in body]
        columns.insert(0 if len(set(columns[0])) < len(set(whole)) else 1, whole)
    return columns


def _ranked(titles: list[str], columns: list[list[str]]) -> list[list[str]]:
    order = sorted(range(len(columns)), key=lambda j: (names.is_numbering(columns[j]), not _heads(titles[j])))
    return [columns[j] for j in order]


def match_genes(
    source: Any, genes: Sequence[str], what: str, samples: Sequence[str] = (), hints: Iterable[str] = ()
) -> tuple[set[str], list[str]]:
    """Find a list's ids among `genes`, and give notes on those that are absent. Finding none is an error.

    `samples`, and the reader's notes in `hints`, help to name its cause.
    """
    present = set(genes)
    columns = gene_columns(source)
    wanted = columns[0]
    if present.isdisjoint(wanted):
        others = [ids for ids in columns if not names.is_numbering(ids)]
        wanted = max([wanted, *others], key=lambda ids: len(present.intersection(ids)))
    found, absent = present.intersection(wanted), [gene for gene in wanted if gene not in present]
    if not absent:
        return found, []
    cause = _near_miss(absent, genes)
    if found:
        return found, [
            f"{len(absent):,} of the {len(wanted):,} {what} are not in the matrix: {some(absent)}.{cause}"
        ]
    if not set(wanted).isdisjoint(samples) and not names.is_numbering(samples):
        raise InputError(
            f"The {what} ({some(wanted, 3)}) are among the matrix's samples, not its genes "
            f"({some(genes, 3)}): it is transposed. Say where the genes are with `genes_in=`."
        )
    cause = cause or "".join(f" {hint}" for hint in hints if hint.startswith(f"The {what} "))
    raise InputError(
        f"None of the {len(wanted):,} {what} is in the matrix. They start {some(wanted, 4)}, and "
        f"the matrix's genes start {some(genes, 4)}."
        + (cause or " They may differ in species or in kind, such as symbols against Ensembl ids.")
        + " Use the same ids in both."
    )


def _near_miss(absent: list[str], genes: Sequence[str]) -> str:
    for cause, simplify in _NEAR_MISSES.items():
        simplified = {simplify(gene): gene for gene in genes}
        if near := [gene for gene in absent if simplify(gene) in simplified]:
            example = f"{near[0]} against {simplified[simplify(near[0])]}"
            return f" For {len(near):,} of them, the only difference is {cause} ({example})."
    parts = {part: gene for gene in genes for part in re.split(r"[|_: ]", gene)}
    if near := [gene for gene in absent if gene in parts and not gene.isdigit()]:
        return (
            f" For {len(near):,} of them, the matrix joins several ids ({near[0]} against {parts[near[0]]})."
        )
    return ""
