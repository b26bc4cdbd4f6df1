"""The edge table as a workbook, in which no id can turn into a date, a number or a formula."""

import math
from io import BytesIO
from tempfile import TemporaryDirectory

import pandas as pd
import xlsxwriter

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.export.text import is_number
from localgrn.io.files import whole_stream

MOST_ROWS = 1_048_575


def write_workbook(edges: pd.DataFrame, path: PathLike) -> None:
    if len(edges) > MOST_ROWS:
        raise InputError(
            f"A worksheet holds {MOST_ROWS:,} edges and this network has {len(edges):,}. "
            "Cut the network first, or export as tsv."
        )
    with whole_stream(path) as stream, TemporaryDirectory() as folder:
        # In memory, since the library leaves a half-written archive open when the disk is full.
        try:
            _fill(content := BytesIO(), edges, folder)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        stream.write(content.getbuffer())


def _fill(content: BytesIO, edges: pd.DataFrame, folder: str) -> None:
    with xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder}) as book:
        sheet = book.add_worksheet("edges")
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        numeric = [is_number(column) for _, column in edges.items()]
        for j, name in enumerate(edges.columns):
            sheet.set_column(j, j, 16, None if numeric[j] else text)
            sheet.write_string(0, j, str(name), bold)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(edges), edges.shape[1] - 1)
        for i, row in enumerate(edges.itertuples(index=False, name=None), 1):
            for j, cell in enumerate(row):
                if pd.isna(cell):
                    continue
                if numeric[j] and math.isfinite(cell):
                    sheet.write_number(i, j, float(cell))
                elif str(cell).startswith("<r>") and str(cell).endswith("</r>"):
                    # The library would copy this into the file as markup.
                    sheet.write_rich_string(i, j, cell[:1], cell[1:2], cell[2:], text)
                else:
                    sheet.write_string(i, j, str(cell), text)
