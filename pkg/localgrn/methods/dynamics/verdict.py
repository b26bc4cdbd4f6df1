"""From the regression's probabilities, and the same-time ensemble's pairs, to the edges of a time course."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.pairs import NO_ALTERNATIVE, Pairs
from localgrn.core.table import Table
from localgrn.methods.dynamics.equations import AT_ONCE, MIDWAY, STEPS_BACK
from localgrn.methods.dynamics.regression import Drivers
from localgrn.methods.ensemble.competition import sigmoid
from localgrn.methods.ensemble.direct import least_probability
from localgrn.methods.ensemble.whitening import unit_rows

_SCALE = 5
"""It puts a sure lagged edge about as high as the ensemble puts a sure one."""
_LEAST_SAY = 0.1
"""That of a plain lag, where the order rests on same-time levels."""
_PLAIN = 0.9
_AT_ONCE_SAY = 0.15
"""Where lags abound, genes that move at the same time mostly share a regulator."""
_RIVAL, _ALIKE = 0.15, 0.5
_TREND_SAY = 0.35
"""That of the fit which keeps a shared trend. A trend may be the regulators' work, or may only look like it."""
_LEAST_CUT = 0.25


class Predictors(NamedTuple):
    """What speaks for a direct link, or the weight of each in its log odds."""

    constant: Floats | float
    inclusion: Floats | float
    """The log odds that either gene is in the other's model."""


CALIBRATION = Predictors(-0.01, 0.91)
"""A logistic regression on simulations with complete truth. `benchmarks/lagged.py weights` repeats it."""


@dataclass(frozen=True)
class Candidates(Table):
    """Targets x their listed sources, the most promising first."""

    listed: Ints
    """Places among the sources."""
    promise: Floats
    weights: Floats
    """What the responses to perturbations multiply the prior odds by."""
    evidence: Floats
    shows_later: Bools
    """The innovations follow the source's earlier level more closely than its innovations."""
    response: Floats | None = None


def _log_odds(inclusion: Floats) -> Floats:
    """No model is right enough to be surer than this."""
    clipped = np.clip(inclusion, 1e-4, 0.98)
    return np.asarray(np.log(clipped / (1 - clipped)))


def probability_of(predictors: Predictors, stands: Bools) -> tuple[Floats, Bools]:
    """Also marks the edges, among the pairs that `stand` in their direction."""
    probability = sigmoid(CALIBRATION.constant + CALIBRATION.inclusion * np.asarray(predictors.inclusion))
    return probability, stands & (probability >= max(least_probability(probability[stands]), _LEAST_CUT))


def _keys(sources: Ints, targets: Ints) -> Ints:
    return np.asarray(targets.astype(np.int64) << 32 | sources)


