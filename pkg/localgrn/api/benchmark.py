"""The verb that compares all the methods on DREAM4. Only the shell and Galaxy offer it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.verb import verb
from localgrn.core.options import Kind, Option, PathLike
from localgrn.core.settings import OUTPUT, FigureFormat, Force, Seed, ShowProgress, ThreadCount
from localgrn.datasets.dream4 import KINDS, NETWORKS
from localgrn.methods.registry import variants

if TYPE_CHECKING:
    from localgrn.api.benchmark_runs import Benchmark

_VARIANTS = variants()


def _several(label: str, choices: Mapping[Any, str]) -> Option:
    return Option(label, choices={str(value): text for value, text in choices.items()}, many=True, section="")


_METHODS = _several("Methods", {name: variant.title for name, variant in _VARIANTS.items()})
_KINDS = _several(
    "Kinds of data", {kind: kind.title().replace("Timeseries", "Time series") for kind in KINDS}
)
_NETWORKS = _several("Networks", {number: str(number) for number in NETWORKS})


@verb(command="benchmark dream4", r_name=None)
def dream4(
    data: Annotated[
        PathLike | None, Option("The challenge's files", Kind.FOLDER, formats="tabular,tsv,txt", section="")
    ] = None,
    *,
    output: Annotated[PathLike | None, OUTPUT] = None,
    methods: Annotated[Sequence[str] | None, _METHODS] = None,
    kinds: Annotated[Sequence[str] | None, _KINDS] = None,
    networks: Annotated[Sequence[int | str] | None, _NETWORKS] = None,
    threads: ThreadCount = 1,
    seed: Seed = 0,
    figure_format: FigureFormat = "png",
    force: Force = False,
    progress: ShowProgress = True,
) -> "Benchmark":
    """Run every available method on the 20 DREAM4 sets of 100 genes.

    Parameters
    ----------
    data : path, optional
        The expression files and gold standards, under their own names. By default they are downloaded.
    output : path, optional
        A folder for the tables and figures. The tables are rewritten after every run.
    methods : list of str, optional
        By default, all. An R method that is not installed is skipped.
    kinds : list of str, optional
        By default, all.
    networks : list of int, optional
        By default, all.
    threads : int
        For the native methods. R always has one, so other values make the times incomparable.
    seed : int
        Fixes the methods' random draws.
    figure_format : str
        Of the two figures.
    force : bool
        Replace earlier output.
    progress : bool
        Give a line after every run.

    Returns
    -------
    Benchmark
        A row for each method and set.

    References
    ----------
    .. [1] Marbach et al. (2010), PNAS 107:6286.
    """
    from localgrn.api.benchmark_runs import run_benchmark
    from localgrn.engine.progress import Progress

    chosen = {name: variant for name, variant in _VARIANTS.items() if not methods or name in methods}
    numbers = [number for number in NETWORKS if not networks or str(number) in networks]
    sets = [(kind, number) for kind in KINDS if not kinds or kind in kinds for number in numbers]
    return run_benchmark(
        data,
        output,
        chosen,
        sets,
        threads=threads or 1,
        seed=seed,
        figure_format=figure_format,
        force=force,
        report=Progress(progress).say,
    )
