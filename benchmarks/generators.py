"""Simulators unlike `localgrn.simulate`, so that no figure rests on one kind of network. Each has a complete truth."""

import numpy as np
import pandas as pd

from common import Known


def _wiring(rng, n_genes, n_regulators, in_degree, hubs, loops):
    """Regulators x targets. Without loops, a gene regulates only later ones."""
    appeal = rng.pareto(1.0, n_regulators).clip(0, 30) + 0.3 if hubs else np.ones(n_regulators)
    wired = np.zeros((n_genes, n_genes), bool)
    for target in range(n_genes):
        backwards = np.where(np.arange(n_regulators) < target, 1, loops)
        chances = appeal * backwards * (np.arange(n_regulators) != target)
        count = min(rng.poisson(in_degree - 1) + (rng.random() < 0.9), target, np.count_nonzero(chances))
        if count:
            wired[rng.choice(n_regulators, count, replace=False, p=chances / chances.sum()), target] = True
    return wired


def _known(rng, levels, wired):
    genes = np.array([f"g{number}" for number in rng.permutation(len(wired))])
    sources, targets = np.nonzero(wired)
    truth = pd.DataFrame({"regulator": genes[sources], "target": genes[targets]})
    return Known(pd.DataFrame(levels.T, columns=genes), truth)


RESPONSES = {
    "linear": [lambda x: x],
    "curved": [
        lambda x: x,
        lambda x: 1.4 * np.tanh(1.5 * x),
        lambda x: 1.6 * np.maximum(x, 0),
        lambda x: np.sign(x - 0.3),
    ],
}


def structural(
    n_genes, n_samples, seed, shape="linear", regulators=1.0, hubs=False, own_noise=0.7, error=0.2, hidden=0
):
    """Each gene is a sum of responses to earlier genes, plus its own noise. `error` is that of measuring.

    `hidden` unmeasured causes, such as batches, add as much variance again.
    """
    rng = np.random.default_rng(seed)
    wired = _wiring(rng, n_genes, round(regulators * n_genes), 1.9, hubs, loops=0)
    levels = rng.standard_normal((n_genes, n_samples))
    for target in range(n_genes):
        levels[target] *= own_noise
        for source in np.flatnonzero(wired[:, target]):
            response = RESPONSES[shape][rng.integers(len(RESPONSES[shape]))]
            levels[target] += rng.choice([-1, 1]) * rng.uniform(0.4, 1) * response(levels[source])
        levels[target] = (levels[target] - levels[target].mean()) / levels[target].std()
    levels += error * rng.standard_normal(levels.shape)
    if hidden:
        levels += rng.normal(0, hidden**-0.5, (n_genes, hidden)) @ rng.standard_normal((hidden, n_samples))
    return _known(rng, levels + rng.normal(8, 1.5, (n_genes, 1)), wired)


def kinetic(n_genes, n_samples, seed, regulators=0.4, perturbation=0.15, error=0.04):
    """Steady states of steep Hill kinetics with feedback, where each sample shifts every gene's basal rate.

    Many regulators stay far from their threshold, so many true edges leave no trace, as in DREAM4.
    """
    rng = np.random.default_rng(seed)
    wired = _wiring(rng, n_genes, round(regulators * n_genes), 2.1, hubs=True, loops=0.1)
    sources, targets = np.nonzero(wired)
    threshold, steepness = (
        rng.uniform(0.05, 1, (len(sources), 1)),
        rng.normal(2, 2, (len(sources), 1)).clip(1, 10),
    )
    effect = rng.choice([-1, 1], len(sources)) * rng.uniform(0.3, 1, len(sources))
    weights = np.zeros((n_genes, len(sources)))
    weights[targets, np.arange(len(sources))] = effect / np.sqrt(wired.sum(axis=0))[targets]
    basal = (rng.uniform(0.3, 0.7, n_genes) - weights.sum(axis=1) / 2)[:, None]
    basal = basal + perturbation * rng.standard_normal((n_genes, n_samples))
    levels = basal.clip(0.01, 1)
    for _ in range(100):
        bound = 1 / (1 + (threshold / levels[sources]) ** steepness)
        levels += ((basal + weights @ bound).clip(0.01, 1) - levels) / 2
    return _known(rng, np.abs(levels + error * rng.standard_normal(levels.shape)), wired)