def _places(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key stands among `keys`, or -1."""
    order = np.argsort(keys)
    found = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
    return np.where(keys[found] == wanted, found, -1)


def _alternatives(genes: Ints, likely: Floats, chosen: Bools, values: Floats, names: list[str]) -> Array:
    """For the chosen candidates: those much like them that take a part of their probability."""
    texts = np.full(genes.shape, NO_ALTERNATIVE, object)
    for target, place in zip(*np.nonzero(chosen & (likely < 1 - _RIVAL)), strict=True):
        rivals = genes[target, (likely[target] > _RIVAL) & (likely[target] < 1 - _RIVAL)]
        rivals = rivals[rivals != genes[target, place]]
        rows = values[[genes[target, place], *rivals]]
        units = unit_rows(rows - np.nanmean(rows, axis=1, keepdims=True))
        alike = rivals[(units[1:] @ units[0]) ** 2 > _ALIKE]
        texts[target, place] = ", ".join(names[gene] for gene in alike) or NO_ALTERNATIVE
    return texts


def lagged_pairs(
    table: Candidates,
    fits: list[Drivers],
    sources: Ints,
    weight: float,
    clear_response: float,
    values: Floats,
    names: list[str],
) -> Pairs:
    """Lags are in steps. There are two `fits` if the main trends were taken out for the second."""
    genes, count = sources[table.listed], fits[0].inclusion.shape[1]
    targets = np.broadcast_to(np.arange(len(genes))[:, None], genes.shape)
    reverse = _places(_keys(genes, targets).ravel(), _keys(targets, genes))

    def spread(of_candidates: Array) -> Array:
        return np.pad(of_candidates, [(0, 0), (0, genes.shape[1] - count)])

    def of_reverse(each: Array) -> Array:
        return np.asarray(each.ravel()[reverse] * (reverse >= 0))

    # Where the ensemble ran, same-time edges are its to judge.
    says = np.where(STEPS_BACK == 0, _AT_ONCE_SAY * (weight == 1), 1).astype(np.float32)
    shares = [1] if len(fits) == 1 else [_TREND_SAY, 1 - _TREND_SAY]
    inclusion, gains, signed = (
        np.average([getattr(fit, name) for fit in fits], axis=0, weights=shares)
        for name in ("inclusion", "gains", "signed")
    )
    each = [np.minimum(fit.inclusion @ says, 1) for fit in fits]
    likely = spread(
        each[0] if len(each) == 1 else sigmoid(np.tensordot(shares, _log_odds(np.array(each)), 1))
    )
    earlier = spread(inclusion[..., MIDWAY + 1 :].sum(axis=2))
    score = likely * (1 + np.log1p(spread(gains @ says)))
    score *= np.sqrt((likely + 1e-6) / (likely + of_reverse(likely) + 1e-6))

    shown = np.zeros(genes.shape, bool) if table.response is None else np.abs(table.response) > clear_response
    ahead = (score > of_reverse(score)) | ((score == of_reverse(score)) & (genes < targets))
    # Each of two genes may drive the other, but the middle of a step cannot show that.
    stands = ahead | (earlier > _PLAIN)
    if weight == 0:
        stands &= table.shows_later & (earlier > _PLAIN)
        score *= stands
    probability, direct = probability_of(Predictors(1.0, _log_odds(likely + of_reverse(likely))), stands)
    probability *= stands | (weight > 0)

    by_lag = [spread(inclusion[..., back == STEPS_BACK].sum(axis=2)) for back in range(STEPS_BACK.max() + 1)]
    by_lag[0] *= says[AT_ONCE] > 0
    lag = np.where(likely > 0.01, np.argmax(by_lag, axis=0), 1)
    leads = (lag > 0) & ((likely > of_reverse(likely) + 0.5) | (earlier > _PLAIN))
    scored = ~np.isnan(table.evidence)
    return Pairs(
        genes[scored].astype(np.int32),
        targets[scored].astype(np.int32),
        (_SCALE * score + 1e-4 * np.log1p(np.maximum(table.promise, 0)))[scored].astype(np.float64),
        np.sign(spread(signed.sum(axis=2))[scored]).astype(np.int8),
        evidence=table.evidence[scored].astype(np.float64),
        p_direct=probability[scored].astype(np.float64),
        direct=direct[scored],
        known_direction=(shown | leads | ~np.isin(targets, sources))[scored],
        alternatives=_alternatives(genes, likely, direct, values, names)[scored],
        lag=lag[scored].astype(np.float64),
        extra={"stability": likely[scored].astype(np.float64)},
    )


def joined(at_once: Pairs | None, lagged: Pairs | None, weight: float) -> Pairs:
    """The scores add up. A pair that has a lagged edge is described by that, in that direction alone."""
    if at_once is None:
        assert lagged is not None
        return lagged
    at_once = replace(at_once, score=(1 - weight) * at_once.score, lag=np.zeros(len(at_once)))
    if lagged is None:
        return at_once
    assert at_once.direct is not None and lagged.direct is not None
    keys, lagged_keys = _keys(at_once.source, at_once.target), _keys(lagged.source, lagged.target)
    same, reverse = _places(lagged_keys, keys), _places(lagged_keys, _keys(at_once.target, at_once.source))
    is_lagged, is_reversed = np.append(lagged.direct, False)[same], np.append(lagged.direct, False)[reverse]
    lagged = replace(lagged, score=max(weight, _LEAST_SAY) * lagged.score)
    columns = {
        name: np.where(is_lagged, lagged.columns()[name][same], column)
        for name, column in replace(at_once, direct=at_once.direct & ~is_reversed).columns().items()
    }
    columns["score"] = at_once.score + np.append(lagged.score, 0)[same]
    return Pairs.join([Pairs.from_columns(columns), lagged.take(_places(keys, lagged_keys) < 0)])
