"""Work on the rows of a table of targets."""

from collections.abc import Iterator

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.table import spans

SHORT_LIST = 50
"""Each target's best sources by the screen. Only these inform other targets, whatever the run keeps."""
_CHUNK_CELLS = 1 << 19


def chunks(n_rows: int, row_cells: int) -> Iterator[slice]:
    """Runs of rows whose temporary copies stay small."""
    return spans(0, n_rows, max(1, _CHUNK_CELLS // row_cells))


def pick(table: Array, columns: Ints) -> Array:
    return np.take_along_axis(table, columns, axis=1)


def largest(table: Floats, count: int) -> Ints:
    """The columns of each row's largest values, from the largest down."""
    count = min(count, table.shape[1])
    columns = np.sort(np.argpartition(table, -count, axis=1)[:, -count:], axis=1)
    return pick(columns, np.argsort(-pick(table, columns), axis=1, kind="stable"))
