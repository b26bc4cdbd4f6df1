"""Rewiring's options and record."""

from dataclasses import dataclass
from typing import Annotated

from localgrn.core.method import MethodOptions, MethodRecord
from localgrn.core.options import Option


@dataclass(frozen=True, kw_only=True)
class RewiringOptions(MethodOptions):
    """Rewiring's own options.

    Parameters
    ----------
    by : str
        The column of the sample sheet to compare by: groups, or amounts such as a dose. For whole numbers,
        "dose:slope" or "stage:groups" says what they are.
    reference : str, optional
        The group against which a pair is gained or lost. By default one named like "control", or else the first
        in sorted order.
    """

    by: Annotated[str, Option("Column to compare by", section="")]
    reference: Annotated[str | None, Option("Reference group", section="")] = None


REWIRING = MethodRecord(
    "rewiring",
    "rewiring",
    "rewiring.method:Rewiring",
    "a z-score of the difference between the groups' Fisher-transformed correlations, lowered where a few samples "
    "carry it, and raised by up to a fifth for pairs that are strongly correlated on average",
    RewiringOptions,
    tested="Genes were standardised within each group, and the shuffles exchanged the groups' samples, so that "
    "differences in means or spreads alone count for nothing.",
    in_time="rewiring.timed:TimedRewiring",
    compares=True,
)
