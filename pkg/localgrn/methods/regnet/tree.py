"""Grows, prunes and smooths one M5' model tree (Wang and Witten 1997)."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.kernels.jit import helper, inlined
from localgrn.methods.regnet.linear import Regression, fit_model, new_regression
from localgrn.methods.regnet.splitting import (
    Predictors,
    Screen,
    best_split,
    mean_and_variance,
    measure_affinity,
    new_screen,
)

SMALLEST_SPLIT = 4
QUIET_NODE = 0.05
"""A node whose deviation is below this share of the target's is not split."""
NEGLIGIBLE_ERROR = 1e-5
SMOOTHING = 15.0
MOST_MODEL_GENES = 256
"""Outside paper mode a node's model sees only this many genes, those of the nearest splits. A model costs
the cube of this, and trees reach it from about 700 samples."""

NODE = np.dtype(
    [
        (name, np.int64)
        for name in ("start", "size", "parent", "left", "gene", "first_term", "terms", "parameters")
    ]
    + [(name, np.float64) for name in ("threshold", "intercept", "error")]
    + [("leaf", np.bool_), ("reached", np.bool_)],
    align=True,
)
"""Nodes are numbered breadth first, and a right child follows the left. `start` and `size` pick the node's
samples, and `first_term` and `terms` its own model. `reached` is false beneath a pruned node."""


class Tree(NamedTuple):
    """One tree, in space that is used again for the next."""

    nodes: np.recarray[tuple[int], np.dtype[np.void]]
    samples: Ints
    term_genes: Ints
    term_slopes: Floats
    spare: Ints
    genes: Ints
    """The genes of one node's model, or of one leaf's smoothed model."""
    slopes: Floats
    """By gene: that smoothed model's slopes."""
    marks: Ints
    residuals: Floats


