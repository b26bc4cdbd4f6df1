"""REGNET's options and record."""

from dataclasses import dataclass, replace
from typing import Annotated

from localgrn.core.errors import InputError, counted
from localgrn.core.method import MethodOptions, MethodRecord, Test
from localgrn.core.options import Option
from localgrn.core.papers import REGNET_PAPER


@dataclass(frozen=True, kw_only=True)
class RegnetOptions(MethodOptions):
    """REGNET's own options.

    Parameters
    ----------
    theta : float or None
        Drop trees whose relative absolute training error is this many percent or more. Infinity keeps all.
    rounds : int, optional
        Grow this many trees for each gene, on subsamples of samples and genes. The score is then the share of
        the target's variance that the trees credit to the source.
    paper : bool
        Grow Weka's very trees, and cut by Benjamini-Yekutieli. `per_gene=` and `transform=` then apply only
        when given, and the result depends on the order of the genes.
    """

    theta: Annotated[float | None, Option("Largest error of a tree (%)", above=0)] = 100
    rounds: Annotated[int | None, Option("Trees for each gene", low=1, high=100_000)] = None
    paper: Annotated[bool, Option("Follow the paper exactly", section="")] = False

    def adapt(self, record: MethodRecord) -> MethodRecord:
        if self.rounds is None:
            return replace(record.as_published(), test=Test.ADJUSTED_P) if self.paper else record
        if self.paper:
            raise InputError(
                "The paper grows one tree for each gene. Give `rounds=` or `paper=True`, not both."
            )
        return replace(
            record,
            implementation="regnet.repeated:RepeatedRegnet",
            score="the geometric mean of a source's squared slope and of the variance that its splits remove, "
            f"over {counted(self.rounds, 'model tree')} for each gene, grown on subsamples",
            signed=False,
        )


REGNET = MethodRecord(
    "regnet",
    "REGNET",
    "regnet.method:Regnet",
    "-log10 of the smallest p-value of Kendall's tau over the leaves of the two genes' M5' model trees",
    RegnetOptions,
    papers=(REGNET_PAPER,),
    contexts=True,
    if_nothing_scored="No tree within the limit of error had a gene in its models. Raise `theta=`, or try dbomm.",
)
