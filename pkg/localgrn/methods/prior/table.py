"""A prior as sparse tables over a dataset's rows, and the regulators' activities that follow from it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from localgrn.core.arrays import Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, counted, some
from localgrn.methods.prior.signatures import cross_fitted_activities


@dataclass(frozen=True)
class Prior:
    regulators: list[str]
    rows: Ints
    """Theirs in the dataset. Those that were not measured come after the genes."""
    weights: Any
    """Genes x regulators, with a mean of 1."""
    signs: Any
    """Likewise, and empty where the sign is unknown."""
    activities: Floats
    """Regulators x folds x samples. No fold's own genes have a part in it, so it is a fair test of them."""
    note: str

    @classmethod
    def of(cls, edges: pd.DataFrame, data: Dataset) -> Prior:
        """A repeated edge has its greatest weight, and the sign that most of its rows have."""
        genes = pd.Index(data.genes)
        sizes = edges["score"].abs() if "score" in edges else pd.Series(1.0, edges.index)
        table = pd.DataFrame(
            {
                "source": edges["source"],
                "target": genes.get_indexer(pd.Index(edges["target"])),
                "size": sizes.fillna(sizes.median()).fillna(1),
                "sign": edges.get("sign", 0),
            }
        )[edges["source"] != edges["target"]]
        table = table[(table["target"] >= 0) & (table["size"] > 0)]
        table = table.groupby(["source", "target"], as_index=False).agg({"size": "max", "sign": "sum"})
        if table.empty:
            raise InputError(
                f"No edge of the prior ends at a usable gene. Its targets are named like "
                f"{some(edges['target'].unique(), 3)}, and the genes like {some(data.labels, 3)}. Use the same kind of "
                "id, or give the genes' symbols with `names=`."
            )
        columns, names = pd.factorize(table["source"])
        rows = genes.get_indexer(pd.Index(names))
        # Weights come in any unit, so only their order counts.
        weights, signs = (
            sparse.csr_array(
                (np.asarray(cells, np.float32), (table["target"], columns)), (len(genes), len(names))
            )
            for cells in (0.25 + 1.5 * (table["size"].rank() - 0.5) / len(table), np.sign(table["sign"]))
        )
        signs.eliminate_zeros()
        found = cross_fitted_activities(data.values, weights, signs, rows)
        unmeasured = int((rows < 0).sum())
        rows[rows < 0] = len(genes) + np.arange(unmeasured)
        note = f"The prior gives {counted(len(table), 'usable edge')} of {counted(len(names), 'regulator')}"
        note += f", of which {unmeasured:,} are known by their activity alone." if unmeasured else "."
        return cls(names.tolist(), rows, weights, signs, found, note)

    @property
    def oriented(self) -> Any:
        """1 or -1 for each edge; 1 where the sign is unknown."""
        return self.weights.sign() - abs(self.signs) + self.signs

    def as_sources(self, data: Dataset, measured: Ints) -> Dataset:
        """`data` with a row for each regulator that has none, and these and the `measured` rows as its sources."""
        unmeasured = np.flatnonzero(self.rows >= len(data.genes))
        levels = self.activities[unmeasured].mean(axis=1)
        extended = data.with_rows([self.regulators[j] for j in unmeasured], levels)
        return replace(extended, regulators=np.union1d(measured, self.rows))