def new_workspace(predictors: Predictors, paper: bool) -> tuple[Tree, Screen, Regression]:
    n_genes, n = predictors.values.shape
    # A cut leaves at most four fifths on a side, and a node's model has fewer terms than half its samples.
    terms = n * (int(math.log(n, 1.25)) + 2) // 2
    tree = Tree(
        np.zeros(n + 1, NODE).view(np.recarray),
        np.zeros(n, np.int32),
        np.empty(terms, np.int32),
        np.empty(terms),
        np.zeros(n + 1, np.int32),
        np.zeros(n_genes, np.int32),
        np.zeros(n_genes),
        np.zeros(n_genes, np.int32),
        np.zeros(n),
    )
    most_genes = min(n_genes, n // 2, n_genes if paper else MOST_MODEL_GENES)
    return tree, new_screen(predictors), new_regression(most_genes)


@helper
def grow(
    predictors: Predictors,
    y: Floats,
    n: int,
    excluded: int,
    paper: bool,
    smallest: int,
    tree: Tree,
    screen: Screen,
) -> int:
    """Grow a tree on `tree.samples[:n]`, whose order each node keeps. Returns the number of nodes."""
    nodes = tree.nodes
    nodes[0].start, nodes[0].size, nodes[0].parent = 0, n, -1
    if not paper:
        measure_affinity(predictors, y, tree.samples[:n], screen)
    count, index = 1, 0
    while index < count:
        node = nodes[index]
        samples = tree.samples[node.start : node.start + node.size]
        mean, variance = mean_and_variance(y, samples)
        node.intercept, node.error, node.gene = mean, math.sqrt(variance), -1
        node.first_term, node.terms, node.parameters = 0, 0, 1
        if node.size >= smallest and variance > 0 and node.error >= QUIET_NODE * nodes[0].error:
            node.gene, node.threshold = best_split(predictors, y, samples, variance, excluded, paper, screen)
        node.leaf = node.gene < 0
        if not node.leaf:
            left = right = 0
            for sample in samples:
                goes_left = predictors.values[node.gene, sample] <= node.threshold
                samples[left] = tree.spare[right] = sample
                left, right = left + goes_left, right + (not goes_left)
            for place in range(right):
                samples[left + place] = tree.spare[place]
            node.left = count
            nodes[count].start, nodes[count].size, nodes[count].parent = node.start, left, index
            nodes[count + 1].start, nodes[count + 1].size, nodes[count + 1].parent = (
                node.start + left,
                right,
                index,
            )
            count += 2
        index += 1
    return count


@helper
def _genes_beneath(tree: Tree, index: int, most: int) -> int:
    """List in `tree.genes`, ascending, the genes that split at or beneath a node of the tree as grown."""
    queue, found, head, tail = tree.spare, 0, 0, 1
    queue[0] = index
    while head < tail and found < most:
        node = tree.nodes[queue[head]]
        head += 1
        if node.gene < 0:
            continue
        queue[tail], queue[tail + 1] = node.left, node.left + 1
        tail += 2
        if not tree.marks[node.gene]:
            tree.marks[node.gene] = 1
            place = found
            while place > 0 and tree.genes[place - 1] > node.gene:
                tree.genes[place] = tree.genes[place - 1]
                place -= 1
            tree.genes[place] = node.gene
            found += 1
    for place in range(found):
        tree.marks[tree.genes[place]] = 0
    return found


@inlined
def _penalty(n: int, parameters: int) -> float:
    return (n + 2 * parameters) / (n - parameters) if n > parameters else 10.0


@helper
def prune(values: Floats, y: Floats, count: int, paper: bool, tree: Tree, regression: Regression) -> None:
    """Fit each node's model, and make it a leaf where that model is expected to beat its subtree."""
    nodes, used = tree.nodes, 0
    negligible = NEGLIGIBLE_ERROR * nodes[0].error
    for index in range(count - 1, -1, -1):
        node = nodes[index]
        if node.leaf:
            continue
        genes = tree.genes[: _genes_beneath(tree, index, len(values) if paper else MOST_MODEL_GENES)]
        samples = tree.samples[node.start : node.start + node.size]
        node.terms, node.intercept, error = fit_model(
            values, y, samples, genes, regression, tree.term_genes[used:], tree.term_slopes[used:]
        )
        node.first_term = used
        used += node.terms
        left, right = nodes[node.left], nodes[node.left + 1]
        node.parameters = left.parameters + right.parameters + 1
        node.error = math.sqrt((left.size * left.error**2 + right.size * right.error**2) / node.size)
        expected = _penalty(node.size, node.terms + 1) * error
        if expected <= _penalty(node.size, node.parameters) * node.error or expected < negligible:
            node.leaf, node.parameters, node.error = True, node.terms + 1, error
    for index in range(count):
        parent = nodes[max(nodes[index].parent, 0)]
        nodes[index].reached = index == 0 or (parent.reached and not parent.leaf)


@helper
def smooth(tree: Tree, leaf: int) -> tuple[int, float]:
    """Blend a leaf's model with its ancestors', into `tree.genes` and `tree.slopes`.

    Returns the number of genes and the intercept.
    """
    found, intercept = 0, 0.0
    # Each step up keeps size / (size + 15) of the blend so far, so first find what is left of the leaf.
    kept, index = 1.0, leaf
    while index > 0:
        kept *= tree.nodes[index].size / (tree.nodes[index].size + SMOOTHING)
        index = tree.nodes[index].parent
    weight, index = kept, leaf
    while index >= 0:
        node = tree.nodes[index]
        intercept += weight * node.intercept
        for term in range(node.first_term, node.first_term + node.terms):
            gene = tree.term_genes[term]
            if not tree.marks[gene]:
                tree.marks[gene], tree.slopes[gene], tree.genes[found] = 1, 0.0, gene
                found += 1
            tree.slopes[gene] += weight * tree.term_slopes[term]
        weight = kept * SMOOTHING / node.size
        kept += weight
        index = node.parent
    for place in range(found):
        tree.marks[tree.genes[place]] = 0
    return found, intercept


@helper
def relative_error(values: Floats, y: Floats, count: int, tree: Tree) -> float:
    """The smoothed tree's absolute training error, in percent of that of predicting the mean."""
    mean, _ = mean_and_variance(y, tree.samples[: tree.nodes[0].size])
    residuals, error, spread = tree.residuals, 0.0, 0.0
    for leaf in range(count):
        node = tree.nodes[leaf]
        if node.leaf and node.reached:
            samples = tree.samples[node.start : node.start + node.size]
            found, intercept = smooth(tree, leaf)
            for place in range(len(samples)):
                residuals[place] = y[samples[place]] - intercept
            for gene in tree.genes[:found]:
                x, slope = values[gene], tree.slopes[gene]
                for place in range(len(samples)):
                    residuals[place] -= slope * x[np.uint64(samples[place])]
            for place in range(len(samples)):
                error += abs(residuals[place])
                spread += abs(y[samples[place]] - mean)
    return 100 * error / spread
