"""Finding the genes that a user names, by id or by symbol."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from localgrn.core.arrays import Ints
from localgrn.core.errors import counted, some

ABSENT = -1
_VERSIONED = re.compile(r"^((?:ENS[A-Z]*|[NX][MRP]_)\d+)\.\d+(?:_\d+)?$", re.IGNORECASE)


def _unversioned(name: str) -> str:
    return _VERSIONED.sub(r"\1", name).casefold()


class GeneFinder:
    """Tries exact ids, then symbols, and then both apart from letter case. A name that fits several genes fits none."""

    def __init__(self, genes: Sequence[str], symbols: Mapping[str, str] | None = None) -> None:
        self.genes, self.symbols = genes, symbols or {}
        shown = [symbols.get(gene, "") for gene in genes] if symbols else None
        self._loose: list[str] = []
        self.ambiguous: dict[str, list[str]] = {}
        """The latest call's names that fit several genes, with those."""
        ways: list[tuple[str, Sequence[str] | None, Callable[[str], str]]] = [
            ("", genes, str),
            ("by symbol", shown, str),
            ("apart from letter case", genes, str.casefold),
            ("by symbol, apart from letter case", shown, str.casefold),
            ("apart from the version", genes, _unversioned),
        ]
        self._ways = [(how, known, simplify) for how, known, simplify in ways if known is not None]
        self._lookups: dict[str, dict[str, list[int]]] = {}

    def rows(self, ids: Iterable[str]) -> Ints:
        """Each id's place among the genes, or -1."""
        codes, distinct = pd.factorize(np.array(list(ids), object), use_na_sentinel=False)
        found, left = np.full(len(distinct), ABSENT), dict(enumerate(map(str, distinct)))
        self._loose, self.ambiguous = [], {}
        for how, known, simplify in self._ways:
            if not left:
                break
            lookup, matched = self._lookup(how, known, simplify), []
            for place, name in list(left.items()):
                if name and (rows := lookup.get(simplify(name))):
                    del left[place]
                    if len(rows) > 1:
                        self.ambiguous[name] = [self.genes[row] for row in rows]
                    else:
                        found[place] = rows[0]
                        matched.append(f"{name} to {self.genes[rows[0]]}")
            if how and matched:
                self._loose.append(f"Matched {counted(len(matched), 'name')} {how}: {some(matched, 2)}.")
        return np.asarray(found[codes])

    @property
    def notes(self) -> list[str]:
        """On the latest call's matches that were not exact."""
        if self.ambiguous:
            told = some((f"{name} ({some(genes, 3)})" for name, genes in self.ambiguous.items()), 3)
            return [*self._loose, f"These names fit several genes, so write the id that you mean: {told}."]
        return self._loose

    def all_of(self, names: Sequence[str]) -> tuple[set[str], list[str]]:
        """The genes, and the names that have none. A symbol stands for all its probes or transcripts."""
        found = dict(zip(names, self.rows(names).tolist(), strict=True))
        genes = {self.genes[row] for row in found.values() if row >= 0}
        for name, several in list(self.ambiguous.items()):
            if len({self.symbols.get(gene, gene) for gene in several}) == 1:
                genes.update(several)
                del self.ambiguous[name], found[name]
        return genes, [name for name, row in found.items() if row < 0]

    def ids(self, names: Iterable[str]) -> list[str]:
        """Each name as its gene's id, or as it stands if it has no gene."""
        names = list(names)
        rows = self.rows(names).tolist()
        return [name if row < 0 else self.genes[row] for name, row in zip(names, rows, strict=True)]

    def count(self, ids: Iterable[str]) -> int:
        """How many different names have a gene."""
        return int((self.rows(set(ids)) != ABSENT).sum()) + len(self.ambiguous)

    def _lookup(self, how: str, known: Sequence[str], simplify: Callable[[str], str]) -> dict[str, list[int]]:
        if how not in self._lookups:
            lookup = self._lookups[how] = dict[str, list[int]]()
            for row, name in enumerate(known):
                lookup.setdefault(simplify(name), []).append(row)
        return self._lookups[how]
