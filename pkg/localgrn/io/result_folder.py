"""A result's folder: its files appear together, and nothing else in it is touched."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike
from localgrn.io.files import whole_file

FILES = ("network.npz", "edges.tsv", "report.html", "run.json")


def _holds_result(folder: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return {"format_version", "input_checksum"} <= set(json.loads((folder / "run.json").read_bytes()))
    return False


def check_folder(path: PathLike, force: bool) -> None:
    """Refuse a place where saving would fail or destroy something."""
    folder = Path(path)
    nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.exists(place))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        cause = "is not writable" if nearest.is_dir() else "is a file"
        raise InputError(f"Cannot write to the folder {folder}, since {nearest} {cause}. Choose another.")
    present = [name for name in FILES if (folder / name).exists()]
    if present and not _holds_result(folder):
        raise InputError(
            f"{folder} holds {some(present)}, but no localgrn result. Move that away, or choose another folder."
        )
    if not force and set(present) > {"run.json"}:
        raise InputError(
            f"{folder} already holds a result. Choose another folder, or replace it with `force=True`."
        )


def write_folder(path: PathLike, writers: Mapping[str, Callable[[Path], object]], force: bool) -> None:
    from filelock import FileLock

    folder = Path(path)
    check_folder(folder, force)
    with ExitStack() as held, ExitStack() as renames:
        # The stack unwinds in reverse, so run.json, which marks the files as ours, takes its place first.
        for name in FILES:
            writers[name](renames.enter_context(whole_file(folder / name)))
        lock = folder / ".localgrn.lock"
        held.enter_context(FileLock(lock))
        held.callback(_unlink, lock)
        check_folder(folder, force)  # Another run may have finished here meanwhile.


def _unlink(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
