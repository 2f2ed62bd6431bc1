import os

import pytest

from crfseg.support import machine

MB = 1 << 20


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Lays out the files that Linux shows to a process on a host of 64 cores."""

    def lay_out(cgroup, mounts, files):
        mountinfo = "".join(
            f"37 36 0:33 {root} {tmp_path / place} rw shared:9 - {system} cgroup {options}\n"
            for root, place, system, options in mounts
        )
        for name, content in (files | {"cgroup": cgroup, "mountinfo": mountinfo}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}")

    monkeypatch.setattr(machine, "_PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    machine._core_quotas.cache_clear()
    yield lay_out
    machine._core_quotas.cache_clear()


def test_the_tightest_of_nested_v2_groups_holds(groups):
    files = {
        "v2/slurm/cpu.max": "250000 100000\n",
        "v2/slurm/memory.max": "max\n",
        "v2/slurm/job/cpu.max": "max 100000\n",
        "v2/slurm/job/memory.max": 100 * MB,
        "v2/slurm/job/memory.current": 70 * MB,
        "v2/slurm/job/memory.stat": f"anon {50 * MB}\nactive_file {MB}\ninactive_file {19 * MB}\n",
        "v2/other/cpu.max": "100000 100000\n",
    }
    groups("0::/slurm/job\n", [("/", "v2", "cgroup2", "rw")], files)
    assert machine.usable_cores() == 3
    assert machine.available_memory() == 50 * MB


def test_a_v1_container_sees_its_own_group_at_the_top(groups):
    mounts = [
        ("/docker/1f", "cpu", "cgroup", "rw,cpu,cpuacct"),
        ("/docker/1f", "memory", "cgroup", "rw,memory"),
    ]
    files = {
        "cpu/cpu.cfs_quota_us": 50000,
        "cpu/cpu.cfs_period_us": 100000,
        "memory/memory.limit_in_bytes": 64 * MB,
        "memory/memory.usage_in_bytes": 24 * MB,
        "memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {4 * MB}\n",
    }
    groups("4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n0::/\n", mounts, files)
    assert machine.usable_cores() == 1
    assert machine.available_memory() == 44 * MB


def test_without_a_quota_the_affinity_counts(groups):
    files = {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}
    groups("1:cpu:/\n", [("/", "cpu", "cgroup", "rw,cpu")], files)
    assert machine.usable_cores() == 64
