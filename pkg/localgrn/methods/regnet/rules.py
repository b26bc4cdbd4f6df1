"""One gene's model tree, to read and to predict with."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from localgrn.arrays import Floats
from localgrn.errors import InputError, some
from localgrn.expression.dataset import Dataset
from localgrn.kernels.jit import kernel
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.tree import Tree, smooth


@dataclass(frozen=True)
class Leaf:
    size: int
    intercept: float
    slopes: dict[str, float]
    """The smoothed model, with the genes that matter most first."""


@dataclass(frozen=True)
class Split:
    size: int
    gene: str
    threshold: float
    left: "Split | Leaf"
    """The samples at or below the threshold."""
    right: "Split | Leaf"


Condition = tuple[str, str, float]


@dataclass(frozen=True, repr=False)
class ModelTree:
    target: str
    root: Split | Leaf
    relative_error: float
    """The absolute training error, in percent of that of predicting the mean."""
    means: dict[str, float]
    """Each gene that the tree uses, with the value that stands in for its gaps."""

    def leaves(self) -> list[tuple[tuple[Condition, ...], Leaf]]:
        """Each leaf from left to right, with the conditions that lead to it."""

        def walk(node: Split | Leaf, path: tuple[Condition, ...]) -> list[tuple[tuple[Condition, ...], Leaf]]:
            if isinstance(node, Leaf):
                return [(path, node)]
            low, high = (node.gene, "<=", node.threshold), (node.gene, ">", node.threshold)
            return walk(node.left, (*path, low)) + walk(node.right, (*path, high))

        return walk(self.root, ())

    def __repr__(self) -> str:
        lines = [f"Model tree of {self.target} (relative error {self.relative_error:.1f}%)"]
        for path, leaf in self.leaves():
            rule = " AND ".join(f"{gene} {relation} {threshold:.4g}" for gene, relation, threshold in path)
            terms = "".join(
                f" {'+-'[slope < 0]} {abs(slope):.4g} * {gene}" for gene, slope in leaf.slopes.items()
            )
            lines.append(f"{f'IF {rule}' if path else 'ALWAYS'} ({leaf.size} samples)")
            lines.append(f"  {'THEN ' if path else ''}{self.target} = {leaf.intercept:.4g}{terms}")
        return "\n".join(lines)

    def predict(self, x: pd.DataFrame) -> "pd.Series[float]":
        """Predict the target for new samples (rows), on the scale that the network saw after its transform."""
        x = x.rename(columns=str)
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


@kernel
def _smooth(tree: Tree, leaf: int) -> tuple[int, float]:
    return smooth(tree, leaf)


def fit_model_tree(data: Dataset, target: int, paper: bool) -> ModelTree:
    method = Regnet(data, theta=0, paper=paper)
    predictors = method.predictors_for(data.values[target])
    found, tree = method.fit(predictors, np.array([target]), data.values[[target]])
    values: Floats = predictors.values
    names, spreads = [data.genes[row] for row in method.sources], values.std(axis=1)
    used: set[int] = set()

    def build(index: int) -> Split | Leaf:
        node = tree.nodes[index]
        if not node["leaf"]:
            used.add(node["gene"])
            sides = build(int(node["left"])), build(int(node["left"]) + 1)
            return Split(int(node["size"]), names[node["gene"]], float(node["threshold"]), *sides)
        count, intercept = _smooth(tree, index)
        genes = sorted(tree.genes[:count], key=lambda gene: -abs(tree.slopes[gene]) * spreads[gene])
        used.update(genes)
        return Leaf(int(node["size"]), intercept, {names[gene]: float(tree.slopes[gene]) for gene in genes})

    root = build(0)
    return ModelTree(
        data.genes[target],
        root,
        float(found.errors[0]),
        {names[g]: float(values[g].mean()) for g in sorted(used)},
    )
