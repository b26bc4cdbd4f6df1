"""The `modules`, `enrich` and `promoters` commands."""

from pathlib import Path
from typing import Any

import click

from localgrn.cli.options import FIGURE_FORMATS, FILE

MODULE_METHODS = ("communities", "components", "hierarchical")
ROWS_SHOWN = 10

result_argument = click.argument("result", type=click.Path(exists=True, path_type=Path))
folder_option = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write.",
)
force_option = click.option("--force", is_flag=True, help="Replace earlier output.")
regulators_option = click.option(
    "--regulators", type=FILE, help="Use these regulators' targets.  [default: the result's regulators]"
)


@click.command()
@result_argument
@folder_option
@click.option(
    "--method", type=click.Choice(MODULE_METHODS), default="communities", help="How to group genes."
)
@click.option("--min-size", default=3, help="Smaller groups go to module 0.")
@click.option("--resolution", default=1.0, help="Higher values give more and smaller modules.")
@click.option(
    "--neighbours", default=10, help="Measure modularity on this many strongest edges of each gene."
)
@click.option("--n-modules", type=int, help="Cut the hierarchy into this many.  [default: by modularity]")
@click.option("--figure-format", type=FIGURE_FORMATS, default="png", help="Of the heat map.")
@click.option("--seed", default=0, help="Seed of the community search.")
@force_option
def modules(result: Path, output: Path, figure_format: str, force: bool, **settings: Any) -> None:
    """Find the modules and hubs of a RESULT, and draw its heat map."""
    from localgrn.biology.modules import modules as run
    from localgrn.network.network import load

    found = run(load(result), **settings)
    found.save(output, figure_format=figure_format, force=force)
    if len(found.table):
        click.echo(found.table.head(ROWS_SHOWN).to_string(index=False))
    click.echo(f"Wrote {len(found.table):,} modules of {found.table['genes'].sum():,} genes to {output}")


@click.command()
@result_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The table to write.",
)
@click.option("--annotations", type=FILE, help="A GAF file, or a table of genes and terms.")
@click.option("--ontology", type=FILE, help="The OBO file of the annotations, such as go-basic.obo.")
@click.option("--gene-sets", type=FILE, help="A GMT file, in place of annotations.")
@click.option(
    "--groups", type=click.Choice([*MODULE_METHODS, "regulons"]), default="communities", help="What to test."
)
@click.option("--modules", "membership", type=FILE, help="Test the modules in this genes.tsv from `modules`.")
@regulators_option
@click.option("--fdr", default=0.05, help="List terms up to this q-value; 1 lists all.")
@click.option("--min-size", default=3, help="The smallest group to test.")
@click.option("--min-term-size", default=3, help="Test terms with at least this many measured genes.")
@click.option("--max-term-size", type=int, help="Test terms with at most this many measured genes.")
@click.option("--permutations", default=1000, help="Random gene sets for the Westfall-Young adjustment.")
@click.option("--seed", default=0, help="Seed of the random sets and the community search.")
@force_option
def enrich(result: Path, output: Path, membership: Path | None, force: bool, **settings: Any) -> None:
    """Test the modules or regulons of a RESULT for GO terms or other gene sets."""
    from localgrn.biology.enrichment import enrich as run
    from localgrn.biology.modules import read_modules
    from localgrn.network.exports import write_table
    from localgrn.network.network import load
    from localgrn.overwrite import refuse_to_replace_file

    refuse_to_replace_file(output, force)
    if membership is not None:
        if settings["groups"] != "communities":
            raise click.UsageError("Give --groups or --modules, not both.")
        settings["groups"] = read_modules(membership)
    table = run(load(result), **settings)
    write_table(table, output)
    click.echo("\n".join(table.attrs["notes"]))
    if len(table):
        best = table.drop_duplicates("group").head(ROWS_SHOWN)
        columns = ["group", "term", "name", "overlap", "group_size", "q_value", "westfall_young"]
        click.echo(best[columns].to_string(index=False, float_format="{:.2g}".format, max_colwidth=45))
    click.echo(f"Wrote {len(table):,} rows to {output}")


@click.command()
@result_argument
@folder_option
@click.option("--genome", required=True, type=FILE, help="The genome, as FASTA.")
@click.option("--gff", required=True, type=FILE, help="Its genes, as GFF3.")
@click.option("--operons", type=FILE, help="A table with the columns gene and operon.")
@regulators_option
@click.option("--length", default=150, help="Bases before the first gene's start.")
@click.option("--min-operons", default=5, help="Leave out regulators with fewer operons (or targets).")
@click.option("--max-operons", type=int, help="Keep only this many, those with the strongest edges.")
@force_option
def promoters(result: Path, output: Path, force: bool, **settings: Any) -> None:
    """Write the upstream sequences of each regulator's targets in a RESULT, ready for MEME."""
    from localgrn.biology.promoters import promoters as run
    from localgrn.network.network import load

    found = run(load(result), **settings)
    found.save(output, force=force)
    click.echo("\n".join(found.notes))
    click.echo(f"Wrote {len(found.table):,} sequences to {output}")
