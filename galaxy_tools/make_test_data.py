"""Write galaxy_tools/localgrn/test-data: a small simulated study in every form that the tools take."""

import shutil
import tempfile
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import io, sparse

import localgrn as lg

FOLDER = Path(__file__).parent / "localgrn" / "test-data"
ODD_GENE = "it's $(id) \N{GREEK SMALL LETTER ALPHA}"
"""A name that a careless wrapper would run, or mangle."""
N_SAMPLES, MODULE_SIZE, N_COUNT_FILES, GENE_SPACING = 80, 7, 8, 200
MODULES = {"tfA": "a", "tfB": "b", "tfC": "c"}

random = np.random.default_rng(1)


def study() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Three regulators with their own targets. tfA's effect on the odd gene reverses under heat."""
    samples = pd.Index([f"s{i:02}" for i in range(1, N_SAMPLES + 1)], name="sample")
    heat = np.arange(N_SAMPLES) % 2 == 1
    sheet = pd.DataFrame(
        {"treatment": np.where(heat, "heat", "control"), "lab's batch": random.choice(["x", "y"], N_SAMPLES)},
        samples,
    )
    levels, edges = {}, []
    for regulator, letter in MODULES.items():
        levels[regulator] = random.normal(size=N_SAMPLES)
        for i in range(1, MODULE_SIZE + 1):
            noise = random.normal(scale=0.1 if i == 1 else 0.6, size=N_SAMPLES)
            levels[f"{letter}{i}"] = levels[regulator] * (1 if i % 2 else -1) + noise
            edges.append((regulator, f"{letter}{i}"))
    levels[ODD_GENE] = np.where(heat, 4 - levels["tfA"], levels["tfA"] - 2) + random.normal(0, 0.2, N_SAMPLES)
    edges.append(("tfA", ODD_GENE))
    x = (pd.DataFrame(levels, samples) + 8).round(3).rename_axis(columns="gene")
    return x, sheet, pd.DataFrame(edges, columns=["regulator", "target"])


def write_counts(x: pd.DataFrame) -> None:
    """One file for each sample, as HTSeq writes them."""
    for sample, levels in x.head(N_COUNT_FILES).iterrows():
        counts = pd.Series(random.poisson(2 ** (levels + 2)), x.columns)
        counts["__no_feature"] = 100
        counts.to_csv(FOLDER / f"{sample}.counts.tsv", sep="\t", header=False)


def write_biology(genes: list[str], truth: pd.DataFrame) -> None:
    sets = truth.groupby("regulator")["target"].agg("\t".join)
    (FOLDER / "pathways.gmt").write_text(
        "".join(
            f"pathway_{MODULES[tf].upper()}\tsimulated\t{tf}\t{targets}\n" for tf, targets in sets.items()
        )
    )
    terms = {tf: f"GO:000000{i}" for i, tf in enumerate(MODULES, 1)}
    annotations = pd.DataFrame({"gene": truth["target"], "term": truth["regulator"].map(terms)})
    annotations.to_csv(FOLDER / "annotations.tsv", sep="\t", index=False)
    stanzas = (f"[Term]\nid: {term}\nname: response to {tf}\n" for tf, term in terms.items())
    (FOLDER / "ontology.obo").write_text("\n".join(["format-version: 1.2\nontology: simulated\n", *stanzas]))

    starts = {gene: GENE_SPACING * i + 161 for i, gene in enumerate(genes) if gene != ODD_GENE}
    bases = random.choice(list("ACGT"), GENE_SPACING * len(genes))
    bases[starts["a1"] - 11 : starts["a1"] - 1] = list("TTGACATATA")
    (FOLDER / "genome.fasta").write_text(f">chr\n{''.join(bases)}\n")
    rows = (f"chr\t.\tgene\t{start}\t{start + 29}\t.\t+\t.\tID={gene}\n" for gene, start in starts.items())
    (FOLDER / "genes.gff3").write_text("".join(["##gff-version 3\n", *rows]))


def write_challenge_layout(x: pd.DataFrame, truth: pd.DataFrame) -> None:
    """The same study, laid out as DREAM4's files are."""
    names = {gene: f"G{i}" for i, gene in enumerate(x.columns, 1)}
    x.rename(columns=names).to_csv(FOLDER / "challenge_expression.tsv", sep="\t", index=False)
    gold = truth.replace(names).assign(known=1)
    gold.to_csv(FOLDER / "challenge_truth.tsv", sep="\t", index=False, header=False)


