from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localgrn import InputError, simulate


def correlations(frame, edges):
    return np.array([frame[a].corr(frame[b]) for a, b in zip(edges.regulator, edges.target, strict=True)])


@settings(max_examples=40)
@given(st.data(), st.integers(2, 30), st.integers(2, 12), st.sampled_from(["none", "bulk", "sparse"]))
def test_any_size_gives_a_sound_network(data, n_genes, n_samples, counts):
    made = simulate(
        n_genes,
        n_samples,
        n_regulators=data.draw(st.integers(1, n_genes)),
        in_degree=data.draw(st.floats(1, 10)),
        conditional=data.draw(st.floats(0, 1)),
        knockouts=data.draw(st.integers(0, n_samples)),
        counts=counts,
    )
    assert made.expression.shape == (n_samples, n_genes)
    assert np.isfinite(made.expression.to_numpy()).all()
    assert len(made.truth) and set(made.truth.regulator) <= set(made.regulators)
    assert (made.truth.regulator != made.truth.target).all()
    assert not made.truth.duplicated(["regulator", "target"]).any()


def test_noise_changes_the_data_by_its_share_but_not_the_network():
    clean, noisy = simulate(40, 2000, noise=0), simulate(40, 2000, noise=0.8)
    pd.testing.assert_frame_equal(clean.truth, noisy.truth)
    share = (noisy.expression - clean.expression).std() / clean.expression.std()
    np.testing.assert_allclose(share, 0.8, atol=0.05)
    assert not simulate(40, 10, seed=1).truth.equals(clean.truth)


def test_edges_hold_where_the_truth_says():
    made = simulate(100, 1000, in_degree=1, conditional=0.4)
    groups = dict(iter(made.expression.groupby(made.samples.treatment)))
    assert (made.truth.context != "all").mean() == pytest.approx(0.4, abs=0.01)
    for context, control, treated in [("all", 1, 1), ("treated", 0, 1), ("reversed", 1, -1)]:
        edges = made.truth[made.truth.context == context]
        for group, expected in [("control", control), ("treated", treated)]:
            signed = correlations(groups[group], edges) * edges.sign
            assert (signed.round() == expected).all(), (context, group)


def test_hubs():
    largest = [simulate(1000, 2, hubs=hubs).truth.regulator.value_counts().max() for hubs in (True, False)]
    assert largest[0] > 5 * largest[1]


def test_a_knockout_silences_its_gene_and_moves_its_targets():
    made = simulate(50, 100, in_degree=1, knockouts=10, noise=0, biological_noise=0.1)
    z = (made.expression - made.expression.mean()) / made.expression.std()
    knocked = made.samples.knockout.dropna()
    assert sorted(knocked) == made.regulators
    for sample, gene in knocked.items():
        assert z[gene].idxmin() == sample
        edges = made.truth[made.truth.regulator == gene]
        assert (z.loc[sample, edges.target].to_numpy() * edges.sign.to_numpy() < 0).all()


def test_counts():
    bulk, sparse = (simulate(300, 50, counts=kind).expression.to_numpy() for kind in ("bulk", "sparse"))
    assert bulk.dtype.kind == sparse.dtype.kind == "i"
    assert (bulk == 0).mean() < 0.01 and 0.4 < (sparse == 0).mean() < 0.7


def test_the_test_data_is_what_its_readme_says(tmp_path):
    made = simulate(60, 120, conditional=0.2, seed=1)
    made.save(tmp_path)
    for name in ("expression.tsv", "samples.tsv", "truth.tsv"):
        ours, kept = (
            pd.read_csv(d / name, sep="\t") for d in (tmp_path, Path(__file__).parents[2] / "test-data")
        )
        pd.testing.assert_frame_equal(ours, kept, atol=2e-4, check_dtype=False)
    with pytest.raises(InputError, match="force="):
        made.save(tmp_path)


@pytest.mark.parametrize("bad", [{"noise": -1}, {"noise": np.nan}, {"n_samples": 10**9}, {"counts": "deep"}])
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        simulate(**bad)
