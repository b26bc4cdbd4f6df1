"""What the data say of each pair, without the target's own edges in the prior, so that a known target looks new."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import fold_of
from localgrn.core.table import spans
from localgrn.methods.base import MapTasks
from localgrn.methods.ensemble.rows import largest, pick

NEIGHBOURS = 40
AVERAGE_SCORE = 0.7
"""A score of `infer` below this says no more than none does."""
_FOLDS, _CROWD, _RIDGE, _OPPOSITE = 20, 10, 0.2, 0.3
_VALUES_AT_ONCE = 2_000_000


class Features(NamedTuple):
    """Targets x regulators, or the weight of each in the log odds."""

    degree: Any
    """The log of the share of genes that the regulator has in the prior."""
    score: Any
    """The log of `infer`'s score, from the regulator's own level."""
    behind: Any
    """How far that lies behind the target's best."""
    telling: Any
    """Its mean over the regulator's known targets: whether this regulator's level tells anything."""
    score_if_telling: Any
    closest: Any
    """The share of the target's closest known genes that the regulator has."""
    closest_lift: Any
    wider_lift: Any
    """The logs of that share, and of a wider circle's, over the regulator's share of all known genes."""
    regression: Any
    """A kernel regression on those genes, in which an operon counts as one."""
    regulon: Any
    """The target's correlation with the sum of the regulator's targets."""
    regulon_squared: Any
    members: Any
    """The log of its mean r squared with them, over that with any known gene."""
    nearness: Any
    """Its greatest correlation with a known gene."""
    lift_if_near: Any
    degree_if_near: Any
    activity: Any
    """The target's r squared with the regulator's activity. Unlike the above, this keeps the axes that genes share."""
    activity_behind: Any
    """Its log, less that of the target's best."""


def _kernel(r: Floats) -> Floats:
    return np.asarray(r * r * np.where(r < 0, np.float32(_OPPOSITE), np.float32(1)))


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-30))


class Likeness:
    """Each gene's nearest genes among the prior's targets."""

    def __init__(
        self,
        units: Floats,
        weights: Any,
        signs: Any,
        with_activities: Callable[[Ints], Floats],
        map_tasks: MapTasks,
    ) -> None:
        """`units` has a row of length 1 for each gene. `weights` and `signs` are sparse genes x regulators."""
        self._with_activities = with_activities
        self.units, self.weights, self.signed = units, weights, weights * signs
        self.known: Ints = np.flatnonzero(np.diff(weights.indptr))
        self._of_known = units[self.known]
        width = min(NEIGHBOURS, len(self.known)) * units.shape[1]
        parts = map_tasks(
            self._nearest, spans(0, len(units), max(_VALUES_AT_ONCE // max(width, len(self.known)), 8))
        )
        self.neighbours, self.r, self._slopes, self._background = map(
            np.concatenate, zip(*parts, strict=True)
        )
        # A gene in a crowd is near to many, so its nearness says less.
        crowding = np.maximum(np.sort(self.r, axis=1)[:, -_CROWD:].mean(axis=1), 0.01)[self.neighbours]
        squares = np.maximum(self.r, 0) ** 2
        self._closest = _shares((squares / (1.01 - squares) / crowding) ** 2.5)
        self._sums = self.signed.T @ units
        self._degrees, self._masses = (weights > 0).sum(axis=0), weights.sum(axis=0)

    def _nearest(self, rows: slice) -> tuple[Ints, Floats, Floats, Floats]:
        r = self.units[rows] @ self._of_known.T
        r[np.arange(rows.start, rows.stop)[:, None] == self.known] = 0
        places = largest(np.abs(r), min(NEIGHBOURS, len(self.known)))
        near, nearest = self._of_known[places], pick(r, places)
        is_other = self.known[places] != np.arange(rows.start, rows.stop)[:, None]
        among = _kernel(near @ near.swapaxes(1, 2)) * (is_other[:, None] & is_other[..., None])
        slopes = np.linalg.solve(among + _RIDGE * np.eye(places.shape[1]), _kernel(nearest)[..., None])[
            ..., 0
        ]
        return self.known[places], nearest, slopes, np.maximum((r * r).mean(axis=1, keepdims=True), 1e-12)

    def _vote(self, targets: Ints, votes: Floats) -> Floats:
        starts = np.arange(len(targets) + 1) * votes.shape[1]
        voters = sparse.csr_array(
            (votes.ravel(), self.neighbours[targets].ravel(), starts), (len(targets), len(self.units))
        )
        return np.asarray((voters @ self.weights).toarray(), np.float32)

    def _without_fold(self, table: Any, targets: Ints) -> Floats:
        """Each regulator's sum. Leaving out the target alone would give the listed pairs away."""
        genes = np.arange(table.shape[0])
        sums = (
            sparse.csr_array((np.ones(len(genes), np.float32), (fold_of(genes, _FOLDS), genes))) @ table
        ).toarray()
        return np.asarray((sums.sum(axis=0) - sums)[fold_of(targets, _FOLDS)])

    def has_others(self, targets: Ints) -> Bools:
        """Targets x regulators. A regulator's only target is listed for certain, whatever the data say."""
        return self._without_fold(self.weights.sign(), targets) > 0

    def features(self, targets: Ints, scores: Any) -> Features:
        """`scores` is sparse genes x regulators: the logs of `infer`'s scores over `AVERAGE_SCORE`."""
        signed, r, slopes = self.signed[targets].toarray(), self.r[targets], self._slopes[targets]
        degrees = self._without_fold(self.weights.sign(), targets)
        base = (self._masses + 0.5) / len(self.known)
        degree, nearness = (
            np.log((degrees + 0.5) / len(self.units)),
            np.maximum(r.max(axis=1, keepdims=True), 0),
        )
        score, usual = scores[targets].toarray(), scores.sum() / np.prod(scores.shape)
        telling = (self._without_fold(scores * self.weights.sign(), targets) - usual * degrees) / (
            degrees + 2
        )

        closest = self._vote(targets, self._closest[targets])
        lift = np.log(closest / base + 0.02)
        products = self.units[targets] @ self._sums.T - signed
        squares = np.einsum("rs,rs->r", self._sums, self._sums) - (2 * products + signed) * signed
        regulon = products / np.sqrt(np.maximum(squares, 1e-3)) * (self._degrees > (signed != 0))
        excess = np.maximum(r * r / self._background[targets] - 1, 0)
        activity = self._with_activities(targets) ** 2
        return Features(
            degree,
            score,
            score - score.max(axis=1, keepdims=True),
            telling,
            telling * (score - usual),
            closest,
            lift,
            np.log(self._vote(targets, _shares(np.abs(r) ** 3)) / base + 0.1),
            self._vote(targets, slopes) - slopes.sum(axis=1, keepdims=True) * base,
            regulon,
            regulon**2,
            np.log1p(self._vote(targets, excess) / (self._masses + 1)),
            np.broadcast_to(nearness, score.shape),
            nearness * lift,
            nearness * (degree - np.log(np.mean(self._degrees) / len(self.units))),
            activity,
            np.log((activity + 0.05) / (activity.max(axis=1, keepdims=True) + 0.05)),
        )

    def most_alike(self, targets: Ints, regulators: Ints) -> Ints:
        """For each pair, the regulator's known target that the pair's own target resembles most, or -1."""
        near = self.neighbours[targets]
        members = self.weights[near.ravel(), np.repeat(regulators, near.shape[1])].reshape(near.shape) > 0
        strengths = np.abs(self.r[targets]) * members
        return np.where(strengths.any(axis=1), pick(near, strengths.argmax(axis=1)[:, None])[:, 0], -1)
