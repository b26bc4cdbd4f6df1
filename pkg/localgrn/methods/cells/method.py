"""Scores each pair from the cells' moments, and lets each target's best sources compete. See docs/cells.md."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.pairs import Pairs
from localgrn.core.table import Table
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores
from localgrn.methods.cells.moments import AXES, CELLS_AT_ONCE, gather, leading_axes, unit_residuals
from localgrn.methods.cells.programmes import Programmes
from localgrn.methods.ensemble import regulators
from localgrn.methods.ensemble.competition import CANDIDATES, Competition, Outcome
from localgrn.methods.ensemble.direct import Predictors, judge, predictors_of
from localgrn.methods.ensemble.listed import Listed
from localgrn.methods.ensemble.rows import SHORT_LIST, chunks, largest, pick

WEIGHTS = {"alike": (0.4, 1.0), "damped": (1.0, 0.3), "offered": (0.6, 0.0)}
"""Each credit's weight in the geometric mean: where the regulators explain the genes, and where programmes do."""
WINNING_FACTOR = (4.0, 1.0)
FALLING = (1.0, 0.3)
"""The weight of a negative correlation. Between programmes it mostly says that they exclude each other."""
_OWN, _BY_CHANCE = 10.0, 20
"""What r squared apart from the programmes adds to a pair's likeness, past this squared z-score."""
ALL_MEASURED = Predictors(-1.75, 0.17, 0.0, 0.9, 0.9, 0.4, 0.0)
IN_PROGRAMMES = Predictors(-6.1, 0.0, 0.0, 0.0, 0.2, 1.7, 0.0)
"""Logistic regressions on simulated cells, and on known edges in real ones."""
TRUSTED_CELLS = 2000
_STEPS, _LEAST_NORM = 5, 0.05
_SURVEYED_TARGETS = 300
_BLOCK_PAIRS = 400_000


@dataclass(frozen=True)
class TargetRows(Table):
    """A row for each target, and a column for each of its listed sources, best first."""

    listed: Ints
    """Places among the sources."""
    merit: Floats
    evidence: Floats
    own_share: Floats
    """The part of the pair's likeness that no programme gives it."""
    other_merit: Floats
    """One value: the mean of the sources off the short list."""


def offered(r: Array, among: Callable[[Ints], Array], is_self: Array) -> Array:
    """Targets x sources: the variance that each source could remove, averaged over the steps of forward selection.

    `among` gives some sources' correlations with all. One that was picked goes on counting half.
    """
    products, norms = r.copy(), np.where(is_self, np.float32(np.inf), np.float32(1))
    credit, rows, axes = np.zeros_like(r), np.arange(len(r)), list[Array]()
    for step in range(_STEPS):
        gains = products * products / np.maximum(norms, _LEAST_NORM)
        best = gains.argmax(axis=1)
        credit += gains
        credit[rows, best] += gains[rows, best] * ((_STEPS - 1 - step) / 2)
        axis, length = among(best), np.sqrt(np.maximum(norms[rows, best], _LEAST_NORM))
        for earlier in axes:
            axis -= earlier * earlier[rows, best, None]
        axis /= length[:, None]
        products -= axis * (products[rows, best] / length)[:, None]
        norms -= axis * axis
        axes.append(axis)
    return np.asarray(credit / _STEPS)


