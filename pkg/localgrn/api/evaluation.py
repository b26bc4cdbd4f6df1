"""The verbs that judge networks, and make data to judge them on."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.network import Network, Truth, load
from localgrn.api.networks import check_not_several
from localgrn.api.verb import Saves, verb
from localgrn.core.errors import InputError
from localgrn.core.options import TABLES, Kind, Option, OptionGroup
from localgrn.core.settings import Seed
from localgrn.io.files import is_path

if TYPE_CHECKING:
    from localgrn.analysis.evaluation import Prediction
    from localgrn.api.results.evaluation import Comparison, Evaluation
    from localgrn.datasets.simulate import Simulation

_RESTRICTIONS = {
    "none": "All",
    "genes": "Those among the genes of the known edges",
    "regulators": "The known regulators against the genes of the known edges",
}
_RANKINGS = {
    "largest": "The largest",
    "absolute": "The farthest from 0",
    "smallest": "The smallest, as for p-values",
}
_COUNTS = {"none": "Log2 levels", "bulk": "Bulk read counts", "sparse": "Sparse counts, as from single cells"}
_DIRECTED = Option("An edge must point the right way", section="", shell_name="directed/--undirected")


@dataclass(frozen=True, kw_only=True)
class JudgingOptions(OptionGroup):
    """Which pairs count, and how to read an edge list.

    Parameters
    ----------
    directed : bool, optional
        Whether an edge must point the right way. By default, if every network is directed.
    restrict : str
        Count only the genes of the known edges, or only their regulators against their genes. Where few genes
        have been studied, the others' true edges would count as wrong.
    genes : list of str or path, optional
        Count the pairs among these genes. By default a result's measured genes, or all that the lists name.
    regulators : list of str or path, optional
        Count only these as sources. By default a result's regulators, or all genes.
    symmetric : bool, optional
        The edge lists are undirected, so each row stands for both directions. By default a table of
        localgrn's says which it is, and any other list is directed.
    rank_by : str
        Which scores of an edge list are strong.
    """

    directed: Annotated[bool | None, _DIRECTED] = None
    restrict: Annotated[str, Option("Pairs that count", choices=_RESTRICTIONS, section="")] = "none"
    genes: Annotated[Any, Option("Genes that count", Kind.GENES)] = None
    regulators: Annotated[Any, Option("Regulators", Kind.GENES)] = None
    symmetric: Annotated[bool | None, Option("The edge lists are undirected")] = None
    rank_by: Annotated[str, Option("Strong scores are", choices=_RANKINGS)] = "largest"


@verb(command=None)
def evaluate(
    network: Annotated[Any, Option("Network", Kind.EDGES)], truth: Truth, options: JudgingOptions
) -> "Evaluation":
    """Judge a network against known edges.

    Parameters
    ----------
    network : Network, DataFrame or path
        A network, a saved one, or anyone's edge list: source, target and perhaps a score.
    truth : DataFrame or path
        The known edges: a regulator and a target on each row. A score of 0 marks a non-edge.

    Returns
    -------
    Evaluation
        The measures, and the precision-recall curve.

    References
    ----------
    .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

    Examples
    --------
    >>> import localgrn as lg
    >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
    >>> round(lg.evaluate(edges, truth).average_precision, 3)
    0.833
    """
    name = str(network) if is_path(network) else network.method if isinstance(network, Network) else "network"
    return compare({name: network}, truth, options).evaluations[0]


@verb(
    command="evaluate",
    r_name="compare_networks",
    saves=Saves(folder=False, help="Write the measures here, a row for each network.", required=False),
    figure_flag="plot",
)
def compare(
    networks: Annotated[
        Mapping[str, Any], Option("Network", Kind.NETWORKS, formats=f"npz,{TABLES},sif", section="")
    ],
    truth: Truth,
    options: JudgingOptions,
) -> "Comparison":
    """Judge networks against known edges, on the pairs that all of them could have found.

    Parameters
    ----------
    networks : mapping
        By name: networks, saved ones, or anyone's edge lists. Prefer a saved network to its edge table, since
        it knows which pairs were scored.
    truth : DataFrame or path
        The known edges: a regulator and a target on each row. A score of 0 marks a non-edge.

    Returns
    -------
    Comparison
        The measures of each.

    References
    ----------
    .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

    Examples
    --------
    >>> import localgrn as lg
    >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
    >>> lg.compare({"all": edges, "best": edges[:1]}, truth).table["recall"].tolist()
    [1.0, 0.5]
    """
    from localgrn.analysis.evaluation import judge
    from localgrn.api.results.evaluation import Comparison, Evaluation

    if not isinstance(networks, Mapping):
        raise InputError(
            f"`networks=` must give each network by name, and not be a {type(networks).__name__}."
        )
    if not networks:
        raise InputError("There is no network to evaluate. Give at least one.")
    predictions = {name: _prediction(network, options) for name, network in networks.items()}
    judged = judge(predictions, truth, options.directed, options.restrict, options.genes, options.regulators)
    return Comparison([Evaluation(**vars(measures)) for measures in judged])


def _prediction(source: Any, options: JudgingOptions) -> "Prediction":
    from localgrn.analysis.evaluation import Prediction, from_edge_list
    from localgrn.io.edge_lists import read_edges
    from localgrn.io.result_file import is_result

    check_not_several(source)
    path, symmetric = Path(source) if is_path(source) else None, options.symmetric
    if path is not None and is_result(path):
        source = load(path)
    if isinstance(source, Network):
        return Prediction(
            source.candidates,
            source.edges,
            not source.directed,
            list(source.data.label_of),
            source.regulators,
            symbols=source.data.symbols,
            prior=source._prior,
            unmeasured=source._unmeasured,
        )
    if symmetric is None and path and path.name == "edges.tsv" and is_result(path.with_name("network.npz")):
        symmetric = not load(path.parent).directed
    edges = read_edges(source)
    return from_edge_list(
        edges, edges.attrs["undirected"] if symmetric is None else symmetric, options.rank_by
    )


@verb(r_name="simulate_expression", saves=Saves(folder=True, help="The folder to write."))
def simulate(
    n_genes: Annotated[int, Option("Genes", low=2, section="")] = 100,
    n_samples: Annotated[int, Option("Samples", low=2, section="")] = 100,
    *,
    n_regulators: Annotated[int | None, Option("Regulators", low=1)] = None,
    in_degree: Annotated[float, Option("Regulators of a gene", low=1, high=10)] = 2.0,
    hubs: Annotated[bool, Option("Hubs", shell_name="hubs/--no-hubs")] = True,
    noise: Annotated[float, Option("Measurement noise", low=0, high=100)] = 0.2,
    biological_noise: Annotated[float, Option("Biological noise", low=0, high=100)] = 0.5,
    conditional: Annotated[float, Option("Share of conditional edges", low=0, high=1, section="")] = 0.0,
    counts: Annotated[str, Option("Values", choices=_COUNTS, section="")] = "none",
    knockouts: Annotated[int, Option("Knockouts", low=0)] = 0,
    seed: Seed = 0,
    time_points: Annotated[int | None, Option("Times in each series", low=2, section="")] = None,
    uneven: Annotated[bool, Option("Uneven steps")] = False,
) -> "Simulation":
    """Simulate expression data from a random network.

    Parameters
    ----------
    n_genes : int
        Number of genes.
    n_samples : int
        Number of samples.
    n_regulators : int, optional
        Genes that may regulate others. By default, a fifth of the genes.
    in_degree : float
        The mean number of regulators of a regulated gene.
    hubs : bool
        A few regulators have most of the targets; otherwise all have about as many.
    noise : float
        Measurement noise, as a share of each gene's standard deviation.
    biological_noise : float
        The standard deviation of a gene's own variation, over that of its regulation. Unlike measurement noise
        it is passed on to the gene's targets.
    conditional : float
        The share of edges that depend on the treatment. Half of them act only in treated samples, and half
        change sign there.
    counts : str
        Bulk or sparse gives negative binomial read counts with uneven depth.
    knockouts : int
        How many of the samples have one gene knocked out, regulators first.
    seed : int
        The network depends on it, but not on the noise or the number of samples.
    time_points : int, optional
        Make time courses of this many samples each, 15 minutes apart. Any knockouts stay steady states.
    uneven : bool
        The steps of a time course are 5, 10, 15 or 30 minutes long.

    Returns
    -------
    Simulation
        The data, the true network, the regulators and a sample sheet.

    Examples
    --------
    >>> import localgrn as lg
    >>> lg.simulate(30, 100).expression.shape
    (100, 30)
    """
    from localgrn.datasets.simulate import simulated

    return simulated(
        n_genes,
        n_samples,
        n_regulators,
        in_degree,
        hubs,
        noise,
        biological_noise,
        conditional,
        counts,
        knockouts,
        seed,
        time_points,
        uneven,
    )
