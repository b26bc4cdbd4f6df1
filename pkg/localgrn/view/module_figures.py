"""The heat map of a network's scores, with genes grouped by module."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from localgrn.core.arrays import Floats, Ints
from localgrn.view.style import SEQUENTIAL, new_figure, plain

MOST_CELLS = 600
MOST_NAMES = 80
SMALLEST_OUTLINED = 0.025  # as a share of the genes


def heat_map(
    genes: Sequence[str], ends: Ints, strengths: Floats, modules: Ints, tree: Floats | None
) -> Figure:
    """Draw pairs (`ends`) of strength 0 to 1. Past `MOST_CELLS` genes, a cell shows its strongest pair."""
    n = len(genes)
    figure = new_figure(7.6, 6.8 if tree is None else 7.8)
    if tree is None:
        axes = figure.subplots()
        order = np.lexsort((modules, modules == 0))
    else:
        from scipy.cluster.hierarchy import leaves_list

        top, axes = figure.subplots(2, height_ratios=(1, 6), sharex=True)
        order = leaves_list(tree)
        _dendrogram(top, tree, np.argsort(order))

    side = min(n, MOST_CELLS)
    cells = np.argsort(order)[ends] * side // n
    image = np.zeros((side, side))
    np.maximum.at(image, (cells[:, 0], cells[:, 1]), strengths)
    drawn = axes.imshow(
        np.maximum(image, image.T),
        cmap=SEQUENTIAL,
        vmin=0,
        vmax=np.quantile(image[image > 0], 0.99),
        extent=(0, n, n, 0),
        aspect="auto",
        interpolation="nearest",
    )
    bar = figure.colorbar(drawn, ax=axes, shrink=0.5, label="Score, by the logarithm of its rank")
    bar.set_ticks(list(drawn.get_clim()), labels=["none", "strong"])

    numbers, starts, sizes = np.unique(modules[order], return_index=True, return_counts=True)
    large = (numbers > 0) & (sizes >= SMALLEST_OUTLINED * n)
    for start, size in zip(starts[large], sizes[large], strict=True):
        axes.add_patch(Rectangle((start, start), size, size, fill=False, edgecolor="white", linewidth=0.8))
    axes.set_xticks(starts[large] + sizes[large] / 2, [str(number) for number in numbers[large]], fontsize=7)
    axes.set_xlabel("Module")
    if n <= MOST_NAMES:
        axes.set_yticks(np.arange(n) + 0.5, [plain(genes[i]) for i in order], fontsize=min(9, 400 / n))
    else:
        axes.set(yticks=[], ylabel=f"{n:,} genes")
    return figure


def _dendrogram(axes: Axes, tree: Floats, places: Ints) -> None:
    """SciPy's own drawing recurses, and fails on the deep trees that hubs give."""
    # Most merges lie just under the greatest distance, so heights are drawn by rank.
    ranks = np.searchsorted(tree[:, 2], tree[:, 2]) + 1
    x, y = list(places + 0.5), [0.0] * len(places)
    brackets = []
    for (left, right), height in zip(tree[:, :2].astype(int), ranks, strict=True):
        brackets.append([(x[left], y[left]), (x[left], height), (x[right], height), (x[right], y[right])])
        x.append((x[left] + x[right]) / 2)
        y.append(height)
    axes.add_collection(
        LineCollection(brackets, colors="#333333", linewidths=0.8 if len(places) < 200 else 0.3)
    )
    axes.set_ylim(0, 1.03 * ranks.max())
    axes.set_axis_off()
