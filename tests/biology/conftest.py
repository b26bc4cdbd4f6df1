from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from localgrn.core.dataset import Dataset


@pytest.fixture
def network_of():
    """Build what this package reads of a Network from pairs, strongest first."""

    def build(pairs, *, genes=None, directed=False, regulators=None):
        edges = pd.DataFrame(list(pairs), columns=["source", "target"])
        edges["score"] = range(len(edges), 0, -1)
        genes = sorted({*edges.source, *edges.target}) if genes is None else list(genes)
        values = np.random.default_rng(0).normal(size=(len(genes), 5))
        return SimpleNamespace(
            data=Dataset(values, genes, list("abcde"), np.arange(5), np.zeros(5, int)),
            result=SimpleNamespace(parameters={}),
            edges=edges,
            candidates=edges,
            directed=directed,
            genes=genes,
            regulators=regulators,
        )

    return build
