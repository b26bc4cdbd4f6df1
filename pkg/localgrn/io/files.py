"""The guard of every writer: files appear whole or not at all, and nothing of the user's is replaced.

Even `force` never replaces an input of the running call, a part of a result, or a file in an output folder that
localgrn did not write.
"""

import importlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike, as_path
from localgrn.io import ownership
from localgrn.io.scratch import clear_abandoned, scratch_beside

Writers = Mapping[str, Callable[[Path], object]]
"""What writes each file of a folder, given a path with the same ending."""
_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "compression.zstd"}
PACKED = f"(?:{'|'.join(map(re.escape, _COMPRESSORS))})?"
"""A pattern for the ending that packing adds, if any."""
_OPEN_FILES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_INPUTS: ContextVar[tuple[Path, ...]] = ContextVar("inputs", default=())


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within the block, the checks refuse these files, and those in these folders, as outputs."""
    token = _INPUTS.set((*_INPUTS.get(), *inputs))
    try:
        yield
    finally:
        _INPUTS.reset(token)


def _is_same(first: Path, second: Path) -> bool:
    with suppress(OSError, ValueError):
        return first.samefile(second)
    return False


def _is_stream(path: Path) -> bool:
    """It takes what is written, and has no content to lose."""
    return path.as_posix().startswith(_OPEN_FILES) or path.is_fifo() or path.is_char_device()


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Choose a writable place with free space."
        ) from error


def _refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write, such as {path / 'NAME'}.")


def _check_place(folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        cause = "is not writable" if nearest.is_dir() else "is a file"
        raise InputError(f"Cannot write to the folder {folder}, since {nearest} {cause}. Choose another.")


def parts_of_result(source: Path) -> list[Path]:
    """What to protect for a call that reads `source`, which may be a result's folder."""
    if not source.is_dir():
        return [source]
    return [source / name for name in ownership.RESULT_FILES if name != ownership.REPORT]


def _refuse_input(path: Path, cure: str) -> None:
    if any(_is_same(path, source) for source in _INPUTS.get()):
        raise InputError(f"{path} is an input, and an input is never replaced. {cure}")


def _refuse_in_input_folder(path: Path) -> None:
    for source in filter(Path.is_dir, _INPUTS.get()):
        if any(_is_same(path, Path(folder, name)) for folder, _, names in os.walk(source) for name in names):
            raise InputError(
                f"{path} is in the input folder {source}, and an input is never replaced. Choose another name."
            )


def _refuse_part_of_result(path: Path, is_report: bool) -> None:
    parts = [part for place in {path.parent, path.resolve().parent} for part in ownership.result_files(place)]
    parts = [part for part in parts if not (is_report and part.name == ownership.REPORT)]
    if any(_is_same(path, part) for part in parts) or ownership.is_network_file(path):
        raise InputError(f"{path} is a part of a saved result, which would be lost. Choose another name.")


def check_file(path: PathLike, force: bool, *, is_report: bool = False) -> None:
    """Refuse a file that the user named, if writing it would fail or lose something."""
    path = as_path(path)
    with _explaining_failure(path):
        _refuse_folder(path)
        if path.is_file():
            _refuse_input(path, "Choose another name.")
            _refuse_in_input_folder(path)
            _refuse_part_of_result(path, is_report)
        if _is_stream(path):
            return
        _check_place(path.resolve().parent if path.is_symlink() else path.parent)
        if path.exists() and not force:
            raise InputError(f"{path} already exists. Choose another name, or give `force=True`.")


def _present(folder: Path, names: Iterable[str]) -> list[str]:
    with _explaining_failure(folder):
        _check_place(folder)
        present = [name for name in names if (folder / name).exists()]
        for name in present:
            _refuse_input(folder / name, "Choose another folder.")
        return present


def _refuse_strangers(folder: Path, names: list[str]) -> None:
    if names:
        raise InputError(
            f"{folder} holds {some(names)}, which localgrn did not write, or which changed since. "
            "Move that away, or choose another folder."
        )


