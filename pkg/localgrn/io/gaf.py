"""Gene Ontology annotations, as GAF."""

from typing import NamedTuple

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.aliases import Names
from localgrn.io.tables.columns import read_columns
from localgrn.io.tables.sources import open_text

GAF_COLUMNS = 15
_COLUMNS = {0: "database", 1: "id", 2: "symbol", 3: "qualifier", 4: "term", 10: "synonyms", 12: "taxon"}


class Annotations(NamedTuple):
    """Gene products are named by their database and id, as in SGD:S000000001."""

    names: dict[str, Names]
    terms: dict[str, set[str]]


def is_gaf(path: PathLike) -> bool:
    with open_text(path) as lines:
        first = next(lines, "")
    cells = first.split("\t")
    return first.startswith("!") or (len(cells) >= GAF_COLUMNS and cells[4].startswith("GO:"))


def read_gaf(path: PathLike) -> Annotations:
    found, seen = Annotations({}, {}), set()
    for part in read_columns(path, "GAF"):
        lines = part[list(_COLUMNS)].rename(columns=_COLUMNS)
        for number, database, own_id, symbol, qualifier, term, synonyms, taxon in lines.itertuples():
            if database.startswith("!") or not (database.strip() or term):
                continue
            if not taxon and not any(part.loc[number, 13:]):
                raise InputError(
                    f"Line {number} of {path} has fewer than GAF's {GAF_COLUMNS} columns. "
                    "Check that the file is whole and separated by tabs."
                )
            if (product := f"{database}:{own_id}") not in found.names:
                found.names[product], found.terms[product] = Names([own_id, product], [], []), set()
            if (
                product,
                symbol,
                synonyms,
            ) not in seen:  # Rows from different sources name a product differently.
                seen.add((product, symbol, synonyms))
                known = found.names[product]
                known.symbols[:] = dict.fromkeys([*known.symbols, symbol])
                known.synonyms[:] = dict.fromkeys([*known.synonyms, *filter(None, synonyms.split("|"))])
            if "NOT" not in qualifier.upper().split("|"):
                found.terms[product].add(term)
    return found
