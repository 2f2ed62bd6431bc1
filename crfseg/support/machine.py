"""How many cores and how much memory a job can count on."""

import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PROCESS = Path("/proc/self")


def usable_cores() -> int:
    """The cores that the process may run on, or fewer under a container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min([len(affinity(0)) if affinity else os.cpu_count() or 1, *_core_quotas()])


def available_memory() -> int:
    """The bytes that the system has free, or fewer under a container's or the shell's limit."""
    import psutil

    room = [psutil.virtual_memory().available]
    for group in _control_groups("memory"):
        if limit := _numbers(group, "memory.max", "memory.limit_in_bytes"):
            used = sum(_numbers(group, "memory.current", "memory.usage_in_bytes"))
            room.append(limit[0] - used + _cached_files(group))
    process = psutil.Process()
    if hasattr(psutil, "RLIMIT_AS") and (space := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(space - process.memory_info().vms)
    return max(0, min(room))


@cache  # every batch asks
def _core_quotas() -> list[int]:
    times = (
        _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        for group in _control_groups("cpu")
    )
    # With no quota, which reads "max" or -1, only the period is left.
    return [math.ceil(each[0] / each[1]) for each in times if len(each) == 2]


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of the process's Linux control groups, v1 and v2, and of all above them."""
    own = {}
    for line in _read(_PROCESS / "cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(",") or not controllers:
            own["cgroup" if controllers else "cgroup2"] = Path(path)
    for line in _read(_PROCESS / "mountinfo").splitlines():
        _, _, _, root, place, *_, system, _, options = line.split(" ")
        if system in own and (system == "cgroup2" or controller in options.split(",")):
            # A container may see only its own group, mounted as the top one.
            inner = own[system].relative_to(root) if own[system].is_relative_to(root) else Path()
            yield from (place / group for group in (inner, *inner.parents))


def _cached_files(group: Path) -> int:
    """The bytes of cached files, which count as used but are given up on demand."""
    figures = dict(line.split() for line in _read(group / "memory.stat").splitlines())
    names = ("active_file", "inactive_file")
    return sum(int(figures.get(f"total_{name}", figures.get(name, 0))) for name in names)


def _numbers(group: Path, *names: str) -> list[int]:
    return [int(word) for name in names for word in _read(group / name).split() if word.isdigit()]


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
