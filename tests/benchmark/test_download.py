import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from localgrn import InputError
from localgrn.datasets.dream4 import ARCHIVE, GOLD_STANDARDS, KINDS, NETWORKS, Source, download, find_set


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serve stand-ins for the files on loopback. Each one holds its own name."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = tmp_path / "served"
    for name in GOLD_STANDARDS.checksums:
        (served / name).parent.mkdir(parents=True, exist_ok=True)
        (served / name).write_text(name)
    with tarfile.open(served / ARCHIVE, "w:gz") as archive:
        for n in NETWORKS:
            for name in (
                f"{n}/knockouts",
                f"{n}/knockdowns",
                f"{n}/timeseries",
                f"{n}_multifactorial/multifactorial",
            ):
                member = tarfile.TarInfo(f"lightlyProcessedDownloadedData/insilico_size100_{name}.tsv")
                member.size = len(name)
                archive.addfile(member, io.BytesIO(name.encode()))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()

        def source(names):
            checksums = {name: hashlib.sha256((served / name).read_bytes()).hexdigest() for name in names}
            return Source(f"http://127.0.0.1:{server.server_port}/", checksums)

        yield (
            served,
            partial(
                download,
                tmp_path / "cache",
                expression=source([ARCHIVE]),
                gold=source(GOLD_STANDARDS.checksums),
            ),
        )
        server.shutdown()


def test_each_set_gets_its_own_gold_standard_and_comes_once(mirror):
    served, fetch = mirror
    fetch()
    served.rename(served.with_name("gone"))
    folder = fetch()
    for kind in KINDS:
        found = find_set(folder, kind, 3)
        assert found.expression.read_text().startswith("3") and found.expression.read_text().endswith(kind)
        assert found.truth.read_text().endswith(
            "multifactorial_3.tsv" if kind == "multifactorial" else "100_3.tsv"
        )


def test_a_changed_file_is_refused(mirror, tmp_path):
    served, fetch = mirror
    (served / ARCHIVE).write_text("something else")
    with pytest.raises(InputError, match=r"(?s)SHA256.*data="):
        fetch()
    assert not (tmp_path / "cache" / ARCHIVE).exists()


def test_a_folder_without_the_data_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no insilico_size100_1_knockouts"):
        find_set(tmp_path, "knockouts", 1)


def test_the_pinned_checksums_are_those_of_the_challenge(shared):
    for name, checksum in GOLD_STANDARDS.checksums.items():
        path = next((shared / "data/dream4").rglob(Path(name).name))
        assert hashlib.sha256(path.read_bytes()).hexdigest() == checksum
