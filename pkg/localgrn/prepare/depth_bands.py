"""Compares single cells only with others of about their depth."""

from dataclasses import replace

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.groups import Groups
from localgrn.kernels.keyed_random import draws, keys_of, mix

_FEWEST_SHUFFLED, _FEWEST_EVENED, _MOST_BANDS = 10, 50, 100
_FEWEST_CELLS = 300
"""With fewer, ranking within bands costs more signal than it removes depth, so only the shuffles keep to bands."""


def in_depth_bands(batches: Ints, depths: Floats, fewest: int = _FEWEST_SHUFFLED) -> Ints:
    """Cut each batch into groups of samples with about the same depth."""
    grouped = pd.Series(depths).groupby(batches)
    members = grouped.transform("size").to_numpy()
    bands = np.clip(members // fewest, 1, _MOST_BANDS)
    places = grouped.rank(method="first").to_numpy(np.int64) - 1
    return np.asarray(pd.factorize(batches * _MOST_BANDS + places * bands // members)[0])


def as_scored(data: Dataset) -> Dataset:
    """What a method scores and shuffles.

    A gene may follow depth more than counting explains, as the marker of a large cell type does. Its residuals are
    therefore ranked within bands of depth, so that it shares nothing with the other such genes for that reason alone.
    """
    if data.depths is None:
        return data
    if data.cells is not None:
        return _of_cells(data)
    if not data.is_randomised or len(data.samples) < _FEWEST_CELLS:
        return replace(data, batches=in_depth_bands(data.batches, data.depths))
    from localgrn.kernels.ranks import normal_scores, rank

    bands = Groups(in_depth_bands(data.batches, data.depths, _FEWEST_EVENED))
    values = np.empty(data.values.shape)
    for members in bands.members():
        band = np.ascontiguousarray(data.values[:, members])
        values[:, members] = np.where(
            np.isnan(band),
            np.nan,
            normal_scores(rank(np.where(np.isnan(band).all(axis=1, keepdims=True), 0, band))),
        )
    noiseless = None if data.noiseless is None else bands.centred(data.noiseless)
    return replace(data, values=values, noiseless=noiseless, batches=bands.codes)


def _undo_closure(values: Floats, noiseless: Floats, shares: Floats) -> None:
    """Among cells of one depth, more of one gene means less of another, which shows in a small panel.

    One draw for each cell, which each gene takes by the root of its share, gives back what fixing the depth took.
    """
    from localgrn.kernels.ranks import normal_scores, rank

    drawn = normal_scores(rank(draws(keys_of(["depth"]), values.shape[1]).astype(float)))[0]
    loadings = np.sqrt(shares / np.maximum(1 - shares, 0.5))
    for ranked, plain, loading in zip(values, noiseless, loadings, strict=True):
        if spread := plain.std():
            ranked += loading * np.mean(ranked * plain) / spread * drawn
            plain += loading * spread * drawn


def _of_cells(data: Dataset) -> Dataset:
    """Ties are broken by draws that the gene's id fixes, or a cell's zeros would tell which band it is in."""
    from localgrn.kernels.ranks import normal_scores, rank

    assert data.depths is not None
    cells = data.cells.take(data.cells.evenly(len(data.samples)))
    bands, keys = Groups(in_depth_bands(data.batches, data.depths, _FEWEST_EVENED)), keys_of(data.genes)
    values, noiseless = np.empty((2, *data.values.shape))
    for band in cells.bands():
        noiseless[:, band] = cells.residuals(band)[0].T
    for members in bands.members():
        # A count of 1 is a higher level in a shallower cell, so its rank must not go by that.
        places = rank(cells.counts(members).T.astype(float)).below
        values[:, members] = normal_scores(rank(places + mix(keys[:, None], members) / 2.0**65))
    _undo_closure(values, noiseless, cells.shares)
    if len(cells.covariates):
        covariates = bands.centred(cells.covariates)
        values -= values @ np.linalg.pinv(covariates, 1e-8) @ covariates
    shuffled = in_depth_bands(bands.codes, data.depths) if len(bands) < _MOST_BANDS // 5 else bands.codes
    return replace(data, values=values, noiseless=noiseless, batches=shuffled, cells=None)
