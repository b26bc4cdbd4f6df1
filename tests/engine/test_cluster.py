"""A real scheduler and two worker processes, on loopback."""

import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pandas as pd
import pytest

import localgrn as lg
from made_up import related

distributed = pytest.importorskip("distributed")
clusters = pytest.importorskip("localgrn.engine.cluster")
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    address, folder = free_address(), tmp_path_factory.mktemp("dask")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *local]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", address.rpartition(":")[2])
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(distributed.Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, workers, lambda: start("worker", address, "--nthreads", "1", "--no-nanny")


@pytest.mark.parametrize("method", [lg.dbomm, lg.regnet, lg.infer])
def test_a_cluster_gives_identical_edges(cluster, method):
    x, client = related(40, 200, 0, "gaps"), cluster[0]
    expected = method(x, per_gene=5, progress=False)
    found = method(x, per_gene=5, client=client.scheduler.address, progress=False)
    pd.testing.assert_frame_equal(found.candidates, expected.candidates, check_exact=True)
    names = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert not any("localgrn" in name for plugins in names.values() for name in plugins)


def test_a_worker_with_another_version_is_named(cluster):
    client = cluster[0]
    worker = next(iter(client.nthreads()))

    def set_version(version):
        import localgrn

        localgrn.__version__ = version

    client.run(set_version, "0.0.1", workers=[worker])
    try:
        with pytest.raises(lg.InputError, match=f"{worker} has localgrn 0.0.1"):
            lg.dbomm(related(20, 5, 0), client=client, progress=False)
    finally:
        client.run(set_version, lg.__version__)


def test_a_run_survives_the_death_of_a_worker(cluster):
    client, workers, _ = cluster
    x, killed_while = related(100, 1500, 1), []

    def kill_when_busy():
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and not all(client.processing().values()):
            time.sleep(0.01)
        killed_while.append(time.monotonic() < deadline)
        workers[0].kill()

    expected = lg.dbomm(x, progress=False)
    killer = threading.Thread(target=kill_when_busy)
    killer.start()
    found = lg.dbomm(x, client=client, progress=False)
    killer.join()
    assert killed_while == [True]
    assert len(client.nthreads()) == 1
    pd.testing.assert_frame_equal(found.edges, expected.edges, check_exact=True)


def test_a_run_whose_last_worker_dies_says_that_it_waits(cluster, monkeypatch):
    client, workers, start_worker = cluster
    x, said = related(40, 200, 0), []
    real_map = clusters.Cluster.map

    def map_after_deaths(*arguments):
        for worker in workers:
            worker.kill()
            worker.wait()
        return real_map(*arguments)

    def say(_, text):
        if "no workers" in text:
            said.append(text)
            start_worker()

    monkeypatch.setattr(clusters, "LOOK_EVERY", 0.1)
    monkeypatch.setattr(clusters.Cluster, "map", map_after_deaths)
    monkeypatch.setattr(clusters.Progress, "say", say)
    found = lg.dbomm(x, client=client)
    assert len(said) == 1 and f"{client.scheduler.address} has no workers. Waiting" in said[0]
    assert found.edges.equals(lg.dbomm(x).edges)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("localgrn.engine.cluster.CONNECT_SECONDS", 0.5)
    address = free_address()
    with pytest.raises(lg.InputError, match=f"Cannot reach a Dask scheduler at {address}"):
        lg.dbomm(related(20, 5, 0), client=address, progress=False)
