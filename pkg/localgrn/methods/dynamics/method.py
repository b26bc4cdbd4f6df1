"""`infer` with times or series: lagged and same-time evidence, each as far as the data bear it out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.core.table import Table
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Shortlisted
from localgrn.methods.dynamics.equations import AT_ONCE, Equations, with_even_noise
from localgrn.methods.dynamics.evidence import LaggedEvidence
from localgrn.methods.dynamics.regression import Regression
from localgrn.methods.dynamics.same_time import SameTime
from localgrn.methods.dynamics.verdict import Candidates, joined, lagged_pairs
from localgrn.methods.ensemble.evidence import linear_evidence
from localgrn.methods.ensemble.method import Ensemble, TargetRows
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.rows import largest, pick
from localgrn.methods.ensemble.whitening import unit_rows
from localgrn.prepare.innovations import FEWEST_STEADY, Innovations, interpolated

FEWEST_STEPS = 8
_CANDIDATES, _FEW_CANDIDATES = 100, 20
_SWEEPS, _FEW_SWEEPS, _SURVEY_SWEEPS = (3, 3, 3, 3, 16), (3, 8), (1, 3)
"""The few are for data in which little shows a lag."""
_SURVEYED_TARGETS = 50
_LAGGED_SHARES = (0.1, 0.7)
"""Of all that is explained: where the lags begin to have a say, and where they have it all."""
_RESPONSE_POWER = 1.5
_HIDDEN_DOUBT = 0.8
"""Where hidden causes move the genes, a regression is believed as little as the ensemble believes its own."""


@dataclass(frozen=True)
class TimedRows(Table):
    """A row for each target: the fields of its `Candidates`, and those of the ensemble's `TargetRows`, if it ran."""

    own: Candidates
    same_time: TargetRows | None = None

    def columns(self) -> dict[str, Any]:
        same_time = {} if self.same_time is None else self.same_time.columns()
        return same_time | {f"own_{name}": column for name, column in self.own.columns().items()}

    @classmethod
    def from_columns(cls, columns: Any) -> TimedRows:
        own = {each.name: columns.get(f"own_{each.name}") for each in fields(Candidates)}
        others = {name: column for name, column in columns.items() if not name.startswith("own_")}
        return cls(Candidates(**own), TargetRows(**others) if others else None)


def _gain_at_once(values: Floats, freedom: int, targets: Ints, sources: Ints) -> float:
    """The binary log of the odds of a target's best line among these samples, on average."""
    if freedom < FEWEST_STEADY:
        return 0.0
    squares = (unit_rows(values[targets]) @ unit_rows(values[sources]).T) ** 2 * (targets[:, None] != sources)
    log_odds = linear_evidence(squares.max(axis=1), freedom) / 2 - math.log(len(sources))
    return float(np.maximum(log_odds, 0).mean() / math.log(2))


