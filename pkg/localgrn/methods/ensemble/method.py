"""The ensemble behind `infer`. docs/infer.md explains each part, and what it adds."""

import math
from dataclasses import dataclass

import numpy as np

from localgrn.arrays import Bools, Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.kernels.ranks import fill_gaps, normal_scores, rank, standardise
from localgrn.methods.base import Block, Columns, Method, Scores, Tile
from localgrn.methods.dbomm.regularised import Dbomm
from localgrn.methods.ensemble.evening import evened
from localgrn.methods.ensemble.perturbations import Perturbations, find_perturbations
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.subsamples import FORWARD, SLOPES, SPLITS, SUPPORT, Subsampler, draw_rounds

ROUNDS = 48
"""In each of the two views."""
NEIGHBOURS = 20
LEADS_NOTHING = 0.3
"""Added to the number of targets that a source leads for, so that no source is ruled out."""
_CHUNK_CELLS = 1 << 21


@dataclass(frozen=True)
class Recipe:
    """The parts in use. Users get them all; the benchmarks leave one out at a time."""

    plain_trees: bool = True
    evened_trees: bool = True
    forward: bool = True
    correlation: bool = True
    dbomm: bool = True
    neighbours: bool = True
    hubs: bool = True
    entropy: bool = True


RECIPE = Recipe()


class Evidence(Method):
    """What the cut rests on: DBoMM's score or, on the same scale, the response to a perturbation."""

    def __init__(self, data: Dataset, perturbations: Perturbations | None) -> None:
        super().__init__(data)
        self.dbomm, self.values, self.perturbations = Dbomm(data), data.values, perturbations
        self.pair_seconds = self.dbomm.pair_seconds

    def parts(self, block: Block) -> tuple[Floats, Floats | None]:
        mixtures = self.dbomm.score(block).values
        if self.perturbations is None:
            return mixtures, None
        z = self.perturbations.z_scores(block.targets, self.values[block.targets])
        if block.orders is None:
            return mixtures, self.perturbations.responses(z, block.sources)
        return mixtures, self.perturbations.chance_responses(z, block.sources, block.orders)

    def joined(self, mixtures: Floats, responses: Floats | None) -> Floats:
        return mixtures if responses is None else np.fmax(mixtures, responses**2 - math.log(self.n_samples))

    def score(self, block: Block) -> Tile:
        return Tile(self.joined(*self.parts(block)))


def _relative(credit: Floats) -> Floats:
    """1 + credit over the target's mean credit, so that a part that finds nothing vetoes nothing."""
    mean = credit.mean(axis=1, keepdims=True)
    return 1 + credit / np.where(mean > 0, mean, 1)


def entropy_power(values: Floats) -> Floats:
    """Near 1 for a Gaussian gene and less for any other, by Vasicek's estimate from the sorted values.

    Saturating regulation makes a target less Gaussian than its regulator (Janzing et al. 2012).
    """
    ordered = np.sort(standardise(fill_gaps(values)), axis=1)
    n = ordered.shape[1]
    places, reach = np.arange(n), round(math.sqrt(n))
    spans = ordered[:, np.minimum(places + reach, n - 1)] - ordered[:, np.maximum(places - reach, 0)]
    entropy = np.log(n / (2 * reach) * np.maximum(spans, 1e-3)).mean(axis=1)
    power: Floats = np.exp(2 * entropy) / (2 * math.pi * math.e)
    return power


