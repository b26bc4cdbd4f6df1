"""Axes for the page's charts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats


@dataclass(frozen=True)
class Scale:
    """Maps `low` to 0 and `high` to `length`. Far above a `bend`, it is logarithmic."""

    low: float
    high: float
    length: float
    bend: float | None = None

    def _warped(self, values: Any) -> Any:
        return values if self.bend is None else np.arcsinh(np.divide(values, self.bend))

    def __call__(self, values: Any) -> Any:
        start = self._warped(self.low)
        return (self._warped(values) - start) * (self.length / (self._warped(self.high) - start))

    def steps(self, count: int) -> Floats:
        even = np.linspace(self._warped(self.low), self._warped(self.high), count)
        return np.asarray(even if self.bend is None else np.sinh(even) * self.bend)

    def ticks(self) -> list[tuple[float, str]]:
        """Round values, as their places and labels."""
        if self.bend is None:
            rough = (self.high - self.low) / 6
            unit = 10.0 ** math.floor(math.log10(rough))
            step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
            values = [
                step * count for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
            ]
        else:
            factors = (1, 2, 5) if self.high < 100 * self.bend else (1, 3)
            sizes = [factor * 10.0**power for power in range(9) for factor in factors]
            values = [
                value for value in (0, *sizes, *(-size for size in sizes)) if self.low <= value <= self.high
            ]
            values = [value for value in values if value == 0 or abs(value) >= self.bend]
        return [(round(float(self(value)), 1), f"{value:.10g}") for value in values]
