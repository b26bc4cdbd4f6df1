"""The ensemble's options and record."""

from dataclasses import dataclass
from typing import Annotated

from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import Option
from localgrn.core.papers import DBOMM_PAPER, REGNET_PAPER


@dataclass(frozen=True, kw_only=True)
class InferOptions(MethodOptions):
    """The ensemble's own options.

    Parameters
    ----------
    perturbed : str, optional
        The column of the sample sheet that names the gene each sample knocked out or down. By default such a
        column is recognised; "none" ignores it.
    """

    perturbed: Annotated[str | None, Option("Column of knocked-out genes")] = None


INFER = MethodRecord(
    "infer",
    "infer",
    "ensemble.method:Ensemble",
    "the joint support of model trees on subsamples, DBoMM and correlations, over the target's mean",
    InferOptions,
    papers=(REGNET_PAPER, DBOMM_PAPER),
    directed=True,
    signed=False,
    contexts=True,
    noiseless=True,
)
