"""`infer` with a prior, on held-out targets, beside the Inferelator.

Usage: python benchmarks/priors.py [PART...] --data FOLDER
The part `peer` needs INFERELATOR_PYTHON: a Python in which `inferelator` is installed.
"""

import os
import resource
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import localgrn as lg
from common import ONE_CORE, header, public_set, row, run_parts, warm_up
from localgrn.core.errors import DataWarning
from localgrn.io.edge_lists import read_edges

SETS = ("bsubtilis", "ecoli_m3d", "ecoli_precise", "yeast_gasch")
TIGHT = 0.8
_PEER = """
import sys
from inferelator import inferelator_workflow, MPControl
MPControl.set_multiprocess_engine("local")
run = inferelator_workflow(regression="bbsr", workflow="tfa")
run.set_file_paths(input_dir=sys.argv[1], output_dir=sys.argv[1], expression_matrix_file="x.tsv",
                   tf_names_file="tfs.txt", priors_file="prior.tsv", gold_standard_file="prior.tsv")
run.set_file_properties(expression_matrix_columns_are_genes=True)
run.set_run_parameters(num_bootstraps=5, random_seed=1)
run.run().combined_confidences.to_csv(sys.argv[1] + "/scores.tsv", sep="\\t")
"""


class Task:
    def __init__(self, data, name):
        self.known = public_set(data, name)
        self.truth = read_edges(self.known.truth)
        self.regulators = self.known.regulators.read_text().split()
        self.targets = sorted(set(self.truth["target"]))

    def infer(self, prior, x=None, **options):
        x = self.known.x if x is None else x
        regulators = [gene for gene in self.regulators if gene in x]
        return lg.infer(x, regulators=regulators, prior=prior, **ONE_CORE, **options)

    def without(self, held):
        return self.truth[~self.truth["target"].isin(held)]

    def precision(self, scores, held):
        """Over these targets x the known regulators. `scores` has source, target and score."""
        pairs = pd.MultiIndex.from_product([sorted(set(self.truth["source"])), held])
        pairs = pairs[pairs.get_level_values(0) != pairs.get_level_values(1)]
        ranked = scores.set_index(["source", "target"])["score"].reindex(pairs, fill_value=-1)
        return average_precision_score(pairs.isin(self.truth.set_index(["source", "target"]).index), ranked)

    def by_degree(self, prior, held):
        degrees = prior["source"].value_counts().rename("score").reset_index()
        return self.precision(degrees.merge(pd.DataFrame({"target": held}), how="cross"), held)

    def tight_clusters(self):
        """Every fifth group of targets, where a correlation above 0.8 with any member joins the group."""
        from scipy.sparse.csgraph import connected_components

        _, groups = connected_components(self.known.x[self.targets].corr().to_numpy() > TIGHT)
        return [gene for gene, group in zip(self.targets, groups, strict=True) if group % 5 == 0]


def held_out(data):
    header(
        "Held out",
        "No prior",
        "Degree alone",
        "Prior",
        "Other four fifths",
        "Tight clusters: degree",
        "Prior",
    )
    for name in SETS:
        task = Task(data, name)
        fifths = [task.targets[start::5] for start in range(5)]
        found = [task.precision(task.infer(task.without(held), keep_all=True).edges, held) for held in fifths]
        alone, tight = task.infer(None, keep_all=True).edges, task.tight_clusters()
        row(
            f"`{name}`",
            task.precision(alone, fifths[0]),
            task.by_degree(task.without(fifths[0]), fifths[0]),
            found[0],
            f"{min(found[1:]):.2f} to {max(found[1:]):.2f}",
            task.by_degree(task.without(tight), tight),
            task.precision(task.infer(task.without(tight), keep_all=True).edges, tight),
        )


def operons(data):
    task, genes = Task(data, "ecoli_precise"), pd.read_csv(data / "ecoli_precise" / "genes.tsv", sep="\t")
    operon = genes.set_index("gene")["operon"].loc[task.targets]
    held = sorted(operon.index[operon.isin(sorted(set(operon.dropna()))[::5])])
    header("Whole operons held out", "Degree alone", "Prior")
    prior = task.without(held)
    row(
        "`ecoli_precise`",
        task.by_degree(prior, held),
        task.precision(task.infer(prior, keep_all=True).edges, held),
    )


