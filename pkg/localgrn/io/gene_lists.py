"""Lists of genes, and finding them in a matrix."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import Caution, InputError, some
from localgrn.io.edge_lists import SOURCE, TARGET
from localgrn.io.files import is_path
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.tables import names
from localgrn.io.tables.frames import as_pandas
from localgrn.io.tables.header import Clues
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.records import SPACES
from localgrn.io.tables.small_tables import read_small_table

_HEADING = re.compile(
    r"(regulators?|tfs?|transcriptionfactors?|genelist)(ids?|names?|symbols?|genes?|list)?|x|v1"
)
_FLAG = re.compile(r"(isa?)?(known|curated)?(tfs?|regulator|transcriptionfactor)(flag|status)?")
_YES, _NO = (
    frozenset({"yes", "y", "true", "t", "1", "x", "+"}),
    frozenset({"no", "n", "false", "f", "0", "", "-", "na"}),
)
_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "the version after the point, as in ENSG00000141510.17": lambda name: re.sub(r"\.\d+(_\d+)?$", "", name),
    "punctuation, which R's read.table turns into points": names.squashed,
}


class Column(NamedTuple):
    title: str
    """Empty unless the list is one of several columns."""
    cells: list[str]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.cells)))


def listed_ids(source: Any, finder: GeneFinder, what: str, notes: list[str] | None = None) -> set[str]:
    """A list's genes, and as they stand its names that have none."""
    found, absent = finder.all_of(_listed(source, finder, what, [] if notes is None else notes))
    return found.union(absent)


def gene_columns(source: Any) -> list[Column]:
    """Give each column that could be the list, the likeliest first."""
    source = as_pandas(source)
    if is_path(source):
        if isinstance(source, str) and re.fullmatch(r"[\w,-]+", source) and not Path(source).exists():
            raise InputError(f"There is no file {source}. Give a file of gene ids, or a list of them.")
        columns = _file_columns(source)
    elif isinstance(source, pd.DataFrame):
        columns = _ranked(
            [names.as_id(title) for title in source.columns], [as_cells(c) for _, c in source.items()]
        )
        columns += (
            []
            if isinstance(source.index, pd.RangeIndex)
            else [Column("of row names", as_cells(source.index))]
        )
    elif isinstance(source, Iterable):
        ids = as_cells(pd.Series(list(source), dtype=object))
        columns = [Column("", sorted(ids) if isinstance(source, set | frozenset) else ids)]
    else:
        raise InputError(f"A gene list is a path or a collection of ids, not {source!r}.")
    if not (columns := [column for column in columns if any(column.cells)]):
        raise InputError(
            f"{source if is_path(source) else 'The gene list'} names no genes. List one id a line."
        )
    return columns


def _heads(cell: str) -> bool:
    return names.heads_ids(cell) or _HEADING.fullmatch(names.squashed(cell)) is not None


def _file_columns(path: Any) -> list[Column]:
    rows = read_small_table(path, Clues(_heads), limits.MOST_IDS)
    body, whole_table = rows.cells, [rows.titles, *rows.cells] if rows.titles else rows.cells
    first, width = whole_table[0], max(map(len, whole_table))
    if len(whole_table) == 1:
        return [Column("", first[1:] if _heads(first[0]) and first[0] != "TF" else first)]
    limits.check_shape(rows.name, len(body), width, values=100 * len(body) * width)
    numbered_rows = names.is_numbering([row[0] for row in whole_table[1:]]) and width > 1
    titles = [""] * (width - len(first)) + first if rows.titles else [""] * width
    if rows.titles and len(first) < width and not all(len(row) == width for row in body):
        titles = first + [""] * (width - len(first))
    columns = _ranked(titles, [[row[j] if j < len(row) else "" for row in body] for j in range(width)])
    if rows.separator == SPACES and not numbered_rows:
        # These may be ids with spaces in them, rather than columns.
        whole = [" ".join(row) for row in body]
        columns.insert(0 if len(set(columns[0].cells)) < len(set(whole)) else 1, Column("", whole))
    return columns


