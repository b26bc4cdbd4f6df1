"""Modules and hubs of a network."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from localgrn.analysis import partition
from localgrn.analysis.partition import Graph
from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.tables.small_tables import read_text_table

HUBS_NAMED = 3


@dataclass(frozen=True)
class Partition:
    method: str
    genes: pd.DataFrame
    table: pd.DataFrame
    graph: Graph = field(repr=False)
    linkage: Floats | None = field(repr=False)

    @property
    def hubs(self) -> pd.DataFrame:
        """`genes`, the best connected first."""
        return self.genes.sort_values(["degree", "gene"], ascending=[False, True], ignore_index=True)

    def sets(self) -> dict[int, list[str]]:
        """List each module's genes.

        Returns
        -------
        dict
            From a module's number to its genes.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> min(lg.modules(net).sets())
        1
        """
        grouped = self.genes[self.genes["module"] > 0].groupby("module")["gene"]
        return dict(zip(self.table["module"].tolist(), (genes.tolist() for _, genes in grouped), strict=True))


def modules_of(
    edges: pd.DataFrame,
    method: str = "communities",
    *,
    directed: bool = False,
    scored: pd.DataFrame | None = None,
    min_size: int = 3,
    resolution: float = 1.0,
    neighbours: int = 10,
    n_modules: int | None = None,
    seed: int = 0,
) -> Partition:
    """Group the genes of a frame of source, target and score. `scored` may add weaker pairs for the hierarchy."""
    if n_modules is not None and method != "hierarchical":
        raise InputError(
            "`n_modules=` is for `method='hierarchical'`. For communities, change `resolution=`."
        )
    graph = shown = Graph.of(edges)
    tree = None
    if not len(graph.ends):
        labels: Ints = np.arange(len(graph.genes))
    elif method == "components":
        labels = partition.components(graph)
    elif method == "communities":
        labels = partition.communities(graph.strongest(neighbours), resolution, seed)
    else:
        shown = graph if scored is None else Graph.of(scored, graph.genes)
        tree = partition.average_linkage(shown)
        labels = partition.cut_tree(tree, graph.strongest(neighbours), n_modules, resolution)

    labels = _by_size(labels, min_size)
    inside = np.where(labels > 0, graph.within(labels).degrees(), 0)
    genes = pd.DataFrame(
        {"gene": graph.genes, "module": labels, "degree": graph.degrees(), "module_degree": inside}
    )
    if directed:
        genes["targets"] = edges["source"].value_counts().reindex(graph.genes, fill_value=0).to_numpy()
    genes = genes.iloc[np.lexsort((-graph.degrees(), -inside, labels, labels == 0))].reset_index(drop=True)
    grouped = genes[genes["module"] > 0].groupby("module")
    table = pd.DataFrame(
        {
            "genes": grouped.size(),
            "edges": grouped["module_degree"].sum() // 2,
            "hubs": grouped.head(HUBS_NAMED).groupby("module")["gene"].agg(", ".join),
        }
    )
    return Partition(method, genes, table.reset_index(), shown, tree)


def _by_size(labels: Ints, min_size: int) -> Ints:
    _, firsts, groups, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    numbers = 1 + np.argsort(np.lexsort((firsts, -sizes)))
    return np.asarray(np.where(sizes >= min_size, numbers, 0)[groups])


def read_modules(path: PathLike) -> dict[str, list[str]]:
    """Read the genes.tsv that `Modules.save` writes, or any table with `gene` and `module`."""
    table = read_text_table(path)
    if not {"gene", "module"} <= set(table.columns):
        raise InputError(
            f"{path} lacks the columns `gene` and `module`. Give the genes.tsv that `modules` wrote."
        )
    grouped = table[~table["module"].isin(["", "0"])].groupby("module", sort=False)["gene"]
    return {str(module): genes.tolist() for module, genes in grouped}
