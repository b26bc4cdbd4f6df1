"""What is new in each sample: the part of a gene's level that neither its own series nor the trend foretells.

Drift and trends make unrelated genes correlate, but not their innovations. So those are what a run with times tests.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.courses import MOST_STEPS_BACK, Courses
from localgrn.core.dataset import Dataset
from localgrn.core.groups import Groups
from localgrn.kernels.standard import fill_gaps, standardise
from localgrn.prepare.memory import Memory, Recall
from localgrn.prepare.nulls import ShuffleReplicates, shuffle_within_batches
from localgrn.prepare.replication import independent_share, replicate_sets
from localgrn.prepare.trends import (
    orthonormal,
    shared_by_series,
    shares_of_spent,
    spent_samples,
    trend_basis,
    uncorrelated,
    without,
)

FEWEST_STEADY = 8
"""With this many, the steady states get a mean and a spread of their own."""
_SURVEYED_GENES, _MADE_UP_GENES = 400, 10
_FARTHEST, _PLAIN_LAG = 4.0, 3.0
"""z-scores."""
_MAIN_TREND = 0.1
"""The share of all genes' variance that one curve must hold."""
_MOST_TRENDS = 5


def interpolated(values: Floats, courses: Courses) -> Floats:
    """Put in each gap the mean of the gene's values at that point and its neighbours, or else the gene's mean."""
    gapped = np.flatnonzero(np.isnan(values).any(axis=1))
    if not len(gapped):
        return values
    means = courses.by_point.means(values[gapped]).T
    sums, counts = np.nan_to_num(means), 1.0 * ~np.isnan(means)
    later = np.flatnonzero(courses.follows[courses.firsts])
    earlier = courses.before[courses.firsts[later]]
    for table in (sums, counts):
        own = table.copy()
        table[later] += own[earlier]
        np.add.at(table, earlier, own[later])
    near = (sums / np.where(counts > 0, counts, np.nan)).T[:, courses.points]
    filled = values.copy()
    filled[gapped] = fill_gaps(np.where(np.isnan(values[gapped]), near, values[gapped]))
    return filled


def _scales(innovations: Floats) -> Floats:
    """A sample that is far out in all genes, as after a shock, would tie them all together."""
    squares = np.minimum(innovations**2, _FARTHEST**2)
    seen = np.count_nonzero(~np.isnan(squares), axis=0)
    return np.asarray(np.sqrt((np.nansum(squares, axis=0) + _MADE_UP_GENES) / (seen + _MADE_UP_GENES)))


