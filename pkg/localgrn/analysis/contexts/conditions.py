"""The edges that hold under a value of the sample sheet, and differ from the other samples."""

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.candidates import Statement
from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.family import Family, two_sided
from localgrn.analysis.contexts.marks import empty_table
from localgrn.analysis.contexts.scan import EVERY_NAMED
from localgrn.analysis.contexts.search import ContextSearch
from localgrn.core.arrays import Ints
from localgrn.core.result import Result
from localgrn.engine.significance import benjamini_hochberg
from localgrn.engine.threads import threads
from localgrn.kernels.correlation import correlate

_KINDS = (
    dict.fromkeys(("column", "value", "source", "target", "pattern"), "str")
    | {"sign": "int64"}
    | dict.fromkeys(("effect", "r_inside", "r_outside", "slope_inside", "slope_outside"), "float64")
    | {"n_inside": "int64", "n_outside": "int64", "q_value": "float64"}
)


def conditions_of(
    result: Result, divisions: Divisions, family: Ints, wanted: Ints, fdr: float, n_threads: int | None
) -> pd.DataFrame:
    """The `family` of rows is tested just as for its patterns, so no edge listed here is called global there."""
    statements = divisions.candidates.statements
    if not statements or not len(family):
        return empty_table(_KINDS)
    with threads(n_threads) as pool:
        sources, targets = result.ends(family)
        search = ContextSearch(divisions, np.concatenate([sources, targets]))
        tests = Family(search, sources, targets, True, pool)
        chosen = np.flatnonzero(tests.q_values <= fdr)
        sources, targets = sources[chosen], targets[chosen]
        outcomes = search.find(sources, targets, tests.weights, pool, EVERY_NAMED).outcomes
    parts = []
    for number, statement in enumerate(statements):
        z, main_z, opposite_z = outcomes[:, statement.contrast].T.astype(float)
        leads = (z > 0) == statement.inside
        edges = np.flatnonzero((z != 0) & (leads | (opposite_z > 0)))
        differs = tests.q_values_of(two_sided(np.abs(z[edges])) / tests.weights[statement.contrast])
        columns = {
            "statement": number,
            "edge": edges,
            "reverses": opposite_z[edges] > 0,
            "sign": (np.sign(main_z) * np.where(leads, 1, -1))[edges].astype(np.int64),
            "holds": np.where(leads, np.abs(main_z), opposite_z)[edges],
            "z": np.abs(z[edges]),
            "q_value": np.maximum(differs, tests.q_values[chosen[edges]]),
        }
        parts.append(pd.DataFrame(columns)[columns["q_value"] <= fdr] if len(edges) else None)
    if all(part is None for part in parts):
        return empty_table(_KINDS)
    table = pd.concat(parts, ignore_index=True)
    # That the edge holds under this very value is a second claim, tested among those that differ.
    table["q_value"] = np.maximum(
        table["q_value"], benjamini_hochberg(two_sided(table["holds"].to_numpy()) / 2)
    )
    table = table[(table["q_value"] <= fdr) & np.isin(family[chosen], wanted)[table["edge"]]]
    table = table.sort_values(["q_value", "z"], ascending=[True, False], kind="stable")
    named = pd.DataFrame(statements).iloc[table["statement"]].set_axis(table.index)
    # Of a numeric column's many cuts, only an edge's best is listed.
    table = table[~(named["numeric"] & table[["edge", "sign"]].assign(column=named["column"]).duplicated())]
    tables = [
        _measured(
            result,
            divisions,
            statements[int(rows["statement"].iloc[0])],
            sources[rows["edge"]],
            targets[rows["edge"]],
            rows,
        )
        for _, rows in table.groupby("statement", sort=False)
    ]
    return pd.concat(tables, ignore_index=True)[list(_KINDS)] if tables else empty_table(_KINDS)


def _measured(
    result: Result,
    divisions: Divisions,
    statement: Statement,
    sources: Ints,
    targets: Ints,
    rows: pd.DataFrame,
) -> pd.DataFrame:
    contrast, genes = divisions.candidates.contrasts[statement.contrast], pd.Index(result.data.genes)
    used, ends = np.unique([sources, targets], return_inverse=True)
    tested = divisions.tested.rows(used)
    inside, outside = (
        correlate(tested[:, contrast.known & (contrast.inside == side)], *ends.reshape(2, -1))
        for side in (statement.inside, not statement.inside)
    )
    return rows.assign(
        column=statement.column,
        value=statement.value,
        source=genes.take(sources % len(genes)),
        target=genes.take(targets % len(genes)),
        pattern=np.where(rows["reverses"], "reversing", "local"),
        effect=rows["sign"] * (inside.r - outside.r),
        r_inside=inside.r,
        r_outside=outside.r,
        slope_inside=inside.slope,
        slope_outside=outside.slope,
        n_inside=inside.shared.astype(np.int64),
        n_outside=outside.shared.astype(np.int64),
    )
