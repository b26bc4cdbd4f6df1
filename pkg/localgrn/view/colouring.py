"""Colours for a column of the sample sheet, the same in a figure and in the report."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Ints
from localgrn.core.groups import is_categorical
from localgrn.io.tables.names import as_id
from localgrn.view.palette import COLOURS, GREY, RAMP


class Colouring(NamedTuple):
    codes: Ints
    """Each sample's place in the other two."""
    names: list[str]
    colours: list[str]


def colouring(cells: "pd.Series[Any]") -> Colouring:
    """Amounts are cut into ranges of about equal size. Rare labels share grey with the blanks."""
    cells = cells.replace([np.inf, -np.inf], np.nan)
    if is_categorical(cells) or cells.nunique() <= len(RAMP):
        commonest = cells.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        values = commonest.index[: len(COLOURS)].sort_values()
        codes, names, colours = values.get_indexer(pd.Index(cells)), list(map(as_id, values)), list(COLOURS)
    else:
        bins = pd.qcut(cells.rank(), len(RAMP), labels=False, duplicates="drop").rank(method="dense")
        ranges = cells.groupby(bins).agg(["min", "max"]).to_numpy()
        names = [f"{low:.4g}" if low == high else f"{low:.4g} to {high:.4g}" for low, high in ranges]
        codes, colours = bins.fillna(0).to_numpy().astype(np.int64) - 1, list(RAMP)
    rest = ["other" if (cells.notna() & (codes < 0)).any() else "no value"] * bool((codes < 0).any())
    return Colouring(
        np.where(codes < 0, len(names), codes), names + rest, colours[: len(names)] + [GREY] * len(rest)
    )
