"""The `localgrn` command."""

import atexit
import gc
import sys

import click

from localgrn.cli import benchmarking, biology, explaining, inference, results
from localgrn.errors import InputError
from localgrn.version import __version__

INPUT_ERROR_STATUS = 2


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, message="%(version)s")
def app() -> None:
    """Infer gene networks from expression data, and say in which samples each edge holds."""


for _command in (
    *inference.COMMANDS,
    *results.COMMANDS,
    *explaining.COMMANDS,
    *(biology.modules, biology.enrich, biology.promoters),
    *(benchmarking.evaluate, benchmarking.simulate, benchmarking.benchmark),
):
    app.add_command(_command)


def main() -> None:
    # A quarter of a short run would go on searching the libraries' own objects for garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="localgrn")
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(INPUT_ERROR_STATUS)
