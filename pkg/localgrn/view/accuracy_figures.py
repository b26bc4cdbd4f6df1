"""Figures of accuracy against known edges."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from localgrn.view.palette import COLOURS, GREY
from localgrn.view.style import line_style, new_figure, plain, tidy

MOST_STEPS = 4000


def precision_recall_figure(table: pd.DataFrame, curves: Sequence[pd.DataFrame]) -> Figure:
    """Draw a curve for each row of a comparison's table, as steps whose area is the average precision."""
    figure = new_figure(6.4, 4.6 + 0.2 * len(curves))
    axes = tidy(figure.subplots())
    handles, labels = [], []
    for number, (row, curve) in enumerate(zip(table.to_dict("records"), curves, strict=True)):
        steps = curve[np.diff(curve["known"], prepend=0) > 0]
        steps = steps.iloc[np.unique(np.linspace(0, len(steps) - 1, MOST_STEPS).round().astype(int))]
        style = line_style(number)
        recall, precision = np.append(0, steps["recall"]), steps["precision"].to_numpy()
        handles += axes.step(recall, np.append(precision[0], precision), where="pre", linewidth=1.6, **style)
        labels.append(f"{plain(row['name'])} (AP {row['average_precision']:.3f})")
        axes.plot(
            row["recall"], row["precision"], "o", color=style["color"], markeredgecolor="white", zorder=3
        )
    chance = table["chance"].iloc[0]
    handles.append(axes.axhline(chance, color=GREY, linestyle=":", linewidth=1))
    handles.append(Line2D([], [], marker="o", color=GREY, linestyle=""))
    labels += [f"chance ({chance:.3f})", "reported edges"]
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.01), ylim=(0, 1.02))
    direction = "direction counts" if table["directed"].iloc[0] else "direction does not count"
    axes.set_title(f"{table['n_known'].iloc[0]:,} known edges; {direction}", fontsize=10)
    return figure


def benchmark_figure(table: pd.DataFrame, column: str, label: str, *, chance: str | None = None) -> Figure:
    """Draw a panel for each `kind` of data and a row for each `method`: a dot a network, and their mean.

    Without a `chance` column to mark, the axis is logarithmic, as suits times.
    """
    kinds = table["kind"].unique()
    methods = table.groupby("method")[column].mean().sort_values(ascending=chance is not None).index
    figure = new_figure(1.6 + 2.8 * len(kinds), 1.3 + 0.28 * len(methods))
    panels = figure.subplots(1, len(kinds), sharex=True, sharey=True, squeeze=False)[0]
    for axes, kind in zip(panels, kinds, strict=True):
        runs = table[table["kind"] == kind]
        means = runs.groupby("method")[column].mean().reindex(methods)
        rows = methods.get_indexer(pd.Index(runs["method"]))
        tidy(axes).scatter(runs[column], rows, s=16, color=COLOURS[0], alpha=0.55, linewidths=0)
        axes.scatter(means, range(len(methods)), marker="|", s=170, color=COLOURS[1], linewidths=2.2)
        axes.set_yticks(range(len(methods)), list(methods))
        axes.grid(axis="y", color="#EAEAEA")
        axes.set(title=kind, axisbelow=True, ylim=(-0.6, len(methods) - 0.4))
        if chance is None:
            axes.set_xscale("log")
        else:
            axes.axvline(runs[chance].mean(), color=GREY, linestyle=":", linewidth=1)
    key = "dots: networks; bar: mean" + ("" if chance is None else "; dotted: chance")
    figure.supxlabel(f"{label} ({key})", fontsize=10)
    return figure
