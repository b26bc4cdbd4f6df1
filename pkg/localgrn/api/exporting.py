"""The verb that writes a network, or any table of edges, for another program."""

from pathlib import Path
from typing import Annotated, Any

from localgrn.api.network import Network, load
from localgrn.api.networks import check_not_several
from localgrn.api.verb import verb
from localgrn.core.options import TABLES, Kind, Option
from localgrn.core.settings import Force, Output
from localgrn.io.export.formats import FORMATS
from localgrn.io.files import check_file, is_path

_NETWORK_OR_EDGES = Option(
    "Network or table of edges", Kind.NETWORK, formats=f"npz,{TABLES},sif", section="", or_edges=True
)


@verb(r_name="export_network")
def export(
    network: Annotated[Any, _NETWORK_OR_EDGES],
    path: Output,
    format: Annotated[str | None, Option("Format", choices=FORMATS, section="")] = None,
    force: Force = False,
) -> None:
    """Write a network's edges, or a table of some of them, for another program.

    Parameters
    ----------
    network : Network, DataFrame or path
        A network, or any table of edges, such as a network's own after filtering.
    path : path
        The file to write.
    format : str, optional
        By default, what the file's ending names.
    force : bool
        Replace earlier output.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> lg.export(net.edges.query("sign < 0"), "repressions.graphml")
    """
    from localgrn.io.edge_lists import as_network_edges
    from localgrn.io.export.edges import write_export
    from localgrn.io.result_file import is_result

    check_not_several(network)
    if is_path(network) and is_result(Path(network)):
        network = load(network)
    if isinstance(network, Network):
        network.export(path, format, force)
        return
    check_file(path, force)
    edges = as_network_edges(network)
    genes = sorted({*edges["source"], *edges["target"]})
    write_export(edges, path, format, directed=not edges.attrs["undirected"], genes=genes)