class Ensemble(Method):
    directed = by_target = True
    setup_share = 0.5

    def __init__(self, data: Dataset, perturbed: str | None, seed: int) -> None:
        super().__init__(data)
        self.recipe = RECIPE
        self.evidence, self.whole = Evidence(data, find_perturbations(data, perturbed)), Regnet(data)
        self.priors = entropy_power(data.values[self.sources]) ** (2 * self.recipe.entropy)
        normal = normal_scores(rank(data.values))
        even = evened(data.values, normal)
        self.plain = Subsampler(
            normal, self.sources, draw_rounds(data, self.sources, ROUNDS, seed), linear=False
        )
        self.even = Subsampler(even, self.sources, draw_rounds(data, self.sources, ROUNDS, seed, "evened"))
        self.unit = np.nan_to_num(self.even.values) / np.float32(math.sqrt(self.n_samples))
        size = self.plain.rounds.samples.shape[1]
        self.pair_seconds = self.evidence.pair_seconds + 2 * ROUNDS * size * (1e-9 + 3e-7 / len(self.sources))

    def extra_bytes(self) -> int:
        return self.n_genes * (34 * len(self.sources) + 40 * self.n_samples)

    def chance_model(self) -> Method:
        return self.evidence

    def notes(self, aside: Columns) -> list[str]:
        found = self.evidence.perturbations
        if found is None:
            return []
        return [f"Used the {len(found.genes):,} perturbed genes that the sheet's column {found.title} names."]

    def score(self, block: Block) -> Scores:
        """Everything that one target's row needs, as targets x sources."""
        block = block._replace(sources=self.sources, limits=np.full(len(block.targets), len(self.sources)))
        is_self = block.targets[:, None] == self.sources
        mixtures, responses = self.evidence.parts(block)
        plain, even = (
            view.credit(block.targets, view.values[block.targets]) for view in (self.plain, self.even)
        )
        likeness = (self.unit[block.targets] @ self.unit.T) ** 2
        likeness[np.arange(len(likeness)), block.targets] = 0
        parts = {
            "plain_trees": plain[SPLITS],
            "evened_trees": even[SPLITS] + even[SLOPES],
            "forward": even[FORWARD],
            "correlation": likeness[:, self.sources],
            "dbomm": self._above_background(np.where(is_self, np.nan, mixtures)),
        }
        factors = [credit for name, credit in parts.items() if getattr(self.recipe, name)]
        evidence = np.where(is_self, np.nan, self.evidence.joined(mixtures, responses))
        merit = np.exp(np.mean([np.log(_relative(factor)) for factor in factors], axis=0))
        tables = {
            "merit": np.where(np.isnan(evidence), 0, merit).astype(np.float32),
            "evidence": evidence.astype(np.float32),
            # Mostly DBoMM, which unlike a tree does not pick one winner among genes that are nearly the same.
            "votes": (_relative(self._above_background(evidence)) ** 3 * _relative(plain[SPLITS])).astype(
                np.float32
            ),
            "stability": np.rint(50 * (plain[SUPPORT] + even[SUPPORT])).astype(np.uint8),
        }
        if responses is not None:
            tables["response"] = np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32) ** 2
        return Scores({}, tables | self._neighbours(likeness) | self.whole.top_splits(block.targets))

    def _above_background(self, mixtures: Floats) -> Floats:
        """How far each source stands above the target's mean. The root makes a score proportional to r."""
        strength = np.sqrt(np.maximum(mixtures + math.log(self.n_samples), 0))
        scored = np.maximum((~np.isnan(strength)).sum(axis=1, keepdims=True), 1)
        above: Floats = np.fmax(strength - np.nansum(strength, axis=1, keepdims=True) / scored, 0)
        return above

    def _neighbours(self, likeness: Floats) -> Columns:
        count = min(NEIGHBOURS, self.n_genes - 1)
        nearest = np.sort(np.argpartition(likeness, -count, axis=1)[:, -count:], axis=1)
        return {
            "neighbours": nearest.astype(np.int32),
            "likeness": np.take_along_axis(likeness, nearest, axis=1),
        }

    def combine(self, scores: Scores, per_gene: int | None) -> Scores:
        tables = scores.aside
        merit, evidence = tables.pop("merit"), tables.pop("evidence")
        step = max(1, _CHUNK_CELLS // len(self.sources))
        chunks = [slice(start, start + step) for start in range(0, self.n_genes, step)]
        led = self._targets_led(tables.pop("votes"))
        # Leading for many targets marks a gene as a regulator. A short list of regulators has said that already.
        weights = (led / led.mean()) ** (0.5 * (len(self.sources) / self.n_genes) ** 2 * self.recipe.hubs)
        # A neighbour that leads for others may be the target's regulator rather than its sibling.
        siblings = np.ones(self.n_genes, np.float32) * self.recipe.neighbours
        siblings[self.sources] *= (LEADS_NOTHING / led) ** 2
        final = np.empty_like(merit)
        for rows in chunks:
            neighbours = tables["neighbours"][rows]
            shared = self._with_neighbours(
                merit, rows, neighbours, tables["likeness"][rows] * siblings[neighbours]
            )
            shared /= np.maximum(shared.mean(axis=1, keepdims=True), 1e-9)
            final[rows] = shared * weights * (tables["response"][rows] if "response" in tables else 1)
        del merit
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

    def _with_neighbours(self, merit: Floats, rows: slice, neighbours: Ints, likeness: Floats) -> Floats:
        """Genes that move together tend to share regulators, so average a target's row with theirs."""
        sums, weights = merit[rows].copy(), np.ones_like(merit[rows])
        for genes, weight in zip(neighbours.T, likeness.T, strict=True):
            theirs = merit[genes]
            sums += weight[:, None] * theirs
            weights += weight[:, None] * (theirs > 0)
        return np.where(merit[rows] > 0, sums / weights, 0)

    def _targets_led(self, votes: Floats) -> Floats:
        """Each target shares one vote among its best sources, then again with the first count as a prior."""
        led: Floats = np.ones(len(self.sources), np.float32)
        for _ in range(2):
            priors = (led * self.priors).astype(np.float32)
            led = LEADS_NOTHING + priors * ((1 / (votes @ priors)) @ votes)
        return led


def _among_strongest(scores: Floats, per_gene: int | None) -> Bools:
    if per_gene is None or per_gene >= min(scores.shape):
        return np.ones(scores.shape, np.bool_)
    floors = [np.partition(scores, -per_gene, axis=axis).take([-per_gene], axis=axis) for axis in (0, 1)]
    among: Bools = (scores >= floors[0]) | (scores >= floors[1])
    return among
