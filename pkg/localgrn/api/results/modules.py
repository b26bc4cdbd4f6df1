"""A network's modules, with their heat map and files."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from localgrn.analysis.eigengenes import eigengenes_of, module_traits
from localgrn.analysis.modules import HUBS_NAMED, Partition
from localgrn.analysis.partition import similarities
from localgrn.analysis.traits import FDR
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, counted
from localgrn.core.options import PathLike
from localgrn.prepare.design import adjusted_columns
from localgrn.view.displays import as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROWS_SHOWN = 10
_NO_TRAITS = "There is no module, or no trait to test."


class Modules(Partition):
    """A network's modules, numbered from the largest. Module 0 holds the genes of groups that were too small.

    Attributes
    ----------
    table : DataFrame
        Each `module`, its numbers of `genes` and `edges`, and its `hubs`.
    genes, hubs : DataFrame
        Each gene that has an edge: `gene`, `module`, `degree`, `module_degree`, if directed `targets`, and `kme`,
        its correlation with its module's eigengene. `hubs` has the best connected first.
    membership : Series
        Each gene's module.
    eigengenes : DataFrame
        Samples x modules: each module's first principal component, with variance 1.
    traits : DataFrame
        Each `module` against each `column` and `value` of the sample sheet, strongest first: `r`, `p_value` and
        `q_value`. Without a sheet it has no rows.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> lg.modules(net).table.columns.tolist()
    ['module', 'genes', 'edges', 'hubs']
    """

    def __init__(self, found: Partition, data: Dataset, sheet: pd.DataFrame | None, adjust: Any) -> None:
        self._scores, memberships = eigengenes_of(data, found.sets())
        genes = found.genes.assign(kme=found.genes["gene"].map(memberships))
        table, self._labels = found.table, data.label_of
        if data.symbols:
            hubs = [
                ", ".join(map(self._labels.__getitem__, own[:HUBS_NAMED])) for own in found.sets().values()
            ]
            table = table.assign(hubs=hubs)
        super().__init__(found.method, data.named(genes, "gene"), table, found.graph, found.linkage)
        self._data, self._sheet, self._adjust = data, sheet, adjust

    @cached_property
    def eigengenes(self) -> pd.DataFrame:
        samples, modules = pd.Index(self._data.samples, name="sample"), pd.Index(self.table["module"])
        return pd.DataFrame(self._scores.T, samples, modules).iloc[np.argsort(self._data.positions)]

    @cached_property
    def traits(self) -> pd.DataFrame:
        return module_traits(
            self._scores, self._data, self._sheet, adjusted_columns(self._data.sheet, self._adjust)
        )

    @property
    def membership(self) -> "pd.Series[int]":
        return self.genes.set_index("gene")["module"]

    def __str__(self) -> str:
        shown = [self.table.head(ROWS_SHOWN).to_string(index=False)] if len(self.table) else []
        shown.append(f"{counted(len(self.table), 'module')} of {self.table['genes'].sum():,} genes.")
        if len(best := self.traits[self.traits["q_value"] <= FDR].drop_duplicates("module")):
            shown.append(f"{len(best):,} of them can be tied to the sample sheet at q <= {FDR}:")
            shown.append(as_text(best.head(ROWS_SHOWN).drop(columns="p_value")))
        elif len(self.traits):
            shown.append(f"None can be tied to the sample sheet at q <= {FDR}.")
        return "\n".join(shown)

    def plot(self, traits: bool = False) -> "Figure":
        """Draw the heat map of the scores, with the dendrogram if there is one.

        Parameters
        ----------
        traits : bool
            Draw the modules against the sample sheet instead.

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
        from localgrn.view.trait_figures import module_trait_map

        if traits:
            if self.traits.empty:
                raise InputError(f"{_NO_TRAITS} Give a sample sheet with `samples=`.")
            return module_trait_map(self.traits, self.table.set_index("module")["genes"], FDR)
        graph = self.graph
        if not len(graph.genes):
            raise InputError("The network has no edges, so there is no heat map. Loosen its cut.")
        labels = self.membership.loc[graph.genes].to_numpy()
        return heat_map(
            [self._labels[gene] for gene in graph.genes],
            graph.ends,
            similarities(graph),
            labels,
            self.linkage,
        )

    def save(self, folder: PathLike, *, figure_format: str = "png", force: bool = False) -> None:
        """Write modules.tsv, genes.tsv, hubs.tsv, eigengenes.tsv, traits.tsv and both figures.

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
        tables |= {"eigengenes.tsv": self.eigengenes.reset_index(), "traits.tsv": self.traits}
        draw = (
            self.plot
            if len(self.genes)
            else lambda: notice("The network has no edges, so it has no modules.")
        )
        more = {
            f"traits.{figure_format}": lambda: self.plot(True) if len(self.traits) else notice(_NO_TRAITS)
        }
        save_with_figure(folder, tables, f"heatmap.{figure_format}", draw, force, more)
