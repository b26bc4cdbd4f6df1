"""Cutting lines into records and cells: separators, quotes and comments."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from localgrn.core.errors import InputError
from localgrn.core.settings import SEPARATORS
from localgrn.io.tables.cells import SPREADSHEET_ERRORS
from localgrn.io.tables.sources import Source

SPACES = " "
_HEAD_LINES, _FEWEST_HEAD_LINES, _HEAD_CHARACTERS = 400, 24, 1_000_000
_MOST_LINES_IN_A_CELL = 100
_MOST_PREAMBLE = 100_000
_LINES_TO_SNIFF = 10
_NO_SEPARATORS = re.compile(r"""'|"[^"]*"|(?<= )[-+]?\d+,\d+(?:[eE][-+]?\d+)?(?= |$)""")
"""Quoted cells, apostrophes, and decimal commas between spaces."""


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
        lines = (Record(source.lines.number, text) for text in source.lines)
        first = _take_head(lines)
        if first and (stated := re.fullmatch(r'"?sep=([,;|\t])"?[,;\s]*', first[0].text)):
            separator, first = separator or stated[1], first[1:]
        if not first:
            raise InputError(f"{self.name} is empty. Check the step that wrote it.")
        if sum(record.text.count("\0") for record in first) > len(first) + 10:
            raise InputError(f"{self.name} is not UTF-8 text. Save it as UTF-8 TSV or CSV, or as xlsx.")
        if source.kind == "workbook" or any(record.text.startswith("!Series_") for record in first[:5]):
            separator = "\t"
        self.separator = separator or _sniff_separator([record.text for record in first])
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
        blank = re.compile(rf'(?:[\s\x1a{re.escape(self.separator)}]|"")*+')
        for record in lines:
            if '"' in record.text and record.text.count('"') % 2 and not is_comment(record.text):
                record = self._with_further_lines(record, lines)
            if not blank.fullmatch(record.text):
                yield record

    def _with_further_lines(self, record: Record, lines: Iterator[Record]) -> Record:
        """Add the lines that the csv module asks for, to close a quoted cell."""
        taken, is_open = [record.text], False

        def feed() -> Iterator[str]:
            nonlocal is_open
            yield record.text
            is_open = True
            for more in islice(lines, _MOST_LINES_IN_A_CELL):
                taken.append(more.text)
                yield more.text

        try:
            next(csv.reader(feed(), delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            if is_open:
                raise InputError(
                    f"{self.name}, line {record.line}: a quote opens and is not closed. Remove or close it."
                ) from None
        return Record(record.line, "\n".join(taken))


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


def _sniff_separator(lines: list[str]) -> str:
    """Titles stand at the top, so the later lines decide. Where rows differ in length, a typical one does."""
    lines = [line for line in lines if line.strip(" \t,;") and not is_comment(line)]
    later = lines[len(lines) // 2 :][:_LINES_TO_SNIFF]
    sample = [_NO_SEPARATORS.sub("x", re.sub(" +", " ", line.strip(" "))) for line in later]
    sniffer, candidates = csv.Sniffer(), "".join(SEPARATORS.values())
    sniffer.preferred = list(candidates)
    sample.sort(key=lambda line: sum(map(line.count, candidates)))
    for chosen in (sample, sample[len(sample) // 2 :][:1]):
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(chosen), candidates).delimiter
    return "\t"
