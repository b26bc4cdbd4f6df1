"""What the page needs to draw and describe each listed edge. Levels are packed into a byte each."""

from base64 import b64encode
from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.accounts import Account, Accounts
from localgrn.analysis.contexts.annotations import Column, columns_of
from localgrn.analysis.contexts.marks import marks_of
from localgrn.analysis.contexts.measures import heading
from localgrn.core.arrays import Ints
from localgrn.view.colouring import colouring
from localgrn.view.edge_table import axis_label
from localgrn.view.layout import clipped
from localgrn.view.palette import context_colours
from localgrn.view.scales import Scale

MOST_POINTS, MOST_COLUMNS = 800, 100
SIDE, GAP = 254, 255
LONGEST_NAME, LONGEST_TEXT = 60, 240
CONDITIONS_SHOWN = 3
CONDITIONS_FDR = 0.05


def scatters(accounts: Accounts, rows: Ints, sheet: pd.DataFrame | None) -> dict[str, Any]:
    result = accounts.result
    data = result.data
    sources, targets = result.ends(rows)
    shown = np.sort(np.random.default_rng(0).permutation(len(data.samples))[:MOST_POINTS])
    genes, ends = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    values = accounts.tested.rows(genes)
    lows, highs = np.nanmin(values, axis=1).tolist(), np.nanmax(values, axis=1).tolist()
    scales = [
        Scale(low - (high - low) / 25, high + (high - low) / 25, SIDE)
        for low, high in zip(lows, highs, strict=True)
    ]
    places = np.array([scale(levels) for scale, levels in zip(scales, values[:, shown], strict=True)])
    places = np.nan_to_num(places, nan=GAP).round().astype(np.uint8)
    edges: list[dict[str, Any]] = [
        {"x": x, "y": y, "members": "", "claim": "", "contexts": []}
        for x, y in ends.reshape(2, -1).T.tolist()
    ]

    if result.contexts is not None or result.method.compares:
        listed = accounts.of_rows(rows)
        for edge, account, found in zip(edges, listed, _marked(listed, sheet), strict=True):
            x, y, numbers = edge["x"], edge["y"], account.contexts.members[shown]
            colours = context_colours([context["sign"] for context in found])
            for number, (context, colour) in enumerate(zip(found, colours, strict=True)):
                line = _line(context, places[x, numbers == number], scales[x], scales[y])
                edge["contexts"].append(_worded(context) | {"colour": colour, "line": line})
            edge["claim"] = clipped(_claim(account), LONGEST_TEXT)
            if len(found) > 1:
                edge["members"] = _as_text(numbers)
    return {
        "side": SIDE,
        "gap": GAP,
        "samples": [clipped(data.samples[sample], LONGEST_NAME) for sample in shown],
        "genes": [
            {
                "name": clipped(data.labels[gene % len(data.genes)], LONGEST_NAME),
                "id": clipped(data.genes[gene % len(data.genes)], LONGEST_NAME),
                "ticks": scale.ticks(),
                "levels": b64encode(levels).decode(),
            }
            | ({"axis": clipped(axis_label(data, gene), LONGEST_TEXT)} if data.courses else {})
            for gene, scale, levels in zip(genes, scales, places, strict=True)
        ],
        "edges": edges,
        "columns": []
        if sheet is None
        else [_column(sheet, each, shown) for each in columns_of(sheet)[:MOST_COLUMNS]],
    }


def _as_text(codes: Ints) -> str:
    """A character for each code, from "0" on. -1 is the one before it."""
    return (codes + ord("0")).astype(np.uint8).tobytes().decode()


def _column(sheet: pd.DataFrame, column: Column, shown: Ints) -> dict[str, Any]:
    """The page may be passed on, so it holds no label that could name one person."""
    cells = sheet[column.title]
    if not column.numeric:
        cells = cells.where(cells.isin(column.values) | cells.isna(), "other")
    codes, names, colours = colouring(cells)
    names = [clipped(name, LONGEST_NAME) for name in names]
    return {
        "title": clipped(str(cells.name), LONGEST_NAME),
        "codes": _as_text(codes[shown]),
        "names": names,
        "colours": colours,
    }


def _claim(account: Account) -> str:
    tested = f" (q {account.q_value:.1g})" * (account.pattern not in ("global", "between", "unclear"))
    return f"{account.pattern.capitalize()}{tested}: {account.context}."


def _marked(accounts: list[Account], sheet: pd.DataFrame | None) -> list[list[dict[str, Any]]]:
    """Each account's contexts, with the conditions that mark them, beyond the column that they are named by."""
    contexts: list[list[dict[str, Any]]] = [
        [row | {"marks": []} for row in account.contexts.rows] for account in accounts
    ]
    if sheet is not None:
        marks = marks_of(
            np.array([account.contexts.members for account in accounts]), columns_of(sheet), CONDITIONS_FDR
        )
        for mark in marks.groupby(["edge", "context"]).head(CONDITIONS_SHOWN).to_dict("records"):
            context = contexts[mark["edge"]][mark["context"] - 1]
            if f" {mark['column']} " not in context["rule"]:
                context["marks"].append(mark)
    return contexts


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
