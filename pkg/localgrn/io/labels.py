"""Labels that were typed in several ways, such as "Treated" and "treated "."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

import pandas as pd

from localgrn.core.errors import some

_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+")
"""In AA, Aa and aa, the case is the meaning."""


def plain_label(label: str, genes: Collection[str] = ()) -> str:
    text = " ".join(unicodedata.normalize("NFKC", label).split())
    return text if _GENOTYPE.fullmatch(text.casefold()) or text in genes else text.casefold()


def unified_labels(sheet: pd.DataFrame, genes: Collection[str] = ()) -> tuple[pd.DataFrame, list[str]]:
    """Give each label its commonest spelling in its column, with notes. The ids of `genes` keep their case."""
    changed, notes = {}, []
    twins = pd.Series(list(genes), dtype=object).str.casefold().duplicated(keep=False)
    cased = {gene for gene, has_twin in zip(genes, twins, strict=True) if has_twin}
    for title, column in sheet.items():
        if column.dtype.kind == "f":
            continue
        spellings = defaultdict(list)
        for label in column.value_counts().sort_index().sort_values(ascending=False, kind="stable").index:
            spellings[plain_label(label, cased)].append(label)
        if others := {other: usual for usual, *rest in spellings.values() for other in rest}:
            changed[str(title)] = column.replace(others)
            told = some(f"{other!r} as {usual!r}" for other, usual in others.items())
            notes.append(
                f"In the sheet's {title}, labels that differ only in case or spacing are one: {told}."
            )
    return sheet.assign(**changed) if changed else sheet, notes
