"""The account of one pair of genes: its contexts, their samples, and the conditions that mark them."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.accounts import Account, Accounts
from localgrn.analysis.contexts.annotations import columns_of
from localgrn.analysis.contexts.marks import marks_of
from localgrn.analysis.contexts.mixture import Mixture, swapped
from localgrn.core.contexts import UNKNOWN
from localgrn.core.dataset import Dataset, fold_of
from localgrn.core.errors import InputError, counted
from localgrn.core.groups import find_title
from localgrn.core.options import PathLike
from localgrn.core.pairs import NO_ALTERNATIVE
from localgrn.core.result import Result
from localgrn.core.settings import PATTERNS
from localgrn.core.spelling import spell
from localgrn.engine.selection import Selection
from localgrn.io.sample_sheets import align_sheet
from localgrn.methods.base import fewest_shared
from localgrn.prepare.new_samples import NewSamples

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONDITIONS_SHOWN = 10
MOST_COMPONENTS = 5


class Explanation:
    """In which samples two genes are related, from `Network.explain`.

    Attributes
    ----------
    source, target : str
        The genes, in the order of the network's edge. Slopes are of target on source.
    pattern, context, n_samples, context_q_value
        As in the network's edges. A pair that has no row there is tested alone. After `rewiring`, the pattern is
        the edge's change.
    is_edge : bool
        Whether the pair passed the cut. `score`, `q_value` and `probability` are NaN if the run did not keep it.
    contexts : DataFrame
        Each context's `rule`, `size`, `sign` (0 where no relation is clear), `slope` and centre.
    membership : Series
        Each sample's context, in the input's order; 0 where either gene, or the sheet, has a gap.
    values : DataFrame
        The two genes' levels in those samples, after the network's transform.
    tested : DataFrame
        What `contexts` describes. With times or series that is the innovations or, for a gene that leads, its
        earlier level. Otherwise it is `values`.
    lag : float
        The time by which the source leads; negative if it follows, and NaN without times.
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
        accounts: Accounts,
        genes: tuple[int, int],
        sheet: pd.DataFrame | None,
        fdr: float,
        colour_by: str | None,
    ) -> None:
        data, pairs = result.data, result.pairs
        row, genes = (
            _row_of(result, selection, *genes),
            (_without(data, *genes), _without(data, *genes[::-1])),
        )
        _check_pair(result, *genes)
        self._account = account = _account_of(accounts, row, *genes)
        self._accounts, self._first = accounts, data.genes[genes[0]]
        self._genes, ends = list(accounts.genes_of(account)), np.array([account.source, account.target])
        self.source, self.target = (data.genes[gene] for gene in self._genes)
        self._labels = [data.labels[gene] for gene in self._genes]
        steps_back, step = ends // len(data.genes), data.courses and data.courses.step
        self.lag = float(steps_back[0] - steps_back[1]) * step if step else float("nan")
        self.pattern, self.context, self.n_samples = account.pattern, account.context, account.n_samples
        self.context_q_value = account.q_value
        stored = UNKNOWN if row is None or result.contexts is None else result.contexts.pattern[row]
        self._stored_pattern = self.pattern if stored == UNKNOWN else list(PATTERNS)[stored]

        place = np.flatnonzero(selection.rows == row)
        self.is_edge = bool(selection.passed[place].any())
        self.score = float("nan") if row is None else float(pairs.score[row])
        self.q_value = float(selection.q_values[place[0]]) if len(place) else float("nan")
        self.probability = float("nan" if row is None or pairs.p_direct is None else pairs.p_direct[row])

        self._origin = "" if row is None or result.prior is None else _origin_of(result, row)

        order, members = np.argsort(data.positions), account.contexts.members
        samples = pd.Index(data.samples, name="sample")[order]
        levels = data.values[self._genes].T[order]
        self.values = pd.DataFrame(levels, samples, [self.source, self.target])
        self.tested = pd.DataFrame(accounts.tested.rows(ends).T[order], samples, self.values.columns)
        self.membership = pd.Series(members[order] + 1, samples, name="context")
        self.contexts = pd.DataFrame(account.contexts.rows)
        columns = [] if sheet is None else columns_of(sheet)
        self.conditions = marks_of(members[None], columns, fdr).drop(columns="edge")
        self._sheet = None if sheet is None else sheet.iloc[order]
        self._colour_by = None if colour_by is None else find_title(sheet, colour_by, "colour_by")

    @cached_property
    def mixture(self) -> Mixture:
        from localgrn.analysis.contexts.components import fit_mixture

        pair = self._accounts.result.data.values[self._genes]
        mixture = Mixture((self.source, self.target), fit_mixture(pair, MOST_COMPONENTS))
        return mixture if self._first == self.source else swapped(mixture)

    def assign(self, new_samples: Any, samples: Any = None) -> "pd.Series[int]":
        """Place new samples in this pair's contexts.

        Parameters
        ----------
        new_samples : DataFrame, AnnData or path
            Their expression, as the run's own was given. A frame has samples in rows.
        samples : DataFrame or path, optional
            Their sample sheet. Without it, a context that a sheet names is told by its marker genes.

        Returns
        -------
        Series
            Each sample's number in `contexts`, or 0 if it cannot be placed.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 300, conditional=0.3)
        >>> net = lg.infer(made.expression[:200], samples=made.samples, progress=False)
        >>> why = net.explain(*net.cut(pattern="local").edges.loc[0, ["source", "target"]])
        >>> placed = why.assign(made.expression[200:], made.samples)
        >>> set(made.samples["treatment"][200:][placed == 1])
        {'treated'}
        """
        new = NewSamples(new_samples, self._accounts.result.data)
        groups = self._accounts.place(
            self._account, new, None if samples is None else align_sheet(samples, new.ids)
        )
        numbers = pd.Index(self._account.contexts.groups).get_indexer(pd.Index(groups)) + 1
        index = (
            new_samples.index if isinstance(new_samples, pd.DataFrame) else pd.Index(new.ids, name="sample")
        )
        return pd.Series(numbers.astype(np.int64), index, name="context")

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
        ids = dict(zip(self._labels, (self.source, self.target), strict=True))
        if isinstance(values, pd.DataFrame):
            values = values.rename(columns=ids)
        elif isinstance(values, pd.Series) and str(values.name) in ids:
            values = values.rename(ids[str(values.name)])
        return self.mixture.predict(values, given and ids.get(given, given))

    @property
    def summary(self) -> str:
        shared, rules = int(self.tested.notna().all(axis=1).sum()), self.contexts["rule"]
        tested = f"(q-value {self.context_q_value:.2g})"
        story = {
            "global": f"one relation in all {counted(shared, 'sample')}",
            "local": f"holds {rules[0]}, which is {self.n_samples:,} of {shared:,} samples {tested}",
            "reversing": f"{self.context} {tested}",
        }.get(self.pattern, self.context)
        numbers = {
            "score": self.score,
            "q-value": self.q_value,
            "probability of being direct": self.probability,
        }
        known = ", ".join(f"{name} {value:.3g}" for name, value in numbers.items() if not np.isnan(value))
        standing = "An edge of the network" if self.is_edge else "Not an edge of the network"
        lines = [
            f"{' and '.join(self._labels)} ({self.pattern}): {story}.",
            f"{standing}{f' ({known})' * bool(known)}.",
        ]
        if self.lag and not np.isnan(self.lag) and (courses := self._accounts.result.data.courses):
            leader, follower = self._labels[:: 1 if self.lag > 0 else -1]
            lines.append(f"{leader} leads {follower} by {courses.lasting(abs(self.lag))}.")
        if self._origin:
            lines.append(self._origin)
        if self._stored_pattern != self.pattern:
            lines.append(
                f"Its row says {self._stored_pattern}, since it was made without this sample sheet, or these tests."
            )
        return "\n".join(lines)

    def _remark(self) -> str:
        if len(self.contexts) == 1:
            return "The samples form one context."
        if self._sheet is None:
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

    def plot(self, colour_by: str | None = None) -> "Figure":
        """Draw the samples by context, with each context's line and the marginals.

        With times, it also draws both genes against those.

        Parameters
        ----------
        colour_by : str, optional
            A column of the sample sheet to colour the samples by. Their shapes then show the contexts.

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
        from localgrn.view.course_figure import InTime
        from localgrn.view.edge_table import axis_label
        from localgrn.view.pair_figure import pair_figure

        column = self._colour_by if colour_by is None else find_title(self._sheet, colour_by, "colour_by")
        cells = None if column is None or self._sheet is None else self._sheet[column]
        title = f"{' and '.join(self._labels)}: {self.pattern}"
        if self.pattern in ("between", "unclear") and not self._accounts.result.method.compares:
            title += f"\n{self.context}"
        data, ends = self._accounts.result.data, (self._account.source, self._account.target)
        values, in_time = self.tested.set_axis([axis_label(data, end) for end in ends], axis=1), None
        if data.courses is not None and data.courses.time_title is not None:
            is_period = self.pattern == "local" and self.contexts["rule"][0].startswith(("after ", "up to "))
            holds = self._account.contexts.members == 0 if is_period else None
            in_time = InTime(data.values[self._genes], self._labels, data.courses, data.positions, holds)
        return pair_figure(values, self.membership, self.contexts, self.conditions, cells, title, in_time)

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


def _origin_of(result: Result, row: int) -> str:
    facts = {name: str(column[row]) for name, column in result.pairs.extra.items()}
    words = (
        "The prior lists this pair." if facts["origin"] == "given" else "The prior does not list this pair."
    )
    words += f" The target resembles {facts['resembles']}, a known one." * (
        facts["resembles"] != NO_ALTERNATIVE
    )
    return words + " The activity comes from the regulator's other known targets." * (
        facts["support"] == "activity"
    )


def _without(data: Dataset, row: int, other: int) -> int:
    """Of an unmeasured regulator's activities, the one in which the other gene has no part."""
    return row + int(fold_of(other)) * (row >= data.n_measured)