class TimedEnsemble(Method):
    by_target = True
    setup_share = 5
    details_type = TimedRows

    def __init__(self, data: Dataset, options: InferOptions, seed: int) -> None:
        super().__init__(data)
        self._seed, self._names, self._values = seed, data.labels, data.values
        innovations, found = Innovations(data), find_perturbations(data, options.perturbed)
        courses, unusable = innovations.courses, np.isnan(data.values)
        self._step, self._equations, self.weight = courses.step, list[Equations](), 0.0
        """The say of the lags, from 0 to 1."""
        if courses.follows[courses.firsts].sum() >= FEWEST_STEPS:
            unusable |= False if found is None else found.own_samples()
            levels = [with_even_noise(interpolated(data.values, courses), courses)]
            if (calmer := innovations.without_main_trends(levels[0])) is not None:
                levels.append(calmer)
            self._equations = [Equations(each, courses, self.sources, unusable) for each in levels]
            # A shared trend looks like same-time edges, and would hide the lags.
            self.weight = max(
                self._surveyed_weight(*each, courses, found is not None)
                for each in zip(self._equations, levels, strict=True)
            )
            self._equations = self._equations if self.weight else self._equations[-1:]
        self.same_time = SameTime(innovations, options, seed) if self.weight < 1 else None
        self.evidence = LaggedEvidence(innovations, found, mixtures=self.same_time is not None)
        self.most_targets = 96 if self.same_time is None else self.same_time.most_targets
        self.notes += [found.note] if found else []
        self.notes += [self._note()] if courses.time_title else []

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        return Ensemble.cost(shape, options)

    def _surveyed_weight(
        self, equations: Equations, levels: Floats, courses: Courses, perturbed: bool
    ) -> float:
        """By how much earlier levels explain, beside same-time levels in the steps, replicates and steady states."""
        targets = np.arange(0, self.n_genes, math.ceil(self.n_genes / _SURVEYED_TARGETS))
        candidates = largest(equations.promise(targets), _FEW_CANDIDATES)
        regression = Regression(equations, targets, candidates, np.ones(candidates.shape), with_steady=False)
        gains = regression.fit(_SURVEY_SWEEPS, self._seed, map).gains.sum(axis=1).mean(axis=0)
        replicates = courses.by_point.centred(levels)[:, ~courses.steady]
        freedom = replicates.shape[1] - len(np.unique(courses.points[~courses.steady]))
        others = _gain_at_once(replicates, freedom, targets, self.sources)
        # Knockouts show a direction, and the regression makes as much of them as the ensemble.
        if not perturbed:
            others += _gain_at_once(
                levels[:, courses.steady], int(courses.steady.sum()), targets, self.sources
            )
        share = (gains.sum() - gains[AT_ONCE] + 0.05) / (gains.sum() + others + 0.1)
        return float(np.interp(share, _LAGGED_SHARES, (0, 1)))

    def _note(self) -> str:
        if not self._equations:
            return (
                f"With fewer than {FEWEST_STEPS} steps no lag can be told, so edges rest on same-time levels."
            )
        if self.weight == 0:
            return (
                "Earlier levels explain little that same-time levels do not, as when the steps are long. So the order "
                "rests on same-time levels, and only a plain lag is reported."
            )
        if self.weight == 1:
            return "Earlier levels explain the genes' changes best, so the order rests on those."
        return f"The order rests on earlier levels ({self.weight:.0%}) and on same-time levels."

    def null_method(self) -> Method:
        self.evidence.per_gene = self.per_gene
        return self.evidence

    def score(self, block: Block) -> Shortlisted:
        targets = block.targets
        block = block._replace(sources=self.sources, limits=np.full(len(targets), len(self.sources)))
        lines, responses = self.evidence.lines(block), self.evidence.responses(block)
        evidence = self.evidence.joined(lines, responses).astype(np.float32)
        evidence[targets[:, None] == self.sources] = np.nan
        weights = np.ones(evidence.shape, np.float32)
        if responses is not None:
            weights = np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32) ** _RESPONSE_POWER
            weights /= weights.mean(axis=1, keepdims=True)
        rows = None
        if self.same_time is not None:
            self.same_time.per_gene = self.per_gene
            rows = self.same_time.score(block).scores.details
            mixtures = self.evidence.of_flipping(block, self.sources[rows.listed], rows.flipping)
            tested = np.where(np.isnan(rows.evidence), np.nan, np.fmax(pick(evidence, rows.listed), mixtures))
            np.put_along_axis(evidence, rows.listed, tested, axis=1)
            rows = replace(rows, evidence=tested.astype(np.float32))
        promise = np.maximum(np.nan_to_num(evidence), 0) + sum(
            each.promise(targets) for each in self._equations
        )
        promise = np.where(np.isnan(evidence), -1, promise * weights)
        count = self._n_candidates() if self.same_time is not None else self.n_listed(_CANDIDATES)
        listed = largest(promise, count)
        own = Candidates(
            listed.astype(np.int32),
            pick(promise, listed).astype(np.float32),
            pick(weights, listed),
            pick(evidence, listed),
            pick(lines[1:-1].max(axis=0, initial=-np.inf) > lines[0], listed),
            None if responses is None else pick(responses, listed).astype(np.float32),
        )
        for places in (listed,) * bool(self._equations) + (() if rows is None else (rows.listed,)):
            np.put_along_axis(evidence, places, np.nan, axis=1)
        return Shortlisted(Scores(details=TimedRows(own, rows)), evidence)

    def _n_candidates(self) -> int:
        return _CANDIDATES if self.weight else _FEW_CANDIDATES

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        table: TimedRows = scores.details
        at_once = lagged = None
        if self.same_time is not None:
            self.same_time.notes = self.notes
            at_once = Pairs.join(self.same_time.combine(Scores(details=table.same_time), map_tasks))
        if self._equations:
            count, targets = self._n_candidates(), np.arange(self.n_genes)
            fits = [
                Regression(each, targets, table.own.listed[:, :count], table.own.weights[:, :count]).fit(
                    _SWEEPS if self.weight else _FEW_SWEEPS, self._seed, map_tasks
                )
                for each in self._equations
            ]
            perturbations = self.evidence.perturbations
            clear = np.inf if perturbations is None else perturbations.clear_response
            lagged = lagged_pairs(
                table.own, fits, self.sources, self.weight, clear, self._values, self._names
            )
            if self.same_time is not None:
                surest = 1 - _HIDDEN_DOUBT * self.same_time.screen.hidden_share()
                lagged = replace(lagged, p_direct=surest * np.asarray(lagged.p_direct))
        pairs = joined(at_once, lagged, self.weight)
        yield replace(pairs, lag=pairs.lag * self._step if self._step and pairs.lag is not None else None)
