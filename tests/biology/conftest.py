from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from localgrn import Network
from localgrn.core.dataset import Dataset


@pytest.fixture
def network_of():
    """Build as much of a Network as these verbs read, from pairs, strongest first."""

    def build(pairs, *, genes=None, directed=False, regulators=None):
        edges = pd.DataFrame(list(pairs), columns=["source", "target"])
        edges["score"] = range(len(edges), 0, -1)
        genes = sorted({*edges.source, *edges.target}) if genes is None else list(genes)
        values = np.random.default_rng(0).normal(size=(len(genes), 5))
        rows = None if regulators is None else pd.Index(genes).get_indexer(regulators)
        data = Dataset(values, genes, list("abcde"), np.arange(5), np.zeros(5, int), rows)
        network = Network(
            SimpleNamespace(data=data, parameters={}, method=SimpleNamespace(directed=directed)), None, None
        )
        network.edges = network.candidates = edges
        return network

    return build
