"""The ensemble behind `infer`. docs/infer.md explains each part, and what it adds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset, Shape, Views
from localgrn.core.pairs import Pairs
from localgrn.core.table import Table
from localgrn.kernels.ranks import standardise
from localgrn.methods.base import Block, Cost, Method, Scores
from localgrn.methods.ensemble import neighbours, regulators
from localgrn.methods.ensemble.competition import CANDIDATES, Competition
from localgrn.methods.ensemble.evidence import Evidence
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.record import InferOptions
from localgrn.methods.ensemble.rows import chunks, largest
from localgrn.methods.ensemble.whitening import whitened
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.record import RegnetOptions
from localgrn.methods.regnet.subsamples import SLOPES, SPLITS, SUPPORT, subsampled_trees, subsampling_seconds

ROUNDS = 48
HUB_POWER, ABUNDANCE_POWER = 0.6, 0.25
WINNING_FACTOR = 4
"""What a sure place among the target's regulators multiplies a score by, and divides its reverse by."""


@dataclass(frozen=True)
class Recipe:
    """The weight of each credit, and the later steps. The benchmarks leave out one at a time."""

    splits: int = 1
    slopes: int = 1
    dbomm: int = 1
    correlation: int = 2
    tails: int = 1
    whitened_tails: int = 1
    neighbours: bool = True
    abundance: bool = True
    competition: bool = True
    hubs: bool = True
    entropy: bool = True
    background: bool = True


RECIPE = Recipe()


def _relative(credit: Floats) -> Floats:
    """1 + credit over the target's mean credit, so that a part that finds nothing vetoes nothing."""
    mean = credit.mean(axis=1, keepdims=True)
    return 1 + credit / np.where(mean > 0, mean, 1)


def _units(view: Floats) -> Floats:
    """Rows whose products are correlations. A gap counts as the gene's mean."""
    return (standardise(np.nan_to_num(view)) / math.sqrt(view.shape[1])).astype(np.float32)


@dataclass(frozen=True)
class TargetRows(Table):
    """A row for each target, and a column for each source unless it says otherwise."""

    merit: Floats
    evidence: Floats
    votes: Floats
    stability: Ints
    """In percent."""
    neighbours: Ints
    """Targets x their nearest genes, whose weights are `likeness`."""
    likeness: Floats
    response: Floats | None = None
    """To the source's perturbation."""


