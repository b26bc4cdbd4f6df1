"""Runs a method: its real blocks, then as many shuffled ones as the cut needs."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.method import MethodRecord, Test
from localgrn.core.pairs import Pairs, depths, strongest_first
from localgrn.core.result import Counts, Cut, NullDistribution, Splits
from localgrn.core.table import spans
from localgrn.engine.checkpoint import Checkpoint
from localgrn.engine.collectors import NullScores, RealScores
from localgrn.engine.job import BLOCK_SECONDS, RealWork, ShuffledWork, Work
from localgrn.engine.plan import Plan
from localgrn.engine.progress import Progress, Stage, memory
from localgrn.engine.significance import Comparison
from localgrn.engine.strongest import as_counts, histogram_of
from localgrn.engine.threads import Threads
from localgrn.methods.base import External, Method, Scorer, Scores

PILOT_ROUNDS = 0.02
MOST_ROUNDS = 1000
SHUFFLE_SECONDS = 600
"""The shuffles stop at this much estimated work on one core, or at twice the real work if that is more."""


class Outcome(NamedTuple):
    pairs: Pairs
    """The kept pairs, strongest first."""
    depth: Ints
    others: Counts
    """The scores of the pairs that were not kept."""
    null: NullDistribution | None = None
    splits: Splits | None = None


def keep_strongest(pairs: Pairs, histogram: Ints, per_gene: int | None, directed: bool) -> Outcome:
    """Sort the pairs, and leave out those beyond `per_gene`. The histogram is that of all that was tested."""
    order = strongest_first(pairs)
    depth = depths(pairs.source[order], pairs.target[order], directed)
    within = slice(None) if per_gene is None else depth <= per_gene
    kept = pairs.take(order[within])
    return Outcome(kept, depth[within], as_counts(histogram - histogram_of(kept.tested)))


def _no_surer_than_tested(pairs: Pairs, null: NullDistribution | None) -> Pairs:
    """A link cannot be likelier to be direct than to be there at all."""
    if pairs.p_direct is None or null is None:
        return pairs
    ceilings = 1 - Comparison(pairs.tested, null).q_values()
    return replace(pairs, p_direct=np.minimum(pairs.p_direct, ceilings))


@dataclass
class Engine:
    threads: Threads
    progress: Progress
    client: Any = None
    checkpoint: Checkpoint | None = None
    _cluster: Any = None

    def run(
        self, method: Scorer, record: MethodRecord, data: Dataset, cut: Cut, plan: Plan, seed: int
    ) -> Outcome:
        if isinstance(method, External):
            pairs = method.run()
            return keep_strongest(pairs, histogram_of(pairs.tested), cut.per_gene, record.directed)
        assert isinstance(method, Method)
        method.per_gene = cut.per_gene
        real = RealWork(method, record.directed)
        shuffled = ShuffledWork(real, data, seed) if record.test is Test.SHUFFLES else None
        with ExitStack() as stack:
            if self.client is not None:
                from localgrn.engine.cluster import cluster

                works: list[Work] = [real] if shuffled is None else [real, shuffled]
                self._cluster = stack.enter_context(cluster(self.client, works, self.progress))
            collected = RealScores(method.n_genes, cut.per_gene, record.directed)
            forecast = f"Expect about {{}} and {memory(plan.size)} of memory."
            if shuffled:
                forecast += (
                    " Shuffles add little when there are many edges, and several times as much when few."
                )
            with self.progress.stage("Scoring", real.n_units, forecast) as stage:
                self._collect(real, 0, real.n_units, collected, stage)
            pairs, histogram, splits = collected.combined(method, self.threads.map)
            outcome = keep_strongest(pairs, histogram, cut.per_gene, record.directed)
            del pairs
            null = None if shuffled is None else self._shuffle(shuffled, real, outcome.pairs.tested, cut.fdr)
        return outcome._replace(pairs=_no_surer_than_tested(outcome.pairs, null), null=null, splits=splits)

    def _shuffle(self, work: ShuffledWork, real: RealWork, evidence: Floats, fdr: float) -> NullDistribution:
        affordable = max(SHUFFLE_SECONDS, 2 * real.unit_seconds * real.n_units) / work.unit_seconds
        most = min(1 / fdr, MOST_ROUNDS, affordable / work.units_per_round)
        tail, done = NullScores(work.method.n_genes), 0
        goal = math.ceil(PILOT_ROUNDS * work.units_per_round)
        with self.progress.stage("Shuffling", goal) as stage:
            while True:
                self._collect(work, done, goal, tail, stage)
                done, null = goal, NullDistribution(tail.counts(), goal / work.units_per_round)
                goal = math.ceil(
                    Comparison(evidence, null).rounds_wanted(fdr, most, real.method.false_edges_to_see)
                    * work.units_per_round
                    - 1e-6
                )
                if goal <= done:
                    return null
                stage.total = goal

    def _collect(
        self, work: Work, start: int, stop: int, collector: RealScores | NullScores, stage: Stage
    ) -> None:
        """Give the collector each unit's scores in order, from the checkpoint where it has them."""
        checkpoint = self.checkpoint
        while start < stop:
            if checkpoint and (saved := checkpoint.load(work, start, stop)):
                scores, end = saved
                collector.add(scores)
                stage.skip(end - start)
                start = end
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
                lambda units: (work.do(units.start, units.stop, floors), units.stop), spans(start, stop, step)
            )
        for scores, end in results:
            stage.advance(end - start)
            start = end
            yield scores, end
