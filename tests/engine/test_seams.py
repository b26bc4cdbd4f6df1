"""Separate views, ordered pairs, the design's null, and the plan."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn.api import runner
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.engine import job, plan
from localgrn.methods import registry
from localgrn.methods.base import Tile
from localgrn.methods.baselines.linear import Pearson
from localgrn.prepare import preparation
from made_up import frame, independent, related

NATIVE = {
    name: variant
    for name, variant in registry.variants().items()
    if "rbridge" not in variant.record.implementation
}


def run(name, x, **options):
    variant = NATIVE[name]
    return runner.run_method(
        variant.record, x, variant.options, RunOptions(progress=False, **options), ReadingOptions()
    )


def change_data(monkeypatch, change):
    monkeypatch.setattr(runner, "prepare", lambda *given, **more: change(preparation.prepare(*given, **more)))


@pytest.mark.parametrize("name", NATIVE)
def test_every_method_finds_an_edge_between_two_views(name, monkeypatch):
    """The target view of g002 follows the source view of g007, and nothing else is related."""

    def with_targets(data):
        targets = np.random.default_rng(1).normal(size=data.values.shape)
        targets[2] = data.values[7] + 0.3 * targets[2]
        return replace(data, target_values=targets)

    change_data(monkeypatch, with_targets)
    network = run(name, independent(80, 10, 0))
    assert network.directed
    assert network.edges.loc[0, ["source", "target", "sign"]].tolist() == ["g007", "g002", 1]
    assert ("g002", "g007") not in zip(network.edges["source"], network.edges["target"], strict=True)


@pytest.mark.parametrize("regulators", [None, ["g001", "g004", "g020"]])
def test_a_directed_pairwise_method_gets_both_directions(monkeypatch, regulators):
    class Uphill(Pearson):
        def score(self, block):
            return Tile(np.abs(self.correlations(block)) * (1 + (block.sources > block.targets[:, None])))

    monkeypatch.setattr(runner, "implementation_of", lambda record: Uphill)
    monkeypatch.setitem(
        NATIVE, "uphill", NATIVE["pearson"]._replace(record=replace(NATIVE["pearson"].record, directed=True))
    )
    monkeypatch.setattr(job, "BLOCK_SECONDS", 1e-7)
    x = related(40, 30, 0)
    everything = run("uphill", x, regulators=regulators, keep_all=True)
    expected = (
        (x.corr().abs() * (1 + np.tri(30, k=-1))).mask(np.eye(30, dtype=bool)).loc[regulators or x.columns]
    )
    np.testing.assert_allclose(everything.score_matrix(), expected, rtol=1e-8)
    limited = run("uphill", x, regulators=regulators, per_gene=3).candidates
    pd.testing.assert_frame_equal(limited.iloc[:, :3], everything.cut(per_gene=3).candidates.iloc[:, :3])


def test_the_design_chooses_the_null(monkeypatch):
    """Genes that only drift look related to shuffles, and not to a null that shifts whole series."""
    noise = np.random.default_rng(0).normal(size=(600, 20))
    x = frame(pd.DataFrame(noise).ewm(alpha=0.1).mean().to_numpy()[100:])
    assert len(run("pearson", x).edges) > 50

    def shifting(data):
        in_time = np.argsort(data.positions)
        return replace(
            data,
            null_model=lambda keys, *_: in_time[
                (data.positions + (keys[:, None] % 400).astype(int) + 50) % 500
            ],
        )

    change_data(monkeypatch, shifting)
    assert len(run("pearson", x).edges) == 0


@pytest.mark.parametrize("name", ["infer", "dbomm", "partial-pearson"])
def test_the_plan_refuses_before_the_values_are_filled_in(monkeypatch, name):
    monkeypatch.setattr(plan, "usable_memory", lambda: 400 << 20)
    monkeypatch.setattr(preparation._Steps, "run", None)
    with pytest.raises(lg.InputError, match=r"[\d,]{9} pairs.*per_gene=50.*regulators="):
        run(name, independent(10, 3000, 0), keep_all=True)


def test_a_long_run_says_its_plan_first(monkeypatch, capsys):
    monkeypatch.setattr(runner, "WORTH_ANNOUNCING", 0)
    lg.dbomm(related(30, 20, 0), regulators=["g001", "g002"], threads=1)
    assert (
        capsys.readouterr()
        .err.split("\n")[1]
        .startswith("Scoring 37 pairs should take roughly 1 s on 1 thread")
    )
