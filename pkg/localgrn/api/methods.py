"""The verbs that read expression data and infer a network."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, cast

from localgrn.api.network import Network
from localgrn.api.verb import Saves, verb
from localgrn.core.errors import InputError
from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import Kind, Option, options_of
from localgrn.core.papers import DBOMM_PAPER, REGNET_PAPER
from localgrn.core.settings import Expression, ReadingOptions, Regulators, RunOptions, Samples
from localgrn.methods.dbomm.record import DBOMM, DbommOptions
from localgrn.methods.ensemble.record import INFER, InferOptions
from localgrn.methods.registry import BASELINES
from localgrn.methods.regnet.record import REGNET, RegnetOptions
from localgrn.methods.rewiring.record import REWIRING, RewiringOptions

if TYPE_CHECKING:
    import pandas as pd

_RESULT = Saves(folder=True, help="The result's folder.")
_BASELINE_OPTIONS = tuple(
    replace(option, type=option.type | None, only_if_given=True, help=f"{record.title}: {option.help}")
    for record in BASELINES.values()
    for option in options_of(record.options)
)
_PRIOR = Option("Known edges, as a prior", Kind.EDGES, section="", trailing=True)
_BY = Option("One network for each value of", section="", trailing=True)
_MEASURE = Option("Measure", choices={name: record.title for name, record in BASELINES.items()}, section="")


def _run(
    record: MethodRecord,
    x: Any,
    own: MethodOptions,
    options: RunOptions,
    reading: ReadingOptions,
    prior: Any = None,
) -> Network:
    from localgrn.api.runner import run_method

    return run_method(record, x, own, options, reading, prior)


@verb(saves=_RESULT, papers=INFER.papers)
def infer(
    x: Expression,
    own: InferOptions,
    options: RunOptions,
    reading: ReadingOptions,
    *,
    prior: Annotated[Any, _PRIOR] = None,
    by: Annotated[str | None, _BY] = None,
) -> Network:
    """Infer a directed network. This is the recommended method.

    It keeps the edges that the target's other regulators do not explain away. Each has a sign, a q-value, the
    probability that it is direct, and a context.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.
    prior : DataFrame or path, optional
        Known edges, such as RegulonDB, CollecTRI or a table of motif hits, with any signs and weights. They are
        ranked by how well these data support them, and lead to new targets. How far to trust them is learnt.
    by : str, optional
        A column of the sample sheet, such as the cell type. Each of its values then gets a network, on the same genes
        and scale, and one table says which edges they share.

    Returns
    -------
    Network
        The edges, with the data and scores behind them. With `by`, one for each value, by name.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 100)
    >>> net = lg.infer(made.expression, regulators=made.regulators, progress=False)
    >>> net.edges.loc[0, ["source", "target"]].tolist()
    ['G22', 'G12']
    """
    if by is not None:
        from localgrn.api.by_group import infer_by

        return cast(Network, infer_by(x, by, own, options, reading, prior))
    return _run(INFER, x, own, options, reading, prior)


@verb(saves=_RESULT, papers=REGNET.papers)
def regnet(x: Expression, own: RegnetOptions, options: RunOptions, reading: ReadingOptions) -> Network:
    """Infer an undirected network from one M5' model tree for each gene.

    Each gene in a leaf's linear model is tested against the target with Kendall's tau on that leaf's samples.
    An edge's score is -log10 of its smallest p-value.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.

    Returns
    -------
    Network
        The edges, with the data and scores behind them.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.regnet(lg.simulate(30, 100).expression, paper=True, progress=False)
    >>> bool((net.edges["by_p_value"] <= 0.05).all())
    True
    """
    return _run(REGNET, x, own, options, reading)


@verb(saves=_RESULT, papers=DBOMM.papers)
def dbomm(x: Expression, own: DbommOptions, options: RunOptions, reading: ReadingOptions) -> Network:
    """Infer an undirected network from a Gaussian mixture for each pair of genes.

    The score is BIC(x) + BIC(y) - BIC(x, y), where BIC = k log n - 2 log L.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.

    Returns
    -------
    Network
        The edges, with the data and scores behind them.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.dbomm(lg.simulate(30, 100).expression, keep_all=True, progress=False)
    >>> len(net.edges)
    435
    """
    return _run(DBOMM, x, own, options, reading)


@verb(saves=_RESULT)
def rewiring(x: Expression, own: RewiringOptions, options: RunOptions, reading: ReadingOptions) -> Network:
    """Find the pairs of genes whose correlation differs between groups of samples, or along an amount.

    All pairs are tested, whether or not they are related overall. Differences in means or spreads alone count for
    nothing. Each edge is called gained, lost or reversed or, where it holds in both groups, stronger or weaker.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.

    Returns
    -------
    Network
        The rewired pairs, with each group's r, slope and size.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 200, conditional=0.3)
    >>> net = lg.rewiring(made.expression, samples=made.samples, by="treatment", progress=False)
    >>> net.edges.loc[0, ["change", "group"]].tolist()
    ['reversed', 'treated']
    """
    return _run(REWIRING, x, own, options, reading)


@verb(saves=_RESULT, papers=(REGNET_PAPER, DBOMM_PAPER), more_options=_BASELINE_OPTIONS)
def baseline(
    x: Expression, measure: Annotated[str, _MEASURE], options: RunOptions, reading: ReadingOptions, **own: Any
) -> Network:
    """Infer a network by a measure that the papers compare with.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.
    measure : str
        A native measure, or an R package, whose own rule is then the cut.

    Returns
    -------
    Network
        The edges, with the data and scores behind them.

    Examples
    --------
    >>> import localgrn as lg
    >>> lg.baseline(lg.simulate(30, 100).expression, "spearman", progress=False).method
    'spearman'
    """
    record, own = BASELINES[measure], {name: value for name, value in own.items() if value is not None}
    if foreign := [name for name in own if name not in record.options().values()]:
        raise InputError(f"{record.title} has no option `{foreign[0]}=`. Leave it out.")
    return _run(record, x, record.options(**own), options, reading)


@verb(command=None, leading=("source", "genes_in", "regulators", "samples"))
def read_expression(
    source: Expression, reading: ReadingOptions, *, regulators: Regulators = None, samples: Samples = None
) -> "pd.DataFrame":
    """Read an expression table, with ids as text and values as they are.

    The format is told from the content. Notes on the reading, and what the file says of its samples, travel with
    the result and reach the summary of a run.

    Parameters
    ----------
    source : path, AnnData or DataFrame
        A file, a folder with one file for each sample, or a table in memory.
    regulators : list of str or path, optional
        Used here only to find the genes' axis.
    samples : DataFrame or path, optional
        A sample sheet, used likewise.

    Returns
    -------
    DataFrame
        Samples x genes.

    Examples
    --------
    >>> import localgrn as lg
    >>> import pathlib
    >>> _ = pathlib.Path("small.csv").write_text("gene;a;b\\nlexA;1,5;2\\nrecA;4;NA\\n")
    >>> lg.read_expression("small.csv").to_dict("list")
    {'lexA': [1.5, 2.0], 'recA': [4.0, nan]}
    """
    from localgrn.io.expression.matrix import to_frame
    from localgrn.io.expression.reading import read_matrix

    return to_frame(read_matrix(source, reading, regulators, samples))