def check_files(folder: PathLike, names: Iterable[str], force: bool) -> None:
    """Refuse an output folder, if writing these names in it would fail or lose something."""
    folder = as_path(folder)
    if present := _present(folder, names):
        ours = ownership.written_by_us(folder, present)
        _refuse_strangers(folder, [name for name in present if name not in ours])
        if not force:
            raise InputError(
                f"{folder} already holds {some(present)}. Choose another folder, or give `force=True`."
            )


def check_own_report(path: Path) -> None:
    """For a page whose name the user did not give."""
    if path.exists() and not ownership.is_report(path):
        _refuse_strangers(path.parent, [path.name])


def check_result_folder(path: PathLike, force: bool) -> None:
    """Refuse a place where saving a result would fail or lose something."""
    folder = as_path(path)
    present = _present(folder, ownership.RESULT_FILES)
    if present and not ownership.holds_result(folder):
        raise InputError(
            f"{folder} holds {some(present)}, but no localgrn result. Move that away, or choose another folder."
        )
    ours = ownership.result_files(folder)
    _refuse_strangers(folder, [name for name in present if folder / name not in ours])
    if not force and set(present) > {"run.json"}:
        raise InputError(
            f"{folder} already holds a result. Choose another folder, or replace it with `force=True`."
        )


@contextmanager
def whole_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same ending, whose content goes to `path` if the block succeeds.

    A link, a pipe or a device is written through.
    """
    path = as_path(path)
    with _explaining_failure(path):
        _refuse_folder(path)
        if _is_stream(path) or path.is_block_device():
            with tempfile.TemporaryDirectory() as folder:
                yield (scratch := Path(folder, path.name))
                with scratch.open("rb") as content, path.open("ab") as stream:
                    shutil.copyfileobj(content, stream)
            return
        final = path.resolve()
        final.parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned(final.parent)
        scratch = scratch_beside(final.with_name(path.name))
        try:
            yield scratch
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)


def ending_of(path: PathLike) -> str:
    """The ending that names a file's format, such as .csv for adj.CSV.gz."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSORS else name.suffix


@contextmanager
def whole_stream(path: PathLike) -> Iterator[BinaryIO]:
    """`whole_file`, opened, and compressed if its name says so."""
    with whole_file(path) as scratch, scratch.open("wb") as file:
        if (compressor := _COMPRESSORS.get(Path(path).suffix.lower())) is None:
            yield file
            return
        module = importlib.import_module(compressor)
        # With no name or time in it, the same content gives the same bytes.
        stream = module.GzipFile("", "wb", 6, file, 0) if compressor == "gzip" else module.open(file, "wb")
        with stream:
            yield stream


def write_files(folder: PathLike, writers: Writers, force: bool, outdated: Iterable[str] = ()) -> None:
    """Write an output folder's files together, and remove the `outdated` ones that are still ours."""
    folder = as_path(folder)
    check_files(folder, writers, force)
    removable = ownership.written_by_us(folder, set(outdated) - writers.keys())
    with ExitStack() as renames:
        ledger = ownership.read_ledger(folder)
        ledger |= {name: [ownership.checksum(folder / name)] for name in ownership.unlisted_files(folder)}
        for name, write in writers.items():
            write(scratch := renames.enter_context(whole_file(folder / name)))
            # The ledger goes first and knows both contents, so a run that is killed leaves only files of ours.
            replaced = [ownership.checksum(folder / name)] if (folder / name).exists() else []
            ledger[name] = sorted({ownership.checksum(scratch), *replaced})
        with whole_file(folder / ownership.LEDGER) as scratch:
            scratch.write_text(json.dumps(ledger, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    for name in removable:
        if not any(_is_same(folder / name, folder / new) for new in writers):  # Letter case may not count.
            (folder / name).unlink()
