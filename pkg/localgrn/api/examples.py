"""The verb that gives the manual's public data."""

from typing import TYPE_CHECKING, Annotated

from localgrn.api.verb import Saves, verb
from localgrn.core.options import Kind, Option, PathLike

if TYPE_CHECKING:
    from localgrn.datasets.examples import Example

_STUDIES = {
    "leukaemia": "Leukaemia: 128 patients of two lineages",
    "pbmc": "Blood: 3,774 single cells",
    "ecoli": "E. coli: 278 samples, with its genome",
    "time-course": "DREAM4: ten simulated time series",
}


@verb(r_name="example_study", saves=Saves(folder=True, help="The folder to write."))
def example(
    name: Annotated[str, Option("Study", choices=_STUDIES, section="")],
    data: Annotated[PathLike | None, Option("The published files", Kind.FOLDER, formats="data")] = None,
) -> "Example":
    """Download a public study that the manual works through.

    The files come from pinned addresses, are checked by their SHA-256, and stay in your cache folder. No study
    takes more than 30 MB.

    Parameters
    ----------
    name : str
        The study.
    data : path, optional
        For a machine without a network: the study's published files, under their own names.

    Returns
    -------
    Example
        The expression data, a sample sheet, the regulators and known edges.

    Examples
    --------
    >>> import localgrn as lg
    >>> study = lg.example("leukaemia")  # doctest: +SKIP
    >>> net = lg.infer(study.expression, study.regulators, samples=study.samples)  # doctest: +SKIP

    Without a network, an empty folder gets the address of the first file to fetch:

    >>> lg.example("pbmc", data=".")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    localgrn.core.errors.InputError: . holds no pbmc_facs.RData. Add it from https://...
    """
    from localgrn.datasets.examples import make_example

    return make_example(name, data)
