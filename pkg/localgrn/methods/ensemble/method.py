"""The ensemble behind `infer`. docs/infer.md explains each part, and what it adds."""

import math
from dataclasses import dataclass

import numpy as np

from localgrn.arrays import Bools, Floats
from localgrn.expression.dataset import Dataset
from localgrn.kernels.ranks import standardise
from localgrn.methods.base import Block, Columns, Method, Scores
from localgrn.methods.ensemble import neighbours, regulators
from localgrn.methods.ensemble.competition import CANDIDATES, Competition
from localgrn.methods.ensemble.evening import evened
from localgrn.methods.ensemble.evidence import Evidence
from localgrn.methods.ensemble.perturbations import find_perturbations
from localgrn.methods.ensemble.rows import chunks, largest
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.subsamples import SLOPES, SPLITS, SUPPORT, subsampled_trees

ROUNDS = 48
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
    evened_tails: int = 1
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


class Ensemble(Method):
    directed = by_target = True
    setup_share = 0.5

    def __init__(self, data: Dataset, perturbed: str | None, seed: int) -> None:
        super().__init__(data)
        self.recipe = RECIPE
        self.evidence, self.whole = Evidence(data, find_perturbations(data, perturbed)), Regnet(data)
        self.entropy = regulators.entropy_power(data.values[self.sources])
        self.abundance = regulators.abundance(data.values)[self.sources]
        self.trees = subsampled_trees(data, self.sources, ROUNDS, seed)
        plain = standardise(data.values)
        self.plain, self.even = _units(plain), _units(evened(plain))
        # A cube leaves little but a source's most extreme samples, such as one in which it was knocked out.
        self.tails, self.even_tails = (_units(view[self.sources] ** 3) for view in (self.plain, self.even))
        self.pair_seconds = self.evidence.pair_seconds + self.trees.pair_seconds

    def extra_bytes(self) -> int:
        competing = 10 * len(self.sources) + 32 * 2**CANDIDATES  # The peak when regulators are few.
        return self.n_genes * (max(34 * len(self.sources), competing) + 40 * self.n_samples)

    def chance_model(self) -> Method:
        return self.evidence

    def notes(self, aside: Columns) -> list[str]:
        found = self.evidence.perturbations
        if found is None:
            return []
        return [f"Used the {len(found.genes):,} perturbed genes that the sheet's column {found.title} names."]

    def score(self, block: Block) -> Scores:
        """Everything that one target's row needs, as targets x sources."""
        targets = block.targets
        block = block._replace(sources=self.sources, limits=np.full(len(targets), len(self.sources)))
        is_self = targets[:, None] == self.sources
        mixtures, responses = self.evidence.parts(block)
        trees = self.trees.credit(targets, self.trees.values[targets])
        likeness = (self.even[targets] @ self.even.T) ** 2
        likeness[np.arange(len(targets)), targets] = 0
        credits = {
            "splits": trees[SPLITS],
            "slopes": trees[SLOPES],
            "dbomm": self._above_background(np.where(is_self, np.nan, mixtures)),
            "correlation": likeness[:, self.sources],
            "tails": (self.plain[targets] @ self.tails.T) ** 2 * ~is_self,
            "evened_tails": (self.even[targets] @ self.even_tails.T) ** 2 * ~is_self,
        }
        parts = {name: _relative(credit) for name, credit in credits.items()}
        weights = [getattr(self.recipe, name) for name in parts]
        merit = np.exp(np.average(np.log(list(parts.values())), axis=0, weights=weights))
        evidence = np.where(is_self, np.nan, self.evidence.joined(mixtures, responses))
        tables: Columns = {
            "merit": np.where(np.isnan(evidence), 0, merit).astype(np.float32),
            "evidence": evidence.astype(np.float32),
            # Mostly a correlation, which unlike a tree picks no winner among genes that are nearly the same.
            "votes": (parts["tails"] ** 3 * parts["splits"] * parts["slopes"]).astype(np.float32),
            "stability": np.rint(100 * trees[SUPPORT]).astype(np.uint8),
        }
        tables["neighbours"], tables["likeness"] = neighbours.nearest(likeness)
        if responses is not None:
            tables["response"] = np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32)
            tables["votes"] *= tables["response"]
        return Scores({}, tables | self.whole.top_splits(targets))

    def _above_background(self, mixtures: Floats) -> Floats:
        """How far each source stands above the target's mean. The root makes a score proportional to r."""
        strength = np.sqrt(np.maximum(mixtures + math.log(self.n_samples), 0))
        scored = np.maximum((~np.isnan(strength)).sum(axis=1, keepdims=True), 1)
        above: Floats = np.fmax(strength - np.nansum(strength, axis=1, keepdims=True) / scored, 0)
        return above

    def combine(self, scores: Scores, per_gene: int | None) -> Scores:
        tables, normal = scores.aside, _units(self.trees.values)
        hubs = self._hub_weights(tables.pop("votes"), normal)
        final, evidence = self._shared_merit(tables), tables.pop("evidence")
        if self.recipe.competition:
            self._compete(final, (normal, self.even))
        final *= hubs
        targets, places = np.nonzero(_among_strongest(final, per_gene) & ~np.isnan(evidence))
        pairs: Columns = {
            "source": self.sources[places].astype(np.int32),
            "target": targets.astype(np.int32),
            "score": final[targets, places].astype(np.float64),
            "stability": tables["stability"][targets, places] / 100,
            "evidence": evidence[targets, places].astype(np.float64),
        }
        aside = {name: tables[name] for name in ("split_genes", "split_thresholds")}
        return Scores(pairs, aside | {"all_evidence": evidence.ravel()})

    def _hub_weights(self, votes: Floats, normal: Floats) -> Floats:
        """Leading for many targets marks a gene as a regulator. A short list of regulators has said that already."""
        led = regulators.targets_led(votes, self.entropy ** (2 * self.recipe.entropy))
        trust = regulators.trust_in_votes(normal) ** self.recipe.background * self.recipe.hubs
        weights: Floats = (led / led.mean()) ** (0.6 * trust * (len(self.sources) / self.n_genes) ** 2)
        return weights

    def _shared_merit(self, tables: Columns) -> Floats:
        merit = tables.pop("merit")
        weights = self.abundance ** (0.25 * self.recipe.abundance)
        shared = np.empty_like(merit)
        for rows in chunks(*merit.shape):
            likeness = tables["likeness"][rows] * self.recipe.neighbours
            part = neighbours.averaged(merit, rows, tables["neighbours"][rows], likeness) * weights
            shared[rows] = part / np.maximum(part.mean(axis=1, keepdims=True), 1e-9)
        shared *= tables.pop("response", 1)
        return shared

    def _compete(self, merit: Floats, views: tuple[Floats, Floats]) -> None:
        """Raise the winners among each target's best candidates, and lower their reverses."""
        count, targets = min(CANDIDATES, len(self.sources)), np.arange(self.n_genes)[:, None]
        places = np.concatenate([largest(merit[rows], count) for rows in chunks(*merit.shape)])
        shares = merit[targets, places] / np.maximum(merit.sum(axis=1, keepdims=True), 1e-9)
        competition = Competition(self.sources, places, shares)
        factors = WINNING_FACTOR ** np.mean([competition.probabilities(view) for view in views], axis=0)
        merit[targets, places] *= factors
        candidates_of_sources = self.sources[places[self.sources]]
        merit[candidates_of_sources, targets[: len(self.sources)]] /= factors[self.sources]


def _among_strongest(scores: Floats, per_gene: int | None) -> Bools:
    if per_gene is None or per_gene >= min(scores.shape):
        return np.ones(scores.shape, np.bool_)
    floors = [np.partition(scores, -per_gene, axis=axis).take([-per_gene], axis=axis) for axis in (0, 1)]
    among: Bools = (scores >= floors[0]) | (scores >= floors[1])
    return among
