"""Finding a table's header and its first row of data, for matrices, sample sheets, gene lists and edge lists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from localgrn.core.errors import InputError
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader, is_number, is_whole, rises
from localgrn.io.tables.records import Record, Records, filled_width, is_comment, split

Row = list[str]
_LONGEST_PREAMBLE = 20
_ROWS_TO_JUDGE = 200


class Header(NamedTuple):
    titles: Row | None
    start: int
    """The first row of data."""
    beside: list[Row]
    """Further rows of words, such as groups or units."""


class Rows:
    """Records as cells, with the comments apart."""

    def __init__(self, name: str, separator: str) -> None:
        self.name, self.separator = name, separator
        self.cells: list[Row] = []
        self.lines: list[int] = []
        self.comments: dict[int, str] = {}
        """The comment right above a row."""

    @classmethod
    def of(cls, records: Records, chosen: Iterable[Record]) -> Rows:
        rows = cls(records.name, records.separator)
        for record in chosen:
            if is_comment(record.text):
                rows.comments[len(rows.cells)] = record.text
            else:
                rows.cells.append(records.cells(record))
                rows.lines.append(record.line)
        if not rows.cells:
            raise InputError(f"{rows.name} has only comments. Check the step that wrote it.")
        return rows


@dataclass(frozen=True)
class Clues:
    """What a reader knows of its kind of table."""

    is_title: Callable[[str], bool] = names.heads_ids
    verdict: Callable[[Row, list[Row]], bool | None] = lambda first, below: None
    """Whether the first row is the header, where the reader can tell."""
    numeric: Sequence[int] = ()
    """A matrix's columns of values. Every row of words in them belongs to the header."""
    numbers: NumberReader = field(default_factory=NumberReader)


def find_header(rows: Rows, width: int, clues: Clues) -> Header:
    """`width` is the number of cells in a usual row."""
    worded, start = _rows_of_words(rows.cells, width, clues) if clues.numeric else ([], 0)
    if worded:
        titles = max(worded, key=lambda row: (len(set(_values(row, clues))), clues.is_title(row[0])))
        return Header(titles, start, [row for row in worded if row is not titles])
    if start == len(rows.cells):
        return Header(None, start, [])
    if commented := _commented_header(rows, start, width, clues):
        return Header(commented, start, [])
    start = start if clues.numeric else _below_title(rows, width, clues)
    first, below = rows.cells[start], rows.cells[start + 1 : start + _ROWS_TO_JUDGE]
    verdict = clues.verdict(first, below)
    if _names_columns(first, below, clues) if verdict is None else verdict:
        return Header(first, start + 1, [])
    # With no header, a matrix's first rows may be mostly gaps.
    while (
        start and len(above := rows.cells[start - 1]) >= width and any(map(is_number, _values(above, clues)))
    ):
        start -= 1
    return Header(None, start, [])


def _values(row: Row, clues: Clues) -> Row:
    return [row[j] for j in clues.numeric if j < len(row) and row[j]]


def _rows_of_words(rows: list[Row], width: int, clues: Clues) -> tuple[list[Row], int]:
    """A matrix's rows of words, and where its rows of numbers start. Titles are too narrow to be either."""
    worded: list[Row] = []
    id_stem, start = names.stem(rows[-1][0]), len(rows)
    for i, row in enumerate(rows):
        cells, titled = _values(row, clues), clues.is_title(row[0])
        words = sum(map(clues.numbers.is_text, cells))
        wide = 2 * len(cells) > len(clues.numeric) or (all(row[: width - 1]) and len(row) >= width - 1 > 1)
        in_series = "0" in id_stem and names.stem(row[0]) == id_stem
        if wide and ((2 * words > len(cells) and not in_series) if worded else (words or titled)):
            worded.append(row)
        elif titled and not cells:
            continue  # pandas gives the ids' name a row of its own below a header of several rows.
        elif wide or (worded and len(row) >= width and not words):
            start = i
            break
    return [row for row in worded if row[0] != "AID"], start  # CDT's row of tree labels.


def _commented_header(rows: Rows, start: int, width: int, clues: Clues) -> Row | None:
    comment = rows.comments.get(start, "")
    cells = split(comment.lstrip("#").lstrip(" "), rows.separator) if comment.startswith("#") else []
    count, first = filled_width(cells), rows.cells[start]
    if clues.numeric:
        return cells if count in (width, width - 1) and len(cells) > 1 else None
    titled = 1 < count >= len(first) and clues.is_title(cells[0]) and not any(map(clues.is_title, first))
    return cells[:count] if titled else None


def _below_title(rows: Rows, width: int, clues: Clues) -> int:
    """Where a table of words starts."""
    top, start, full = rows.cells[:_LONGEST_PREAMBLE], 0, min(width, max(width - 1, 2))
    # A title is one text, or a sentence, with a blank line somewhere below it.
    if len(top[0]) == 1 and (width > 1 or " " in top[0][0]) and not clues.is_title(top[0][0]):
        start = next((i for i in range(1, len(top)) if rows.lines[i] > rows.lines[i - 1] + 1), 0)
        start = 0 if width > 1 and any(len(row) >= max(width, 3) for row in top[:start]) else start
    for i in range(start, len(top)):
        if len(top[i]) >= max(full, 3) and all(top[i][:3]) and is_number(top[i][2]):
            break  # Data, though sorting may have left a header further down.
        # A row of groups above the header has gaps or repeats.
        if len(set(filter(None, top[i][1:]))) + 1 == len(top[i]) >= full:
            if i == start or any(map(clues.is_title, top[i])):
                return i
            break
    return next((i for i in range(start, len(top)) if sum(map(bool, top[i])) >= full), start)


def _names_columns(first: Row, below: list[Row], clues: Clues) -> bool:
    if below and not first[0] and all(row[0] for row in below):
        return True
    if clues.numeric:
        return bool(below) and (len(first) == len(below[0]) - 1 or _numbers_as_titles(first, below, clues))
    for j, cell in enumerate(first):
        column = [row[j] for row in below if j < len(row)]
        if clues.is_title(cell) and cell not in column:  # A word such as "TF" that recurs below is a value.
            return True
        # The first two columns may hold ids, of which some are numbers.
        measured = all(map(is_number, column)) if j > 1 else names.is_numbering(column) and len(below[0]) > 1
        if column and measured and clues.numbers.is_text(cell):
            return True
    return False


def _numbers_as_titles(first: Row, below: list[Row], clues: Clues) -> bool:
    """Tell time points, numbered samples and Entrez ids from a first row of data."""
    cells, *others = ([row[j] for j in clues.numeric if j < len(row)] for row in [first, *below[:50]])
    if len(set(cells)) < len(cells) or not all(map(is_whole, cells)):
        return False
    fractional = sum(not all(map(is_whole, other)) for other in others) > 0.9 * len(others)
    if fractional and len(cells) >= 3 and len(others) >= 3:
        return True
    if len(cells) >= 3 and names.is_numbering(cells) and names.stem(first[0]) != names.stem(below[0][0]):
        return True
    return len(cells) >= 6 and rises(cells) and not any(map(rises, others))
