"""How well networks recover known edges, in words and figures."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from localgrn.analysis.evaluation import Measures

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Evaluation(Measures):
    """One network against known edges, from `evaluate`.

    Attributes
    ----------
    average_precision, auroc : float
        These judge the ranking of all kept pairs.
    chance : float
        The share of pairs that are known edges, which a random ranking has as its precision.
    precision, recall, accuracy : float
        These judge the reported edges. `empty_accuracy` is that of a network with none.
    directed : bool
        Whether an edge had to point the right way.
    t_statistic, t_p_value : float
        Welch's one-sided test that known edges outscore the other ranked pairs.
    curve : DataFrame
        `threshold`, `edges`, `known`, `precision` and `recall` at each distinct score.

    Examples
    --------
    >>> import localgrn as lg
    >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
    >>> lg.evaluate(edges, truth).recall
    1.0
    """

    def plot(self) -> "Figure":
        """Draw the precision-recall curve.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
        >>> lg.evaluate(edges, truth).plot().savefig("curve.png")
        """
        return Comparison([self]).plot()

    def __str__(self) -> str:
        return "\n".join(
            [
                f"{self.name}: {self.n_known:,} known edges among {self.n_pairs:,} pairs; "
                f"direction {'counts' if self.directed else 'does not count'}",
                f"  average precision  {self.average_precision:.4f}  (chance {self.chance:.4f})",
                f"  AUROC              {self.auroc:.4f}",
                f"  precision          {self.precision:.4f}  ({self.n_correct:,} of {self.n_edges:,} edges)",
                f"  recall             {self.recall:.4f}",
                f"  accuracy           {self.accuracy:.4f}  (empty network {self.empty_accuracy:.4f})",
                f"  mean score         {self.real_mean:.4g} for known edges, {self.background_mean:.4g} for "
                f"the background (t-test p = {self.t_p_value:.2g})",
                *(f"  {note}" for note in self.notes),
            ]
        )


@dataclass(frozen=True)
class Comparison:
    """Several networks, judged on the same pairs, from `compare`.

    Attributes
    ----------
    evaluations : list of Evaluation
        One for each network.
    table : DataFrame
        Their measures, a row for each.

    Examples
    --------
    >>> import localgrn as lg
    >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
    >>> len(lg.compare({"all": edges, "best": edges[:1]}, truth).evaluations)
    2
    """

    evaluations: list[Evaluation]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([evaluation.to_dict() for evaluation in self.evaluations])

    def plot(self) -> "Figure":
        """Draw all the precision-recall curves together.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
        >>> lg.compare({"all": edges, "best": edges[:1]}, truth).plot().savefig("curves.png")
        """
        from localgrn.view.accuracy_figures import precision_recall_figure

        return precision_recall_figure(self.table, [evaluation.curve for evaluation in self.evaluations])

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.evaluations))
