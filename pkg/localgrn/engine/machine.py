"""The cores and memory that this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")


def _slurm(name: str) -> int | None:
    value = os.environ.get(name, "")
    return int(value) if value.isdecimal() and int(value) > 0 else None


def _cgroups(controller: str) -> Iterator[Path]:
    """This process's own groups and all above them, in both versions of the cgroup file system."""
    lines = ["0::/", f"0:{controller}:/"]
    with suppress(OSError):
        lines += OWN_CGROUPS.read_text().splitlines()
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if not controllers or controller in controllers.split(","):
            root, group = CGROUPS / controller if controllers else CGROUPS, PurePosixPath(name.lstrip("/"))
            yield from (root / each for each in (group, *group.parents))


def _numbers(*paths: Path) -> list[int]:
    """Empty where the files are absent or set no limit."""
    with suppress(OSError, ValueError):
        numbers = [int(word) for path in paths for word in path.read_text().split()]
        return numbers if min(numbers) > 0 else []
    return []


def usable_cores() -> int:
    """The fewest that CPU affinity, the cgroups' quotas and SLURM allow."""
    limits = [os.process_cpu_count() or 1]
    for group in set(_cgroups("cpu")):
        quota = _numbers(group / "cpu.max") or _numbers(
            group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"
        )
        limits += [math.ceil(quota[0] / quota[1])] if quota else []
    return min(*limits, _slurm("SLURM_CPUS_PER_TASK") or _slurm("SLURM_CPUS_ON_NODE") or limits[0])


def usable_memory() -> int:
    """In bytes: the least of the machine's memory and the limits of the cgroups, SLURM and ulimit."""
    import psutil

    limits = [int(psutil.virtual_memory().total)]
    for group in set(_cgroups("memory")):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    cores = _slurm("SLURM_CPUS_ON_NODE") or _slurm("SLURM_CPUS_PER_TASK") or 1
    if megabytes := _slurm("SLURM_MEM_PER_NODE") or (_slurm("SLURM_MEM_PER_CPU") or 0) * cores:
        limits.append(megabytes << 20)
    if sys.platform == "linux":  # Other systems do not enforce these.
        import resource

        used = psutil.Process().memory_info()
        for kind, mapped in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                # What the libraries have mapped but not touched counts against it too.
                limits.append(max(0, limit - max(0, mapped - used.rss)))
    return min(limits)
