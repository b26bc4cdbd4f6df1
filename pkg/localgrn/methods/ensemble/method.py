"""The ensemble behind `infer`: screen every pair, then refine each target's short list. See docs/infer.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.core.result import Splits
from localgrn.core.table import Table
from localgrn.kernels.ranks import normal_scores, rank
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Shortlisted
from localgrn.methods.dbomm.regularised import Dbomm
from localgrn.methods.ensemble import regulators
from localgrn.methods.ensemble.competition import CANDIDATES, Competition
from localgrn.methods.ensemble.direct import judge, predictors_of
from localgrn.methods.ensemble.evidence import Evidence, linear_evidence
from localgrn.methods.ensemble.listed import Listed
from localgrn.methods.ensemble.neighbours import Neighbours
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.rows import SHORT_LIST, chunks, largest, pick
from localgrn.methods.ensemble.screening import Screen, Screened
from localgrn.methods.ensemble.stability import stability
from localgrn.methods.ensemble.whitening import unit_rows
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.record import RegnetOptions

WINNING_FACTOR, WHITENED_FACTOR = 4, 2
"""What a sure place in the target's model multiplies a score by, on normal scores and in the whitened data."""
_LEAST_FLIP, _FLIP_EVIDENCE = 0.1, 6
"""A pair's sign may flip if the screen's sign of that reaches the first, and DBoMM beats a line by the second."""
_WORTH_SAYING = 0.25
_BLOCK_PAIRS = 800_000


@dataclass(frozen=True)
class TargetRows(Table):
    """A row for each target, and a column for each of its listed sources, best first, unless it says otherwise."""

    listed: Ints
    """Places among the sources."""
    merit: Floats
    evidence: Floats
    tails: Floats
    flipping: Bools
    votes: Floats
    other_merit: Floats
    other_votes: Floats
    """These two are one value each: the mean of the sources off the short list."""
    neighbours: Ints
    likeness: Floats
    """These two have a column for each neighbour."""
    response: Floats | None = None
    """The z-score where the source was perturbed, or NaN."""


def _mean_of_others(table: Floats, short: Ints) -> Floats:
    others = table.copy()
    np.put_along_axis(others, short, 0, axis=1)
    means: Floats = others.sum(axis=1) / max(table.shape[1] - short.shape[1], 1)
    return means


def _response_factor(responses: Floats | None) -> Floats | float:
    return 1.0 if responses is None else np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32)


