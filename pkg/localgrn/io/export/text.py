"""Fast text output: whole columns become text, and then lines, inside Arrow."""

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from localgrn.core.arrays import Floats
from localgrn.core.options import PathLike
from localgrn.core.spelling import SHORT_NUMBERS
from localgrn.core.table import spans
from localgrn.io.files import ending_of, whole_stream

Texts = Any
"""An Arrow array of strings, or one str that stands for every row."""

DIGITS = 6
_CELLS_AT_ONCE = 1_000_000
_LARGEST_EXACT_POWER = 22


def slices(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Cut a frame into pieces whose text takes little memory."""
    step = max(2000, _CELLS_AT_ONCE // max(frame.shape[1], 1))
    return (frame.iloc[rows] for rows in spans(0, len(frame), step))


def is_number(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iufb"


def as_texts(column: "pd.Series[Any]") -> Texts:
    """Write each cell as text, null for a gap. Floats get the fewest digits that read back the same."""
    try:
        cells = pa.array(column, from_pandas=True)
    except pa.ArrowInvalid, pa.ArrowTypeError:
        cells = pa.array(column.map(str, na_action="ignore"), from_pandas=True)
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    return cells.cast(pa.string())


def joined(*parts: Texts) -> Texts:
    """Join the parts of each row. A row with a null part is null."""
    return pc.binary_join_element_wise(*parts, "")


def write_texts(stream: BinaryIO, texts: Texts) -> None:
    """Write the strings end to end, as they lie in Arrow's buffer."""
    if len(texts):
        _, offsets, data = texts.buffers()
        first, last = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
        stream.write(memoryview(data)[first:last])


def _quoted(texts: Texts, separator: str) -> Texts:
    awkward = pc.match_substring_regex(texts, f'["\r\n{separator}]|^[# ]| $')
    if not pc.any(awkward).as_py():
        return texts
    return pc.if_else(awkward, joined('"', pc.replace_substring(texts, '"', '""'), '"'), texts)


def _lines(cells: Sequence[Texts], separator: str) -> Texts:
    return joined(pc.binary_join_element_wise(*cells, separator, null_handling="replace"), "\n")


def separator_for(path: PathLike) -> str:
    return "," if ending_of(path) == ".csv" else "\t"


def _shortened(values: Floats) -> Floats:
    """Round to `DIGITS` significant digits, but keep every digit before the point."""
    with np.errstate(all="ignore"):
        decimals = np.nan_to_num(DIGITS - 1 - np.floor(np.log10(np.abs(values))), posinf=0).clip(0)
        scale = 10.0**decimals
        short = np.round(values * scale) / scale
    tiny = decimals > _LARGEST_EXACT_POWER
    short[tiny] = [float(f"{value:.{DIGITS}g}") for value in values[tiny]]
    return np.asarray(short)


def _cells(column: "pd.Series[Any]", separator: str, exact: bool) -> Texts:
    if column.dtype.kind == "f" and SHORT_NUMBERS.get() and not exact:
        return as_texts(pd.Series(_shortened(column.to_numpy(float, na_value=np.nan))))
    return as_texts(column) if is_number(column) else _quoted(as_texts(column), separator)


def write_table(
    frame: pd.DataFrame, path: PathLike, *, separator: str = "\t", header: bool = True, exact: bool = False
) -> None:
    """Write a frame without its index, as UTF-8. Gaps are empty; cells are quoted only where they must be.

    `exact` keeps every digit in every front end.
    """
    with whole_stream(path) as stream:
        if header:
            names = _quoted(pa.array([str(name) for name in frame.columns], pa.string()), separator)
            stream.write((separator.join(names.to_pylist()) + "\n").encode())
        for part in slices(frame):
            cells = [_cells(column, separator, exact) for _, column in part.items()]
            write_texts(stream, _lines(cells, separator))
