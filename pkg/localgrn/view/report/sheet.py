"""The samples and their sheet, as the page holds them."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import columns_of
from localgrn.core.groups import is_categorical
from localgrn.io.tables.names import as_id
from localgrn.view.colouring import colouring
from localgrn.view.report.contents import Contents

MOST_COLUMNS = 200
_FEW_GROUPS = 25


def held_columns(sheet: pd.DataFrame) -> list[str]:
    """The page may be passed on, so it leaves out the columns that could name a person."""
    useful = {column.title for column in columns_of(sheet)}
    return [str(title) for title in sheet if title in useful or not _identifies(sheet[title])][:MOST_COLUMNS]


def packed_samples(contents: Contents) -> dict[str, Any]:
    data, order = contents.data, contents.order
    sheet = pd.DataFrame() if contents.sheet is None else contents.sheet.iloc[order]
    ids = [data.samples[sample] for sample in order]
    naming = _naming_column(ids, data.shape_read[1], sheet)
    titles = held_columns(sheet)
    packed: dict[str, Any] = {
        "names": ids if naming is None else list(map(as_id, sheet[naming])),
        "numbers": None if naming is None else ids,
        "columns": [_column(sheet[title]) for title in titles],
        "withheld": [str(title) for title in sheet if title not in (*titles, naming)],
        "preferred": _preferred(contents, sheet[titles]),
        "leftOut": list(data.left_out.items()),
        "time": None,
    }
    if (courses := data.courses) is not None and courses.time_title is not None:
        packed["time"] = {
            "title": courses.time_title,
            "times": _listed(pd.Series(courses.times[order])),
            **{name: getattr(courses, name)[order].tolist() for name in ("series", "points", "before")},
        }
    return packed


def _naming_column(ids: list[str], n_read: int, sheet: pd.DataFrame) -> str | None:
    """Samples with no ids are numbered, and then the sheet's first column may name them."""
    if sheet.empty or not all(name.isdigit() and int(name) <= n_read for name in ids):
        return None
    cells = sheet.iloc[:, 0]
    return str(cells.name) if cells.dtype.kind != "f" and cells.nunique() == len(cells) else None


def _identifies(cells: "pd.Series[Any]") -> bool:
    """Of a column in which no three samples share a label."""
    return cells.nunique() * 2 >= max(cells.count(), 3) and not (
        cells.dtype.kind == "f" and (cells % 1 > 0).any()
    )


def _listed(cells: "pd.Series[Any]") -> list[Any]:
    return [value if np.isfinite(value) else None for value in cells.tolist()]


def _column(cells: "pd.Series[Any]") -> dict[str, Any]:
    codes, names, colours = colouring(cells)
    numeric = cells.dtype.kind == "f"
    return {
        "title": str(cells.name),
        "isAmount": not is_categorical(cells),
        "values": _listed(cells) if numeric else [None if pd.isna(cell) else as_id(cell) for cell in cells],
        "codes": codes.tolist(),
        "names": names,
        "colours": colours,
    }


def _preferred(contents: Contents, sheet: pd.DataFrame) -> str | None:
    """The column that charts start with: the one that was compared, or the first with a few groups."""
    compared = str(contents.result.parameters.get("by", "")).removesuffix(":groups").removesuffix(":slope")
    varied = [str(title) for title in sheet if sheet[title].nunique() > 1]
    grouped = [title for title in varied if is_categorical(sheet[title])]
    few = [title for title in grouped if sheet[title].nunique() <= _FEW_GROUPS]
    broad = [title for title in few if sheet[title].value_counts().iloc[0] <= 0.8 * len(sheet)]
    return next(iter([compared] * (compared in varied) + broad + few + grouped + varied), None)
