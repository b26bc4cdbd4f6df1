"""Anyone's edges, as a list or a matrix: known edges, gold standards and other programs' predictions."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.errors import InputError
from localgrn.core.settings import UNDIRECTED
from localgrn.io.files import is_path
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.tables import names
from localgrn.io.tables.cells import BadCell, NumberReader, is_number
from localgrn.io.tables.frames import as_pandas, with_index_as_column
from localgrn.io.tables.header import Clues, Row
from localgrn.io.tables.names import as_cells
from localgrn.io.tables.small_tables import SmallTable, as_frame, read_small_table

_TAIL = "(gene)?(ids?|names?|symbol|genesymbol|node)?"
SOURCE = re.compile(
    f"(source|regulators?|regulatory|tfs?|transcriptionfactors?|from|(gene|node|protein)[1a]){_TAIL}"
)
TARGET = re.compile(f"(targets?|regulated|tg|to|(gene|node|protein)[2b]){_TAIL}")
_SCORE = re.compile(r"(combined|edge)?(score|weight)|importance|confidence|strength|mi|prob(ability)?")
_SIGN = re.compile(r"sign|mor|mode(ofregulation)?|effect|type|direction|regulation|function|interaction")
_NO_SCORE = re.compile(r"(adj)?[pq](val(ue)?|adj)?|fdr|pmids?|pubmed.*|ref(erence)?s?|is.*")
_PUBMED_IDS = re.compile(r"\d{6,8}([;,|] ?\d+)*")
"""TRRUST lists them with no header."""
_SIGNS = (
    dict.fromkeys(("+", "+1", "1", "->", "up", "positive", "activation", "activates", "activator"), 1)
    | dict.fromkeys(("-", "-1", "-|", "down", "negative", "repression", "represses", "repressor"), -1)
    | dict.fromkeys(("inhibition", "inhibits", "inhibitor"), -1)
    | dict.fromkeys(("", "0", "?", "+-", "-+", "+/-", "+?", "-?", "dual", "unknown", "na"), 0)
)
_INTERACTIONS = frozenset(
    {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "->", "-|", "activation", "inhibition"}
    | {"activates", "represses", "inhibits", "regulates", "positive", "negative", "dependent", "+", "-"}
)
_GRADES = {"A": 5.0, "B": 4.0, "C": 3.0, "D": 2.0, "E": 1.0}
"""DoRothEA's levels of confidence."""
_TRUTHS = {"True": "1", "TRUE": "1", "False": "0", "FALSE": "0"}
_ROWS_TO_JUDGE = 1000
_OWN_TITLES = ["source", "target", "score", "q_value", "sign"]
_OF_GENES = re.compile(r".*_name|alternatives|resembles")


@dataclass(frozen=True)
class _Table:
    cells: pd.DataFrame
    name: str
    separator: str
    places: Sequence[int]
    unit: str

    @property
    def titles(self) -> list[str]:
        """RegulonDB numbers its titles, as in "2)regulatorName"."""
        return [names.squashed(re.sub(r"^\d+\)", "", str(title))) for title in self.cells.columns]

    def head(self, position: int) -> list[str]:
        return as_cells(self.cells.iloc[:_ROWS_TO_JUDGE, position])

    def numbers(self, position: int) -> Floats:
        column = self.cells.iloc[:, position]
        if column.dtype.kind in "iufb":
            return column.to_numpy(float, na_value=np.nan)
        try:
            return NumberReader(self.separator).read_cells(as_cells(column))
        except BadCell as bad:
            raise InputError(
                f"{self.name}, {self.unit} {self.places[bad.index]}: the score {bad.cell!r} is not a plain "
                f"number. Correct the column {self.cells.columns[position]}."
            ) from None

    def is_numeric(self, position: int) -> bool:
        if self.cells.dtypes.iloc[position].kind in "iufb":
            return True
        cells = list(filter(None, self.head(position)))
        return 2 * sum(map(is_number, cells)) > len(cells)


