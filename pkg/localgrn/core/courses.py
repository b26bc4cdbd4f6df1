"""The order of the samples in time, and which of them come from one flask or subject."""

import re
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.groups import Groups

MOST_STEPS_BACK = 2
"""The longest lag that is sought."""
_UNIT = re.compile(r"(?i)(?<![a-z])(sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|days?|weeks?|months?|years?)$")


@dataclass(frozen=True)
class Courses:
    """A row for each sample. Repeated measures are series without times."""

    series: Ints
    """A sample that belongs to none has one to itself."""
    times: Floats
    """NaN for a steady state."""
    points: Ints
    """Replicates of one time in one series share a point."""
    before: Ints
    """The point that the sample's own follows, or -1."""
    arms: Ints
    """The series of an arm share a trend."""
    scales: Floats
    """How far all genes stray from what their past foretells."""
    memories: Floats
    """Not by sample: for each gene, the fields of its `Memory`."""
    time_title: str | None = None
    series_title: str | None = None
    arm_title: str | None = None

    def titles(self) -> dict[str, str | None]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.default is None}

    def arrays(self) -> dict[str, Array]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.default is not None}

    @cached_property
    def by_point(self) -> Groups:
        return Groups(self.points)

    @cached_property
    def firsts(self) -> Ints:
        """A sample of each point."""
        return np.unique(self.points, return_index=True)[1]

    @property
    def follows(self) -> Bools:
        return self.before >= 0

    @cached_property
    def intervals(self) -> Floats:
        """The time since the point before, or NaN."""
        return np.where(self.follows, self.times - self.times[self.firsts[self.before]], np.nan)

    @cached_property
    def step(self) -> float:
        """The median interval, which is the unit of lags. 0 if there is none."""
        return float(np.nanmedian(self.intervals[self.firsts])) if self.follows.any() else 0.0

    @cached_property
    def steady(self) -> Bools:
        """The samples that stand beside the time courses."""
        in_course = np.isin(self.series, self.series[self.follows])
        return ~in_course & in_course.any()

    def points_back(self, steps: int) -> Ints:
        """Each sample's point so many steps earlier, or -1."""
        points = self.points
        for _ in range(steps):
            points = np.where(points < 0, -1, self.before[self.firsts[points]])
        return points

    @property
    def tested(self) -> str:
        if self.time_title is None:
            return "each gene's levels, less what the rest of their series foretells"
        trend = f"the trend of each {self.arm_title}" if self.arm_title else "a trend over time"
        return f"what neither a gene's own past nor {trend} explains"

    @property
    def _unit(self) -> str:
        unit = _UNIT.search(str(self.time_title).rstrip(")] "))
        return f" {unit[0]}" if unit else ""

    def worded(self, time: float) -> str:
        """Such as "30 minutes" or "time 30"."""
        return f"{time:.6g}{self._unit}" if self._unit else f"{self.time_title} {time:.6g}"

    def lasting(self, lag: float) -> str:
        return f"{lag:.3g}{self._unit or f' units of {self.time_title}'}"
