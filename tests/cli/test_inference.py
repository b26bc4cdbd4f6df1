import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import localgrn as lg
from localgrn.cli.app import main
from made_up import related

DATA = Path(__file__).parents[2] / "test-data"
COMMAND = [sys.executable, "-m", "localgrn"]


@pytest.fixture
def shell(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["localgrn", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("method", ["infer", "regnet", "dbomm"])
def test_the_shell_gives_pythons_edges(shell, tmp_path, method):
    status, out, err = shell(
        method,
        DATA / "expression.tsv",
        "-o",
        tmp_path,
        "--regulators",
        DATA / "regulators.txt",
        "--per-gene",
        4,
    )
    assert (status, out) == (0, "")
    assert err.startswith("Read 60 genes and 120 samples")
    expected = getattr(lg, method)(
        DATA / "expression.tsv", regulators=DATA / "regulators.txt", per_gene=4, progress=False
    )
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "edges.tsv", sep="\t"), expected.edges, check_dtype=False
    )


def test_cut_export_and_tree(shell, tmp_path):
    assert shell(
        "regnet", DATA / "expression.tsv", "-o", tmp_path / "a", "--paper", "--theta", "inf", "-q"
    ) == (0, "", "")
    parameters = json.loads((tmp_path / "a/run.json").read_text())["parameters"]
    assert (parameters["per_gene"], parameters["theta"]) == (None, None)
    assert shell("cut", tmp_path / "a", "-o", tmp_path / "b", "--fdr", "1e-9")[0] == 0
    assert shell("export", tmp_path / "b/network.npz", "-o", tmp_path / "b.sif")[0] == 0
    assert 0 < len((tmp_path / "b.sif").read_text().splitlines()) < len(lg.load(tmp_path / "a").edges)
    assert shell("export", tmp_path / "a", "-o", tmp_path / "b.sif")[0] == 2
    assert shell("tree", tmp_path / "a", "G07")[1].startswith("Model tree of G07")
    assert "Model tree of G07" in shell("tree", tmp_path / "a", "g07")[1]


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (
            "gene\ta\tb\tc\td\te\nA\t1\t2\tinf\t4\t5\nB\t2\t1\t3\t5\t4\n",
            [],
            ["line 2 (A)", "column c", "infinite"],
        ),
        (
            "gene\ta\tb\tc\td\te\nA\t1\t2\t3\t4\t5\nB\t2\tone\t3\t5\t4\nC\t2\t1\t3\t5\t7\n",
            [],
            ["line 3", "one"],
        ),
        ("gene\ta\tb\nA\t1\t2\nB\t2\t1\nC\t4\t1\n", [], ["too few samples: 2"]),
        (
            "gene\ta\tb\tc\td\te\nA\t1\t2\t3\t4\t5\nB\t2\t1\t3\t5\t4\n",
            ["--regulators", DATA / "regulators.txt"],
            ["regulators", "A"],
        ),
        ("gene\ta\tb\tc\td\te\nA\t1\t2\t3\t4\t5\nB\t2\t1\t3\t5\t4\n", ["--fdr", "5"], ["--fdr must be"]),
    ],
)
def test_bad_input_is_one_message_with_status_2_and_leaves_nothing(shell, tmp_path, table, options, words):
    (tmp_path / "x.tsv").write_text(table)
    status, _, err = shell(
        "dbomm", tmp_path / "x.tsv", "-o", tmp_path / "out", "--genes-in", "rows", *options
    )
    assert (status, err.count("\n")) == (2, 1)
    assert all(word in err for word in words)
    assert not (tmp_path / "out").exists()


def test_help_loads_no_heavy_library():
    code = "import sys, localgrn.cli.app as a; a.app(['infer', '-h'], standalone_mode=False); print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout.split()
    )
    assert "--per-gene" in loaded
    assert not loaded & {"numpy", "pandas", "numba", "scipy", "matplotlib"}


def test_an_unwritable_cache_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_DIR": str(tmp_path / "file/cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    arguments = ["baseline", "pearson", DATA / "expression.tsv", "-o", tmp_path / "out"]
    done = subprocess.run(
        [*COMMAND, *arguments], env=os.environ | nowhere, capture_output=True, text=True, check=True
    )
    assert done.stderr.count("Compiling") == 1
    assert len(lg.load(tmp_path / "out").edges) > 100


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_run_goes_on_after_ctrl_c_and_kill(tmp_path):
    related(100, 1500, 0).T.to_csv(tmp_path / "x.tsv", sep="\t")
    lg.dbomm(tmp_path / "x.tsv", progress=False).save(tmp_path / "whole")
    hurried = "from localgrn.engine import checkpoint; checkpoint.SAVE_EVERY = 0; import localgrn.__main__"
    command = [
        sys.executable,
        "-c",
        hurried,
        "dbomm",
        tmp_path / "x.tsv",
        "-o",
        tmp_path / "out",
        "--threads",
        "2",
        "--genes-in",
        "rows",
    ]

    def saved():
        return len(list((tmp_path / "out").glob(".checkpoint/blocks-*")))

    for stop in (signal.SIGINT, signal.SIGKILL):
        before = saved()
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while saved() < before + 5 and process.poll() is None:
                time.sleep(0.005)
            process.send_signal(stop)
            try:
                log = process.communicate(timeout=120)[1]
            finally:
                process.kill()
        assert process.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[stop]
        assert "Traceback" not in log
        assert not (tmp_path / "out/edges.tsv").exists()
    assert "Resuming" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert (tmp_path / "out/edges.tsv").read_bytes() == (tmp_path / "whole/edges.tsv").read_bytes()
    assert not (tmp_path / "out/.checkpoint").exists()
