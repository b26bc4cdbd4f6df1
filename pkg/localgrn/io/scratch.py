"""The files that are being written: their names, and clearing away those that a killed run left."""

import os
import platform
import re
import time
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

ABANDONED_AFTER = 86_400
"""Seconds without a change. Nothing else tells that a writer on another machine is gone."""
_LONGEST_ENDING = 200
"""Bytes, so that the whole name stays within the 255 that file systems allow."""
_NAME = re.compile(r"\.part-[0-9a-f]{12}(?:_(?P<machine>[0-9a-f]{8})_(?P<process>\d{1,10}))?-.+", re.DOTALL)


def _machine() -> str:
    """Containers may share a host's name, yet number their processes apart."""
    name = platform.node() + os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return f"{zlib.crc32(os.fsencode(name)):08x}"


def scratch_beside(final: Path) -> Path:
    """A new path with the same ending, whose name says who writes it."""
    writer = f"{uuid.uuid4().hex[:12]}_{_machine()}_{os.getpid()}"
    ending = os.fsencode(final.name)[-_LONGEST_ENDING:].decode(errors="ignore")
    return final.with_name(f".part-{writer}-{ending}")


def _is_abandoned(path: Path, machine: str | None, process: str | None) -> bool:
    if process is None or time.time() - path.stat().st_mtime > ABANDONED_AFTER:
        return True
    if machine != _machine() or int(process) == os.getpid():
        return False
    import psutil

    return not psutil.pid_exists(int(process))


def clear_abandoned(folder: Path) -> None:
    for path in folder.glob(".part-*"):
        with suppress(OSError):
            if (named := _NAME.fullmatch(path.name)) and _is_abandoned(path, *named.groups()):
                path.unlink()
