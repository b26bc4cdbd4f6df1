"""Writing files that appear whole or not at all, and never replace others by accident."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` if the block succeeds."""
    final = Path(path)
    scratch = final.with_name(f".part-{uuid.uuid4().hex[:12]}-{final.name}")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {final}: {error.strerror or error}. Choose a writable place with free space."
        ) from error


def refuse_to_replace(folder: PathLike, names: Iterable[str], force: bool) -> None:
    present = [name for name in names if (Path(folder) / name).exists()]
    if present and not force:
        raise InputError(
            f"{folder} already holds {some(present)}. Choose another folder, or give `force=True`."
        )


def refuse_to_replace_file(path: PathLike, force: bool) -> None:
    refuse_to_replace(Path(path).parent, [Path(path).name], force)


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)
