"""Any method on a time course. It scores the innovations, and those against each gene's level a step earlier."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from localgrn.core.dataset import Dataset, Shape
from localgrn.core.method import MethodRecord, Test
from localgrn.core.pairs import Pairs
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scorer, Scores, Tile
from localgrn.methods.leading import source_first
from localgrn.methods.registry import implementation_of
from localgrn.prepare.innovations import Innovations

_MOSTLY_TREND = 0.5


def scorer_in_time(record: MethodRecord, data: Dataset, options: Any, seed: int) -> Scorer:
    scorer: type[Scorer] = implementation_of(
        replace(record, implementation=record.in_time or record.implementation)
    )
    if record.takes_steps:
        return scorer(data, options, seed)
    innovations = Innovations(data)
    if record.in_time:
        made = scorer(data, options, seed)
    elif record.test is Test.SHUFFLES and innovations.exchangeable_earlier:
        assert issubclass(scorer, Method)
        made = AcrossLags(scorer, innovations, options, seed)
    else:  # A method's own test would not allow for trying several lags.
        made = scorer(innovations.exchangeable, options, seed)
    made.notes[:0] = _notes(innovations)
    return made


def _notes(innovations: Innovations) -> list[str]:
    notes = [f"Edges are tested on {innovations.courses.tested}."]
    if innovations.courses.time_title and (share := innovations.trend_share) > _MOSTLY_TREND:
        notes.append(
            f"The trend holds {share:.0%} of the variation. It cannot show which gene drives which, so the test "
            "has only the rest. Series that start from different states say more."
        )
    return notes


class AcrossLags(Method):
    """A pair gets the best of its scores, and so does a shuffled one."""

    def __init__(self, scorer: type[Method], innovations: Innovations, options: Any, seed: int) -> None:
        now, earlier = innovations.exchangeable, innovations.exchangeable_earlier[0]
        super().__init__(now)
        views = [now, replace(now, values=earlier, target_values=now.values)]
        views += [] if scorer.by_target else [replace(now, target_values=earlier)]
        self._parts = [scorer(view, options, seed) for view in views]
        first, self._innovations = self._parts[0], innovations
        self.notes, self.pair_seconds = first.notes, len(views) * first.pair_seconds
        self.by_target, self.setup_share, self.details_type = (
            first.by_target,
            first.setup_share,
            first.details_type,
        )

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        """It is that of the parts."""
        return Cost(0)

    def score(self, block: Block) -> Tile | Scores:
        scored: list[Any] = [part.score(block) for part in self._parts]
        best, *others = scored
        if isinstance(best, Scores):
            return replace(Scores.join(scored), splits=None)
        for other in others:
            is_better = (
                np.abs(other.values) > np.abs(best.values) if best.signed else other.values > best.values
            )
            best = best._replace(values=np.where(is_better, other.values, best.values))
        return Tile(*best)

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        for pairs in self._parts[0].combine(scores, map_tasks):
            lag = self._innovations.likeliest_lags(pairs.source, pairs.target)
            yield source_first(replace(pairs, lag=lag), self.sources)
