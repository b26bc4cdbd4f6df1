"""Runs a method: its real blocks, then as many shuffled ones as the cut needs."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from localgrn.arrays import Floats, Ints
from localgrn.engine.checkpoint import Checkpoint
from localgrn.engine.job import BLOCK_SECONDS, RealWork, ShuffledWork, Work, spans
from localgrn.engine.machine import usable_memory
from localgrn.engine.progress import Progress, Stage, memory
from localgrn.engine.significance import Chance, Comparison, Counts
from localgrn.engine.strongest import Strongest, Tail, as_counts, histogram_of, ranked
from localgrn.engine.threads import Threads
from localgrn.errors import InputError
from localgrn.expression.dataset import Dataset
from localgrn.methods.base import Columns, Method, Scores

if TYPE_CHECKING:
    from localgrn.engine.cluster import Cluster

PILOT_ROUNDS = 0.02
MOST_ROUNDS = 1000
SHUFFLE_SECONDS = 600
"""The shuffles stop at this much estimated work on one core, or at twice the real work if that is more."""
_BASE_BYTES, _BYTES_PER_VALUE, _BYTES_PER_KEPT_PAIR = 220 << 20, 50, 200


@dataclass(frozen=True)
class Outcome:
    pairs: Columns
    """The kept pairs, strongest first."""
    aside: Columns
    others: Counts
    """The scores of the pairs that were not kept."""
    chance: Chance | None


@dataclass
class Engine:
    threads: Threads
    progress: Progress
    client: Any = None
    checkpoint: Checkpoint | None = None
    _cluster: "Cluster | None" = None

    def run(
        self, method: Method, data: Dataset, per_gene: int | None, fdr: float | None, seed: int
    ) -> Outcome:
        """With `fdr` None, nothing is shuffled."""
        real = RealWork(method)
        size = self._memory_needed(real, per_gene)
        shuffled = None if fdr is None else ShuffledWork(real, data, seed)
        with ExitStack() as stack:
            if self.client is not None:
                from localgrn.engine.cluster import cluster

                works: list[Work] = [real] if shuffled is None else [real, shuffled]
                self._cluster = stack.enter_context(cluster(self.client, works, self.progress))
            strongest = Strongest(method.n_genes, per_gene)
            forecast = f"Expect about {{}} and {memory(size)} of memory."
            if shuffled:
                forecast += (
                    " Shuffles add little when there are many edges, and several times as much when few."
                )
            with self.progress.stage("Scoring", real.n_units, forecast) as stage:
                self._collect(real, 0, real.n_units, strongest, stage)
            scores = method.combine(strongest.drain(), per_gene)
            pairs = ranked(scores.pairs, method.n_genes, per_gene)
            histogram = (
                strongest.histogram if strongest.histogram.any() else histogram_of(_all_evidence(scores))
            )
            evidence = pairs.get("evidence", pairs["score"])
            others = as_counts(histogram - histogram_of(evidence))
            chance = None if shuffled is None or fdr is None else self._shuffle(shuffled, real, evidence, fdr)
        scores.aside.pop("all_evidence", None)
        return Outcome(pairs, scores.aside, others, chance)

    def _memory_needed(self, real: RealWork, per_gene: int | None) -> int:
        method = real.method
        kept = min(real.n_pairs, method.most_pairs(), method.n_genes * per_gene if per_gene else real.n_pairs)
        size = _BASE_BYTES + _BYTES_PER_VALUE * method.n_genes * method.n_samples + method.extra_bytes()
        if size + kept * _BYTES_PER_KEPT_PAIR > usable_memory():
            cures = "narrow the genes with --top-variable or --genes, or name the --regulators"
            if per_gene is None:
                cures = f"limit the edges with --per-gene 50 (without --keep-all), {cures}"
            raise InputError(
                f"Scoring {real.n_pairs:,} pairs and keeping {kept:,} needs about "
                f"{memory(size + kept * _BYTES_PER_KEPT_PAIR)} of memory, and there is {memory(usable_memory())}. "
                f"You can {cures}."
            )
        return size + kept * _BYTES_PER_KEPT_PAIR

    def _shuffle(self, work: ShuffledWork, real: RealWork, evidence: Floats, fdr: float) -> Chance:
        affordable = max(SHUFFLE_SECONDS, 2 * real.unit_seconds * real.n_units) / work.unit_seconds
        most = min(1 / fdr, MOST_ROUNDS, affordable / work.units_per_round)
        tail, done = Tail(work.method.n_genes), 0
        goal = math.ceil(PILOT_ROUNDS * work.units_per_round)
        with self.progress.stage("Shuffling", goal) as stage:
            while True:
                self._collect(work, done, goal, tail, stage)
                done, chance = goal, Chance(tail.counts(), goal / work.units_per_round)
                goal = math.ceil(
                    Comparison(evidence, chance).rounds_wanted(fdr, most) * work.units_per_round - 1e-6
                )
                if goal <= done:
                    return chance
                stage.total = goal

    def _collect(self, work: Work, start: int, stop: int, collector: Strongest | Tail, stage: Stage) -> None:
        """Give the collector each unit's scores in order, from the checkpoint where it has them."""
        checkpoint = self.checkpoint
        while start < stop:
            if checkpoint and (saved := checkpoint.load(work.name, start, stop)):
                collector.add(saved[0])
                stage.skip(saved[1] - start)
                start = saved[1]
                continue
            until = checkpoint.next_start(work.name, start, stop) if checkpoint else stop
            try:
                for scores, end in self._compute(work, start, until, collector.floors, stage):
                    kept = collector.add(scores)
                    if checkpoint:
                        checkpoint.add(work.name, start, end, kept)
                    start = end
            finally:
                if checkpoint:
                    checkpoint.flush()

    def _compute(
        self, work: Work, start: int, stop: int, floors: Ints, stage: Stage
    ) -> Iterator[tuple[Scores, int]]:
        if self._cluster:
            results = self._cluster.map(work, start, stop, floors)
        else:
            if stage.done == 0:
                work.compile(floors)  # On this thread, where Ctrl-C can stop it.
                stage.skip(0)
            step = max(
                1, min(int(BLOCK_SECONDS / 4 / work.unit_seconds), (stop - start) // (2 * self.threads.count))
            )
            results = self.threads.map(
                lambda units: (work.do(*units, floors), units[1]), spans(start, stop, step)
            )
        for scores, end in results:
            stage.advance(end - start)
            start = end
            yield scores, end


def _all_evidence(scores: Scores) -> Floats:
    return np.asarray(scores.aside.get("all_evidence", scores.pairs["score"]))
