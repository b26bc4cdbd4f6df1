"""The scatter of two genes by context."""

from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from localgrn.analysis.contexts.vocabulary import heading
from localgrn.core.arrays import Floats, Ints
from localgrn.view.palette import context_colours
from localgrn.view.style import MARKERS, new_figure, plain, tidy

BINS = 36
MOST_DRAWN_SINGLY = 3000


def pair_figure(
    values: pd.DataFrame,
    membership: "pd.Series[int]",
    contexts: pd.DataFrame,
    conditions: pd.DataFrame,
    components: Floats,
    context_of: Ints,
    title: str,
) -> Figure:
    figure = new_figure(6.4, 5.6 + 0.35 * len(contexts))
    grid = figure.add_gridspec(2, 2, width_ratios=(7, 1), height_ratios=(1, 7), wspace=0, hspace=0)
    axes = tidy(figure.add_subplot(grid[1, 0]))
    top, side = figure.add_subplot(grid[0, 0], sharex=axes), figure.add_subplot(grid[1, 1], sharey=axes)
    shared = values[membership.to_numpy() > 0].to_numpy()
    bins_x, bins_y = (np.histogram_bin_edges(column, BINS) for column in shared.T)
    colours = context_colours(contexts["sign"].tolist())

    for row, colour, marker in zip(contexts.to_dict("records"), colours, MARKERS, strict=False):
        x, y = values[membership.to_numpy() == row["context"]].to_numpy().T
        label = f"{row['context']}. {heading(row['sign'], row['rule'])} ({row['size']:,} samples)"
        for mark in conditions[conditions["context"] == row["context"]].head(1).to_dict("records"):
            name = shorten(f"{mark['column']}: {mark['value']}", 55, placeholder="...")
            label += (
                f"\n{name} in {mark['share_inside']:.0%}, against {mark['share_outside']:.0%} of the others"
            )
        axes.scatter(
            x,
            y,
            s=float(np.clip(6000 / len(shared), 3, 24)),
            c=colour,
            marker=marker,
            alpha=0.7,
            linewidths=0,
            label=plain(label),
            rasterized=len(shared) > MOST_DRAWN_SINGLY,
            zorder=2 + abs(row["sign"]),
        )
        if row["sign"]:
            ends = np.array([x.min(), x.max()])
            fit = row["target_centre"] + row["slope"] * (ends - row["source_centre"])
            axes.plot(ends, fit, color=colour, linewidth=1.8, zorder=4)
        top.hist(x, bins_x.tolist(), color=colour, alpha=0.55, histtype="stepfilled")
        side.hist(
            y, bins_y.tolist(), color=colour, alpha=0.55, histtype="stepfilled", orientation="horizontal"
        )

    for component, context in zip(components, context_of, strict=True):
        if context < len(colours):
            _contours(axes, component, colours[context])
    for limit, bins in ((axes.set_xlim, bins_x), (axes.set_ylim, bins_y)):
        margin = 0.05 * (bins[-1] - bins[0])
        limit(bins[0] - margin, bins[-1] + margin)
    axes.set(xlabel=plain(values.columns[0]), ylabel=plain(values.columns[1]))
    top.set_axis_off()
    side.set_axis_off()
    top.set_title(plain(title), loc="left", fontsize=11, fontweight="bold")
    figure.legend(loc="outside lower left", frameon=False, fontsize=9, markerscale=1.5)
    return figure


def _contours(axes: Axes, component: Floats, colour: str) -> None:
    """Outline one and two standard deviations."""
    _, x, y, xx, xy, yy = component
    variances, directions = np.linalg.eigh([[xx, xy], [xy, yy]])
    angle = np.degrees(np.arctan2(directions[1, 1], directions[0, 1]))
    short, long = 2 * np.sqrt(np.maximum(variances, 0))
    for reach in (1, 2):
        axes.add_patch(
            Ellipse(
                (x, y),
                reach * long,
                reach * short,
                angle=angle,
                fill=False,
                edgecolor=colour,
                linewidth=0.7,
                alpha=0.7 / reach,
            )
        )
