"""The commands that work on a saved result."""

from pathlib import Path
from typing import Any

import click

from localgrn.cli.options import FORCE, OUTPUT_FOLDER, PATH, RESULT, option_for
from localgrn.network.export_formats import FORMATS

_CUTS = [option_for(name, None) for name in ("fdr", "per_gene", "min_score", "truth", "precision", "recall")]


@click.command(params=[RESULT, OUTPUT_FOLDER, *_CUTS, FORCE])
def cut(result: Path, output: Path, force: bool, **criteria: Any) -> None:
    """Cut a result again, with no refit."""
    from localgrn.network.network import load

    network = load(result).cut(**criteria)
    network.save(output, force)
    click.echo(network.summary, err=True)


@click.command(
    params=[RESULT, FORCE], epilog="\b\n" + "\n".join(f"{name:9} {about}" for name, about in FORMATS.items())
)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The file to write.")
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default, what the file's ending names.",
)
def export(result: Path, output: Path, format: str | None, force: bool) -> None:
    """Write a result's edges for another program."""
    from localgrn.network.network import load

    load(result).export(output, format, force)


@click.command(params=[RESULT, FORCE])
@click.argument("gene")
@click.option("--figure", type=PATH, metavar="FILE", help="Draw the tree too, as PNG, SVG or PDF.")
@click.option("--depth", default=4, help="The levels of splits to draw.")
def tree(result: Path, gene: str, figure: Path | None, depth: int, force: bool) -> None:
    """Print a gene's model tree as rules."""
    from localgrn.network.network import load
    from localgrn.overwrite import refuse_to_replace_file

    fitted = load(result).tree(gene)
    if figure is not None:
        from localgrn.report.style import save_figure

        refuse_to_replace_file(figure, force)
        save_figure(fitted.plot(depth), figure)
    click.echo(fitted)


@click.command(params=[RESULT, FORCE])
@click.option("--figure", type=PATH, metavar="FILE", help="Draw the network too, as PNG, SVG or PDF.")
def summary(result: Path, figure: Path | None, force: bool) -> None:
    """Print what a run read and found."""
    from localgrn.network.network import load
    from localgrn.overwrite import refuse_to_replace_file

    network = load(result)
    if figure is not None:
        from localgrn.report.style import notice, save_figure

        refuse_to_replace_file(figure, force)
        save_figure(network.plot() if len(network.edges) else notice("No edge passed the cut."), figure)
    click.echo(network.summary)


COMMANDS = [summary, cut, export, tree]
