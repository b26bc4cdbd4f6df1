"""How far to trust the prior, and how to weigh the features, both learnt from the prior itself.

A logistic regression says how likely a pair is to be listed. A true edge is listed with the chance `completeness`,
and any other pair by accident, at a rate that follows its regulator's degree.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit, logit

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import fold_of
from localgrn.core.table import spans
from localgrn.methods.prior.features import Features, Likeness

_START = Features(0.5, 1.0, *[0.0] * 15)
"""Where the prior says little, the weights stay near these, which rank as `infer` alone does."""
_OWN_TO_PAIR = [
    name not in ("degree", "degree_if_near", "telling", "score_if_telling") for name in Features._fields
]
"""The others are about the regulator."""
_LEAST_SPREADS = np.where(_OWN_TO_PAIR, 0.02, [0.5 if "degree" in name else 0.1 for name in Features._fields])
"""Where regulators are all alike, only the fold left out varies, and it would give the listed pairs away."""
_PLAIN_SUPPORT = ("score", "closest", "regulon_squared", "activity")
"""Whether the prior holds at all is tested on these. Learnt weights would find traces of the regulons' sizes too."""
_PENALTY, _STEPS, _FOLDS = 40.0, 25, 3
_MOST_UNLISTED, _PAIRS_AT_ONCE = 150_000, 200_000
_UNLISTED_FOR_EACH = 20
_LEAST_Z = 3.3
_LEAST_ACCIDENTS, _LEAST_COMPLETENESS, _LEAST_OVERLOOKED = 0.02, 0.1, 0.25


