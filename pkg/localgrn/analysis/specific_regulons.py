"""The regulons that best tell each group of samples from the rest."""

import numpy as np
import pandas as pd

from localgrn.analysis.activity import Activities
from localgrn.analysis.traits import labels_of
from localgrn.core.errors import InputError, some
from localgrn.core.groups import is_categorical

COLUMNS = ["value", "rank", "regulator", "auroc", "effect", "targets"]


def specific_regulons(found: Activities, title: str) -> pd.DataFrame:
    """`auroc` is how often a sample of the group has more activity than another. It ranks, and tests nothing."""
    assert found.sheet is not None
    column = found.sheet[title]
    if not is_categorical(column) or column.nunique() < 2:
        raise InputError(
            f"{title} holds {some(column.dropna().unique(), 3) or 'nothing'}. Set `by=` to a column of groups."
        )
    known = column.notna().to_numpy()
    codes, values = pd.factorize(column[known], sort=True)
    sizes = np.bincount(codes)
    others, rows = len(codes) - sizes, []
    for scores in found.values:
        ranks, sums = (np.bincount(codes, each) for each in (pd.Series(scores[known]).rank(), scores[known]))
        rows.append([(ranks / sizes - (sizes + 1) / 2) / others, sums / sizes - (sums.sum() - sums) / others])
    auroc, effect = np.array(rows).transpose(1, 2, 0)
    order = np.argsort(-auroc, axis=1, kind="stable")
    columns = (
        labels_of(pd.Series(values)).to_numpy().repeat(order.shape[1]),
        np.tile(np.arange(1, order.shape[1] + 1), len(values)),
        np.array(found.regulons.names, object)[order].ravel(),
        *(np.take_along_axis(table, order, axis=1).ravel() for table in (auroc, effect)),
        np.diff(found.regulons.weights.indptr)[order].ravel(),
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))
