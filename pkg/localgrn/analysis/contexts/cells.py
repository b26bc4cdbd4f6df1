"""What single cells ask of a context: its cells have both genes, and its donors agree."""

import numpy as np

from localgrn.analysis.contexts.candidates import Contrast
from localgrn.analysis.contexts.scan import Found
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import CONTRAST, LEAST_SHOWN, THROUGHOUT, UNSEEN_ON_A_SIDE
from localgrn.core.dataset import Dataset
from localgrn.prepare.cells.donors import BetweenDonors, donors_of

_ABSENT, _RARER = 0.03, 5
"""A group lacks a gene if less than this share of its cells have it, and the others this many times as often."""


class CellChecks:
    def __init__(self, data: Dataset, contrasts: list[Contrast]) -> None:
        self._data, self._contrasts = data, contrasts
        sides = np.array([[each.inside, each.known & ~each.inside] for each in contrasts], np.float32)
        sides = sides.reshape(-1, len(data.samples))
        shown = (data.values != 0).astype(np.float32) @ sides.T / sides.sum(axis=1)
        self._shown = shown.reshape(len(shown), -1, 2)
        """Genes x contrasts x their two sides: the share of cells that have the gene."""
        distinct = np.array([each.distinct for each in contrasts], np.bool_)[:, None]
        self._lacks = distinct & (self._shown < np.minimum(_ABSENT, self._shown[..., ::-1] / _RARER))
        self._sizes = sides.sum(axis=1)

    def __call__(self, found: Found, sources: Ints, targets: Ints) -> Found:
        """Works in place."""
        if not self._contrasts:
            return found
        sources, targets = (rows % len(self._shown) for rows in (sources, targets))  # They may be lagged.
        both = np.minimum(self._shown[sources], self._shown[targets]) >= LEAST_SHOWN
        for number in range(len(self._contrasts)):
            rows = np.flatnonzero(
                (found.z > 0) & (found.basis == CONTRAST) & (np.abs(found.division) == number + 1)
            )
            z = found.z[rows] * np.sign(found.division[rows])
            z, holds_opposite = self._checked(number, z, both[rows, number], sources[rows], targets[rows])
            found.z[rows], found.reverses[rows] = np.abs(z), found.reverses[rows] & holds_opposite
            if found.outcomes.shape[1]:
                outcomes = found.outcomes[:, number]
                outcomes[:, 0], holds_opposite = self._checked(
                    number, outcomes[:, 0], both[:, number], sources, targets
                )
                outcomes[:, 2] *= holds_opposite
        lacking = (self._lacks[sources] | self._lacks[targets]).reshape(
            len(sources), len(self._sizes)
        ) * self._sizes
        rows = np.flatnonzero((found.finding == THROUGHOUT) & lacking.any(axis=1))
        number, side = np.divmod(lacking[rows].argmax(axis=1), 2)
        found.finding[rows], found.finding_basis[rows] = UNSEEN_ON_A_SIDE, CONTRAST
        found.finding_division[rows] = (number + 1) * (2 * side - 1)
        return found

    def _checked(
        self, number: int, z: Floats, both: Bools, sources: Ints, targets: Ints
    ) -> tuple[Floats, Bools]:
        """`z` is negative if the outside leads. Also gives whether the other side has both genes."""
        contrast, leading = self._contrasts[number], (z < 0).astype(np.intp)
        z = z * both[np.arange(len(z)), leading]
        donors = None if contrast.column is None else donors_of(self._data, contrast.column)
        if donors is not None and z.any():
            genes, ends = np.unique([sources[z != 0], targets[z != 0]], return_inverse=True)
            test = BetweenDonors(
                self._data.values[genes], donors, np.where(contrast.known, contrast.inside, -1)
            )
            limits = test.z_scores(*ends.reshape(2, -1))
            z[z != 0] = np.clip(z[z != 0], -limits, limits)
        return z, both[np.arange(len(z)), 1 - leading]
