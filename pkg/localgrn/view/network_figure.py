"""A network's strongest part, as a figure."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from localgrn.view.layout import HEIGHT, WIDTH, Drawing
from localgrn.view.palette import CHANGE_COLOURS, MODULE_COLOURS, PATTERN_COLOURS, module_colour
from localgrn.view.style import new_figure, plain

_INCHES = 8.0
_POINTS = 72 * _INCHES / WIDTH


def network_figure(drawing: Drawing, directed: bool, title: str) -> Figure:
    figure = new_figure(_INCHES, _INCHES * HEIGHT / WIDTH + 0.6)
    axes, genes, edges = figure.subplots(), drawing.genes, drawing.edges
    places, radii = genes[["x", "y"]].to_numpy(), genes["radius"].to_numpy() * _POINTS
    kind, palette = ("change", CHANGE_COLOURS) if "change" in edges else ("pattern", PATTERN_COLOURS)
    patterns = edges[kind].tolist() if kind in edges else [""] * len(edges)
    for (source, target), pattern, sign in zip(drawing.ends, patterns, edges["sign"], strict=True):
        arrow = FancyArrowPatch(
            places[source],
            places[target],
            arrowstyle="-|>" if directed else "-",
            mutation_scale=7,
            shrinkA=0,
            shrinkB=radii[target],
            linewidth=0.9,
            linestyle="--" if sign < 0 else "-",
            color=palette.get(pattern, PATTERN_COLOURS["global"]),
        )
        axes.add_artist(arrow)
    colours = [module_colour(module) for module in genes["module"]]
    axes.scatter(
        places[:, 0],
        places[:, 1],
        s=(2 * radii) ** 2,
        c=colours,
        edgecolors="#39424C",
        linewidths=[2 if chosen else 0.6 for chosen in genes["chosen"]],
        zorder=2,
    )
    for gene in genes[genes["room"]].to_dict("records"):
        font: dict[str, Any] = {"fontsize": 10, "fontweight": "bold"} if gene["chosen"] else {"fontsize": 7.5}
        axes.text(gene["x"], gene["y"] - gene["radius"] - 3, plain(gene["label"]), ha="center", **font)
    keys = [Line2D([], [], color=colour, label=name) for name, colour in palette.items() if name in patterns]
    keys.append(Line2D([], [], color=PATTERN_COLOURS["global"], linestyle="--", label="negative"))
    names = {colour: f"module {number}" for number, colour in enumerate(MODULE_COLOURS, 1)}
    names[module_colour(0)] = "a smaller module, or none"
    keys += [
        Line2D([], [], color=colour, marker="o", linestyle="", label=name)
        for colour, name in names.items()
        if colour in colours
    ]
    figure.legend(
        handles=keys, loc="outside lower center", ncols=min(len(keys), 5), frameon=False, fontsize=9
    )
    axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
    axes.set_axis_off()
    axes.set_title(plain(title), loc="left", fontsize=11, fontweight="bold")
    return figure
