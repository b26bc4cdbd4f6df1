"""Each gene's memory: how much a sample resembles the earlier ones of its series. Tables are samples x genes."""

import math
from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.groups import Groups

_RECALLED = 8
"""A sample is foretold from this many before it, which is nearly as good as from all (Vecchia 1988)."""
_ROUGH = [
    (0.8, 0),
    (1.4, 0),
    (2.5, 0),
    (5, 0),
    (10, 0),
    (20, 0),
    (50, 0),
    (2.5, 0.3),
    (8, 0.1),
    (8, 0.4),
    (20, 0.7),
]
_SMOOTH = [(1.5, 0.03), (3, 0.002), (3, 0.03), (3, 0.2), (8, 0.002), (8, 0.03)]
"""The spans and noises that are tried."""
_OFFSETS, _OFFSETS_ALONE = (0, 0.4, 3, 30), (0, 0.05, 0.15, 0.4, 1, 2.5, 6, 15, 40, 200, 2000)
_SURVEYED_GENES, _RAREST = 200, 0.005


class Memory(NamedTuple):
    span: float
    """The time over which a gene forgets, in median steps."""
    noise: float
    """The share of the variance within a series that no other sample shares."""
    smooth: float
    """1 for a Matern curve, 0 for an Ornstein-Uhlenbeck path."""
    counted: float
    """1 if all steps count alike, as when samples were taken faster where genes move faster."""
    offset: float
    """The variance of the series' own levels, over that within them."""


