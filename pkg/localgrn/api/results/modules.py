"""A network's modules, with their heat map and files."""

from typing import TYPE_CHECKING

import pandas as pd

from localgrn.analysis.modules import Partition
from localgrn.analysis.partition import similarities
from localgrn.core.errors import InputError, counted
from localgrn.core.options import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_SHOWN = 10


class Modules(Partition):
    """A network's modules, numbered from the largest. Module 0 holds the genes of groups that were too small.

    Attributes
    ----------
    table : DataFrame
        Each `module`, its numbers of `genes` and `edges`, and its `hubs`.
    genes, hubs : DataFrame
        Each gene that has an edge: `gene`, `module`, `degree`, `module_degree` and, if directed, `targets`.
        `hubs` has the best connected first.
    membership : Series
        Each gene's module.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> lg.modules(net).table.columns.tolist()
    ['module', 'genes', 'edges', 'hubs']
    """

    @property
    def membership(self) -> "pd.Series[int]":
        return self.genes.set_index("gene")["module"]

    def __str__(self) -> str:
        shown = [self.table.head(ROWS_SHOWN).to_string(index=False)] if len(self.table) else []
        return "\n".join(
            [*shown, f"{counted(len(self.table), 'module')} of {self.table['genes'].sum():,} genes."]
        )

    def plot(self) -> "Figure":
        """Draw the heat map of the scores, with the dendrogram if there is one.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> lg.modules(net, "hierarchical").plot().savefig("modules.png")
        """
        from localgrn.view.module_figures import heat_map

        graph = self.graph
        if not len(graph.genes):
            raise InputError("The network has no edges, so there is no heat map. Loosen its cut.")
        labels = self.membership.loc[graph.genes].to_numpy()
        return heat_map(list(graph.genes), graph.ends, similarities(graph), labels, self.linkage)

    def save(self, folder: PathLike, *, figure_format: str = "png", force: bool = False) -> None:
        """Write modules.tsv, genes.tsv, hubs.tsv and the heat map.

        Parameters
        ----------
        folder : path
            Where to write.
        figure_format : str
            png, svg or pdf.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> lg.modules(net).save("modules")
        """
        from localgrn.view.style import notice, save_with_figure

        tables = {"modules.tsv": self.table, "genes.tsv": self.genes, "hubs.tsv": self.hubs}
        draw = (
            self.plot
            if len(self.genes)
            else lambda: notice("The network has no edges, so it has no modules.")
        )
        save_with_figure(folder, tables, f"heatmap.{figure_format}", draw, force)
