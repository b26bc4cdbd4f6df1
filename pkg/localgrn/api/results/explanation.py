"""The account of one pair of genes: its contexts, their samples, and the conditions that mark them."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import columns_of
from localgrn.analysis.contexts.conditions import conditions_of_contexts
from localgrn.analysis.contexts.grouping import Contexts, contexts_of
from localgrn.analysis.contexts.mixture import Mixture, swapped
from localgrn.analysis.contexts.vocabulary import describe
from localgrn.core.errors import InputError, counted
from localgrn.core.options import PathLike
from localgrn.core.result import GLOBAL, PATTERNS, Result
from localgrn.core.spelling import spell
from localgrn.engine.selection import Selection
from localgrn.methods.base import fewest_shared

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONDITIONS_SHOWN = 10


class Explanation:
    """In which samples two genes are related, from `Network.explain`.

    Attributes
    ----------
    source, target : str
        The genes, in the order of the network's edge. Slopes are of target on source.
    pattern, context, n_samples
        As in the network's edges.
    is_edge : bool
        Whether the pair passed the cut. `score`, `q_value` and `probability` are NaN if the run did not keep it.
    contexts : DataFrame
        Each context's `rule`, `size`, `sign` (0 where the edge is absent), `slope` and centre.
    membership : Series
        Each sample's context, in the input's order; 0 where either gene has a gap.
    values : DataFrame
        The two genes' levels in those samples, after the network's transform.
    conditions : DataFrame
        The sample sheet's values that mark a context, strongest first.
    mixture : Mixture
        The pair's Gaussian mixture, with the genes in the order in which they were asked for.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
    >>> int(why.contexts["size"].sum())
    100
    """

    def __init__(
        self,
        result: Result,
        selection: Selection,
        first: int,
        second: int,
        sheet: pd.DataFrame | None,
        fdr: float,
    ) -> None:
        data = result.data
        _check_pair(result, first, second)
        row = _row_of(result, selection, first, second)
        self._fit = fit = _fitted(result, row, first, second)
        self._first, self._has_sheet = data.genes[first], sheet is not None
        self.source, self.target = data.genes[fit.sources[0]], data.genes[fit.targets[0]]

        place = np.flatnonzero(selection.rows == row)
        self.is_edge = bool(selection.passed[place].any())
        self.score = float("nan") if row is None else float(result.pairs.score[row])
        self.q_value = float(selection.q_values[place[0]]) if len(place) else float("nan")
        pairs = result.pairs
        self.probability = float("nan" if row is None or pairs.p_direct is None else pairs.p_direct[row])
        self.pattern = PATTERNS[fit.found.pattern[0]]
        self.context = str(describe(fit.found, fit.sources, fit.targets, fit.splits, data.genes)[0])
        self.n_samples = int(fit.found.sizes.sum())

        order = np.argsort(data.positions)
        samples = pd.Index(data.samples, name="sample")[order]
        levels = data.values[[fit.sources[0], fit.targets[0]]].T[order]
        self.values = pd.DataFrame(levels, samples, [self.source, self.target])
        self.membership = pd.Series(fit.members[0, order].astype(np.int64) + 1, samples, name="context")
        self.contexts = pd.DataFrame(fit.rows(0))
        columns = [] if sheet is None else columns_of(sheet)
        self.conditions = conditions_of_contexts(fit, columns, fdr).drop(columns="edge")

    @cached_property
    def mixture(self) -> Mixture:
        fit = self._fit
        if fit.found.region[0]:
            fit = contexts_of(fit.data, None, fit.sources, fit.targets)
        components = fit.mixtures[0][fit.mixtures[0, :, 0] > 0]
        components[:, 0] /= components[:, 0].sum()
        mixture = Mixture((self.source, self.target), components)
        return mixture if self._first == self.source else swapped(mixture)

    def predict(self, values: Any, given: str | None = None) -> "pd.Series[float]":
        """Give one gene's expected level from the other's, by the pair's mixture.

        Parameters
        ----------
        values : numbers, Series or DataFrame
            The known gene's levels, on the scale that the network saw. A frame has samples in rows.
        given : str, optional
            The gene that is known. By default the one that `values` names, or else the first.

        Returns
        -------
        Series
            A level for each sample.

        References
        ----------
        .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
        >>> why.predict([7.5, 8.5]).name == why.target
        True
        """
        return self.mixture.predict(values, given)

    @property
    def summary(self) -> str:
        shared = int((self.membership > 0).sum())
        story = {
            "global": f"one relation in all {counted(shared, 'sample')}",
            "local": f"holds in {self.n_samples:,} of {shared:,} samples, {self.context}",
            "reversing": self.context,
        }[self.pattern]
        numbers = {
            "score": self.score,
            "q-value": self.q_value,
            "probability of being direct": self.probability,
        }
        known = ", ".join(f"{name} {value:.3g}" for name, value in numbers.items() if not np.isnan(value))
        if not self.is_edge:
            story = (
                f"no difference in slope among the {shared:,} samples" if self.pattern == "global" else story
            )
        standing = "An edge of the network" if self.is_edge else "Not an edge of the network"
        return f"{self.source} and {self.target} ({self.pattern}): {story}.\n{standing}{f' ({known})' * bool(known)}."

    def _remark(self) -> str:
        if len(self.contexts) == 1:
            return "The samples form one context, so no condition sets any apart."
        if not self._has_sheet:
            return spell("Give a sample sheet with `samples=` to see which conditions mark each context.")
        if self.conditions.empty:
            return "No value in the sample sheet marks a context."
        count = len(self.conditions)
        shown = f" (the strongest {CONDITIONS_SHOWN} of {count:,})" if count > CONDITIONS_SHOWN else ""
        return f"Conditions that mark a context{shown}:"

    def __repr__(self) -> str:
        from localgrn.view.displays import as_text

        parts = [self.summary, as_text(self.contexts), self._remark()]
        if len(self.conditions):
            parts.append(as_text(self.conditions.head(CONDITIONS_SHOWN)))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        from localgrn.view.displays import as_html

        conditions = self.conditions.head(CONDITIONS_SHOWN)
        return as_html(self.summary, self.plot(), self.contexts, self._remark(), conditions)

    def plot(self) -> "Figure":
        """Draw the samples by context, with each context's line, the mixture's contours and the marginals.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
        >>> why.plot().savefig("scatter.png")
        """
        from localgrn.view.pair_figure import pair_figure

        fit = self._fit
        used = fit.mixtures[0, :, 0] > 0
        title = f"{self.source} and {self.target}: {self.pattern}"
        components = fit.mixtures[0][used], fit.context_of[0][used]
        return pair_figure(self.values, self.membership, self.contexts, self.conditions, *components, title)

    def save(self, folder: PathLike, *, figure_format: str = "png", force: bool = False) -> None:
        """Write contexts.tsv, membership.tsv, conditions.tsv and the scatter.

        Parameters
        ----------
        folder : path
            Where to write.
        figure_format : str
            png, svg or pdf.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
        >>> why.save("explanation", figure_format="svg")
        """
        from localgrn.view.style import save_with_figure

        membership = pd.concat([self.membership, self.values], axis=1).reset_index(allow_duplicates=True)
        tables = {
            "contexts.tsv": self.contexts,
            "membership.tsv": membership,
            "conditions.tsv": self.conditions,
        }
        save_with_figure(folder, tables, f"scatter.{figure_format}", self.plot, force)


def _check_pair(result: Result, first: int, second: int) -> None:
    data = result.data
    if first == second:
        raise InputError(f"Both genes are {data.genes[first]}. Name two different genes.")
    shared = int((~np.isnan(data.values[first] + data.values[second])).sum())
    if shared < (fewest := fewest_shared(len(data.samples))):
        raise InputError(
            f"{data.genes[first]} and {data.genes[second]} are both observed in {counted(shared, 'sample')}, "
            f"and a pair needs {fewest}. Choose genes with fewer gaps."
        )


def _row_of(result: Result, selection: Selection, first: int, second: int) -> int | None:
    """The pair's row. Of two directions, one that passed comes first, and then the one that was asked for."""
    sources, targets = result.pairs.source, result.pairs.target
    rows = [
        *np.flatnonzero((sources == first) & (targets == second)),
        *np.flatnonzero((sources == second) & (targets == first)),
    ]
    passed = selection.edges
    return next((int(row) for row in sorted(rows, key=lambda row: row not in passed)), None)


def _fitted(result: Result, row: int | None, first: int, second: int) -> Contexts:
    def fit(source: int, target: int) -> Contexts:
        return contexts_of(result.data, result.splits, np.array([source]), np.array([target]))

    if row is not None:
        return fit(result.pairs.source[row], result.pairs.target[row])
    # A slope that is flat in some samples shows from one side only, and a tree's rule says the most.
    both = fit(first, second), fit(second, first)
    return max(both, key=lambda way: (way.found.pattern[0] != GLOBAL, way.found.region[0] != 0))