def read_edges(
    source: Any,
    finder: GeneFinder | None = None,
    regulators: Collection[str] | None = None,
    whole: bool = False,
) -> pd.DataFrame:
    """Read the columns source and target as text, and score and sign where there are any. Rows keep their order.

    `source` is a path, a frame, or pairs or triples. Repeated edges and self-loops are kept. A sign of 0 is
    unknown. Genes that `finder` knows get its ids, and `regulators` tell a matrix's axes apart. `attrs["notes"]`
    says what was done, and `attrs["undirected"]` whether the table calls itself so. `whole` keeps its other columns.
    """
    notes: list[str] = []
    edges, others = _read(as_pandas(source), finder, regulators or (), notes)
    if "sign" not in edges and "score" in edges and (edges["score"] < 0).any():
        edges["sign"] = np.sign(edges["score"].fillna(0)).astype(np.int64)
    if finder is not None:
        ends = np.array(finder.ids(edges[["source", "target"]].to_numpy().ravel()), object).reshape(-1, 2)
        edges = edges.assign(source=ends[:, 0], target=ends[:, 1])
        notes += finder.notes
    if whole:
        edges = edges.assign(**{str(title): _typed(others[title]) for title in others if title not in edges})
        edges = edges[sorted(edges, key=lambda title: [*_OWN_TITLES, title].index(title))]
    is_undirected = any(len(cells) and cells.isin([UNDIRECTED]).all() for _, cells in others.items())
    edges.attrs = {"notes": notes, "undirected": is_undirected}
    return edges


def _typed(cells: "pd.Series[Any]") -> Any:
    if not _OF_GENES.fullmatch(str(cells.name)):
        with suppress(ValueError, TypeError):
            return pd.to_numeric(cells).to_numpy()
    return cells.to_numpy()


def _with_own_header(rows: SmallTable) -> SmallTable:
    """Filtering or sorting one of our tables, as in Galaxy, may drop its header or move it among the edges."""
    if rows.titles is not None or not rows.cells:
        return rows
    place = next((i for i, row in enumerate(rows.cells) if row[:3] == _OWN_TITLES[:3]), None)
    if place is not None:
        cells, lines = rows.cells[:place] + rows.cells[place + 1 :], np.delete(rows.lines, place).tolist()
        return rows._replace(titles=rows.cells[place], cells=cells, lines=lines)
    if all(
        len(row) > len(_OWN_TITLES)
        and is_number(row[2])
        and is_number(row[3] or "0")
        and row[4] in ("-1", "0", "1")
        for row in rows.cells[:_ROWS_TO_JUDGE]
    ):
        more = range(len(_OWN_TITLES), max(map(len, rows.cells)))
        return rows._replace(titles=[*_OWN_TITLES, *(f"c{j + 1}" for j in more)])
    return rows


