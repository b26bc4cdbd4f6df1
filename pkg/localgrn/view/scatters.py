"""What the page needs to draw and describe each listed edge. Levels are packed into a byte each."""

from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.vocabulary import heading
from localgrn.core.arrays import Ints
from localgrn.core.result import Result
from localgrn.view.layout import clipped
from localgrn.view.palette import context_colours
from localgrn.view.scales import Scale

MOST_POINTS = 800
SIDE, GAP = 254, 255
LONGEST_NAME, LONGEST_TEXT = 60, 240
CONDITIONS_SHOWN = 3
CONDITIONS_FDR = 0.05


def scatters(result: Result, rows: Ints, sheet: pd.DataFrame | None) -> dict[str, Any]:
    data = result.data
    sources, targets = result.pairs.source[rows], result.pairs.target[rows]
    shown = np.sort(np.random.default_rng(0).permutation(len(data.samples))[:MOST_POINTS])
    genes, ends = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    values = data.values[genes]
    lows, highs = np.nanmin(values, axis=1).tolist(), np.nanmax(values, axis=1).tolist()
    scales = [
        Scale(low - (high - low) / 25, high + (high - low) / 25, SIDE)
        for low, high in zip(lows, highs, strict=True)
    ]
    places = np.array([scale(levels) for scale, levels in zip(scales, values[:, shown], strict=True)])
    places = np.nan_to_num(places, nan=GAP).round().astype(np.uint8)
    edges: list[dict[str, Any]] = [
        {"x": x, "y": y, "members": "", "contexts": []} for x, y in ends.reshape(2, -1).T.tolist()
    ]

    if result.contexts is not None:
        members, contexts = _contexts(result, sources, targets, sheet)
        members = members[:, shown]
        for edge, numbers, found in zip(edges, members, contexts, strict=True):
            x, y = edge["x"], edge["y"]
            colours = context_colours([context["sign"] for context in found])
            for number, (context, colour) in enumerate(zip(found, colours, strict=True)):
                line = _line(context, places[x, numbers == number], scales[x], scales[y])
                edge["contexts"].append(_worded(context) | {"colour": colour, "line": line})
            edge["q"] = min((mark["q_value"] for context in found for mark in context["marks"]), default=1.0)
            if len(found) > 1:
                edge["members"] = (np.maximum(numbers, 0) + ord("0")).astype(np.uint8).tobytes().decode()
    return {
        "side": SIDE,
        "gap": GAP,
        "samples": [clipped(data.samples[sample], LONGEST_NAME) for sample in shown],
        "genes": [
            {
                "name": clipped(data.genes[gene], LONGEST_NAME),
                "ticks": scale.ticks(),
                "levels": b64encode(levels).decode(),
            }
            for gene, scale, levels in zip(genes, scales, places, strict=True)
        ],
        "edges": edges,
    }


def _contexts(
    result: Result, sources: Ints, targets: Ints, sheet: pd.DataFrame | None
) -> tuple[Ints, list[list[dict[str, Any]]]]:
    from localgrn.analysis.contexts.annotations import columns_of
    from localgrn.analysis.contexts.conditions import conditions_of_contexts
    from localgrn.analysis.contexts.grouping import contexts_of

    fit = contexts_of(result.data, result.splits, sources, targets)
    contexts: list[list[dict[str, Any]]] = [
        [row | {"marks": []} for row in fit.rows(edge)] for edge in range(len(sources))
    ]
    if sheet is not None:
        conditions = conditions_of_contexts(fit, columns_of(sheet), CONDITIONS_FDR)
        for mark in conditions.groupby(["edge", "context"]).head(CONDITIONS_SHOWN).to_dict("records"):
            contexts[mark["edge"]][mark["context"] - 1]["marks"].append(mark)
    return fit.members, contexts


def _line(context: dict[str, Any], places: Ints, x: Scale, y: Scale) -> list[float] | None:
    if not context["sign"] or not len(places):
        return None
    slope = context["slope"] * (x.high - x.low) / (y.high - y.low)
    across, up = x(context["source_centre"]), y(context["target_centre"])
    ends = int(places.min()), int(places.max())
    return [round(place, 1) for end in ends for place in (end, up + slope * (end - across))]


def _worded(context: dict[str, Any]) -> dict[str, Any]:
    return {
        "title": clipped(heading(context["sign"], context["rule"]), LONGEST_TEXT),
        "numbers": f"{context['size']:,} samples, slope {context['slope']:.2g}, r {context['pearson_r']:.2f}",
        "marks": [
            [
                f"{clipped(mark['column'], LONGEST_NAME)}: {clipped(mark['value'], LONGEST_NAME)}",
                f"{mark['share_inside']:.0%} against {mark['share_outside']:.0%}, q {mark['q_value']:.1g}",
            ]
            for mark in context["marks"]
        ],
    }
