"""The verbs that say what a network means."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.choosing import finder_of
from localgrn.api.network import Network
from localgrn.api.networks import check_network
from localgrn.api.verb import NETWORK, Saves, verb
from localgrn.core import limits
from localgrn.core.errors import InputError, some
from localgrn.core.options import TABLES, Kind, Option, PathLike
from localgrn.core.settings import Fdr, Regulators, Samples, Seed

if TYPE_CHECKING:
    import pandas as pd

    from localgrn.analysis.promoters import Promoters
    from localgrn.api.results.modules import Modules

_METHODS = {
    "communities": "Communities (Louvain)",
    "components": "Connected components",
    "hierarchical": "Hierarchical clustering",
}
_GROUPS = _METHODS | {"regulons": "Regulons: each regulator's targets"}
OnlyEdges = Annotated[Any, Option("Only these edges", Kind.EDGES, formats=f"{TABLES},sif", section="")]


@verb(saves=Saves(folder=True, help="The folder to write.", with_figure=True))
def modules(
    network: Annotated[Network, NETWORK],
    method: Annotated[str, Option("Group the genes by", choices=_METHODS, section="")] = "communities",
    *,
    min_size: Annotated[int, Option("Smallest module", low=1, section="")] = 3,
    resolution: Annotated[float, Option("Resolution", above=0, high=1_000_000)] = 1.0,
    neighbours: Annotated[int, Option("Strongest edges of each gene to use", low=1)] = 10,
    n_modules: Annotated[int | None, Option("Number of modules", low=1)] = None,
    seed: Seed = 0,
    samples: Samples = None,
    edges: OnlyEdges = None,
) -> "Modules":
    """Find a network's modules and hubs, among the genes that have an edge.

    Each module gets an eigengene, which is tested against each column of the sample sheet.

    Parameters
    ----------
    network : Network
        The network.
    method : str
        Louvain communities suit most networks, and connected components sparse ones. Hierarchical clustering
        links all kept scores by their average.
    min_size : int
        Smaller groups go to module 0.
    resolution : float
        Higher values give more and smaller modules. Not for components.
    neighbours : int
        Modularity is measured on this many strongest edges of each gene. Not for components.
    n_modules : int, optional
        Cut the hierarchy into this many groups. By default, where modularity is highest.
    seed : int
        Fixes the community search.
    samples : DataFrame or path, optional
        The sample sheet. By default, the one that is stored with the network.
    edges : DataFrame or path, optional
        Use these edges alone, such as the network's own table after filtering.

    Returns
    -------
    Modules
        The modules, their genes, hubs, eigengenes and traits.

    References
    ----------
    .. [1] Blondel et al. (2008), Journal of Statistical Mechanics P10008.
    .. [2] Langfelder and Horvath (2008), BMC Bioinformatics 9:559.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> len(lg.modules(net, "hierarchical", n_modules=2, min_size=1).table)
    2
    """
    from localgrn.analysis.contexts.annotations import sheet_for
    from localgrn.analysis.modules import modules_of
    from localgrn.api.results.modules import Modules

    check_network(network)
    parameters = network.result.parameters
    sheet = sheet_for(network.data, samples, parameters.get("replicates"))
    found = modules_of(
        _edges(network, edges),
        method,
        directed=network.directed,
        scored=network.candidates if method == "hierarchical" and edges is None else None,
        min_size=min_size,
        resolution=resolution,
        neighbours=neighbours,
        n_modules=n_modules,
        seed=seed,
    )
    return Modules(found, network.data, sheet, parameters.get("adjust"))


@verb(saves=Saves(folder=False, help="The table to write."))
def enrich(
    network: Annotated[Network, NETWORK],
    annotations: Annotated[Any, Option("Annotations", Kind.FILE, formats=f"{TABLES},tabular.gz,gz")] = None,
    *,
    ontology: Annotated[PathLike | None, Option("Ontology", Kind.FILE, formats="obo")] = None,
    gene_sets: Annotated[Any, Option("Gene sets", Kind.FILE, formats="tabular,txt")] = None,
    groups: Annotated[
        Any, Option("Groups of genes to test", choices=_GROUPS, or_object=True)
    ] = "communities",
    regulators: Regulators = None,
    fdr: Fdr = 0.05,
    min_size: Annotated[int, Option("Smallest group to test", low=1)] = 3,
    min_term_size: Annotated[int, Option("Fewest measured genes of a term", low=0)] = 3,
    max_term_size: Annotated[int | None, Option("Most measured genes of a term", low=1)] = None,
    permutations: Annotated[int, Option("Random gene sets", low=0, high=1_000_000)] = 1000,
    seed: Seed = 0,
    modules: Annotated[PathLike | None, Option("Modules", Kind.FILE, formats="tabular")] = None,
    edges: OnlyEdges = None,
) -> "pd.DataFrame":
    """Test a network's modules or regulons for GO terms or other gene sets, against the measured genes.

    Parameters
    ----------
    network : Network
        The network.
    annotations : path or DataFrame, optional
        A GAF file, or a table with a gene and a term on each row.
    ontology : path, optional
        The OBO file of those terms, such as go-basic.obo. GO annotations need it.
    gene_sets : path or mapping, optional
        In place of annotations: a GMT file, or sets of genes by name.
    groups : str, Modules or mapping
        What to test: modules of one kind, or regulons. Python and R also take sets of genes by name.
    regulators : list of str or path, optional
        Whose targets to use. By default, the network's regulators.
    fdr : float
        List terms up to this q-value. 1 lists every term that overlaps a group.
    min_size : int
        The smallest group to test.
    min_term_size : int
        Test the terms that at least this many measured genes carry.
    max_term_size : int, optional
        Test the terms that at most this many measured genes carry.
    permutations : int
        Random gene sets for the Westfall-Young adjustment. 0 leaves that column empty.
    seed : int
        Fixes the random sets and the community search.
    modules : path, optional
        Test the modules in this table of genes, as saved from a search for modules.
    edges : DataFrame or path, optional
        Use these edges alone, such as the network's own table after filtering.

    Returns
    -------
    DataFrame
        A row for each group and term. `q_value` and `westfall_young` both correct for all the terms tested in
        that group. Its attribute `notes` says what was matched and tested.

    References
    ----------
    .. [1] Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57:289-300.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 100)
    >>> net = lg.infer(made.expression, progress=False)
    >>> targets = made.truth.groupby("regulator")["target"].agg(list).to_dict()
    >>> best = lg.enrich(net, gene_sets=targets, groups="regulons").sort_values("p_value").iloc[0]
    >>> best["group"] == best["term"]
    True
    """
    from localgrn.analysis.enrichment import enriched_terms
    from localgrn.analysis.terms import ids_in, read_annotations, read_gene_sets
    from localgrn.io.gene_ids import GeneFinder

    check_network(network)
    if (annotations is None) == (gene_sets is None) or (gene_sets is not None and ontology is not None):
        raise InputError("Give either `annotations=` (with `ontology=`, for GO) or `gene_sets=`.")
    named = _groups(network, edges, groups, modules, regulators, min_size, seed)
    genes = sorted(network.genes)
    finder = GeneFinder(genes, network.data.symbols)
    # A module may hold a prior's regulator that was not measured, and so is no part of the background.
    unmeasured = set(network._unmeasured)
    named = {
        group: finder.ids(gene for gene in ids_in(members) if gene not in unmeasured)
        for group, members in named.items()
    }
    terms = (
        read_annotations(annotations, ontology, finder)
        if gene_sets is None
        else read_gene_sets(gene_sets, finder)
    )
    sizes = min_term_size, max_term_size
    table = enriched_terms(
        named,
        genes,
        terms,
        fdr=fdr,
        min_size=min_size,
        term_sizes=sizes,
        permutations=permutations,
        seed=seed,
    )
    return network.data.named(table, "group") if groups == "regulons" else table


def _groups(
    network: Network,
    edges: Any,
    groups: Any,
    table: PathLike | None,
    regulators: Any,
    min_size: int,
    seed: int,
) -> Mapping[Any, Iterable[str]]:
    from localgrn.analysis.modules import Partition, read_modules

    if not isinstance(groups, str | Partition | Mapping):
        raise InputError(
            f"`groups=` must be modules, a mapping from names to genes, or one of {some(_GROUPS)}."
        )
    if regulators is not None and groups != "regulons":
        raise InputError("`regulators=` chooses among regulons. Add `groups='regulons'`.")
    if edges is not None and (table is not None or not isinstance(groups, str)):
        raise InputError("These groups are given, so `edges=` cannot change them. Leave it out.")
    if table is not None:
        if groups != "communities":
            raise InputError("Give `groups=` or `modules=`, not both.")
        return read_modules(table)
    if isinstance(groups, str):
        if groups == "regulons":
            return _regulons(network, edges, regulators)
        groups = modules(network, groups, min_size=min_size, seed=seed, edges=edges)
    return groups.sets() if isinstance(groups, Partition) else groups


def _edges(network: Network, table: Any) -> "pd.DataFrame":
    from localgrn.io.edge_lists import as_network_edges

    if table is None:
        return network.edges
    edges = as_network_edges(table, finder := finder_of(network.data))
    if unknown := sorted({*edges["source"], *edges["target"]}.difference(finder.genes)):
        raise InputError(
            f"The table in `edges=` has genes that the network lacks: {some(unknown)}. Give the network that the "
            "table came from."
        )
    return edges


def _regulons(network: Network, edges: Any, regulators: Any) -> dict[str, list[str]]:
    from localgrn.analysis.regulons import regulons

    return regulons(
        _edges(network, edges),
        network.directed,
        finder_of(network.data),
        network.regulators if regulators is None else regulators,
    )


@verb(saves=Saves(folder=True, help="The folder to write."))
def promoters(
    network: Annotated[Network, NETWORK],
    genome: Annotated[PathLike, Option("Genome", Kind.FILE, formats="fasta,fasta.gz", section="")],
    gff: Annotated[PathLike, Option("Its genes (GFF3)", Kind.FILE, formats="gff3,gff3.gz,gff", section="")],
    *,
    operons: Annotated[Any, Option("Operons", Kind.FILE, section="")] = None,
    regulators: Regulators = None,
    length: Annotated[int, Option("Length", low=limits.SHORTEST_PROMOTER, high=100_000, section="")] = 150,
    min_operons: Annotated[int, Option("Fewest operons or targets of a regulator", low=0)] = 5,
    max_operons: Annotated[int | None, Option("Most operons or targets of a regulator", low=1)] = None,
    edges: OnlyEdges = None,
) -> "Promoters":
    """Collect the sequence before each regulator's targets, or before their operons, for motif discovery.

    Parameters
    ----------
    network : Network
        The network.
    genome : path
        A FASTA file.
    gff : path
        Its genes, as GFF3.
    operons : path or DataFrame, optional
        A table with the columns gene and operon. A gene that it does not list is an operon by itself.
    regulators : list of str or path, optional
        Whose targets to use. By default, the network's regulators.
    length : int
        Bases before the first gene's start.
    min_operons : int
        Leave out regulators with fewer operons.
    max_operons : int, optional
        Keep only this many of a regulator's operons, those with the strongest edges.
    edges : DataFrame or path, optional
        Use these edges alone, such as the network's own table after filtering.

    Returns
    -------
    Promoters
        The sequences, with their places.

    References
    ----------
    .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 100)
    >>> net = lg.infer(made.expression, progress=False)
    >>> import pathlib
    >>> _ = pathlib.Path("genome.fa").write_text(">chr\\n" + "ACGT" * 1000)
    >>> lines = [f"chr\\t.\\tgene\\t{i}01\\t{i}50\\t.\\t+\\t.\\tID=G{i:02}\\n" for i in range(1, 31)]
    >>> _ = pathlib.Path("genes.gff").write_text("".join(lines))
    >>> found = lg.promoters(net, "genome.fa", "genes.gff", length=8)
    >>> found.table["sequence"][0]
    'ACGTACGT'
    """
    from localgrn.analysis.promoters import find_promoters

    check_network(network)
    targets = _regulons(network, edges, regulators)
    return find_promoters(
        targets, finder_of(network.data), genome, gff, operons, length, min_operons, max_operons
    )