class Ensemble(Method):
    by_target = True
    setup_share = 5
    details_type = TargetRows

    def __init__(self, data: Dataset, options: InferOptions, seed: int) -> None:
        super().__init__(data)
        self.names, self.perturbations = data.labels, find_perturbations(data, options.perturbed)
        if (found := self.perturbations) is not None:
            self.notes.append(found.note)
        self.evidence, self.trees = Evidence(data, found), Regnet(data, RegnetOptions())
        normal = self.evidence.lines
        if data.noiseless is not None:
            normal = data.views.map(rank).map(normal_scores).map(unit_rows)
        self.screen = Screen(data, normal)
        self.most_targets = int(np.clip(_BLOCK_PAIRS // len(self.sources), 16, 96))
        self.entropy = regulators.entropy_power(data.values[self.sources])

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        listed = min(SHORT_LIST, shape.n_sources)
        screening = 7e-8 + 5e-10 * shape.n_samples
        for_target = listed * Dbomm.cost(shape, options).pair_seconds + 5e-7 * shape.n_samples
        for_target += shape.n_genes * (1e-8 + 2e-11 * shape.n_samples)
        size = (
            shape.n_samples * (40 * shape.n_genes + 60 * shape.n_sources) + shape.n_genes * 30 * 2**CANDIDATES
        )
        return Cost(screening + for_target / shape.n_sources, size)

    def null_method(self) -> Method:
        self.evidence.per_gene = self.per_gene
        return self.evidence

    def screened(self, targets: Ints) -> Screened:
        return self.screen(targets)

    def top_splits(self, targets: Ints, short: Ints) -> Splits | None:
        return self.trees.top_splits(targets, short)

    def score(self, block: Block) -> Shortlisted:
        targets = block.targets
        block = block._replace(sources=self.sources, limits=np.full(len(targets), len(self.sources)))
        screened, responses = self.screened(targets), self.evidence.responses(block)
        response_factor = _response_factor(responses)
        listed = largest(screened.merit * response_factor, self.n_listed(SHORT_LIST))
        short, all_lines = listed[:, :SHORT_LIST], linear_evidence(screened.r_squared, self.n_samples)
        lines, may_flip = pick(all_lines, listed), pick(screened.flips, listed) > _LEAST_FLIP
        mixtures = self.evidence.of_listed(block, self.sources[listed], lines, may_flip)
        response = None if responses is None else pick(responses, listed).astype(np.float32)
        evidence = np.where(
            self.sources[listed] == targets[:, None], np.nan, self.evidence.joined(mixtures, response)
        )
        neighbours = Neighbours.nearest(screened.likeness)
        rows = TargetRows(
            listed.astype(np.int32),
            pick(screened.merit, listed) * ~np.isnan(evidence),
            evidence.astype(np.float32),
            pick(screened.tails, listed),
            may_flip & (mixtures > lines + _FLIP_EVIDENCE),
            pick(screened.votes * response_factor, short),
            _mean_of_others(screened.merit, short),
            _mean_of_others(screened.votes, short),
            neighbours.genes,
            neighbours.weights,
            response,
        )
        np.put_along_axis(all_lines, listed, np.nan, axis=1)
        all_lines[targets[:, None] == self.sources] = np.nan
        return Shortlisted(Scores(splits=self.top_splits(targets, short), details=rows), all_lines)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        table: TargetRows = scores.details
        hidden, one_way, normal = self.screen.hidden_share(), not self.two_views, self.screen.normal
        before, totals = self._scores_before_competing(table)
        genes, candidates = self.sources[table.listed], largest(before[:, :SHORT_LIST], CANDIDATES)
        listed = Listed.of(genes, candidates, one_way)
        shares = pick(before, candidates) / totals[:, None]
        competition = Competition(pick(genes, candidates), shares, len(self.sources), one_way, map_tasks)
        # Ranks would hide a knockout, which shows in one extreme sample.
        bent = competition.with_bends(normal if self.perturbations is None else self.screen.plain)
        white = competition.with_lines(self.screen.white)

        won = listed.spread(
            WINNING_FACTOR ** ((1 - hidden) * bent.inclusion) * WHITENED_FACTOR**white.inclusion - 1
        )
        final = before * (1 + won) / np.sqrt(1 + listed.reversed(won)) * self._against_outliers(table, listed)
        shown = self._shown_by_perturbation(table)
        ahead = np.where(listed.either(shown), shown, listed.leads(final))
        flips = competition.with_magnitudes(normal, bent, pick(table.flipping, candidates))
        predictors = predictors_of(listed, competition, bent, white, before)
        verdict = judge(listed, predictors, bent, flips, ahead, hidden, self.names)
        stable = listed.spread(stability(competition.genes, normal, len(self.sources), map_tasks))
        known = shown | ~np.isin(np.arange(self.n_genes), self.sources)[:, None] | self.two_views
        if hidden > _WORTH_SAYING and self.screen.shows_hidden_causes():
            self.notes.append(
                "The genes still move together once their best regulators are accounted for, so causes that were not "
                "measured are at work, such as growth, cell type or protein activity. The probabilities allow for that."
            )
        for rows in chunks(*final.shape):
            scored = ~np.isnan(table.evidence[rows])
            yield Pairs.unsigned(
                genes[rows][scored],
                np.arange(rows.start, rows.stop).repeat(scored.sum(axis=1)),
                final[rows][scored].astype(np.float64),
                evidence=table.evidence[rows][scored].astype(np.float64),
                p_direct=verdict.probability[rows][scored].astype(np.float64),
                direct=verdict.direct[rows][scored],
                known_direction=known[rows][scored],
                alternatives=verdict.alternatives[rows][scored],
                extra={"stability": stable[rows][scored]},
            )

    def _scores_before_competing(self, table: TargetRows) -> tuple[Floats, Floats]:
        """The listed sources' scores, and each target's sum of them over all sources."""
        neighbours, short = Neighbours(table.neighbours, table.likeness), table.listed[:, :SHORT_LIST]
        shared = neighbours.averaged(self.sources, table.listed, table.merit, table.other_merit)
        led = regulators.targets_led(
            short, table.votes, table.other_votes, self.entropy**regulators.ENTROPY_POWER
        )
        hubs = regulators.hub_weights(led, self.screen.normal.source)
        scores = shared * _response_factor(table.response) * hubs[table.listed]
        others = np.maximum(len(hubs) - shared[:, :SHORT_LIST].sum(axis=1), 0) * hubs.mean()
        return scores, np.maximum(scores[:, :SHORT_LIST].sum(axis=1) + others, 1e-9)

    def _against_outliers(self, table: TargetRows, listed: Listed) -> Floats:
        """A gene with one far sample may have been knocked out there, and what moves with it then lies downstream.

        So an edge into such a gene is lowered as far as its reverse leads by the tails.
        """
        lead = np.maximum(listed.reversed(table.tails) - table.tails, 0)
        farthest = (self.screen.plain.target**2).max(axis=1, keepdims=True)
        factors: Floats = np.exp(-2 * farthest**2 * lead)
        return factors

    def _shown_by_perturbation(self, table: TargetRows) -> Bools:
        if self.perturbations is None or table.response is None:
            return np.zeros(table.listed.shape, bool)
        return np.asarray(np.abs(table.response) > self.perturbations.clear_response)
