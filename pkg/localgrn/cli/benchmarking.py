"""The `simulate`, `evaluate` and `benchmark` commands."""

from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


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
