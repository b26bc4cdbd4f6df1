"""Two genes' levels against time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.groups import Groups
from localgrn.view.colouring import Colouring
from localgrn.view.style import COLOURS, GREY, plain, tidy

_MOST_COLOURED, _MOST_DRAWN_SINGLY = 12, 3000


class InTime(NamedTuple):
    levels: Floats
    names: Sequence[str]
    courses: Courses
    positions: Ints
    """Each sample's place in the input."""
    holds: Bools | None
    """The samples of the one period in which the edge holds."""


def draw_courses(panels: Sequence[Axes], in_time: InTime, by_column: Colouring | None) -> None:
    """A panel for each gene, and a line for each series. `by_column` follows the input's order."""
    levels, names, courses, positions, holds = in_time
    timed = np.flatnonzero(~np.isnan(courses.times))
    series = np.zeros(len(courses.times), np.int64)
    series[timed] = Groups(courses.series[timed]).codes
    palette = COLOURS[:-1] if series.max() < _MOST_COLOURED else (GREY,)
    colours = np.array(palette)[series % len(palette)]
    if by_column is not None:
        colours = np.array(by_column.colours)[by_column.codes[positions]]
    ends = courses.firsts[courses.follows[courses.firsts]]
    starts, is_crowded = courses.firsts[courses.before[ends]], len(timed) > 3 * len(courses.firsts)
    for axes, row, name in zip(panels, levels, names, strict=True):
        places = np.column_stack([courses.times, courses.by_point.means(row[None])[0, courses.points]])
        segments = list(np.stack([places[starts], places[ends]], axis=1))
        tidy(axes).add_collection(LineCollection(segments, colors=colours[ends], linewidths=1.2, alpha=0.8))
        axes.scatter(
            courses.times[timed],
            row[timed],
            s=float(np.clip(2000 / len(timed), 2, 14)),
            c=colours[timed],
            alpha=0.3 if is_crowded else 0.9,
            linewidths=0,
            rasterized=len(timed) > _MOST_DRAWN_SINGLY,
        )
        axes.set_ylabel(plain(name))
        if holds is not None:
            axes.axvspan(
                *_period(courses.times[timed], holds[timed]), color=GREY, alpha=0.15, linewidth=0, zorder=0
            )
    panels[0].tick_params(labelbottom=False)
    if series.max():
        panels[0].annotate(
            "A line for each series", (1, 1), xycoords="axes fraction", ha="right", va="bottom", size="small"
        )
    shading = " (shaded: where the edge holds)" * (holds is not None)
    panels[-1].set_xlabel(plain(f"{courses.time_title}{shading}"))


def _period(times: Floats, holds: Bools) -> tuple[float, float]:
    """From the last time before it."""
    first, last = times[holds].min(), times[holds].max()
    return float(times[times < first].max(initial=times.min())), float(last)
