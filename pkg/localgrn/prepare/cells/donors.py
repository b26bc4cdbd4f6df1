"""The donors that cells came from, and a test between groups of cells in which each donor counts once."""

import math
import re

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError
from localgrn.core.groups import Groups, find_title
from localgrn.core.table import spans
from localgrn.io.tables.names import squashed
from localgrn.kernels.standard import standardise

_DONOR = re.compile(r"(donor|patient|subject|individual|ind|participant|mouse|animal)(id|name|number|no)?")
_VALUES_AT_ONCE = 200_000
_FEWEST_EACH = 5
_FEWEST_CELLS = 10
"""Of one donor in one group."""
_SURVEYED_PAIRS, _PAIRS_AT_ONCE = 4_000_000, 100_000
_LEAST_SPREAD = 0.05
"""Of the donors' correlations, in Fisher's z."""
_FEW_DONORS = 2
"""Beyond one for each group."""


def donor_column(sheet: pd.DataFrame | None, wanted: str | None) -> str | None:
    """The column that the user names, or else one with such a title, if it tells any cells apart."""
    if wanted is None:
        columns = pd.DataFrame() if sheet is None else sheet
        titled = (str(title) for title in columns if _DONOR.fullmatch(squashed(str(title))))
        return next((t for t in titled if 1 < columns[t].nunique() <= len(columns) / _FEWEST_EACH), None)
    if wanted.lower() == "none":
        return None
    title = find_title(sheet, wanted, "donors")
    assert sheet is not None
    if not 0 < (count := sheet[title].nunique()) <= len(sheet) / _FEWEST_EACH:
        raise InputError(
            f"The sheet's {title} cannot be the donors: it has {count:,} values for {len(sheet):,} cells, and a donor "
            f"needs {_FEWEST_EACH} cells on average. Name another column with `donors=`, or give `donors='none'`."
        )
    return title if count > 1 else None


def donors_of(data: Dataset, compared: str | None) -> Ints | None:
    """Each cell's donor, unless none is named or the donors are what is `compared`."""
    if data.sheet is None or data.donors not in data.sheet or data.donors == compared:
        return None
    return Groups(data.sheet[data.donors]).codes


def _fisher_z(r: Floats) -> Floats:
    return np.asarray(np.arctanh(np.clip(r, -0.999, 0.999)))


class BetweenDonors:
    """An analysis of variance of correlations, with one for each donor's cells in each group."""

    def __init__(self, values: Floats, donors: Ints, groups: Ints, sources: Ints | None = None) -> None:
        """`values` is genes x cells. A cell whose group is -1 takes no part.

        Give `sources` if all their pairs are tested, so that those in which donors differ get half of the error.
        """
        units = [
            cells
            for cells in Groups(donors * (groups.max() + 2) + groups + 1).members()
            if len(cells) >= _FEWEST_CELLS and groups[cells[0]] >= 0
        ]
        self._rows = [
            (standardise(values[:, cells]) / len(cells) ** 0.5).astype(np.float32) for cells in units
        ]
        sizes = np.array(list(map(len, units)), float)
        # Donors differ however many cells each gave, so none weighs more than the typical one.
        self._weights = np.minimum(sizes, np.median(sizes) if units else 0) - 3
        codes = np.array([groups[cells[0]] for cells in units])
        self._members = np.unique(codes)[:, None] == codes
        self.is_replicated = len(units) > len(self._members) > 1
        """Some group has more than one donor."""
        self.has_few = len(units) - len(self._members) <= _FEW_DONORS
        self._n_pairs = 0 if sources is None else len(sources) * len(values)
        self._varying_share = 1.0 if sources is None or not self.is_replicated else self._surveyed(sources)

    def _varies(self, z: Floats) -> Bools:
        """Whether the donors differ at all, whatever their groups. Takes donors x pairs.

        That is independent of F where the groups do not differ, so it may weigh the tests (Bourgon et al. 2010).
        """
        from scipy import special

        total = self._weights.sum()
        squares = self._weights @ (z - self._weights @ z / total) ** 2
        least = max(special.chdtri(len(z) - 1, 1 / self._n_pairs), total * _LEAST_SPREAD**2)
        return np.asarray(squares > least)

    def _surveyed(self, sources: Ints) -> float:
        """The share of all pairs in which the donors differ."""
        sources, found = sources[:: math.ceil(self._n_pairs / _SURVEYED_PAIRS)], 1
        n_genes = len(self._rows[0])
        for part in spans(0, len(sources), _PAIRS_AT_ONCE // n_genes + 1):
            r = np.array([(rows[sources[part]] @ rows.T).ravel() for rows in self._rows])
            found += int(self._varies(_fisher_z(r)).sum())
        return found / (len(sources) * n_genes)

    def z_scores(self, sources: Ints, targets: Ints) -> Floats:
        """For each pair, as a two-sided normal deviate. It is 0 without replication."""
        from scipy import special

        if not self.is_replicated:
            return np.zeros(len(sources))
        r = np.empty((len(self._rows), len(sources)))
        for own, rows in zip(r, self._rows, strict=True):
            for pairs in spans(0, len(sources), _VALUES_AT_ONCE // rows.shape[1] + 1):
                own[pairs] = np.einsum("ps,ps->p", rows[sources[pairs]], rows[targets[pairs]])
        z, weights = _fisher_z(r), self._members * self._weights
        means = weights @ z / weights.sum(axis=1, keepdims=True)
        between = weights.sum(axis=1) @ (means - self._weights @ z / self._weights.sum()) ** 2
        within = self._weights @ (z - self._members.T @ means) ** 2
        compared, freedom = len(means) - 1, len(z) - len(means)
        # Donors cannot agree better than their cells allow.
        p = special.fdtrc(compared, freedom, between / compared / np.maximum(within / freedom, 1))
        if self._n_pairs:
            p = np.minimum(2 * p / (1 + self._varies(z) / self._varying_share), 1)
        return np.asarray(-special.ndtri(np.maximum(p, 1e-300) / 2))
