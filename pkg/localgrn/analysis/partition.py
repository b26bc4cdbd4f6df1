"""Splitting a graph into groups of genes. Genes are numbered, and edges come strongest first."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError
from localgrn.core.pairs import depths

MOST_CLUSTERED_GENES = 10_000
CUTS_TRIED = 80


@dataclass(frozen=True)
class Graph:
    """Undirected, with each pair once."""

    genes: "pd.Index[str]"
    ends: Ints
    """Edges x 2, the lower number first."""
    scores: Floats

    @classmethod
    def of(cls, edges: pd.DataFrame, genes: "pd.Index[str] | None" = None) -> Graph:
        """Keep the edges among `genes`, by default all that have an edge."""
        if genes is None:
            genes = pd.Index(sorted({*edges["source"].unique(), *edges["target"].unique()}), dtype=object)
        ends = np.sort([genes.get_indexer(pd.Index(edges[end])) for end in ("source", "target")], axis=0).T
        scores = edges["score"].to_numpy(float)
        order = np.lexsort((ends[:, 1], ends[:, 0], -scores))
        order = order[(ends[order, 0] >= 0) & (ends[order, 0] != ends[order, 1])]
        order = order[~pd.Index(ends[order, 0] * len(genes) + ends[order, 1]).duplicated()]
        return cls(genes, ends[order], scores[order])

    def strongest(self, per_gene: int) -> Graph:
        """Keep an edge if it is among the strongest of either of its genes."""
        kept = depths(self.ends[:, 0], self.ends[:, 1]) <= per_gene
        return Graph(self.genes, self.ends[kept], self.scores[kept])

    def within(self, labels: Ints) -> Graph:
        kept = labels[self.ends[:, 0]] == labels[self.ends[:, 1]]
        return Graph(self.genes, self.ends[kept], self.scores[kept])

    def degrees(self) -> Ints:
        return np.bincount(self.ends.ravel(), minlength=len(self.genes))


def components(graph: Graph) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(graph.ends)), tuple(graph.ends.T)), shape=(len(graph.genes),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])


def communities(graph: Graph, resolution: float, seed: int) -> Ints:
    import networkx as nx

    found = nx.community.louvain_communities(
        nx.Graph(sorted(map(tuple, graph.ends.tolist()))), resolution=resolution, threshold=1e-4, seed=seed
    )
    labels = np.zeros(len(graph.genes), np.int64)
    for number, members in enumerate(found):
        labels[list(members)] = number
    # Louvain's method can leave a community in pieces.
    return components(graph.within(labels))


def modularity(graph: Graph, labels: Ints, resolution: float) -> float:
    shares = np.bincount(labels, graph.degrees()) / (2 * len(graph.ends))
    return float(len(graph.within(labels).ends) / len(graph.ends) - resolution * shares @ shares)


def similarities(graph: Graph) -> Floats:
    """Map scores into (0, 1] by the logarithm of their rank, which spreads out the strong ones."""
    ranks = pd.Series(graph.scores).rank(ascending=False).to_numpy()
    return np.asarray(1 - np.log(ranks) / np.log(len(ranks) + 1))


def average_linkage(graph: Graph) -> Floats:
    """SciPy's linkage matrix. A pair that has no score is as far apart as can be."""
    from scipy.cluster.hierarchy import linkage

    n = len(graph.genes)
    if n > MOST_CLUSTERED_GENES:
        raise InputError(
            f"Hierarchical clustering is limited to {MOST_CLUSTERED_GENES:,} genes, and {n:,} have an edge. "
            "Use `method='communities'`, or cut the network harder."
        )
    low, high = graph.ends.T
    distances = np.ones(n * (n - 1) // 2)
    distances[n * low - low * (low + 1) // 2 + high - low - 1] = 1 - similarities(graph)
    return np.asarray(linkage(distances, "average"))


def cut_tree(tree: Floats, graph: Graph, n_modules: int | None, resolution: float) -> Ints:
    """Cut into `n_modules` groups, or else where the groups have the highest modularity in `graph`."""
    from scipy.cluster.hierarchy import fcluster

    # Heights can tie, and the order of merging cannot.
    steps = np.column_stack([tree[:, :2], np.arange(len(tree)), tree[:, 3]])
    apart = int((tree[:, 2] >= 1).sum())
    tried = apart + np.unique(np.geomspace(1, len(graph.genes) - apart, CUTS_TRIED).round())
    cuts = (
        fcluster(steps, len(tree) - count + 0.5, "distance")
        for count in ([n_modules] if n_modules else tried)
    )
    return np.asarray(max(cuts, key=lambda labels: modularity(graph, labels, resolution)))
