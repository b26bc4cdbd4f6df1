"""Each step of a time course, and each steady state, as an equation for every target.

A gene relaxes towards a level that its regulators set: dy/dt = (f(x) - y) / lifetime. Over a step, then,
y - kept * (y before) = (1 - kept) * f(x), where kept = exp(-step / lifetime). A steady state keeps nothing.
"""

import math

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.courses import Courses
from localgrn.kernels.lines import as_rows
from localgrn.kernels.standard import standardise
from localgrn.methods.dynamics.sampling import Terms
from localgrn.methods.ensemble.hinges import hinge_terms, select_hinges
from localgrn.methods.ensemble.whitening import unit_rows

LIFETIMES = np.array([0.4, 0.9, 2.0, 4.5])
"""In median steps."""
TIMINGS = np.array([[1, 0, 0], [0.5, 0.5, 0], [0.3, 0.45, 0.25], [0, 1, 0], [0, 0, 1]])
"""When a regulator acts: the weights of its level at the end of the step, at its start, and a step earlier."""
STEPS_BACK = np.array([0, 1, 1, 1, 2])
"""The lag that each timing stands for."""
AT_ONCE, MIDWAY = 0, 1
N_SHAPES, N_OWN = 3, 4
_USUAL_LIFETIME = 2
_MEASURING_NOISE = 0.15
"""As a share of the variance of a gene's own."""
_KNOT, _SHARPNESS = 0.25, 3
_STEADY_WEIGHT = 0.5
"""A steady state cannot tell a regulator from a target, so it counts for less than a step."""
_MOST_INPUTS, _FEWEST_STEPS_OF_INPUT, _MOST_ENDS = 50, 3, 30
_SURVEYED_GENES, _SCREENING_STEPS = 300, 3


def _padded(table: Floats) -> Floats:
    rows = as_rows(table.reshape(-1, table.shape[-1]), 0.0)
    return rows.reshape(*table.shape[:-1], rows.shape[1])


def with_even_noise(values: Floats, courses: Courses) -> Floats:
    """The roots of concentrations, whose noise grows with their level. Logs stay as they are."""
    some, later = values[:: math.ceil(len(values) / _SURVEYED_GENES)], np.flatnonzero(courses.follows)
    now, before = some[:, later], some[:, courses.firsts[courses.before[later]]]
    growth = np.mean(standardise(np.abs(now - before)) * standardise(now + before))
    return np.sqrt(values) if values.min() >= 0 and growth > 0.1 else values


