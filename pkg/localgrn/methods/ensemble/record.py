"""The ensemble's options and record."""

from dataclasses import dataclass, replace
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
    direct : bool
        List an edge only if the target's other regulators do not explain it away, and each pair once. Otherwise
        list every dependence, in both directions.
    """

    perturbed: Annotated[str | None, Option("Column of knocked-out genes")] = None
    direct: Annotated[
        bool, Option("Direct edges only", section="", shell_name="direct/--no-direct", trailing=True)
    ] = True

    def adapt(self, record: MethodRecord) -> MethodRecord:
        return replace(record, direct=self.direct)


INFER = MethodRecord(
    "infer",
    "infer",
    "ensemble.method:Ensemble",
    "the geometric mean of five measures of how well the source explains the target, each over the target's mean, "
    "weighted by the support of similar targets, the source's abundance and number of targets, and its success "
    "against the target's other candidates",
    InferOptions,
    papers=(REGNET_PAPER, DBOMM_PAPER),
    origin="This ensemble is localgrn's own, and builds on ideas from REGNET and DBoMM",
    tested="That rate refers to a test of whether two genes depend on each other at all, by DBoMM's score, and "
    "says nothing of whether they do so directly.",
    in_time="dynamics.method:TimedEnsemble",
    directed=True,
    signed=False,
    contexts=True,
    noiseless=True,
)
