"""The verbs that score regulators by their targets."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.network import Network, load
from localgrn.api.verb import Saves, verb
from localgrn.core.errors import Caution, DataWarning, InputError
from localgrn.core.options import TABLES, Kind, Option, OptionGroup, options_of
from localgrn.core.settings import Expression, ReadingOptions, RunOptions, Samples
from localgrn.core.spelling import spell
from localgrn.io.files import is_path
from localgrn.io.ownership import is_network_file

if TYPE_CHECKING:
    import pandas as pd

    from localgrn.analysis.activity import Activities
    from localgrn.api.results.drivers import Drivers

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
    scored = _scored(x, regulons, options, reading, min_targets, keep_samples="all")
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
    from localgrn.api.results.drivers import Drivers
    from localgrn.prepare.design import adjusted_columns

    if not isinstance(by, str):
        raise InputError("`by=` is the title of one column of the sample sheet, which `samples=` gives.")
    scored = _scored(x, regulons, options, reading, min_targets, keep_samples)
    ((title, is_factor),) = adjusted_columns(scored.sheet, by, "by").items()
    found = drivers_of(scored, title, is_factor, adjusted_columns(scored.sheet, options.adjust))
    assert scored.sheet is not None
    table, trait = Drivers(found.table), scored.sheet[title]
    table.activity, table.trait = scored.frame(), labels_of(trait) if is_factor else trait
    _noted(table, scored.notes + found.notes)
    return table


def _scored(
    x: Any,
    regulons: Any,
    options: ActivityOptions,
    reading: ReadingOptions,
    min_targets: int,
    keep_samples: Any,
) -> "Activities":
    from threadpoolctl import threadpool_limits

    from localgrn.analysis.activity import activities_of
    from localgrn.io.expression.reading import read_matrix
    from localgrn.io.regulons import read_regulons

    given = _as_edges(regulons)
    matrix = read_matrix(x, reading, None, options.samples)
    edges = read_regulons(given, matrix.genes, matrix.symbols)
    with threadpool_limits(1):
        return activities_of(
            matrix, edges, RunOptions(**options.values(), keep_samples=keep_samples), min_targets
        )


def _as_edges(regulons: Any) -> Any:
    from localgrn.analysis.regulons import signed_arrows

    if is_path(regulons):
        path = Path(regulons).expanduser()
        if path.is_dir() or path.suffix == ".npz" or (path.is_file() and is_network_file(path)):
            regulons = load(path)
    if not isinstance(regulons, Network):
        return regulons
    if regulons.result.method.compares:
        raise InputError("Rewired pairs are no regulons. Give a network that `infer` made.")
    return signed_arrows(regulons.edges, regulons.directed, regulons.regulators)


def _noted(table: "pd.DataFrame", notes: list[str]) -> "pd.DataFrame":
    table.attrs["notes"] = list(map(spell, notes))
    for note in notes:
        if isinstance(note, Caution):
            warnings.warn(spell(note), DataWarning, stacklevel=5)
    return table