def _ranked(titles: list[str], columns: list[list[str]]) -> list[Column]:
    def unlikeliness(j: int) -> tuple[bool, ...]:
        is_source = SOURCE.fullmatch(names.squashed(titles[j])) is not None
        return names.is_numbering(columns[j]), _is_flag(columns[j]), not is_source, not _heads(titles[j])

    several = sum(any(cells) and not names.is_numbering(cells) for cells in columns) > 1
    order = sorted(range(len(columns)), key=unlikeliness)
    return [Column((titles[j] or str(j + 1)) * several, columns[j]) for j in order]


def _is_flag(cells: list[str]) -> bool:
    answers = {cell.lower() for cell in cells}
    return bool(answers & _YES) and 10 * sum(cell.lower() in _YES | _NO for cell in cells) >= 8 * len(cells)


def _listed(source: Any, finder: GeneFinder, what: str, notes: list[str]) -> list[str]:
    """The ids in the table's column that holds the genes. Regulators are never taken from a column of targets."""
    columns = gene_columns(source)
    flags = [each for each in columns if _FLAG.fullmatch(names.squashed(each.title)) and _is_flag(each.cells)]
    if what == "regulators":
        columns = [each for each in columns if not TARGET.fullmatch(names.squashed(each.title))] or columns
    usable = [columns[0], *(each for each in columns[1:] if not names.is_numbering(each.cells))]
    shares = [finder.count(each.ids) / len(each.ids) for each in usable]
    chosen = next(each for each, share in zip(usable, shares, strict=True) if 4 * share >= max(shares))
    told = f"The {what} are those in the column {chosen.title}" if chosen.title else ""
    if what == "regulators" and flags:
        kept = [cell for cell, flag in zip(chosen.cells, flags[0].cells, strict=True) if flag.lower() in _YES]
        told += f", in the {len(kept):,} of {len(chosen.cells):,} rows for which {flags[0].title} says so"
        chosen = Column(chosen.title, kept)
    elif what == "regulators" and chosen is not usable[0] and 2 * len(usable[0].ids) <= len(chosen.ids):
        # In a list of edges, these would be the targets.
        told += f", since those in the column {usable[0].title} ({some(usable[0].ids, 3)}) are not genes here"
        notes.append(Caution(f"{told}."))
        told = ""
    notes += [f"{told}."] * bool(told)
    return chosen.ids


def match_genes(
    source: Any, finder: GeneFinder, what: str, samples: Sequence[str] = (), hints: Iterable[str] = ()
) -> tuple[set[str], list[str]]:
    """Find a list's genes, and give notes on the column, loose matches and absent ids. Finding none is an error.

    `samples`, and the reader's notes in `hints`, help to name its cause.
    """
    genes, notes = finder.genes, list[str]()
    wanted = _listed(source, finder, what, notes)
    found, absent = finder.all_of(wanted)
    notes += [f"{what.capitalize()}: {note[0].lower()}{note[1:]}" for note in finder.notes]
    if not absent:
        return found, notes
    cause = _near_miss(absent, genes)
    if found:
        return found, [
            *notes,
            f"{len(absent):,} of the {len(wanted):,} {what} are not in the matrix: {some(absent)}.{cause}",
        ]
    if not set(wanted).isdisjoint(samples) and not names.is_numbering(samples):
        raise InputError(
            f"The {what} ({some(wanted, 3)}) are among the matrix's samples, not its genes "
            f"({some(genes, 3)}): it is transposed. Say where the genes are with `genes_in=`."
        )
    cause = cause or "".join(
        f" {hint}" for hint in [*hints, *finder.notes] if hint.startswith((f"The {what} ", "These names"))
    )
    raise InputError(
        f"None of the {len(wanted):,} {what} is in the matrix. They start {some(wanted, 4)}, and "
        f"the matrix's genes start {some(genes, 4)}."
        + (cause or " They may differ in species or in kind, such as symbols against Ensembl ids.")
        + " Use the same ids in both, or give a table of the genes' symbols with `names=`."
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