class Innovations:
    """A *lagged row* is a gene's number, plus the number of genes for each step back."""

    def __init__(self, data: Dataset) -> None:
        assert data.courses is not None
        self.data, self.courses = data, data.courses
        apart = self.courses.steady & (self.courses.steady.sum() >= FEWEST_STEADY)
        self._parts = [np.flatnonzero(part) for part in (~apart, apart) if part.any()]
        self._bases = [trend_basis(self.courses, data.batches, part) for part in self._parts]
        self._n_kept = [len(basis) - basis.shape[1] for basis in self._bases]
        self.n_free = sum(self._n_kept)
        """The samples, less the terms of the trend."""

    @cached_property
    def _recall(self) -> Recall:
        return Recall(self.courses, self._parts[0])

    @cached_property
    def _spent(self) -> list[Ints]:
        return [spent_samples(basis) for basis in self._bases]

    @cached_property
    def kept(self) -> Ints:
        """The samples that have a column in the exchangeable tables."""
        return np.concatenate([np.delete(*each) for each in zip(self._parts, self._spent, strict=True)])

    @cached_property
    def _surveyed(self) -> Ints:
        return np.arange(0, len(self.data.genes), math.ceil(len(self.data.genes) / _SURVEYED_GENES))

    def _levels(self, genes: Ints) -> Floats:
        return standardise(interpolated(self.data.values[genes], self.courses))

    def fitted(self) -> Courses:
        """The courses, with the genes' memories and the samples' scales."""
        levels = self._levels(np.arange(len(self.data.genes))).T[self._parts[0]]
        memories = self._recall.fit(without(self._bases[0], levels), self._bases[0])
        self.courses = replace(self.courses, memories=memories, scales=np.ones(len(self.data.samples)))
        self.courses = replace(self.courses, scales=_scales(self.of(self._surveyed)))
        return self.courses

    def _residuals(self, genes: Ints) -> Iterator[tuple[int, Ints, Floats, Floats]]:
        """A part of the samples, some places among `genes`, their residuals there, and the basis that those lack."""
        levels, (first, *others) = self._levels(genes).T, self._parts
        memories, kinds = np.unique(self.courses.memories[genes], axis=0, return_inverse=True)
        terms = self._bases[0].shape[1]
        for kind, memory in enumerate(memories):
            places = np.flatnonzero(kinds == kind)
            table = np.hstack([self._bases[0], levels[np.ix_(first, places)]])
            white, _ = next(self._recall.whitened(table, [Memory(*memory)]))
            basis = np.linalg.qr(white[:, :terms])[0]
            yield 0, places, without(basis, white[:, terms:]), basis
        for part in others:
            yield 1, np.arange(len(genes)), without(self._bases[1], levels[part]), self._bases[1]

    def of(self, genes: Ints) -> Floats:
        """These genes x all samples, with a variance of about 1."""
        found = np.empty((len(genes), len(self.data.samples)))
        for part, places, residuals, _ in self._residuals(genes):
            found[np.ix_(places, self._parts[part])] = _evened(residuals.T)
        return np.where(np.isnan(self.data.values[genes]), np.nan, found / self.courses.scales)

    def detrended(self, genes: Ints) -> Floats:
        """These genes' standardised levels, less the trend. Gaps are filled."""
        levels = self._levels(genes)
        for part, basis in zip(self._parts, self._bases, strict=True):
            levels[:, part] = without(basis, levels[:, part].T).T
        return levels

    def without_main_trends(self, levels: Floats) -> Floats | None:
        """All genes' levels, less the few curves over time that many share. None if there is none.

        Taking out the whole trend would blend each sample with later ones, which a regression on lags mistakes.
        """
        part, basis = self._parts[0], self._bases[0]
        timed = standardise(levels[self._surveyed][:, part])
        curves = basis @ np.linalg.svd(timed @ basis, full_matrices=False)[2][:_MOST_TRENDS].T
        series = Groups(self.courses.series[part])
        least = _MAIN_TREND + 1 / len(timed)  # One gene's own curve holds that much.
        curves = curves[:, [shared_by_series(timed, curve, series) > least for curve in curves.T]]
        if not curves.size:
            return None
        levels = levels.copy()
        levels[:, part] = without(curves, levels[:, part].T).T
        return levels

    def earlier(self, genes: Ints, steps: int) -> Floats:
        """Their detrended levels so many steps before each sample; NaN where the series had not begun."""
        return self._stepped_back(self.detrended(genes), steps)

    def _stepped_back(self, detrended: Floats, steps: int) -> Floats:
        points = self.courses.points_back(steps)
        levels = self.courses.by_point.means(standardise(detrended))[:, points]
        return np.where(points < 0, np.nan, levels)

    def rows(self, lagged: Ints) -> Floats:
        """Innovations, or earlier levels for the rows that lie some steps back."""
        steps, genes = np.divmod(lagged, len(self.data.genes))
        found = np.empty((len(lagged), len(self.data.samples)))
        for back in np.unique(steps):
            wanted = genes[steps == back]
            found[steps == back] = self.earlier(wanted, back) if back else self.of(wanted)
        return found

    def likeliest_lags(self, sources: Ints, targets: Ints) -> Floats:
        """For each pair: no lag, unless either gene's level a step earlier plainly fits the other better."""
        from localgrn.kernels.correlation import correlate

        count = len(self.data.genes)
        lagged, ends = np.unique([sources, targets, sources + count, targets + count], return_inverse=True)
        rows, (first, second, first_before, second_before) = self.rows(lagged), ends.reshape(4, -1)
        fits = [
            correlate(rows, *pair)
            for pair in ((first, second), (first_before, second), (first, second_before))
        ]
        z = np.array([np.abs(fit.r) * np.sqrt(fit.shared) for fit in fits])
        z[0] = np.maximum(z[0], _PLAIN_LAG)
        return np.asarray(np.array([0, 1, -1])[np.argmax(z, axis=0)] * self.courses.step)

    @cached_property
    def trend_share(self) -> float:
        """The typical gene's share of variance over time that the trend holds."""
        part = self._parts[0]
        whole = self._levels(self._surveyed)[:, part].var(axis=1)
        left = self.detrended(self._surveyed)[:, part].var(axis=1)
        return float(np.mean(1 - left / np.maximum(whole, 1e-12)))

    @cached_property
    def independent_share(self) -> float:
        """The effective share of the samples for a correlation of `rows`."""
        values, batches = _varying(self._surveyed_innovations), np.zeros_like(self.data.batches)
        some = replace(self.data, values=values, genes=self.data.genes[: len(values)], batches=batches)
        return independent_share(some) * self.n_free / len(self.data.samples)

    @cached_property
    def _exchangeable(self) -> tuple[Floats, Floats]:
        """All genes' innovations in the kept samples, and the scales that those were divided by."""
        data, tables = self.data, [np.empty((len(self.data.genes), size)) for size in self._n_kept]
        for part, places, residuals, basis in self._residuals(np.arange(len(data.genes))):
            tables[part][places] = _evened(uncorrelated(residuals, basis, self._spent[part]).T)
        values, gaps = np.hstack(tables), np.isnan(data.values[:, self.kept])
        values[gaps & ((~gaps).sum(axis=1, keepdims=True) > 2)] = np.nan
        scales = _scales(values)
        return values / scales, scales

    @cached_property
    def exchangeable(self) -> Dataset:
        """All genes' innovations, in samples that may be shuffled as any are."""
        data, values = self.data, standardise(self._exchangeable[0])
        parts = np.repeat(np.arange(len(self._parts)), self._n_kept)
        twins = replicate_sets(_varying(values))
        return replace(
            data,
            values=values,
            samples=[data.samples[sample] for sample in self.kept],
            positions=np.argsort(np.argsort(data.positions[self.kept])),
            batches=Groups(2 * data.batches[self.kept] + parts).codes,
            sheet=None if data.sheet is None else data.sheet.iloc[self.kept],
            noiseless=None,
            depths=None,
            courses=None,
            null_model=shuffle_within_batches if twins is None else ShuffleReplicates(twins),
        )

    @cached_property
    def exchangeable_earlier(self) -> list[Floats]:
        """For one step back and so on: all genes' `earlier` levels, in the samples of `exchangeable`."""
        detrended = self.detrended(np.arange(len(self.data.genes)))
        return [
            self._reduced(self._stepped_back(detrended, steps))
            for steps in range(1, MOST_STEPS_BACK + 1)
            if np.count_nonzero(self.courses.points_back(steps) >= 0) >= FEWEST_STEADY
        ]

    def _reduced(self, rows: Floats) -> Floats:
        levels = np.nan_to_num(rows).T
        reduced = [
            uncorrelated(without(basis, levels[part]), basis, spent)
            for part, basis, spent in zip(self._parts, self._bases, self._spent, strict=True)
        ]
        return standardise(np.ascontiguousarray(np.vstack(reduced).T))

    @cached_property
    def _rebuilding(self) -> tuple[Ints, list[tuple[Memory, Floats]]]:
        """Each gene's kind of memory. For each kind, also what gives the spent samples their innovations back."""
        memories, genes, kinds = np.unique(
            self.courses.memories, axis=0, return_index=True, return_inverse=True
        )
        bases = (basis for part, _, _, basis in self._residuals(genes) if part == 0)
        shares = (-shares_of_spent(basis, self._spent[0]).T for basis in bases)
        return kinds, [(Memory(*memory), each) for memory, each in zip(memories, shares, strict=True)]

    def earlier_if_shuffled(self, genes: Ints, orders: Ints) -> Floats:
        """These genes' first `exchangeable_earlier`, had their innovations come in these orders."""
        innovations, scales = self._exchangeable
        shuffled = np.nan_to_num(np.take_along_axis(innovations[genes], orders, axis=1))
        (kinds, rules), part, spent = self._rebuilding, self._parts[0], self._spent[0]
        kept = np.delete(np.arange(len(part)), spent)
        white = np.empty((len(part), len(genes)))
        white[kept] = (shuffled * scales).T[: len(kept)]
        for places in Groups(kinds[genes]).members():
            memory, shares = rules[kinds[genes[places[0]]]]
            own = white[:, places]
            own[spent] = shares @ own[kept]
            white[:, places] = self._recall.coloured(own, memory)
        detrended = np.zeros((len(genes), len(self.data.samples)))
        detrended[:, part] = without(self._bases[0], white).T
        return self._reduced(self._stepped_back(detrended, 1))

    def arm_effect(self, arms: Ints) -> float:
        """The z-score at which the innovations still follow a trend of each of these arms."""
        part, basis = self._parts[0], self._bases[0]
        finer = trend_basis(replace(self.courses, arms=arms), self.data.batches, part)
        if not (added := without(basis, finer)).any() or np.abs(added).max() < 1e-6:
            return 0.0
        added, free = orthonormal(added), len(part) - basis.shape[1]
        if added.shape[1] > 0.6 * free:
            return 0.0
        table = np.nan_to_num(self._surveyed_innovations[:, part])
        ratios = (
            np.square(table @ added).mean(axis=1) * free / np.maximum(np.square(table).sum(axis=1), 1e-12)
        )
        return float((ratios.mean() - 1.1) * math.sqrt(len(ratios)) / max(ratios.std(), 0.2))

    @cached_property
    def _surveyed_innovations(self) -> Floats:
        return self.of(self._surveyed)


def _evened(rows: Floats) -> Floats:
    """A gene that is all trend leaves only rounding errors, which must not pass for a signal."""
    return np.asarray(rows / np.maximum(np.sqrt(np.mean(rows**2, axis=1, keepdims=True)), 1e-9))


def _varying(rows: Floats) -> Floats:
    return np.asarray(rows[np.nanstd(rows, axis=1) > 0])
