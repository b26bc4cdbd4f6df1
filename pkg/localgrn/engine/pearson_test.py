"""What plain correlation makes of another method's pairs."""

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset
from localgrn.core.result import Cut
from localgrn.core.settings import PER_GENE
from localgrn.engine.plan import plan_run
from localgrn.engine.progress import Progress
from localgrn.engine.run import Engine
from localgrn.engine.significance import Comparison
from localgrn.engine.threads import Threads
from localgrn.methods.baselines.linear import Pearson
from localgrn.methods.baselines.records import PEARSON


def pearson_q_values(r: Floats, data: Dataset, fdr: float, seed: int, threads: Threads) -> Floats:
    """The false discovery rate at which the Pearson baseline would reach each r, were there no limit on partners."""
    plan = plan_run(Pearson.cost(data.shape, None), data.shape, PEARSON.directed, PER_GENE)
    found = Engine(threads, Progress(False)).run(Pearson(data), PEARSON, data, Cut(fdr, PER_GENE), plan, seed)
    assert found.null is not None
    scores = np.concatenate([found.pairs.score, found.others.values])
    order = np.argsort(scores)
    q_values = Comparison(
        scores, found.null, np.append(np.ones(len(found.pairs), int), found.others.counts)
    ).q_values()
    # The run rounded its scores.
    return np.append(1.0, q_values[order])[np.searchsorted(scores[order], np.abs(r) + 1e-9, side="right")]
