"""Seconds for every command, on a small and a large input, from Python, the shell and R.

Python and R are warm and their inputs are in memory; the shell's time includes start-up, reading and writing.
Rscript must have the R package. galaxy_timing.py does the same for Galaxy.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import anndata
import numpy as np

import localgrn as lg
from common import QUIET, header, row, seconds

SIZES = {"Small": (100, 100), "Large": (5000, 300)}


def make_inputs(folder, n_genes, n_samples):
    simulation = lg.simulate(
        n_genes, n_samples, n_regulators=max(20, n_genes // 25), conditional=0.2, seed=51
    )
    simulation.save(folder)
    rng, genes = np.random.default_rng(0), list(simulation.expression.columns)
    sets = [
        "\t".join([f"set{number}", "", *rng.choice(genes, 30, replace=False)])
        for number in range(n_genes // 2)
    ]
    (folder / "sets.gmt").write_text("\n".join(sets) + "\n")
    bases = "".join(rng.choice(list("ACGT"), 1000 * (n_genes + 1)))
    (folder / "genome.fa").write_text(
        ">chr\n" + "\n".join(bases[at : at + 80] for at in range(0, len(bases), 80)) + "\n"
    )
    features = [
        f"chr\t.\tgene\t{1000 * at + 300}\t{1000 * at + 900}\t.\t+\t.\tID={gene};Name={gene}"
        for at, gene in enumerate(genes)
    ]
    (folder / "genome.gff3").write_text("##gff-version 3\n" + "\n".join(features) + "\n")
    return simulation


def time_all(folder, n_genes, n_samples):
    simulation = make_inputs(folder, n_genes, n_samples)
    x, given = (
        simulation.expression,
        {"regulators": simulation.regulators, "samples": simulation.samples, **QUIET},
    )
    net = lg.infer(x, **given)
    net.save(folder / "net")
    source, target = net.edges.iloc[0, :2]
    inputs = "expression.tsv --regulators regulators.txt --samples samples.tsv"
    rewired = lg.rewiring(x, by="treatment", **given)
    rewired.save(folder / "rewired")
    course = lg.simulate(n_genes, n_samples, n_regulators=len(simulation.regulators), time_points=10, seed=52)
    course.save(folder / "course")
    in_time = "course/expression.tsv --regulators course/regulators.txt --samples course/samples.tsv"
    known, sheet = "expression.tsv --regulons truth.tsv", {"samples": simulation.samples}
    calls = {
        f"infer {inputs}": lambda: lg.infer(x, **given).edges,
        f"regnet {inputs}": lambda: lg.regnet(x, **given).edges,
        f"dbomm {inputs}": lambda: lg.dbomm(x, **given).edges,
        f"baseline spearman {inputs}": lambda: lg.baseline(x, "spearman", **given).edges,
        f"rewiring {inputs} --by treatment": lambda: lg.rewiring(x, by="treatment", **given).edges,
        f"infer --prior truth.tsv {inputs}": lambda: lg.infer(x, prior=simulation.truth, **given).edges,
        f"infer --by treatment {inputs}": lambda: lg.infer(x, by="treatment", **given).edges,
        f"infer --time time {in_time}": lambda: (
            lg.infer(
                course.expression, regulators=course.regulators, samples=course.samples, time="time", **QUIET
            ).edges
        ),
        "rewired-regulators rewired": lambda: lg.load(folder / "rewired").rewired_regulators(),
        f"activity {known}": lambda: lg.activity(x, simulation.truth),
        f"drivers {known} --samples samples.tsv --by treatment": lambda: lg.drivers(
            x, simulation.truth, by="treatment", **sheet
        ),
        f"add-regulons {known}": lambda: lg.add_regulons(anndata.AnnData(x), simulation.truth),
        "cut net --per-gene 10": lambda: net.cut(per_gene=10).edges,
        "export net --format graphml": lambda: net.export(folder / "x.graphml", force=True),
        f"explain net {source} {target}": lambda: net.explain(source, target).conditions,
        "conditions net": net.conditions,
        "groupings net": net.groupings,
        f"assign net {source} {target} expression.tsv": lambda: net.assign(source, target, x),
        "report net": lambda: net.report(folder / "x.html", force=True),
        "modules net": lambda: lg.modules(net),
        "enrich net --gene-sets sets.gmt": lambda: lg.enrich(net, gene_sets=folder / "sets.gmt"),
        "promoters net --genome genome.fa --gff genome.gff3": lambda: lg.promoters(
            net, folder / "genome.fa", folder / "genome.gff3"
        ),
        "evaluate net --truth truth.tsv": lambda: lg.evaluate(net, simulation.truth),
        f"simulate --n-genes {n_genes} --n-samples {n_samples}": lambda: lg.simulate(n_genes, n_samples),
    }
    times = {}
    for line, call in calls.items():
        name = "".join(line.split()[: 1 + line.startswith("infer --")])
        command = [sys.executable, "-m", "localgrn", *line.split(), "-o", f"out-{name}", "--force"]
        in_python = seconds(call, repeats=2)
        in_shell = seconds(
            lambda c=command: subprocess.run(c, cwd=folder, check=True, capture_output=True),
            repeats=2,
            budget=2,
        )
        times[name] = f"{in_python:.2f}", f"{in_shell:.1f}"
    in_r = subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), folder], text=True)
    return {name: (*times[name], taken) for name, taken in map(str.split, in_r.splitlines())}


def main():
    columns = []
    for shape in SIZES.values():
        with tempfile.TemporaryDirectory() as folder:
            columns.append(time_all(Path(folder), *shape))
    header("Command", *(f"{size}, {interface}" for size in SIZES for interface in ("Python", "shell", "R")))
    for name in columns[0]:
        row(f"`{name}`", *(cell for column in columns for cell in column[name]))


if __name__ == "__main__":
    main()
