"""The commands that infer a network."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from localgrn import api
from localgrn.cli.options import FORCE, OUTPUT_FOLDER, PATH, READING, only_given, options_of
from localgrn.methods.registry import NATIVE_BASELINES, R_BASELINES
from localgrn.rbridge.options import R_PACKAGES

if TYPE_CHECKING:
    from localgrn.network.network import Network

CHECKPOINT_FOLDER = ".checkpoint"
INTERRUPTED_STATUS = 130

_RUNNING = [
    click.Option(["--scheduler", "client"], metavar="ADDRESS", help="Run the blocks on this Dask scheduler."),
    click.Option(["-q", "--quiet"], is_flag=True, help="Print errors and warnings only."),
    FORCE,
]


def _command(
    function: Callable[..., "Network"], leading: list[click.Parameter], own: list[click.Parameter]
) -> click.Command:
    def run(expression: Path, output: Path, force: bool, quiet: bool, **arguments: Any) -> None:
        from localgrn.engine.checkpoint import discard
        from localgrn.expression.reading import read_matrix
        from localgrn.network.folder import check_folder

        check_folder(output, force)
        given = only_given(arguments)
        reading = {name: given.pop(name) for option in READING if (name := str(option.name)) in given}
        x = read_matrix(
            expression, regulators=given.get("regulators"), samples=given.get("samples"), **reading
        )
        try:
            network = function(x, **given, checkpoint=output / CHECKPOINT_FOLDER, progress=not quiet)
        except KeyboardInterrupt:
            click.echo("\nStopped. The same command goes on from the blocks that were saved.", err=True)
            sys.exit(INTERRUPTED_STATUS)
        del x
        network.save(output, force)
        discard(output / CHECKPOINT_FOLDER)
        if not quiet:
            click.echo(
                f"Wrote {output / 'edges.tsv'}. Open {output / 'report.html'} to explore it.", err=True
            )

    expression = click.Argument(["expression"], type=PATH)
    parameters = [
        *leading,
        expression,
        OUTPUT_FOLDER,
        *options_of(function, ["progress"]),
        *own,
        *READING,
        *_RUNNING,
    ]
    about = (inspect.getdoc(function) or "").partition("\n\nArgs:")[0]
    return click.Command(function.__name__, callback=run, params=parameters, help=about)


def _r_options() -> list[click.Parameter]:
    return [
        click.Option(
            [f"--{option.name.replace('_', '-')}"],
            type=click.Choice(option.choices) if option.choices else option.type,
            is_flag=option.type is bool,
            default=option.default,
            help=f"{name}: {option.help}",
        )
        for name, package in R_PACKAGES.items()
        for option in package.options
    ]


_MEASURE = click.Argument(
    ["measure"], type=click.Choice([*NATIVE_BASELINES, *R_BASELINES], case_sensitive=False)
)

COMMANDS = [
    _command(api.infer, [], []),
    _command(api.regnet, [], []),
    _command(api.dbomm, [], []),
    _command(api.baseline, [_MEASURE], _r_options()),
]
