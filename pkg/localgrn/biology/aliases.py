"""Finding a user's gene ids in annotation files, where a gene has several names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Record = TypeVar("Record", bound=Hashable)


def match_genes(
    genes: Iterable[str], names: Mapping[Record, Sequence[Iterable[str]]]
) -> dict[str, list[Record]]:
    """Give each gene the records that carry its id, among the most trusted kind of name that has it.

    `names` lists each record's ids, its symbols and its synonyms, in that order. One gene's synonym is
    often another's symbol, so a synonym counts only for a single record that no better name has claimed.
    """
    wanted = set(genes)
    found: dict[str, list[Record]] = {}
    for kind in range(3):
        is_synonym = kind == 2
        claimed = {record for records in found.values() for record in records} if is_synonym else set()
        hits: dict[str, list[Record]] = {}
        for record, kinds in names.items():
            for name in wanted.intersection(kinds[kind]):
                hits.setdefault(name, []).append(record)
        if is_synonym:
            hits = {name: each for name, each in hits.items() if len(each) == 1 and each[0] not in claimed}
        found |= hits
        wanted -= hits.keys()
    return found
