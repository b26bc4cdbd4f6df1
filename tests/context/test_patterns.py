import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from made_up import edge, switched

METHODS = ["regnet", "dbomm"]
SHAPES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "uniform": lambda rng, shape: rng.uniform(-1.7, 1.7, shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "bimodal": lambda rng, shape: rng.normal(0, 0.3, shape) + 2 * (rng.random(shape) < 0.4),
    "heavy": lambda rng, shape: rng.standard_t(3, shape) / 1.5,
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_samples", [40, 400])
@pytest.mark.parametrize(("inputs", "noise"), [(shape, "normal") for shape in SHAPES] + [("normal", "heavy")])
def test_linear_edges_are_called_global(method, n_samples, inputs, noise):
    rng, shape = np.random.default_rng(0), (n_samples, 40)
    x = SHAPES[inputs](rng, shape)
    y = x * rng.choice([-1, 1], 40) + SHAPES[noise](rng, shape) * rng.uniform(0.1, 0.8, 40)
    z = y + rng.normal(0, 0.3, shape)  # A relative of y, on which trees like to split.
    edges = getattr(lg, method)(pd.DataFrame(np.hstack([x, y, z])) - 5, progress=False).edges
    assert len(edges) >= 50
    assert (edges["pattern"] != "global").mean() <= 0.1
    assert (edges["n_samples"][edges["pattern"] == "global"] == n_samples).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("untreated_slope", "pattern", "n_samples"), [(0, "local", 100), (-1, "reversing", 200)]
)
def test_switched_edges_get_their_pattern(method, untreated_slope, pattern, n_samples):
    rows = [
        edge(getattr(lg, method)(switched(seed, untreated_slope)[0], progress=False), "x", "y")
        for seed in range(20)
    ]
    right = [row for row in rows if row["pattern"] == pattern and abs(row["n_samples"] - n_samples) <= 30]
    assert len(right) >= 18


def test_a_trees_context_is_a_rule_and_the_summary_counts_what_correlation_misses():
    x, _ = switched(0, -1)
    network = lg.regnet(x, progress=False)
    row = edge(network, "x", "y")
    assert "where marker" in row["context"]
    assert row["context"].endswith("elsewhere")
    assert row["pearson_r"] == pytest.approx(x["x"].corr(x["y"]))
    assert f"would have missed {(network.edges['pearson_r'].abs() < 0.3).sum()} " in network.summary
