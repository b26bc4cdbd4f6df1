"""The drawing of a model tree."""

from matplotlib.figure import Figure

from localgrn.core.trees import FittedTree, Leaf, Split, label_in
from localgrn.view.palette import COLOURS, GREY
from localgrn.view.style import new_figure, plain

TERMS_SHOWN = 3
_LEVEL_INCHES, _ROW_INCHES, _LEAF_INCHES = 1.35, 0.5, 4.4


def tree_figure(tree: FittedTree, depth: int) -> Figure:
    figure = new_figure()
    axes = figure.subplots()
    levels: list[int] = []

    def draw(node: Split | Leaf, level: int) -> float:
        if isinstance(node, Leaf) or level == depth:
            row, colour = float(len(levels)), COLOURS[0] if isinstance(node, Leaf) else GREY
            levels.append(level)
            box = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": colour}
            axes.text(level, row, plain(_end(tree, node)), fontsize=8, va="center", bbox=box)
            return row
        rows = draw(node.left, level + 1), draw(node.right, level + 1)
        for row, relation in zip(rows, "≤>", strict=True):
            axes.plot([level, level, level + 1], [sum(rows) / 2, row, row], color=GREY, linewidth=1)
            axes.text(level + 0.3, row - 0.06, f"{relation} {node.threshold:.4g}", fontsize=8, va="bottom")
        box = {"boxstyle": "round,pad=0.3", "facecolor": COLOURS[0], "edgecolor": "none"}
        axes.text(
            level,
            sum(rows) / 2,
            plain(label_in(tree, node.gene)),
            fontsize=9,
            color="white",
            ha="center",
            va="center",
            bbox=box,
        )
        return sum(rows) / 2

    draw(tree.root, 0)
    width = max(levels) + 0.4 + _LEAF_INCHES / _LEVEL_INCHES
    figure.set_size_inches(width * _LEVEL_INCHES, 0.6 + _ROW_INCHES * len(levels))
    axes.set(xlim=(-0.4, width - 0.4), ylim=(len(levels) - 0.5, -0.6))
    axes.set_axis_off()
    title = f"Model tree of {label_in(tree, tree.target)} (relative error {tree.relative_error:.1f}%)"
    axes.set_title(plain(title), loc="left", fontsize=11, fontweight="bold")
    return figure


def _end(tree: FittedTree, node: Split | Leaf) -> str:
    if isinstance(node, Split):
        return f"{node.size:,} samples, split further by {label_in(tree, node.gene)}"
    shown = list(node.slopes.items())[:TERMS_SHOWN]
    terms = "".join(f" {'+-'[slope < 0]} {abs(slope):.2g} {label_in(tree, gene)}" for gene, slope in shown)
    more = f" + {len(node.slopes) - len(shown)} more" if len(node.slopes) > len(shown) else ""
    return f"{node.size:,} samples\n{label_in(tree, tree.target)} = {node.intercept:.3g}{terms}{more}"
