"""Work on the rows of a table of targets."""

from collections.abc import Iterator

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.table import spans

_CHUNK_CELLS = 1 << 21


def chunks(n_rows: int, row_cells: int) -> Iterator[slice]:
    """Runs of rows whose temporary copies stay small."""
    return spans(0, n_rows, max(1, _CHUNK_CELLS // row_cells))


def largest(table: Floats, count: int) -> Ints:
    """The columns of each row's largest values, in ascending order of column."""
    return np.sort(np.argpartition(table, -count, axis=1)[:, -count:], axis=1)
