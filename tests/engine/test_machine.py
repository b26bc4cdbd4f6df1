"""The limits of a job, on made-up cgroups, and what the kernels need of numba."""

import sys
from types import SimpleNamespace

import numba
import numpy as np
import pytest

import localgrn as lg
from localgrn.engine import machine, threads
from localgrn.kernels import jit

MB = 1 << 20


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    for name in ("MEM_PER_NODE", "MEM_PER_CPU", "CPUS_PER_TASK", "CPUS_ON_NODE"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


@pytest.mark.parametrize(
    "files",
    [
        {
            "own": "0::/slurm/job/step",
            "slurm/job/step/memory.max": "max",
            "slurm/job/step/cpu.max": "max 100000",
            "slurm/job/memory.max": 300 * MB,
            "slurm/job/cpu.max": "250000 100000",
            "slurm/other/memory.max": MB,
        },
        {
            "own": "5:memory:/job\n4:cpu,cpuacct:/job\n1:name=systemd:/other",
            "memory/job/memory.limit_in_bytes": 300 * MB,
            "cpu/job/cpu.cfs_quota_us": 300000,
            "cpu/job/cpu.cfs_period_us": 100000,
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
        },
        {"memory.max": 300 * MB, "cpu.max": "300000 100000"},
    ],
)
def test_the_jobs_own_cgroup_and_those_above_it_count(cgroups, files):
    cgroups(files)
    assert (machine.usable_memory(), machine.usable_cores()) == (300 * MB, 3)


def test_slurms_memory_for_each_core_counts(cgroups, monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "50")
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4")
    with pytest.raises(lg.InputError, match="there is 200 MB"):
        lg.dbomm(lg.simulate(10, 20).expression, progress=False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_ulimit_counts_less_what_is_mapped_already(cgroups, monkeypatch):
    import resource

    used = SimpleNamespace(vms=700 * MB, data=300 * MB, rss=200 * MB)
    monkeypatch.setattr("psutil.Process.memory_info", lambda _: used)
    none = resource.RLIM_INFINITY
    monkeypatch.setattr(
        resource, "getrlimit", lambda kind: (900 * MB if kind == resource.RLIMIT_AS else none, none)
    )
    assert machine.usable_memory() == 400 * MB


def test_later_verbs_keep_to_the_threads_that_they_or_the_run_were_given(monkeypatch, tmp_path):
    monkeypatch.setattr(threads, "usable_cores", lambda: pytest.fail("Every core was taken."))
    made = lg.simulate(20, 120, conditional=0.5)
    options = {"samples": made.samples, "threads": 1, "progress": False}
    network = lg.dbomm(made.expression, **options)
    network.save(tmp_path / "out")
    lg.rewiring(made.expression, by="treatment", **options).save(tmp_path / "rewired")
    loaded, sheet = lg.load(tmp_path / "out"), made.samples[["treatment"]]
    assert loaded.cut(fdr=0.5, threads=1).edges.equals(network.cut(fdr=0.5).edges)
    assert loaded.conditions(threads=1).equals(network.conditions())
    assert loaded.explain(*loaded.edges.iloc[0, :2], sheet, threads=1).is_edge
    loaded.report(tmp_path / "page.html", sheet, threads=1)
    assert len(lg.load(tmp_path / "rewired").rewired_regulators(threads=1))


def test_numba_honours_the_private_options_of_the_kernels():
    def first(values):
        rest = values[1:]
        return rest[0]

    ours, usual = numba.njit(**jit._OPTIONS)(first), numba.njit(first)
    assert ours(np.arange(3.0)) == usual(np.arange(3.0)) == 1
    for mark in ("NRT_decref", "@cfunc."):
        assert [mark in each.inspect_llvm(each.signatures[0]) for each in (ours, usual)] == [False, True]
