"""The verbs that score regulators by their targets."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.network import Network, load
from localgrn.api.networks import Networks
from localgrn.api.verb import Saves, verb, warn
from localgrn.core.errors import Caution, InputError
from localgrn.core.options import TABLES, Kind, Option, OptionGroup, as_path, options_of
from localgrn.core.settings import Expression, ReadingOptions, RunOptions, Samples
from localgrn.core.spelling import spell
from localgrn.io.files import is_path
from localgrn.io.ownership import is_network_file

if TYPE_CHECKING:
    import pandas as pd

    from localgrn.analysis.activity import Activities
    from localgrn.api.results.drivers import Drivers
    from localgrn.api.results.regulons import AddedRegulons
    from localgrn.prepare.inputs import Given

Regulons = Annotated[Any, Option("Regulons", Kind.EDGES, formats=f"npz,{TABLES},sif", section="")]
MinTargets = Annotated[int, Option("Fewest targets of a regulator", low=1)]
_RUN = {option.name: option for option in options_of(RunOptions)}


@dataclass(frozen=True, kw_only=True)
class ActivityOptions(OptionGroup):
    """What scoring takes.

    Parameters
    ----------
    samples : DataFrame or path, optional
        The sample sheet, with a row for each sample.
    transform : str
        How to prepare the values.
    adjust : str or list of str, optional
        A column of the sample sheet, such as the batch, whose effect is removed. For a column of whole numbers,
        "age:slope" or "batch:groups" says what they are.
    replicates : str, optional
        A column of the sample sheet. Samples that share its value are averaged.
    where : str or list of str, optional
        Use only the samples of which the sample sheet says this, such as "lineage=B" or "age>=60".
    donors : str, optional
        For single cells, the column that names each cell's donor, which is then the unit of any test. By default a
        column titled donor, patient or the like is recognised; "none" ignores it.
    """

    samples: Samples = None
    transform: Annotated[str, _RUN["transform"]] = "auto"
    adjust: Annotated[str | Iterable[str] | None, _RUN["adjust"]] = None
    replicates: Annotated[str | None, _RUN["replicates"]] = None
    where: Annotated[str | Iterable[str] | None, _RUN["where"]] = None
    donors: Annotated[str | None, _RUN["donors"]] = None


@verb(saves=Saves(folder=False, help="The table to write, with a row for each sample."))
def activity(
    x: Expression,
    regulons: Regulons,
    options: ActivityOptions,
    reading: ReadingOptions,
    *,
    min_targets: MinTargets = 1,
) -> "pd.DataFrame":
    """Estimate each regulator's activity in each sample, from the levels of its targets.

    Activity is high where a regulator's activated targets are up and its repressed ones down. It is relative to the
    other samples: each regulator has mean 0, and one with random targets would have a spread near 1.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.
    regulons : Network, DataFrame, mapping or path
        A network, an edge list or matrix with optional signs and weights, or gene sets (GMT). A regulator need not
        be a measured gene.
    min_targets : int
        Leave out regulators with fewer targets among the genes.

    Returns
    -------
    DataFrame
        Samples x regulators, in the input's order. `attrs["notes"]` says what was matched and done.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(60, 100)
    >>> found = lg.activity(made.expression, made.truth)
    >>> bool(found.corrwith(made.expression).median() > 0.7)
    True
    """
    _, scored = _scored(x, regulons, options, reading, min_targets, keep_samples="all")
    return _noted(scored.frame(), scored.notes)


@verb(saves=Saves(folder=False, help="The table to write."), figure_flag="figure")
def drivers(
    x: Expression,
    regulons: Regulons,
    by: Annotated[str, Option("Column of the sample sheet", section="")],
    options: ActivityOptions,
    reading: ReadingOptions,
    *,
    min_targets: MinTargets = 3,
    keep_samples: Annotated[str | Iterable[str] | None, _RUN["keep_samples"]] = None,
    time: Annotated[str | None, _RUN["time"]] = None,
    series: Annotated[str | Iterable[str] | None, _RUN["series"]] = None,
) -> "Drivers":
    """Find the regulators whose activity goes with a column of the sample sheet.

    Each group is set against all other samples, and an amount gets a slope. Activities are estimated without that
    column, so regulons that were learnt from the same samples may be used.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.
    regulons : Network, DataFrame, mapping or path
        A network, an edge list or matrix with optional signs and weights, or gene sets (GMT). A regulator need not
        be a measured gene.
    by : str
        The column, of groups or of amounts. For whole numbers, "dose:slope" or "stage:groups" says which.
    min_targets : int
        Leave out regulators with fewer targets among the genes.
    keep_samples : str or list of str, optional
        Samples to keep although they look failed, copied or on another scale, or "all".
    time : str, optional
        The column of the sample sheet with each sample's time. By default such a column is recognised; "none"
        ignores it.
    series : str or list of str, optional
        The column that says which samples come from one flask or subject, and so are no independent evidence.

    Returns
    -------
    Drivers
        A DataFrame, strongest first, of `regulator`, `value`, `effect`, `q_value` and more. `plot()` draws the heat
        map, and `attrs["notes"]` says what was done.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(60, 100)
    >>> hub = made.truth["regulator"].mode()[0]
    >>> sheet = made.samples.assign(level=made.expression[hub])
    >>> lg.drivers(made.expression, made.truth, samples=sheet, by="level").loc[0, "regulator"] == hub
    True
    """
    from localgrn.analysis.drivers import drivers_of
    from localgrn.analysis.traits import labels_of
    from localgrn.analysis.traits_in_time import courses_of
    from localgrn.api.results.drivers import Drivers
    from localgrn.prepare.design import adjusted_columns

    if not isinstance(by, str):
        raise InputError("`by=` is the title of one column of the sample sheet, which `samples=` gives.")
    _, scored = _scored(x, regulons, options, reading, min_targets, keep_samples)
    ((title, is_factor),) = adjusted_columns(scored.sheet, by, "by").items()
    assert scored.sheet is not None
    courses, on_time = courses_of(
        scored.values, scored.sheet, time or "none" if scored.of_cells else time, series
    )
    found = drivers_of(scored, title, is_factor, adjusted_columns(scored.sheet, options.adjust), courses)
    table, trait = Drivers(found.table), scored.sheet[title]
    table.activity, table.trait = scored.frame(), labels_of(trait) if is_factor else trait
    _noted(table, scored.notes + on_time + found.notes)
    return table


@verb(command="add-regulons", saves=Saves(folder=False, help="The new .h5ad file."), figure_flag="figure")
def add_regulons(
    x: Expression,
    regulons: Regulons,
    reading: ReadingOptions,
    *,
    by: Annotated[str | None, Option("Column of cell types", section="")] = None,
    samples: Samples = None,
    adjust: Annotated[str | Iterable[str] | None, _RUN["adjust"]] = None,
    min_targets: MinTargets = 5,
    key: Annotated[str, Option("Name of the results")] = "localgrn",
) -> "AddedRegulons":
    """Put a network's edges, its regulons and each cell's activity into the cells' own object.

    An AnnData is changed in place: `obs` gains a column such as "Regulon(SPI1)" for each regulator, and the rest goes
    to `obsm`, `varp` and `uns`. Any other input makes a new one. R gives its Seurat or SingleCellExperiment back.

    Parameters
    ----------
    x : DataFrame, array, sparse matrix, AnnData or path
        Counts or normalised values. A file may have its genes in rows or in columns.
    regulons : Network, DataFrame, mapping or path
        A network, an edge list or matrix with optional signs and weights, or gene sets (GMT).
    by : str, optional
        A column of the sample sheet, such as the cell type. Each of its values gets its most specific regulons.
    samples : DataFrame or path, optional
        The sample sheet, with a row for each sample.
    adjust : str or list of str, optional
        A column of the sample sheet, such as the batch, whose effect is removed.
    min_targets : int
        Leave out regulators with fewer targets among the genes.
    key : str
        What the new entries' names start with.

    Returns
    -------
    AddedRegulons
        Its `adata`, `activity`, `regulons` and `specific`. It prints the most specific regulons, and plots them.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(60, 200, counts="sparse")
    >>> found = lg.add_regulons(made.expression, made.truth)
    >>> sorted(found.adata.uns["localgrn"])
    ['params', 'regulons']
    """
    from localgrn.analysis.specific_regulons import specific_regulons
    from localgrn.api.results.regulons import AddedRegulons
    from localgrn.core.groups import find_title
    from localgrn.io.expression.h5ad import is_anndata

    if not re.fullmatch(r"[A-Za-z]\w*", str(key), re.ASCII):
        raise InputError(
            f"`key=` takes letters, digits and underscores, and starts with a letter, unlike {key!r}."
        )
    network, options = _opened(regulons), ActivityOptions(samples=samples, adjust=adjust)
    given, scored = _scored(x, network, options, reading, min_targets, keep_samples="all")
    title = None if by is None else find_title(given.sheet, by, "by")
    symbols = {
        name: given.matrix.symbols[name] for name in scored.regulons.names if name in given.matrix.symbols
    }
    if len({symbols.get(name, name) for name in scored.regulons.names}) < len(scored.regulons.names):
        symbols = {}
    specific = None if title is None else specific_regulons(scored, title).replace({"regulator": symbols})
    found = AddedRegulons(
        _noted(scored.frame(), scored.notes).reindex(given.matrix.samples).rename(columns=symbols),
        scored.regulons.table(scored.scorer.weights),
        network.edges if isinstance(network, Network | Networks) else None,
        specific,
        key,
        title,
        scored.notes,
        x,
        given.matrix,
        given.sheet,
    )
    if is_anndata(x):
        found.adata  # noqa: B018  Reading it fills it in.
    return found


def _scored(
    x: Any,
    regulons: Any,
    options: ActivityOptions,
    reading: ReadingOptions,
    min_targets: int,
    keep_samples: Any,
) -> "tuple[Given, Activities]":
    from threadpoolctl import threadpool_limits

    from localgrn.analysis.activity import activities_of
    from localgrn.io.regulons import read_regulons
    from localgrn.prepare.inputs import read_given

    listed, run = (
        _as_edges(_opened(regulons)),
        RunOptions(**options.values(), keep_samples=keep_samples, time="none"),
    )
    given = read_given(x, run, reading)
    edges = read_regulons(listed, given.matrix.genes, given.matrix.symbols)
    with threadpool_limits(1):
        return given, activities_of(given, edges, run, min_targets)


def _opened(regulons: Any) -> Any:
    if is_path(regulons):
        path = as_path(regulons)
        if path.is_dir() or path.suffix == ".npz" or (path.is_file() and is_network_file(path)):
            return load(path)
    return regulons


def _as_edges(regulons: Any) -> Any:
    from localgrn.analysis.regulons import signed_arrows

    if isinstance(regulons, Networks):
        return signed_arrows(regulons.edges, True, None)
    if not isinstance(regulons, Network):
        return regulons
    if regulons.result.method.compares:
        raise InputError("Rewired pairs are no regulons. Give a network that `infer` made.")
    return signed_arrows(regulons.edges, regulons.directed, regulons.regulators)


def _noted(table: "pd.DataFrame", notes: list[str]) -> "pd.DataFrame":
    table.attrs["notes"] = list(map(spell, notes))
    for note in notes:
        if isinstance(note, Caution):
            warn(note)
    return table