class CellEnsemble(Method):
    by_target = True
    setup_share = 50
    details_type = TargetRows

    def __init__(self, data: Dataset, options: Any = None, seed: int = 0) -> None:
        super().__init__(data)
        self.names, self._cells = data.labels, data.cells
        self.most_targets = int(np.clip(_BLOCK_PAIRS // len(self.sources), 16, 512))

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        pass_seconds = shape.n_cells * (2.5e-11 * (shape.n_sources + AXES) + 8e-9) / shape.n_sources
        size = 4 * shape.n_genes * (shape.n_sources + 3 * CELLS_AT_ONCE + 30 * 2**CANDIDATES // 4)
        return Cost(
            1e-7 + 2e-4 / shape.n_sources, size, setup_seconds=pass_seconds * shape.n_genes * shape.n_sources
        )

    def gather(self, map_tasks: MapTasks, advance: Callable[[float], None]) -> None:
        cells, self._cells = self._cells, None  # A cluster's workers need only the moments.
        units, scales = unit_residuals(cells.take(cells.evenly(self.n_samples)), map_tasks)
        self.moments = gather(cells, self.sources, leading_axes(units) * scales[:, None], map_tasks, advance)
        self.programmes = Programmes.of(self.moments)
        self.hidden = self.programmes.hidden_share(units)
        surveyed = self._credits(np.arange(0, self.n_genes, math.ceil(self.n_genes / _SURVEYED_TARGETS)))
        self._means = {name: max(float(credit.mean()), 1e-12) for name, credit in surveyed.items()}
        if self.hidden > 0.5:
            self.notes.append(
                "The genes move in programmes, as cell types and states do, and a regulator's own level says little. "
                "So a source ranks high if it shares the target's programmes, and an edge is a lead to test."
            )

    def _between(self, cases: tuple[float, float]) -> float:
        return (1 - self.hidden) * cases[0] + self.hidden * cases[1]

    def _credits(self, targets: Ints) -> dict[str, Array]:
        is_self, places = targets[:, None] == self.sources, self.programmes.places
        r = self.moments.r[targets] * ~is_self
        signs = np.sign(r)
        return {
            "alike": np.maximum(places[targets] @ places[self.sources].T * signs, 0) ** 2,
            "damped": np.maximum(self.programmes.damped(r, targets, self.sources) * signs, 0) ** 2,
            "offered": offered(r, lambda best: self.moments.r[self.sources[best]], is_self),
        }

    def score(self, block: Block) -> Scores:
        targets = block.targets
        credits, z = self._credits(targets), self.moments.z_scores(targets, self.sources)
        # A pair that clearly goes together apart from every programme is as good as a small one of its own.
        apart = self.programmes.apart(self.moments.r[targets], targets, self.sources)
        own = _OWN * np.maximum(
            np.minimum(apart**2, z * z / self.moments.n_cells) - _BY_CHANCE / self.moments.n_cells, 0
        )
        credits["alike"] += own
        logs = np.zeros(z.shape, np.float32)
        for name, credit in credits.items():
            # A gene that is mostly noise must not get a best source as good as any other's.
            usual = credit.mean(axis=1, keepdims=True) if name != "alike" else self._means[name]
            logs += self._between(WEIGHTS[name]) * np.log1p(
                credit / np.sqrt(usual * self._means[name] + 1e-30)
            )
        merit = np.exp(logs / sum(map(self._between, WEIGHTS.values()))) * (targets[:, None] != self.sources)
        listed = largest(merit, self.n_listed(SHORT_LIST))
        short = pick(merit, listed[:, :SHORT_LIST])
        others = (merit.sum(axis=1) - short.sum(axis=1)) / max(len(self.sources) - short.shape[1], 1)
        own_share = pick(own, listed) / np.maximum(pick(credits["alike"], listed), 1e-30)
        rows = TargetRows(
            listed.astype(np.int32), pick(merit, listed), pick(z, listed), own_share, np.maximum(others, 0)
        )
        return Scores(details=rows)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        table: TargetRows = scores.details
        genes, r = self.sources[table.listed], pick(self.moments.r, table.listed)
        before = table.merit * self._hub_weights(table)[table.listed]
        falling = np.where(r < 0, self._between(FALLING), 1)
        candidates = largest(before[:, :SHORT_LIST], CANDIDATES)
        listed = Listed.of(genes, candidates, one_way=True)
        totals = before[:, :SHORT_LIST].sum(axis=1) + table.other_merit * max(
            len(self.sources) - SHORT_LIST, 0
        )
        shares = pick(before, candidates) / np.maximum(totals, 1e-9)[:, None]
        competition = Competition(pick(genes, candidates), shares, len(self.sources), True, map_tasks)
        plain, damped = (
            competition.with_correlations(among, self.moments.n_cells, TRUSTED_CELLS)
            for among in self._among(pick(table.listed, candidates))
        )
        inclusion = listed.spread(plain.inclusion)
        won = self._between(WINNING_FACTOR) ** inclusion - 1
        final = before * (1 + won) / np.sqrt(1 + listed.reversed(won))
        final *= falling + (1 - falling) * table.own_share
        ahead = listed.leads(final * (1 + 1e-3 * inclusion))
        predictors = predictors_of(listed, competition, plain, damped, before)
        verdict = judge(
            listed,
            predictors,
            plain,
            np.zeros(candidates.shape),
            ahead,
            self.hidden,
            self.names,
            (ALL_MEASURED, IN_PROGRAMMES),
        )
        q_values, stable = self._q_values(table), listed.spread(self._stability(plain))
        known = np.broadcast_to(~np.isin(np.arange(self.n_genes), self.sources)[:, None], genes.shape)
        for rows in chunks(*final.shape):
            scored = table.merit[rows] > 0
            yield Pairs(
                genes[rows][scored].astype(np.int32),
                np.arange(rows.start, rows.stop, dtype=np.int32).repeat(scored.sum(axis=1)),
                final[rows][scored].astype(np.float64),
                np.where(r[rows][scored] < 0, -1, 1).astype(np.int8),
                evidence=table.evidence[rows][scored].astype(np.float64),
                q_value=q_values[rows][scored],
                p_direct=np.minimum(verdict.probability[rows], 1 - q_values[rows])[scored],
                direct=verdict.direct[rows][scored],
                known_direction=known[rows][scored],
                alternatives=verdict.alternatives[rows][scored],
                extra={"stability": stable[rows][scored]},
            )

    def _hub_weights(self, table: TargetRows) -> Floats:
        """As in bulk, this stands in for a list of regulators."""
        votes = table.merit[:, :SHORT_LIST] ** 3 + 1e-6
        led = regulators.targets_led(
            table.listed[:, :SHORT_LIST], votes, table.other_merit**3 + 1e-9, np.ones(len(self.sources))
        )
        trust = (len(self.sources) / self.n_genes) ** 2 * (1 - self.hidden)
        return np.asarray((led / led.mean()) ** (regulators.HUB_POWER * trust))

    def _among(self, places: Ints) -> tuple[Floats, Floats]:
        """For each target, the correlations of its candidates and last itself: plain, and damped."""
        genes = np.column_stack([self.sources[places], np.arange(self.n_genes)])
        count = places.shape[1]
        plain = np.ones((self.n_genes, count + 1, count + 1))
        plain[:, :, :count] = self.moments.r[genes[:, :, None], places[:, None]]
        plain[:, :count, count] = plain[:, count, :count]
        plain[:, np.arange(count), np.arange(count)] = 1
        return plain, self.programmes.damped(plain, genes, genes)

    def _q_values(self, table: TargetRows) -> Floats:
        """Benjamini and Hochberg's, over all pairs. Only the short lists count as findings, whatever the run keeps.

        Half of the error goes to the pairs by their abundance, since a rare gene can show little.
        """
        evidence = table.evidence
        p_values, varies = 2 * special.ndtr(-evidence.astype(float)), self.moments.squares.sum(axis=1) > 0
        n_pairs = max(
            varies[self.sources].sum() * (varies.sum() - 1), np.count_nonzero(evidence[:, :SHORT_LIST]), 1
        )
        of_targets = np.minimum(self.moments.shares, np.quantile(self.moments.shares, 0.95)) * varies
        of_targets, of_sources = (
            each * np.count_nonzero(each) / max(each.sum(), 1e-30)
            for each in (of_targets, of_targets[self.sources])
        )
        p_values = np.where(
            evidence > 0, 2 * p_values / (1 + of_targets[:, None] * of_sources[table.listed]), np.inf
        )
        family = np.sort(p_values[:, :SHORT_LIST], axis=None)
        rates = np.minimum.accumulate((family * n_pairs / np.arange(1, len(family) + 1))[::-1])[::-1]
        return np.asarray(np.minimum(np.append(rates, 1)[np.searchsorted(family, p_values)], 1))

    def _stability(self, outcome: Outcome) -> Floats:
        """The share of subsamples, of three quarters of the cells, in which the extended BIC is expected to keep it."""
        kept = 0.75 * self.moments.n_cells
        z = np.abs(outcome.correlations[:, :-1, -1]) * np.sqrt(kept * np.exp(outcome.kept))
        return np.asarray(
            special.ndtr(2 * (z - math.sqrt(math.log(kept) + 2 * math.log(len(self.sources))))).round(3)
        )
