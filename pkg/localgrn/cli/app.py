"""The `localgrn` command."""

import atexit
import gc
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from localgrn.api.network import load
from localgrn.api.verb import VERBS
from localgrn.cli.commands import FORCE, INTERRUPTED_STATUS, VerbCommand, figure_option
from localgrn.cli.options import PATH, in_galaxy, in_shell, parameter_of
from localgrn.core.errors import DataWarning, InputError, NotInstalledError
from localgrn.core.options import options_of
from localgrn.core.spelling import spelling
from localgrn.core.version import __version__
from localgrn.io.files import check_file, protecting

INPUT_ERROR_STATUS = 2


def _cure_first(error: InputError) -> str:
    """Galaxy's history shows only the start of a message. Its first sentence is the cause."""
    cause, *rest = re.split(r"(?<=\.)\s(?=[A-Z“])", str(error), maxsplit=1)
    cure = (
        ["Ask this Galaxy's administrator to install it."] if isinstance(error, NotInstalledError) else rest
    )
    return f"What to do: {cure[0]}\nWhy: {cause}" if cure else cause


class _App(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Galaxy's tools set this, so that messages name the form's fields.
        is_galaxy = os.environ.get("LOCALGRN_INTERFACE") == "galaxy"
        with (
            spelling(in_galaxy if is_galaxy else in_shell, short_numbers=is_galaxy),
            warnings.catch_warnings(),
        ):
            warnings.showwarning = lambda message, *_, **__: click.echo(f"Warning: {message}", err=True)
            warnings.simplefilter("always", DataWarning)
            try:
                return super().invoke(ctx)
            except InputError as error:
                click.echo(_cure_first(error) if is_galaxy else f"Error: {error}", err=True)
                sys.exit(INPUT_ERROR_STATUS)
            except MemoryError:
                click.echo(
                    "Error: The memory ran out. Ask for more, or use fewer genes or threads.", err=True
                )
                sys.exit(1)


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
    if figure is not None:
        with protecting(VERBS["Network.plot"].inputs({"network": result, **drawing})):
            check_file(figure, force)
    network = load(result)
    if figure is not None:
        from localgrn.view.style import notice, save_figure

        save_figure(
            network.plot(**drawing) if len(network.edges) else notice("No edge passed the cut."), figure
        )
    click.echo(network.summary)


for _verb in VERBS.values():
    if _verb.command is not None:
        (benchmark if _verb.command.startswith("benchmark ") else app).add_command(VerbCommand(_verb))


def _print_any_text() -> None:
    """Windows gives redirected output a code page, which lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


@contextmanager
def _stopping_on_interrupt() -> Iterator[None]:
    """Ctrl-C ends in one status, though click, or a library that is loading, makes another error of it."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    # A job in the background ignores the signal, and must go on doing so.
    earlier = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, interrupt if earlier is signal.default_int_handler else earlier)
    try:
        yield
    except BaseException as error:
        if not interrupted or (isinstance(error, SystemExit) and not error.code):
            raise
        sys.exit(INTERRUPTED_STATUS)
    finally:
        signal.signal(signal.SIGINT, earlier)


def main() -> None:
    with _stopping_on_interrupt():
        # A quarter of a short run would go on searching the libraries' own objects for garbage.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        _print_any_text()
        app(prog_name="localgrn")
