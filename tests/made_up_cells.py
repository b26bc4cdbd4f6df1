"""Counts of single cells with planted edges."""

import numpy as np
import pandas as pd

REGULATORS = [f"TF{number}" for number in range(6)]


def cells(n_cells, seed=0, n_genes=120, change=None):
    """`change` gets the independent log levels, as a frame, and a generator."""
    rng = np.random.default_rng(seed)
    genes = [*REGULATORS, *(f"G{number}" for number in range(n_genes - len(REGULATORS)))]
    levels = pd.DataFrame(rng.normal(0, 0.8, (n_cells, n_genes)), [f"c{i}" for i in range(n_cells)], genes)
    if change is not None:
        change(levels, rng)
    means = np.r_[np.full(16, 2.0), np.geomspace(0.03, 2, n_genes - 16)]
    counts = rng.poisson(means * np.exp(levels) * rng.lognormal(0, 0.5, (n_cells, 1)))
    return pd.DataFrame(counts, levels.index, genes)


def pairs(edges):
    return set(zip(edges["source"], edges["target"], strict=True))