def default_cut(data):
    header("Default cut", "Given, listed", "New", "Held out: precision", "Mean probability", "Recall")
    for name in SETS:
        task = Task(data, name)
        held = task.targets[::5]
        edges = task.infer(prior := task.without(held)).edges
        own = edges[edges["target"].isin(held) & edges["source"].isin(task.truth["source"])]
        right = len(own.merge(task.truth[["source", "target"]]))
        given = (edges["origin"] == "given").sum()
        recall = right / task.truth["target"].isin(held).sum()
        row(
            f"`{name}`",
            f"{given:,} of {len(prior):,}",
            f"{len(edges) - given:,}",
            right / len(own),
            own["probability"].mean(),
            recall,
        )


def motifs(data):
    task, prior = Task(data, "yeast_gasch"), read_edges(data / "yeast_gasch" / "motif_prior.tsv.xz")
    network = task.infer(prior, keep_all=True)
    header("All known edges", "The prior alone", "No prior", "Prior")
    rankings = prior.assign(score=prior["score"].abs()), task.infer(None, keep_all=True).edges, network.edges
    row("`yeast_gasch` with motifs", *(task.precision(each, task.targets) for each in rankings))
    print(next(line for line in network.summary.splitlines() if "bear" in line))


def false_priors(data):
    header("Over no prior", "Random", "Targets shuffled", "Four false edges for each true one")
    for name in SETS:
        task, rng = Task(data, name), np.random.default_rng(0)
        held = task.targets[::5]
        prior = task.without(held)[["source", "target"]]
        others = sorted(set(task.known.x.columns) - set(held))

        def random(count, task=task, rng=rng, others=others):
            return pd.DataFrame(
                {"source": rng.choice(task.regulators, count), "target": rng.choice(others, count)}
            )

        priors = (
            random(len(prior)),
            prior.assign(target=rng.permutation(prior["target"].to_numpy())),
            pd.concat([prior, random(4 * len(prior))]),
        )
        alone = task.precision(task.infer(None, keep_all=True).edges, held)
        row(
            f"`{name}`",
            *(
                f"{task.precision(task.infer(each, keep_all=True).edges, held) / alone:.2f}x"
                for each in priors
            ),
        )


def peer(data):
    """Both see the known network's genes alone, and are timed on one core."""
    header("Known genes", "Inferelator: AP", "CPU s", "localgrn: AP", "CPU s", "Speed")
    warm_up(lg.infer)
    for name in os.environ.get("PRIOR_SETS", "ecoli_m3d yeast_gasch").split():
        task = Task(data, name)
        held = task.targets[::5]
        prior, x = (
            task.without(held),
            task.known.x[sorted({*task.targets, *task.truth["source"]})].dropna(axis=1),
        )
        start = time.process_time()
        edges = task.infer(prior, x, keep_all=True).edges
        ours = time.process_time() - start
        with tempfile.TemporaryDirectory() as folder:
            x.to_csv(Path(folder, "x.tsv"), sep="\t")
            Path(folder, "tfs.txt").write_text("\n".join(sorted(set(task.truth["source"]))))
            pd.crosstab(prior["target"], prior["source"]).to_csv(Path(folder, "prior.tsv"), sep="\t")
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            one_thread = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
            command = [os.environ["INFERELATOR_PYTHON"], "-c", _PEER, folder]
            subprocess.run(command, env=one_thread, check=True, stdout=subprocess.DEVNULL)
            theirs = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            scores = pd.read_csv(Path(folder, "scores.tsv"), sep="\t", index_col=0).stack()
        scores = scores.rename_axis(["target", "source"]).reset_index(name="score")
        figures = task.precision(scores, held), f"{theirs:.0f}", task.precision(edges, held), f"{ours:.1f}"
        row(f"`{name}`", *figures, f"{theirs / ours:.0f}x")


if __name__ == "__main__":
    warnings.simplefilter("ignore", DataWarning)
    run_parts(__doc__, held_out, operons, default_cut, motifs, false_priors, peer)
