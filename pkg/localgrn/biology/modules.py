"""Modules and hubs of a network."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
import pandas as pd

from localgrn.arrays import Floats, Ints
from localgrn.biology import partition
from localgrn.biology.partition import Graph
from localgrn.errors import InputError, some
from localgrn.expression.lists import read_text_table
from localgrn.files import PathLike
from localgrn.network.exports import write_table
from localgrn.overwrite import refuse_to_replace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from localgrn.network.network import Network

ModuleMethod = Literal["communities", "components", "hierarchical"]
HUBS_NAMED = 3


@dataclass(frozen=True)
class Modules:
    """Modules are numbered from 1, largest first. Module 0 holds the genes of groups that were too small."""

    method: str
    genes: pd.DataFrame
    """Each gene that has an edge: `gene`, `module`, `degree`, `module_degree` and, if directed, `targets`."""
    table: pd.DataFrame
    """`module`, its numbers of `genes` and `edges`, and its `hubs`."""
    _graph: Graph = field(repr=False)
    _tree: Floats | None = field(repr=False)

    @property
    def membership(self) -> "pd.Series[int]":
        return self.genes.set_index("gene")["module"]

    @property
    def hubs(self) -> pd.DataFrame:
        """`genes`, the best connected first."""
        return self.genes.sort_values(["degree", "gene"], ascending=[False, True], ignore_index=True)

    def sets(self) -> dict[int, list[str]]:
        grouped = self.genes[self.genes["module"] > 0].groupby("module")["gene"]
        return dict(zip(self.table["module"].tolist(), (genes.tolist() for _, genes in grouped), strict=True))

    def plot(self) -> "Figure":
        """Draw the heat map of the scores, with the dendrogram if there is one."""
        from localgrn.report.module_figures import heat_map

        graph = self._graph
        if not len(graph.genes):
            raise InputError("The network has no edges, so there is no heat map. Loosen its cut.")
        labels = self.membership.loc[graph.genes].to_numpy()
        return heat_map(list(graph.genes), graph.ends, partition.similarities(graph), labels, self._tree)

    def save(self, folder: PathLike, *, figure_format: str = "png", force: bool = False) -> None:
        """Write modules.tsv, genes.tsv, hubs.tsv and the heat map."""
        from localgrn.report.style import notice, save_figure

        tables = {"modules.tsv": self.table, "genes.tsv": self.genes, "hubs.tsv": self.hubs}
        figure = f"heatmap.{figure_format}"
        refuse_to_replace(folder, [*tables, figure], force)
        drawing = (
            self.plot() if len(self.genes) else notice("The network has no edges, so it has no modules.")
        )
        save_figure(drawing, Path(folder) / figure)
        for name, table in tables.items():
            write_table(table, Path(folder) / name)


def modules(
    network: "Network",
    method: ModuleMethod = "communities",
    *,
    min_size: int = 3,
    resolution: float = 1.0,
    neighbours: int = 10,
    n_modules: int | None = None,
    seed: int = 0,
) -> Modules:
    """Group the genes that have an edge.

    Args:
        method: Louvain "communities", connected "components", or "hierarchical" clustering of all kept
            scores by average linkage.
        min_size: Smaller groups go to module 0.
        resolution: Higher values give more and smaller modules. Not for components.
        neighbours: Modularity is measured on this many strongest edges of each gene. Not for components.
        n_modules: Cut the hierarchy into this many groups. Default: where modularity is highest.
    """
    return modules_of(
        network.edges,
        method,
        directed=network.directed,
        scored=network.candidates if method == "hierarchical" else None,
        min_size=min_size,
        resolution=resolution,
        neighbours=neighbours,
        n_modules=n_modules,
        seed=seed,
    )


def modules_of(
    edges: pd.DataFrame,
    method: ModuleMethod = "communities",
    *,
    directed: bool = False,
    scored: pd.DataFrame | None = None,
    min_size: int = 3,
    resolution: float = 1.0,
    neighbours: int = 10,
    n_modules: int | None = None,
    seed: int = 0,
) -> Modules:
    """`modules` for a frame of source, target and score. `scored` may add weaker pairs for the hierarchy."""
    if method not in get_args(ModuleMethod):
        raise InputError(f"method is {method!r}, but must be one of {some(get_args(ModuleMethod))}.")
    if n_modules is not None and method != "hierarchical":
        raise InputError("n_modules is for --method hierarchical. For communities, change --resolution.")
    sizes = {"min_size": min_size, "resolution": resolution, "neighbours": neighbours, "n_modules": n_modules}
    for name, value in sizes.items():
        if value is not None and not 0 < value < np.inf:
            raise InputError(f"{name} is {value}, but must be a number above 0.")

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
    return Modules(method, genes, table.reset_index(), shown, tree)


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