def _read(
    source: Any, finder: GeneFinder | None, regulators: Collection[str], notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edges, and the columns that name neither end."""
    if is_path(source):
        rows = _with_own_header(read_small_table(source, Clues(_heads, _verdict)))
        if rows.titles is None and _is_sif(rows):
            links = [(row[0], target, row[1]) for row in rows.cells for target in row[2:] if target]
            edges = pd.DataFrame(links, columns=["source", "target", "sign"], dtype=object)
            return _with_signs(edges[["source", "target"]], edges["sign"].tolist()), pd.DataFrame()
        table = _Table(as_frame(rows), rows.name, rows.separator, rows.lines, "line")
        whole = table if rows.titles else None
    elif isinstance(source, Iterable):
        frame = source if isinstance(source, pd.DataFrame) else pd.DataFrame(list(source) or {0: [], 1: []})
        table = _Table(frame, "The edge list", "\t", range(1, len(frame) + 1), "row")
        named = not all(isinstance(title, int) and title < frame.shape[1] for title in frame.columns)
        whole = (
            _Table(with_index_as_column(frame), "The matrix", "\t", table.places, "row") if named else None
        )
    else:
        raise InputError(f"An edge list is a path, a DataFrame or pairs of ids, not {type(source).__name__}.")
    if whole is not None and (matrix := _as_matrix(whole)) is not None:
        return _from_matrix(matrix, finder, regulators, notes), pd.DataFrame()
    return _from_list(table, finder, notes)


def _heads(cell: str) -> bool:
    title = names.squashed(re.sub(r"^\d+\)", "", cell))
    # TF is also a gene, and Gene1 a usual name in simulations.
    known = any(pattern.fullmatch(title) for pattern in (SOURCE, TARGET, _SCORE))
    return (known or names.heads_ids(cell)) and not re.fullmatch(
        r"tf|tg|mi|to|(gene|node|protein)[12ab]", title
    )


def _verdict(first: Row, below: list[Row]) -> bool | None:
    short = bool(below) and all(len(row) == len(first) + 1 and is_number(row[1]) for row in below)
    if short or (not first[0] and all(row[0] for row in below)):
        return True
    if any(map(is_number, first[2:3])) or _INTERACTIONS.intersection(first[1:2]):
        return False
    ends = [names.squashed(cell) for cell in first[:2]]
    named = len(ends) == 2 and SOURCE.fullmatch(ends[0]) and TARGET.fullmatch(ends[1])
    in_series = any(names.stem(row[0]) == names.stem(first[0]) for row in below)
    return True if (named and not in_series) or first[:2] in (["V1", "V2"], ["Var1", "Var2"]) else None


def _is_sif(rows: SmallTable) -> bool:
    linked = [row for row in rows.cells[:5000] if len(row) > 1]
    if not linked or any(len(row) < 3 for row in linked):
        return False
    sources, kinds, thirds = ({row[j] for row in linked} for j in range(3))
    if {kind.lower() for kind in kinds} <= _INTERACTIONS:
        return True
    no_genes = all(
        is_number(cell) or cell.lower() in _INTERACTIONS or cell.lower() in _SIGNS for cell in thirds
    )
    if no_genes or kinds & (sources | thirds):
        return False
    return len(kinds) <= 20 and (len(kinds) < len(thirds) / 2 or bool(sources & thirds))


def _as_matrix(table: _Table) -> _Table | None:
    """The ids and then the numbers, if it is a matrix. A list of Entrez ids has no 0 or 1 among its targets."""
    titles = table.titles
    if len(titles) < 3 or table.cells.empty:
        return None
    if any(map(TARGET.fullmatch, titles[1:3])) and names.stem(titles[1]) != names.stem(titles[2]):
        return None
    if (table.cells.iloc[:1, 1:].astype(str).isin(list(_TRUTHS))).all(axis=None):
        table = replace(table, cells=table.cells.astype(str).replace(_TRUTHS))
    texts = [j for j in range(len(titles)) if not table.is_numeric(j) and any(table.head(j))] or [0]
    ids = next((j for j in texts if table.cells.iloc[:, j].is_unique), None)
    numeric = [
        j
        for j in range(len(titles))
        if j not in texts and not names.summary_rows([str(table.cells.columns[j])])
    ]
    if ids is None or len(numeric) < 2 or any(SOURCE.fullmatch(titles[j]) for j in texts if j != ids):
        return None
    heads = [table.head(j) for j in numeric[:6]]
    is_sparse = np.mean([cell in ("", "0", "0.0") for head in heads for cell in head]) > 0.25
    has_targets = all(cell.isdecimal() and int(cell) > 1 for cell in heads[0]) and len(numeric) < 6
    if has_targets or (texts != [0] and not (is_sparse and len(numeric) > len(texts))):
        return None
    rows = np.delete(np.arange(len(table.cells)), names.summary_rows(as_cells(table.cells.iloc[:, ids])))
    return replace(
        table, cells=table.cells.iloc[rows, [ids, *numeric]], places=np.take(table.places, rows).tolist()
    )


def _from_matrix(
    table: _Table, finder: GeneFinder | None, regulators: Collection[str], notes: list[str]
) -> pd.DataFrame:
    """Every cell that is neither 0 nor empty is an edge."""
    rows, columns = as_cells(table.cells.iloc[:, 0]), [names.as_id(t) for t in table.cells.columns[1:]]
    weights = np.nan_to_num([table.numbers(j) for j in range(1, len(columns) + 1)]).T
    in_rows, in_columns = (
        np.mean([gene in regulators for gene in (finder.ids(axis) if finder else axis)])
        for axis in (rows, columns)
    )
    if SOURCE.fullmatch(table.titles[0]) or TARGET.fullmatch(table.titles[0]):
        rows_regulate = bool(SOURCE.fullmatch(table.titles[0]))
    elif abs(in_rows - in_columns) > 0.25:
        rows_regulate = bool(in_rows > in_columns)
    else:
        rows_regulate = bool(weights.any(axis=1).sum() < 0.8 * weights.any(axis=0).sum())
    regulating, other, corner = (
        ("rows", "columns", "target") if rows_regulate else ("columns", "rows", "source")
    )
    notes.append(
        f"{table.name} is read as a matrix with the regulators in its {regulating}. If they are in its {other}, "
        f"write {corner} in its first cell."
    )
    sources, targets, weights = (rows, columns, weights) if rows_regulate else (columns, rows, weights.T)
    i, j = np.nonzero(weights)
    ends = {"source": np.array(sources, object)[i], "target": np.array(targets, object)[j]}
    return pd.DataFrame(ends, dtype=object).assign(score=weights[i, j])


def _from_list(
    table: _Table, finder: GeneFinder | None, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    titles = table.titles
    free = [j for j, title in enumerate(titles) if title not in ("", "unnamed0") or j]
    if len(free) < 2:
        raise InputError(f"{table.name} has one column. An edge list has a source and a target in each row.")

    def take(pattern: re.Pattern[str], of_genes: bool = False) -> int | None:
        found = [j for j in free if pattern.fullmatch(titles[j])]
        free[:] = [j for j in free if j not in found]
        if of_genes and finder and len(found) > 1:
            best = max(found, key=lambda j: finder.count(table.head(j)))
            notes.extend(
                [f"Took the column {table.cells.columns[best]} of {table.name}."] * (best != found[0])
            )
            return best
        return found[0] if found else None

    source, target = take(SOURCE, of_genes=True), take(TARGET, of_genes=True)
    scores = [j for j in free if _SCORE.fullmatch(titles[j])]
    free = [j for j in free if j not in scores]
    if len(free) < (source is None) + (target is None):
        raise InputError(f"{table.name} has no column for both ends of an edge. Name them source and target.")
    source = free.pop(0) if source is None else source
    target = free.pop(0) if target is None else target
    ends = {"source": as_cells(table.cells.iloc[:, source]), "target": as_cells(table.cells.iloc[:, target])}
    edges = pd.DataFrame(ends, dtype=object)
    if (lacking := np.flatnonzero((edges == "").any(axis=1))).size:
        raise InputError(
            f"{table.name}, {table.unit} {table.places[lacking[0]]} lacks a source or a target. Complete or "
            "remove it."
        )
    return _with_scores_and_signs(edges, table, scores, free), table.cells.iloc[:, sorted(scores + free)]


def _with_scores_and_signs(
    edges: pd.DataFrame, table: _Table, scores: list[int], free: list[int]
) -> pd.DataFrame:
    """`scores` are the columns titled like one, and `free` those that have no other use."""
    titles = table.titles
    signs = [j for j in free if _holds_signs(table, j, named=bool(_SIGN.fullmatch(titles[j])))]
    unnamed = [
        j
        for j in [j for j in free if j not in signs][: not scores]
        if not (_SIGN.fullmatch(titles[j]) or _NO_SCORE.fullmatch(titles[j]) or names.heads_ids(titles[j]))
        and not _holds_references(table, j)
    ]
    for j in scores + unnamed:
        if table.is_numeric(j) or (edges.empty and j in scores):
            edges["score"] = table.numbers(j)
            break
        if j in scores and set(table.head(j)) <= set(_GRADES):
            edges["score"] = table.cells.iloc[:, j].map(_GRADES).to_numpy(float)
            break
    if signs and table.is_numeric(signs[0]):
        return edges.assign(sign=np.sign(np.nan_to_num(table.numbers(signs[0]))).astype(np.int64))
    if {"isstimulation", "isinhibition"} <= set(titles):  # OmniPath
        up, down = (
            np.isin(as_cells(table.cells.iloc[:, titles.index(title)]), ("1", "True", "TRUE"))
            for title in ("isstimulation", "isinhibition")
        )
        return edges.assign(sign=up.astype(np.int64) - down)
    return _with_signs(edges, as_cells(table.cells.iloc[:, signs[0]])) if signs else edges


def _holds_references(table: _Table, position: int) -> bool:
    cells = list(filter(None, table.head(position)))
    return sum(_PUBMED_IDS.fullmatch(cell) is not None for cell in cells) > 0.9 * len(cells)


def _holds_signs(table: _Table, position: int, named: bool) -> bool:
    if table.is_numeric(position):
        return named
    cells = [cell.lower() for cell in table.head(position) if cell]
    return 2 * sum(cell in _SIGNS for cell in cells) > len(cells) and any(map(_SIGNS.get, cells))


def _with_signs(edges: pd.DataFrame, words: list[str]) -> pd.DataFrame:
    signs = np.array([_SIGNS.get(word.lower(), 0) for word in words], np.int64)
    return edges.assign(sign=signs) if signs.any() else edges


def as_network_edges(source: Any, finder: GeneFinder | None = None) -> pd.DataFrame:
    """A table with all its columns, as a network has its edges: strongest first, each with a score and a sign."""
    edges = read_edges(source, finder, whole=True)
    lacking = {title: value for title, value in (("score", 1.0), ("sign", 0)) if title not in edges}
    return edges.assign(**lacking).sort_values("score", ascending=False, kind="stable", ignore_index=True)
