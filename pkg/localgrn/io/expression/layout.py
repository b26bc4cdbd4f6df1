"""Finding a text table's header, its first row of data, and the columns that hold values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.column_names import (
    chosen_columns,
    named_columns,
    named_measures,
    no_samples,
    odd_at_edges,
    parallel_families,
    series_sizes,
)
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader, is_number, is_whole, rises
from localgrn.io.tables.header import Clues, Rows, find_header
from localgrn.io.tables.measures import NO_EXPRESSION
from localgrn.io.tables.records import Records, filled_width

_CELLS_TO_JUDGE = 40_000
_MOST_ANNOTATIONS = 64


@dataclass
class Layout:
    header: list[str] | None
    """A name for every column."""
    width: int
    values: list[int]
    """The columns that hold expression values."""
    labels: list[int]
    """The columns that hold ids and annotations."""
    start: int
    """Where the data start among the head's records."""
    extra_rows: list[list[str]] = field(default_factory=list)
    """Rows of words beside the header, such as groups or units."""
    doubtful: list[int] = field(default_factory=list)
    suspect: list[int] = field(default_factory=list)
    chosen: bool = False
    """These three are as in `LaidOut`."""


class Roles(NamedTuple):
    values: list[int]
    doubtful: list[int]
    suspect: list[int]


