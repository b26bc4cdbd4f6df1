import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from localgrn.core.dataset import Views
from localgrn.kernels.ranks import standardise
from localgrn.methods.ensemble import competition, neighbours, regulators, whitening
from made_up import related


def units(values):
    return standardise(values) / np.sqrt(values.shape[1])


@pytest.mark.parametrize("shape", [(40, 90), (90, 40)])
def test_evening_shrinks_each_axis_and_its_sketch_comes_close(monkeypatch, shape):
    values = standardise(related(*shape, 0).to_numpy().T + 3 * np.random.default_rng(0).normal(size=shape[0]))
    u, s, v = np.linalg.svd(values, full_matrices=False)
    expected = standardise((u * s / np.sqrt(s**2 + np.mean(s**2) / 2)) @ v)
    np.testing.assert_allclose(whitening.whitened(values), expected, atol=1e-8)
    monkeypatch.setattr(whitening, "MOST_AXES", 39)
    assert np.corrcoef(whitening.whitened(values).ravel(), expected.ravel())[0, 1] > 0.95


@given(st.integers(0, 1000), st.integers(1, 5))
def test_each_set_leaves_what_least_squares_leaves(seed, count):
    genes = units(related(30, 6, seed).to_numpy().T[: count + 1])
    shares = competition.unexplained_shares((genes @ genes.T)[None])[0]
    assert shares[0] == pytest.approx(1)
    for number in range(1, 2**count):
        members = genes[[gene for gene in range(count) if number >> gene & 1]]
        assert shares[number] == pytest.approx(np.linalg.lstsq(members.T, genes[-1])[1][0])


@pytest.mark.parametrize("seed", range(4))
def test_belief_propagation_is_exact_on_a_chain(monkeypatch, seed):
    """Weigh all nine ways to leave out or direct the two edges of a - b - c."""
    monkeypatch.setattr(competition, "ROUNDS", 60)
    monkeypatch.setattr(competition, "UNSHARED_VARIANCE", 0)
    rng = np.random.default_rng(seed)
    genes = units(np.cumsum(rng.normal(size=(3, 12)), axis=0))
    places = np.array([[1, 2], [0, 2], [0, 1]])
    shares = rng.uniform(0.1, 0.5, (3, 2)) * [[1, 0], [1, 1], [0, 1]]
    expected, total = np.zeros((3, 2)), 0
    for edges in itertools.product([None, (0, 0), (1, 0)], [None, (1, 1), (2, 1)]):
        weight = 1
        for target in range(3):
            if slots := [edge[1] for edge in edges if edge and edge[0] == target]:
                left = np.linalg.lstsq(genes[places[target, slots]].T, genes[target])[1][0]
                weight *= left**-6 * np.prod(2 * shares[target, slots] / np.sqrt(12))
        total += weight
        for edge in filter(None, edges):
            expected[edge] += weight
    found = competition.Competition(np.arange(3), places, shares).probabilities(Views(genes, genes))
    np.testing.assert_allclose(found, expected / total, atol=1e-6)


def test_two_causes_point_at_their_effect_and_on_to_its_own():
    """a -> c <- b and c -> d, where d also correlates with a and b."""
    a, b, *noise = np.random.default_rng(0).normal(size=(4, 200))
    c = a + b + noise[0]
    genes = units(np.array([a, b, c, c + noise[1]]))
    places = np.tile(np.arange(4), (4, 1))
    found = competition.Competition(np.arange(4), places, (1 - np.eye(4)) / 30).probabilities(
        Views(genes, genes)
    )
    targets, sources = [2, 2, 3], [0, 1, 2]
    assert (found[targets, sources] > 0.8).all()
    assert (found[sources, targets] < 0.4).all()
    assert (found[3, :2] < 0.2).all()
    assert (np.diag(found) < 1e-9).all()


def test_neighbours_lend_their_merit_but_not_their_gaps():
    merit = np.array([[0, 1, 4], [6, 0, 1], [3, 7, 0]], np.float32)
    averaged = neighbours.averaged(merit, slice(0, 1), np.array([[1, 2]]), np.array([[2.0, 0.5]]))
    np.testing.assert_allclose(averaged, [[0, (1 + 3.5) / 1.5, (4 + 2) / 3]])


def test_a_hidden_cause_of_all_genes_takes_away_the_trust_in_votes():
    values = np.random.default_rng(0).normal(size=(1201, 60))
    assert regulators.trust_in_votes(units(values[1:])) > 0.9
    assert regulators.trust_in_votes(units(values[1:] + values[0])) < 0.1


def test_abundance_follows_the_mean_unless_the_data_are_centred():
    values = standardise(np.random.default_rng(0).normal(size=(100, 20)))
    np.testing.assert_allclose(regulators.abundance(values), 0.7)
    weights = regulators.abundance(values + np.arange(100)[:, None])
    np.testing.assert_allclose(weights, np.linspace(0.205, 1.195, 100), atol=0.001)
