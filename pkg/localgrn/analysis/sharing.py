"""Which edges the networks of several groups share, and which are specific, by rewiring's test."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.courses import MOST_STEPS_BACK
from localgrn.core.dataset import Dataset
from localgrn.core.groups import Groups
from localgrn.core.result import Result
from localgrn.engine.significance import benjamini_hochberg
from localgrn.kernels.correlation import correlate
from localgrn.methods.base import Block
from localgrn.methods.cells.moments import LEAST_R
from localgrn.methods.rewiring.method import Rewiring, UnreplicatedError, compared_values
from localgrn.methods.rewiring.record import RewiringOptions
from localgrn.prepare.tested import Tested

STATUSES = ("shared", "specific", "exclusive", "unclear")
_RARER = 0.25
"""A group lacks a gene if it has it less than this often, beside the group that lists the edge."""
_CLEAR = 2.58
"""The z-score at which an edge that one group lists is seen in another."""


def sharing_table(
    found: Mapping[str, tuple[Result, Ints]], title: str, fdr: float
) -> tuple[pd.DataFrame, list[str]]:
    """`found` has each group's result and the rows of its edges. A pair has one row, in its best direction."""
    values, datasets = np.array(list(found), object), [result.data for result, _ in found.values()]
    # With a prior, a regulator may have rows of activities too, or only those.
    measured = datasets[0].n_measured
    genes = pd.Index(
        [*datasets[0].genes[:measured], *(gene for data in datasets for gene in data.genes[measured:])]
    ).unique()
    listed = pd.concat(
        pd.DataFrame(
            {
                "source": genes.get_indexer(pd.Index(result.data.genes))[result.pairs.source[rows]],
                "target": result.pairs.target[rows],
                "score": result.pairs.score[rows],
                "sign": result.signs[rows].astype(np.int64),
                "group": group,
                "lag": 0.0 if result.pairs.lag is None else result.pairs.lag[rows],
            }
        )
        for group, (result, rows) in enumerate(found.values())
    ).sort_values("score", ascending=False, kind="stable")
    ends = np.sort(listed[["source", "target"]].to_numpy(np.int64), axis=1)
    places = pd.factorize(ends[:, 0] * len(genes) + ends[:, 1])[0]
    best = listed.iloc[np.unique(places, return_index=True)[1]]
    is_listed = np.zeros((len(values), len(best)), np.bool_)
    is_listed[listed["group"], places] = True

    sources, targets = best["source"].to_numpy(), best["target"].to_numpy()
    r, z, has_levels = np.full(is_listed.shape, np.nan), np.full(len(best), np.nan), sources < measured
    sizes = np.zeros(r.shape)
    r[:, has_levels], sizes[:, has_levels], z[has_levels], notes = _compared(
        datasets, title, sources[has_levels], targets[has_levels], best["lag"].to_numpy()[has_levels]
    )
    # The edges were picked for being strong in one group, so the rate is over all the pairs that could have been.
    has_lags = any(result.pairs.lag is not None for result, _ in found.values())
    n_pairs = len(datasets[0].sources) * (len(datasets[0].genes) - 1) * (1 + MOST_STEPS_BACK * has_lags)
    q_values = np.minimum(
        benjamini_hochberg(2 * special.ndtr(-np.nan_to_num(z))) * n_pairs / max(len(z), 1), 1
    )
    differs, strength = q_values <= fdr, np.abs(np.nan_to_num(r))
    holds = is_listed | ((strength * np.sqrt(sizes) >= _CLEAR) & (strength >= LEAST_R))
    holds &= ~differs | (strength >= strength.max(axis=0) / 2)
    signs = np.sign(r)
    signs[listed["group"], places] = listed["sign"]
    is_alike = (holds & (signs == best["sign"].to_numpy())).sum(axis=0)
    comparable = (~np.isnan(r)).sum(axis=0)
    shown = np.array(
        [np.count_nonzero(data.values[:measured], axis=1) / len(data.samples) for data in datasets]
    )
    rarest = np.minimum(
        *(shown[:, end] / (shown[best["group"], end] + 1e-9) for end in (sources % measured, targets))
    )
    is_exclusive = has_levels & ((rarest >= _RARER).sum(axis=0) < 2) & (len(values) > 1)
    shared, specific, exclusive, unclear = STATUSES
    status = np.select(
        [is_exclusive & (comparable < 2), differs & (is_alike < comparable), is_alike > 1],
        [exclusive, specific, shared],
        unclear,
    )
    columns = {
        "source": genes.take(sources),
        "target": genes.take(targets),
        "score": best["score"].to_numpy(),
        "sign": best["sign"].to_numpy(),
        **({"lag": best["lag"].to_numpy()} if has_lags else {}),
        "status": status.astype(object),
        "q_value": np.where(np.isnan(z), np.nan, q_values),
        "holds_in": _named(values, holds),
        "listed_in": _named(values, is_listed),
    }
    table = pd.DataFrame(columns | {f"r_{value}": row for value, row in zip(values, r, strict=True)})
    return datasets[0].named(table, "source", "target"), notes


