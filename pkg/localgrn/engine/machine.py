"""The cores and memory that this process may use."""

import functools
import os
from contextlib import suppress
from pathlib import Path

_CGROUP_MEMORY = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def _slurm(name: str) -> int | None:
    value = os.environ.get(name, "")
    return int(value) if value.isdecimal() and int(value) > 0 else None


def usable_cores() -> int:
    """The fewest that CPU affinity, the cgroup's quota and SLURM allow."""
    import joblib

    cores: int = joblib.cpu_count()
    return min(cores, _slurm("SLURM_CPUS_PER_TASK") or _slurm("SLURM_CPUS_ON_NODE") or cores)


@functools.cache
def _installed_memory() -> int:
    import psutil

    limits = [int(psutil.virtual_memory().total)]
    for path in _CGROUP_MEMORY:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)


def usable_memory() -> int:
    """In bytes: the least of the machine's memory, the cgroup's limit and SLURM's."""
    megabytes = _slurm("SLURM_MEM_PER_NODE")
    return min(_installed_memory(), megabytes << 20) if megabytes else _installed_memory()