def find_layout(records: Records, numbers: NumberReader, reading: ReadingOptions) -> Layout:
    head = Rows.of(records, records.head)
    rows = head.cells
    later = rows[len(rows) // 2 :]
    widths = Counter(map(len, later))
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    limits.check_shape(records.name, 1, usual - 1)
    later = [row for row in later if len(row) == usual]
    width = max(map(filled_width, later))
    tallies = [
        tally(column, numbers) for column in zip(*later[-max(_CELLS_TO_JUDGE // usual, 4) :], strict=True)
    ][:width]
    numeric = [j for j, (found, words) in enumerate(tallies) if found >= words]
    if not any(found for found, _ in tallies) and (len(rows) < 2 or not numeric):
        raise InputError(
            f"{records.name} has no rows of numbers; it starts {' '.join(rows[0])[:80]!r}. "
            "Give a table of expression values with one line for each gene or sample, "
            "or state its separator with `sep=`."
        )

    # A first column of numbers may be ids, and so says nothing about a row.
    header, start, extra_rows = find_header(
        head, width, Clues(numeric=[j for j in numeric if j] or numeric, numbers=numbers)
    )
    body = [row for row in rows[start:] if len(row) >= width]
    if not body:
        raise InputError(f"{records.name} has a header but no rows of numbers. Check the step that wrote it.")
    if header is not None:
        width = max(width, *(filled_width(row) for row in body if len(row) == usual), 0)
        header = _fit_header(header, body, width, usual, records.name)
        width = len(header)
        tallies += [(0, 0)] * (width - len(tallies))

    values, doubtful, suspect = column_roles(records.name, header, tallies, body, numbers, reading)
    first = [record.line for record in records.head].index(head.lines[start])
    labels = sorted(set(range(width)).difference(values))
    return Layout(
        header, width, values, labels, first, extra_rows, doubtful, suspect, reading.columns is not None
    )


def column_roles(
    name: str,
    header: list[str] | None,
    tallies: list[tuple[int, int]],
    body: list[list[str]],
    numbers: NumberReader,
    reading: ReadingOptions,
) -> Roles:
    """A first sorting, by the top of the table. Columns in doubt stay text, since a chromosome may yet be X."""
    titles = header or [""] * len(tallies)
    values = _value_columns(header, tallies, body, numbers)
    taken = set(values)
    suspect = [
        j for j, (found, words) in enumerate(tallies) if titles[j] and found > words and j not in taken
    ]
    left_out = set() if reading.id_column is None else {find_column(titles, reading.id_column, name)}
    if reading.columns is not None:
        among = values + [j for j in suspect if j and not names.heads_genes(titles[j])]
        values, suspect = sorted(named_columns(titles, reading.columns, among, "columns", name)), []
    if reading.drop_columns is not None:
        left_out |= named_columns(titles, reading.drop_columns, range(len(titles)), "drop_columns", name)
    values, suspect = ([j for j in each if j not in left_out] for each in (values, suspect))
    if not values:
        raise no_samples(name, titles) or InputError(
            f"{name} has no columns of expression values, only ids and annotations. Name them with `columns=`."
        )
    odd = set() if reading.columns is not None or header is None else _in_doubt(values, header, tallies)
    return Roles([j for j in values if j not in odd], sorted([*odd, *suspect]), suspect)


def _in_doubt(columns: list[int], header: list[str], tallies: list[tuple[int, int]]) -> set[int]:
    titles = [header[j] for j in columns]
    families = named_measures(parallel_families(titles)) or []
    if measured := {columns[j] for each in families if each.rank != NO_EXPRESSION for j in each.columns}:
        return set(columns) - measured
    sizes = series_sizes(titles)
    lone = [j for j, size in zip(columns, sizes, strict=True) if size == 1]
    at_edges = [columns[j] for j in odd_at_edges(sizes)]
    odd = {
        *at_edges,
        *(j for j in lone if not tallies[j][0] or (tallies[j][1] and 2 * len(lone) < len(columns))),
    }
    return odd if len(odd) <= min(_MOST_ANNOTATIONS, len(columns) - 1) else set()


def find_column(header: list[str], wanted: str | int, name: str) -> int:
    """Find a column by its name, or by its number from 1."""
    for choices in (header, [title.lower() for title in header], names.numbered(len(header))):
        for spelling in (str(wanted), str(wanted).lower()):
            if spelling in choices:
                return choices.index(spelling)
    known = ", ".join(title or str(j) for j, title in enumerate(header[:8], 1))
    raise InputError(f"{name} has no column {wanted!r} for `id_column=`. Its columns start: {known}.")


def tally(cells: Sequence[str], numbers: NumberReader) -> tuple[int, int]:
    """Count a column's numbers and its words."""
    others = [cell for cell in cells if not (cell.replace(".", "", 1).isdecimal() or is_number(cell))]
    return len(cells) - len(others), sum(not numbers.is_gap(cell) for cell in others)


def _fit_header(header: list[str], body: list[list[str]], width: int, usual: int, name: str) -> list[str]:
    """Give each column its name. R leaves out the cell above the row names."""
    titles = header[: filled_width(header)]
    last_is_empty = len(header) == len(titles) == width == usual - 1
    if (
        last_is_empty
        and width > 1
        and not is_number(body[0][0])
        and names.stem(titles[0]) == names.stem(titles[1])
    ):
        return ["", *titles]
    if len(titles) >= width:
        return titles
    first = [row[0] for row in body]
    measured = all(map(is_number, first)) and 2 * sum("." in cell or "," in cell for cell in first) > len(
        first
    )
    names_first = (names.heads_ids(titles[0]) or not titles[0]) and not all(map(is_whole, first))
    if len(titles) == width - 1 and not measured and not (names_first and is_number(body[0][1])):
        return ["", *titles]
    if not any(is_number(cell) for row in body for cell in row[len(titles) :]):
        return titles + [""] * (width - len(titles))
    raise InputError(
        f"{name}: the header names {len(titles):,} columns, but the rows have {width:,}. "
        "Name every column, and check that numbers and names do not contain the separator, which `sep=` can state."
    )


def _value_columns(
    header: list[str] | None, tallies: list[tuple[int, int]], body: list[list[str]], numbers: NumberReader
) -> list[int]:
    values = [j for j, (found, words) in enumerate(tallies) if found >= words]
    stems: Counter[str] = Counter()
    if header is not None:
        stems.update(names.stem(header[j]) for j in values if j and header[j])
        first_sample = next((j for j in values if j), 0)
        # A sample with words among its numbers is an error to report, not an annotation to skip.
        values += [
            j
            for j, (found, words) in enumerate(tallies)
            if j
            and found < words
            and stems[names.stem(header[j])]
            and (
                (j > first_sample and "0" in names.stem(header[j]))
                or any(j < len(row) and is_number(row[j]) for row in body)
            )
        ]
        values = sorted(
            j for j in values if (header[j] or tallies[j][0]) and not names.holds_no_values(header, j)
        )
    if values[:1] == [0] and _first_holds_ids(header, body, values[1:], stems, numbers):
        values = values[1:]
    if not values:
        return values
    # Of two runs of numbers with words between them, a short first one with names of its own is annotation.
    split_at = max((b for a, b in pairwise(values) if any(tallies[j][1] for j in range(a + 1, b))), default=0)
    main = [j for j in values if j >= split_at]
    if header is not None and len(main) > 2 * (len(values) - len(main)):
        series = {names.stem(header[j]) for j in main}
        values = [j for j in values if j >= split_at or names.stem(header[j]) in series]
    # Saving twice with row names leaves a second column without a name.
    if header is not None and not header[values[0]] and len(values) > 1:
        return values[1:]
    return values


def _first_holds_ids(
    header: list[str] | None,
    body: list[list[str]],
    others: list[int],
    stems: Counter[str],
    numbers: NumberReader,
) -> bool:
    """Judge a first column that holds numbers, or nothing, and whose name does not say."""
    cells = [row[0] for row in body]
    if header is not None:
        if not header[0]:
            return True
        if stems[names.stem(header[0])] or names.is_sample_trait(header[0]):
            return False
    if 2 * sum(bool(re.search(r"\d[.,]\d", cell)) and is_number(cell) for cell in cells) > len(cells):
        return False
    if any(numbers.is_text(cell) or re.fullmatch(r"0\d+", cell) for cell in cells):
        return True
    if not all(map(is_whole, cells)) or len(set(cells)) < 0.9 * len(cells):
        return False
    beside = [row[j] for row in body[:50] for j in others[:20] if j < len(row)]
    fractional = 2 * sum("." in cell or "," in cell for cell in beside) > len(beside)
    if (fractional and len(cells) >= 3) or (len(cells) >= 8 and rises(cells)):
        return True
    if header is not None and others:
        titles = [header[j] for j in others]
        if names.gene_likeness(titles) > 0.5 or names.are_like_symbols(titles):
            return False
        if len(stems) <= len(others) / 3:
            return True
    return len(cells) >= 10 and _is_out_of_scale(
        cells, [[row[j] for row in body if j < len(row)] for j in others[:20]]
    )


def _is_out_of_scale(cells: list[str], others: list[list[str]]) -> bool:
    """Entrez numbers stand far above any sample's typical count."""
    levels = [median([int(cell) for cell in column if is_whole(cell)] or [0]) for column in others]
    return median(map(int, cells)) > 10 * max([*levels, 100])


def fixed_layout(header: list[str], labels: int, name: str, reading: ReadingOptions) -> Layout:
    width = filled_width(header)
    if width <= labels:
        raise InputError(f"{name}: the table's header names no samples. Copy or download the file again.")
    values = chosen_columns(header[:width], list(range(labels, width)), name, reading)
    return Layout(header[:width], width, values, sorted(set(range(width)).difference(values)), 0, chosen=True)