def _named(values: Array, marks: Bools) -> Array:
    kinds, places = np.unique(marks.T, axis=0, return_inverse=True)
    return np.array(["; ".join(values[kind]) for kind in kinds], object)[places.ravel()]


def _compared(
    datasets: list[Dataset], title: str, sources: Ints, targets: Ints, lag: Floats
) -> tuple[Floats, Floats, Floats, list[str]]:
    """Groups x pairs: r, or NaN where the group lacks a gene, and the sizes. Then the pairs' z-scores, and notes."""
    r, sizes = np.zeros((2, len(datasets), len(sources)))
    z, first = np.full(len(sources), np.nan), datasets[0]
    if not len(sources):
        return r, sizes, z, []
    if first.courses is None:
        # The test between donors weighs a pair against all others.
        used = np.arange(first.n_measured) if first.donors else np.unique([sources, targets])
        tables, may_regulate = [each.values[used] for each in datasets], np.isin(used, first.sources)
        (sources, targets), share = np.searchsorted(used, [sources, targets]), 1.0
    else:
        tables, (sources, targets), share = _at_their_lags(datasets, sources, targets, lag)
        may_regulate = np.zeros(len(tables[0]), np.bool_)
    may_regulate[sources] = True
    data = _joined(datasets, tables, np.flatnonzero(may_regulate))
    codes = np.repeat(np.arange(len(datasets)), [len(each.samples) for each in datasets])
    for group in range(len(datasets)):
        values = compared_values(data, codes == group, data.values)
        varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
        lines = correlate(values, sources, targets)
        r[group] = np.where(varies[sources] & varies[targets], lines.r, np.nan)
        sizes[group] = lines.shared * share
    if len(datasets) < 2:
        return r, sizes, z, []
    try:
        method = Rewiring(data, RewiringOptions(by=f"{title}:groups"))
    except UnreplicatedError as error:
        return r, sizes, z, [f"No pair is called specific. {error.args[0]}"]
    for rows in Groups(sources).members():
        z[rows] = method.differences(Block(sources[rows[:1]], targets[rows], np.array([len(rows)])))[0]
    return r, sizes, z * math.sqrt(share), method.notes_on_donors


def _at_their_lags(
    datasets: list[Dataset], sources: Ints, targets: Ints, lag: Floats
) -> tuple[list[Floats], Ints, float]:
    """Each group's tested rows, the pairs' places among those, and the least effective share of samples."""
    ends = np.array([np.concatenate(data.lagged_rows(sources, targets, lag)) for data in datasets])
    used, places = np.unique(ends, axis=1, return_inverse=True)
    tested = list(map(Tested, datasets))
    tables = [each.rows(rows) for each, rows in zip(tested, used, strict=True)]
    return tables, places.reshape(2, -1), min(each.independent_share for each in tested)


def _joined(datasets: list[Dataset], tables: list[Floats], sources: Ints) -> Dataset:
    first = datasets[0]
    samples = [sample for data in datasets for sample in data.samples]
    batches = [(group, batch) for group, data in enumerate(datasets) for batch in data.batches.tolist()]
    return Dataset(
        np.hstack(tables),
        list(map(str, range(len(tables[0])))),
        samples,
        np.arange(len(samples)),
        Groups(batches).codes,
        sheet=pd.concat([data.sheet for data in datasets]),
        regulators=sources,
        n_cells=sum(data.n_cells for data in datasets),
        donors=first.donors,
        depths=np.concatenate([np.asarray(data.depths) for data in datasets]) if first.n_cells else None,
    )
