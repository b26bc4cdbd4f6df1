import math

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from localgrn.kernels import elementary, kendall, keyed_random
from localgrn.kernels.ranks import midranks, normal_scores, rank
from localgrn.kernels.simd import LANES, lanes, load, store
from localgrn.kernels.sorting import RUN, sort_lanes


def on_vectors(function, values):
    @numba.njit
    def apply(values, out):
        for at in range(0, len(values), lanes(values)):
            store(out, at, function(load(values, at)))

    out = np.empty_like(values)
    apply(values, out)
    return out


@pytest.mark.parametrize(("kind", "error"), [(np.float32, 4e-6), (np.float64, 1e-12)])
def test_exp2_and_log2(kind, error):
    x = np.linspace(-70, 0, 4096).astype(kind)
    np.testing.assert_allclose(on_vectors(elementary.exp2, x), np.exp2(x.astype(float)), rtol=error)
    x = np.geomspace(0.01, 100, 4096).astype(kind)
    np.testing.assert_allclose(on_vectors(elementary.log2, x), np.log2(x.astype(float)), atol=error, rtol=0)


def test_fifth_root_keeps_the_error_that_the_split_bound_relies_on():
    x = np.geomspace(1e-30, 1e3, 1 << 20).astype(np.float32)
    np.testing.assert_allclose(
        on_vectors(elementary.fifth_root, x), x.astype(float) ** 0.2, rtol=elementary.FIFTH_ROOT_ERROR
    )


def test_every_lane_is_sorted_at_every_length():
    sort = numba.njit(lambda keys, rows: sort_lanes(keys, rows))
    rng = np.random.default_rng(0)
    for rows in [*range(1, 300), 1000, 4097]:
        keys = rng.integers(0, 1000, (rows + RUN, LANES)).astype(np.int32)
        expected = np.sort(keys[:rows], axis=0)
        sort(keys, rows)
        np.testing.assert_array_equal(keys[:rows], expected)


@numba.njit
def _kendall(walk, first, below, through, untied, tally, exact):
    counts = kendall.concordance(walk, first, below, through, untied, tally)
    return kendall.tau(counts), kendall.neg_log10_p(counts, exact)


@given(
    n=st.sampled_from([3, 5, 17, 33, 34, 64, 130, 1100, 2100]),
    levels=st.sampled_from([0, 1, 10]),
    slope=st.sampled_from([0, -0.5, 3, 1e6]),
    gaps=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_kendall_agrees_with_scipy(n, levels, slope, gaps, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n)
    pair = np.stack([x, slope * x + rng.normal(size=n)])
    pair = np.round(pair * levels) if levels else pair
    pair[1, 3:][rng.random(n - 3) < 0.2 * gaps] = np.nan
    ranks = rank(pair)
    tau, neg_log10_p = _kendall(
        ranks.order[0],
        *ranks.below,
        ranks.through[1],
        not (levels or gaps),
        kendall.new_tally(n),
        kendall.exact_table(),
    )
    expected = stats.kendalltau(*pair[:, ~np.isnan(pair[1])])
    assert tau == pytest.approx(expected.statistic, abs=1e-12, nan_ok=True)
    if expected.pvalue < 1e-300:
        assert 300 < neg_log10_p < math.inf
    else:
        assert neg_log10_p == pytest.approx(-np.log10(expected.pvalue), abs=1e-5, nan_ok=True)


def test_ranks_share_ties_and_skip_gaps():
    values = np.array([[3.0, np.nan, 1.0, 3.0, 7.0]])
    np.testing.assert_array_equal(midranks(rank(values))[0], [2.5, np.nan, 1, 2.5, 4])
    np.testing.assert_allclose(normal_scores(rank(values))[0], [0, np.nan, -(2**0.5), 0, 2**0.5], atol=1e-12)


def test_shuffles_stay_within_groups_and_are_uniform():
    groups = np.array([0, 1, 0, 2, 1, 0])
    orders = keyed_random.permutations(keyed_random.mix(keyed_random.keys_of(["a"]), np.arange(6000)), groups)
    assert (np.sort(orders) == np.arange(6)).all()
    assert (groups[orders] == groups).all()
    _, counts = np.unique(orders, axis=0, return_counts=True)
    assert len(counts) == 12
    assert stats.chisquare(counts).pvalue > 0.001
