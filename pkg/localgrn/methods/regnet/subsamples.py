"""Model trees and forward selection on subsamples of samples and regulators."""

import hashlib
import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape, Views
from localgrn.kernels.jit import helper, inlined, kernel
from localgrn.kernels.keyed_random import keys_of, mix
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.kernels.simd import aligned_zeros, padded
from localgrn.methods.regnet.forward import STEPS, select_forward
from localgrn.methods.regnet.linear import Regression
from localgrn.methods.regnet.splitting import Predictors, Screen, empty_predictors
from localgrn.methods.regnet.tree import (
    SMALLEST_SPLIT,
    Tree,
    grow,
    new_workspace,
    prune,
    relative_error,
    smooth,
)

SAMPLE_SHARE = 0.75
MOST_SAMPLES = 1000
GROUPS = 3
"""Each cycle of rounds deals the regulators into this many groups, so all are tried equally often."""
SMALLEST_NODE_SHARE = 0.1
SPLITS, SLOPES, SUPPORT = range(3)
"""Kinds of credit: the variance that a gene's splits remove, leaf size x squared slope, and whether a split or
forward selection needs it beyond chance."""


class Rounds(NamedTuple):
    samples: Ints
    """Rounds x subsample size."""
    regulators: Ints
    """Rounds x group size, as places among the sources, padded with -1."""

    def appearances(self, n_sources: int) -> Ints:
        return np.maximum(np.bincount(self.regulators[self.regulators >= 0], minlength=n_sources), 1)


def _subsample_size(n_samples: int) -> int:
    return min(math.ceil(SAMPLE_SHARE * n_samples), MOST_SAMPLES)


def subsampling_seconds(shape: Shape, rounds: int) -> float:
    """A rough time for one pair."""
    return rounds * _subsample_size(shape.n_samples) * (1e-9 + 3e-7 / shape.n_sources)


