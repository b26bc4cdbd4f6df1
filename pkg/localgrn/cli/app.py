"""The `localgrn` command."""

import atexit
import gc
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from localgrn.api.network import load
from localgrn.api.verb import VERBS
from localgrn.cli.commands import FORCE, VerbCommand, figure_option
from localgrn.cli.options import PATH, in_galaxy, in_shell, parameter_of
from localgrn.core.errors import DataWarning, InputError
from localgrn.core.options import options_of
from localgrn.core.spelling import spelling
from localgrn.core.version import __version__
from localgrn.io.files import refuse_to_replace_file

INPUT_ERROR_STATUS = 2


class _App(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Galaxy's tools set this, so that messages name the form's fields.
        with (
            spelling(in_galaxy if os.environ.get("LOCALGRN_INTERFACE") == "galaxy" else in_shell),
            warnings.catch_warnings(),
        ):
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            warnings.simplefilter("always", DataWarning)
            try:
                return super().invoke(ctx)
            except InputError as error:
                click.echo(f"Error: {error}", err=True)
                sys.exit(INPUT_ERROR_STATUS)


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, message="%(version)s")
def app() -> None:
    """Infer gene networks from expression data, and say in which samples each edge holds."""


@app.group()
def benchmark() -> None:
    """Compare the methods on public data."""


_DRAWING = [parameter_of(option) for option in options_of(VERBS["Network.plot"].function)]


@app.command(params=[click.Argument(["result"], type=PATH), figure_option("figure"), *_DRAWING, FORCE])
def summary(result: Path, figure: Path | None, force: bool, **drawing: Any) -> None:
    """Print what a run read and found."""
    if figure is None and drawing["genes"] is not None:
        raise click.UsageError("--genes chooses what --figure draws. Give both.")
    network = load(result)
    if figure is not None:
        from localgrn.view.style import notice, save_figure

        refuse_to_replace_file(figure, force)
        save_figure(
            network.plot(**drawing) if len(network.edges) else notice("No edge passed the cut."), figure
        )
    click.echo(network.summary)


for _verb in VERBS.values():
    if _verb.command is not None:
        (benchmark if _verb.command.startswith("benchmark ") else app).add_command(VerbCommand(_verb))


def main() -> None:
    # A quarter of a short run would go on searching the libraries' own objects for garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    app(prog_name="localgrn")
