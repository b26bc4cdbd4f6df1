"""RegDiffusion's and GRNBoost2's scores and CPU seconds on one thread, saved for `benchmarks/cells.py`.

Run it in an environment with regdiffusion and arboreto: python benchmarks/cell_peers.py DATA FOLDER
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

SETS = ("mHSC_L", "mDC", "hHEP")
TIMED_TARGETS = 60
"""GRNBoost2 fits each target alone, so its time for all follows from these."""


def regdiffusion(x):
    import regdiffusion as rd
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    start = time.process_time()
    trainer = rd.RegDiffusionTrainer(x.to_numpy(), device="cpu")
    trainer.train()
    return np.abs(trainer.get_adj()), time.process_time() - start


def grnboost2_seconds(x, regulators):
    from arboreto.core import SGBM_KWARGS, infer_partial_network

    targets, start = x.columns[:: len(x.columns) // TIMED_TARGETS], time.process_time()
    for target in targets:
        links = infer_partial_network(
            "GBM", SGBM_KWARGS, x[regulators].to_numpy(), regulators, target, x[target].to_numpy()
        )
        assert len(links)
    return (time.process_time() - start) * len(x.columns) / len(targets)


if __name__ == "__main__":
    data, folder = map(Path, sys.argv[1:])
    folder.mkdir(exist_ok=True)
    for name in SETS:
        x = pd.read_csv(data / "beeline" / name / "expression.tsv.xz", sep="\t")
        listed = (data / "beeline" / name / "regulators.txt").read_text().split()
        boosting = grnboost2_seconds(x, [gene for gene in x if gene in listed])
        scores, seconds = regdiffusion(x)
        np.savez(folder / name, scores=scores, regdiffusion=seconds, grnboost2=boosting)
