"""The ensemble behind `infer`. docs/infer.md explains each part, and what it adds."""

import math
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from localgrn.arrays import Bools, Floats, Ints
from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Block, Columns, Method, Scores, Tile
from localgrn.methods.dbomm.regularised import Dbomm
from localgrn.methods.ensemble.evening import evened
from localgrn.methods.ensemble.perturbations import Perturbations, find_perturbations
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.subsamples import FORWARD, SLOPES, SPLITS, SUPPORT, Subsampler, draw_rounds

ROUNDS = 48
"""In each of the two views."""
NEIGHBOURS = 20
_CHUNK_CELLS = 1 << 21


@dataclass(frozen=True)
class Recipe:
    """The parts in use. Users get them all; the benchmarks leave one out at a time."""

    trees: bool = True
    forward: bool = True
    dbomm: bool = True
    plain_view: bool = True
    evened_view: bool = True
    neighbours: bool = True
    hubs: bool = True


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


class Ensemble(Method):
    directed = by_target = uses_blas = True
    setup_share = 0.5

    def __init__(self, data: Dataset, perturbed: str | None, seed: int) -> None:
        super().__init__(data)
        self.recipe = RECIPE
        self.evidence, self.whole = Evidence(data, find_perturbations(data, perturbed)), Regnet(data)
        normal = self.evidence.dbomm.shared
        with threadpool_limits(1, "blas"):
            views = {"plain": normal, "evened": evened(data.values, normal)}
        self.views = {
            name: Subsampler(values, self.sources, draw_rounds(data, self.sources, ROUNDS, seed, name))
            for name, values in views.items()
        }
        self.unit = np.nan_to_num(self.views["evened"].values) / np.float32(math.sqrt(self.n_samples))
        size = self.views["plain"].rounds.samples.shape[1]
        self.pair_seconds = self.evidence.pair_seconds + 2 * ROUNDS * size * (1e-9 + 3e-7 / len(self.sources))

    def extra_bytes(self) -> int:
        return self.n_genes * (26 * len(self.sources) + 40 * self.n_samples)

    def chance_model(self) -> Method:
        return self.evidence

    def notes(self, aside: Columns) -> list[str]:
        found = self.evidence.perturbations
        if found is None:
            return []
        return [
            f"Took direction from the samples in which the sheet's column {found.title} names a perturbed gene ({len(found.genes):,} genes)."
        ]

    def score(self, block: Block) -> Scores:
        """Everything that one target's row needs, as targets x sources."""
        block = block._replace(sources=self.sources, limits=np.full(len(block.targets), len(self.sources)))
        is_self = block.targets[:, None] == self.sources
        mixtures, responses = self.evidence.parts(block)
        factors, supports = [], []
        for name, view in self.views.items():
            if getattr(self.recipe, f"{name}_view"):
                credit = view.credit(block.targets, view.values[block.targets])
                factors += [credit[SPLITS] + credit[SLOPES]] * self.recipe.trees + [
                    credit[FORWARD]
                ] * self.recipe.forward
                supports.append(credit[SUPPORT])
        if self.recipe.dbomm:
            factors.append(self._above_background(np.where(is_self, np.nan, mixtures)))
        evidence = np.where(is_self, np.nan, self.evidence.joined(mixtures, responses))
        merit = np.exp(np.mean([np.log(_relative(factor)) for factor in factors], axis=0))
        tables = {
            "merit": np.where(np.isnan(evidence), 0, merit).astype(np.float32),
            "evidence": evidence.astype(np.float32),
            "stability": np.rint(100 * np.mean(supports, axis=0)).astype(np.uint8),
        }
        if responses is not None:
            tables["response"] = np.nan_to_num((1 + responses**2) / 2, nan=1).astype(np.float32) ** 2
        return Scores({}, tables | self._neighbours(block.targets) | self.whole.top_splits(block.targets))

    def _above_background(self, mixtures: Floats) -> Floats:
        """How far each source stands above the target's mean. The root makes a score proportional to r."""
        strength = np.sqrt(np.maximum(mixtures + math.log(self.n_samples), 0))
        scored = np.maximum((~np.isnan(strength)).sum(axis=1, keepdims=True), 1)
        return np.fmax(strength - np.nansum(strength, axis=1, keepdims=True) / scored, 0)

    def _neighbours(self, genes: Ints) -> Columns:
        likeness = (self.unit[genes] @ self.unit.T) ** 2
        likeness[np.arange(len(genes)), genes] = 0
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
        weights = self._hub_weights(merit, chunks) if self.recipe.hubs else 1
        final = np.empty_like(merit)
        for rows in chunks:
            shared = self._with_neighbours(
                merit, rows, tables["neighbours"][rows], tables["likeness"][rows] * self.recipe.neighbours
            )
            shared /= np.maximum(shared.mean(axis=1, keepdims=True), 1e-9)
            final[rows] = shared * weights * (tables["response"][rows] if "response" in tables else 1)
        del merit
        targets, places = np.nonzero(_among_strongest(final, per_gene) & ~np.isnan(evidence))
        pairs = {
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

    def _hub_weights(self, merit: Floats, chunks: list[slice]) -> Floats:
        """Favour sources that lead for many targets. The shorter the list of regulators, the less this is needed."""
        led = np.ones(len(self.sources))
        for _ in range(2):
            votes = (merit[rows].astype(np.float64) ** 4 * led for rows in chunks)
            led = 0.3 + np.sum(
                [(vote / np.maximum(vote.sum(axis=1, keepdims=True), 1e-9)).sum(axis=0) for vote in votes],
                axis=0,
            )
        weights: Floats = (led / led.mean()) ** (0.5 * len(self.sources) / self.n_genes)
        return weights


def _among_strongest(scores: Floats, per_gene: int | None) -> Bools:
    if per_gene is None or per_gene >= min(scores.shape):
        return np.ones(scores.shape, np.bool_)
    floors = [np.partition(scores, -per_gene, axis=axis).take([-per_gene], axis=axis) for axis in (0, 1)]
    among: Bools = (scores >= floors[0]) | (scores >= floors[1])
    return among
