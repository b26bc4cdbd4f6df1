import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from localgrn.kernels.standard import standardise
from localgrn.methods.ensemble import (
    direct,
    hinges,
    loops,
    neighbours,
    regulators,
    subsets,
    whitening,
)
from made_up import related


def units(values):
    return standardise(values) / np.sqrt(values.shape[1])


@pytest.mark.parametrize("shape", [(40, 90), (90, 40)])
def test_whitening_shrinks_each_axis_and_its_sketch_comes_close(monkeypatch, shape):
    values = standardise(related(*shape, 0).to_numpy().T + 3 * np.random.default_rng(0).normal(size=shape[0]))
    u, s, v = np.linalg.svd(values, full_matrices=False)
    expected = standardise((u * s / np.sqrt(s**2 + np.mean(s**2) / 2)) @ v)
    np.testing.assert_allclose(whitening.whitened(values), expected, atol=1e-8)
    monkeypatch.setattr(whitening, "MOST_AXES", 39)
    assert np.corrcoef(whitening.whitened(values).ravel(), expected.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("shape", [(40, 90), (90, 40)])
def test_ridge_weights_give_the_slopes_of_a_ridge_regression(shape):
    sources, target = np.split(units(related(shape[0], shape[1] + 1, 0).to_numpy().T), [-1])
    ridge = 3 * len(sources) / min(shape)
    slopes = np.linalg.solve(sources @ sources.T + ridge * np.eye(len(sources)), sources @ target[0])
    found = whitening.ridge_weights(sources) @ target[0]
    np.testing.assert_allclose(found / np.linalg.norm(found), slopes / np.linalg.norm(slopes), atol=1e-5)


@given(st.integers(0, 1000))
def test_hinges_are_picked_as_least_squares_would(seed):
    genes = units(related(60, 9, seed).to_numpy().T).astype(np.float32)
    terms, target = hinges.hinge_terms(genes), genes[8].astype(float)
    chosen, expected, left = [], np.zeros(9), 1.0
    for _ in range(2):
        errors = {
            term: np.linalg.lstsq(terms[[*chosen, term]].T, target)[1][0]
            for term in range(len(terms))
            if term % 9 != 8 and term not in chosen
        }
        chosen.append(min(errors, key=errors.get))
        expected[chosen[-1] % 9], left = (
            expected[chosen[-1] % 9] + left - errors[chosen[-1]],
            errors[chosen[-1]],
        )
    found = hinges.select_hinges(genes[8:], terms, np.arange(9)[None] == 8, 2)
    np.testing.assert_allclose(found.picked[0], expected, atol=1e-4)
    assert (found.residuals**2).sum() == pytest.approx(left, abs=1e-4)
    assert found.offered[0, 8] == 0


@given(st.integers(0, 1000), st.integers(1, 3), st.sampled_from([(1.0,), (1.0, 0.02)]))
def test_each_subset_gets_its_marginal_likelihood(seed, count, variances):
    width = len(variances)
    rows = units(related(30, count * width + 1, seed).to_numpy().T)
    found = subsets.log_likelihoods((rows @ rows.T)[None], 30.0, variances)[0]
    for number in range(2**count):
        terms = [term for term in range(count * width) if number >> term // width & 1]
        covariance = np.eye(30) + (rows[terms].T * 30 * np.resize(variances, len(terms))) @ rows[terms]
        left = rows[-1] @ np.linalg.solve(covariance, rows[-1])
        assert found[number] == pytest.approx(
            -(np.linalg.slogdet(covariance)[1] + 30 * np.log(left)) / 2, abs=1e-8
        )


@given(st.integers(0, 1000))
def test_inclusion_sums_over_the_subsets(seed):
    rng = np.random.default_rng(seed)
    likelihoods, priors = rng.random((1, 16)), rng.normal(size=(1, 4))
    members = np.arange(16)[:, None] >> np.arange(4) & 1
    weights = likelihoods * np.exp(priors @ members.T)
    expected = np.log((weights @ members) / (weights @ (1 - members)))
    np.testing.assert_allclose(subsets.inclusion_log_odds(likelihoods, priors), expected)


def test_neighbours_lend_their_merit_but_have_no_opinion_of_themselves():
    merit = np.array([[0, 1, 4], [6, 0, 1], [3, 7, 0]], np.float32)
    near = neighbours.Neighbours(np.array([[1, 2], [0, 2], [0, 1]]), np.array([[2.0, 0.5], [0, 0], [0, 0]]))
    found = near.averaged(np.arange(3), np.tile(np.arange(3), (3, 1)), merit, np.zeros(3))
    mean = (5 + 2 * 7 + 0.5 * 10) / 3 / 3.5
    np.testing.assert_allclose(found[0] * mean, [0, (1 + 3.5) / 1.5, (4 + 2) / 3], rtol=1e-6)


def test_a_hidden_cause_of_all_genes_takes_away_the_trust_in_votes():
    values, led = np.random.default_rng(0).normal(size=(1201, 60)), np.resize([1.0, 9.0], 1200)
    assert np.ptp(regulators.hub_weights(led, units(values[1:]))) > 0.9
    assert np.ptp(regulators.hub_weights(led, units(values[1:] + values[0]))) < 0.1


def test_abundance_follows_the_mean_unless_the_data_are_centred():
    values = standardise(np.random.default_rng(0).normal(size=(100, 20)))
    assert np.ptp(regulators.abundance(values)) < 1e-9
    weights = regulators.abundance(values + np.arange(100)[:, None])
    np.testing.assert_allclose(weights, np.linspace(0.205, 1.195, 100) ** 0.3, atol=0.001)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_the_cut_has_the_best_expected_f1(values):
    probabilities = np.array(values)

    def expected_f1(kept):
        return 2 * probabilities[kept].sum() / max(kept.sum() + probabilities.sum(), 1e-9)

    best = max(expected_f1(np.array(kept)) for kept in itertools.product([False, True], repeat=len(values)))
    assert expected_f1(probabilities >= direct.least_probability(probabilities)) == pytest.approx(best)


@given(st.integers(0, 1000), st.sampled_from([2, 3]))
def test_each_loop_is_found_once(seed, length):
    rng = np.random.default_rng(seed)
    genes = np.array([rng.permutation(7)[:3] for _ in range(7)])
    allowed = (rng.random(genes.shape) < 0.9) & (genes != np.arange(7)[:, None])
    edges = {(place // 3, genes.flat[place]): place for place in np.flatnonzero(allowed)}
    rings = (
        list(zip(ring, ring[1:] + ring[:1], strict=True)) for ring in itertools.permutations(range(7), length)
    )
    expected = {
        tuple(sorted(edges[edge] for edge in ring)) for ring in rings if all(edge in edges for edge in ring)
    }
    assert sorted(tuple(sorted(loop)) for loop in loops.find_loops(genes, allowed, length)) == sorted(
        expected
    )
