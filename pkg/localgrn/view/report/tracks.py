"""The rows of values that the page can draw: genes' levels, what was tested, activities and eigengenes."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.table import spans
from localgrn.view.report.packing import Blocks

TOP, GAP = 254, 255
"""A value takes one byte: 0 is its row's lowest, and TOP its highest."""
MOST_DRAWN, FEWEST_DRAWN = 5000, 100
_VALUES_AT_ONCE, _ROWS_TRIED = 200_000, 200


class Tracks:
    def __init__(self, order: Ints) -> None:
        self._order = order
        self._codes: list[Any] = [np.empty((0, len(order)), np.uint8)]
        self._labels: list[str] = []
        self.lows, self.spans = np.empty(0), np.empty(0)

    def add(self, values: Floats, labels: list[str], *, in_input_order: bool = False) -> Ints:
        """Gives the new tracks' numbers."""
        lows = np.fmin.reduce(values, axis=1).astype(float)
        widths = np.fmax.reduce(values, axis=1) - lows
        widths[widths == 0] = 1
        for rows in spans(0, len(values), _VALUES_AT_ONCE // len(self._order) + 1):
            scaled = (values[rows] - lows[rows, None]) * (TOP / widths[rows, None]) + 0.5
            codes = np.fmin(scaled, GAP).astype(np.uint8)
            self._codes.append(codes if in_input_order else codes[:, self._order])
        self.lows, self.spans = np.append(self.lows, lows), np.append(self.spans, widths)
        self._labels += labels
        return np.arange(len(self._labels) - len(values), len(self._labels))

    def code_of(self, tracks: Ints, values: Floats) -> Ints:
        return np.asarray(np.rint((values - self.lows[tracks]) * TOP / self.spans[tracks]), np.int64)

    def packed(self, blocks: Blocks, most_bytes: int) -> dict[str, Any]:
        """Of too many samples for the room that is left, a random part is drawn."""
        codes = np.vstack(self._codes)
        gaps = codes == GAP
        # Six digits would not do for a level that varies little beside its size.
        about = blocks.json({"label": self._labels, "low": self.lows.tolist(), "span": self.spans.tolist()})
        packed_gaps = blocks.rows(np.packbits(gaps, axis=1)) if gaps.any() else None
        trial, tried = Blocks(), codes[:: len(codes) // _ROWS_TRIED + 1]
        trial.rows(tried)
        sample_bytes = max(trial.size, 1) / max(tried.size, 1) * max(len(codes), 1)
        count = int(np.clip((most_bytes - blocks.size) / sample_bytes, FEWEST_DRAWN, MOST_DRAWN))
        drawn = np.sort(np.random.default_rng(0).permutation(len(self._order))[:count])
        return {
            "top": TOP,
            "about": about,
            "gaps": packed_gaps,
            "drawn": blocks.column(pd.Series(drawn)),
            "levels": blocks.rows(codes if len(drawn) == len(self._order) else codes[:, drawn]),
        }
