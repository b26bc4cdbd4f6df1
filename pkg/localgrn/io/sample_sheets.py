"""Sample sheets, and matching their rows to a matrix's samples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.core.groups import Groups, shared_rows
from localgrn.io.files import is_path
from localgrn.io.tables import names
from localgrn.io.tables.cells import TEXT_GAPS, BadCell, NumberReader, is_number
from localgrn.io.tables.frames import as_pandas
from localgrn.io.tables.measures import measure_rank
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.small_tables import ALWAYS_HEADED, as_frame, read_small_table


class Sheet:
    """A sheet before its id column is known. A frame's index becomes the first column."""

    def __init__(self, source: Any) -> None:
        source = as_pandas(source)
        self.from_text = is_path(source)
        self.separator = "\t"
        if self.from_text:
            rows = read_small_table(source, replace(ALWAYS_HEADED, is_title=_heads), limits.MOST_IDS)
            self.name, self.separator, self.table = rows.name, rows.separator, as_frame(rows)
        elif isinstance(source, pd.DataFrame | pd.Series | dict):
            try:
                self.name, frame = "The sample sheet", pd.DataFrame(source)
            except ValueError as error:
                raise InputError(
                    "A sample sheet in a dict needs columns of one length, as in {'batch': {'s1': 'a', 's2': 'b'}}."
                ) from error
            titles = [names.as_id(title) for title in frame.columns]
            self.table = frame.set_axis(names.made_unique(["", *titles])[1:], axis=1).reset_index(drop=True)
            self.table.insert(0, "", pd.Series([names.as_id(label) for label in frame.index], dtype=object))
        else:
            raise InputError(f"A sample sheet is a path or a DataFrame, not {type(source).__name__}.")
        if self.table.empty:
            raise InputError(f"{self.name} has no rows. Give a header, then one row for each sample.")

    def ids(self, title: str) -> list[str]:
        return as_cells(self.table[title])

    def id_titles(self) -> list[str]:
        """The columns that are named or placed as sample ids would be, the likeliest first."""
        titles = list(self.table.columns)
        named = [title for title in titles if _heads(title) and not names.is_sample_trait(title)]
        placed = not titles[0] or not (
            names.is_sample_trait(titles[0]) or all(map(is_number, self.ids(titles[0])))
        )
        if not titles[0] and not names.is_numbering(self.ids("")):
            return ["", *named]
        return [*named, *titles[:placed]]

    def likely_ids(self) -> set[str]:
        return {name for title in self.id_titles() for name in self.ids(title) if name}

    def listed(self, titles: Sequence[str]) -> list[int]:
        """The places of the titles that are its samples. None are if it has spare rows, which may be misspelt ones."""
        if names.is_shuffled_numbering(titles):
            return []
        for forms in (list, _simplified, _without_shared_words):
            for title in dict.fromkeys([*self.id_titles(), *self.table.columns]):
                ids = (list if forms is list else _simplified)([name for name in self.ids(title) if name])
                if (
                    ids
                    and not names.repeated(ids)
                    and set(ids) <= set(own := forms(titles))
                    and title not in titles
                ):
                    wanted = set(ids)
                    found = [j for j, name in enumerate(own) if name in wanted]
                    return found if len(found) == len(ids) else []
        return []

    def rows(self, positions: Sequence[int], without: str | None, index: Sequence[str]) -> pd.DataFrame:
        kept = [title for title in self.table.columns if title and title != without]
        chosen = typed_columns(self.table[kept].iloc[list(positions)], self.from_text, self.separator)
        return chosen.set_axis(pd.Index(list(index)))


def _heads(title: str) -> bool:
    return names.heads_samples(title) or (names.heads_ids(title) and not names.heads_genes(title))


def read_sample_sheet(source: Any) -> pd.DataFrame:
    """Read a frame indexed by sample id. Columns hold floats or text, with NaN for gaps.

    A sheet that has no column of ids is numbered from 1.
    """
    sheet = Sheet(source)
    for title in sheet.id_titles():
        rows = {i: name for i, name in enumerate(sheet.ids(title)) if name}
        twice = names.repeated(list(rows.values()))
        if rows and not twice:
            return sheet.rows(list(rows), title, list(rows.values()))
    return sheet.rows(range(len(sheet.table)), None, names.numbered(len(sheet.table)))


def align_sheet(source: Any, sample_ids: Sequence[str]) -> pd.DataFrame:
    """Give the sheet's rows in the order of `sample_ids`, and indexed by them.

    The ids may also be those of averaged replicates: then each gets what its rows have in common.
    """
    return match_sheet(source, [names.as_id(name) for name in sample_ids], averaged=True)[0]


