"""Options that several commands share, and those that come from a Python signature."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from localgrn.expression.options import DUPLICATES, GENES_IN
from localgrn.parameters import PARAMETERS

PATH = click.Path(path_type=Path, readable=False)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FIGURE_FORMATS = click.Choice(["png", "svg", "pdf"])

READING = [
    click.Option(["--genes-in"], type=click.Choice(GENES_IN), help="Where the table has its genes."),
    click.Option(["--id-column"], metavar="COLUMN", help="The column that holds the gene ids."),
    click.Option(["--duplicates"], type=click.Choice(DUPLICATES), help="What to do with repeated gene ids."),
    click.Option(["--sheet"], metavar="NAME", help="The sheet of an xlsx workbook."),
    click.Option(["--layer"], metavar="NAME", help="The layer of an h5ad file."),
    click.Option(
        ["--na"], multiple=True, metavar="VALUE", help="A further mark of a missing value, such as -1."
    ),
]
RESULT = click.Argument(["result"], type=PATH)
FORCE = click.Option(["--force"], is_flag=True, help="Replace an earlier output.")
OUTPUT_FOLDER = click.Option(
    ["-o", "--output"], type=PATH, required=True, metavar="DIR", help="The result's folder."
)


def option_for(name: str, default: Any) -> click.Option:
    about = PARAMETERS[name]
    settings: dict[str, dict[str, Any]] = {
        "int": {"type": int},
        "float": {"type": float},
        "flag": {"is_flag": True},
        "choice": {"type": click.Choice(about.choices)},
        "file": {"type": PATH, "metavar": "FILE"},
        "text": {"metavar": "COLUMN"},
        "texts": {"metavar": "COLUMN", "multiple": True},
    }
    return click.Option(
        [f"--{name.replace('_', '-')}"], default=default, help=about.help, **settings[about.kind]
    )


def options_of(function: Callable[..., Any], skip: Iterable[str] = ()) -> list[click.Option]:
    """An option for each of a function's parameters that `PARAMETERS` describes, with the same default."""
    parameters = inspect.signature(function).parameters
    return [
        option_for(name, p.default)
        for name, p in parameters.items()
        if name in PARAMETERS and name not in skip
    ]


def only_given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Leave out the options that the user did not type, so that Python's own defaults apply."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in arguments.items() if source(name) is not ParameterSource.DEFAULT}
