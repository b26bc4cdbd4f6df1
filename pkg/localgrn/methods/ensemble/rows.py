"""Work on the rows of a table of targets."""

import numpy as np

from localgrn.arrays import Floats, Ints

_CHUNK_CELLS = 1 << 21


def chunks(n_rows: int, row_cells: int) -> list[slice]:
    """Runs of rows whose temporary copies stay small."""
    step = max(1, _CHUNK_CELLS // row_cells)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def largest(table: Floats, count: int) -> Ints:
    """The columns of each row's largest values, in ascending order of column."""
    return np.sort(np.argpartition(table, -count, axis=1)[:, -count:], axis=1)
