"""Ranks regulators by how much of their regulon changes between groups."""

import numpy as np
import pandas as pd

from localgrn.core.arrays import Ints
from localgrn.core.contexts import CHANGES, LEAST_R
from localgrn.core.result import Result
from localgrn.core.table import spans
from localgrn.engine.threads import threads
from localgrn.kernels.standard import fill_gaps, standardise
from localgrn.prepare.comparison import compared_groups
from localgrn.prepare.tested import Tested

_IN_REGULON = 3.29
"""Fisher's z-score in at least one group, which is p = 0.001."""
_SURENESS = 1.96


def rewired_regulators(result: Result, rows: Ints, n_threads: int | None) -> pd.DataFrame:
    """A row for each regulator with an edge among `rows`. The order is that of Wilson's lower bound on the share."""
    data, pairs = result.data, result.pairs.take(rows)
    ends = pd.DataFrame(
        {
            "regulator": np.concatenate([pairs.source, pairs.target]),
            "partner": np.concatenate([pairs.target, pairs.source]),
            "change": pd.Categorical(np.tile(pairs.extra["change"], 2), CHANGES),
        }
    )
    ends = ends[ends["regulator"].isin(data.sources)]
    regulators, places = np.unique(ends["regulator"], return_inverse=True)
    counts = np.zeros((len(regulators), len(CHANGES)), np.int64)
    np.add.at(counts, (places, ends["change"].cat.codes), 1)
    changed, sizes = (
        counts.sum(axis=1),
        _regulon_sizes(result, regulators, places, ends["partner"].to_numpy(), n_threads),
    )
    square = _SURENESS**2
    least = (changed + square / 2 - _SURENESS * np.sqrt(changed * (1 - changed / sizes) + square / 4)) / (
        sizes + square
    )
    table = {
        "regulator": pd.Index(data.genes).take(regulators),
        "changed": changed,
        "regulon": sizes,
        "share": changed / sizes,
    }
    ranked = pd.DataFrame(table | dict(zip(CHANGES, counts.T, strict=True))).iloc[
        np.argsort(-least, kind="stable")
    ]
    return data.named(ranked.reset_index(drop=True), "regulator")


def _regulon_sizes(
    result: Result, regulators: Ints, places: Ints, partners: Ints, n_threads: int | None
) -> Ints:
    """The genes that each regulator is correlated with in any group, or has a rewired edge with."""
    groups = compared_groups(result.data.sheet, result.parameters["by"], result.parameters["reference"])
    members = [groups.codes == group for group in range(len(groups.names))] * bool(len(regulators))
    values = Tested(result.data).rows(np.arange(len(result.data.genes)))
    tables = [standardise(fill_gaps(values[:, each].astype(np.float32))) for each in members]

    def sizes(rows: slice) -> Ints:
        related = np.zeros((len(regulators[rows]), len(result.data.genes)), np.bool_)
        for table in tables:
            n = table.shape[1]
            related |= np.abs(table[regulators[rows]] @ table.T) >= n * max(
                LEAST_R, np.tanh(_IN_REGULON / np.sqrt(n - 3))
            )
        here = (rows.start <= places) & (places < rows.stop)
        related[places[here] - rows.start, partners[here]] = True
        related[np.arange(len(related)), regulators[rows]] = False
        return np.asarray(related.sum(axis=1))

    with threads(n_threads) as pool:
        return np.concatenate([np.empty(0, np.int64), *pool.map(sizes, spans(0, len(regulators), 128))])
