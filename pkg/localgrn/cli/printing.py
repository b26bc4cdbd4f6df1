"""What a command prints of its result. By default that is its text, or a table's first rows."""

from typing import Any

import click

from localgrn.api.network import Network
from localgrn.api.verb import Verb

ROWS_SHOWN = 15
_GROUPING = """{grouping}: {size:,} samples
  Edges: {only_inside:,} only inside, {only_outside:,} only outside, {reversing:,} reversing
  Conditions: {conditions}
  Markers: {markers}"""


def _first_rows(table: Any, what: str) -> str:
    from localgrn.view.displays import as_text

    more = f"\n... and {len(table) - ROWS_SHOWN:,} more {what}." * (len(table) > ROWS_SHOWN)
    return as_text(table.head(ROWS_SHOWN)) + more


def _conditions(table: Any) -> str:
    if table.empty:
        return "No edge is specific to a value in the sample sheet."
    grouped = table.assign(
        pair=table.get("source_name", table["source"]) + " - " + table.get("target_name", table["target"])
    ).groupby(["column", "value"], sort=False)
    values = grouped.agg(edges=("pair", "size"), strongest=("pair", "first"), q_value=("q_value", "first"))
    return _first_rows(values.reset_index(), "values")


def _terms(table: Any) -> str:
    best = table.drop_duplicates("group")[
        ["group", "term", "name", "overlap", "group_size", "q_value", "westfall_young"]
    ]
    shown = [_first_rows(best.assign(name=best["name"].str[:45]), "groups")] if len(best) else []
    return "\n".join([*table.attrs["notes"], *shown])


def _groupings(table: Any) -> str:
    if table.empty:
        return "No group of samples is the context of an edge."
    rows = table.head(ROWS_SHOWN).to_dict("records")
    return "\n".join(
        _GROUPING.format(**row) for row in rows
    ) + f"\n... and {len(table) - len(rows):,} more." * (len(table) > len(rows))


def _regulators(table: Any) -> str:
    return _first_rows(table, "regulators") if len(table) else "No pair is rewired."


def _activity(table: Any) -> str:
    return "\n".join(table.attrs["notes"])


def _drivers(table: Any) -> str:
    return "\n".join([*table.attrs["notes"], _first_rows(table.drop(columns=["p_value", "r"]), "rows")])


_TABLES = {
    "activity": _activity,
    "drivers": _drivers,
    "conditions": _conditions,
    "groupings": _groupings,
    "rewired_regulators": _regulators,
    "enrich": _terms,
}


def show(verb: Verb, result: Any) -> None:
    if isinstance(result, Network):
        click.echo(result.summary, err=True)
    elif hasattr(result, "columns"):
        click.echo(_TABLES.get(verb.name, lambda table: _first_rows(table, "rows"))(result))
    elif result is not None:
        click.echo(str(result))
