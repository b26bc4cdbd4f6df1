"""REGNET (Nepomuceno-Chamorro, Aguilar-Ruiz and Riquelme 2010) as a method of the engine."""

import math

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.kernels.kendall import exact_table, new_tally
from localgrn.kernels.ranks import fill_gaps, rank, untied_and_complete
from localgrn.methods.base import Block, Columns, Method, Scores, join, select
from localgrn.methods.regnet.forest import Findings, Tests, find_top_splits, fit_trees, new_findings
from localgrn.methods.regnet.splitting import Predictors, tabulate
from localgrn.methods.regnet.tree import Tree, new_workspace


class Regnet(Method):
    by_target = True

    def __init__(self, data: Dataset, theta: float | None = 100.0, paper: bool = False) -> None:
        super().__init__(data)
        self.values, self.paper = data.values, paper
        self.theta = math.inf if theta is None else float(theta)
        self.pair_seconds = 6e-10 * self.n_samples * math.log2(self.n_samples) * (1 + 100 / len(self.sources))
        self.own_rows = np.full(self.n_genes, -1)
        self.own_rows[self.sources] = np.arange(len(self.sources))
        observed = data.values if data.regulators is None else data.values[self.sources]
        ranks = rank(observed)
        self.below, self.through = ranks.below, ranks.through
        self.untied = untied_and_complete(ranks)
        self.has_gaps = bool((self.below < 0).any())
        filled = fill_gaps(observed)
        self.predictors = tabulate(filled, rank(filled).below if self.has_gaps else self.below)

    def most_pairs(self) -> int:
        return self.n_genes * self.n_samples // 4

    def notes(self, aside: Columns) -> list[str]:
        errors = aside["tree_errors"]
        dropped = int((errors >= self.theta).sum())
        return [
            f"{dropped:,} of {len(errors):,} trees had an error of {self.theta:g}% or more, and gave no edge."
        ] * (dropped > 0)

    def predictors_for(self, y: Floats) -> Predictors:
        """Weka fills gaps with means over the samples in which this target was observed."""
        if not (self.paper and self.has_gaps and np.isnan(y).any()):
            return self.predictors
        filled = fill_gaps(np.where(np.isnan(y), np.nan, self.values[self.sources]))
        return tabulate(filled, rank(filled).below)

    def fit(self, predictors: Predictors, genes: Ints, targets: Floats) -> tuple[Findings, Tree]:
        found = new_findings(len(genes), len(self.sources), self.n_samples)
        tests = Tests(self.below, self.through, self.untied, exact_table(), new_tally(self.n_samples))
        space = new_workspace(predictors, self.paper)
        fit_trees(
            predictors,
            targets,
            rank(targets),
            self.own_rows[genes],
            self.theta,
            self.paper,
            *space,
            tests,
            found,
        )
        return found, space[0]

    def score(self, block: Block) -> Scores:
        targets = block.of_targets(self.values)
        if self.paper and self.has_gaps and len(targets):
            each = zip(block.targets[:, None], targets[:, None], strict=True)
            return join([self._score(self.predictors_for(y[0]), gene, y) for gene, y in each])
        return self._score(self.predictors, block.targets, targets)

    def _score(self, predictors: Predictors, genes: Ints, targets: Floats) -> Scores:
        found, _ = self.fit(predictors, genes, targets)
        rows, columns = np.nonzero(found.tested)
        return Scores(
            {
                "source": self.sources[columns].astype(np.int32),
                "target": genes[rows].astype(np.int32),
                "score": found.score[rows, columns],
                "sign": found.sign[rows, columns],
            },
            {
                "surprises": found.surprises[: found.counts[:, 1].sum()].copy(),
                "n_tests": found.counts[:, 0],
                "tree_errors": found.errors,
                **self._splits(found),
            },
        )

    def _splits(self, found: Findings) -> Columns:
        genes = np.where(found.split_genes < 0, -1, self.sources[found.split_genes])
        return {"split_genes": genes.astype(np.int32), "split_thresholds": found.split_thresholds}

    def top_splits(self, genes: Ints) -> Columns:
        """The tops of these genes' trees alone, from which the methods that subsample get their contexts."""
        found, (tree, screen, _) = new_findings(len(genes), 0, 0), new_workspace(self.predictors, False)
        splits = found.split_genes, found.split_thresholds
        find_top_splits(self.predictors, self.values[genes], self.own_rows[genes], tree, screen, *splits)
        return self._splits(found)

    def combine(self, scores: Scores, per_gene: int | None) -> Scores:
        """Keep the more significant direction of each pair, and adjust its p-value over all tests."""
        pairs, aside = stronger_direction(scores.pairs, self.n_genes), dict(scores.aside)
        pairs["by_p_value"] = benjamini_yekutieli(
            pairs["score"], aside.pop("surprises"), int(aside.pop("n_tests").sum())
        )
        return Scores(pairs, aside)


def stronger_direction(pairs: Columns, n_genes: int) -> Columns:
    low, high = np.minimum(pairs["source"], pairs["target"]), np.maximum(pairs["source"], pairs["target"])
    pair = low.astype(np.int64) * n_genes + high
    order = np.lexsort((pairs["source"], -pairs["score"], pair))
    return select(pairs, order[np.diff(pair[order], prepend=-1) != 0])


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
