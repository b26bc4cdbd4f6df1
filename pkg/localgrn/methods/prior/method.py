"""The ensemble, with its pairs scored again in the light of the prior."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.dataset import ACTIVITY_FOLDS, Dataset, Shape, fold_of
from localgrn.core.errors import Caution
from localgrn.core.pairs import NO_ALTERNATIVE, Pairs
from localgrn.core.result import GivenEdges, Result
from localgrn.core.table import spans
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.kernels.standard import standardise
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Tile
from localgrn.methods.ensemble.direct import least_probability
from localgrn.methods.ensemble.evidence import Evidence, linear_evidence
from localgrn.methods.ensemble.method import Ensemble
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.rows import SHORT_LIST, largest, pick
from localgrn.methods.ensemble.whitening import unit_rows, whitened
from localgrn.methods.prior.features import AVERAGE_SCORE, Likeness
from localgrn.methods.prior.model import Examples, Trust, learn_trust
from localgrn.methods.prior.table import Prior

_PAIRS_AT_ONCE = 200_000
_SURE_BY_LEVEL, _STRONG_EVIDENCE = 0.5, 20
_BY_LEVEL, _BY_ACTIVITY = "level", "activity"


class _EitherEvidence(Method):
    """A target may depend on its regulator's level or on its activity, so the shuffles try both."""

    def __init__(self, data: Dataset, levels: Evidence, prior: Prior) -> None:
        super().__init__(data)
        self.levels, self._first_unmeasured = levels, prior.weights.shape[0]
        self.pair_seconds, self.batches, self.null_model = (
            levels.pair_seconds,
            levels.batches,
            levels.null_model,
        )
        flat = prior.activities.reshape(-1, prior.activities.shape[-1])
        self._units = unit_rows(normal_scores(rank(flat))).reshape(prior.activities.shape)
        self._units *= prior.activities.any(axis=2, keepdims=True)
        self._columns = pd.Index(prior.rows)

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Evidence.cost(shape, options)

    def with_activities(self, block: Block) -> Floats:
        """Targets x sources: the correlation with the activity, or 0 where there is none."""
        columns, targets = (
            self._columns.get_indexer(pd.Index(block.sources)),
            block.of_targets(self.levels.lines.target),
        )
        r = np.zeros((len(targets), len(columns)), np.float32)
        for fold in range(ACTIVITY_FOLDS):
            own = fold_of(block.targets) == fold
            r[own] = targets[own] @ self._units[columns, fold].T * (columns >= 0)
        return r

    def score(self, block: Block) -> Tile:
        by_level = np.where(block.sources < self._first_unmeasured, self.levels.score(block).values, np.nan)
        return Tile(np.fmax(by_level, linear_evidence(self.with_activities(block) ** 2, self.n_samples)))


