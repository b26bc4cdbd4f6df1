"""Time of exporting a million undirected edges to each text format, beside pandas' to_csv of the same table.

Usage: python benchmarks/exports.py [EDGES]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from localgrn.io.export.edges import write_export
from localgrn.io.export.formats import FORMATS


def make_edges(count):
    rng = np.random.default_rng(0)
    genes = np.array([f"ENSG{i:011}" for i in range(int(3 * count**0.5))], object)
    sources, targets = np.triu_indices(len(genes), 1)
    chosen = rng.choice(len(sources), count, replace=False)
    edges = {
        "source": genes[sources[chosen]],
        "target": genes[targets[chosen]],
        "score": -np.sort(rng.normal(size=count)),
        "q_value": np.sort(rng.random(count)),
        "sign": rng.integers(-1, 2, count),
    }
    return pd.DataFrame(edges), genes.tolist()


def main(count=1_000_000):
    edges, genes = make_edges(count)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges")
        start = time.process_time()
        edges.to_csv(path, sep="\t", index=False)
        peer = time.process_time() - start
        print(f"| {count:,} edges | CPU seconds | Ratio to `to_csv` ({peer:.1f} s) | MB |")
        print("| --- | --- | --- | --- |")
        for name in (name for name in FORMATS if name != "xlsx"):
            start = time.process_time()
            write_export(edges, path, name, directed=False, genes=genes)
            took = time.process_time() - start
            print(f"| {name} | {took:.1f} | {took / peer:.2f} | {path.stat().st_size / 1e6:.0f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
