"""REGNET (Nepomuceno-Chamorro, Aguilar-Ruiz and Riquelme 2010) as a method of the engine."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.core.result import Splits
from localgrn.core.table import Table
from localgrn.kernels.kendall import exact_table, new_tally
from localgrn.kernels.ranks import rank, untied_and_complete
from localgrn.kernels.standard import fill_gaps
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores
from localgrn.methods.regnet.forest import Findings, Tests, find_top_splits, fit_trees, new_findings
from localgrn.methods.regnet.record import RegnetOptions
from localgrn.methods.regnet.splitting import Predictors, empty_predictors, tabulate
from localgrn.methods.regnet.tree import Tree, new_workspace


@dataclass(frozen=True)
class LeafTests(Table):
    neg_log10_p: Floats
    """Of the tests that could survive Benjamini-Yekutieli."""
    n_tests: Ints
    """For each tree."""
    tree_error: Floats


class Regnet(Method):
    by_target = True
    details_type = LeafTests

    def __init__(self, data: Dataset, options: RegnetOptions, seed: int = 0) -> None:
        super().__init__(data)
        self.values, self.paper, self.theta = data.views, options.paper, float(options.theta or math.inf)
        self.own_rows = np.full(self.n_genes, -1)
        self.own_rows[self.sources] = np.arange(len(self.sources))
        observed = data.values if data.regulators is None else data.values[self.sources]
        ranks = rank(observed)
        self.below, self.through = ranks.below, ranks.through
        self.untied = untied_and_complete(ranks)
        self.has_gaps = bool((self.below < 0).any())
        filled = fill_gaps(observed)
        self.predictors = tabulate(filled, rank(filled).below if self.has_gaps else self.below)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        seconds = 6e-10 * shape.n_samples * math.log2(shape.n_samples) * (1 + 100 / shape.n_sources)
        return Cost(seconds, most_pairs=shape.n_genes * shape.n_samples // 4)

    def predictors_for(self, y: Floats) -> Predictors:
        """Weka fills gaps with means over the samples in which this target was observed."""
        if not (self.paper and self.has_gaps and np.isnan(y).any()):
            return self.predictors
        filled = fill_gaps(np.where(np.isnan(y), np.nan, self.values.source[self.sources]))
        return tabulate(filled, rank(filled).below)

    def fit(self, predictors: Predictors, genes: Ints, targets: Floats) -> tuple[Findings, Tree]:
        found = new_findings(len(genes), len(self.sources), self.n_samples)
        tests = Tests(self.below, self.through, self.untied, exact_table(), new_tally(self.n_samples))
        space = new_workspace(predictors, self.paper)
        ranks, own_rows = rank(targets), self.own_rows[genes]
        fit_trees(predictors, targets, ranks, own_rows, self.theta, self.paper, *space, tests, found)
        return found, space[0]

    def score(self, block: Block) -> Scores:
        targets = block.of_targets(self.values.target)
        if self.paper and self.has_gaps and len(targets):
            each = zip(block.targets[:, None], targets[:, None], strict=True)
            return Scores.join([self._score(self.predictors_for(y[0]), gene, y) for gene, y in each])
        return self._score(self.predictors, block.targets, targets)

    def _score(self, predictors: Predictors, genes: Ints, targets: Floats) -> Scores:
        found, _ = self.fit(predictors, genes, targets)
        cells = rows, columns = np.nonzero(found.tested)
        ends = self.sources[columns].astype(np.int32), genes[rows].astype(np.int32)
        tests = LeafTests(found.neg_log10_ps[: found.n_kept.sum()].copy(), found.n_tests, found.errors)
        return Scores(
            Pairs(*ends, found.score[cells], found.sign[cells]), splits=self._splits(found), details=tests
        )

    def _splits(self, found: Findings) -> Splits:
        genes = np.where(found.split_genes < 0, -1, self.sources[found.split_genes])
        return Splits(genes.astype(np.int32), found.split_thresholds)

    def top_splits(self, genes: Ints, listed: Ints | None = None) -> Splits:
        """The tops of these genes' trees alone, from which other methods get their contexts.

        With `listed`, each tree may use only the sources at the places in its row.
        """
        found, part = new_findings(len(genes), 0, 0), self.predictors
        if listed is None:
            listed = np.empty((len(genes), 0), np.int64)
        else:
            part = empty_predictors(listed.shape[1], self.n_samples, self.n_samples)
        tree, screen, _ = new_workspace(part, False)
        targets, splits = self.values.target[genes], (found.split_genes, found.split_thresholds)
        find_top_splits(self.predictors, listed, part, targets, self.own_rows[genes], tree, screen, *splits)
        return self._splits(found)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        """Keep the more significant direction of each pair, and adjust its p-value over all tests."""
        tests: LeafTests = scores.details
        if dropped := int((tests.tree_error >= self.theta).sum()):
            self.notes.append(
                f"{dropped:,} of {len(tests.tree_error):,} trees had an error of {self.theta:g}% or more, "
                "and gave no edge."
            )
        pairs = stronger_direction(scores, self)
        adjusted = benjamini_yekutieli(pairs.score, tests.neg_log10_p, int(tests.n_tests.sum()))
        yield replace(pairs, q_value=adjusted if self.paper else None, extra={"by_p_value": adjusted})


def stronger_direction(scores: Scores, method: Method) -> Pairs:
    """List each pair once, unless its two directions rest on different views."""
    pairs = scores.pairs
    assert pairs is not None
    if method.two_views:
        return pairs
    low, high = np.minimum(pairs.source, pairs.target), np.maximum(pairs.source, pairs.target)
    pair = low.astype(np.int64) * method.n_genes + high
    order = np.lexsort((pairs.source, -pairs.score, pair))
    return pairs.take(order[np.diff(pair[order], prepend=-1) != 0])


def benjamini_yekutieli(wanted: Floats, leading: Floats, n_tests: int) -> Floats:
    """Adjusted p-values of `wanted`, among `n_tests` tests that include `leading`. Both are -log10 p.

    The tests not given must have p of at least 1 / (1 + 1/2 + ... + 1/n_tests), which adjusts to 1.
    """
    if n_tests < 10**6:
        harmonic = float((1 / np.arange(1, n_tests + 1)).sum())
    else:
        harmonic = math.log(n_tests) + np.euler_gamma + 0.5 / n_tests
    ascending = np.sort(leading[leading >= math.log10(max(harmonic, 1))])
    adjusted = 10.0**-ascending * (n_tests * harmonic) / np.arange(len(ascending), 0, -1)
    steps = np.minimum.accumulate(np.concatenate([[1.0], adjusted]))
    return steps[np.searchsorted(ascending, wanted, side="right")]
