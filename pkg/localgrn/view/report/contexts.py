"""Every edge's contexts at once. `measures.labelled` gives the same for one pair, too slowly for 100,000."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.accounts import Accounts, RewiringAccounts
from localgrn.analysis.contexts.divisions import EVERYWHERE
from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.contexts import (
    BETWEEN,
    GLOBAL,
    LEAST_SHOWN,
    LOCAL,
    MIXTURE,
    OPPOSITE_INSIDE,
    REGION,
    REVERSING,
    TOO_FEW,
    UNCLEAR,
    UNDIVIDED,
    visible_signs,
)
from localgrn.core.groups import Groups
from localgrn.core.table import spans

_VALUES_AT_ONCE = 60_000
_SUMS = ("size", "x", "y", "xx", "yy", "xy", "x_shown", "y_shown")


@dataclass(frozen=True)
class AllContexts:
    table: pd.DataFrame
    """By edge: each context's `edge`, `group`, `rule`, `size`, `sign`, `r`, `slope`, `x_centre` and `y_centre`."""
    division: Ints
    """Each edge's row of `groups`."""
    groups: Array
    """Divisions x samples: each sample's group, or -1."""
    is_own: Bools
    """The edges that a rule or mixture of their own divides."""
    is_claim: Bools
    """The edges whose contexts passed a test."""
    values: Floats
    """The tested rows that the edges use."""
    ends: Ints
    """2 x edges, as rows of `values`."""


def all_contexts(accounts: Accounts, rows: Ints) -> AllContexts:
    result = accounts.result
    sources, targets = result.ends(rows)
    used, ends = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    values, ends = accounts.tested.rows(used), ends.reshape(2, -1)
    division, groups, wordings, is_own = _divided(accounts, rows, sources, targets)
    table = _measured(values, ends, division, groups, is_own, result.data.shows_zeros)
    edges, group = table["edge"].to_numpy(), table["group"].to_numpy()
    counts = np.array([len(each) for each in wordings], np.int64)
    codes, rules = pd.factorize(pd.Index([rule for each in wordings for rule in each], dtype=object))
    table["rule"] = pd.Categorical.from_codes(
        codes[(counts.cumsum() - counts)[division[edges]] + group], rules
    )

    signs = visible_signs(table["r"].to_numpy(), table["size"].to_numpy())
    is_claim = np.full(len(rows), result.method.compares and bool(len(rows)))
    if (labels := result.contexts) is not None:
        pattern, sign, finding, basis = (
            np.asarray(column)[rows[edges]]
            for column in (labels.pattern, labels.context_sign, labels.finding, labels.basis)
        )
        claimed = {
            GLOBAL: sign,
            LOCAL: sign * (group == 0),
            REVERSING: np.where(group == 0, sign, -sign),
            BETWEEN: -sign * (finding == OPPOSITE_INSIDE),
            UNCLEAR: np.where(basis == UNDIVIDED, sign * (finding == TOO_FEW), signs),
        }
        signs = np.select([pattern == each for each in claimed], list(claimed.values()), signs)
        is_claim = np.isin(labels.pattern[rows], (LOCAL, REVERSING))
    lacks_a_gene = (table.pop("shown") < LEAST_SHOWN - 1e-6) & (counts[division[edges]] > 1)
    table["sign"] = np.where(lacks_a_gene, 0, signs)
    return AllContexts(table, division, groups, is_own, is_claim, values, ends)


def _divided(
    accounts: Accounts, rows: Ints, sources: Ints, targets: Ints
) -> tuple[Ints, Array, list[list[str]], Bools]:
    """Each edge's division; each division's groups and their wordings; and whether an edge's division is its own."""
    labels, same = accounts.result.contexts, np.zeros(len(rows), np.int64)
    if isinstance(accounts, RewiringAccounts):
        return same, accounts.groups.codes[None].astype(np.int8), [list(accounts.groups.wordings)], same > 0
    if labels is None or not len(rows):
        return same, np.zeros((1, len(accounts.result.data.samples)), np.int8), [[EVERYWHERE]], same > 0
    basis, number = np.asarray(labels.basis)[rows], np.asarray(labels.division)[rows]
    is_own = np.isin(basis, (REGION, MIXTURE))
    kinds = pd.DataFrame(np.column_stack([basis, number, sources * (basis == MIXTURE), targets * is_own]))
    division = kinds.groupby(list(kinds), sort=False).ngroup().to_numpy()
    firsts, divisions = (
        kinds.to_numpy()[np.unique(division, return_index=True)[1]].tolist(),
        accounts.divisions,
    )
    groups = np.array([divisions.groups(*kind) for kind in firsts], np.int8)
    wordings = [divisions.wordings(basis, number, target) for basis, number, _, target in firsts]
    return division, groups, wordings, is_own


