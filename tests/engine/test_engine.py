import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import localgrn as lg
from localgrn.core.result import Counts, NullDistribution
from localgrn.engine import collectors, job, machine, progress
from localgrn.engine.significance import Comparison
from made_up import MARGINALS, related

CALLS = {
    "regnet": lg.regnet,
    "dbomm": lg.dbomm,
    "infer": lg.infer,
    "rounds": lambda x, **options: lg.regnet(x, rounds=4, **options),
    "kendall": lambda x, **options: lg.baseline(x, "kendall", **options),
    "pearson": lambda x, **options: lg.baseline(x, "pearson", **options),
}


@pytest.mark.parametrize("method", CALLS)
@settings(max_examples=10)
@given(
    n_samples=st.integers(10, 70),
    n_genes=st.integers(5, 70),
    kind=st.sampled_from(MARGINALS),
    limited=st.booleans(),
    seed=st.integers(0, 999),
)
def test_order_and_threads_change_nothing(method, n_samples, n_genes, kind, limited, seed):
    x, rng = related(n_samples, n_genes, seed, kind), np.random.default_rng(seed)
    options = {"per_gene": 3, "regulators": list(x.columns[::2]) if limited else None, "progress": False}
    first = CALLS[method](x, threads=1, **options)
    second = CALLS[method](x.iloc[rng.permutation(n_samples), rng.permutation(n_genes)], threads=3, **options)
    pd.testing.assert_frame_equal(first.candidates, second.candidates, check_exact=True)
    pd.testing.assert_frame_equal(first.edges, second.edges, check_exact=True)


@pytest.mark.parametrize("regulators", [None, [f"g{i:03}" for i in range(3, 60, 4)]])
@pytest.mark.parametrize("per_gene", [1, 4])
def test_small_blocks_keep_exactly_each_genes_strongest(monkeypatch, per_gene, regulators):
    x = related(9, 60, 0, "tied")  # So few samples make many scores tie.
    options = {"regulators": regulators, "progress": False}
    everything = lg.baseline(x, "kendall", keep_all=True, **options).edges.iloc[:, :3]
    n_sources = 60 if regulators is None else len(regulators)
    assert len(everything) == n_sources * (n_sources - 1) // 2 + n_sources * (60 - n_sources)
    wanted = set()
    for gene in x:
        wanted |= set(
            everything.index[(everything["source"] == gene) | (everything["target"] == gene)][:per_gene]
        )
    monkeypatch.setattr(job, "BLOCK_SECONDS", 1e-6)
    kept = lg.baseline(x, "kendall", per_gene=per_gene, **options).candidates.iloc[:, :3]
    pd.testing.assert_frame_equal(kept, everything.loc[sorted(wanted)].reset_index(drop=True))


def test_q_values_follow_the_formula():
    rng = np.random.default_rng(0)
    real, shuffled = np.round(rng.exponential(3, 200), 1), np.sort(np.round(rng.exponential(1, 500), 1))
    rates = np.array([(1 + (shuffled >= t).sum()) / (2.5 * (real >= t).sum()) for t in real])
    expected = [min(rates[real <= t].min(), 1) for t in real]
    null = NullDistribution(Counts(shuffled, np.ones(500, int)), 2.5)
    np.testing.assert_allclose(Comparison(real, null).q_values(), expected)


def test_scores_past_the_exact_tail_are_only_rounded_up(monkeypatch):
    x = related(30, 60, 0) - 3
    for measure in ("pearson", "euclidean"):
        exact = lg.baseline(x, measure, keep_all=True, progress=False).result.null.scores
        with monkeypatch.context() as patch:
            patch.setattr(collectors, "EXACT_TAIL", 400)
            rounded = lg.baseline(x, measure, keep_all=True, progress=False).result.null.scores
        excess = np.repeat(*rounded) - np.repeat(*exact)
        assert (excess[-400:] == 0).all()
        assert (excess >= 0).all()
        assert (excess <= np.abs(np.repeat(*exact)) / 63).all()


def test_the_summary_counts_the_pairs_before_the_limit():
    x = related(80, 100, 0)
    network = lg.baseline(x, "pearson", per_gene=2, progress=False)
    before = (np.abs(np.triu(x.corr(), 1)) >= network.edges["score"].min() - 1e-9).sum()
    said = int(network.summary.partition("About ")[2].split()[0].replace(",", ""))
    assert said == pytest.approx(before, rel=0.03)
    assert before > 2 * len(network.edges)


def test_slurm_limits_the_threads(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert machine.usable_cores() == 1


def test_progress_in_a_log_is_plain_lines(monkeypatch, capsys):
    for name in ("BAR_AFTER", "FORECAST_AFTER", "LINE_EVERY"):
        monkeypatch.setattr(progress, name, 0)
    lg.regnet(related(30, 100, 0), threads=1)
    log = capsys.readouterr()
    assert log.out == ""
    assert log.err.startswith("Read 100 genes and 30 samples.\n")
    assert "of memory" in log.err
    assert "Scoring: 50%, " in log.err
    assert "\x1b" not in log.err


@pytest.mark.parametrize(
    "options",
    [
        {"fdr": 0},
        {"fdr": 5},
        {"per_gene": -1},
        {"threads": 1.5},
        {"theta": "50"},
        {"paper": "no"},
        {"seed": -1},
    ],
)
def test_bad_parameters_are_named(options):
    with pytest.raises(lg.InputError, match=f"{next(iter(options))}= must be .*, not "):
        lg.regnet(related(20, 4, 0), **options)