class WithPrior(Ensemble):
    """`data` is as `Prior.as_sources` gives it."""

    def __init__(self, data: Dataset, options: InferOptions, seed: int, prior: Prior) -> None:
        super().__init__(data, options, seed)
        self.prior, self.n_measured = prior, prior.weights.shape[0]
        self._either = _EitherEvidence(data, self.evidence, prior)
        self._columns = np.searchsorted(self.sources, prior.rows)

    def null_method(self) -> Method:
        super().null_method()
        return self._either

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        before, alone = len(self.notes), Pairs.join(super().combine(scores, map_tasks))
        alone = alone.take((alone.source < self.n_measured) & (alone.target < self.n_measured))
        views = self.screen.white.source, unit_rows(whitened(standardise(self.screen.normal.source)))
        units = np.hstack([view[: self.n_measured] for view in views]) / np.float32(2**0.5)
        likeness = Likeness(units, self.prior.weights, self.prior.oriented, self._with_activities, map_tasks)
        level_scores = self._level_scores(alone)
        examples = Examples.of(likeness, level_scores[:, self._columns], self.prior.rows)
        trust = learn_trust(examples, likeness.known, self.n_measured)
        if trust is not None:
            del self.notes[before:]  # They are about the probabilities that are now replaced.
        self.notes += [self.prior.note, _verdict(trust)]
        if trust is None:
            yield self._described(alone, np.zeros(len(alone), np.bool_), None)
            return
        rescoring = _Rescoring(self, alone, likeness, level_scores, trust)
        parts = map_tasks(rescoring, spans(0, self.n_measured, _PAIRS_AT_ONCE // len(self.sources) + 1))
        pairs = Pairs.join(parts)
        assert pairs.p_direct is not None and pairs.direct is not None
        likely = pairs.p_direct >= least_probability(pairs.p_direct[pairs.direct])
        pairs = replace(pairs, direct=pairs.direct & (likely | pairs.extra["as_alone"]))
        yield self._described(pairs, pairs.extra["by_activity"], likeness)

    def _with_activities(self, targets: Ints) -> Floats:
        """Targets x the prior's regulators: the correlations."""
        return self._either.with_activities(
            Block(targets, self.prior.rows, np.full(len(targets), len(self.prior.rows)))
        )

    def _level_scores(self, alone: Pairs) -> Any:
        """Of each target's short list alone, so that the weights do not depend on how many pairs the run keeps."""
        places = pd.Series(-alone.score).groupby(alone.target).rank(method="first").to_numpy()
        best = alone.take((places <= SHORT_LIST) & (alone.score > AVERAGE_SCORE))
        ends = best.target, np.searchsorted(self.sources, best.source)
        logs = np.log(best.score / AVERAGE_SCORE).astype(np.float32)
        return sparse.csr_array((logs, ends), (self.n_measured, len(self.sources)))

    def _described(self, pairs: Pairs, by_activity: Array, likeness: Likeness | None) -> Pairs:
        columns = pd.Index(self.prior.rows).get_indexer(pd.Index(pairs.source))
        in_prior = np.flatnonzero(columns >= 0)
        given, signs = np.zeros((2, len(pairs)), np.int8)
        if len(in_prior):
            given[in_prior] = self.prior.weights[pairs.target[in_prior], columns[in_prior]] > 0
            signs[in_prior] = self.prior.signs[pairs.target[in_prior], columns[in_prior]]
        alike = np.full(len(pairs), NO_ALTERNATIVE, object)
        if likeness is not None and len(listed := in_prior[np.asarray(pairs.direct)[in_prior]]):
            names = np.array([*self.names, NO_ALTERNATIVE], object)
            alike[listed] = names[likeness.most_alike(pairs.target[listed], columns[listed])]
        extra = {
            "stability": pairs.extra["stability"],
            "origin": np.array(["new", "given"], object)[given],
            "support": np.array([_BY_LEVEL, _BY_ACTIVITY], object)[by_activity.astype(np.int8)],
            "resembles": alike,
        }
        return replace(pairs, extra=extra | ({"prior_sign": signs} if self.prior.signs.nnz else {}))

    def finished(self, result: Result) -> Result:
        """With the activities among the data, and each edge's source at the row that supports it."""
        prior, pairs, n_genes = self.prior, result.pairs, self.n_measured
        by_activity = pairs.extra["support"] == _BY_ACTIVITY
        columns = pd.Index(prior.rows).get_indexer(pd.Index(pairs.source))
        used = np.union1d(columns[by_activity], np.flatnonzero(prior.rows >= n_genes))
        first_rows = n_genes + np.searchsorted(used, np.arange(len(prior.rows))) * ACTIVITY_FOLDS
        sources = np.where(by_activity, first_rows[columns] + fold_of(pairs.target), pairs.source)
        ids = [prior.regulators[j] for j in used.repeat(ACTIVITY_FOLDS)]
        data = result.data.with_rows(ids, prior.activities[used].reshape(len(ids), self.n_samples))
        regulators = np.r_[self.sources[self.sources < n_genes], n_genes + np.arange(len(ids))]
        splits = result.splits and result.splits.take(slice(n_genes))
        if splits is not None:  # A tree that split on an activity has seen its own target in it.
            genes = np.where((splits.genes >= n_genes).any(axis=1, keepdims=True), -1, splits.genes)
            padding = ((0, len(ids)), (0, 0))
            splits = replace(
                splits,
                genes=np.pad(genes, padding, constant_values=-1),
                thresholds=np.pad(splits.thresholds, padding),
            )
        targets, columns = prior.weights.nonzero()
        return replace(
            result,
            data=replace(data, regulators=regulators, n_activities=len(ids)),
            pairs=replace(pairs, source=sources.astype(np.int32)),
            splits=splits,
            prior=GivenEdges(np.where(prior.rows < n_genes, prior.rows, first_rows)[columns], targets),
        )


class _Rescoring:
    """Scores some targets against all sources, and keeps each one's best."""

    def __init__(
        self, method: WithPrior, alone: Pairs, likeness: Likeness, level_scores: Any, trust: Trust
    ) -> None:
        self.method, self.alone, self.likeness, self.trust = method, alone, likeness, trust
        self.level_scores, self.of_prior = level_scores, level_scores[:, method._columns]
        ends = alone.target, np.searchsorted(method.sources, alone.source)
        self.places = sparse.csr_array((np.arange(1, len(alone) + 1), ends), level_scores.shape)
        self.agreement = self._agreement()

    def _agreement(self) -> float:
        """The share of the prior's signs that the data have too, where they clearly have one."""
        method, same, clear = self.method, 1, 2
        signed = np.flatnonzero(np.diff(method.prior.signs.indptr))
        for rows in spans(0, len(signed), _PAIRS_AT_ONCE // len(method.sources) + 1):
            r = method._with_activities(signed[rows])
            products = r * method.prior.signs[signed[rows]].toarray() * method.n_samples**0.5
            same, clear = same + (products > 3).sum(), clear + (np.abs(products) > 3).sum()
        return max(float(same / clear), 0.5)

    def _log_odds(self, targets: Ints, r: Floats) -> tuple[Floats, Array]:
        """Also whether the data speak for each pair, beyond its regulator's degree."""
        prior, columns = self.method.prior, self.method._columns
        log_odds = self.trust.without_prior(self.level_scores[targets].toarray())
        weights, is_supported = prior.weights[targets].toarray(), np.ones(log_odds.shape, np.bool_)
        own, lift = self.trust.log_odds(self.likeness.features(targets, self.of_prior), weights)
        products = r[:, columns] * prior.signs[targets].toarray()
        log_odds[:, columns] = own + np.log(1 + np.sign(products) * (2 * self.agreement - 1))
        is_supported[:, columns] = lift > 0
        return log_odds, is_supported

    def __call__(self, rows: slice) -> Pairs:
        method, targets = self.method, np.arange(rows.start, rows.stop)
        sources, r = method.sources, np.zeros((len(targets), len(method.sources)), np.float32)
        r[:, method._columns] = method._with_activities(targets)
        log_odds, is_supported = self._log_odds(targets, r)
        is_measured, in_prior = sources < method.n_measured, np.isin(sources, method.prior.rows)
        log_odds[(targets[:, None] == sources) | (~is_measured & (r == 0))] = -np.inf
        best = largest(log_odds, method.n_listed(SHORT_LIST))
        i, ranks = np.nonzero(np.isfinite(pick(log_odds, best)))
        j = best[i, ranks]
        places = self.places[rows].toarray()[i, j]

        def as_alone(column: Any, otherwise: Any) -> Array:
            found = np.full(len(places), otherwise, column.dtype)
            found[places > 0] = column[places[places > 0] - 1]
            return found

        lines = method.evidence.lines
        by_line = linear_evidence((lines.target[rows] @ lines.source[sources].T)[i, j] ** 2, method.n_samples)
        by_level = np.where(is_measured[j], np.fmax(as_alone(self.alone.evidence, np.nan), by_line), -np.inf)
        by_activity = np.where(r[i, j] != 0, linear_evidence(r[i, j] ** 2, method.n_samples), -np.inf)
        was_direct, was_likely = as_alone(self.alone.direct, False), as_alone(self.alone.p_direct, 0.0)
        is_sure = was_direct & (was_likely >= _SURE_BY_LEVEL) & (by_level > _STRONG_EVIDENCE)
        uses_activity = (by_activity > by_level) & ~is_sure
        is_given = np.zeros(log_odds.shape, np.bool_)
        is_given[:, method._columns] = method.prior.weights[rows].toarray() > 0
        return Pairs.unsigned(
            sources[j],
            targets[i],
            np.exp(np.minimum(log_odds[i, j], 50), dtype=np.float64),
            evidence=np.where(uses_activity, by_activity, by_level).astype(np.float64),
            p_direct=np.where(in_prior[j], expit(log_odds[i, j]), was_likely).astype(np.float64),
            direct=np.where(in_prior[j], is_supported[i, j], was_direct),
            known_direction=is_given[i, j]
            | as_alone(self.alone.known_direction, False)
            | ~np.isin(targets, sources)[i],
            alternatives=np.where(
                uses_activity, NO_ALTERNATIVE, as_alone(self.alone.alternatives, NO_ALTERNATIVE)
            ).astype(object),
            extra={
                "stability": np.where(uses_activity, np.nan, as_alone(self.alone.extra["stability"], 0.0)),
                "by_activity": uses_activity,
                "as_alone": ~in_prior[j],
            },
        )


def _verdict(trust: Trust | None) -> str:
    if trust is None:
        return Caution(
            "These data do not bear the prior out any better than chance would, or it is too small to tell. So it "
            "has no part in the scores. Check that it is for this species, and that its first column holds the "
            "regulators."
        )
    borne_out = f"These data bear out about {trust.supported:.0%} of the prior's edges."
    if len(trust.rates) == 1:  # There is no other regulator to choose.
        return borne_out
    return (
        f"{borne_out} By cross-validation, a known target's regulators are found with an average precision of "
        f"{trust.held_out:.2f}, against {trust.by_degree:.2f} from their numbers of targets alone."
    )
