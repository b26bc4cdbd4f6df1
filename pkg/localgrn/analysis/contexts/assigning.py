"""Places new samples in a pair's groups. Each function gives a group for each sample, or -1."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import is_true
from localgrn.analysis.contexts.candidates import codes_of
from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.groupings import clipped, marker_scores, markers_of
from localgrn.analysis.contexts.mixture import component_densities
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import CONTRAST, PARTITION
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, some
from localgrn.io.labels import plain_label
from localgrn.prepare.new_samples import NewSamples
from localgrn.prepare.time_columns import read_times


def cells_of(sheet: pd.DataFrame, title: str) -> "pd.Series[Any]":
    """The new sheet's column that has this title, in any case."""
    found = (
        [title]
        if title in sheet
        else [each for each in sheet.columns if plain_label(str(each)) == plain_label(title)]
    )
    if not found:
        raise InputError(
            f"The new samples' sheet has no column {title!r}, which sets this pair's contexts, but "
            f"{some(sheet.columns)}. Add it, or leave out `samples=` to place them by their expression."
        )
    return sheet[found[0]]


def in_division(
    divisions: Divisions,
    basis: int,
    division: int,
    pair: tuple[int, int],
    new: NewSamples,
    sheet: pd.DataFrame | None,
) -> Ints:
    if basis == CONTRAST:
        contrast = divisions.candidates.contrasts[abs(division) - 1]
        if contrast.column is None:
            return np.asarray(
                (_scores(divisions, [contrast.grouping], new)[0] > 0) != (division > 0), np.int64
            )
        if sheet is not None:
            cells = cells_of(sheet, contrast.column)
            if (courses := divisions.data.courses) is not None and contrast.column == courses.time_title:
                cells = pd.Series(read_times(sheet, str(cells.name)))
            return np.where(
                cells.isna() & (cells.dtype.kind == "f"), -1, is_true(cells, contrast.value) != (division > 0)
            )
    elif basis == PARTITION:
        partition = divisions.candidates.partitions[division - 1]
        if partition.column is None:
            return codes_of(_scores(divisions, list(partition.groupings), new))
        if sheet is not None:
            cells = cells_of(sheet, partition.column)
            return codes_of(np.array([is_true(cells, value) for value in partition.values]))
    else:

        def levels(genes: list[int]) -> Floats:
            new.require(genes)
            return new.levels(genes)

        return divisions.groups_by_genes(basis, division, *pair, levels)
    return by_resemblance(divisions.data, divisions.groups(basis, division, *pair), pair, new)


def _standardised(data: Dataset, genes: list[int], levels: Floats) -> Floats:
    known = data.values[genes]
    return np.asarray(
        (levels - np.nanmean(known, axis=1, keepdims=True)) / np.nanstd(known, axis=1, keepdims=True)
    )


def _scores(divisions: Divisions, rows: list[int], new: NewSamples) -> Floats:
    groupings = divisions.candidates.groupings.take(rows)
    new.require(groupings.markers[groupings.weights != 0].tolist())
    genes = groupings.markers.ravel().tolist()
    return marker_scores(groupings, _standardised(divisions.data, genes, new.levels(genes)))


def by_resemblance(data: Dataset, groups: Ints, pair: tuple[int, int], new: NewSamples) -> Ints:
    """The group whose markers a sample has, by diagonal discriminant analysis, or else the pair's likelier line."""
    used = np.unique(groups[groups >= 0])
    found = [markers_of(data.measured().values, groups == group, groups >= 0) for group in used]
    genes = sorted({int(gene) for markers, weights in found for gene in markers[weights != 0]} - set(pair))
    new.require(genes or list(pair))
    if not genes:
        x, y = new.levels(list(pair))
        densities = component_densities(
            np.array([_gaussian(data.values[list(pair)], groups == group) for group in used]), x, y
        )
        return np.where(np.isnan(x + y), -1, used[np.argmax(np.nan_to_num(densities), axis=1)])
    known, levels = (
        clipped(_standardised(data, genes, data.values[genes])),
        _standardised(data, genes, new.levels(genes)),
    )
    centres = np.array([known[:, groups == group].mean(axis=1) for group in used])
    off = known[:, groups >= 0] - centres[np.searchsorted(used, groups[groups >= 0])].T
    weights = ~np.isnan(levels) / (off.var(axis=1, keepdims=True) + 0.05)
    distances = [(np.square(clipped(levels) - centre[:, None]) * weights).sum(axis=0) for centre in centres]
    return np.where(weights.any(axis=0), used[np.argmin(distances, axis=0)], -1)


def _gaussian(pair: Floats, members: Any) -> list[float]:
    levels = pair[:, members & ~np.isnan(pair).any(axis=0)]
    if levels.shape[1] < 2:
        return [0.0] * 6
    (xx, xy), (_, yy) = np.cov(levels) + 0.01 * np.diag(np.nanvar(pair, axis=1))
    return [levels.shape[1], *levels.mean(axis=1), xx, xy, yy]