def _measured(
    values: Floats, ends: Ints, division: Ints, groups: Array, is_own: Bools, shows_zeros: bool
) -> pd.DataFrame:
    seen = ~np.isnan(values)
    sizes, scores = np.maximum(seen.sum(axis=1), 1), np.where(seen, values, 0)
    means = scores.sum(axis=1) / sizes
    np.subtract(scores, means[:, None], out=scores, where=seen)
    spreads = np.sqrt(np.einsum("gs,gs->g", scores, scores) / sizes)
    spreads[spreads == 0] = 1
    scores /= spreads[:, None]
    parts = [np.empty((0, 2 + len(_SUMS)))]
    for edges, sums in _sums(
        scores, seen, values != 0 if shows_zeros else seen, ends, division, groups, is_own
    ):
        places, group = np.nonzero(sums[0])
        parts.append(np.column_stack([edges[places], group, sums[:, places, group].T]))
    found = np.vstack(parts)
    found = found[np.argsort(found[:, 0], kind="stable")]
    edge, group, size = found[:, :3].T.astype(np.int64)
    x, y, xx, yy, xy, x_shown, y_shown = found[:, 3:].T / size
    xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
    varies, (sources, targets) = np.minimum(xx, yy) > 1e-12, ends[:, edge]
    xx, yy, xy = np.where(varies, xx, 1), np.where(varies, yy, 1), xy * varies
    return pd.DataFrame(
        {
            "edge": edge,
            "group": group,
            "size": size,
            "r": xy / np.sqrt(xx * yy),
            "slope": xy / xx * spreads[targets] / spreads[sources],
            "x_centre": means[sources] + x * spreads[sources],
            "y_centre": means[targets] + y * spreads[targets],
            "shown": np.minimum(x_shown, y_shown),
        }
    )


def _sums(
    scores: Floats, seen: Bools, shown: Bools, ends: Ints, division: Ints, groups: Array, is_own: Bools
) -> Iterator[tuple[Ints, Floats]]:
    """Some edges, with `_SUMS` x those edges x groups."""
    step, has_gaps = _VALUES_AT_ONCE // scores.shape[1] + 1, np.asarray(~seen.all(axis=1))
    one_by_one = is_own | has_gaps[ends].any(axis=0)
    for edges in _alike(np.flatnonzero(~one_by_one), division):
        # These share their samples, so all sums but the products belong to a gene.
        codes = groups[division[edges[0]]]
        masks = (codes[:, None] == np.arange(codes.max() + 1)).astype(float)
        genes, places = np.unique(ends[:, edges], return_inverse=True)
        own, places = scores[genes], places.reshape(2, -1)
        firsts, seconds, counts = ((table @ masks)[places] for table in (own, own * own, shown[genes]))
        products = np.vstack(
            [(own[places[0, part]] * own[places[1, part]]) @ masks for part in spans(0, len(edges), step)]
        )
        sizes = np.broadcast_to(masks.sum(axis=0), products.shape)
        yield edges, np.array([sizes, *firsts, *seconds, products, *counts])
    for alike in _alike(np.flatnonzero(one_by_one), groups.max(axis=1)[division]):
        for part in spans(0, len(alike), step):
            edges = alike[part]
            codes = np.where(seen[ends[:, edges]].all(axis=0), groups[division[edges]], -1)
            masks = (codes[:, :, None] == np.arange(codes.max() + 1)).astype(float)
            x, y = scores[ends[:, edges]]
            terms = np.stack([np.ones_like(x), x, y, x * x, y * y, x * y, *shown[ends[:, edges]]], axis=1)
            yield edges, (terms @ masks).transpose(1, 0, 2)


def _alike(edges: Ints, keys: Ints) -> list[Ints]:
    return [edges[places] for places in Groups(keys[edges]).members()] if len(edges) else []
