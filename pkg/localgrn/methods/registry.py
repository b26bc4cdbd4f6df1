"""All the methods' records, by name. Imports nothing heavy, since `--help` reads it."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import options_of
from localgrn.methods.baselines.records import NATIVE_BASELINES
from localgrn.methods.cells.record import INFER_CELLS
from localgrn.methods.dbomm.record import DBOMM
from localgrn.methods.ensemble.record import INFER
from localgrn.methods.rbridge.records import R_BASELINES
from localgrn.methods.regnet.record import REGNET
from localgrn.methods.rewiring.record import REWIRING

BASELINES = {record.name: record for record in (*NATIVE_BASELINES, *R_BASELINES)}
METHODS = {record.name: record for record in (INFER, REGNET, DBOMM)} | BASELINES
"""Those that need nothing but the expression."""


def implementation_of(record: MethodRecord) -> Any:
    """Import the method's `Scorer`."""
    return resolve_name(f"localgrn.methods.{record.implementation}")


def stored_record(name: str, parameters: Mapping[str, Any]) -> MethodRecord:
    """The record of a stored result's method. Its edges do not depend on our still having that method."""
    record = (METHODS | {REWIRING.name: REWIRING}).get(name, MethodRecord(name, name, implementation=""))
    record = INFER_CELLS if parameters.get("of_cells") else record
    own = {
        option.name: parameters[option.name]
        for option in options_of(record.options)
        if option.name in parameters
    }
    return record.configured(record.options(**own))


class Variant(NamedTuple):
    title: str
    record: MethodRecord
    options: MethodOptions


def variants() -> dict[str, Variant]:
    """Each method with its defaults and, where it has a published form, in that too. The slow ones come last."""
    found = {}
    for record in sorted(METHODS.values(), key=lambda record: record.slow):
        found[record.name] = Variant(record.title + " (slow)" * record.slow, record, record.options())
        if "paper" in record.options().values():
            published: dict[str, Any] = {"paper": True}
            found[f"{record.name}-paper"] = Variant(
                f"{record.title} as published", record, record.options(**published)
            )
    return found
