import pandas as pd
import pytest

import localgrn as lg
from localgrn.engine import checkpoint, job
from localgrn.methods.baselines.linear import Pearson
from made_up import related

X = related(40, 90, 0)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(checkpoint, "SAVE_EVERY", 0)
    monkeypatch.setattr(job, "BLOCK_SECONDS", 5e-4)


@pytest.fixture
def units(monkeypatch):
    """Lists the units that are computed, and raises KeyboardInterrupt at the one that `stop_at` counts to."""

    class Units(list):
        stop_at = None

    done, original = Units(), job.Work.do

    def do(self, start, stop, floors):
        if isinstance(self.method, Pearson):  # The comparison with correlation is not saved.
            return original(self, start, stop, floors)
        if done.stop_at is not None and len(done) + stop - start > done.stop_at:
            raise KeyboardInterrupt
        done.extend((self.name, unit) for unit in range(start, stop))
        return original(self, start, stop, floors)

    monkeypatch.setattr(job.Work, "do", do)
    return done


@pytest.mark.parametrize("method", [lg.dbomm, lg.regnet, lg.infer])
@pytest.mark.parametrize("left", [1, 0.8])
def test_an_interrupted_run_goes_on_to_the_same_edges(tmp_path, units, method, left):
    options = {"per_gene": 5, "threads": 1, "progress": False}
    expected = method(X, **options)
    whole = list(units)
    units.clear()
    units.stop_at = len(whole) - (1 if left == 1 else int(left * len(whole)))
    with pytest.raises(KeyboardInterrupt):
        method(X, checkpoint=tmp_path, **options)
    units.stop_at = None
    resumed = method(X, checkpoint=tmp_path, **options)
    assert units == whole
    pd.testing.assert_frame_equal(resumed.candidates, expected.candidates, check_exact=True)
    assert resumed.summary == expected.summary


def test_damaged_blocks_are_computed_again(tmp_path, units):
    expected = lg.dbomm(X, checkpoint=tmp_path, threads=1, progress=False)
    files = sorted(tmp_path.glob("*real*"))
    content = files[2].read_bytes()
    files[0].write_bytes(b"")
    files[1].write_bytes(files[1].read_bytes()[:-30])
    files[2].write_bytes(content[:900] + bytes(255 - byte for byte in content[900:920]) + content[920:])
    units.clear()
    resumed = lg.dbomm(X, checkpoint=tmp_path, threads=1, progress=False)
    assert sorted(units) == sorted(
        ("real", u) for file in files[:3] for u in range(*map(int, file.stem.split("-")[-2:]))
    )
    pd.testing.assert_frame_equal(resumed.candidates, expected.candidates, check_exact=True)


@pytest.mark.parametrize(
    "change",
    [
        {"x": X.assign(g005=X["g005"][::-1].to_numpy())},
        {"score": "likelihood"},
        {"seed": 1},
        {"regulators": ["g001"]},
    ],
)
def test_other_input_or_parameters_never_use_old_blocks(tmp_path, capsys, change):
    lg.dbomm(X, checkpoint=tmp_path, progress=False)
    changed = lg.dbomm(**{"x": X} | change, checkpoint=tmp_path)
    assert "Starting afresh" in capsys.readouterr().err
    pd.testing.assert_frame_equal(
        changed.candidates, lg.dbomm(**{"x": X} | change, progress=False).candidates
    )


def test_discard_removes_only_its_own_files(tmp_path):
    lg.dbomm(X, checkpoint=tmp_path, progress=False)
    (tmp_path / "blocks-mine.npz").write_text("mine")
    checkpoint.discard(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["blocks-mine.npz"]
