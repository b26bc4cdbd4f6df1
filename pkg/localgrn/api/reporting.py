"""Gathers what a network's report shows, from the same analyses that the other verbs run."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.activity import Activities, Regulons, regulons_among
from localgrn.analysis.contexts.accounts import Accounts
from localgrn.analysis.drivers import drivers_of
from localgrn.analysis.modules import modules_of
from localgrn.analysis.regulons import signed_arrows
from localgrn.analysis.traits import twin_sets
from localgrn.api.results.modules import Modules
from localgrn.core.courses import Courses
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError
from localgrn.core.groups import is_categorical
from localgrn.core.result import Cut, Result
from localgrn.core.spelling import spell
from localgrn.engine.selection import Selection, narrowed, select_pairs
from localgrn.engine.threads import serial_blas
from localgrn.methods.activity import fitted_samples
from localgrn.prepare.design import adjusted_columns
from localgrn.view.edge_table import edge_table
from localgrn.view.report.contents import FEWEST_TARGETS, Contents, GeneModules, Siblings
from localgrn.view.report.page import render_page
from localgrn.view.report.sheet import held_columns
from localgrn.view.summary import summarise

MOST_REGULONS = 2000
_DRIVER_COLUMNS = ["column", "regulator", "value", "effect", "r", "p_value", "q_value", "targets"]


def page_of(
    accounts: Accounts,
    cut: Cut,
    selection: Selection | None,
    sheet: pd.DataFrame | None,
    rewired: pd.DataFrame | None,
    siblings: Siblings | None,
    *,
    title: str | None = None,
    tests: bool = False,
    by: str | Iterable[str] | None = None,
) -> bytes:
    """Without a `selection`, the contexts were tested anew, and may change the edges that a filter keeps.

    The `tests` against the sheet load statsmodels, which takes longer than a short run may be held up.
    """
    result = accounts.result
    if selection is None:
        selection = narrowed(result, cut, select_pairs(result, cut))
    edges = edge_table(result, selection, slice(None) if cut.keep_all else selection.passed)
    wanted = adjusted_columns(sheet, by, "by")
    with serial_blas():
        modules = Modules(
            modules_of(edges, directed=result.method.directed),
            result.data,
            sheet,
            result.parameters.get("adjust"),
        )
        traits = None
        if tests and sheet is not None:
            traits = modules.traits[modules.traits["column"].isin(held_columns(sheet))]
        activities = _activities(result, edges[selection.passed] if cut.keep_all else edges, sheet)
        drivers, notes = None, dict[str, list[str]]()
        if isinstance(activities, str):
            if wanted:
                raise InputError(f"This network has no drivers to find. {activities} Leave out `by=`.")
        elif tests and sheet is not None:
            drivers, notes = _drivers(result, activities, wanted)
        contents = Contents(
            title or _title(result, siblings),
            accounts,
            cut,
            selection,
            [spell(line) for line in summarise(result, cut, selection, rewired)],
            sheet,
            GeneModules(modules.table, modules.genes, modules.eigengenes.to_numpy().T, traits),
            activities,
            drivers,
            notes,
            rewired,
            siblings,
        )
        return render_page(contents)


def _title(result: Result, siblings: Siblings | None) -> str:
    kind = f"Rewiring by {result.parameters['by']}" if result.method.compares else "Gene network"
    name = result.parameters.get("input")
    if not name:
        name = f"{result.data.n_measured:,} genes and {result.data.size_in_words}"
    return f"{kind} {'in' if result.method.compares else 'of'} {name}" + (
        f", {siblings.by} = {siblings.own}" if siblings else ""
    )


def _activities(result: Result, edges: pd.DataFrame, sheet: pd.DataFrame | None) -> Activities | str:
    """Of the network's own regulons, or the reason why there are none."""
    data, method = result.data, result.method
    if method.compares:
        return "Rewired pairs are no regulons."
    if data.regulators is None and not method.directed:
        return "The network is undirected, and has no list of regulators."
    regulators = None if data.regulators is None else [data.genes[row] for row in data.regulators]
    arrows = signed_arrows(edges, method.directed, regulators)
    arrows = arrows[arrows["target"].isin(data.genes[: data.n_measured])]
    count = int((arrows["source"].value_counts() >= FEWEST_TARGETS).sum())
    if not count:
        return f"No regulator has {FEWEST_TARGETS} targets."
    if count > MOST_REGULONS:
        return f"{count:,} genes have targets, and the report scores at most {MOST_REGULONS:,} regulators."
    measured = data.measured()
    regulons = regulons_among(arrows.assign(source_gene=arrows["source"]), measured.genes, FEWEST_TARGETS)
    return _scored(measured, regulons, sheet)


def _drivers(
    result: Result, activities: Activities, wanted: dict[str, bool]
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """For the wanted columns, or else for all that can be tested."""
    sheet, tables, notes = activities.sheet, [], {}
    assert sheet is not None
    adjusted = adjusted_columns(result.data.sheet, result.parameters.get("adjust"))
    if result.data.sheet is not None:  # Another sheet may lack what the run adjusted for.
        sheet = sheet.assign(**{title: result.data.sheet[title] for title in adjusted})
        activities = replace(activities, sheet=sheet)
    courses = _courses_in_input_order(result.data)
    for title, is_factor in (wanted or _testable(sheet, adjusted)).items():
        with suppress(*[InputError] * (not wanted)):
            found = drivers_of(activities, title, is_factor, adjusted, courses)
            tables.append(found.table.assign(column=title)[_DRIVER_COLUMNS])
            notes[title] = [spell(note) for note in found.notes[:-1]]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_DRIVER_COLUMNS), notes


def _courses_in_input_order(data: Dataset) -> Courses | None:
    if data.courses is None:
        return None
    order = np.argsort(data.positions)
    by_sample: dict[str, Any] = {
        name: each[order] for name, each in data.courses.arrays().items() if name != "memories"
    }
    return replace(data.courses, **by_sample)


def _testable(sheet: pd.DataFrame, adjusted: dict[str, bool]) -> dict[str, bool]:
    """Columns of ids are left out, as they are for module traits."""
    kinds = {title: is_categorical(sheet[title]) for title in held_columns(sheet) if title not in adjusted}
    return {
        title: is_factor
        for title, is_factor in kinds.items()
        if not (is_factor and sheet[title].nunique() * 2 > sheet[title].count())
    }


def _scored(data: Dataset, regulons: Regulons, sheet: pd.DataFrame | None) -> Activities:
    chosen, order, twins = fitted_samples(len(data.samples)), np.argsort(data.positions), twin_sets(data)
    scorer = regulons.fit(fitted := data.values[:, chosen])
    return Activities(
        scorer.scores(data.values)[:, order],
        [data.samples[place] for place in order],
        None if sheet is None else sheet.iloc[order],
        regulons,
        scorer,
        fitted,
        np.argsort(order)[chosen],
        notes=[],
        symbols=data.symbols,
        twins=None if twins is None else twins[order],
        of_cells=data.n_cells > 0,
        donors=data.donors if sheet is not None and data.donors in sheet else None,
    )
