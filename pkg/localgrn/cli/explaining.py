"""The `explain`, `conditions` and `report` commands."""

from pathlib import Path

import click

from localgrn.cli.options import FIGURE_FORMATS, FORCE, PATH, RESULT

VALUES_SHOWN = 15

_SAMPLES = click.Option(
    ["--samples"], type=PATH, metavar="FILE", help="A sample sheet.  [default: the one stored in the result]"
)
_FDR = click.Option(["--fdr"], default=0.05, help="List conditions up to this q-value.")


@click.command(params=[RESULT, _SAMPLES, _FDR, FORCE])
@click.argument("genes", nargs=2, metavar="GENE GENE")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Write the tables and the scatter here.")
@click.option("--figure-format", type=FIGURE_FORMATS, default="png", help="Of the scatter.")
def explain(
    result: Path,
    genes: tuple[str, str],
    samples: Path | None,
    fdr: float,
    output: Path | None,
    figure_format: str,
    force: bool,
) -> None:
    """Say in which samples two genes are related, and what marks those samples."""
    from localgrn.network.network import load

    why = load(result).explain(*genes, samples=samples, fdr=fdr)
    if output is not None:
        why.save(output, figure_format=figure_format, force=force)
    click.echo(why)
    if output is not None:
        click.echo(f"Wrote the tables and scatter.{figure_format} to {output}", err=True)


@click.command(params=[RESULT, _SAMPLES, _FDR, FORCE])
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write every value's edges to this table.")
def conditions(result: Path, samples: Path | None, fdr: float, output: Path | None, force: bool) -> None:
    """List the edges that are specific to each value in the sample sheet."""
    from localgrn.network.exports import write_table
    from localgrn.network.network import load
    from localgrn.overwrite import refuse_to_replace_file
    from localgrn.report.displays import as_text

    if output is not None:
        refuse_to_replace_file(output, force)
    table = load(result).conditions(samples, fdr=fdr)
    if len(table):
        values = (
            table.assign(pair=table["source"] + " - " + table["target"])
            .groupby(["column", "value"], sort=False)
            .agg(edges=("pair", "size"), strongest=("pair", "first"), q_value=("q_value", "first"))
        )
        click.echo(as_text(values.head(VALUES_SHOWN).reset_index()))
        if len(values) > VALUES_SHOWN:
            click.echo(f"... and {len(values) - VALUES_SHOWN:,} more values.")
    else:
        click.echo("No edge is specific to a value in the sample sheet.")
    if output is not None:
        write_table(table, output)
        click.echo(f"Wrote {len(table):,} rows to {output}", err=True)


@click.command(params=[RESULT, _SAMPLES, FORCE])
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="The page.  [default: the result's report.html]"
)
def report(result: Path, samples: Path | None, output: Path | None, force: bool) -> None:
    """Write a result's report again, for example with a new sample sheet."""
    from localgrn.network.network import load

    output = output or (result if result.is_dir() else result.parent) / "report.html"
    load(result).report(output, samples=samples, force=force)
    click.echo(f"Wrote {output}", err=True)


COMMANDS = [explain, conditions, report]
