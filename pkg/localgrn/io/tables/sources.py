"""Opening a file by its content, whatever its name, and giving its lines."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Self

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike, as_path
from localgrn.io.tables.workbook import workbook_lines


@contextmanager
def _open_zstd(raw: Any) -> Iterator[Any]:
    try:  # Python is often built without it.
        from compression import zstd
    except ImportError as error:
        raise InputError(f"{raw.name} is packed with zstd, which this Python lacks. Unpack it.") from error
    try:
        with zstd.open(raw) as stream:
            yield stream
    except zstd.ZstdError as error:
        raise OSError(error) from error


_PACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd": _open_zstd,
}
_KINDS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1\x15": "parquet",
    rb"\x89HDF\r\n": "HDF5",
    rb"%%MatrixMarket": "Matrix Market",
}
_TEXTS = ("text", "Matrix Market")
_REFUSED = {
    rb"X\n\x00|RD[XA][23]\n": "an R data file. Write the table from R with write.csv, or use the R package",
    rb"(?i)\s*<(!doctype html|html|\?xml)": "a web page or XML, not a table. Check the download",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Fetch it with git lfs pull",
    rb"%PDF-": "a PDF. Save the table as TSV, CSV or xlsx",
    rb"(?s).{257}ustar[ \0][ 0]": "a tar archive. Unpack it and give the table inside",
}
_BYTES_TO_JUDGE = 1 << 24
_PARTS_OF_CHARACTERS = bytes(range(0x80, 0x100))
_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 14, 1 << 23
_ENOUGH_TO_PROJECT = 32_000_000
_MOST_BLANK_LINES = 2_000_000


class Lines:
    """A text's lines, one by one. They come in blocks, of which a fast reader may take whole ones."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks, self._waiting = iter(blocks), deque[str]()
        self.number = 0
        """That of the last line given."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if not self._waiting:
            self._waiting.extend(next(self._blocks).split("\n"))
        self.number += 1
        return self._waiting.popleft()

    def offer_blocks(self, take: Callable[[str], int]) -> None:
        """Between two blocks, hand them to `take`, which gives the number of lines, until it declines one with 0."""
        while not self._waiting and (block := next(self._blocks, None)) is not None:
            if not (count := take(block)):
                self._waiting.extend(block.split("\n"))
            self.number += count


@dataclass
class Source:
    """An open file. `kind` is text, Matrix Market, workbook, parquet or HDF5; the first three have lines."""

    name: str
    kind: str
    stream: Any
    """Of characters if the file is text, and otherwise of bytes."""
    lines: Lines
    notes: list[str]
    share_read: Callable[[], float]


@contextmanager
def open_source(
    path: PathLike,
    *,
    sheet: str | int | None = None,
    most_bytes: int = limits.MOST_SMALL_BYTES,
    longest_line: int = limits.MOST_LINE_CHARACTERS,
) -> Iterator[Source]:
    """Open a file for one pass, so that pipes work. Faults of reading become InputError."""
    name = str(path)
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(as_path(path).open("rb"))
            size = os.fstat(raw.fileno()).st_size
            limits.check_bytes(name, size, most_bytes)
            unpack = _by_content(raw, _PACKERS)
            stream = stack.enter_context(unpack(raw)) if unpack else raw
            if refused := _by_content(stream, _REFUSED):
                raise InputError(f"{name} is {refused}.")
            kind = _by_content(stream, _KINDS) or "text"
            if kind not in _TEXTS and (unpack or not raw.seekable()):
                raise InputError(f"{name} is a packed or piped {kind} file. Unpack it to a file first.")
            if sheet is not None and kind != "workbook":
                raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out `sheet=`.")

            def share_read() -> float:
                return max(raw.tell(), 1) / size if kind == "text" and size and raw.seekable() else 1.0

            notes: list[str] = []
            if kind == "workbook":
                blocks = workbook_lines(stream, name, sheet, notes)
            elif kind in _TEXTS:
                stream = stack.enter_context(_decoded(stream))
                blocks = _text_blocks(stream, name, most_bytes, share_read, longest_line)
            else:
                blocks = iter(())
            yield Source(name, kind, stream, Lines(blocks), notes, share_read)
    except UnicodeDecodeError as error:
        before = error.object[max(error.start - 30, 0) : error.start].decode("ascii", "ignore")
        place = f"after {before!r}" if before else "at its start"
        raise InputError(
            f"{name} is not UTF-8 text: it has the byte 0x{error.object[error.start]:02x} {place}. "
            "Save it as UTF-8 (in Excel, as 'CSV UTF-8' or xlsx)."
        ) from error
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"There is no file {name}. Check the name and the folder.") from error
    except IsADirectoryError as error:
        raise InputError(f"{name} is a folder. Give the file that holds the table.") from error
    except PermissionError as error:
        raise InputError(f"{name} may not be read. Check its permissions.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{name} is damaged or cut short ({error}). Copy or download it again.") from error
    except MemoryError as error:
        raise InputError(f"{name} does not fit in this machine's memory. Take a subset first.") from error


def _by_content(stream: Any, choices: dict[bytes, Any]) -> Any:
    start = stream.peek(512)[:512]
    return next((choice for magic, choice in choices.items() if re.match(magic, start)), None)


def _decoded(stream: Any) -> io.TextIOWrapper:
    buffered = io.BufferedReader(stream, _BYTES_TO_JUDGE)
    start, encoding = buffered.peek().rstrip(_PARTS_OF_CHARACTERS), "utf-8"
    if not start.isascii():  # The import would add a tenth to a short command.
        from ftfy import guess_bytes

        encoding = guess_bytes(start)[1]
    return io.TextIOWrapper(buffered, "utf-8-sig" if encoding.startswith("utf-8") else encoding)


def _text_blocks(
    text: io.TextIOBase, name: str, most: int, share_read: Callable[[], float], longest: int
) -> Iterator[str]:
    size = blanks = 0
    next_check = min(_ENOUGH_TO_PROJECT, most)
    while block := text.read(min(max(size, _FIRST_BLOCK), _LARGEST_BLOCK)):
        rest = text.readline(longest)
        block += rest
        size += len(block)
        blanks += block.count("\n") * block.isspace()
        if len(rest) >= longest or blanks > _MOST_BLANK_LINES:
            raise InputError(
                f"{name} is past the limit of {longest:,} characters a line or "
                f"{_MOST_BLANK_LINES:,} blank lines. Check that it is a table."
            )
        if size > next_check:
            # The share of the packed file that gave this much text foretells the whole.
            limits.check_bytes(name, size / min(share_read(), 1.0), most)
            next_check += _ENOUGH_TO_PROJECT
        yield block.removesuffix("\n")


@contextmanager
def open_text(path: PathLike) -> Iterator[Iterator[str]]:
    """Give the lines with their ends, as the format libraries expect. One may hold a whole chromosome."""
    with open_source(path, most_bytes=limits.MOST_BYTES, longest_line=limits.MOST_SMALL_BYTES) as source:
        yield (line + "\n" for line in source.lines)