def match_sheet(source: Any, samples: list[str], averaged: bool = False) -> tuple[pd.DataFrame, list[str]]:
    """Align as `align_sheet` does, with notes on any match that was not plain."""
    sheet = Sheet(source)
    numbered = names.is_shuffled_numbering(samples)
    if averaged and len(sheet.table) > len(samples) and (shared := _by_group(sheet, samples)) is not None:
        return shared, []
    # Any column of counts might match numbered samples by chance.
    titles = list(dict.fromkeys([*sheet.id_titles(), *([] if numbered else sheet.table.columns)]))
    columns = {title: sheet.ids(title) for title in titles}
    if numbered and names.is_numbering(columns.get("", [])):
        del columns[""]
    for simplify in (list, _simplified, _without_shared_words):
        wanted = simplify(samples)
        for title, ids in columns.items():
            ids = list(ids) if simplify is list else _simplified(ids)
            if names.made_unique(ids) == wanted:
                ids = wanted
            if set(wanted) <= set(ids) and not names.repeated(wanted):
                if twice := sorted(set(wanted).intersection(names.repeated(ids))):
                    raise InputError(
                        f"{sheet.name} has several rows for {some(twice)}. Keep one for each sample."
                    )
                row = {name: i for i, name in enumerate(ids)}
                positions = [row[name] for name in wanted]
                notes = (
                    [] if simplify is list else [_loose_note(samples, [columns[title][i] for i in positions])]
                )
                return sheet.rows(positions, title, samples), notes

    if numbered and len(samples) == len(sheet.table):
        first = min(map(int, samples))
        note = "The samples have no ids, so the sample sheet's rows are matched to them in order."
        return sheet.rows([int(name) - first for name in samples], None, samples), [note]
    if numbered:
        raise InputError(
            f"The {len(samples):,} samples have no ids, so {sheet.name} needs one row for each, in the same "
            f"order, below a header. It has {len(sheet.table):,}."
        )
    title = max(columns, key=lambda title: len(set(samples).intersection(columns[title])))
    listed = set(columns[title])
    absent = [name for name in samples if name not in listed]
    cure = (
        "Add a header line." if absent == [title] else "Give each sample a row, with its id as in the matrix."
    )
    raise InputError(
        f"{sheet.name} lacks {len(absent):,} of the {len(samples):,} samples: {some(absent)}. "
        f"Its own ids start {some(columns[title], 3)}. {cure}"
    )


def _by_group(sheet: Sheet, samples: list[str]) -> pd.DataFrame | None:
    own = sheet.id_titles()[:1]
    if any(
        set(samples) <= set(sheet.ids(title)) and not names.is_numbering(sheet.ids(title)) for title in own
    ):
        return None
    for title in sheet.table.columns:
        ids = sheet.ids(title)
        if set(ids) == set(samples):
            rows = shared_rows(sheet.rows(range(len(ids)), None, ids), Groups(ids))
            return rows.loc[samples]
    return None


def _simplified(samples: Sequence[str]) -> list[str]:
    """Undo what aligners and R do to a sample's name: folders, endings, an X, points for punctuation."""
    bare = (re.sub(r"^X(?=\d)", "", names.without_file_endings(name).rpartition("/")[2]) for name in samples)
    return [re.sub(r"[\W_]", ".", name.lower()) for name in bare]


def _without_shared_words(samples: Sequence[str]) -> list[str]:
    """Also drop a measure that every name starts or ends with, as in "LFQ intensity s1" and "s1_FPKM"."""
    words = [name.split(".") for name in _simplified(samples)]
    first, last = (_shared_measure([each[::step] for each in words]) for step in (1, -1))
    return [".".join(each[first : len(each) - last]) for each in words]


def _shared_measure(words: list[list[str]]) -> int:
    """How many words all the names start with, up to the last that is a measure."""
    shared = takewhile(lambda alike: len(set(alike)) == 1, zip(*words, strict=False))
    return max((n for n, alike in enumerate(shared, 1) if measure_rank(alike[0]) is not None), default=0)


def _loose_note(samples: list[str], listed: list[str]) -> str:
    pairs = [f"{theirs} to {ours}" for ours, theirs in zip(samples, listed, strict=True) if ours != theirs]
    return f"Matched the sample sheet's ids apart from case, punctuation and endings: {some(pairs, 2)}."


def typed_columns(frame: pd.DataFrame, from_text: bool = False, separator: str = "\t") -> pd.DataFrame:
    """Make each column floats or text. Only cells `from_text` are searched for numbers and gaps."""
    columns = {j: _typed(column, from_text, separator) for j, (_, column) in enumerate(frame.items())}
    typed = pd.DataFrame(columns, index=range(len(frame)))
    return typed.set_axis(names.made_unique([names.as_id(title) for title in frame.columns]), axis=1)


def _typed(column: "pd.Series[Any]", from_text: bool, separator: str) -> "pd.Series[Any]":
    column = column.infer_objects() if column.dtype == object and not from_text else column
    if column.dtype.kind in "iuf":
        return pd.Series(column.to_numpy(float, na_value=np.nan))
    cells = as_cells(column)
    if from_text:
        numbers = NumberReader(separator)
        distinct = set(cells)
        # 007 is a label, and so is a barcode too long for a float.
        labels = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in distinct)
        if not labels and any(map(is_number, distinct)) and not any(map(numbers.is_text, distinct)):
            try:
                return pd.Series(numbers.read_cells(cells))
            except BadCell:
                pass
        cells = ["" if cell.lower() in TEXT_GAPS else cell for cell in cells]
    return pd.Series([cell or np.nan for cell in cells], dtype=object)
