"""DBoMM's options and record."""

from dataclasses import dataclass, replace
from typing import Annotated

from localgrn.core.method import MethodOptions, MethodRecord, Test
from localgrn.core.options import Option
from localgrn.core.papers import DBOMM_PAPER

_SCORES = {"bic": "Difference in BIC", "likelihood": "Log-likelihood ratio"}


@dataclass(frozen=True, kw_only=True)
class DbommOptions(MethodOptions):
    """DBoMM's own options.

    Parameters
    ----------
    score : str
        The difference in BIC, or the plain log-likelihood ratio of the same models.
    paper : bool
        Fit the mixtures as mclust does, and keep every score above 0. `per_gene=` and `transform=` then apply
        only when given.
    """

    score: Annotated[str, Option("Score", choices=_SCORES)] = "bic"
    paper: Annotated[bool, Option("Follow the paper exactly", section="")] = False

    def adapt(self, record: MethodRecord) -> MethodRecord:
        if self.score == "likelihood":
            record = replace(
                record, score="the log-likelihood ratio of the joint mixture to the two genes apart"
            )
        if not self.paper:
            return record
        return replace(
            record.as_published(),
            implementation="dbomm.published:PublishedDbomm",
            test=Test.FIXED,
            rule="As in the paper, an edge is a score above 0.",
        )


DBOMM = MethodRecord(
    "dbomm",
    "DBoMM",
    "dbomm.regularised:Dbomm",
    "the BIC of the two genes modelled apart, minus that of their joint Gaussian mixture",
    DbommOptions,
    papers=(DBOMM_PAPER,),
    signed=False,
    contexts=True,
    noiseless=True,
)