@dataclass(frozen=True)
class Examples:
    """The listed pairs, and an even sample of the others."""

    features: Floats
    listed: Bools
    counts: Floats
    """How many pairs each stands for."""
    targets: Ints
    regulators: Ints
    rates: Floats
    """For each regulator, the share of genes that it has."""

    @classmethod
    def of(cls, likeness: Likeness, scores: Any, own_rows: Ints) -> Examples:
        n_genes, n_regulators = likeness.weights.shape
        # Known genes' other pairs are the hard cases, so they get half the places.
        is_known = np.isin(np.arange(n_genes), likeness.known)
        sizes = np.where(is_known, is_known.sum(), n_genes - is_known.sum()) * n_regulators
        # A gene with no edge may just not have been studied, so those count only as a background.
        background = max(is_known.sum() / 4, _UNLISTED_FOR_EACH * likeness.weights.nnz / n_regulators)
        worth = np.where(is_known, 1, min(1, background / max(int((~is_known).sum()), 1)))
        shares, parts = np.minimum(_MOST_UNLISTED / 2 / sizes, 1), []
        for rows in spans(0, n_genes, _PAIRS_AT_ONCE // n_regulators + 1):
            targets, listed = np.arange(rows.start, rows.stop), likeness.weights[rows].toarray() > 0
            drawn = np.random.default_rng(rows.start).random(listed.shape) < shares[rows, None]
            i, j = np.nonzero(
                (listed | drawn) & (targets[:, None] != own_rows) & likeness.has_others(targets)
            )
            features = np.column_stack([each[i, j] for each in likeness.features(targets, scores)])
            parts.append(
                (
                    features,
                    listed[i, j],
                    np.where(listed[i, j], 1, (worth / shares)[targets[i]]),
                    targets[i],
                    j,
                )
            )
        features, listed, counts, targets, regulators = map(np.concatenate, zip(*parts, strict=True))
        rates = (likeness.weights > 0).sum(axis=0) / (worth.sum() + 1)
        return cls(features, listed, counts, targets, regulators, rates)

    def fit(self, chosen: Any, start: Floats | None = None, doubt: float = 1.0) -> Floats:
        """Penalised logistic regression by Newton's method. Gives the constant and then the features' weights."""
        features, listed, counts = self.features[chosen], self.listed[chosen], self.counts[chosen]
        centres = np.average(features, axis=0, weights=counts)
        spreads = np.maximum(
            np.sqrt(np.average((features - centres) ** 2, axis=0, weights=counts)), _LEAST_SPREADS
        )
        design = np.column_stack([np.ones(len(features)), (features - centres) / spreads])
        # A small prior must not be outweighed by the penalty.
        penalties = np.r_[1e-3, np.full(len(spreads), 1 + doubt * min(_PENALTY, listed.sum() / 10))]
        anchor = np.r_[math.log(np.average(listed, weights=counts) + 1e-9), np.array(_START) * spreads]

        def loss(weights: Floats) -> float:
            misses = np.logaddexp(0, np.where(listed, -1, 1) * (design @ weights))
            return float(penalties @ (weights - anchor) ** 2 / 2 + counts @ misses)

        weights = anchor if start is None else np.r_[start[0] + start[1:] @ centres, start[1:] * spreads]
        least = loss(weights)
        for _ in range(_STEPS):
            chance = expit(design @ weights)
            gradient = design.T @ (counts * (listed - chance)) - penalties * (weights - anchor)
            curvature = (design.T * (counts * chance * (1 - chance))) @ design + np.diag(penalties)
            step = np.linalg.solve(curvature, gradient)
            while (lower := loss(weights + step)) > least and np.abs(step).max() > 1e-6:
                step /= 2
            weights, gain, least = weights + step, least - lower, lower
            if gain < 0.1:
                break
        return np.asarray(np.r_[weights[0] - (weights[1:] / spreads) @ centres, weights[1:] / spreads])

    @cached_property
    def by_chance(self) -> Floats:
        """Each unlisted pair's weight in a shuffled prior that keeps the degrees, as well-studied genes stand out."""
        degrees = np.maximum(np.bincount(self.targets, self.listed), 1)
        return np.asarray(self.counts * ~self.listed * degrees[self.targets] * self.rates[self.regulators])

    def steadied(self) -> Floats:
        """The features with each regulator's mean degree. Among regulons of one size, a lower one gives a pair away."""
        features, place = self.features.copy(), Features._fields.index("degree")
        sums, counts = (
            np.bincount(self.regulators, each) for each in (features[:, place] * self.counts, self.counts)
        )
        features[:, place] = sums[self.regulators] / counts[self.regulators]
        return features

    def ranks(self, log_odds: Floats, is_known: Bools) -> Floats:
        """Each listed pair's place, from 0 to 1, among its regulator's other pairs: the known genes, if enough."""
        ranks = np.empty(len(log_odds))
        order = np.argsort(self.regulators, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(self.regulators[order])) + 1):
            listed, others = own[self.listed[own]], own[~self.listed[own]]
            known = others[is_known[self.targets[others]]]
            others = known if self.counts[known].sum() >= max(len(listed) / 2, 5) else others
            rivals = others[np.argsort(log_odds[others])]
            below = np.r_[0, np.cumsum(self.by_chance[rivals])]
            places = [np.searchsorted(log_odds[rivals], log_odds[listed], side) for side in ("left", "right")]
            ranks[listed] = below[places].mean(axis=0) / below[-1] if len(rivals) else 0.5
        return np.asarray(ranks[self.listed])

    def precision(self, log_odds: Floats, chosen: Bools) -> tuple[Floats, Bools]:
        """Down the ranking of the chosen pairs, and which of them are listed."""
        order = np.flatnonzero(chosen)[np.argsort(-log_odds[chosen], kind="stable")]
        return np.cumsum(self.listed[order]) / np.cumsum(self.counts[order]), self.listed[order]

    def average_precision(self, log_odds: Floats, chosen: Bools) -> float:
        precision, listed = self.precision(log_odds, chosen)
        return float(precision[listed].mean())


