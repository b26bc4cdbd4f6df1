"""Saves finished blocks, so that an interrupted run goes on where it stopped.

A file holds one range of units and never changes. Its name carries a fingerprint of the input, the parameters
and the version, so runs that share a folder can at worst write the same file twice, and need no lock.
"""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from localgrn.core.arrays import Array
from localgrn.core.options import PathLike
from localgrn.core.pairs import Pairs
from localgrn.core.result import Splits
from localgrn.engine.job import Work
from localgrn.io.archives import DAMAGE, checked_archive
from localgrn.io.files import whole_file
from localgrn.methods.base import Bins, Scores

SAVE_EVERY = 2.0
_NAME = re.compile(r"(?P<scratch>\.part-\w+-)?blocks-(?P<run>[0-9a-f]{24})-(?P<work>[a-z]+)-(\d+)-(\d+)\.npz")


def _files(folder: Path) -> list[re.Match[str]]:
    names = (path.name for path in folder.iterdir()) if folder.is_dir() else ()
    return [match for match in map(_NAME.fullmatch, names) if match]


def discard(folder: Path) -> None:
    """Remove the saved blocks, and the folder if nothing else is in it."""
    with suppress(OSError):
        for match in _files(folder):
            (folder / match.string).unlink(missing_ok=True)
        folder.rmdir()


class Checkpoint:
    def __init__(self, folder: PathLike, fingerprint: str) -> None:
        self._folder, self._fingerprint = Path(folder), fingerprint[:24]
        files = [match for match in _files(self._folder) if not match["scratch"]]
        self._saved = {(m["work"], int(m[4])): int(m[5]) for m in files if m["run"] == self._fingerprint}
        self.resumes, self.has_others = bool(self._saved), len(files) > 0 and not self._saved
        self._pending: list[Scores] = []
        self._range = ("", 0, 0)
        self._started = self._last_save = time.monotonic()

    def _path(self, work: str, start: int, stop: int) -> Path:
        return self._folder / f"blocks-{self._fingerprint}-{work}-{start}-{stop}.npz"

    def next_start(self, work: str, after: int, stop: int) -> int:
        """Where the next saved range begins, or `stop`."""
        return min(
            (start for name, start in self._saved if name == work and after < start < stop), default=stop
        )

    def load(self, work: Work, start: int, limit: int) -> tuple[Scores, int] | None:
        """The saved range that begins at `start`, and its end. None if it is absent or damaged."""
        stop = self._saved.get((work.name, start), limit + 1)
        if stop > limit:
            return None
        tables: dict[str, dict[str, Array]] = {}
        try:
            with checked_archive(self._path(work.name, start, stop)) as saved:
                for name in saved["names"]:  # The zip format checks each member's CRC, but not its own index.
                    part, column = name.split(".")
                    tables.setdefault(part, {})[column] = saved[name]
        except (OSError, *DAMAGE):
            return None
        types: dict[str, Any] = {
            "pairs": Pairs,
            "histogram": Bins,
            "splits": Splits,
            "details": work.details_type,
        }
        return Scores(**{part: types[part].from_columns(columns) for part, columns in tables.items()}), stop

    def add(self, work: str, start: int, stop: int, scores: Scores) -> None:
        self._range = (work, self._range[1] if self._pending else start, stop)
        self._pending.append(scores)
        if time.monotonic() - self._last_save >= SAVE_EVERY:
            self.flush()

    def flush(self) -> None:
        """Save what is pending, unless the run is still too short to be worth it."""
        pending, self._pending = self._pending, []
        if not pending or time.monotonic() - self._started < SAVE_EVERY:
            return
        tables = Scores.join(pending).tables().items()
        arrays: dict[str, Any] = {
            f"{part}.{name}": column for part, table in tables for name, column in table.columns().items()
        }
        with whole_file(self._path(*self._range)) as scratch:
            np.savez(scratch, names=list(arrays), **arrays)
        self._last_save = time.monotonic()
