"""The page's chart of real scores against shuffled ones."""

from typing import Any

import numpy as np

from localgrn.core.result import Result
from localgrn.engine.selection import Selection

_POINTS = 220
_LONG_TAIL, _BEND = 50, 3.0


def score_chart(result: Result, selection: Selection) -> dict[str, Any] | None:
    """How many pairs reach each score. None if there is no range of scores."""
    evidence = result.pairs.tested
    scores = np.sort(evidence[np.isfinite(evidence)])
    if not len(scores) or scores[0] == scores[-1]:
        return None
    low, high = float(scores[0]), float(scores[-1])
    if result.null is not None and len(null := result.null.scores.values):
        # Every kept pair may lie far above chance, which should still be in view.
        reached = result.null.scores.at_least(null)
        low = min(low, float(null[np.flatnonzero(reached >= reached[0] / 2)[-1]]))
        low = low if np.isfinite(low) else float(scores[0])
    is_bent = high > _LONG_TAIL and low > -high
    steps = np.linspace(low, high, _POINTS)
    if is_bent:
        first, last = np.arcsinh([low / _BEND, high / _BEND])
        steps = np.clip(np.sinh(np.linspace(first, last, _POINTS)) * _BEND, low, high)
    real = len(scores) - np.searchsorted(scores, steps) + result.others.at_least(steps)
    counts = {"real data": real.tolist()}
    if result.null is not None and result.null.rounds > 0:
        counts["shuffled data"] = (result.null.scores.at_least(steps) / result.null.rounds).tolist()
    passed = evidence[selection.edges]
    return {
        "steps": steps.tolist(),
        "counts": counts,
        "bend": _BEND if is_bent else None,
        "cut": float(np.clip(passed.min(), low, high)) if len(passed) else None,
        "axis": "Score" if result.pairs.evidence is None else "Strength of the two genes' dependence",
    }
