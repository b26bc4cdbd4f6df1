"""Side tables that come through a pipe, as with <(cat tfs.txt), and so can be read only once."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from localgrn.io.files import is_path


class _Copy(os.PathLike[str]):
    """Messages show the pipe's own name."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name

    def __fspath__(self) -> str:
        return str(self._path)

    def __str__(self) -> str:
        return self._name


@contextmanager
def rereadable(source: Any) -> Iterator[Any]:
    """A pipe's content as a file. Anything else stays as it is."""
    if not (is_path(source) and Path(source).is_fifo()):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        with Path(source).open("rb") as pipe, (copy := Path(folder, Path(source).name)).open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield _Copy(copy, str(source))