def write_time_course() -> None:
    made = lg.simulate(12, 96, time_points=12)
    made.expression.round(2).T.to_csv(FOLDER / "course_expression.tsv", sep="\t", index_label="gene")
    sheet = made.samples[["time", "series"]].set_axis(["minutes", "flask"], axis=1)
    sheet.to_csv(FOLDER / "course_samples.tsv", sep="\t")


def write_cells() -> None:
    """As Cell Ranger does. tfB is high in B cells, and tfC acts in T cells only."""
    rng, types = np.random.default_rng(2), np.repeat(["B cell", "T cell", "platelet"], [150, 150, 10])
    levels = {f"other{i}": np.zeros(len(types)) for i in range(12)}
    for regulator, letter in MODULES.items():
        levels[regulator] = own = rng.normal(size=len(types)) + 2 * (types == "B cell") * (letter == "b")
        acting = np.where((types == "T cell") | (letter != "c"), own, rng.normal(size=len(types)))
        levels |= {f"{letter}{i}": acting * (-1) ** (i + 1) / i**0.7 for i in range(1, MODULE_SIZE + 1)}
    counts = rng.poisson(2 * np.exp(list(levels.values())) * rng.lognormal(0, 0.3, len(types)))
    io.mmwrite(FOLDER / "matrix.mtx", sparse.coo_array(counts))
    features = (f"ID{number}\t{gene}\tGene Expression\n" for number, gene in enumerate(levels))
    (FOLDER / "features.tsv").write_text("".join(features))
    sheet = pd.DataFrame({"barcode": [f"cell{i}" for i in range(len(types))], "cell_type": types})
    sheet["barcode"].to_csv(FOLDER / "barcodes.tsv", index=False, header=False)
    sheet.to_csv(FOLDER / "cell_types.tsv", sep="\t", index=False)
    cells = anndata.AnnData(
        sparse.csr_matrix(counts.T), sheet.set_index("barcode"), pd.DataFrame(index=list(levels))
    )
    cells.write_h5ad(FOLDER / "cells.h5ad", compression="gzip")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    x, sheet, truth = study()
    x.T.to_csv(FOLDER / "expression.tsv", sep="\t")
    x.to_csv(FOLDER / "expression.csv")
    anndata.AnnData(x.to_numpy(), sheet, pd.DataFrame(index=x.columns)).write_h5ad(FOLDER / "expression.h5ad")
    broken = x.T.iloc[:4, :12].astype(object)
    broken.iloc[2, 3] = "high"
    broken.to_csv(FOLDER / "broken.tsv", sep="\t")
    sheet.to_csv(FOLDER / "samples.tsv", sep="\t")
    states = pd.DataFrame({"state": np.where(x["tfB"] > 8.5, "induced", "resting")}, x.index)
    states.to_csv(FOLDER / "states.tsv", sep="\t")
    truth.to_csv(FOLDER / "truth.tsv", sep="\t", index=False)
    (FOLDER / "regulators.txt").write_text("".join(f"{name}\n" for name in MODULES))
    write_counts(x)
    write_time_course()
    write_cells()
    write_biology(list(x.columns), truth)
    write_challenge_layout(x, truth)
    with tempfile.TemporaryDirectory() as scratch:
        lg.dbomm(x, regulators=list(MODULES), samples=sheet, progress=False).save(scratch)
        shutil.copyfile(Path(scratch) / "network.npz", FOLDER / "network.npz")
        rewired = lg.rewiring(x, regulators=list(MODULES), samples=sheet, by="treatment", progress=False)
        rewired.save(scratch, force=True)
        shutil.copyfile(Path(scratch) / "network.npz", FOLDER / "rewired.npz")
    pearson = lg.baseline(x, "pearson", progress=False)
    pearson.export(FOLDER / "pearson.tsv", force=True)
    # Galaxy's Filter drops the header, unless it is told to skip it.
    filtered = pearson.edges.query("source == 'tfA' or target == 'tfA'")
    filtered.to_csv(FOLDER / "filtered.tsv", sep="\t", index=False, header=False, float_format="%.6g")
    (FOLDER / "symbols.tsv").write_text("id\tsymbol\ntfA\tALPHA\na1\tFirst\n")


if __name__ == "__main__":
    main()
