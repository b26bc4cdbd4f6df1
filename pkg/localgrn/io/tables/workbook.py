"""A worksheet as tab-separated lines, so that workbooks and text files are read by the same rules."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from localgrn.core import limits
from localgrn.core.errors import InputError, some


def workbook_lines(stream: BinaryIO, name: str, sheet: str | int | None, notes: list[str]) -> Iterator[str]:
    """Give the rows of `sheet`: a name, or a number from 1. A hidden sheet is read only by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_archive(stream, name)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            shown = {each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible}
            names = [title for title in book.sheet_names if title in shown or title == sheet]
            sheets = (
                book.get_sheet_by_name(title, load_merged_cells=False)
                for title in _wanted(names, sheet, name)
            )
            chosen = next((found for found in sheets if found.height), None)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as xlsx.") from error
    if chosen is None:
        return
    if sheet is None and len(names) > 1:
        others = some(title for title in names if title != chosen.name)
        notes.append(f"Read the sheet {chosen.name}. Choose another ({others}) with `sheet=`.")
    for row in chosen.iter_rows():
        yield "\t".join(map(_as_text, row))


def _wanted(names: list[str], sheet: str | int | None, name: str) -> list[str]:
    if sheet is None:
        return names
    by_number = {str(number): title for number, title in enumerate(names, 1)}
    title = sheet if sheet in names else by_number.get(str(sheet))
    if title is None:
        raise InputError(f"{name} has no sheet {sheet!r}. Set `sheet=` to one of: {some(names, 20)}.")
    return [str(title)]


def _check_archive(stream: BinaryIO, name: str) -> None:
    if stream.read(2) != b"PK":
        return
    with zipfile.ZipFile(stream) as archive:
        members = archive.namelist()
        if not any(member.startswith("xl/") or member == "content.xml" for member in members):
            raise InputError(f"{name} is a zip archive of {some(members)}. Unpack it and give the table.")
        limits.check_bytes(
            name, sum(member.file_size for member in archive.infolist()), limits.MOST_SMALL_BYTES
        )
        for member in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                with archive.open(member) as sheet:
                    _check_extent(sheet.read(4096), name)


def _check_extent(start: bytes, name: str) -> None:
    """The library allocates the whole rectangle, which one stray cell can make huge."""
    if extent := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', start):
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(extent[1])))
        if columns * int(extent[2]) > limits.MOST_WORKBOOK_CELLS:
            raise InputError(
                f"{name} has a sheet that reaches cell {(extent[1] + extent[2]).decode()}, past the limit of "
                f"{limits.MOST_WORKBOOK_CELLS:,} cells. Delete stray cells, or save the table as TSV."
            )


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.date):
        return cell.isoformat().removesuffix("T00:00:00")
    text = str(cell)
    return '"' + text.replace('"', '""') + '"' if re.search('["\t\r\n]', text) else text
