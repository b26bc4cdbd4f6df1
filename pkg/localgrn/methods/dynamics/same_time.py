"""The ensemble on a time course's samples, for the edges that show no lag."""

from dataclasses import replace

import numpy as np

from localgrn.core.arrays import Ints
from localgrn.core.dataset import Dataset
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.kernels.standard import standardise
from localgrn.methods.ensemble.method import Ensemble
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.screening import Screen, Screened
from localgrn.methods.ensemble.whitening import unit_rows
from localgrn.prepare.innovations import Innovations


def _screen_of(data: Dataset) -> Screen:
    return Screen(data, data.views.map(rank).map(normal_scores).map(unit_rows))


class SameTime(Ensemble):
    """Candidates compete on the levels less their trend. The screen also sees the levels whole, and the innovations."""

    def __init__(self, innovations: Innovations, options: InferOptions, seed: int) -> None:
        data = innovations.data
        means, spreads = (measure(data.values, axis=1, keepdims=True) for measure in (np.nanmean, np.nanstd))
        detrended = np.where(np.isnan(data.values), np.nan, innovations.detrended(np.arange(len(data.genes))))
        super().__init__(
            replace(data, values=means + spreads * standardise(detrended), noiseless=None), options, seed
        )
        fresh = innovations.exchangeable
        self._other_screens = (
            _screen_of(data),
            _screen_of(replace(fresh, values=means + spreads * fresh.values)),
        )

    def screened(self, targets: Ints) -> Screened:
        own, whole, fresh = (screen(targets) for screen in (self.screen, *self._other_screens))
        return own._replace(
            merit=np.cbrt(own.merit * whole.merit * fresh.merit),
            likeness=(own.likeness + whole.likeness + fresh.likeness) / 3,
            flips=np.maximum(own.flips, fresh.flips),
        )

    def top_splits(self, targets: Ints, short: Ints) -> None:
        """The contexts of a time course are no thresholds on single genes."""
