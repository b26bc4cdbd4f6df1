"""Lines of the annotation formats that are not tables: OBO, GAF, GMT, GFF3 and FASTA."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from localgrn.errors import InputError
from localgrn.files import PathLike

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


@contextmanager
def open_text(path: PathLike) -> Iterator[TextIO]:
    try:
        with OPENERS.get(Path(path).suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as stream:
            yield stream
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not UTF-8 text. Save it as UTF-8; a compressed file must end in .gz, .xz or .bz2."
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot read {path}: {cause}. Check the name, and that the file is whole."
        ) from error
