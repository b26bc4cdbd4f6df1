"""The genes' symbols, from a table's own columns or from a table of names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.io.files import is_path
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.tables import names
from localgrn.io.tables.cells import NUMBER_GAPS, is_number
from localgrn.io.tables.frames import as_pandas, with_index_as_column
from localgrn.io.tables.header import Clues
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.small_tables import as_frame, read_small_table

_TITLES = (
    re.compile(r"(gene|hgnc|mgi|hugo|official|approved|feature)*symbols?"),
    re.compile(r"(external|associated|standard)?(gene|feature)(short|common)?names?|(standard|common)name"),
)
_VAGUE_TITLES = re.compile("names?|genes?|description|annotation")
_OTHERS = re.compile(";| //")
_NONE = NUMBER_GAPS - {"nan", "na", "nd"} | {"---", "NA", "N/A", "#N/A", "NaN", "NULL", "None"}
"""The fruit fly has genes called nan and na."""
_LONGEST = 30


def symbols_of(
    genes: Sequence[str], columns: Mapping[str, Sequence[str]], source: Any, notes: list[str]
) -> dict[str, str]:
    """By id, where the two differ. `columns` are the table's own, and `source` is the user's word."""
    if isinstance(source, str) and source in columns and not Path(source).exists():
        return _by_id(genes, columns[source])
    if source is not None:
        return _from_table(genes, as_pandas(source), notes)
    if (title := _symbol_column(columns)) is not None and (found := _by_id(genes, columns[title])):
        notes.append(f"The symbols in the column {title} are shown beside the ids. `names=` gives others.")
        return found
    joined = names.joined_symbols(genes)
    return _by_id(genes, joined) if joined else {}


def _by_id(genes: Sequence[str], cells: Iterable[str]) -> dict[str, str]:
    """Of several, as in "A;B" and "A /// B", the first serves."""
    symbols = [_OTHERS.split(cell, 1)[0].strip() if ";" in cell or "/" in cell else cell for cell in cells]
    by_id = dict(zip(genes[::-1], symbols[::-1], strict=True))
    return {gene: symbol for gene, symbol in by_id.items() if symbol != gene and symbol not in _NONE}


def _symbol_column(columns: Mapping[str, Sequence[str]]) -> str | None:
    for pattern in (*_TITLES, _VAGUE_TITLES):
        for title in (title for title in columns if pattern.fullmatch(names.squashed(title))):
            cells = list(filter(None, columns[title]))
            if _could_be_symbols(cells) and (pattern in _TITLES or names.are_like_symbols(cells)):
                return title
    return None


def _could_be_symbols(cells: Sequence[str]) -> bool:
    few = [cell for cell in cells[:: len(cells) // 300 + 1] if cell.lower() not in NUMBER_GAPS]
    wordy = sum(" " in cell.partition(" //")[0] or len(cell) > _LONGEST or is_number(cell) for cell in few)
    return 2 * wordy < len(few) < 4 * len(set(few))


def _from_table(genes: Sequence[str], source: Any, notes: list[str]) -> dict[str, str]:
    if is_path(source):
        rows = read_small_table(source, Clues(), limits.MOST_IDS * 5)
        name, table = rows.name, as_frame(rows)
    elif isinstance(source, Mapping | pd.Series):
        name, table = "The names", pd.DataFrame(list(source.items()), columns=["id", "symbol"], dtype=object)
    elif isinstance(source, pd.DataFrame):
        name, table = "The table of names", with_index_as_column(source)
    else:
        raise InputError(
            f"`names=` takes a table or a mapping from ids to symbols, not {type(source).__name__}."
        )
    titles = names.made_unique([names.as_id(title) for title in table.columns])
    columns = {title: as_cells(column) for title, (_, column) in zip(titles, table.items(), strict=True)}
    finder = GeneFinder(genes)
    usable = [title for title in titles if not names.is_numbering(columns[title])] or titles
    ids = columns.pop(max(usable, key=lambda title: finder.count(columns[title][:: len(table) // 5000 + 1])))
    title = _symbol_column(columns) or next((t for t in columns if _could_be_symbols(columns[t])), None)
    if title is None:
        raise InputError(f"{name} has no column of symbols. Give each row an id, and then its symbol.")
    pairs = [
        (genes[row], cell) for row, cell in zip(finder.rows(ids), columns[title], strict=True) if row >= 0
    ]
    if not pairs:
        raise InputError(
            f"{name} has none of the genes: it lists {some(ids, 3)}, and they start {some(genes, 3)}. Give `names=` "
            "a table with the same ids."
        )
    found = _by_id(*zip(*pairs, strict=True))
    column = f" (column {title})" * (len(titles) > 2)
    notes.append(f"{name}{column} gives symbols to {len(found):,} of the {len(genes):,} genes.")
    return found