class Equations:
    def __init__(self, levels: Floats, courses: Courses, sources: Ints, unusable: Bools) -> None:
        """`levels` have no gaps. `unusable` marks the samples that say nothing of a gene as a target."""
        self.sources, firsts = sources, courses.firsts
        self._levels = standardise(courses.by_point.means(levels)).astype(np.float32)
        now = np.flatnonzero((courses.follows | courses.steady)[firsts])
        self._usable = ~unusable[:, firsts[now]] | (courses.by_point.means(~unusable * 1.0)[:, now] > 0)
        self.timed, before = courses.follows[firsts[now]], courses.before[firsts]
        start = np.where(self.timed, before[now], now)
        self._points = np.array([now, start, np.where(before[start] >= 0, before[start], start)])

        steps = np.where(self.timed, courses.intervals[firsts[now]] / courses.step, np.inf)
        kept = np.exp(-steps / LIFETIMES[:, None])
        # Each equation is divided by its noise. The same mean log keeps the lifetimes' likelihoods comparable.
        noise = np.sqrt(1 - kept**2 + _MEASURING_NOISE)
        noise /= np.exp(np.log(noise[:, self.timed]).mean(axis=1, keepdims=True))
        self._change = np.stack([1 / noise, -kept / noise, 0 * kept], axis=1).astype(np.float32)
        self._pull = (1 - kept) / noise
        self._pull /= self._pull[:, self.timed].mean(axis=1, keepdims=True)
        blends = TIMINGS[:, :, None] * self._pull[:, None, None]
        blends[:, AT_ONCE] = self._change

        own = self._levels[sources]
        bent = [np.logaddexp(0, _SHARPNESS * (way * own - _KNOT)) for way in (1, -1)]
        shapes = np.stack([own, *map(standardise, bent)], axis=1)
        self._bases, self._blends = _padded(shapes[..., self._points]), _padded(blends)
        self._inputs = self._unknown_inputs(courses.series[firsts[now]], courses.times[firsts[now]])
        self.n_inputs = len(self._inputs)
        timed = own[:, self._points[:, self.timed]]
        self._screened = [
            hinge_terms(unit_rows(np.array(weights, np.float32) @ timed))
            for weights in (TIMINGS[MIDWAY], (0, 0.5, 0.5))
        ]

    def _changes(self, targets: Ints) -> Floats:
        """Unit rows, for the steps alone: what the targets' own levels leave of their changes."""
        levels = self._levels[targets][:, self._points[:, self.timed]]
        change = unit_rows((levels * self._change[_USUAL_LIFETIME][:, self.timed]).sum(axis=1))
        own = unit_rows(levels[:, 1] * self._pull[_USUAL_LIFETIME, self.timed])
        return unit_rows(change - own * np.einsum("gs,gs->g", change, own)[:, None])

    def _unknown_inputs(self, series: Ints, times: Floats) -> Floats:
        """What a series' treatment may do to a gene directly: a push that ends at some time, or one that lasts.

        The end is that at which pushes best explain all genes.
        """
        sizes = np.bincount(series[self.timed])
        longest = np.argsort(-sizes, kind="stable")[:_MOST_INPUTS]
        lasting = (series == longest[sizes[longest] >= _FEWEST_STEPS_OF_INPUT, None]) & self.timed
        changes = self._changes(
            np.arange(0, len(self._levels), math.ceil(len(self._levels) / _SURVEYED_GENES))
        )

        def fit(end: float) -> float:
            pushes = unit_rows(((lasting & (times <= end)) * self._pull[_USUAL_LIFETIME])[:, self.timed])
            gains = -self.timed.sum() / 2 * np.log1p(-0.999 * (changes @ pushes.T) ** 2)
            return float(np.logaddexp(0, gains - 4).sum())

        ends = np.unique(times[self.timed])
        end = max(ends[:: math.ceil(len(ends) / _MOST_ENDS)], key=fit)
        return np.vstack([lasting & (times <= end), lasting]).astype(float)

    def promise(self, targets: Ints) -> Floats:
        """Targets x sources: how much of a change the source's earlier levels may explain, over the target's mean."""
        changes, is_self = self._changes(targets), targets[:, None] == self.sources
        credit = sum(
            select_hinges(changes, terms, is_self, _SCREENING_STEPS).offered for terms in self._screened
        )
        credit = np.asarray(credit * ~is_self)
        return np.asarray(credit / np.maximum(credit.mean(axis=1, keepdims=True), 1e-30))

    def terms(self, targets: Ints, lifetimes: Ints, candidates: Ints, with_steady: bool) -> Terms:
        """The target's own earlier levels are among its terms, which corrects its lifetime."""
        levels, pull = self._levels[targets][:, self._points], self._pull[lifetimes] * self.timed
        change = (levels * self._change[lifetimes]).sum(axis=1)
        weights = self._usable[targets] * (self.timed | with_steady) * 1.0
        if with_steady and not self.timed.all():
            spreads = [_spread(change[:, part], weights[:, part]) for part in (self.timed, ~self.timed)]
            weights[:, ~self.timed] *= _STEADY_WEIGHT * np.minimum(spreads[0] / spreads[1], 1)
        own = [
            pull,
            np.broadcast_to(~self.timed, pull.shape),
            levels[:, 1] * pull,
            levels[:, 2] * pull,
            change,
        ]
        return Terms(
            _padded(np.stack(own, axis=1)),
            _padded(self._inputs * self._pull[:, None]),
            self._bases,
            self._blends,
            lifetimes.astype(np.int64),
            np.ascontiguousarray(candidates, np.int64),
            _padded(weights),
        )


def _spread(rows: Floats, weights: Floats) -> Floats:
    count = np.maximum(weights.sum(axis=1, keepdims=True), 1)
    off = rows - (rows * weights).sum(axis=1, keepdims=True) / count
    return np.asarray(np.sqrt((weights * off**2).sum(axis=1, keepdims=True) / count + 1e-6))
