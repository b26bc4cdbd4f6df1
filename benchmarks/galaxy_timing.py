"""Time of each Galaxy tool's job, from submitting it to its last output, on a small and a large input.

Usage, while `make galaxy` runs: .venv-galaxy/bin/python benchmarks/galaxy_timing.py [--tools regnet,infer]
The peer is Galaxy's own "Select first" tool, whose time is what any job costs.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

from bioblend.galaxy import GalaxyInstance

SIZES = {"small": (100, 100, 20), "large": (5000, 300, 200)}
"""Genes, samples and regulators."""
DREAM4_GENES, GENE_SPACING, SET_SIZE = 100, 300, 25
UNFINISHED = ("new", "upload", "waiting", "queued", "running")


class History:
    def __init__(self, galaxy, name):
        self.galaxy, self.id = galaxy, galaxy.histories.create_history(name)["id"]

    def finished(self, submitted):
        job = submitted["jobs"][0]["id"]
        while (state := self.galaxy.jobs.get_state(job)) in UNFINISHED:
            time.sleep(0.2)
        if state != "ok":
            sys.exit(f"A job ended as {state}: {self.galaxy.jobs.show_job(job, True)['stderr']}")
        return {output["output_name"]: {"src": "hda", "id": output["id"]} for output in submitted["outputs"]}

    def run(self, tool, inputs):
        start = time.perf_counter()
        outputs = self.finished(self.galaxy.tools.run_tool(self.id, tool, inputs))
        return outputs, time.perf_counter() - start

    def upload(self, lines, kind):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input")
            path.write_text("".join(f"{line}\n" for line in lines))
            (dataset,) = self.finished(self.galaxy.tools.upload_file(path, self.id, file_type=kind)).values()
        return dataset

    def rows(self, dataset):
        text = self.galaxy.datasets.download_dataset(dataset["id"]).decode()
        return [line.split("\t") for line in text.splitlines()]

    def collection(self, datasets):
        elements = [{"name": name, **dataset} for name, dataset in datasets.items()]
        description = {"name": "list", "collection_type": "list", "element_identifiers": elements}
        return {
            "src": "hdca",
            "id": self.galaxy.histories.create_dataset_collection(self.id, description)["id"],
        }


def annotations(history, genes):
    """Random gene sets, and a random genome that holds the genes."""
    draw = random.Random(0)
    sets = ("\t".join([f"set{i}", "random", *draw.sample(genes, SET_SIZE)]) for i in range(len(genes)))
    bases = "".join(draw.choices("ACGT", k=GENE_SPACING * (len(genes) + 1)))
    places = ((gene, GENE_SPACING * i) for i, gene in enumerate(genes, 1))
    features = (f"chr\t.\tgene\t{start}\t{start + 99}\t.\t+\t.\tID={gene}" for gene, start in places)
    return (
        history.upload(sets, "tabular"),
        history.upload([">chr", bases], "fasta"),
        history.upload(["##gff-version 3", *features], "gff3"),
    )


def challenge_files(history, table, truth):
    by_sample = ("\t".join(column) for column in list(zip(*table[1:], strict=True))[1:])
    expression = history.upload(["\t".join(row[0] for row in table[1:]), *by_sample], "tabular")
    gold = history.upload((f"{row[0]}\t{row[1]}\t1" for row in truth[1:]), "tabular")
    return history.collection(
        {"insilico_size100_1_knockouts.tsv": expression, "DREAM4_GoldStandard_InSilico_Size100_1.tsv": gold}
    )


def measure(history, size, wanted):
    n_genes, n_samples, n_regulators = size
    seconds = {}
    shape = {"n_genes": n_genes, "n_samples": n_samples, "advanced|n_regulators": n_regulators}
    study, seconds["simulate"] = history.run("localgrn_simulate", shape | {"conditional": 0.2})
    _, seconds["Galaxy's own Select first"] = history.run("Show beginning1", {"input": study["truth"]})
    data = {"source|kind": "table", "source|expression": study["expression"]}
    data |= {"regulators": study["regulators"], "samples": study["samples"]}
    result, seconds["regnet"] = history.run("localgrn_regnet", data)
    network = {"network": result["result"]}
    table, (first, second, *_) = history.rows(study["expression"]), history.rows(result["edges"])[1]
    sets, genome, gff = annotations(history, [row[0] for row in table[1:]])
    regulons = {"source|kind": "table", "source|expression": study["expression"], "regulons": study["truth"]}
    rewired, seconds["rewiring"] = history.run("localgrn_rewiring", data | {"by": "treatment"})
    course, _ = history.run("localgrn_simulate", shape | {"time_points": 10})
    in_time = {
        name: course[name.removeprefix("source|")] for name in ("source|expression", "regulators", "samples")
    }
    jobs = {
        "infer, prior": data | {"prior": study["truth"]},
        "infer, time": data | in_time,
        "infer_by": data | {"by": "treatment"},
        "rewired_regulators": {"network": rewired["result"]},
        "activity": regulons,
        "drivers": regulons | {"samples": study["samples"], "by": "treatment"},
        "add_regulons": regulons,
        "groupings": network,
        "report": network,
        "assign": network | {"first": first, "second": second, "source|expression": study["expression"]},
        "dbomm": data,
        "infer": data,
        "baseline": data,
        "cut": network | {"rule|by": "same", "per_gene": 5},
        "export": network,
        "evaluate": {"networks_0|network": result["result"], "truth": study["truth"]},
        "explain": network | {"first": first, "second": second},
        "conditions": network,
        "tree": network | {"gene": second},
        "modules": network,
        "enrich": network | {"terms|kind": "sets", "terms|gene_sets": sets},
        "promoters": network | {"genome": genome, "gff": gff},
        "r_baseline": data,
    }
    if n_genes == DREAM4_GENES:
        files = challenge_files(history, table, history.rows(study["truth"]))
        methods = ["regnet", "dbomm", "infer", "pearson"]
        jobs["dream4"] = {"data": files, "kinds": ["knockouts"], "networks": ["1"], "methods": methods}
    for name, inputs in jobs.items():
        if name in wanted or not wanted:
            _, seconds[name] = history.run(f"localgrn_{name.partition(',')[0]}", inputs)
            print(f"{name}, {n_genes:,} genes: {seconds[name]:.1f} s", file=sys.stderr)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--key-file", type=Path, default=Path(".galaxy/api-key"))
    parser.add_argument(
        "--tools", default="", help="besides simulate, regnet and rewiring, which always run; default: all"
    )
    options = parser.parse_args()
    galaxy = GalaxyInstance(options.url, options.key_file.read_text())
    columns = []
    for name, size in SIZES.items():
        history = History(galaxy, f"Timing, {name}")
        history.upload(["Galaxy's first job is slower than the rest."], "txt")
        columns.append(measure(history, size, options.tools.replace(",", " ").split()))
    heads = (
        f"{genes:,} genes, {samples} samples, {tfs} regulators" for genes, samples, tfs in SIZES.values()
    )
    print(f"| Seconds in Galaxy | {' | '.join(heads)} |\n| --- | ---: | ---: |")
    for tool in columns[0]:
        print(f"| {tool} | {' | '.join(f'{c[tool]:.1f}' if tool in c else '' for c in columns)} |")


if __name__ == "__main__":
    main()
