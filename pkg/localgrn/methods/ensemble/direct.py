"""From the competitions to the edges: how likely each is to be direct, and which are listed."""

from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats
from localgrn.core.pairs import NO_ALTERNATIVE
from localgrn.methods.ensemble.competition import Competition, Outcome, sigmoid
from localgrn.methods.ensemble.listed import Listed
from localgrn.methods.ensemble.rivals import echoes, interchangeable, mediated
from localgrn.methods.ensemble.rows import pick


class Predictors(NamedTuple):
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


ALL_MEASURED = Predictors(2.05, 0.51, 0.2, 0.58, 0.55, 0.78, 0.46)
"""A logistic regression on simulations with complete truth. `benchmarks/direct.py weights` repeats it."""
HIDDEN_CAUSES = Predictors(-2.4, 0.0, 0.2, 0.0, 0.1, 1.3, 0.0)
"""Where hidden causes move the genes, the competition says less than the score does."""
_SUREST = (1.0, 0.2)
"""How far a competition alone is believed, in those two cases."""
_SEEN = (1.0, 0.5)
"""Hidden causes keep many true edges out of the competition, which lowers the best F1 and with it the cut."""
_MOST_HUB = 0.1
"""In a panel of a few genes, any source has a large share of the edges."""
_MOST_IF_MEDIATED = 0.1
_ONE_IS_NEEDED = 0.8
_LEAST_INCLUSION = 1e-4


def _logistic(weights: Predictors, predictors: Predictors) -> Floats:
    return sigmoid(np.asarray(sum(weight * value for weight, value in zip(weights, predictors, strict=True))))


def _between(cases: tuple[Any, Any], hidden: float) -> Any:
    return (1 - hidden) * cases[0] + hidden * cases[1]


def least_probability(probabilities: Floats) -> float:
    """The cut with the best expected F1, which is half of that F1 (Lipton et al. 2014). So it is at most 0.5."""
    found = np.cumsum(np.sort(probabilities)[::-1])
    return float(np.max(found / (np.arange(1, len(found) + 1) + probabilities.sum()), initial=0))


def predictors_of(
    listed: Listed, competition: Competition, normal: Outcome, whitened: Outcome, scores: Floats
) -> Predictors:
    def of_pairs(outcome: Outcome) -> tuple[Floats, Floats]:
        inclusion = listed.spread(outcome.inclusion.astype(np.float32))
        either = np.clip(inclusion + listed.reversed(inclusion), _LEAST_INCLUSION, 1 - _LEAST_INCLUSION)
        weights = (inclusion + 1e-9) * listed.competed
        kept = weights * listed.spread(outcome.kept.astype(np.float32))
        kept, total = kept + listed.reversed(kept), weights + listed.reversed(weights)
        return np.log(either / (1 - either)), np.divide(
            kept, total, out=np.full_like(kept, -1), where=total > 0
        )

    (log_odds, kept), (white_log_odds, white_kept) = of_pairs(normal), of_pairs(whitened)
    hub = np.minimum(competition.share_of_edges(listed.genes, listed.spread(normal.inclusion)), _MOST_HUB)
    return Predictors(1.0, log_odds, white_log_odds, kept, white_kept, np.log(scores + 1e-3), np.log(hub))


class Verdict(NamedTuple):
    """Targets x their listed sources."""

    probability: Floats
    """That the two genes are linked directly, in either direction."""
    direct: Bools
    alternatives: Array


def judge(
    listed: Listed,
    predictors: Predictors,
    normal: Outcome,
    flips: Floats,
    ahead: Bools,
    hidden: float,
    names: list[str],
    weights: tuple[Predictors, Predictors] = (ALL_MEASURED, HIDDEN_CAUSES),
) -> Verdict:
    """`flips` is the candidates' inclusion by magnitudes, and `ahead` marks each pair's likelier direction."""
    cases = _logistic(weights[0], predictors), _logistic(weights[1], predictors)
    probability, surest = _between(cases, hidden), _between(_SUREST, hidden)
    flipping = listed.spread(flips)
    probability = np.maximum(probability, surest * np.maximum(flipping, listed.reversed(flipping)))
    explained_away = listed.either(listed.spread(mediated(normal)))
    explained_away |= listed.either(listed.spread(echoes(normal, flips))) & (predictors.normal < 2)
    probability = np.where(explained_away, np.minimum(probability, _MOST_IF_MEDIATED), probability)

    stand_ins = interchangeable(normal)
    shares, leaders = _among_stand_ins(normal.inclusion, stand_ins)
    probability = np.maximum(probability, surest * listed.spread(shares))
    probability = np.where(ahead | (listed.reverse < 0), probability, listed.reversed(probability))

    tested = ahead & listed.either(listed.competed)
    likely = probability >= least_probability(probability[tested]) * _between(_SEEN, hidden)
    direct = tested & ((likely & ~explained_away) | listed.spread(leaders))

    alternatives, genes = np.full(direct.shape, NO_ALTERNATIVE, object), pick(listed.genes, listed.candidates)
    for target, place in zip(*np.nonzero(stand_ins.any(axis=2)), strict=True):
        text = ", ".join(names[gene] for gene in genes[target, stand_ins[target, place]])
        alternatives[target, listed.candidates[target, place]] = text
    return Verdict(probability, direct, alternatives)


def _among_stand_ins(inclusion: Floats, stand_ins: Bools) -> tuple[Floats, Bools]:
    """Each candidate's share of its group, and whether it leads a group of which one member is needed.

    Regulators that stand in for each other would otherwise all explain each other away.
    """
    in_group, together = stand_ins.any(axis=2), inclusion + (stand_ins * inclusion[:, None]).sum(axis=2)
    ranks = inclusion.argsort(axis=1, kind="stable").argsort(axis=1)
    leads = in_group & (ranks > (stand_ins * ranks[:, None]).max(axis=2))
    return in_group * inclusion / np.maximum(together, 1), leads & (together > _ONE_IS_NEEDED)
