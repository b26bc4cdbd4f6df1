"""Gives each edge its pattern and a few words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.divisions import EVERYWHERE, Divisions
from localgrn.analysis.contexts.family import Family
from localgrn.analysis.contexts.scan import OF_CONTEXT, Found
from localgrn.analysis.contexts.search import ContextSearch
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import (
    BETWEEN,
    CONTEXT_FDR,
    CONTRAST,
    FEW_CARRY_IT,
    GLOBAL,
    LOCAL,
    MAY_BE_BETWEEN,
    MAY_DIFFER,
    MIXTURE,
    NOT_SEEN,
    ONLY_BETWEEN,
    OPPOSITE_INSIDE,
    PARTITION,
    REVERSING,
    THROUGHOUT,
    TOO_FEW,
    UNCLEAR,
    UNSEEN_ON_A_SIDE,
    EdgeContexts,
)
from localgrn.engine.threads import Threads

_AS_WELL = 0.8
"""A name from the sheet is given if its z-score is at least this share of another context's."""
_WAYS = {1: "positive", -1: "negative"}


class _Best(NamedTuple):
    found: Found
    p_values: Floats
    q_values: Floats


def _best_of(search: ContextSearch, sources: Ints, targets: Ints, threads: Threads) -> _Best:
    other = Family(search, sources, targets, False, threads)
    if not search.is_named.any():
        return _Best(other.found, other.p_values, other.q_values)
    named = Family(search, sources, targets, True, threads)
    passes, other_passes = named.q_values <= CONTEXT_FDR, other.q_values <= CONTEXT_FDR
    takes_name = np.where(
        other_passes,
        passes & (named.found.z >= _AS_WELL * other.found.z),
        passes | (named.p_values <= other.p_values),
    )
    chosen = {
        name: np.where(takes_name, getattr(named.found, name), getattr(other.found, name))
        for name in OF_CONTEXT
    }
    p_values, q_values = np.where(
        takes_name, (named.p_values, named.q_values), (other.p_values, other.q_values)
    )
    return _Best(other.found._replace(**chosen), p_values, q_values)


def label(divisions: Divisions, sources: Ints, targets: Ints, threads: Threads) -> EdgeContexts:
    """All but the overall correlations."""
    found, p_values, q_values = _best_of(
        ContextSearch(divisions, np.concatenate([sources, targets])), sources, targets, threads
    )
    believed = q_values <= CONTEXT_FDR
    suspect = ~believed & (p_values <= CONTEXT_FDR)
    divided = believed | suspect
    found = found._replace(
        finding=np.where(suspect, MAY_DIFFER, found.finding),
        basis=np.where(divided, found.basis, found.finding_basis),
        division=np.where(divided, found.division, found.finding_division),
        sign=np.where(believed | (suspect & (found.overall_sign == 0)), found.sign, found.overall_sign),
    )
    pattern = np.select(
        [believed & found.reverses, believed, found.finding == THROUGHOUT, found.finding >= ONLY_BETWEEN],
        [REVERSING, LOCAL, GLOBAL, BETWEEN],
        UNCLEAR,
    )
    # Many edges share their words, unless their own trees divide them.
    owner = np.where(np.isin(found.basis, (CONTRAST, PARTITION, MIXTURE)) | (found.division == 0), 0, targets)
    kinds = pd.DataFrame(
        {
            "pattern": pattern,
            "finding": found.finding,
            "sign": found.sign,
            "basis": found.basis,
            "division": found.division,
            "target": owner,
        }
    )
    codes = kinds.groupby(list(kinds), sort=False).ngroup().to_numpy()
    firsts = kinds.to_numpy()[np.unique(codes, return_index=True)[1]]
    return EdgeContexts(
        pattern=pattern.astype(np.int8),
        n_samples=np.select(
            [pattern == LOCAL, pattern == REVERSING], [found.main_size, found.both_sizes], found.n_shared
        ),
        pearson_r=np.full(len(pattern), np.nan),
        context=np.array([_worded(divisions, *kind) for kind in firsts.tolist()], object)[codes],
        context_q=q_values,
        context_sign=found.sign.astype(np.int8),
        finding=found.finding.astype(np.int8),
        basis=found.basis.astype(np.int8),
        division=found.division,
    )


def _worded(
    divisions: Divisions, pattern: int, finding: int, sign: int, basis: int, division: int, target: int
) -> str:
    sides = divisions.wordings(basis, division, target)
    if pattern == GLOBAL:
        return EVERYWHERE
    if pattern == LOCAL:
        return f"{_WAYS[sign]} {sides[0]}"
    if pattern == REVERSING:
        return f"{_WAYS[sign]} {sides[0]}; {_WAYS[-sign]} {sides[1]}"
    clusters = divisions.candidates.partitions[division - 1].title if basis == PARTITION else "two clusters"
    way, other_way = _WAYS.get(sign), _WAYS.get(-sign)
    return {
        TOO_FEW: "too few samples to tell",
        NOT_SEEN: "no steady relation in all samples, and no tested context",
        FEW_CARRY_IT: "the correlation rests on a few samples",
        MAY_DIFFER: f"may be different {sides[0]}",
        UNSEEN_ON_A_SIDE: f"{way} overall, but not seen so {sides[-1]}",
        MAY_BE_BETWEEN: f"may be only a difference between {clusters}",
        ONLY_BETWEEN: f"only a difference between {clusters}",
        OPPOSITE_INSIDE: f"{way} only between {clusters}; {other_way} inside them",
    }[finding]
