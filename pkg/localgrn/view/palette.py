"""The colours of figures and of the page. Loads no plotting library."""

from collections.abc import Sequence

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
GREY = "#8C8C8C"
RAMP = ("#440154", "#3B528B", "#21918C", "#5EC962", "#E5C700")
PATTERN_COLOURS = {
    "global": "#8A949E",
    "local": COLOURS[0],
    "reversing": COLOURS[1],
    "between": COLOURS[3],
    "unclear": "#D0D5DA",
}
CHANGE_COLOURS = {
    "gained": COLOURS[0],
    "lost": COLOURS[3],
    "reversed": COLOURS[1],
    "stronger": COLOURS[5],
    "weaker": COLOURS[4],
}
MODULE_COLOURS = (COLOURS[5], COLOURS[4], COLOURS[2], COLOURS[3], COLOURS[7], COLOURS[0], COLOURS[1])


def context_colours(signs: Sequence[int]) -> list[str]:
    """A colour for each of an edge's contexts. The last is grey if the edge is absent there alone."""
    colours = [COLOURS[number % len(COLOURS)] for number in range(len(signs))]
    return [*colours[:-1], GREY] if all(signs[:-1]) and not signs[-1] else colours


def module_colour(module: int) -> str:
    return MODULE_COLOURS[module - 1] if 0 < module <= len(MODULE_COLOURS) else "#D5D9DE"
