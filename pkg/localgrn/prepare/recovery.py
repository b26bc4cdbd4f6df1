"""Recovers the counts behind logged, normalised or scaled values.

In a sample, such values take only the levels of 0, 1, 2, ... reads. Its lowest level is its floor, and the step to the
next is one read. Both follow its depth, which is why they link unrelated genes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.prepare.blocks import View

_BASES = (2.0, np.e, 10.0, None)
"""Of the logarithm; None for values that are only normalised."""
_PROBED_SAMPLES, _PROBED_GENES, _FEWEST_GENES = 60, 3000, 10
_MOST_READS, _TOLERANCE, _FEWEST_LEVELS, _WHOLE_SHARE = 12, 0.15, 30, 0.8
"""Levels are checked up to this many reads, beyond which a file's rounding may blur them."""
_LARGEST_STEP = 6
"""A sample's lowest count above 0 may be more than 1."""
_HIGHEST_COUNT = 1e12


@dataclass(frozen=True)
class _Decoder:
    base: float | None
    floors: Floats
    units: Floats
    """These two have a place for each stored sample."""

    def __call__(self, block: Floats, genes: Ints, samples: Ints) -> Floats:
        counts = (_unlogged(block, self.base) - self.floors[samples]) / self.units[samples]
        return np.asarray(np.rint(np.clip(counts, 0, _HIGHEST_COUNT)))


class Recovered(NamedTuple):
    view: View
    form: str
    """What the values were, to follow "The values are"."""
    depths: Floats | None
    """For each stored sample, the depth that it was normalised by, if it was."""


def _unlogged(values: Floats, base: float | None) -> Floats:
    return values if base is None else np.asarray(np.exp(np.minimum(values * np.log(base), 200)))


