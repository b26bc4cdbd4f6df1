"""Cutting lines into records and cells: separators, quotes and comments."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from localgrn.errors import InputError
from localgrn.expression.cells import SPREADSHEET_ERRORS, TEXT_GAPS, is_number
from localgrn.expression.sources import Source

SPACES = " "
_HEAD_LINES, _FEWEST_HEAD_LINES, _HEAD_CHARACTERS = 400, 24, 1_000_000
_MOST_LINES_IN_A_CELL = 100
_MOST_PREAMBLE = 100_000


class Record(NamedTuple):
    line: int
    text: str


def is_comment(text: str) -> bool:
    """Ids such as #3 and #N/A are no comments."""
    if text.startswith("#"):
        return not text[1:2].isdigit() and not text.startswith(SPREADSHEET_ERRORS)
    return text.startswith("```")


def split(text: str, separator: str) -> list[str]:
    """Give the cells, without the spaces around them."""
    if '"' not in text:
        return text.split() if separator == SPACES else [cell.strip() for cell in text.split(separator)]
    if separator == SPACES:
        text = text.strip().replace("\t", " ")
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]


def filled_width(cells: list[str]) -> int:
    """Count the cells up to the last that is not empty."""
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell), 0)


class Records:
    """The records of a file that are not blank. `head` holds the first ones, and `rest` gives the others."""

    def __init__(self, source: Source, separator: str | None = None) -> None:
        self.name = source.name
        lines = (Record(number, text) for number, text in enumerate(source.lines, 1))
        first = _take_head(lines)
        if first and (stated := re.fullmatch(r'"?sep=([,;|\t])"?[,;\s]*', first[0].text)):
            separator, first = stated[1], first[1:]
        if not first:
            raise InputError(f"{self.name} is empty. Check the step that wrote it.")
        if sum(record.text.count("\0") for record in first) > len(first) + 10:
            raise InputError(f"{self.name} is not UTF-8 text. Save it as UTF-8 TSV or CSV, or as xlsx.")
        if source.kind == "workbook" or any(record.text.startswith("!Series_") for record in first[:5]):
            separator = "\t"
        self.separator = separator or _find_separator([record.text for record in first])
        self.rest = self._joined(chain(first, lines))
        self.head = _take_head(self.rest)
        if not self.head:
            raise InputError(f"{self.name} has only empty cells. Check the step that wrote it.")

    def __iter__(self) -> Iterator[Record]:
        return chain(self.head, self.rest)

    def cells(self, record: Record) -> list[str]:
        try:
            return split(record.text, self.separator)
        except csv.Error as error:
            raise InputError(f"{self.name}, line {record.line}: {error}. Check its quotes.") from error

    def restart(self, records: Iterator[Record]) -> None:
        """Go on from `records`, once a preamble has been read."""
        self.rest = records
        self.head = _take_head(records)

    def _joined(self, lines: Iterator[Record]) -> Iterator[Record]:
        separator = re.escape(self.separator)
        cell = rf'(?: *+"(?:[^"]|"")*+"[^{separator}]*+|(?! *")[^{separator}]*+){separator}'
        open_quote = re.compile(rf'(?:{cell})*+ *"(?:[^"]|"")*+')
        blank = re.compile(rf'(?:[\s\x1a{separator}]|"")*+')
        for record in lines:
            text = record.text
            if '"' in text and text.count('"') % 2 and not is_comment(text) and open_quote.fullmatch(text):
                record = self._close_quote(record, lines)
            if not blank.fullmatch(record.text):
                yield record

    def _close_quote(self, record: Record, lines: Iterator[Record]) -> Record:
        text = record.text
        for _, more in zip(range(_MOST_LINES_IN_A_CELL), lines, strict=False):
            text += "\n" + more.text
            if text.count('"') % 2 == 0:
                try:
                    next(csv.reader([text], delimiter=self.separator, skipinitialspace=True, strict=True))
                except csv.Error:
                    break
                return Record(record.line, text)
        raise InputError(
            f"{self.name}, line {record.line}: a quote opens and is not closed. Remove or close it."
        )


def _take_head(records: Iterator[Record]) -> list[Record]:
    head: list[Record] = []
    counted = size = 0
    for record in records:
        if not head and not record.text.strip():
            continue
        head.append(record)
        size += len(record.text)
        counted += bool(record.text.strip()) and not is_comment(record.text)
        enough = counted >= _HEAD_LINES or (counted >= _FEWEST_HEAD_LINES and size > _HEAD_CHARACTERS)
        if enough or len(head) > _MOST_PREAMBLE or size > 200 * _HEAD_CHARACTERS:
            break
    return head


def _find_separator(lines: list[str]) -> str:
    """Take a tab if most lines have one; else the separator that gives even rows and the most numbers."""
    lines = [line for line in lines if line.strip(" \t,;") and not is_comment(line)]
    # Titles stand at the top, so the later lines decide.
    later = lines[len(lines) // 2 :][-20:]
    if 2 * sum("\t" in line for line in later) >= len(later):
        return "\t"
    merits: dict[str, tuple[int, int]] = {}
    for separator in (";", ",", SPACES, "|"):
        if 2 * sum(separator in line.strip() for line in later) < len(later):
            continue
        rows = [_probe(line, separator) for line in later]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        top = [len(_probe(line, separator)) for line in lines[: len(lines) // 2][:12]]
        fit = [*top, *map(len, rows)].count(width) + (width - 1 in top and width > 2)
        numbers = sum(is_number(c) or c.lower() in TEXT_GAPS for row in rows for c in row[-50:] if c)
        if separator in (SPACES, "|") and merits:
            # Ids and words hold these too, so they must do better than a comma or semicolon.
            best_fit, most_numbers = max(merits.values())
            if numbers <= max(most_numbers, len(rows)) or fit < best_fit:
                continue
        if max(map(len, rows)) > 1:
            merits[separator] = (fit, numbers)
    return max(merits, key=merits.__getitem__, default="\t")


def _probe(line: str, separator: str) -> list[str]:
    try:
        return split(line, separator)
    except csv.Error:
        return [line]
