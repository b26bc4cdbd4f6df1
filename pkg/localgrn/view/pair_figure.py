"""The scatter of two genes by context."""

from itertools import cycle
from textwrap import fill, shorten
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from localgrn.analysis.contexts.measures import heading
from localgrn.view.colouring import colouring
from localgrn.view.course_figure import InTime, draw_courses
from localgrn.view.palette import context_colours
from localgrn.view.style import DASHES, MARKERS, new_figure, plain, tidy

BINS = 36
MOST_DRAWN_SINGLY = 3000
_INK = "#39424C"


def pair_figure(
    values: pd.DataFrame,
    membership: "pd.Series[int]",
    contexts: pd.DataFrame,
    conditions: pd.DataFrame,
    cells: "pd.Series[Any] | None",
    title: str,
    in_time: InTime | None = None,
) -> Figure:
    """With `cells`, a column of the sample sheet, colours show that column and shapes the contexts."""
    figure = new_figure(6.4 if in_time is None else 11.5, 5.6 + 0.3 * len(contexts))
    halves = None if in_time is None else figure.add_gridspec(1, 2, wspace=0.06)
    divide: Any = figure.add_gridspec if halves is None else halves[1].subgridspec
    grid = divide(2, 2, width_ratios=(7, 1), height_ratios=(1, 7), wspace=0, hspace=0)
    axes = tidy(figure.add_subplot(grid[1, 0]))
    top, side = figure.add_subplot(grid[0, 0], sharex=axes), figure.add_subplot(grid[1, 1], sharey=axes)
    shared = values[membership.to_numpy() > 0].to_numpy()
    bins_x, bins_y = (np.histogram_bin_edges(column, BINS) for column in shared.T)
    colours, by_column = (
        context_colours(contexts["sign"].tolist()),
        None if cells is None else colouring(cells),
    )
    keys = []
    for row, colour, marker, dashes in zip(
        contexts.to_dict("records"), colours, cycle(MARKERS), cycle(DASHES)
    ):
        inside = membership.to_numpy() == row["context"]
        x, y = values[inside].to_numpy().T
        ink, dashes = (colour, "-") if by_column is None else (_INK, dashes)
        axes.scatter(
            x,
            y,
            s=float(np.clip(6000 / len(shared), 3, 24)),
            c=colour if by_column is None else np.array(by_column.colours)[by_column.codes[inside]],
            marker=marker,
            alpha=0.7,
            linewidths=0,
            rasterized=len(shared) > MOST_DRAWN_SINGLY,
            zorder=2 + abs(row["sign"]),
        )
        if row["sign"]:
            ends = np.array([x.min(), x.max()])
            fit = row["target_centre"] + row["slope"] * (ends - row["source_centre"])
            axes.plot(ends, fit, color=ink, linewidth=1.8, linestyle=dashes, zorder=4)
        label = plain(_label(row, conditions))
        drawn: Any = dashes if row["sign"] else ""
        keys.append(Line2D([], [], color=ink, marker=marker, linestyle=drawn, label=label))
        top.hist(x, bins_x.tolist(), color=ink, alpha=0.5, histtype="stepfilled")
        side.hist(y, bins_y.tolist(), color=ink, alpha=0.5, histtype="stepfilled", orientation="horizontal")

    if cells is not None and by_column is not None:
        _key_of_colours(axes, str(cells.name), by_column.names, by_column.colours)
    for limit, bins in ((axes.set_xlim, bins_x), (axes.set_ylim, bins_y)):
        margin = 0.05 * (bins[-1] - bins[0])
        limit(bins[0] - margin, bins[-1] + margin)
    axes.set(xlabel=plain(values.columns[0]), ylabel=plain(values.columns[1]))
    top.set_axis_off()
    side.set_axis_off()
    titled = top
    if in_time is not None and halves is not None:
        panels: Any = halves[0].subgridspec(2, 1).subplots(sharex=True)
        draw_courses(panels, in_time, by_column)
        titled = panels[0]
    titled.set_title(
        plain("\n".join(fill(part, 62) for part in title.split("\n"))),
        loc="left",
        fontsize=11,
        fontweight="bold",
    )
    figure.legend(handles=keys, loc="outside lower left", frameon=False, fontsize=9)
    return figure


def _label(row: dict[Any, Any], conditions: pd.DataFrame) -> str:
    words = f"{row['context']}. {heading(row['sign'], row['rule'])}"
    words += f" ({row['size']:,} samples, r = {row['pearson_r']:.2f})"
    lines = [fill(words, 85)]
    marks = conditions[conditions["context"] == row["context"]].head(1).to_dict("records")
    for mark in marks:
        if f" {mark['column']} " not in row["rule"]:
            name = shorten(f"{mark['column']}: {mark['value']}", 50, placeholder="...")
            lines.append(
                f"{name} in {mark['share_inside']:.0%}, against {mark['share_outside']:.0%} of the others"
            )
    return "\n".join(lines)


def _key_of_colours(axes: Axes, title: str, names: list[str], colours: list[str]) -> None:
    keys = [
        Line2D(
            [], [], color=colour, marker="o", linestyle="", label=plain(shorten(name, 30, placeholder="..."))
        )
        for name, colour in zip(names, colours, strict=True)
    ]
    axes.legend(handles=keys, title=plain(title), fontsize=8, title_fontsize=9, framealpha=0.8)