def _probe(view: View) -> Floats:
    genes, samples = (
        slice(None, None, -(-count // most))
        for count, most in ((len(view.genes), _PROBED_GENES), (len(view.samples), _PROBED_SAMPLES))
    )
    return view.of_genes(genes).of_samples(samples).dense()


def _lowest_above(values: Floats, floors: Floats) -> Floats:
    return np.asarray(np.min(values, axis=0, where=values > floors + 1e-6 * np.abs(floors), initial=np.inf))


def _are_whole(reads: Floats) -> bool:
    """Whether the distinct low levels are whole numbers. A level of 1 may be so by construction, and proves nothing."""
    ordered = np.sort(reads, axis=0)
    is_new = np.diff(ordered, axis=0, prepend=0) > 1e-3
    levels = ordered[is_new & (np.abs(ordered - 1) > 1e-3) & (ordered <= _MOST_READS)]
    whole = np.rint(levels)
    if (
        np.count_nonzero(whole > 1) < min(_FEWEST_LEVELS, 8 * reads.shape[1])
        or len(np.unique(whole[whole > 1])) < 2
    ):
        return False
    return bool(np.mean(np.abs(levels - whole) < _TOLERANCE) >= _WHOLE_SHARE)


def recover_counts(view: View) -> Recovered | None:
    if len(view.genes) < _FEWEST_GENES:
        return None
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        probe = _probe(view)
        nonzero = probe[np.abs(probe) > 0]
        if not len(nonzero) or np.mean(nonzero == np.rint(nonzero)) > 0.9:
            return None
        if found := _from_levels(view, probe, _BASES):
            return found
        unscaled = _unscaled(view, probe)
        found = None if unscaled is None else _from_levels(unscaled, _probe(unscaled), (np.e,))
        return found._replace(form=f"scaled, {found.form}") if found else None


def _from_levels(view: View, probe: Floats, bases: tuple[float | None, ...]) -> Recovered | None:
    lowest, grid = np.fmin.reduce(probe, axis=0), np.diff(np.unique(probe[~np.isnan(probe)]))
    # Rounded values have steps too, but no finer ones anywhere.
    has_steps = np.median((probe == lowest).sum(axis=0)) >= 2 and np.median(
        _lowest_above(probe, lowest) - lowest
    ) > 3.5 * grid.min(initial=np.inf)
    for base in bases:
        levels, ones = _unlogged(probe, base), np.ones(view.stored.shape[1])
        if base and np.nanmin(probe) >= 0 and _are_whole(levels - 1):
            return Recovered(view.through(_Decoder(base, ones, ones)), "logged counts", None)
        floors = np.fmin.reduce(levels, axis=0)
        units = _lowest_above(levels, floors) - floors
        if has_steps and _are_whole((levels - floors) / units):
            decoder = _fitted(view, base)
            return Recovered(
                view.through(decoder),
                "logged, normalised counts" if base else "normalised counts",
                1 / decoder.units,
            )
    return None


def _fitted(view: View, base: float | None) -> _Decoder:
    lowest, second = np.full((2, len(view.samples)), np.inf)
    for _, block in view.blocks():
        block = np.vstack([block, lowest, second])
        lowest = np.fmin.reduce(block, axis=0)
        second = _lowest_above(block, lowest)
    # Where most samples share a floor, as after log1p, one without a zero has it too.
    if np.mean(lowest == (usual := np.median(lowest))) > 0.5:
        lowest, second = np.full(len(lowest), usual), np.where(lowest > usual, lowest, second)
    floors = _unlogged(lowest, base)
    units = _unlogged(second, base) - floors
    reads = (_unlogged(view.thinned(4_000_000).dense(), base) - floors) / units
    # The lowest count is the least multiplier that makes the others whole.
    reads[~((reads > 0) & (reads <= _MOST_READS))] = 0
    steps, unsettled = np.ones(len(units)), np.arange(len(units))
    for step in range(1, _LARGEST_STEP + 1):
        some = step * reads[:, unsettled]
        fits = (np.abs(some - np.rint(some)) > _TOLERANCE).sum(axis=0) <= 0.1 * np.count_nonzero(some, axis=0)
        steps[unsettled[fits]], unsettled = step, unsettled[~fits]
    usable = np.isfinite(second) & (units > 0)
    stored_floors, stored_units = np.zeros(view.stored.shape[1]), np.ones(view.stored.shape[1])
    stored_floors[view.samples], stored_units[view.samples] = (
        floors,
        np.where(usable, units / steps, np.median(units[usable])),
    )
    return _Decoder(base, stored_floors, stored_units)


def commonest_ratio(ratios: Floats) -> tuple[float, float]:
    """The positive value that most ratios share within a thousandth, or NaN, and their share."""
    logs = np.sort(np.log(ratios[np.isfinite(ratios) & (ratios > 0)]))
    counts = np.searchsorted(logs, logs + 1e-3) - np.arange(len(logs))
    if not len(logs) or counts.max() < max(4, 0.02 * len(logs)):
        return np.nan, 0.0
    return float(np.exp(logs[np.argmax(counts) + counts.max() // 2])), counts.max() / len(ratios)


def _spike(ratios: Floats) -> float:
    return commonest_ratio(ratios)[0]


@dataclass(frozen=True)
class _Unscaler:
    """Has a place for each stored gene."""

    lows: Floats
    spreads: Floats
    starts: Floats

    def __call__(self, block: Floats, genes: Ints, samples: Ints) -> Floats:
        return (block - self.lows[genes, None]) * self.spreads[genes, None] + self.starts[genes, None]


def _unscaled(view: View, probe: Floats) -> View | None:
    """Undo each gene's scaling of log1p values. Two genes with the same count in a cell had the same value there."""
    if not np.nanmin(probe) < 0 or np.mean(probe == np.fmin.reduce(probe, axis=1)[:, None]) < 0.2:
        return None
    cells = view.of_samples(slice(None, None, -(-len(view.samples) // 4000)))
    heights = cells.thinned(1_000_000).dense()
    heights -= np.fmin.reduce(heights, axis=1)[:, None]
    reference = heights[np.argmin(np.abs((heights > 0).mean(axis=1) - 0.4))]
    heights *= np.array([_spike(reference / gene) for gene in heights])[:, None]
    one = _lowest_above(heights, np.zeros(1))
    two = _lowest_above(heights, 1.01 * one)
    one, two, known = one[np.isfinite(two)], two[np.isfinite(two)], one
    if len(one) < _FEWEST_LEVELS:
        return None
    # The common scale is that at which a cell's second level is twice its first.
    low, high = np.full(len(one), 1e-3), np.full(len(one), 50.0)
    for _ in range(30):
        middle = np.sqrt(low * high)
        above = np.expm1(middle * two) > 2 * np.expm1(middle * one)
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    if np.isnan(scale := _spike(np.where((low > 2e-3) & (high < 40), low, np.nan))):
        return None
    lows, spreads, starts = np.zeros((3, view.stored.shape[0]))
    lows[view.genes] = np.concatenate([np.fmin.reduce(block, axis=1) for _, block in view.blocks()])
    for rows, block in cells.blocks():
        genes = view.genes[rows]
        for gene, height in zip(genes, block - lows[genes, None], strict=True):
            ratios = np.where(height > 0, scale * known / height, np.nan)
            spreads[gene] = _spike(ratios)
            if np.isnan(spreads[gene]) and 0 < np.mean(height > 0) < 0.5:
                spreads[gene] = np.nanmedian(
                    np.append(ratios[np.isfinite(ratios)], 1)
                )  # Most of so rare a gene's counts are 1.
            elif np.isnan(
                spreads[gene]
            ):  # It is too abundant for a floor to matter, so any such level will do.
                spreads[gene], starts[gene] = 0.4, scale * np.median(one) + 2
    return view.through(_Unscaler(lows, spreads, starts))
