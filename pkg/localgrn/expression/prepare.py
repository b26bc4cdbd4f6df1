"""From any matrix to the Dataset that methods start from."""

import hashlib
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from localgrn.expression.dataset import Dataset
from localgrn.expression.lists import align_sheet, read_gene_list
from localgrn.expression.reading import read_expression


def prepare(
    x: Any,
    *,
    regulators: Any = None,
    transform: str = "auto",
    samples: Any = None,
    adjust: str | Iterable[str] | None = None,
    replicates: str | None = None,
    top_variable: int | None = None,
    genes: Any = None,
    seed: int = 0,
    keep_order: bool = False,
) -> Dataset:
    """Check and order a matrix of samples x genes."""
    frame = read_expression(x) if isinstance(x, str | os.PathLike) else pd.DataFrame(x)
    frame = frame.set_axis(frame.columns.map(str), axis=1)
    shape = frame.shape[::-1]
    varies = frame.max() > frame.min()
    dropped = dict.fromkeys(frame.columns[~varies], "constant")
    frame = frame.loc[:, varies] if keep_order else frame.loc[:, varies].sort_index(axis=1)
    values = frame.to_numpy(float).T
    order = np.arange(values.shape[1]) if keep_order else np.lexsort(values[::-1])
    ids = [str(name) for name in frame.index]
    values = np.ascontiguousarray(values[:, order])
    return Dataset(
        values=values,
        genes=list(frame.columns),
        samples=[ids[i] for i in order],
        positions=order,
        batches=np.zeros(len(order), np.int64),
        regulators=None
        if regulators is None
        else np.flatnonzero(frame.columns.isin(read_gene_list(regulators))),
        sheet=None if samples is None else align_sheet(samples, ids).iloc[order],
        dropped=dropped,
        shape_read=(shape[0], shape[1]),
        checksum=hashlib.sha256(values.tobytes()).hexdigest(),
    )
