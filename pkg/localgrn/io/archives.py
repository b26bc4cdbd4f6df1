"""Opening a NumPy archive that may be damaged."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

DAMAGE = (ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
"""What reading a damaged archive may raise, besides OSError."""


@contextmanager
def checked_archive(path: Path) -> Iterator[Any]:
    # NumPy trusts an array's header before the checksum is reached, and never reaches it if the shape has shrunk.
    with path.open("rb") as file:
        with zipfile.ZipFile(file) as archive:
            if (damaged := archive.testzip()) is not None:
                raise zipfile.BadZipFile(damaged)
        with np.lib.npyio.NpzFile(file) as stored:
            yield stored
