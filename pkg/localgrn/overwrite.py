"""Keeping earlier output from being replaced by accident."""

from collections.abc import Iterable
from pathlib import Path

from localgrn.errors import InputError, some
from localgrn.files import PathLike


def refuse_to_replace(folder: PathLike, names: Iterable[str], force: bool) -> None:
    present = [name for name in names if (Path(folder) / name).exists()]
    if present and not force:
        raise InputError(f"{folder} already holds {some(present)}. Choose another folder, or give --force.")


def refuse_to_replace_file(path: PathLike, force: bool) -> None:
    refuse_to_replace(Path(path).parent, [Path(path).name], force)
