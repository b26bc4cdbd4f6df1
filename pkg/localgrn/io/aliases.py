"""Finding a user's gene ids in annotation files, where a gene has several names."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple


class Names(NamedTuple):
    """What an annotation file calls a gene, the most trusted first."""

    ids: list[str]
    symbols: list[str]
    synonyms: list[str]


def match_aliases[Record: Hashable](
    genes: Iterable[str], names: Mapping[Record, Names], symbols: Mapping[str, str] | None = None
) -> dict[str, list[Record]]:
    """Give each gene the records that carry its id, among the most trusted kind of name that has it.

    One gene's synonym is often another's symbol, so it counts only for a single record that no better name has claimed.
    A gene whose id is not found is sought by its symbol.
    """
    wanted = set(genes)
    found: dict[str, list[Record]] = {}
    for kind in Names._fields:
        is_synonym = kind == "synonyms"
        claimed = {record for records in found.values() for record in records} if is_synonym else set()
        hits: dict[str, list[Record]] = {}
        for record, kinds in names.items():
            for name in wanted.intersection(getattr(kinds, kind)):
                hits.setdefault(name, []).append(record)
        if is_synonym:
            hits = {name: each for name, each in hits.items() if len(each) == 1 and each[0] not in claimed}
        found |= hits
        wanted -= hits.keys()
    if symbols:
        by_symbol = match_aliases({symbols[gene] for gene in wanted if gene in symbols}, names)
        found |= {gene: by_symbol[symbols[gene]] for gene in wanted if symbols.get(gene) in by_symbol}
    return found
