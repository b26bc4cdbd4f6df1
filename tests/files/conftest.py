import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.cli.app import app

DATA = Path(__file__).parents[2] / "test-data"


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    folder = shutil.copytree(DATA, tmp_path_factory.mktemp("saved") / "work")
    network = lg.dbomm(DATA / "expression.tsv", samples=DATA / "samples.tsv", progress=False)
    network.cut(top=12).save(folder / "out")
    return folder


@pytest.fixture
def here(saved, tmp_path, monkeypatch):
    """The working folder, with the test data and a result in out/."""
    monkeypatch.chdir(shutil.copytree(saved, tmp_path / "work"))
    return Path()


@pytest.fixture
def shell(here):
    def run(line, status=0):
        before = {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
        done = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert done.exit_code == status, done.output
        if status:
            assert {path: path.read_bytes() for path in here.rglob("*") if path.is_file()} == before
        return done.output

    return run
