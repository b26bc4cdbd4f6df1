"""What the names of a table's columns say together: series, patterns, and families such as raw and normalised."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from localgrn.core.errors import InputError, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.tables import names
from localgrn.io.tables.measures import is_statistic, measure_rank

_REPLICATE = re.compile(r"\d+[A-Za-z]$|\d+|(?<=[\W_])[A-Za-z]$")
_BREAK = re.compile(r"[\W_]+")
_MOST_FAMILIES = 40


def no_samples(name: str, titles: Sequence[str]) -> InputError | None:
    """The refusal of a table of differential expression, if that is what the titles show."""
    if len(found := list(filter(is_statistic, titles))) < 2:
        return None
    return InputError(
        f"{name} is a table of test statistics ({some(found, 4)}), with no samples. Give the count matrix that "
        "was tested, with a column for each sample."
    )


def series_sizes(titles: Sequence[str]) -> list[int]:
    """For each title, how many differ from it only in their numbers, or in a replicate's letter."""
    stems = [_REPLICATE.sub("0", title) for title in titles]
    sizes = Counter(stems)
    return [sizes[stem] for stem in stems]


def odd_at_edges(sizes: Sequence[int]) -> list[int]:
    """Where most titles form series, the places of those that stand alone before or after them."""
    inside = [j for j, size in enumerate(sizes) if size > 1]
    if len(inside) < max(3, len(sizes) / 3):
        return []
    return [*range(inside[0]), *range(inside[-1] + 1, len(sizes))]


def named_columns(
    titles: Sequence[str], wanted: Any, among: Collection[int], option: str, name: str
) -> set[int]:
    """The places that names, numbers from 1 and patterns with * or ? stand for. A pattern looks only `among` some."""
    unique = names.made_unique(titles)

    def matching(text: str) -> list[int]:
        pattern = re.compile(re.escape(text).replace(r"\*", ".*").replace(r"\?", "."))
        caseless = re.compile(pattern.pattern, re.IGNORECASE)
        if text in unique:
            return [unique.index(text)]
        if "*" in text or "?" in text:
            return [j for j in among if pattern.fullmatch(unique[j])] or [
                j for j in among if caseless.fullmatch(unique[j])
            ]
        numbered = [int(text) - 1] if text.isdecimal() and 0 < int(text) <= len(titles) else []
        return [j for j, title in enumerate(unique) if caseless.fullmatch(title)] or numbered

    found: set[int] = set()
    for text in map(names.as_id, wanted if isinstance(wanted, list) else [wanted]):
        for part in [text] if matching(text) else map(str.strip, text.split(",")):
            if not (places := matching(part)):
                raise InputError(
                    f"{name} has no column {part!r} for `{option}=`. Its columns are {some(filter(None, titles), 12)}."
                )
            found.update(places)
    return found


def chosen_columns(titles: Sequence[str], values: list[int], name: str, reading: ReadingOptions) -> list[int]:
    """Those of the columns of `values` that the options leave."""
    kept = set(values)
    if reading.columns is not None:
        kept &= named_columns(titles, reading.columns, values, "columns", name)
    if reading.drop_columns is not None:
        kept -= named_columns(titles, reading.drop_columns, values, "drop_columns", name)
    if not kept:
        raise InputError(f"No column of values is left in {name}. Change `columns=` or `drop_columns=`.")
    return sorted(kept)


class Family(NamedTuple):
    """Columns whose titles are the samples' names with one text before or after."""

    before: str
    after: str
    columns: list[int]

    @property
    def pattern(self) -> str:
        return f"{self.before}*{self.after}"

    @property
    def rank(self) -> int | None:
        return measure_rank(self.before + self.after)


def _splits(title: str) -> Iterable[tuple[tuple[str, str], str]]:
    yield ("", ""), title
    for gap in _BREAK.finditer(title):
        if gap.start() and gap.end() < len(title):
            yield (title[: gap.end()], ""), title[gap.end() :]
            yield ("", title[gap.start() :]), title[: gap.start()]


def parallel_families(titles: Sequence[str]) -> list[list[Family]]:
    """The ways in which the titles list the same names several times, the fullest first.

    Conditions do that too, as in tumour_1 and normal_1, so it is no proof that the samples are the same.
    """
    if not any(map(_BREAK.search, titles)) and not names.repeated(titles):
        return []
    places: dict[tuple[str, str], dict[str, int]] = {}
    affixes: dict[str, set[tuple[str, str]]] = {}
    for j, title in enumerate(names.made_unique(titles)):
        for affix, key in _splits(title):
            places.setdefault(affix, {})[key] = j
            affixes.setdefault(key, set()).add(affix)
    ways = []
    for keys in dict.fromkeys(tuple(found) for found in places.values() if len(found) > 1):
        shared = set.intersection(*(affixes[key] for key in keys))
        families = [Family(*affix, [places[affix][key] for key in keys]) for affix in shared]
        covered = {j for family in families for j in family.columns}
        if (
            1 < len(families) <= _MOST_FAMILIES
            and len(covered) == len(keys) * len(families) >= len(titles) / 8
        ):
            ways.append(sorted(families, key=lambda family: (family.columns[0], family.pattern)))
    return sorted(ways, key=lambda way: (-len(way) * len(way[0].columns), len(way)))


def named_measures(ways: list[list[Family]]) -> list[Family] | None:
    """The first way whose families are named for different measures, such as counts and FPKM."""
    return next((way for way in ways if len({family.rank for family in way}) > 1), None)
