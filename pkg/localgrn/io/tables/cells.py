"""Numbers and gaps, as they are spelled in cells."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from localgrn.core.arrays import Floats
from localgrn.core.settings import ReadingOptions

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!", "#NV", "#NA")
TEXT_GAPS = frozenset(
    ("", "na", "n/a", "nan", "<na>", "null", *(error.lower() for error in SPREADSHEET_ERRORS))
)
"""Gaps in any column, in lower case."""
NUMBER_GAPS = TEXT_GAPS | {"none", "missing", "nd", "n.d.", "n.a.", "-nan", ".", "-", "--", "?", "\\n"}
"""Gaps among numbers. Among words, "none" and "-" are values."""

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_ANY_NUMBER = re.compile(
    r"[-+]?(?:(?:\d++[.,]?\d*+|[.,]\d+|[1-9]\d{0,2}(?:[,. ']\d{3})+(?:[.,]\d*)?)"
    rf"{_EXPONENT}|(?i:inf|infinity))",
    re.ASCII,
)
_PLAIN_NUMBER = re.compile(rf"[-+]?(?:\d+[.,]?\d*{_EXPONENT}|(?i:inf|infinity))", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r",\d{1,2}$|,\d{4}|\d{4},|^-?0,", re.MULTILINE)
_SMALL_WHOLE = re.compile(r"^-?[1-9]\d{0,2}$", re.MULTILINE)
_OTHER_MARK = {".": ",", ",": "."}
_CELLS_TO_JUDGE = 3000


class BadCell(Exception):
    """The cell at `index` is no number."""

    def __init__(self, index: int, cell: str, doubtful: bool = False) -> None:
        self.index, self.cell, self.doubtful = index, cell, doubtful

    def explain(self) -> str:
        if self.doubtful:
            seen = "," if "," in self.cell else "."
            return (
                f"{self.cell!r} may have a decimal mark or a thousands separator, and the other values do not settle "
                f"which. For thousands, give `decimal={_OTHER_MARK[seen]!r}`, and otherwise `decimal={seen!r}`."
            )
        return f"{self.cell[:60]!r} is not a number. Correct it or, if it marks a gap, name it with `na=`."

    def column_advice(self, title: str) -> str:
        return "" if self.doubtful else f" If the column is an annotation, give `drop_columns={title!r}`."


def _plain(cell: str) -> str:
    if not cell.isascii():
        # Not NFKC for all: that would turn 10 with a raised 3 into 103.
        cell = "".join(
            c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell
        )
        cell = cell.replace("\N{MINUS SIGN}", "-").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return cell.strip()


def is_number(cell: str) -> bool:
    return _ANY_NUMBER.fullmatch(_plain(cell)) is not None


class NumberReader:
    """Reads batches of cells. The first batch that has points or commas settles what they mean."""

    def __init__(
        self, separator: str = "\t", na: Any = None, mark: str | None = None, stated: bool = False
    ) -> None:
        """Where the user has `stated` the decimal `mark`, the other one separates thousands."""
        spellings = [str(gap).strip() for gap in (na if isinstance(na, list) else [] if na is None else [na])]
        self._gaps = NUMBER_GAPS | {spelling.lower() for spelling in spellings}
        self._gap_values = [float(s.replace(",", ".")) for s in spellings if _PLAIN_NUMBER.fullmatch(s)]
        self._separator = separator
        self._mark = mark
        self._grouped = stated
        self._unproven: str | None = None
        """A cell such as 1,234, whose comma passes for a decimal one until a plain 552 turns up."""
        self._had_plain = False
        self._spells_gaps = bool(spellings)
        """Arrow is slower when it must look for words, so it does not until one turns up."""

    @classmethod
    def of(cls, reading: ReadingOptions, separator: str = "\t") -> NumberReader:
        return cls(separator, reading.na, reading.decimal, stated=reading.decimal is not None)

    def is_gap(self, cell: str) -> bool:
        return cell.strip().lower() in self._gaps

    def is_text(self, cell: str) -> bool:
        return not (is_number(cell) or self.is_gap(cell))

    def mark_gaps(self, values: Floats) -> Floats:
        """Turn the numbers that stand for gaps into NaN."""
        return np.where(np.isin(values, self._gap_values), np.nan, values) if self._gap_values else values

    def read_cells(self, cells: Iterable[str]) -> Floats:
        return self.read("".join(cell.replace("\n", " ") + "\n" for cell in cells))

    def read_leniently(self, cells: list[str]) -> Floats:
        """Near enough to judge a column by. Words are gaps."""
        text = [_plain(cell) if is_number(cell) else "" for cell in cells]
        try:
            return copy(self).read_cells(text)
        except BadCell:
            return np.array([float(re.sub("[,. ']", "", cell) or "nan") for cell in text])

    def read(self, text: str, width: int = 1) -> Floats:
        """Read cells that each end with a line break, `width` to a row."""
        if not text:
            return np.empty(0)
        if self._mark is None and ("." in text or "," in text):
            self._settle_mark(text.split("\n")[:-1], width)
        elif self._unproven and _DECIMAL_COMMA.search(text):
            self._unproven = None
        elif self._unproven and (plain := _SMALL_WHOLE.search(text)):
            raise BadCell(text.count("\n", 0, plain.start()), self._unproven, doubtful=True)
        if self._mark is None and not self._had_plain:
            self._had_plain = _SMALL_WHOLE.search(text) is not None
        try:
            values = self._read_plain(text)
        except pa.ArrowInvalid:
            cells = text.split("\n")[:-1]
            self._grouped = self._grouped or any(map(self._proves_grouping, cells))
            values = np.array([self._read_one(index, cell) for index, cell in enumerate(cells)])
        return self.mark_gaps(values)

    def _read_plain(self, text: str) -> Floats:
        # As a single column, the cost does not depend on the table's width.
        lines = pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False)
        return np.asarray(self._parsed(text, lines, {"cell": pa.float64()})["cell"].to_numpy())

    def _parsed(self, text: str, form: Any, types: dict[str, Any]) -> Any:
        data, known = text.encode(), self._gaps if self._spells_gaps else {""}
        gaps = sorted({each for gap in known for each in (gap, gap.upper(), gap.title())})
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=list(types), use_threads=False, block_size=len(data) + 1
                ),
                form,
                pyarrow.csv.ConvertOptions(
                    column_types=types, null_values=gaps, decimal_point=self._mark or "."
                ),
            )
        except pa.ArrowInvalid:
            if self._spells_gaps:
                raise
            self._spells_gaps = True
            return self._parsed(text, form, types)

    def read_rows(self, text: str, width: int, numeric: Collection[int]) -> Any:
        """Regular rows as an Arrow table, or None if a cell, such as the first with a mark, needs a closer look."""
        if self._unproven or not (self._mark or self._had_plain):
            return None
        number = pa.float64() if self._mark else pa.int64()
        types = {str(j): number if j in numeric else pa.string() for j in range(width)}
        form = pyarrow.csv.ParseOptions(delimiter=self._separator, ignore_empty_lines=False)
        try:
            return self._parsed(text, form, types)
        except pa.ArrowInvalid:
            return None

    def _proves_grouping(self, cell: str) -> bool:
        other = _OTHER_MARK[self._mark or "."]
        return other in cell and cell.count(".") + cell.count(",") > 1

    def _read_one(self, index: int, cell: str) -> float:
        if self.is_gap(cell):
            return math.nan
        if not is_number(cell):
            raise BadCell(index, cell.strip())
        mark = self._mark or "."
        whole, _, fraction = _plain(cell).partition(mark)
        if _OTHER_MARK[mark] in whole and not (
            self._grouped and re.fullmatch(r"[-+]?[1-9]\d{0,2}(\D\d{3})+", whole)
        ):
            raise BadCell(index, cell.strip(), doubtful=True)
        try:
            return float(re.sub("[,. ']", "", whole) + ("." + fraction if fraction else ""))
        except ValueError:
            raise BadCell(index, cell.strip(), doubtful=True) from None

    def _settle_mark(self, cells: list[str], width: int) -> None:
        doubtful: list[int] = []
        for index, cell in enumerate(cells):
            if ("." not in cell and "," not in cell) or self.is_gap(cell) or not is_number(cell):
                continue
            if not _EITHER_WAY.fullmatch(_plain(cell)):
                last = cell[max(cell.rfind("."), cell.rfind(","))]
                self._mark = _OTHER_MARK[last] if cell.count(last) > 1 else last
                return
            doubtful.append(index)
            if len(doubtful) == _CELLS_TO_JUDGE and "." in cell:
                cells = cells[: index + _CELLS_TO_JUDGE]
                break
        if doubtful:
            self._settle_three_digits(cells, doubtful, width)

    def _settle_three_digits(self, cells: list[str], doubtful: list[int], width: int) -> None:
        """Every mark has three digits after it, as in 1,234."""
        first, marked = cells[doubtful[0]].strip(), {index % width for index in doubtful}
        plain = [
            (i, cell.strip()) for i, cell in enumerate(cells) if re.fullmatch(r" *-?[1-9][0-9]* *", cell)
        ]
        many = len(doubtful) >= 30
        # A writer that drops ".000" also drops the last zero of 1.230, which would have settled the matter.
        small = all(len(cell.lstrip("-")) < 4 for _, cell in plain)
        beside = self._had_plain or any(i % width in marked for i, _ in plain)
        like_thousands = small and (beside or len(plain) >= 0.1 * len(doubtful))
        if "," not in first:
            if like_thousands and (many or self._separator == ";"):
                raise BadCell(doubtful[0], first, doubtful=True)
            self._mark = "."
        elif like_thousands and (self._separator == "," or (many and self._separator != ";")):
            self._mark, self._grouped = ".", True
        elif not (plain or self._had_plain) and (many or self._separator == ";"):
            self._mark, self._unproven = ",", first
        elif self._separator == ";" and not small:
            self._mark = ","
        else:
            raise BadCell(doubtful[0], first, doubtful=True)


def is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 19


def rises(cells: list[str]) -> bool:
    return all(map(is_whole, cells)) and all(int(a) < int(b) for a, b in pairwise(cells))
