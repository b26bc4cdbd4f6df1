"""The genes that a run keeps."""

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.errors import InputError, some
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.prepare.transforms import TOO_RARE

LARGEST_VALUE = 1e100


class Choice:
    """The genes that are still in, and why each of the others is out."""

    def __init__(self, ids: list[str]) -> None:
        self._ids = ids
        self.kept: Ints = np.arange(len(ids))
        self.dropped: dict[str, str] = {}

    def ids(self) -> list[str]:
        return [self._ids[i] for i in self.kept]

    def drop(self, out: Bools, reason: str) -> None:
        """Drop the genes marked in `out`, which covers all genes."""
        self.dropped.update((self._ids[i], reason) for i in self.kept[out[self.kept]])
        self.kept = self.kept[~out[self.kept]]

    def drop_flat(self, observed: Ints, low: Floats, high: Floats, when: str = "") -> None:
        self.drop(observed == 0, "empty")
        self.drop(high - low < 1 / LARGEST_VALUE, "constant" + when)
        self.drop(observed < FEWEST_SAMPLES, f"fewer than {FEWEST_SAMPLES} values{when}")

    def drop_flattened(self, values: Floats) -> Floats:
        """Drop the genes of which adjusting or averaging left nothing, and give the others' rows."""
        before = self.kept
        observed, (low, high) = np.zeros(len(self._ids), np.int64), np.zeros((2, len(self._ids)))
        observed[before] = np.count_nonzero(~np.isnan(values), axis=1)
        low[before], high[before] = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        self.drop_flat(observed, low, high, " after adjusting or averaging")
        return values if len(before) == len(self.kept) else values[np.isin(before, self.kept)]

    def keep_top(self, variances: Floats, count: int, regulators: set[str] | None) -> list[str]:
        out = np.zeros(len(self._ids), bool)
        out[self.kept[np.argsort(-variances, kind="stable")[count:]]] = True
        spared = out & np.array([gene in (regulators or ()) for gene in self._ids])
        self.drop(out & ~spared, f"not among the {count:,} most variable")
        return (
            [f"Regulators kept beside the {count:,} most variable genes: {spared.sum():,}."]
            if spared.any()
            else []
        )

    def check_enough(self, name: str) -> None:
        if len(self.kept) < 2:
            reasons = pd.Series(self.dropped, dtype=object).value_counts()
            told = some(f"{count:,} {reason}" for reason, count in reasons.items()) or "none"
            cure = (
                "Use `transform='none'` to keep rare genes." if TOO_RARE in reasons else "Check the values."
            )
            raise InputError(
                f"{name} has {len(self.kept)} usable genes, and a network needs at least 2 "
                f"(dropped: {told}). {cure}"
            )