@dataclass(frozen=True)
class Trust:
    supported: float
    """The share of the prior's edges that the data bear out."""
    held_out: float
    by_degree: float
    """These two are average precisions on known targets that were held out."""
    completeness: float
    rates: Floats
    weights: Floats
    by_score: Floats
    """The constant and the score's weight, for a regulator that the prior lacks."""

    def log_odds(self, features: Features, given: Floats) -> tuple[Floats, Floats]:
        """Of a true edge, where `given` has the prior's weights. Also how far the data lift them, beyond the degree."""
        terms = (np.float32(weight) * each for weight, each in zip(self.weights[1:], features, strict=True))
        listing, accidents = sum(terms) + self.weights[0], max(1 - self.supported, _LEAST_ACCIDENTS)
        lift = listing - logit(self.rates)
        # Where the lift is small, accidents account for most of the chance of being listed.
        log_odds = self._if_true(listing) - 2 * np.logaddexp(0, math.log(accidents) - lift)
        if_given = np.log(
            self.completeness / (accidents * self.rates) * np.sqrt(np.where(given > 0, given, 1))
        )
        # That a gene has other edges, and not this one, counts against it.
        if_not = math.log(max(1 - self.completeness, _LEAST_OVERLOOKED)) * given.any(axis=1, keepdims=True)
        return log_odds + np.where(given > 0, np.maximum(if_given, 0), if_not), lift

    def without_prior(self, scores: Floats) -> Floats:
        return self._if_true(self.by_score[0] + self.by_score[1] * scores)

    def _if_true(self, listing: Floats) -> Floats:
        """From the log odds of being listed: that chance over the completeness, eased so as to stay below 1."""
        rest = np.maximum(self.completeness - expit(listing), 0) + 0.1 * self.completeness * expit(-listing)
        return np.asarray(-np.logaddexp(0, -listing) - np.log(rest + 1e-30))


def learn_trust(examples: Examples, known: Ints, n_genes: int) -> Trust | None:
    """None if the data bear the prior out no better than chance would."""
    folds, is_known = fold_of(examples.targets, _FOLDS), np.isin(np.arange(n_genes), known)
    if any(len(set(examples.listed[folds != fold].tolist())) < 2 for fold in range(_FOLDS)):
        return None
    plain = examples.features[:, np.isin(Features._fields, _PLAIN_SUPPORT)]
    ranks = examples.ranks(plain @ (1 / np.maximum(plain.std(axis=0), 1e-9)), is_known)
    held_out, weights, steadied = np.empty(len(folds)), None, examples.steadied()
    for fold in range(_FOLDS):
        weights = examples.fit(folds != fold)
        held_out[folds == fold] = weights[0] + steadied[folds == fold] @ weights[1:]
    # An edge that the data do not bear out is lifted as seldom as an unlisted pair is (Storey 2002).
    lifted, among_known = held_out > logit(examples.rates)[examples.regulators], is_known[examples.targets]
    by_chance = np.average(lifted, weights=examples.by_chance)
    supported = float((lifted[examples.listed].mean() - by_chance) / max(1 - by_chance, 1e-9))
    if (ranks.mean() - 0.5) * math.sqrt(12 * len(ranks)) < _LEAST_Z or supported <= 0:
        return None
    tie_breaker = 1e-9 * fold_of(examples.targets, 1000) / 1000
    learnt = examples.average_precision(held_out, among_known)
    by_degree = examples.average_precision(examples.rates[examples.regulators] + tie_breaker, among_known)
    # The surest pairs are taken for true, so the listed share of them is the completeness (Elkan and Noto 2008).
    precision, listed = examples.precision(held_out, np.ones(len(folds), np.bool_))
    surest = min(int(np.searchsorted(np.cumsum(listed), max(supported * len(ranks) / 5, 5))), len(listed) - 1)
    alone = replace(examples, features=examples.features * np.equal(Features._fields, "score"))
    return Trust(
        supported,
        learnt,
        by_degree,
        float(np.clip(precision[surest], _LEAST_COMPLETENESS, 1)),
        examples.rates,
        examples.fit(slice(None), weights, 1 - supported),
        alone.fit(slice(None))[[0, 1 + Features._fields.index("score")]],
    )
