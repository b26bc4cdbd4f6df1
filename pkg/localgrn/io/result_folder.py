"""A result's folder: its files appear together, and nothing else in it is touched."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from localgrn.core.options import PathLike, as_path
from localgrn.io.files import Writers, check_result_folder, whole_file
from localgrn.io.ownership import RESULT_FILES

LOCK_SECONDS = 10


def write_folder(path: PathLike, writers: Writers, force: bool) -> None:
    folder = as_path(path)
    check_result_folder(folder, force)
    with ExitStack() as held, ExitStack() as renames:
        # The stack unwinds in reverse, so run.json, which marks the files as ours, takes its place first.
        for name in RESULT_FILES:
            writers[name](renames.enter_context(whole_file(folder / name)))
        held.enter_context(_locked(folder / ".localgrn.lock"))
        check_result_folder(folder, force)  # Another run may have finished here meanwhile.


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock only keeps apart runs that end at the same moment, so a result is saved without it too."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError), warnings.catch_warnings(action="ignore"):
            held.enter_context(FileLock(path, timeout=LOCK_SECONDS))
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