def _check_pair(result: Result, first: int, second: int) -> None:
    data = result.data
    if min(first, second) >= data.n_measured:
        raise InputError(
            f"Neither {data.genes[first]} nor {data.genes[second]} was measured. Name a regulator and a gene."
        )
    if max(first, second) >= data.n_measured and not np.nanstd(data.values[max(first, second)]):
        raise InputError(
            f"There is no {data.labels[max(first, second)]} without this gene: the prior has too few other targets."
        )
    if absent := [
        data.labels[gene] for gene in (first, second) if data.n_cells and not data.values[gene].any()
    ]:
        raise InputError(
            f"None of this network's cells has {absent[0]}. Choose another gene, or another group."
        )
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
    ids = pd.factorize(pd.Index(result.data.genes))[0]  # An activity stands for its regulator.
    sources, targets, (first, second) = (
        ids[result.pairs.source],
        ids[result.pairs.target],
        ids[[first, second]],
    )
    rows = [
        *np.flatnonzero((sources == first) & (targets == second)),
        *np.flatnonzero((sources == second) & (targets == first)),
    ]
    passed = selection.edges
    return next((int(row) for row in sorted(rows, key=lambda row: row not in passed)), None)


def _account_of(accounts: Accounts, row: int | None, first: int, second: int) -> Account:
    if row is not None:
        return accounts.of_rows(np.array([row]))[0]
    # Each gene has its own tree, and so its own rules.
    both = accounts.of_pairs(
        *accounts.tested.at_likeliest_lag(np.array([first, second]), np.array([second, first]))
    )
    return both[both[1].q_value < both[0].q_value * 0.99]
