"""Heat maps of regulators and of modules against the sample sheet."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from localgrn.analysis.drivers import names_in
from localgrn.core.arrays import Floats, Ints
from localgrn.core.groups import Groups
from localgrn.view.style import GREY, new_figure, plain

DIVERGING = "RdBu_r"
MOST_COLUMNS = 400
MOST_MODULES, MOST_TRAITS = 30, 24
_MOST_GROUPS_NAMED, _LONGEST_NAME = 40, 32


def short_name(text: object) -> str:
    text = str(text)
    return plain(text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…")


def activity_map(
    table: pd.DataFrame, activity: pd.DataFrame, trait: "pd.Series[Any]", most: int, fdr: float
) -> Figure:
    """`table` has the drivers, strongest first, and `trait` holds amounts or text."""
    # Each value's best regulators come in turn, so that one strong group does not fill the map.
    turns = table.groupby([table["value"], table["effect"] > 0]).cumcount()
    tests = pd.DataFrame(table).assign(failed=table["q_value"] > fdr)
    tests = tests.assign(
        turn=turns.where(~tests["failed"], 0), lower=(table["effect"] < 0) & (trait.dtype.kind != "f")
    )
    shown = (
        tests.sort_values(["failed", "lower", "turn"], kind="stable").drop_duplicates("regulator").head(most)
    )
    shown = shown.sort_values(["value", "r"], ascending=[True, False], kind="stable")

    ordered = trait.reset_index(drop=True).dropna().sort_values(kind="stable")
    scores = activity[shown["regulator"]].to_numpy().T[:, ordered.index]
    scores = (scores - scores.mean(axis=1, keepdims=True)) / np.maximum(
        scores.std(axis=1, keepdims=True), 1e-12
    )
    count = len(ordered)
    image = Groups(np.arange(count) * min(count, MOST_COLUMNS) // count).means(scores)

    is_amount = trait.dtype.kind == "f"
    figure = new_figure(
        8.0, max(3.0, 1.6 + 0.19 * len(shown) + 0.8 * (not is_amount and trait.nunique() > 3))
    )
    axes = figure.subplots()
    drawn = _draw(axes, image, 2.5, (0, count, len(shown), 0))
    averaged = f",\nin means of {count / MOST_COLUMNS:.0f} samples" * (count >= 1.5 * MOST_COLUMNS)
    figure.colorbar(drawn, ax=axes, shrink=0.6, label=f"Activity, in standard deviations{averaged}")
    rows = np.arange(len(shown)) + 0.5
    axes.set_yticks(rows, [short_name(name) for name in names_in(shown)], fontsize=8)
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(
        rows, [f"q = {q:.1g}" if q > 1e-99 else "q < 1e-99" for q in shown["q_value"]], fontsize=7
    )
    beside.tick_params(length=0)
    for name, q, row in zip(
        axes.get_yticklabels(), beside.get_yticklabels(), shown.to_dict("records"), strict=True
    ):
        name.set_fontweight("bold" if row["specific_q_value"] <= fdr else "normal")
        for label in (name, q):
            label.set_color(GREY if row["failed"] else "black")
    axes.set_title(
        f"Grey: q > {fdr}. Bold: its targets also move more than random genes do.", fontsize=8, loc="left"
    )
    if is_amount:
        places = np.unique(np.linspace(0, count - 1, 7).astype(int))
        axes.set_xticks(places + 0.5, [f"{amount:.3g}" for amount in ordered.iloc[places]], fontsize=8)
    else:
        _mark_groups(axes, *np.unique(ordered.to_numpy(str), return_counts=True))
    axes.set_xlabel(f"{count:,} samples, by {short_name(trait.name)}")
    return figure


def _draw(axes: Axes, image: Floats, limit: float, extent: tuple[int, int, int, int]) -> Any:
    axes.tick_params(length=0)
    return axes.imshow(
        image, cmap=DIVERGING, vmin=-limit, vmax=limit, extent=extent, aspect="auto", interpolation="nearest"
    )


def _mark_groups(axes: Axes, names: Any, sizes: Ints) -> None:
    ends, named = np.cumsum(sizes), np.sort(np.argsort(-sizes, kind="stable")[:_MOST_GROUPS_NAMED])
    axes.vlines(ends[:-1], *axes.get_ylim(), color="black", linewidth=min(1.0, 10 / len(names)))
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if len(names) > 3 else {}
    )
    axes.set_xticks(
        (ends - sizes / 2)[named], [short_name(name) for name in names[named]], fontsize=8, **slant
    )


def module_trait_map(table: pd.DataFrame, sizes: "pd.Series[int]", fdr: float) -> Figure:
    """Each eigengene's correlation with each trait, for the largest modules and the traits that say most."""
    names = table["column"].where(table["column"] == table["value"], table["column"] + " = " + table["value"])
    table = table.assign(name=names)[table["module"] <= MOST_MODULES]
    shown = table.drop_duplicates("name").head(MOST_TRAITS).sort_values(["column", "value"])["name"]
    r, q = (table.pivot_table(values, "module", "name").reindex(columns=shown) for values in ("r", "q_value"))
    figure = new_figure(max(4.5, 2.8 + 0.42 * len(shown)), max(3.2, 1.9 + 0.24 * len(r)))
    axes = figure.subplots()
    drawn = _draw(axes, r.to_numpy(), 1, (0, len(shown), len(r), 0))
    figure.colorbar(drawn, ax=axes, shrink=0.6, label="Correlation with the eigengene")
    for row, column in np.argwhere(q.to_numpy() <= fdr):
        value = r.to_numpy()[row, column]
        colour = "white" if abs(value) > 0.6 else "black"
        axes.text(column + 0.5, row + 0.5, f"{value:.2f}", ha="center", va="center", fontsize=7, color=colour)
    axes.set_yticks(
        np.arange(len(r)) + 0.5, [f"{module} ({sizes[module]:,})" for module in r.index], fontsize=8
    )
    labels = [short_name(name) for name in shown]
    axes.set_xticks(
        np.arange(len(shown)) + 0.5, labels, fontsize=8, rotation=45, ha="right", rotation_mode="anchor"
    )
    axes.set_ylabel("Module (genes)")
    axes.set_title(f"Numbers: q ≤ {fdr}", fontsize=8, loc="left")
    return figure
