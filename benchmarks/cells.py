"""Single cells: accuracy beside the peers, stability, false edges, and the time and memory of large runs.

`accuracy` reads the peers' scores from the folder in $CELL_PEERS, which benchmarks/cell_peers.py writes.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

import localgrn as lg
from common import ONE_CORE, header, known_set, row, run_parts, warm_up

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from made_up_cells import REGULATORS, cells


def _pbmc(data):
    known = known_set(data / "pbmc")
    sheet = pd.read_csv(data / "pbmc/samples.tsv", sep="\t").set_axis(known.x.index)
    return known.x, known.regulators.read_text().split(), sheet


def accuracy(data):
    lg.infer(lg.simulate(100, 300, counts="sparse").expression, **ONE_CORE)
    header("Set", "STRING", "RegDiffusion", "ChIP", "RegDiffusion", "CPU s", "RegDiffusion", "GRNBoost2")
    for folder in sorted((data / "beeline").iterdir()):
        known, peers = known_set(folder), np.load(Path(os.environ["CELL_PEERS"], f"{folder.name}.npz"))
        start = time.process_time()
        lg.infer(known.x, regulators=known.regulators, **ONE_CORE)
        seconds = time.process_time() - start
        ours = lg.infer(known.x, regulators=known.regulators, keep_all=True, **ONE_CORE)
        theirs = pd.DataFrame(peers["scores"].astype(float), known.x.columns, known.x.columns).loc[
            ours.regulators
        ]
        theirs = (
            theirs.stack()
            .rename_axis(["source", "target"])
            .reset_index(name="score")
            .query("source != target")
        )
        precisions = [
            known._replace(truth=folder / truth).judge(found).average_precision
            for truth in ("truth.tsv", "truth_chip_nonspecific.tsv")
            for found in (ours, theirs)
        ]
        slower = (
            f"{peers[name]:.0f} ({peers[name] / seconds:.0f}x)" for name in ("regdiffusion", "grnboost2")
        )
        row(f"`{folder.name}`", *precisions, f"{seconds:.2f}", *slower)


def simulations(_):
    """Seeds that had no part in choosing the method."""
    header("Genes x cells", "AP", "Precision", "Mean probability", "Activations found", "Repressions found")
    for shape in ((100, 500), (300, 1000), (300, 5000)):
        found = []
        for seed in range(100, 104):
            made = lg.simulate(*shape, counts="sparse", seed=seed)
            net = lg.infer(made.expression, regulators=made.regulators, keep_all=True, **ONE_CORE)
            edges, truth = net.cut().edges, made.truth.rename(columns={"regulator": "source"})
            right = truth.merge(edges, on=["source", "target", "sign"])
            recalls = [(right.sign == sign).sum() / (truth.sign == sign).sum() for sign in (1, -1)]
            ranking = lg.evaluate(net, made.truth).average_precision
            found.append([ranking, len(right) / len(edges), edges.probability.mean(), *recalls])
        row("{:,} x {:,}".format(*shape), *np.mean(found, axis=0).tolist())


def stability(data):
    x, regulators, _ = _pbmc(data)

    def compared(name, first, second):
        both = first.merge(second, on=["source", "target"])
        kept = len(first.head(100).merge(second.head(100), on=["source", "target"]))
        row(name, kept, f"{(both.sign_x != both.sign_y).sum()} of {len(both):,}")

    def edges(cells, seed=0):
        return lg.infer(cells, regulators=regulators, seed=seed, **ONE_CORE).edges

    header("`pbmc`", "Of the 100 strongest stay", "Signs that flip")
    compared("Another seed", whole := edges(x), edges(x, 1))
    compared("A tenth of the cells left out", whole, edges(x.sample(frac=0.9, random_state=0)))
    compared("Two halves with no cell in common", edges(x[::2]), edges(x[1::2]))


def nulls(data):
    x, regulators, sheet = _pbmc(data)
    rng, counts = np.random.default_rng(0), x.to_numpy()

    def shuffled(groups):
        """Each gene among cells of one group and nearly the same depth."""
        mixed = counts.copy()
        for members in pd.Series(counts.sum(axis=1)).groupby(np.asarray(groups)):
            cells = members[1].sort_values().index.to_numpy()
            for band in np.array_split(cells, len(cells) // 25):
                mixed[band] = rng.permuted(counts[band], axis=0)
        return pd.DataFrame(mixed, x.index, x.columns)

    def infer(cells, **options):
        return lg.infer(cells, regulators=regulators, **options, **ONE_CORE)

    header("`pbmc`", "Found; right is 0")
    row("Genes shuffled among cells of like depth: edges", len(infer(shuffled(np.zeros(len(x)))).edges))
    typed = shuffled(sheet["subpop"])
    row("Shuffled within types too, by type: edges", len(infer(typed, samples=sheet, by="subpop").edges))
    patterns = infer(typed, samples=sheet).edges["pattern"]
    row(
        "The same, in one network: local or reversing edges",
        f"{patterns.isin(['local', 'reversing']).sum()} of {len(patterns):,}",
    )
    halves = infer(
        x, samples=pd.DataFrame({"half": rng.choice(["a", "b"], len(x))}, x.index), by="half"
    ).edges
    row("Two random halves: specific edges", f"{(halves['status'] == 'specific').sum()} of {len(halves):,}")


def _cohort(rng, n_donors, spread, planted):
    """In 60 pairs each donor has a correlation of its own, and `planted` more are related in one arm alone."""
    sizes = rng.integers(300, 900, 2 * n_donors)
    donor = np.arange(2 * n_donors).repeat(sizes)

    def change(levels, rng):
        usual = np.r_[rng.uniform(-0.5, 1, 60), np.zeros(planted)]
        z = usual + spread * rng.uniform(0.3, 1.7, len(usual)) * rng.normal(size=(len(sizes), len(usual)))
        z[::2, 60:] += 1.2
        r, targets = np.tanh(z)[donor], slice(-len(usual), None)
        sources = levels.to_numpy()[:, np.arange(len(usual)) % 6]
        levels.iloc[:, targets] = r * sources + np.sqrt(1 - r**2) * levels.iloc[:, targets] + np.log(3)

    x = cells(len(donor), rng.integers(2**31), 400, change)
    sheet = pd.DataFrame({"donor": donor, "arm": np.where(donor % 2, "control", "treated")}, x.index)
    return x, sheet, set(x.columns[-planted:]) if planted else set()


def donors(_, runs=20):
    options = {"regulators": REGULATORS, **ONE_CORE}
    tests = {
        "`rewiring`": lambda x, sheet: lg.rewiring(x, samples=sheet, by="arm", **options).edges,
        "`by`": lambda x, sheet: lg.infer(x, samples=sheet, by="arm", **options).edges.query(
            "status == 'specific'"
        ),
        "`conditions`": lambda x, sheet: (
            lg.infer(x, samples=sheet, **options).conditions().query("column == 'arm'")
        ),
    }
    header("Donors a group", "Test", "Null runs with any pair", "Of 10 planted: found", "Share that is false")
    for n_donors in (2, 3, 6):
        found = {name: [] for name in tests}
        for seed in range(3 * runs):
            rng = np.random.default_rng([n_donors, seed])
            x, sheet, planted = _cohort(rng, n_donors, (0.1, 0.3)[seed % 2], 10 * (seed >= 2 * runs))
            for name, test in tests.items():
                true = test(x, sheet).drop_duplicates(["source", "target"])["target"].isin(planted)
                found[name].append([len(true) > 0, true.sum(), (~true).sum() / max(len(true), 1)])
        for name, each in found.items():
            null, real = (part.mean(axis=0) for part in np.split(np.array(each), [2 * runs]))
            row(n_donors, name, f"{null[0]:.0%}", f"{real[1]:.1f}", f"{real[2]:.0%}")


def _atlas(path, n_cells, n_genes, n_regulators, reads):
    """Twelve types with forty programmes, in states of 125 cells each."""
    rng = np.random.default_rng(0)
    usual, programmes = (
        rng.normal(0, 1.5, n_genes),
        rng.normal(0, 0.5, (52, n_genes)) * (rng.random((52, n_genes)) < 0.08),
    )
    parts = []
    for state in range(n_cells // 125):
        rates = np.exp(usual + 3 * programmes[state % 12] + rng.normal(size=40) @ programmes[12:])
        genes = np.arange(n_genes, dtype=np.int32).repeat(rng.poisson(rates * 125 * reads / rates.sum()))
        cells = np.arange(125, dtype=np.int32).repeat(rng.lognormal(3, 0.4, 125).astype(int))
        places = cells[rng.integers(len(cells), size=len(genes))], genes
        parts.append(sparse.csr_matrix((np.ones(len(genes), np.float32), places), (125, n_genes)))
    counts, genes = sparse.vstack(parts), [f"G{gene}" for gene in range(n_genes)]
    obs = pd.DataFrame(
        {"cell_type": [f"T{cell // 125 % 12}" for cell in range(n_cells)]},
        [f"C{cell}" for cell in range(n_cells)],
    )
    anndata.AnnData(counts, obs, pd.DataFrame(index=genes)).write_h5ad(path / "cells.h5ad")
    (path / "regulators.txt").write_text("\n".join(genes[:n_regulators]))
    return counts.nnz


def _timed(*shape):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        making = f"import cells, pathlib; print(cells._atlas(pathlib.Path({name!r}), *{shape}))"
        stored = int(subprocess.check_output([sys.executable, "-c", making], cwd=Path(__file__).parent))
        command = [
            "-m",
            "localgrn",
            "infer",
            "cells.h5ad",
            "--regulators",
            "regulators.txt",
            "--threads",
            "2",
            "-o",
            "out",
        ]
        start = time.perf_counter()
        usage = os.wait4(subprocess.Popen([sys.executable, *command], cwd=folder).pid, 0)[2]
        header("Cells x genes, regulators", "Values above 0", "Wall s", "CPU s", "Peak GB", "network.npz, MB")
        row(
            "{:,} x {:,}, {:,}".format(*shape),
            f"{stored:,}",
            f"{time.perf_counter() - start:.0f}",
            f"{usage.ru_utime + usage.ru_stime:.0f}",
            f"{usage.ru_maxrss / 2**20:.2f}",
            f"{(folder / 'out/network.npz').stat().st_size / 1e6:.0f}",
        )


def large(_):
    _timed(50_000, 3000, 100, 1000)


def largest(_):
    _timed(100_000, 20_000, 1500, 3000)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    warm_up(lg.infer)
    run_parts(__doc__, accuracy, simulations, stability, nulls, donors, large, largest)
