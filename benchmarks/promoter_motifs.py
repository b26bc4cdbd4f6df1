"""Known motifs in the promoters of predicted targets: python benchmarks/promoter_motifs.py DATA"""

import sys
from pathlib import Path

import pandas as pd
from scipy.stats import hypergeom

import localgrn as lg

# Each motif is its textbook consensus. N is any base.
MOTIFS = {"lexA": ("CTGTNNNNNNNNACAG", 1), "fliA": ("TAAANNNNNNNNNNNNNNNGCCGATAA", 2)}
STRONGEST = 10


def has_motif(sequence: str, motif: str, mismatches: int) -> bool:
    return any(
        sum(wanted not in ("N", base) for wanted, base in zip(motif, sequence[start:], strict=False))
        <= mismatches
        for start in range(len(sequence) - len(motif) + 1)
    )


def check_promoters(networks: dict[str, lg.Network], x: pd.DataFrame, folder: Path) -> None:
    """`folder` holds the genome and its operons."""
    genome = folder / "genome.fasta.gz", folder / "genome.gff3.gz"
    operons = pd.read_csv(folder / "genes.tsv", sep="\t")[["gene", "operon"]]
    # Keeping every pair makes each measured operon a target, which gives the background.
    everything = lg.baseline(x, "pearson", regulators=list(MOTIFS), keep_all=True, progress=False)
    background = lg.promoters(everything, *genome, operons=operons).table
    print("| Method | Regulator | Strongest operons with the motif | All operons | p | Operons with it |")
    print("| --- | --- | --- | --- | --- | --- |")
    for method, network in networks.items():
        found = lg.promoters(
            network, *genome, operons=operons, regulators=list(MOTIFS), max_operons=STRONGEST
        ).table
        for regulator, motif in MOTIFS.items():
            ours, every = (table[table["regulator"] == regulator] for table in (found, background))
            hits, chance = (
                table["sequence"].map(lambda text, m=motif: has_motif(text, *m)) for table in (ours, every)
            )
            p = hypergeom.sf(hits.sum() - 1, len(chance), chance.sum(), len(hits))
            counts = f"{hits.sum()} of {len(hits)} | {chance.sum()} of {len(chance):,}"
            print(
                f"| `{method}` | {regulator} | {counts} | {p:.1g} | {', '.join(ours['operon'][hits.astype(bool)])} |"
            )


def main(data: Path) -> None:
    folder = data / "ecoli_precise"
    names = pd.read_csv(folder / "genes.tsv", sep="\t", index_col="gene")["gene_name"].dropna()
    names = names.drop_duplicates(keep=False)
    x = lg.read_expression(folder / "expression.tsv.xz", genes_in="columns").rename(columns=names)
    regulators = [names.get(gene, gene) for gene in (folder / "regulators.txt").read_text().split()]
    options = {"regulators": regulators, "samples": folder / "samples.tsv", "replicates": "condition"}
    networks = {method: getattr(lg, method)(x, **options, progress=False) for method in ("regnet", "dbomm")}
    check_promoters(networks, x, folder)

    x = lg.read_expression(data / "ecoli_m3d/expression.tsv.xz", genes_in="columns")
    listed = data / "ecoli_m3d/regulators.txt"
    networks = {method: getattr(lg, method)(x, regulators=listed, progress=False) for method in networks}
    check_promoters(networks, x, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
