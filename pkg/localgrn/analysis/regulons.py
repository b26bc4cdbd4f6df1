"""Each regulator's predicted targets."""

from typing import Any

import pandas as pd

from localgrn.core.errors import InputError, some
from localgrn.io.export.edges import arrows_of
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gene_lists import listed_ids


def regulons(
    edges: pd.DataFrame, directed: bool, finder: GeneFinder, regulators: Any
) -> dict[str, list[str]]:
    """List targets strongest first. In an undirected network they are all the regulator's partners."""
    genes = finder.genes
    wanted = None if regulators is None else sorted(listed_ids(regulators, finder, "regulators"))
    if wanted is None and not directed:
        raise InputError("The network is undirected and has no regulator list. Give one with `regulators=`.")
    if wanted is not None and set(wanted).isdisjoint(genes):
        raise InputError(
            f"None of the regulators ({some(wanted, 3)}) is among the network's genes "
            f"({some(genes, 3)}). Use the same kind of id."
        )
    arrows = arrows_of(edges, directed, None)
    if wanted is not None:
        arrows = arrows[arrows["source"].isin(wanted)]
    return {str(source): targets.tolist() for source, targets in arrows.groupby("source")["target"]}


def signed_arrows(edges: pd.DataFrame, directed: bool, regulators: list[str] | None) -> pd.DataFrame:
    """Source, target and sign, by source. An undirected edge points away from each end that may regulate."""
    arrows = arrows_of(edges.assign(score=edges["sign"]), directed, regulators)
    return arrows.rename(columns={"score": "sign"}).sort_values("source", kind="stable", ignore_index=True)
