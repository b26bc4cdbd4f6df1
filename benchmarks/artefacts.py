"""Do processed values and bad samples invent edges, or hide real ones?"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import localgrn as lg
from common import QUIET, header, known_set, row, run_parts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from processed import ARTEFACTS, BULK_FORMS, CELL_FORMS

METHODS = (lg.infer, lg.dbomm, lg.regnet)
CLEAN = (
    "ecoli_m3d",
    "ecoli_precise",
    "ecoli_stress",
    "bsubtilis",
    "yeast_gasch",
    "leukaemia",
    "dcanr_sim102",
    "yeast_induction",
)


def independent(_):
    header("Independent genes as", "`infer`", "`dbomm`", "`regnet`")
    for name, make in ARTEFACTS.items():
        tables = [make(np.random.default_rng([seed, 16]), size) for seed in range(2) for size in (1, 3)]
        row(name, *(max(len(method(x, **QUIET).edges) for x in tables) for method in METHODS))


def real_cells(data):
    """Thinned counts, with each gene shuffled among cells of nearly the same depth."""
    rng = np.random.default_rng(0)
    counts = rng.binomial(
        lg.read_expression(data / "pbmc/expression.tsv.xz", genes_in="columns").to_numpy(int)[::2], 0.5
    )
    counts = counts[np.argsort(counts.sum(axis=1))]
    counts = np.vstack([rng.permuted(band, axis=0) for band in np.array_split(counts, len(counts) // 25)])
    genes = [
        str(gene) for gene in rng.choice(np.flatnonzero((counts > 0).mean(axis=0) > 0.05), 200, replace=False)
    ]
    header("`pbmc`, shuffled", "`infer`", "`dbomm`", "`regnet`")
    for name, form in CELL_FORMS.items():
        x = pd.DataFrame(form(counts)).rename(columns=str)
        row(name, *(len(method(x, genes=genes, **QUIET).edges) for method in METHODS))


def signal(_):
    header("Form", "AP", "Of the counts' AP")
    for kind, forms, shape in (
        ("bulk", BULK_FORMS, (200, 100)),
        ("sparse", CELL_FORMS, (150, 1000)),
    ):
        made = [lg.simulate(*shape, counts=kind, seed=seed) for seed in range(3)]
        plain = None
        for name, form in forms.items():
            networks = [
                lg.infer(
                    pd.DataFrame(form(each.expression.to_numpy()), columns=each.expression.columns),
                    keep_all=True,
                    **QUIET,
                )
                for each in made
            ]
            found = np.mean(
                [
                    lg.evaluate(net, each.truth).average_precision
                    for net, each in zip(networks, made, strict=True)
                ]
            )
            row(name, found, f"{found / (plain := plain or found):.0%}")


def one_bad_sample(_):
    def strongest(x):
        return set(lg.infer(x, **QUIET).edges.head(100)[["source", "target", "sign"]].itertuples(index=False))

    header("One sample is", "Of the 100 strongest signed edges stay, at worst")
    faults = {
        "all 0": lambda row: 0 * row,
        "not logged": np.exp2,
        "dim": lambda row: row - 4,
        "scrambled": lambda row: row[::-1],
    }
    tables = [lg.simulate(100, 100, seed=seed).expression for seed in range(4)]
    for name, fault in faults.items():
        row(
            name,
            min(
                len(strongest(x) & strongest(pd.concat([x[1:], x[:1] * 0 + fault(x.iloc[0].to_numpy())])))
                for x in tables
            ),
        )


def clean(data):
    header("Data", "Samples left out", "Genes dropped", "AP of `infer`")
    for folder in [
        *(data / name for name in CLEAN),
        *sorted((data / "beeline").iterdir()),
        data / "syntren/syntren300",
    ]:
        known = known_set(folder)
        network = lg.infer(known.x, regulators=known.regulators, keep_all=True, **QUIET)
        precision = known.judge(network).average_precision if known.truth.exists() else ""
        row(
            f"`{folder.name}`",
            network.info.get("samples_left_out") or "none",
            len(network.info["dropped"]),
            precision,
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(__doc__, independent, real_cells, signal, one_bad_sample, clean)
