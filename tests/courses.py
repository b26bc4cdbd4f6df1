"""Made-up time courses of independent genes, into which tests plant edges."""

import numpy as np
import pandas as pd

TRENDS = {
    "none": lambda t, rng, genes: np.zeros((len(t), genes)),
    "line": lambda t, rng, genes: np.outer(t, rng.normal(0, 6, genes)),
    "switch": lambda t, rng, genes: np.outer(np.tanh(12 * (t - 0.4)), rng.normal(0, 2, genes)),
    "shock": lambda t, rng, genes: np.outer((t > 0) * np.exp(-5 * t), rng.normal(0, 4, genes)),
    "cycle": lambda t, rng, genes: 2 * np.sin(4 * np.pi * t[:, None] + rng.uniform(0, 7, genes)),
}


def drift(rng, memory, n_series, n_times, n_genes, times=None):
    """Series x times x genes. `memory` is the autocorrelation at a step of 1, for all genes or for each."""
    levels = rng.normal(size=(n_series, n_times, n_genes))
    for place, step in enumerate(np.diff(np.arange(n_times) if times is None else times), 1):
        kept = np.asarray(memory) ** step
        levels[:, place] = kept * levels[:, place - 1] + np.sqrt(1 - kept**2) * levels[:, place]
    return levels


def with_trend(levels, rng, kind):
    return levels + TRENDS[kind](np.linspace(0, 1, levels.shape[1]), rng, levels.shape[2])


def as_tables(levels, times=None):
    """The expression, and a sheet with the columns minutes and flask."""
    n_series, n_times, n_genes = levels.shape
    x = pd.DataFrame(levels.reshape(-1, n_genes) + 20, columns=[f"g{gene:03d}" for gene in range(n_genes)])
    minutes = np.tile(10.0 * (np.arange(n_times) if times is None else np.asarray(times)), n_series)
    flasks = np.repeat([f"f{number}" for number in range(n_series)], n_times)
    return x, pd.DataFrame({"minutes": minutes, "flask": flasks})