class Recall:
    """Takes out of some samples what the others of their series foretell."""

    def __init__(self, courses: Courses, samples: Ints) -> None:
        """`samples` hold whole series."""
        from scipy.sparse import csr_array

        count, self._series = len(samples), Groups(courses.series[samples])
        self._sums = csr_array((np.ones(count), (self._series.codes, np.arange(count))))
        self._filters: dict[Memory, Floats] = {}
        earlier = np.full(count + 1, -1)
        if courses.step:
            points, last = courses.points[samples], np.full(len(courses.firsts) + 1, -1)
            np.maximum.at(last, points, np.arange(count))
            order = np.argsort(points, kind="stable")
            earlier[:-1] = last[courses.before[samples]]
            repeated = np.flatnonzero(np.diff(points[order]) == 0)
            earlier[order[repeated + 1]] = order[repeated]
        chain = [np.arange(count)]
        while len(chain) <= _RECALLED and (earlier[chain[-1]] >= 0).any():
            chain.append(earlier[chain[-1]])
        self._chain = np.column_stack(chain)
        self._order = np.argsort(courses.times[samples], kind="stable")
        times = courses.times[samples]
        ages = np.nan_to_num((times[:, None] - times[self._chain]) / (courses.step or 1))
        # Most samples of a regular design look back on the same ages.
        self._ages, self._kinds = np.unique(
            np.where(self._chain < 0, -1, ages.round(4)), axis=0, return_inverse=True
        )
        self._counts = np.cumsum(np.diff(self._ages, axis=1, prepend=0) > 0, axis=1)

    def choices(self) -> list[Memory]:
        if self._chain.shape[1] == 1:
            return [Memory(1, 1, 0, 0, offset) for offset in _OFFSETS_ALONE]
        is_even = np.allclose(self._ages[self._ages >= 0], self._counts[self._ages >= 0], atol=0.2)
        kinds = [(*each, 0) for each in _ROUGH] + [(*each, 1) for each in _SMOOTH]
        paths = [(1, 1, 0, 0), *((*kind, clock) for kind, clock in product(kinds, range(2 - is_even)))]
        return [Memory(*path, offset) for path, offset in product(paths, _OFFSETS)]

    def _filter(self, memory: Memory) -> Floats:
        """Samples x the samples that they recall: weights that leave a variance of 1."""
        ages, known = self._counts if memory.counted else self._ages, self._ages >= 0
        apart = np.abs(ages[:, :, None] - ages[:, None]) / memory.span
        if memory.smooth:
            apart *= math.sqrt(5)
        likeness = np.exp(-apart) * (1 + memory.smooth * (apart + apart**2 / 3))
        likeness *= (1 - max(memory.noise, 1e-3)) * known[:, :, None] * known[:, None]
        diagonal = np.arange(ages.shape[1])
        likeness[:, diagonal, diagonal] = 1
        weights = np.linalg.solve(likeness, (diagonal == 0).astype(float))
        return np.asarray((weights / np.sqrt(weights[:, :1]))[self._kinds])

    def whitened(self, table: Floats, memories: list[Memory]) -> Iterator[tuple[Floats, float]]:
        """Under each memory: the table with uncorrelated samples, and the log determinant of their covariance."""
        from scipy.sparse import csr_array

        count, width = self._chain.shape
        layout = np.maximum(self._chain, 0).ravel(), np.arange(count + 1) * width
        codes, sums = self._series.codes, self._sums
        for _, alike in groupby(memories, key=lambda memory: memory[:-1]):
            first, *others = alike
            weights = self._filter(first)
            filtered = csr_array((weights.ravel(), *layout), (count, count)) @ table
            level = weights.sum(axis=1, keepdims=True)  # What is left of a series' own level.
            lengths, along = np.maximum(sums @ level**2, 1e-12), sums @ (level * filtered)
            for memory in (first, *others):
                growth = 1 + memory.offset * lengths
                removed = (along * ((1 - growth**-0.5) / lengths))[codes] * level
                yield filtered - removed, np.log(growth).sum() - 2 * np.log(weights[:, 0]).sum()

    def coloured(self, white: Floats, memory: Memory) -> Floats:
        """The table that is `white` once it is whitened."""
        from localgrn.kernels.recursion import unfilter

        if memory not in self._filters:
            self._filters[memory] = self._filter(memory)
        weights, table = self._filters[memory], white.copy()
        level = weights.sum(axis=1, keepdims=True)
        lengths = np.maximum(self._sums @ level**2, 1e-12)
        offsets = self._sums @ (level * white) * ((np.sqrt(1 + memory.offset * lengths) - 1) / lengths)
        unfilter(weights, self._chain, self._order, table)
        return np.asarray(table + offsets[self._series.codes])

    def _likelihoods(self, table: Floats, basis: Floats, memories: list[Memory]) -> Floats:
        """Genes x memories: the log likelihood of what the trend leaves (REML)."""
        terms, found = basis.shape[1], []
        for white, volume in self.whitened(np.hstack([basis, table]), memories):
            products = white[:, :terms].T @ white
            root = np.linalg.cholesky(products[:, :terms])
            explained = np.square(np.linalg.inv(root) @ products[:, terms:]).sum(axis=0)
            left = np.maximum(np.einsum("sg,sg->g", white, white)[terms:] - explained, 1e-12)
            found.append(-((len(table) - terms) * np.log(left) + volume) / 2 - np.log(root.diagonal()).sum())
        return np.column_stack(found)

    def fit(self, table: Floats, basis: Floats) -> Floats:
        """Each gene's likeliest memory, given which ones are common. One short series says little by itself."""
        memories, surveyed = self.choices(), table[:, :: math.ceil(table.shape[1] / _SURVEYED_GENES)]
        likelihoods = self._likelihoods(surveyed, basis, memories)
        shares = common_shares(likelihoods)
        if surveyed.shape != table.shape:
            common = np.flatnonzero(shares > _RAREST)
            memories, shares = [memories[each] for each in common], shares[common]
            likelihoods = self._likelihoods(table, basis, memories)
        return np.array([memories[best] for best in np.argmax(likelihoods + np.log(shares), axis=1)], float)


def common_shares(log_likelihoods: Floats) -> Floats:
    """How common each column's model is among the rows, by a few rounds of EM."""
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    shares = np.ones(likelihoods.shape[1])
    for _ in range(12):
        shares = shares * (likelihoods.T @ (1 / (likelihoods @ shares))) / len(likelihoods) + 1e-4
    return shares
