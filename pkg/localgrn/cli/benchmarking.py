"""The `simulate`, `evaluate` and `benchmark` commands."""

from pathlib import Path
from typing import Any

import click

from localgrn.cli.options import FIGURE_FORMATS, FILE

FOLDER = click.Path(file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("-o", "--output", required=True, type=FOLDER, help="The folder to write.")
@click.option("--n-genes", default=100, help="Number of genes.")
@click.option("--n-samples", default=100, help="Number of samples.")
@click.option("--n-regulators", type=int, help="Number of regulators.  [default: a fifth of the genes]")
@click.option("--in-degree", default=2.0, help="Mean number of regulators of a gene.")
@click.option("--hubs/--no-hubs", default=True, help="Give a few regulators most of the targets.")
@click.option("--noise", default=0.2, help="Measurement noise, as a share of a gene's standard deviation.")
@click.option("--biological-noise", default=0.5, help="A gene's own variation, over that of its regulation.")
@click.option("--conditional", default=0.0, help="Share of edges that depend on the treatment.")
@click.option(
    "--counts", type=click.Choice(["none", "bulk", "sparse"]), default="none", help="Write read counts."
)
@click.option("--knockouts", default=0, help="How many of the samples have one gene knocked out.")
@click.option("--seed", default=0, help="Seed of the random draws.")
@click.option("--force", is_flag=True, help="Replace an earlier simulation in the folder.")
def simulate(output: Path, force: bool, **settings: Any) -> None:
    """Simulate expression data, with its true network and a sample sheet."""
    from localgrn.benchmark.simulate import simulate as run

    made = run(**settings)
    made.save(output, force=force)
    n_samples, n_genes = made.expression.shape
    click.echo(f"Wrote {n_genes:,} genes, {n_samples:,} samples and {len(made.truth):,} edges to {output}")


@click.command()
@click.argument("results", nargs=-1, required=True, metavar="RESULT...", type=click.Path(exists=True))
@click.option("--truth", required=True, type=FILE, help="The known edges: regulator and target on each row.")
@click.option("-o", "--output", type=NEW_FILE, help="Write the measures here, a row for each RESULT.")
@click.option("--plot", type=NEW_FILE, help="Write the precision-recall curves here (PNG, SVG or PDF).")
@click.option("--figure-format", type=FIGURE_FORMATS, help="Of the plot.  [default: by its name]")
@click.option(
    "--name", "names", multiple=True, help="A label for each RESULT, in order.  [default: its path]"
)
@click.option(
    "--directed/--undirected",
    default=None,
    help="Whether an edge must point the right way.  [default: if every RESULT is directed]",
)
@click.option(
    "--restrict",
    type=click.Choice(["none", "genes", "regulators"]),
    default="none",
    help="Count only the genes of the known edges, or only their regulators against their genes.",
)
@click.option("--genes", type=FILE, help="Count pairs among these genes.  [default: the measured genes]")
@click.option("--regulators", type=FILE, help="Count only these as sources.  [default: the result's]")
@click.option("--symmetric", is_flag=True, help="The edge lists are undirected.")
@click.option(
    "--rank-by",
    type=click.Choice(["largest", "absolute", "smallest"]),
    default="largest",
    help="Which scores of an edge list are strong.",
)
@click.option("--force", is_flag=True, help="Replace earlier output.")
def evaluate(
    results: tuple[str, ...],
    output: Path | None,
    plot: Path | None,
    figure_format: str | None,
    names: tuple[str, ...],
    symmetric: bool,
    force: bool,
    **settings: Any,
) -> None:
    """Judge each RESULT (ours, or anyone's edge list) against known edges."""
    from localgrn.benchmark.evaluate import compare
    from localgrn.network.exports import write_table
    from localgrn.overwrite import refuse_to_replace_file

    if names and not len(results) == len(names) == len(set(names)):
        raise click.UsageError("Give a different --name for each RESULT, or none.")
    for path in filter(None, (output, plot)):
        refuse_to_replace_file(path, force)
    found = compare(
        dict(zip(names or results, results, strict=True)), symmetric=symmetric or None, **settings
    )
    if plot is not None:
        from localgrn.report.style import save_figure

        save_figure(found.plot(), plot, figure_format)
    if output is not None:
        write_table(found.table, output)
    click.echo(str(found))


@click.group()
def benchmark() -> None:
    """Compare the methods on public data."""


@benchmark.command()
@click.option("-o", "--output", required=True, type=FOLDER, help="The folder to write.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of the challenge's files.  [default: download them]",
)
@click.option("--methods", default="", help="Such as regnet,regnet-paper,genenet.  [default: all available]")
@click.option("--kinds", default="", help="Of multifactorial,knockouts,knockdowns.  [default: all]")
@click.option("--networks", default="", help="Of 1,2,3,4,5.  [default: all]")
@click.option("--threads", type=click.IntRange(1), default=1, help="For native methods; R always has one.")
@click.option("--figure-format", type=FIGURE_FORMATS, default="png", help="Of the two figures.")
@click.option("--seed", default=0, help="Seed of the methods' random draws.")
@click.option("--force", is_flag=True, help="Replace an earlier benchmark in the folder.")
def dream4(output: Path, methods: str, kinds: str, networks: str, **settings: Any) -> None:
    """Run every available method on the 15 DREAM4 sets of 100 genes."""
    from localgrn.benchmark.dream4 import dream4 as run

    def listed(text: str) -> list[Any]:
        return [int(word) if word.isdecimal() else word for word in text.replace(",", " ").split()]

    result = run(
        output=output,
        methods=listed(methods),
        kinds=listed(kinds),
        networks=listed(networks),
        report=lambda line: click.echo(line, err=True),
        **settings,
    )
    means = result.summary.pivot(index="method", columns="kind", values="average_precision")
    means = means.loc[means.mean(axis=1).sort_values(ascending=False).index]
    click.echo("Mean average precision; direction does not count")
    click.echo(means.rename_axis(index=None, columns=None).to_string(float_format="{:.3f}".format))
    if len(result.skipped):
        click.echo(f"Skipped (see skipped.tsv): {', '.join(result.skipped['method'].unique())}")
    click.echo(f"Wrote the tables and figures to {output}")
