"""The heat map of each group's most specific regulons."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from localgrn.view.style import new_figure, plain
from localgrn.view.trait_figures import DIVERGING, short_name

_MOST_GROUPS, _MOST_REGULONS = 40, 80


def specificity_map(specific: pd.DataFrame, title: str, each: int) -> Figure:
    values = specific["value"].unique()[:_MOST_GROUPS]
    best = specific[
        specific["value"].isin(values) & (specific["rank"] <= min(each, _MOST_REGULONS // len(values)))
    ]
    table = specific.pivot(index="value", columns="regulator", values="auroc").loc[
        values, best["regulator"].unique()
    ]
    figure = new_figure(max(5.0, 2.6 + 0.22 * table.shape[1]), max(3.0, 1.5 + 0.3 * len(table)))
    axes = figure.subplots()
    drawn = axes.imshow(table.to_numpy(), cmap=DIVERGING, vmin=0, vmax=1, aspect="auto")
    figure.colorbar(drawn, ax=axes, label="AUROC against the rest")
    axes.set_xticks(np.arange(table.shape[1]), map(short_name, table.columns), rotation=90, fontsize=8)
    axes.set_yticks(np.arange(len(table)), map(short_name, table.index), fontsize=9)
    axes.set_title(plain(f"The most specific regulons of each {title}"), fontsize=10, loc="left")
    return figure
