"""Contexts and rewiring on nulls from real residuals, planted edges, held-out samples and dcanr's simulation."""

import time

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, norm

import localgrn as lg
from common import QUIET, header, row, run_parts, warm_up

SEEDS = range(5)
N_PLANTED = 30
PLANTED = {"r = 0.7 in 33": (0, 0.7), "r = 0.7 in 95": (0.7, 0), "0.7 and -0.7": (0.7, -0.7)}


def study(folder):
    x = lg.read_expression(folder / "expression.tsv.xz", genes_in="columns")
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t").iloc[:, 1:].rename(index="s{}".format)
    return x.set_axis(sheet.index), sheet, (folder / "regulators.txt").read_text().split()


def unwired(x, groups, rng, spreads):
    """Each group keeps its means, and perhaps its spreads, while whole residual profiles change patients."""
    means = x.groupby(groups).transform("mean")
    scales = x.groupby(groups).transform("std") if spreads else 1
    return means + ((x - means) / scales).to_numpy()[rng.permutation(len(x))] * scales


def planted(x, groups, regulators, correlations, rng):
    """Some targets follow a regulator by the given r in each group. Their noise is their own residuals, shuffled."""
    x, others = x.copy(), [gene for gene in x if gene not in regulators]
    pairs = list(
        zip(*(rng.choice(genes, N_PLANTED, replace=False) for genes in (regulators, others)), strict=True)
    )
    for (_, group), r in zip(x.groupby(groups), correlations, strict=True):
        z = (group - group.mean()) / group.std()
        for source, target in pairs:
            made = r * z[source] + np.sqrt(1 - r * r) * rng.permutation(z[target].to_numpy())
            x.loc[group.index, target] = group[target].mean() + group[target].std() * made
    return x, set(map(frozenset, pairs))


def pairs_of(table):
    return set(map(frozenset, zip(table["source"], table["target"], strict=True)))


def by_fishers_z(x, inside, regulators):
    """The usual test, as in DGCA and dcanr, at a false discovery rate of 0.05."""
    first, second = (np.arctanh(x[side].corr().clip(-0.9999, 0.9999)) for side in (inside, ~inside))
    z = ((first - second) / np.sqrt(1 / (inside.sum() - 3) + 1 / ((~inside).sum() - 3))).to_numpy()
    is_source = x.columns.isin(regulators)
    rows, columns = np.nonzero(np.triu(is_source[:, None] | is_source, 1))
    passed = false_discovery_control(2 * norm.sf(np.abs(z[rows, columns]))) <= 0.05
    return set(map(frozenset, zip(x.columns[rows[passed]], x.columns[columns[passed]], strict=True)))


def nulls(data):
    x, sheet, regulators = study(data / "leukaemia")
    options = {"samples": sheet, "regulators": regulators, **QUIET}
    header("B and T differ in", "`conditions`, `infer`", "`conditions`, `dbomm`", "`rewiring`", "Fisher's z")
    for name, spreads in (("means", False), ("means and spreads", True)):
        counts = []
        for seed in range(10):
            null = unwired(x, sheet["lineage"], np.random.default_rng(seed), spreads)
            found = [method(null, **options).conditions() for method in (lg.infer, lg.dbomm)]
            found += [
                lg.rewiring(null, by="lineage", **options).edges,
                by_fishers_z(null, sheet["lineage"] == "T", regulators),
            ]
            counts.append(list(map(len, found)))
        row(name, *(f"{sum(each > 0)} of 10 runs, at most {max(each)}" for each in np.transpose(counts)))


def plain_edges(_):
    header("Genes x samples", "`infer`", "`dbomm`", "`regnet`")
    for shape in ((100, 60), (100, 200), (300, 800)):
        shares = []
        for method in (lg.infer, lg.dbomm, lg.regnet):
            called = []
            for seed in range(10):
                made = lg.simulate(*shape, conditional=0, seed=seed)
                edges = method(made.expression, samples=made.samples if seed % 2 else None, **QUIET).edges
                truth = pairs_of(made.truth.rename(columns={"regulator": "source"}))
                is_true = [
                    frozenset(pair) in truth for pair in zip(edges["source"], edges["target"], strict=True)
                ]
                called += edges["pattern"][is_true].isin(["local", "reversing"]).tolist()
            shares.append(f"{np.mean(called):.1%}")
        row("{} x {}".format(*shape), *shares)


