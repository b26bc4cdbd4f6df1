"""Fits one gene's model tree, and reads it out of the scratch space."""

import numpy as np

from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset
from localgrn.core.trees import FittedTree, Leaf, Split
from localgrn.kernels.jit import kernel
from localgrn.methods.regnet.method import Regnet
from localgrn.methods.regnet.record import RegnetOptions
from localgrn.methods.regnet.tree import Tree, smooth


@kernel
def _smooth(tree: Tree, leaf: int) -> tuple[int, float]:
    return smooth(tree, leaf)


def fit_model_tree(data: Dataset, target: int, paper: bool) -> FittedTree:
    method = Regnet(data, RegnetOptions(paper=paper))
    method.theta = 0.0  # No leaf needs testing.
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
    return FittedTree(
        data.genes[target],
        root,
        float(found.errors[0]),
        {names[g]: float(values[g].mean()) for g in sorted(used)},
        dict(zip(data.genes, data.labels, strict=True)) if data.symbols else {},
    )
