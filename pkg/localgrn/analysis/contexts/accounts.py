"""The accounts of a result's pairs: each one's pattern, words and contexts, just as its row has them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.analysis.contexts import assigning
from localgrn.analysis.contexts.annotations import is_true
from localgrn.analysis.contexts.divisions import Divisions
from localgrn.analysis.contexts.edges import divisions_of
from localgrn.analysis.contexts.measures import PairContexts, labelled, measured_in
from localgrn.core.arrays import Floats, Ints
from localgrn.core.contexts import UNDIVIDED, UNKNOWN, EdgeContexts
from localgrn.core.result import Result
from localgrn.core.settings import PATTERNS
from localgrn.engine.threads import threads
from localgrn.prepare.comparison import ComparedGroups, compared_groups
from localgrn.prepare.new_samples import NewSamples
from localgrn.prepare.tested import Tested


class Account(NamedTuple):
    source: int
    target: int
    """These two are `Dataset.lagged_rows`."""
    pattern: str
    context: str
    n_samples: int
    q_value: float
    """Of the context."""
    contexts: PairContexts
    basis: int = UNDIVIDED
    division: int = 0


class Accounts:
    def __init__(self, result: Result) -> None:
        self.result = result

    @cached_property
    def divisions(self) -> Divisions:
        return divisions_of(self.result)

    @cached_property
    def tested(self) -> Tested:
        return Tested(self.result.data)

    def genes_of(self, account: Account) -> tuple[int, int]:
        return account.source % len(self.result.data.genes), account.target % len(self.result.data.genes)

    def of_rows(self, rows: Ints) -> list[Account]:
        """Rows that have no pattern yet are tested together."""
        contexts = self.result.contexts
        if contexts is None or (contexts.pattern[rows] == UNKNOWN).any():
            return self.of_pairs(*self.result.ends(rows))
        return self._of_labels(contexts.take(rows), *self.result.ends(rows))

    def of_pairs(self, sources: Ints, targets: Ints) -> list[Account]:
        from localgrn.analysis.contexts.labels import label

        with threads(1) as pool:
            return self._of_labels(label(self.divisions, sources, targets, pool), sources, targets)

    def _of_labels(self, labels: EdgeContexts, sources: Ints, targets: Ints) -> list[Account]:
        assert labels.context_q is not None
        return [
            Account(
                source,
                target,
                list(PATTERNS)[labels.pattern[row]],
                str(labels.context[row]),
                int(labels.n_samples[row]),
                float(labels.context_q[row]),
                labelled(self.divisions, labels, row, source, target),
                *labels.codes(row)[-2:],
            )
            for row, (source, target) in enumerate(zip(sources.tolist(), targets.tolist(), strict=True))
        ]

    def place(self, account: Account, new: NewSamples, sheet: pd.DataFrame | None) -> Ints:
        """Each new sample's group, or -1."""
        pair = self.genes_of(account)
        return assigning.in_division(self.divisions, account.basis, account.division, pair, new, sheet)


class RewiringAccounts(Accounts):
    """The contexts are the groups that were compared, and an edge's pattern is its change."""

    def __init__(self, result: Result, edges: Ints, q_values: Floats) -> None:
        super().__init__(result)
        self._q_values = pd.Series(q_values, edges)

    @cached_property
    def groups(self) -> ComparedGroups:
        return compared_groups(
            self.result.data.sheet, self.result.parameters["by"], self.result.parameters["reference"]
        )

    def of_rows(self, rows: Ints) -> list[Account]:
        pairs = self.result.pairs
        return [
            account._replace(pattern=pairs.extra["change"][row], q_value=self._q_values[row])
            if row in self._q_values
            else account
            for row, account in zip(rows.tolist(), self.of_pairs(*self.result.ends(rows)), strict=True)
        ]

    def of_pairs(self, sources: Ints, targets: Ints) -> list[Account]:
        accounts = []
        for pair in zip(sources.tolist(), targets.tolist(), strict=True):
            contexts = measured_in(
                self.result.data, self.tested.rows(np.array(pair)), self.groups.codes, self.groups.wordings
            )
            words = "r is " + ", ".join(f"{row['pearson_r']:.2f} {row['rule']}" for row in contexts.rows)
            accounts.append(
                Account(*pair, "unclear", words, int((contexts.members >= 0).sum()), np.nan, contexts)
            )
        return accounts

    def place(self, account: Account, new: NewSamples, sheet: pd.DataFrame | None) -> Ints:
        groups = self.groups
        if sheet is None:
            return assigning.by_resemblance(self.result.data, groups.codes, self.genes_of(account), new)
        cells = assigning.cells_of(sheet, groups.title)
        if groups.amounts is None:
            matches = np.array([is_true(cells, name) for name in groups.names])
            return np.where(matches.any(axis=0), matches.argmax(axis=0), -1)
        amounts = pd.to_numeric(cells, errors="coerce").to_numpy(float)
        tops = [groups.amounts[groups.codes == group].max() for group in range(len(groups.names) - 1)]
        return np.where(np.isnan(amounts), -1, np.searchsorted(tops, amounts))
