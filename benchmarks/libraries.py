"""Our own plumbing beside the libraries that could replace it, for the two places where it stays."""

import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx

import localgrn as lg
from common import QUIET, header, row, seconds


def fresh(*arguments):
    return seconds(
        lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    )


header("Job", "Ours, s", "With the library, s")
with tempfile.TemporaryDirectory() as name:
    folder, made = Path(name), lg.simulate(400, 60)
    network = lg.baseline(made.expression, "pearson", keep_all=True, **QUIET)
    row(
        f"GraphML of {len(network.edges):,} edges; networkx",
        seconds(lambda: network.export(folder / "ours.graphml", force=True)),
        seconds(lambda: nx.write_graphml(network.to_networkx(), folder / "theirs.graphml")),
    )
    made.save(folder)
    network.cut(per_gene=5).save(folder / "out")
    evaluate = f"import localgrn as lg; lg.evaluate({str(folder / 'out')!r}, {str(folder / 'truth.tsv')!r})"
    row(
        "A process that evaluates; `scipy.stats`",
        fresh("-c", evaluate),
        fresh("-c", f"{evaluate}; import scipy.stats"),
    )
