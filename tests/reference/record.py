"""Simulate expression.tsv, and record Weka's trees and mclust's scores for it.

Needs `java` 11 or later with Weka 3.6 (Debian's `weka`, or set WEKA_JAR), and `Rscript` with mclust.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import localgrn as lg

HERE = Path(__file__).parent

x = lg.simulate(16, 150, n_regulators=5, conditional=0.8, noise=0.1, biological_noise=0.3, seed=13).expression
x.to_csv(HERE / "expression.tsv", sep="\t", index=False, lineterminator="\n")
with tempfile.TemporaryDirectory() as folder:
    names = "".join(f"@attribute {gene} numeric\n" for gene in x)
    (arff := Path(folder, "x.arff")).write_text(
        f"@relation x\n{names}@data\n{x.to_csv(header=False, index=False)}"
    )
    jar = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
    trees = subprocess.check_output(["java", "-cp", jar, HERE / "WekaTrees.java", arff])
(HERE / "weka_trees.json").write_bytes(trees)
scores = subprocess.check_output(["Rscript", HERE / "mclust_scores.R", HERE / "expression.tsv"])
(HERE / "mclust_scores.tsv").write_bytes(scores)
