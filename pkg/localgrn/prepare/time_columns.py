"""Reading times from a sample sheet, and telling which columns hold times and series."""

import re
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import InputError, some
from localgrn.core.groups import Groups

_TIME = re.compile(
    r"^t$|^(times?|timepoints?|tp|sec(ond)?s|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|[hdw]p[aift]|zt)$"
)
_NOT_A_COURSE = re.compile(
    r"surv|follow|relaps|recur|progress|death|dead|event|censor|remission|diagnos|birth|pseudo|latent|isch[a]?em|"
    r"storage|delta|doubling|mortem|^(os|pfs|dfs|rfs|efs|dss|dfi|pfi|dmfs|fu|to|age|last|reads?|run)$"
)
_OUTCOME = re.compile(r"^(event|censor(ed|ing)?|dead|death|died|vital|status|relapse|recurrence)$")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_UNITS = r"s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hrs?|hours?|hp[aift]|d|days?|dp[aift]|w|wks?|weeks?"
_READING = re.compile(
    rf"(?i)^(?:t|tp|time|zt|ct|e|p|(?P<before>{_UNITS}))?[ _]?(?P<number>-?\d+(?:\.\d+)?)[ _]?(?P<after>{_UNITS})?$"
)
_DATE = r"\d{4}-\d\d-\d\d(?:[ T][\d:]+)?"
_MOST_COLUMNS_CROSSED = 6


def words_of(title: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", title)]


def time_titles(sheet: pd.DataFrame) -> list[str]:
    """The columns whose titles say that they hold times, but no patient's follow-up."""
    return [
        title
        for title in sheet.columns
        if any(map(_TIME.match, words := words_of(title)))
        and ("t" not in words or len(words) == 1)
        and not any(map(_NOT_A_COURSE.search, words))
    ]


def has_outcome(sheet: pd.DataFrame) -> bool:
    """A column that says yes or no, as goes with a follow-up time."""
    return any(
        any(map(_OUTCOME.match, words_of(str(title)))) and cells.nunique() == 2
        for title, cells in sheet.items()
    )


def read_times(sheet: pd.DataFrame, title: str) -> Floats:
    """Numbers; or texts such as "30 min", "2h" or "day 3", in their smallest unit; or dates, in days from the first."""
    cells = sheet[title]
    if cells.dtype.kind == "f":
        return np.asarray(cells.where(np.isfinite(cells)), float)
    texts = _without_series_name(cells.dropna().astype(str).str.strip(), sheet)
    if len(texts) and texts.str.fullmatch(_DATE).all():
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce")
        numbers = (dates - dates.min()) / pd.Timedelta(days=1)
    else:
        parts = texts.str.extract(_READING)
        _refuse_mixed_clocks(title, texts, parts)
        seconds = (
            parts[["after", "before"]]
            .map(lambda unit: _SECONDS.get(str(unit)[0].lower(), np.nan))
            .max(axis=1)
        )
        numbers = parts["number"].astype(float) * (seconds / seconds.min()).fillna(1).astype(float)
    if numbers.isna().any():
        raise InputError(
            f"The sheet's column {title} has {some(map(repr, texts[numbers.isna()].unique()), 3)}, where `time=` "
            "needs numbers, such as 30 or '30 min'. Correct them, and leave the cell of a steady state empty."
        )
    times = np.full(len(cells), np.nan)
    times[cells.notna().to_numpy()] = numbers
    return times


def _refuse_mixed_clocks(title: str, texts: "pd.Series[str]", parts: pd.DataFrame) -> None:
    """Either would put the samples in the wrong order."""
    units = set(parts["after"].fillna(parts["before"]).dropna().str.lower())
    initials = {unit[0] for unit in units}
    if {"e", "p"} <= set(texts.str[:1].str.lower()):
        fault = "counts some days from conception (E) and others from birth (P)"
    elif "m" in units and initials & {"d", "w"} and not initials & {"s", "h"}:
        fault = "has m, which may be minutes or months, beside days or weeks"
    else:
        return
    raise InputError(f"The sheet's column {title} {fault}. For `time=`, write plain numbers on one scale.")


def _without_series_name(texts: "pd.Series[str]", sheet: pd.DataFrame) -> "pd.Series[str]":
    """Such as "cdc15.10", where another column says "cdc15"."""
    for _, cells in sheet[sheet[str(texts.name)].notna()].items():
        pairs = list(zip(texts, map(str, cells), strict=True))
        if cells.dtype.kind != "f" and all(text.startswith(name) and text != name for text, name in pairs):
            return pd.Series([text.removeprefix(name).lstrip("._- ") for text, name in pairs], texts.index)
    return texts


def labels_of(sheet: pd.DataFrame, titles: list[str]) -> Ints:
    """A number for each combination of these columns' values; -1 where all are empty."""
    codes = sheet.groupby(titles, dropna=False, sort=False).ngroup().to_numpy()
    return np.where(sheet[titles].isna().all(axis=1), -1, codes)


def _holds_labels(cells: "pd.Series[Any]") -> bool:
    is_whole = cells.dtype.kind != "f" or bool((cells.dropna() % 1 == 0).all())
    return is_whole and 1 < cells.nunique() <= cells.count() * 0.9


def series_choices(sheet: pd.DataFrame, times: Floats) -> list[list[str]]:
    """The columns, and pairs such as condition and replicate, whose groups are followed over time."""
    timed, places = sheet[~np.isnan(times)], Groups(times[~np.isnan(times)]).codes

    def is_followed(titles: list[str]) -> bool:
        labels = Groups(labels_of(timed, titles))
        n_times = np.bincount(np.unique([labels.codes, places], axis=1)[0])
        return len(labels) > 1 and int(labels.sizes[n_times > 1].sum()) >= len(timed) / 2

    single = [
        str(title) for title, cells in timed.items() if _holds_labels(cells) and is_followed([str(title)])
    ]
    crossed = [list(pair) for pair in combinations(single[:_MOST_COLUMNS_CROSSED], 2)]
    return [[title] for title in single] + list(filter(is_followed, crossed))


def named_before(sheet: pd.DataFrame) -> Ints | None:
    """Each sample's predecessor or -1, if a column `previous` names those."""
    for title, cells in sheet.items():
        if re.fullmatch(r"(?i)prev(ious)?[ _.]?(col|sample)?", str(title)):
            for ids in (sheet.index, *(pd.Index(other) for name, other in sheet.items() if name != title)):
                found = ids.get_indexer(pd.Index(cells)) if ids.is_unique and not ids.hasnans else None
                if found is not None and (found >= 0).sum() > cells.count() / 2:
                    return np.asarray(found, np.int64)
    return None
