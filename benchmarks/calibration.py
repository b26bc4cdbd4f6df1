"""How often the default cut reports an edge that is there by chance."""

import sys
from pathlib import Path

import numpy as np

import localgrn as lg
from common import QUIET, dream4_sets, header, public_set, row, run_parts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from made_up import MARGINALS, independent

METHODS = (lg.regnet, lg.dbomm, lg.infer)


def independent_genes(_):
    """The share of runs on 20 independent genes that report any edge."""
    header("Samples", "Method", *MARGINALS, "All")
    for n_samples, runs in ((17, 100), (100, 60), (500, 20)):
        for method in METHODS:
            rates = [
                np.mean(
                    [
                        len(
                            method(
                                independent(n_samples, 20, 1000 + run, kind), seed=run, threads=1, **QUIET
                            ).edges
                        )
                        > 0
                        for run in range(runs)
                    ]
                )
                for kind in MARGINALS
            ]
            row(
                f"{n_samples} ({runs} runs of each)",
                method.__name__,
                *(f"{rate:.0%}" for rate in rates),
                f"{np.mean(rates):.1%}",
            )


def half_shuffled(data):
    """The share of edges that touch a shuffled gene."""
    header("Data", "Method", "Edges", "Touch a shuffled gene")
    precise = public_set(data, "ecoli_precise")
    for name, tables, regulators in (
        ("DREAM4 multifactorial, 5 sets x 4", [known.x for known in dream4_sets(data)] * 4, None),
        ("Yeast, 17 x 2,884", [lg.read_expression(data / "yeast/tavazoie_expression.tsv")], None),
        ("`ecoli_precise`, 278 x 3,923", [precise.x], None),
        ("`ecoli_precise` with regulators", [precise.x], precise.regulators),
    ):
        for method in METHODS:
            touching = []
            for seed, x in enumerate(tables):
                rng, x = np.random.default_rng(seed), x.astype(float)
                shuffled = rng.permutation(x.columns)[: x.shape[1] // 2]
                x[shuffled] = rng.permuted(x[shuffled].to_numpy(), axis=0)
                edges = method(x, regulators=regulators, seed=seed, **QUIET).edges
                touching += list(edges["source"].isin(shuffled) | edges["target"].isin(shuffled))
            row(name, method.__name__, f"{len(touching):,}", f"{np.mean(touching):.1%}")


if __name__ == "__main__":
    run_parts(__doc__, independent_genes, half_shuffled)