class Ensemble(Method):
    by_target = True
    setup_share = 0.5
    details_type = TargetRows

    def __init__(self, data: Dataset, options: InferOptions, seed: int) -> None:
        super().__init__(data)
        self.recipe, found = RECIPE, find_perturbations(data, options.perturbed)
        if found is not None:
            self.notes.append(
                f"Used the {len(found.genes):,} perturbed genes that the sheet's column {found.title} names."
            )
        self.evidence, self.whole = Evidence(data, found), Regnet(data, RegnetOptions())
        self.entropy = regulators.entropy_power(data.values[self.sources])
        self.abundance = regulators.abundance(data.values)[self.sources]
        self.trees = subsampled_trees(data, self.sources, ROUNDS, seed)
        plain = data.views.map(standardise)
        self.plain, self.white = plain.map(_units), plain.map(whitened).map(_units)
        # A cube leaves little but a source's most extreme samples, such as one in which it was knocked out.
        self.tails, self.white_tails = (
            _units(view.source[self.sources] ** 3) for view in (self.plain, self.white)
        )

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        competing = 10 * shape.n_sources + 32 * 2**CANDIDATES  # The peak when regulators are few.
        return Cost(
            Evidence.cost(shape, options).pair_seconds + subsampling_seconds(shape, ROUNDS),
            shape.n_genes * (max(34 * shape.n_sources, competing) + 40 * shape.n_samples),
        )

    def null_method(self) -> Method:
        return self.evidence

    def score(self, block: Block) -> Scores:
        targets = block.targets
        block = block._replace(sources=self.sources, limits=np.full(len(targets), len(self.sources)))
        is_self = targets[:, None] == self.sources
        mixtures, responses = self.evidence.parts(block)
        trees = self.trees.credit(targets, self.trees.values.target[targets])
        white = self.white.target[targets]
        likeness = self.white.map(lambda view: (white @ view.T) ** 2)
        own = np.arange(len(targets)), targets
        likeness.source[own] = likeness.target[own] = 0
        credits = {
            "splits": trees[SPLITS],
            "slopes": trees[SLOPES],
            "dbomm": self._above_background(np.where(is_self, np.nan, mixtures)),
            "correlation": likeness.source[:, self.sources],
            "tails": (self.plain.target[targets] @ self.tails.T) ** 2 * ~is_self,
            "whitened_tails": (white @ self.white_tails.T) ** 2 * ~is_self,
        }
        parts = {name: _relative(credit) for name, credit in credits.items()}
        weights = [getattr(self.recipe, name) for name in parts]
        merit = np.exp(np.average(np.log(list(parts.values())), axis=0, weights=weights))
        evidence = np.where(is_self, np.nan, self.evidence.joined(mixtures, responses))
        # Mostly a correlation, which unlike a tree picks no winner among genes that are nearly the same.
        votes = (parts["tails"] ** 3 * parts["splits"] * parts["slopes"]).astype(np.float32)
        response = (
            None if responses is None else np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32)
        )
        rows = TargetRows(
            np.where(np.isnan(evidence), 0, merit).astype(np.float32),
            evidence.astype(np.float32),
            votes if response is None else votes * response,
            np.rint(100 * trees[SUPPORT]).astype(np.uint8),
            *neighbours.nearest(likeness.target),
            response,
        )
        return Scores(splits=self.whole.top_splits(targets), details=rows)

    def _above_background(self, mixtures: Floats) -> Floats:
        """How far each source stands above the target's mean. The root makes a score proportional to r."""
        strength = np.sqrt(np.maximum(mixtures + math.log(self.n_samples), 0))
        scored = np.maximum((~np.isnan(strength)).sum(axis=1, keepdims=True), 1)
        above: Floats = np.fmax(strength - np.nansum(strength, axis=1, keepdims=True) / scored, 0)
        return above

    def combine(self, scores: Scores) -> Iterator[Pairs]:
        table: TargetRows = scores.details
        normal, final = self.trees.values.map(_units), self._shared_merit(table)
        if self.recipe.competition:
            self._compete(final, (normal, self.white))
        final *= self._hub_weights(table.votes, normal.source)
        for rows in chunks(*final.shape):
            scored = ~np.isnan(table.evidence[rows])
            yield Pairs.unsigned(
                np.broadcast_to(self.sources, scored.shape)[scored],
                np.arange(rows.start, rows.stop).repeat(scored.sum(axis=1)),
                final[rows][scored].astype(np.float64),
                evidence=table.evidence[rows][scored].astype(np.float64),
                extra={"stability": table.stability[rows][scored] / 100},
            )

    def _hub_weights(self, votes: Floats, normal: Floats) -> Floats:
        """Leading for many targets marks a gene as a regulator. A short list of regulators has said that already."""
        led = regulators.targets_led(votes, self.entropy ** (2 * self.recipe.entropy))
        trust = regulators.trust_in_votes(normal) ** self.recipe.background * self.recipe.hubs
        weights: Floats = (led / led.mean()) ** (HUB_POWER * trust * (len(self.sources) / self.n_genes) ** 2)
        return weights

    def _shared_merit(self, table: TargetRows) -> Floats:
        merit = table.merit
        weights = self.abundance ** (ABUNDANCE_POWER * self.recipe.abundance)
        shared = np.empty_like(merit)
        for rows in chunks(*merit.shape):
            likeness = table.likeness[rows] * self.recipe.neighbours
            part = neighbours.averaged(merit, rows, table.neighbours[rows], likeness) * weights
            shared[rows] = part / np.maximum(part.mean(axis=1, keepdims=True), 1e-9)
        shared *= 1 if table.response is None else table.response
        return shared

    def _compete(self, merit: Floats, views: Iterable[Views[Floats]]) -> None:
        """Raise the winners among each target's best candidates, and lower their reverses."""
        count, targets = min(CANDIDATES, len(self.sources)), np.arange(self.n_genes)[:, None]
        places = np.concatenate([largest(merit[rows], count) for rows in chunks(*merit.shape)])
        shares = merit[targets, places] / np.maximum(merit.sum(axis=1, keepdims=True), 1e-9)
        competition = Competition(self.sources, places, shares)
        factors = WINNING_FACTOR ** np.mean([competition.probabilities(view) for view in views], axis=0)
        merit[targets, places] *= factors
        candidates_of_sources = self.sources[places[self.sources]]
        merit[candidates_of_sources, targets[: len(self.sources)]] /= factors[self.sources]
