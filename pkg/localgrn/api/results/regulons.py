"""What `add_regulons` gives."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from localgrn.api.verb import FromFiles
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.core.spelling import spell
from localgrn.io.expression.matrix import Matrix
from localgrn.io.files import check_file, protecting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMED = 5


@dataclass(repr=False, eq=False)
class AddedRegulons(FromFiles):
    """Regulons with their activities, and the AnnData that holds them.

    Attributes
    ----------
    adata : AnnData
        The one that was given, or else a new one.
    activity : DataFrame
        Cells x regulators. A cell with no reads has gaps.
    regulons : DataFrame
        `source`, `target` and the signed `weight` that the activity gives the target.
    edges : DataFrame or None
        The network's own table.
    specific : DataFrame or None
        With `by`: for each `value`, the regulators by `rank`, with the `auroc` of their activity against the rest.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(60, 200, counts="sparse")
    >>> found = lg.add_regulons(made.expression, made.truth, samples=made.samples, by="treatment")
    >>> found.adata.obsm["localgrn_activity"].shape == found.activity.shape
    True
    """

    activity: pd.DataFrame
    regulons: pd.DataFrame
    edges: pd.DataFrame | None
    specific: pd.DataFrame | None
    key: str
    by: str | None
    notes: list[str]
    _source: Any
    _matrix: Matrix
    _sheet: pd.DataFrame | None

    @cached_property
    def adata(self) -> Any:
        from localgrn.io.export.anndata import as_anndata, put_regulons

        data = as_anndata(self._source, self._matrix, self._sheet)
        tables = {name: table for name in ("edges", "specific") if (table := getattr(self, name)) is not None}
        put_regulons(data, self.key, self.activity, self.regulons, tables, {"by": self.by} if self.by else {})
        return data

    def __repr__(self) -> str:
        lines = list(self.notes)
        if self.specific is not None:
            lines.append(f"The most specific regulons of each {self.by}, with their AUROC against the rest:")
            for value, rows in self.specific[self.specific["rank"] <= NAMED].groupby("value", sort=False):
                lines.append(
                    f"  {value!s}: " + ", ".join(rows["regulator"] + rows["auroc"].map(" ({:.2f})".format))
                )
        return spell("\n".join(lines))

    def plot(self) -> "Figure":
        """Draw how well each group's five most specific regulons tell each group from the rest.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(60, 200, counts="sparse")
        >>> lg.add_regulons(made.expression, made.truth, samples=made.samples, by="strain").plot().savefig("a.png")
        """
        from localgrn.view.regulon_figure import specificity_map

        if self.specific is None:
            raise InputError("There are no groups to draw. Name their column with `by=`.")
        return specificity_map(self.specific, str(self.by), NAMED)

    def write(self, path: PathLike, force: bool = False) -> None:
        """Write the AnnData as a new .h5ad.

        Parameters
        ----------
        path : path
            The file to write.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(60, 200, counts="sparse")
        >>> lg.add_regulons(made.expression, made.truth).write("regulons.h5ad")
        """
        from localgrn.io.export.anndata import write_h5ad

        with protecting(self._inputs):
            check_file(path, force)
        write_h5ad(self.adata, path)
