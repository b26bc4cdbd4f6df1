"""Time and memory of reading a table, by default of 20,000 x 1,000, beside pandas.read_csv.

Usage: python benchmarks/reading.py [GENES SAMPLES]
"""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from localgrn import read_expression
from localgrn.io.export.text import write_table

FORMS = {
    "Log values, TSV": ("\t", lambda rng, shape: rng.normal(8, 2, shape).round(4)),
    "Full precision, CSV": (",", lambda rng, shape: rng.normal(8, 2, shape)),
    "Counts, TSV": ("\t", lambda rng, shape: rng.negative_binomial(1, 0.01, shape)),
    "With gaps, TSV": (
        "\t",
        lambda rng, shape: np.where(rng.random(shape) < 0.1, np.nan, rng.random(shape).round(4)),
    ),
}


def memory(field):
    """Bytes of a field in Linux's process status, or NaN elsewhere."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(field)), float("nan"))


def measure(reader, path, separator):
    """Give the best of three times, and the growth of peak memory in the first."""
    before, times, peaks = memory("VmRSS"), [], []
    for _ in range(3):
        start = time.process_time()
        read_expression(path) if reader == "localgrn" else pd.read_csv(path, sep=separator, index_col=0)
        times.append(time.process_time() - start)
        peaks.append(memory("VmHWM") - before)
    return min(times), peaks[0]


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def main(genes=20_000, samples=1_000):
    print(
        f"| {genes:,} x {samples:,} | localgrn (CPU s) | pandas (CPU s) | Time ratio | Peak memory / matrix |"
    )
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        for name, (separator, make) in FORMS.items():
            table = pd.DataFrame(make(np.random.default_rng(0), (genes, samples))).add_prefix("S")
            write_table(table.rename(index="G{}".format).reset_index(names="gene"), path, separator=separator)
            (ours, peak), (theirs, _) = (in_new_process(r, path, separator) for r in ("localgrn", "pandas"))
            share = peak / (8 * genes * samples)
            print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | {share:.2f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
