"""The page's chart of real scores against shuffled ones."""

import math
from typing import Any

import numpy as np

from localgrn.core.arrays import Array
from localgrn.core.result import Result
from localgrn.engine.selection import Selection
from localgrn.view.scales import Scale

WIDTH, HEIGHT = 440, 230
_POINTS = 220
_LONG_TAIL, _BEND = 50, 3.0


def score_chart(result: Result, selection: Selection) -> dict[str, Any] | None:
    """How many pairs reach each score, on a logarithmic axis. None if there is no range of scores."""
    evidence = result.pairs.tested
    scores = np.sort(evidence[np.isfinite(evidence)])
    if not len(scores) or scores[0] == scores[-1]:
        return None
    low, high = float(scores[0]), float(scores[-1])
    if result.null is not None and len(null := result.null.scores.values):
        # Every kept pair may lie far above chance, which should still be in view.
        reached = result.null.scores.at_least(null)
        low = min(low, float(null[np.flatnonzero(reached >= reached[0] / 2)[-1]]))
    x = Scale(low, high, WIDTH, _BEND if high > _LONG_TAIL and low > -high else None)
    steps = np.clip(x.steps(_POINTS), low, high)
    counts: dict[str, Array] = {
        "real": len(scores) - np.searchsorted(scores, steps) + result.others.at_least(steps)
    }
    if result.null is not None and result.null.rounds > 0:
        counts["shuffled"] = result.null.scores.at_least(steps) / result.null.rounds
    decades = max(1, math.ceil(math.log10(max(1, *(count[0] for count in counts.values())))))
    y = Scale(decades, -0.3, HEIGHT)

    def line(count: Array) -> str:
        end = int((count >= 0.5).sum()) + 1
        heights = y(np.log10(np.maximum(count[:end], 0.5)))
        return " ".join(
            f"{across:.1f},{down:.1f}" for across, down in zip(x(steps[:end]), heights, strict=True)
        )

    passed = evidence[selection.edges]
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "lines": {name: line(count) for name, count in counts.items()},
        "x_ticks": x.ticks(),
        "y_ticks": [(round(y(power), 1), f"{10**power:,}") for power in range(decades + 1)],
        "cut": round(float(x(min(passed.min(), high))), 1) if len(passed) else None,
        "axis": "Evidence" if result.pairs.evidence is not None else "Score",
    }
