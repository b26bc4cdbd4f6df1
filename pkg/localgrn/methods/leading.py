"""Which end of an undirected pair comes first in time."""

from dataclasses import replace

import numpy as np

from localgrn.core.arrays import Ints
from localgrn.core.pairs import Pairs


def source_first(pairs: Pairs, sources: Ints) -> Pairs:
    """Turn round the undirected pairs whose target leads, if that may be a source."""
    assert pairs.lag is not None
    turns = (pairs.lag < 0) & np.isin(pairs.target, sources)
    return replace(
        pairs,
        source=np.where(turns, pairs.target, pairs.source),
        target=np.where(turns, pairs.source, pairs.target),
        lag=np.where(turns, -pairs.lag, pairs.lag),
    )
