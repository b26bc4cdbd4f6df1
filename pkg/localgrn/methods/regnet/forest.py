"""Fits a tree for each target and tests each leaf's genes with Kendall's tau."""

from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.result import TOP_SPLITS
from localgrn.kernels.jit import helper, kernel
from localgrn.kernels.kendall import Tally, concordance, neg_log10_p
from localgrn.kernels.ranks import Ranks
from localgrn.methods.regnet.linear import Regression
from localgrn.methods.regnet.splitting import Predictors, Screen
from localgrn.methods.regnet.tree import SMALLEST_SPLIT, Tree, grow, prune, relative_error, smooth

_MOST_FOR_LISTED = 4000
"""Samples. More would hardly move splits that each hold a tenth of them."""
_MANY_TESTS, _HOPELESS = 32, 0.6
"""From 32 tests on, Benjamini-Yekutieli multiplies p by more than 4, so a -log10 p below 0.6 adjusts to 1."""


class Tests(NamedTuple):
    """The predictors' observed ranks, and what Kendall's test needs."""

    below: Ints
    through: Ints
    untied: Bools
    exact: Floats
    tally: Tally


class Findings(NamedTuple):
    """The first three are targets x predictors, for each pair's most significant leaf."""

    score: Floats
    sign: Ints
    tested: Bools
    neg_log10_ps: Floats
    """-log10 p of the tests that could survive Benjamini-Yekutieli, one tree after another."""
    n_tests: Ints
    n_kept: Ints
    """For each target, how many of its tests are in `neg_log10_ps`."""
    errors: Floats
    """Each tree's relative absolute error, in percent."""
    split_genes: Ints
    """Targets x TOP_SPLITS, where node i has the children 2i + 1 and 2i + 2. -1: no split."""
    split_thresholds: Floats


def new_findings(n_targets: int, n_predictors: int, n_samples: int) -> Findings:
    pairs, half = (n_targets, n_predictors), n_samples // 2 + 1
    return Findings(
        np.zeros(pairs),
        np.zeros(pairs, np.int8),
        np.zeros(pairs, np.bool_),
        np.empty(n_targets * half * min(half, n_predictors)),
        np.zeros(n_targets, np.int64),
        np.zeros(n_targets, np.int64),
        np.zeros(n_targets),
        np.full((n_targets, TOP_SPLITS), -1, np.int32),
        np.zeros((n_targets, TOP_SPLITS)),
    )


@helper
def _note_top_splits(tree: Tree, genes: Ints, thresholds: Floats) -> None:
    for place in range(TOP_SPLITS):
        index, depth = 0, 0
        while (place + 1) >> (depth + 1):
            depth += 1
        while depth > 0 and tree.nodes[index].gene >= 0:
            depth -= 1
            index = tree.nodes[index].left + ((place + 1) >> depth & 1)
        if tree.nodes[index].gene >= 0:
            genes[place], thresholds[place] = tree.nodes[index].gene, tree.nodes[index].threshold


@helper
def _sort_leaves(order: Ints, count: int, tree: Tree) -> None:
    """Put each leaf's samples in the target's order, in which Kendall's test walks them."""
    leaf_of = tree.spare
    for leaf in range(count):
        node = tree.nodes[leaf]
        if node.leaf and node.reached:
            for sample in tree.samples[node.start : node.start + node.size]:
                leaf_of[sample] = leaf
            node.size = 0
    for sample in order:
        node = tree.nodes[leaf_of[sample]]
        tree.samples[node.start + node.size] = sample
        node.size += 1


@kernel
def fit_trees(
    predictors: Predictors,
    targets: Floats,
    ranks: Ranks,
    own_rows: Ints,
    theta: float,
    paper: bool,
    tree: Tree,
    screen: Screen,
    regression: Regression,
    tests: Tests,
    found: Findings,
) -> None:
    """Fit and test each row of `targets`. The last one's tree stays in `tree`."""
    written = 0
    for target in range(len(targets)):
        y, n, untied = targets[target], 0, True
        for sample in range(len(y)):
            if ranks.below[target, sample] >= 0:
                untied &= ranks.through[target, sample] == ranks.below[target, sample] + 1
                tree.samples[n] = sample
                n += 1
        count = grow(predictors, y, n, own_rows[target], paper, SMALLEST_SPLIT, tree, screen)
        _note_top_splits(tree, found.split_genes[target], found.split_thresholds[target])
        prune(predictors.values, y, count, paper, tree, regression)
        found.errors[target] = relative_error(predictors.values, y, count, tree)
        if not found.errors[target] < theta:
            continue
        _sort_leaves(ranks.order[target, :n], count, tree)
        first, n_tests = written, 0
        for leaf in range(count):
            node = tree.nodes[leaf]
            if not (node.leaf and node.reached):
                continue
            walk = tree.samples[node.start : node.start + node.size]
            for gene in tree.genes[: smooth(tree, leaf)[0]]:
                counts = concordance(
                    walk,
                    ranks.below[target],
                    tests.below[gene],
                    tests.through[gene],
                    untied and tests.untied[gene],
                    tests.tally,
                )
                score = neg_log10_p(counts, tests.exact)
                if np.isnan(score):
                    continue
                n_tests += 1
                found.neg_log10_ps[written] = score
                written += score > _HOPELESS or n_tests < _MANY_TESTS
                if score > found.score[target, gene] or not found.tested[target, gene]:
                    found.score[target, gene], found.tested[target, gene] = score, True
                    found.sign[target, gene] = (counts.excess > 0) - (counts.excess < 0)
        found.n_tests[target], found.n_kept[target] = n_tests, written - first


@helper
def _copy_genes(predictors: Predictors, genes: Ints, part: Predictors) -> None:
    for sample in range(len(predictors.keys)):
        for place in range(len(genes)):
            gene = np.uint64(genes[place])
            part.keys[sample, place] = predictors.keys[sample, gene]
            part.scaled[sample, place] = predictors.scaled[sample, gene]
    for place in range(len(genes)):
        values = predictors.values[genes[place]]
        for sample in range(len(values)):
            part.values[place, sample] = values[sample]


@kernel
def find_top_splits(
    predictors: Predictors,
    listed: Ints,
    part: Predictors,
    targets: Floats,
    own_rows: Ints,
    tree: Tree,
    screen: Screen,
    genes: Ints,
    thresholds: Floats,
) -> None:
    """Grow only the top of each target's tree, on `part`. That takes the target's `listed` genes, if it has any."""
    for target in range(len(targets)):
        n, own, chosen = 0, own_rows[target], listed[target]
        if len(chosen):
            _copy_genes(predictors, chosen, part)
            own = -1
            for place in range(len(chosen)):
                own = place if chosen[place] == own_rows[target] else own
        for sample in range(targets.shape[1]):
            tree.samples[n] = sample
            n += not np.isnan(targets[target, sample])
        if len(chosen) and n > _MOST_FOR_LISTED:
            for place in range(_MOST_FOR_LISTED):
                tree.samples[place] = tree.samples[place * n // _MOST_FOR_LISTED]
            n = _MOST_FOR_LISTED
        grow(part, targets[target], n, own, False, max(SMALLEST_SPLIT, n // 10), tree, screen)
        _note_top_splits(tree, genes[target], thresholds[target])
        for split in range(genes.shape[1] if len(chosen) else 0):
            if genes[target, split] >= 0:
                genes[target, split] = chosen[genes[target, split]]