def draw_rounds(data: Dataset, sources: Ints, count: int, seed: int) -> Rounds:
    """Draws are keyed by gene id and by sample content, so that one sample more or less changes little."""
    contents = [hashlib.sha256(sample.tobytes()).hexdigest() for sample in data.values[:64].T]
    # In sparse data, many samples agree on those genes.
    copies = pd.DataFrame({"text": contents}).groupby("text").cumcount()
    sample_keys = keys_of([f"{text}{copy or ''}" for text, copy in zip(contents, copies, strict=True)], seed)
    gene_keys = keys_of([data.genes[row] for row in sources], seed)
    size, groups = _subsample_size(len(contents)), min(GROUPS, len(sources))
    rounds = Rounds(np.empty((count, size), np.int64), np.full((count, -(-len(sources) // groups)), -1))
    for number in range(count):
        rounds.samples[number] = np.sort(np.argsort(mix(sample_keys, number), kind="stable")[:size])
        group = np.argsort(mix(gene_keys, number // groups))[number % groups :: groups]
        rounds.regulators[number, : len(group)] = np.sort(group)
    return rounds


class Subsampler:
    """Holds the data as genes x samples, standardised, with NaN in gaps."""

    def __init__(self, values: Views[Floats], sources: Ints, rounds: Rounds) -> None:
        self.values, self.rounds = values.map(lambda view: view.astype(np.float32)), rounds
        self._sources = np.nan_to_num(self.values.source[sources])
        self._ranks = rank(self._sources).below
        self._places = np.full(len(values.source), -1)
        self._places[sources] = np.arange(len(sources))

    def credit(self, genes: Ints, targets: Floats, theta: float = math.inf) -> Floats:
        """The mean credit of each kind over the rounds that tried a source: kinds x targets x sources."""
        n_sources, n_samples = self._sources.shape
        size, width = self.rounds.samples.shape[1], self.rounds.regulators.shape[1]
        part = empty_predictors(width, size, n_samples)
        credit = np.zeros((SUPPORT + 1, len(genes), n_sources))
        scratch = aligned_zeros((STEPS + 2, padded(width)), np.float32), np.zeros(size), np.zeros((2, width))
        space = new_workspace(part, False)
        places = self._places[genes]
        _credit(
            self._sources, self._ranks, targets, places, self.rounds, theta, part, *space, *scratch, credit
        )
        return credit / self.rounds.appearances(n_sources)


def subsampled_trees(data: Dataset, sources: Ints, count: int, seed: int) -> Subsampler:
    """`count` rounds on the data's normal scores."""
    return Subsampler(
        data.views.map(rank).map(normal_scores), sources, draw_rounds(data, sources, count, seed)
    )


@helper
def _take(sources: Floats, ranks: Ints, regulators: Ints, samples: Ints, part: Predictors) -> None:
    """Copy a round's share of the table. A gene that only pads the group is constant, and so never used."""
    for gene in range(len(regulators)):
        row, real = max(regulators[gene], 0), regulators[gene] >= 0
        total = squares = 0.0
        for place in range(len(samples)):
            value = part.values[gene, place] = sources[row, np.uint64(samples[place])] * real
            total, squares = total + value, squares + value * value
        mean = total / len(samples)
        spread = squares - total * mean
        scale = 1 / math.sqrt(spread) if spread > 1e-6 * squares else 0.0
        for place in range(len(samples)):
            part.keys[place, gene] = (ranks[row, np.uint64(samples[place])] << part.spare_bits) * real
            part.scaled[place, gene] = (part.values[gene, place] - mean) * scale


@inlined
def _passes_extended_bic(n: int, kept_share: float, searched: int) -> bool:
    """The extended BIC's test of a term that leaves this share of the variance."""
    return -n * math.log(max(kept_share, 1e-12)) > math.log(n) + 2 * math.log(searched)


@kernel
def _credit(
    sources: Floats,
    ranks: Ints,
    targets: Floats,
    own_places: Ints,
    rounds: Rounds,
    theta: float,
    part: Predictors,
    tree: Tree,
    screen: Screen,
    regression: Regression,
    forward: Floats,
    y: Floats,
    notes: Floats,
    credit: Floats,
) -> None:
    support, kept_shares = notes[0], notes[1]
    for number in range(len(rounds.samples) if len(targets) else 0):
        regulators, samples = rounds.regulators[number], rounds.samples[number]
        _take(sources, ranks, regulators, samples, part)
        for target in range(len(targets)):
            own, n = -1, 0
            for gene in range(len(regulators)):
                support[gene] = 0
                own = gene if regulators[gene] == own_places[target] else own
            for place in range(len(samples)):
                y[place], tree.samples[n] = targets[target, samples[place]], place
                n += not np.isnan(y[place])
            if n < SMALLEST_SPLIT:
                continue
            steps = select_forward(part, y, tree.samples[:n], own, forward, tree.genes, kept_shares)
            for step in range(steps):
                support[tree.genes[step]] = _passes_extended_bic(n, kept_shares[step], len(regulators))

            count = grow(
                part, y, n, own, False, max(SMALLEST_SPLIT, int(SMALLEST_NODE_SHARE * n)), tree, screen
            )
            for index in range(count):
                node = tree.nodes[index]
                if not node.leaf:
                    left, right = tree.nodes[node.left], tree.nodes[node.left + 1]
                    before, after = (
                        node.size * node.error**2,
                        left.size * left.error**2 + right.size * right.error**2,
                    )
                    credit[SPLITS, target, regulators[node.gene]] += max(before - after, 0.0) / n
                    if _passes_extended_bic(node.size, after / before, len(regulators) * node.size):
                        support[node.gene] = 1
            for gene in range(len(regulators)):
                if support[gene]:
                    credit[SUPPORT, target, regulators[gene]] += 1

            prune(part.values, y, count, False, tree, regression)
            if theta < np.inf and not relative_error(part.values, y, count, tree) < theta:
                continue
            for leaf in range(count):
                node = tree.nodes[leaf]
                if node.leaf and node.reached:
                    for gene in tree.genes[: smooth(tree, leaf)[0]]:
                        credit[SLOPES, target, regulators[gene]] += node.size / n * tree.slopes[gene] ** 2