def planted_edges(data):
    x, sheet, regulators = study(data / "leukaemia")
    options = {"samples": sheet, "regulators": regulators, **QUIET}
    header("Planted", "`rewiring`", "Fisher's z", "`conditions`, `infer`", "`conditions`, `dbomm`")
    for name, correlations in PLANTED.items():
        counts = np.zeros(6, int)
        for seed in SEEDS:
            made, truth = planted(x, sheet["lineage"], regulators, correlations, np.random.default_rng(seed))
            found = [
                pairs_of(lg.rewiring(made, by="lineage", **options).edges),
                by_fishers_z(made, sheet["lineage"] == "T", regulators),
            ]
            for method in (lg.infer, lg.dbomm):
                network = method(made, **options)
                found += [
                    pairs_of(network.conditions().query("column == 'lineage'")),
                    pairs_of(network.edges),
                ]
            counts += [len(each & truth) for each in found]
        shares = [f"{count / (N_PLANTED * len(SEEDS)):.0%}" for count in counts[:2]]
        row(name, *shares, *(f"{named} of {edges}" for named, edges in counts[2:].reshape(2, 2)))


def replicated(network, x, sheet, most=60):
    """For some of the local and reversing edges: is the relation stronger inside the context in these new samples?"""
    edges, outcomes = network.cut(pattern=["local", "reversing"]).edges, []
    for edge in edges.sample(min(most, len(edges)), random_state=0).itertuples():
        placed = network.explain(edge.source, edge.target).assign(x, sheet)
        sides = [x.loc[placed == number, [edge.source, edge.target]] for number in (1, 2)]
        if min(map(len, sides)) >= 5:
            if network.data.is_sparse:
                sides = [np.log1p(side.div(x.loc[side.index].sum(axis=1), axis=0) * 1e4) for side in sides]
            inside, outside = (edge.sign * np.nan_to_num(side.corr().iloc[0, 1]) for side in sides)
            outcomes.append(inside > outside)
    return outcomes


def held_out(data):
    header("Data", "`infer`", "`dbomm`")
    for name, unit in (
        ("leukaemia", None),
        ("ecoli_precise", "condition"),
        ("bsubtilis", "series"),
        ("pbmc", None),
    ):
        x, sheet, regulators = study(data / name)
        units = sheet.index.to_series() if unit is None else sheet[unit].fillna(sheet.index.to_series())
        cells, genes = [], {"top_variable": 400} if name == "pbmc" else {"regulators": regulators}
        for method in (lg.infer, lg.dbomm):
            outcomes = []
            for seed in range(20 if name == "leukaemia" else 4):
                half = units.isin(np.random.default_rng(seed // 2).permutation(units.unique())[seed % 2 :: 2])
                network = method(x[half], samples=sheet[half], **genes, **QUIET)
                outcomes += replicated(network, x[~half], sheet[~half])
            cells.append(f"{sum(outcomes)} of {len(outcomes)}")
        row(f"`{name}`", *cells)


def dcanr(data):
    folder = data / "dcanr_sim102"
    x, sheet, _ = study(folder)
    genes, truths = (pd.read_csv(folder / f"conditional_{part}.tsv", sep="\t") for part in ("genes", "truth"))
    header("Knock-down", "`rewiring`", "Fisher's z")
    for name, rows in truths[truths["Association"]].groupby("condition"):
        panel, truth = (
            x[genes["gene"][genes["condition"] == name]],
            pairs_of(rows.rename(columns={"regulator": "source"})),
        )
        found = (
            pairs_of(lg.rewiring(panel, samples=sheet, by=name, **QUIET).edges),
            by_fishers_z(panel, sheet[name] == 1, panel.columns),
        )
        row(name, *(2 * len(each & truth) / (len(each) + len(truth)) for each in found))


def speed(_):
    warm_up(
        lambda x, **options: lg.rewiring(
            x, samples=pd.DataFrame({"g": [*"ab"] * 20}, x.index), by="g", **options
        )
    )
    header("Conditional edges", "Rewired pairs", "Seconds")
    for share in (0.2, 0.0):
        made = lg.simulate(20_000, 200, n_regulators=1500, conditional=share)
        start = time.perf_counter()
        network = lg.rewiring(
            made.expression, samples=made.samples, by="treatment", regulators=made.regulators, **QUIET
        )
        row(f"{share:.0%}", len(network.edges), f"{time.perf_counter() - start:.1f}")


if __name__ == "__main__":
    run_parts(__doc__, nulls, plain_edges, planted_edges, held_out, dcanr, speed)
