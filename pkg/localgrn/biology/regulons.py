"""Each regulator's predicted targets."""

from typing import TYPE_CHECKING, Any

from localgrn.errors import InputError, some
from localgrn.expression.lists import read_gene_list
from localgrn.network.exports import arrows_of

if TYPE_CHECKING:
    from localgrn.network.network import Network


def regulons(network: "Network", regulators: Any = None) -> dict[str, list[str]]:
    """List targets strongest first. In an undirected network they are all the regulator's partners."""
    wanted = network.regulators if regulators is None else read_gene_list(regulators)
    if wanted is None and not network.directed:
        raise InputError("The network is undirected and has no regulator list. Give one with --regulators.")
    if wanted is not None and set(wanted).isdisjoint(network.genes):
        raise InputError(
            f"None of the regulators ({some(wanted, 3)}) is among the network's genes "
            f"({some(network.genes, 3)}). Use the same kind of id."
        )
    arrows = arrows_of(network.edges, network.directed, None)
    if wanted is not None:
        arrows = arrows[arrows["source"].isin(list(wanted))]
    return {str(source): targets.tolist() for source, targets in arrows.groupby("source")["target"]}
