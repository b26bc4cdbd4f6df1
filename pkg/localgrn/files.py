"""Writing files that appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from localgrn.errors import InputError

PathLike = str | os.PathLike[str]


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
