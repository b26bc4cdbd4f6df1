"""The values in which a pair's relation is measured: the levels or, in a time course, what is new in them."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.prepare.innovations import Innovations
from localgrn.prepare.replication import independent_share

if TYPE_CHECKING:
    from localgrn.kernels.correlation import Correlations


class Tested:
    """Genes are given as `Dataset.lagged_rows`."""

    def __init__(self, data: Dataset) -> None:
        self._data, self.innovations = data, None if data.courses is None else Innovations(data)

    def rows(self, genes: Ints) -> Floats:
        return self._data.values[genes] if self.innovations is None else self.innovations.rows(genes)

    @cached_property
    def independent_share(self) -> float:
        return (
            independent_share(self._data) if self.innovations is None else self.innovations.independent_share
        )

    def correlate(self, sources: Ints, targets: Ints) -> "Correlations":
        from localgrn.kernels.correlation import correlate

        if self.innovations is None:
            return correlate(self._data.values, sources, targets)
        used = np.flatnonzero(np.bincount(np.concatenate([sources, targets])))
        return correlate(self.rows(used), np.searchsorted(used, sources), np.searchsorted(used, targets))

    def at_likeliest_lag(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
        if self.innovations is None or not self.innovations.courses.step:
            return sources, targets
        return self._data.lagged_rows(sources, targets, self.innovations.likeliest_lags(sources, targets))
