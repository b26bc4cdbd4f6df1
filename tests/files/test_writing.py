"""Odd places to write to, full disks, killed runs and damaged files."""

import bz2
import errno
import gc
import gzip
import io
import lzma
import os
import signal
import subprocess
import sys
import zipfile
from compression import zstd
from pathlib import Path

import pandas as pd
import pytest

import localgrn as lg
from localgrn.cli import app, commands
from localgrn.io.files import whole_file
from localgrn.io.gaf import read_gaf

fcntl, resource = pytest.importorskip("fcntl"), pytest.importorskip("resource")


def test_a_link_is_written_through(shell):
    Path("real.tsv").write_text("old")
    Path("link.tsv").symlink_to("real.tsv")
    shell("export out -o link.tsv --force")
    assert Path("link.tsv").is_symlink()
    assert Path("real.tsv").read_bytes() == Path("out/edges.tsv").read_bytes()


def test_a_pipe_is_written_through(shell):
    os.mkfifo("pipe.tsv")
    with os.fdopen(os.open("pipe.tsv", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        shell("export out -o pipe.tsv --force")
        assert pipe.read() == Path("out/edges.tsv").read_bytes()
    assert Path("pipe.tsv").is_fifo()


def test_an_open_file_is_added_to(here):
    with Path("log").open("ab", buffering=0) as log:
        log.write(b"before\n")
        lg.load("out").export(f"/dev/fd/{log.fileno()}", "tsv")
    assert Path("log").read_bytes() == b"before\n" + Path("out/edges.tsv").read_bytes()


@pytest.mark.parametrize("line", ["report out", "export out --format tsv", "conditions out"])
def test_a_folder_is_no_file(shell, line):
    assert "is a folder" in shell(f"{line} -o . --force", 2)
    assert "is a file" in shell(f"{line} -o truth.tsv/x", 2)
    assert "too long" in shell(f"{line} -o {'x' * 300}", 2)


def test_the_longest_name_can_be_written(shell):
    shell(f"export out -o {'β' * 125}.tsv")
    assert Path("β" * 125 + ".tsv").read_bytes() == Path("out/edges.tsv").read_bytes()


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("name", "room"), [("a.xlsx", 100), ("a.xlsx", 5000), ("a.graphml", 100), ("a.tsv.gz", 100)]
)
def test_a_full_disk_gets_a_message(here, name, room):
    network, limits = lg.load("out"), resource.getrlimit(resource.RLIMIT_FSIZE)
    network.export(f"first-{name}")
    before = set(here.iterdir())
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(lg.InputError, match=f"Cannot write {name}"):
            network.export(name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        gc.collect()
    assert set(here.iterdir()) == before


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_result_is_saved_where_nothing_can_be_locked(here, monkeypatch, number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", fail)
    lg.load("out").save("new")
    assert sorted(os.listdir("new")) == sorted(os.listdir("out"))  # noqa: PTH208


def test_a_killed_writers_file_goes_and_a_live_ones_stays(here):
    script = "import os; from localgrn.io.files import whole_file\n"
    script += "with whole_file('new/edges.tsv') as path: path.touch(); os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    assert len(list(Path("new").glob(".part-*"))) == 1
    (mine := Path("new/.part-mine")).touch()
    with whole_file("new/other") as live:
        live.touch()
        lg.load("out").save("new")
        assert {path.name for path in Path("new").glob(".part-*")} == {live.name, mine.name}


@pytest.mark.parametrize("becomes", [KeyboardInterrupt, ImportError])
def test_ctrl_c_at_start_up_gives_status_130(here, monkeypatch, becomes):
    def interrupted(_):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise becomes from None

    monkeypatch.setattr(commands, "load", interrupted)
    monkeypatch.setattr(sys, "argv", ["localgrn", "conditions", "out"])
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(SystemExit, match="130"):
            app.main()
    finally:
        signal.signal(signal.SIGINT, earlier)


def test_redirected_output_is_utf_8_whatever_the_code_page(here, monkeypatch):
    x = lg.read_expression("expression.tsv").rename(columns={"G06": "β-gal"})
    lg.baseline(x, "pearson", progress=False).save("beta")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    monkeypatch.setattr(sys, "argv", ["localgrn", "tree", "beta", "β-gal"])
    with pytest.raises(SystemExit, match=r"^0$"):
        app.main()
    assert "β-gal" in written.getvalue().decode()


def test_every_flipped_bit_in_an_arrays_header_is_noticed(here):
    path = Path("out/network.npz")
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        start = whole.index(b"\x93NUMPY", archive.getinfo("data.values.npy").header_offset)
    for place in range(start, start + 80):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        with pytest.raises(lg.InputError, match="is damaged"):
            lg.load("out")


@pytest.mark.parametrize(("old", "new"), [(b"{'descr", b"z'descr"), (b"<f8", b"<f4"), (b",), }", b",(, }")])
def test_a_block_with_a_damaged_header_is_computed_again(here, monkeypatch, old, new):
    monkeypatch.setattr("localgrn.engine.checkpoint.SAVE_EVERY", 0)
    options = {"checkpoint": "blocks", "progress": False}
    expected = lg.baseline("expression.tsv", "pearson", **options).candidates
    blocks = [path for path in Path("blocks").iterdir() if old in path.read_bytes()]
    assert blocks
    for path in blocks:
        path.write_bytes(path.read_bytes().replace(old, new))
    assert lg.baseline("expression.tsv", "pearson", **options).candidates.equals(expected)


@pytest.mark.parametrize(("ending", "library"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma), ("zst", zstd)])
def test_a_name_chooses_the_separator_and_the_compression(shell, ending, library):
    for line, first in (
        ("export out --format pyscenic", b"TF,target,importance\n"),
        ("export out --format beeline", b"Gene1\tGene2\t"),
        ("export out", b"source,target,score,"),
        ("conditions out", b"column,value,"),
    ):
        shell(f"{line} -o a.csv.{ending} --force")
        assert library.decompress(Path(f"a.csv.{ending}").read_bytes()).startswith(first)


def test_a_formats_letter_case_does_not_count(here):
    network = lg.load("out")
    network.export("matrix.tsv", "MATRIX")
    assert pd.read_csv("matrix.tsv", sep="\t", index_col=0).count().sum() == 2 * len(network.candidates)


def test_a_gaf_gives_the_names_on_all_of_a_products_rows(tmp_path):
    rows = [
        ["DB", "P1", symbol, "", "GO:1", "", "", "", "P", "", synonyms, "protein", "taxon:1", "", ""]
        for symbol, synonyms in (("lexA", ""), ("lexA", "b4043|exrA"), ("LEXA", "b4043|spr"))
    ]
    (path := tmp_path / "a.gaf").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert read_gaf(path).names["DB:P1"][1:] == (["lexA", "LEXA"], ["b4043", "exrA", "spr"])


def test_a_tilde_is_the_home_folder_for_outputs_as_for_inputs(shell, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    lg.load("out").save("~/net")
    lg.load("~/net").export("~/a.sif")
    lg.simulate(10, 20).save("~/made")
    shell("baseline pearson ~/made/expression.tsv --output=~/run")
    shell("evaluate ~/run --truth ~/made/truth.tsv --output=~/b.tsv")
    shell("report ~/run --force")
    assert {path.name for path in home.iterdir()} == {"net", "a.sif", "made", "run", "b.tsv"}
    assert not Path("~").exists() and not (home / "run/.checkpoint").exists()
    assert "an input is never replaced" in shell("cut ~/run --output=~/run --force", 2)
