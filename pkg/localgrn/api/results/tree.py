"""One gene's model tree, to read, draw and predict with."""

from typing import TYPE_CHECKING, Annotated

from localgrn.api.verb import verb
from localgrn.core.errors import InputError, some
from localgrn.core.options import Option
from localgrn.core.trees import Condition, FittedTree, Leaf, Split, label_in

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class ModelTree(FittedTree):
    """One gene's M5' model tree, from `Network.tree`. It prints as rules.

    Attributes
    ----------
    target : str
        The gene that it predicts.
    root : Split or Leaf
        The top node.
    relative_error : float
        The absolute training error, in percent of that of predicting the mean.
    means : dict
        Each gene that the tree uses, with the value that stands in for its gaps.

    References
    ----------
    .. [1] Nepomuceno-Chamorro et al. (2010), BMC Bioinformatics 11:517.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 100)
    >>> tree = lg.regnet(made.expression, progress=False).tree("G01")
    >>> tree.root.size
    100
    """

    def leaves(self) -> list[tuple[tuple[Condition, ...], Leaf]]:
        """List the leaves from left to right.

        Returns
        -------
        list of tuple
            The conditions that lead to a leaf, and the leaf.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 100)
        >>> tree = lg.regnet(made.expression, progress=False).tree("G01")
        >>> sum(leaf.size for _, leaf in tree.leaves())
        100
        """

        def walk(node: Split | Leaf, path: tuple[Condition, ...]) -> list[tuple[tuple[Condition, ...], Leaf]]:
            if isinstance(node, Leaf):
                return [(path, node)]
            low, high = (Condition(node.gene, relation, node.threshold) for relation in ("<=", ">"))
            return walk(node.left, (*path, low)) + walk(node.right, (*path, high))

        return walk(self.root, ())

    def __repr__(self) -> str:
        target = label_in(self, self.target)
        lines = [f"Model tree of {target} (relative error {self.relative_error:.1f}%)"]
        for path, leaf in self.leaves():
            rule = " AND ".join(
                f"{label_in(self, gene)} {relation} {threshold:.4g}" for gene, relation, threshold in path
            )
            terms = "".join(
                f" {'+-'[slope < 0]} {abs(slope):.4g} * {label_in(self, gene)}"
                for gene, slope in leaf.slopes.items()
            )
            lines.append(f"{f'IF {rule}' if path else 'ALWAYS'} ({leaf.size} samples)")
            lines.append(f"  {'THEN ' if path else ''}{target} = {leaf.intercept:.4g}{terms}")
        return "\n".join(lines)

    def predict(self, x: "pd.DataFrame") -> "pd.Series[float]":
        """Predict the target for new samples.

        Parameters
        ----------
        x : DataFrame
            Samples x genes, on the scale that the network saw after its transform.

        Returns
        -------
        Series
            A level for each sample.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 100)
        >>> tree = lg.regnet(made.expression, progress=False).tree("G01")
        >>> bool(tree.predict(made.expression).corr(made.expression["G01"]) > 0.5)
        True
        """
        import numpy as np
        import pandas as pd

        if not isinstance(x, pd.DataFrame):
            raise InputError(
                f"The new samples must be a DataFrame of samples x genes, not {type(x).__name__}."
            )
        x = x.rename(columns=str)
        x = x.rename(columns={label_in(self, gene): gene for gene in self.means if gene not in x.columns})
        if missing := [gene for gene in self.means if gene not in x.columns]:
            raise InputError(
                f"The tree of {self.target} needs columns for {some(missing)}. Give samples in rows."
            )
        try:
            values = x[list(self.means)].astype(float).fillna(self.means)
        except (TypeError, ValueError) as error:
            raise InputError(f"The new samples must hold numbers: {error}.") from error
        predictions = np.empty(len(x))
        for path, leaf in self.leaves():
            inside = np.ones(len(x), np.bool_)
            for gene, relation, threshold in path:
                inside &= (values[gene].to_numpy() <= threshold) == (relation == "<=")
            predictions[inside] = leaf.intercept + values.loc[inside, list(leaf.slopes)].to_numpy() @ list(
                leaf.slopes.values()
            )
        return pd.Series(predictions, x.index, name=self.target)

    @verb(command=None, r_name="plot.localgrn_tree")
    def plot(self, depth: Annotated[int, Option("Levels of splits to draw", low=1, high=7)] = 4) -> "Figure":
        """Draw a model tree, with the leading terms of each leaf's model.

        Parameters
        ----------
        depth : int
            The levels of splits to draw.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 100)
        >>> tree = lg.regnet(made.expression, progress=False).tree("G01")
        >>> tree.plot(depth=2).savefig("tree.png")
        """
        from localgrn.view.tree_figure import tree_figure

        return tree_figure(self, depth)

    def _repr_html_(self) -> str:
        from localgrn.view.displays import as_html

        return as_html(self.plot())
