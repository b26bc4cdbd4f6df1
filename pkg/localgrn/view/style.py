"""The look of every figure, and saving one. Figures are made without pyplot, so no global state changes."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.core.settings import FIGURE_FORMATS
from localgrn.io.export.text import write_table
from localgrn.io.files import whole_file, write_files
from localgrn.view.fonts import add_fallback_fonts, warn_of, without_glyph_warnings
from localgrn.view.palette import COLOURS as COLOURS
from localgrn.view.palette import GREY as GREY

MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "<")
DASHES = ("-", "--", ":", "-.")
SEQUENTIAL = "viridis"
DOTS_PER_INCH = 150
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class NotebookFigure(Figure):
    """A figure that Jupyter shows even though pyplot was never loaded, and whose texts get fonts that have them."""

    def draw(self, renderer: Any) -> None:
        add_fallback_fonts(self)
        with without_glyph_warnings():
            super().draw(renderer)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        if missing := add_fallback_fonts(self):
            warn_of(missing)
        with without_glyph_warnings():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png", dpi=100)
        return image.getvalue()


def new_figure(width: float = 6.0, height: float = 4.2) -> Figure:
    return NotebookFigure(figsize=(width, height), layout="constrained", facecolor="white")


def notice(text: str) -> Figure:
    """Stands in for a figure that has nothing to show, where a pipeline expects a file."""
    figure = new_figure(6.0, 1.0)
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def tidy(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9, color=GREY)
    return axes


def line_style(number: int) -> dict[str, Any]:
    """Colour and dashes of a figure's line; the pale yellow is left out."""
    strong = len(COLOURS) - 1
    return {"color": COLOURS[number % strong], "linestyle": DASHES[number // strong % len(DASHES)]}


def plain(text: object) -> str:
    """Keep a user's text from being read as a formula, and its control characters from breaking an SVG."""
    return _UNPRINTABLE.sub("\ufffd", str(text)).replace("$", r"\$")


def figure_format_of(path: PathLike, format: str | None = None) -> str:
    format = (format or Path(path).suffix.removeprefix(".")).lower()
    if format not in FIGURE_FORMATS:
        raise InputError(f"Cannot tell which kind of figure {path} should be. End it in .png, .svg or .pdf.")
    return format


def save_figure(figure: Figure, path: PathLike, format: str | None = None) -> None:
    """Write a PNG, SVG or PDF, by default as the file's ending says. The same figure gives the same bytes."""
    format = figure_format_of(path, format)
    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[format]
    editable_text = matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "0"})
    with editable_text, whole_file(path) as scratch:
        figure.savefig(scratch, format=format, dpi=DOTS_PER_INCH, metadata=undated)


def save_with_figure(
    folder: PathLike,
    tables: Mapping[str, pd.DataFrame],
    figure: str,
    draw: Callable[[], Figure],
    force: bool,
    more_figures: Mapping[str, Callable[[], Figure]] | None = None,
) -> None:
    """Write tables and figures, each under its file name."""
    writers = {name: partial(write_table, table) for name, table in tables.items()}
    format = figure_format_of(Path(folder, figure))

    def write_figure(draw: Callable[[], Figure], path: Path) -> None:
        save_figure(draw(), path, format)

    figures = {
        name: partial(write_figure, each) for name, each in {figure: draw, **(more_figures or {})}.items()
    }
    write_files(folder, {**figures, **writers}, force)
