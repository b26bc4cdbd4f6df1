"""From the competitions to the edges: how likely each is to be direct, which way it points, and which are listed."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.pairs import NO_ALTERNATIVE
from localgrn.methods.ensemble.competition import Competition, Outcome, interchangeable, sigmoid
from localgrn.methods.ensemble.rows import SHORT_LIST, pick


class Signs(NamedTuple):
    """What speaks for a direct link, or the weight of each in its log odds."""

    constant: Floats | float
    normal: Floats | float
    """The log odds that either gene is in the other's model, on normal scores."""
    whitened: Floats | float
    kept_normal: Floats | float
    kept_whitened: Floats | float
    score: Floats | float
    """The log of the score before the competition."""
    hub: Floats | float
    """The log of the source's share of all edges."""


ALL_MEASURED = Signs(2.0, 0.58, 0.2, 0.5, 2.2, 0.8, 0.44)
"""A logistic regression on simulations with complete truth: `benchmarks/direct.py weights`."""
HIDDEN_CAUSES = Signs(-2.4, 0.0, 0.2, 0.0, 0.1, 1.3, 0.0)
"""Where hidden causes move the genes, explaining away says less than the score does, and nothing is near certain."""
_SUREST = (1.0, 0.2)
"""How far a competition alone is believed in the two cases."""
_SEEN = (1.0, 0.5)
"""Hidden causes keep many true edges out of the competition, which lowers the best F1 and with it the cut."""
_LEAST_INCLUSION = 1e-4


def _logistic(weights: Signs, signs: Signs) -> Floats:
    return sigmoid(np.asarray(sum(weight * sign for weight, sign in zip(weights, signs, strict=True))))


def _between(cases: tuple[Any, Any], hidden: float) -> Any:
    return (1 - hidden) * cases[0] + hidden * cases[1]


def least_probability(probabilities: Floats) -> float:
    """The cut with the best expected F1, which is half of that F1 (Lipton et al. 2014). So it is at most 0.5."""
    found = np.cumsum(np.sort(probabilities)[::-1])
    return float(np.max(found / (np.arange(1, len(found) + 1) + probabilities.sum()), initial=0))


@dataclass(frozen=True)
class Listed:
    """Targets x their listed sources."""

    genes: Ints
    candidates: Ints
    """Targets x candidates: the columns that competed."""
    reverse: Ints
    """The flat place of each edge's reverse, if that is on its target's short list, or else -1."""

    @classmethod
    def of(cls, genes: Ints, candidates: Ints, one_way: bool) -> "Listed":
        n_genes, width = genes.shape
        reverse = np.full(genes.shape, -1)
        if one_way:
            targets, short = np.arange(n_genes)[:, None], genes[:, :SHORT_LIST]
            columns = np.argsort(short, axis=1)
            keys, places = (
                (targets * n_genes + pick(short, columns)).ravel(),
                (targets * width + columns).ravel(),
            )
            sources = np.flatnonzero(np.bincount(short.ravel(), minlength=n_genes))
            wanted = genes[sources] * n_genes + sources[:, None]
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            reverse[sources] = np.where(keys[found] == wanted, places[found], -1)
        return cls(genes, candidates, reverse)

    def spread(self, of_candidates: Array) -> Array:
        """Put the candidates' values in their columns, and zeros in the others."""
        table = np.zeros(self.genes.shape, of_candidates.dtype)
        np.put_along_axis(table, self.candidates, of_candidates, axis=1)
        return table

    def reversed(self, table: Array) -> Array:
        """Each edge's reverse's value, or zero."""
        values: Array = table.ravel()[self.reverse] * (self.reverse >= 0)
        return values

    def either(self, marks: Bools) -> Bools:
        return np.asarray(marks | self.reversed(marks))

    @property
    def competed(self) -> Bools:
        return self.spread(np.ones(self.candidates.shape, bool))

    def leads(self, table: Floats) -> Bools:
        """Whether each edge beats its reverse. Ties go to the source that comes first."""
        rivals, is_first = self.reversed(table), self.genes < np.arange(len(table))[:, None]
        ahead = (table > rivals) | ((table == rivals) & is_first)
        ahead[:, SHORT_LIST:] &= self.reverse[:, SHORT_LIST:] < 0
        return np.asarray(ahead)


def signs_of(
    listed: Listed, competition: Competition, normal: Outcome, whitened: Outcome, scores: Floats
) -> Signs:
    def of_pairs(outcome: Outcome) -> tuple[Floats, Floats]:
        inclusion = listed.spread(outcome.inclusion.astype(np.float32))
        either = np.clip(inclusion + listed.reversed(inclusion), _LEAST_INCLUSION, 1 - _LEAST_INCLUSION)
        weights = (inclusion + 1e-9) * listed.competed
        kept = weights * listed.spread(outcome.kept.astype(np.float32))
        total = weights + listed.reversed(weights)
        mean_kept = np.divide(
            kept + listed.reversed(kept), total, out=np.full_like(kept, -1), where=total > 0
        )
        return np.log(either / (1 - either)), mean_kept

    (log_odds, kept), (white_log_odds, white_kept) = of_pairs(normal), of_pairs(whitened)
    hub = competition.share_of_edges(listed.genes, listed.spread(normal.inclusion))
    return Signs(1.0, log_odds, white_log_odds, kept, white_kept, np.log(scores + 1e-3), np.log(hub))


class Verdict(NamedTuple):
    """Targets x their listed sources."""

    probability: Floats
    """That the two genes are linked directly, in either direction."""
    direct: Bools
    alternatives: Array


def judge(
    listed: Listed,
    signs: Signs,
    normal: Outcome,
    flips: Floats,
    ahead: Bools,
    hidden: float,
    names: list[str],
) -> Verdict:
    """`flips` is the candidates' inclusion by magnitudes, and `ahead` marks each pair's likelier direction."""
    probability = _between((_logistic(ALL_MEASURED, signs), _logistic(HIDDEN_CAUSES, signs)), hidden)
    surest = _between(_SUREST, hidden)

    flipping = listed.spread(flips)
    probability = np.maximum(probability, surest * np.maximum(flipping, listed.reversed(flipping)))

    # Regulators that stand in for each other explain each other away, though one of them is needed.
    stand_ins = interchangeable(normal)
    rivals = stand_ins * normal.inclusion[:, None]
    together = normal.inclusion + rivals.sum(axis=2)
    shares = surest * normal.inclusion / np.maximum(together, 1) * stand_ins.any(axis=2)
    probability = np.maximum(probability, listed.spread(shares))
    ranks = normal.inclusion.argsort(axis=1, kind="stable").argsort(axis=1)
    is_best = stand_ins.any(axis=2) & (ranks > (stand_ins * ranks[:, None]).max(axis=2))
    speaks_for_all = listed.spread(is_best & (together > 0.8))

    probability = np.where(ahead | (listed.reverse < 0), probability, listed.reversed(probability))
    tested = ahead & listed.either(listed.competed)
    least = least_probability(probability[tested]) * _between(_SEEN, hidden)
    direct = tested & ((probability >= least) | speaks_for_all)
    alternatives = np.full(direct.shape, NO_ALTERNATIVE, object)
    genes = pick(listed.genes, listed.candidates)
    for target, place in zip(*np.nonzero(stand_ins.any(axis=2)), strict=True):
        text = ", ".join(names[gene] for gene in genes[target, stand_ins[target, place]])
        alternatives[target, listed.candidates[target, place]] = text
    return Verdict(probability, direct, alternatives)
