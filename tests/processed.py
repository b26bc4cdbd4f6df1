"""Independent genes in the forms that real files have. Any edge among them is an artefact."""

import numpy as np


def reads(rng, n_samples, n_genes, levels, depth_spread=0.5, dispersion=0.1):
    """`levels` bounds the genes' mean counts."""
    means = np.exp(rng.uniform(*np.log(levels), n_genes)) * rng.lognormal(0, depth_spread, (n_samples, 1))
    return rng.poisson(means * rng.gamma(1 / dispersion, dispersion, means.shape))


def per(total, counts):
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) * total


def scaled(values):
    return ((values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-9)).astype(np.float32)


BULK_FORMS = {
    "counts": lambda counts: counts,
    "voom": lambda counts: np.log2((counts + 0.5) / (counts.sum(axis=1, keepdims=True) + 1) * 1e6),
    "log2(count + 1)": lambda counts: np.log2(counts + 1).round(3),
    "log2(CPM + 1)": lambda counts: np.log2(per(1e6, counts) + 1).round(2),
    "CPM": lambda counts: per(1e6, counts),
    "log2(TPM + 1)": lambda counts: np.log2(per(2e4, counts / np.linspace(0.5, 4, counts.shape[1])) + 1),
}
CELL_FORMS = {
    "raw cells": lambda counts: counts,
    "normalised cells": lambda counts: per(1e4, counts),
    "log1p cells": lambda counts: np.log1p(per(1e4, counts)).astype(np.float32),
    "scaled cells": lambda counts: np.minimum(scaled(np.log1p(per(1e4, counts))), 10),
}


def _bulk(form):
    return lambda rng, size: form(reads(rng, 40 * size, 300, (0.05, 3000), rng.uniform(0.3, 0.7)))


def _cells(form, n_genes):
    return lambda rng, size: form(reads(rng, 600 * size, 300, (0.05, 3), rng.uniform(0.4, 0.9), 0.3))[
        :, :n_genes
    ]


def _arrays(rng, size):
    return rng.normal(0, 0.5, (40 * size, 200)) + rng.uniform(5, 12, 200)


def _failed(rng, size):
    counts = reads(rng, 40 * size, 200, (8, 3000), 0.3)
    counts[:4] = rng.binomial(counts[:4], rng.choice([0.002, 0.02]))
    return counts


def _dim(rng, size):
    logs = _arrays(rng, size)
    logs[:3] -= rng.uniform(1, 4)
    return logs


def _replicated(rng, size):
    logs = np.repeat(_arrays(rng, size)[::3], 3, axis=0)
    return logs + rng.normal(0, 0.25, logs.shape)


def _plexes(rng, size, form):
    logs = _arrays(rng, size) + 14
    missed = (rng.random((8, 200)) < 0.15)[np.arange(len(logs)) % 8]
    return np.where(missed, 0, form(logs))


ARTEFACTS = {name: _bulk(form) for name, form in BULK_FORMS.items()}
ARTEFACTS |= {
    f"{name}, {count} genes": _cells(form, count) for name, form in CELL_FORMS.items() for count in (40, 150)
}
ARTEFACTS |= {
    "scaled voom": _bulk(lambda counts: scaled(BULK_FORMS["voom"](counts))),
    "scaled log2(count + 1)": _bulk(lambda counts: scaled(np.log2(counts + 1))),
    "squeezed arrays": lambda rng, size: (
        5 + (_arrays(rng, size) - 5) * np.where(np.arange(40 * size) < 3, 0.6, 1)[:, None]
    ),
    "a bulk panel of 30": lambda rng, size: reads(rng, 300 * size, 30, (50, 3000)),
    "a bulk panel of 10": lambda rng, size: reads(rng, 100 * size, 10, (50, 3000)),
    "raw cells, 12 genes": _cells(CELL_FORMS["raw cells"], 12),
    "failed libraries": _failed,
    "failed libraries, voom": lambda rng, size: BULK_FORMS["voom"](_failed(rng, size)),
    "dim arrays": _dim,
    "arrays never normalised": lambda rng, size: _arrays(rng, size) + rng.normal(0, 0.4, (40 * size, 1)),
    "every sample twice": lambda rng, size: np.tile(_arrays(rng, size)[::2], (2, 1)),
    "unnamed triplicates": _replicated,
    "0 where a plex missed a protein": lambda rng, size: _plexes(rng, size, np.exp2),
    "the same, logged": lambda rng, size: _plexes(rng, size, np.asarray),
}
