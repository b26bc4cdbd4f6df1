"""From `time=`, `series=` and the sample sheet to the samples' courses."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats, Ints
from localgrn.core.courses import Courses
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, counted
from localgrn.core.groups import Groups, find_title
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.kernels.standard import standardise
from localgrn.prepare.innovations import Innovations
from localgrn.prepare.time_columns import (
    has_outcome,
    labels_of,
    named_before,
    read_times,
    series_choices,
    time_titles,
    words_of,
)
from localgrn.prepare.trends import trend_basis, without

_SURVEYED_GENES = 400
_ALIKE, _ALIKE_IF_IRREGULAR, _ALIKE_IN_A_SERIES = 0.1, 0.25, 0.05
"""The correlation of neighbouring samples at which a column is taken up."""
_SURE = 4.0
_MOST_SINGLE_CELLS, _POOLS = 150, 40
_SERIES_TITLES = {"series", "timecourse", "timeseries", "course"}


def with_courses(data: Dataset, time: str | None, series: str | Iterable[str] | None) -> Dataset:
    """The data as they are, unless columns of times or series are named or recognised."""
    wanted = [series] if isinstance(series, str) else list(series or [])
    titles = (
        [find_title(data.sheet, each, "series") for each in wanted if not _is_off(each)] if wanted else None
    )
    courses: Courses | None
    if time is not None and not _is_off(time):
        courses = _named(data, find_title(data.sheet, time, "time"), titles)
    else:
        courses = None if time is not None or data.sheet is None else _recognised(data, titles)
    is_asked_for = bool(titles) or (time is not None and not _is_off(time))
    if courses is None and titles:
        courses = _laid_out(data, None, titles)
        if len(np.unique(courses.series)) in (1, len(data.samples)):
            return replace(data, notes=[*data.notes, f"The column {courses.series_title} forms no series."])
    if courses is None:
        return data
    courses, pooling = _pooled(data, courses)
    innovations = Innovations(replace(data, courses=courses))
    if innovations.n_free < FEWEST_SAMPLES:
        if not is_asked_for:
            return data
        raise InputError(
            f"A trend over time uses up {len(data.samples) - innovations.n_free} of the {len(data.samples)} samples' "
            "freedom, which leaves too little for a network. Add samples, or give `time='none'`."
        )
    innovations = _with_arms(innovations)
    data = replace(data, courses=innovations.courses)
    return replace(
        data, notes=data.notes + pooling + _notes(innovations.courses, is_asked_for=time is not None)
    )


def with_part_of(courses: Courses, places: Ints, part: Dataset, name: str) -> Dataset:
    """`part` has the samples at these places of `courses`. Its trend and memories are its own."""
    points = Groups(courses.points[places]).codes
    renumbered = np.full(len(courses.firsts) + 1, -1)
    renumbered[courses.points[places]] = points
    arms = Groups(courses.arms[places])
    own = replace(
        courses,
        series=Groups(courses.series[places]).codes,
        times=courses.times[places],
        points=points,
        before=renumbered[courses.before[places]],
        arms=arms.codes,
        arm_title=courses.arm_title if len(arms) > 1 else None,
    )
    if (innovations := Innovations(replace(part, courses=own))).n_free < FEWEST_SAMPLES:
        raise InputError(
            f"A trend over time leaves too little of the {len(places)} samples of {name} for a network. Leave them "
            "out with `where=`, or give `time='none'`."
        )
    return replace(part, courses=innovations.fitted())


def _is_off(option: object) -> bool:
    return str(option).lower() == "none"


def _named(data: Dataset, title: str, series: list[str] | None) -> Courses:
    assert data.sheet is not None
    times = read_times(data.sheet, title)
    if len(np.unique(times[~np.isnan(times)])) < 2:
        raise InputError(
            f"The sheet's column {title} holds fewer than two different times. Name another with `time=`."
        )
    return _laid_out(data, title, _series_of(data, title, times) if series is None else series)


def _recognised(data: Dataset, series: list[str] | None) -> Courses | None:
    """The column of times whose neighbouring samples are most alike, if that is plain."""
    assert data.sheet is not None
    best, most = None, 0.0
    for title in time_titles(data.sheet):
        try:
            courses = _named(data, title, series)
        except InputError:
            continue
        is_designed, n_steps = _is_designed(courses), courses.follows[courses.firsts].sum()
        if n_steps < 2 or (not is_designed and has_outcome(data.sheet)):
            continue
        levels = _surveyed(data)
        if not is_designed:  # Cohorts differ in their follow-up, and in everything else.
            levels = standardise(Groups(courses.series).centred(levels))
        likeness = _likeness(levels, courses, _ALIKE if is_designed else _ALIKE_IF_IRREGULAR)
        if is_designed and (title, courses.series_title) == ("time", "series"):
            likeness = max(likeness, _ALIKE)  # As DREAM4's files are read.
        if likeness > most:
            best, most = courses, likeness
    return best


def _is_designed(courses: Courses) -> bool:
    """Series have about as many samples at each time, and share those or a start, or step evenly."""
    timed = courses.firsts[~np.isnan(courses.times[courses.firsts]) & ~courses.steady[courses.firsts]]
    sizes = courses.by_point.sizes[courses.points[timed]]
    if not courses.follows.any() or np.mean(np.abs(sizes - np.median(sizes)) <= np.median(sizes) // 3) < 0.7:
        return False
    is_even = (
        np.mean(np.isclose(courses.intervals[timed[courses.follows[timed]]], courses.step, rtol=0.01)) >= 0.75
    )
    n_times, n_series = (len(np.unique(each[timed])) for each in (courses.times, courses.series))
    starts = pd.Series(courses.times[timed[~courses.follows[timed]]])
    start_together = n_series > 2 and starts.value_counts().max() >= 0.8 * n_series
    return bool(
        is_even or start_together or (n_times <= sizes.sum() / 2 and len(timed) >= n_times * n_series / 2)
    )


def _surveyed(data: Dataset) -> Floats:
    return np.nan_to_num(standardise(data.values[:: math.ceil(len(data.genes) / _SURVEYED_GENES)]))


def _likeness(levels: Floats, courses: Courses, least: float) -> float:
    """The correlation of samples with those of the point before, or 0 unless that is surely above `least`."""
    later = np.flatnonzero(courses.follows)
    if not len(later):
        return 0.0
    now, earlier = levels[:, later], courses.by_point.means(levels)[:, courses.before[later]]
    centre = levels[:, ~courses.steady].mean(axis=1, keepdims=True)
    products = (now - centre) * (earlier - centre) / max(float(np.mean((now - centre) ** 2)), 1e-12)
    # Genes that move together make samples the unit of chance, and a short course makes genes that.
    error = max(products.mean(axis=0).std() / math.sqrt(len(later)), products.size**-0.5)
    return float(products.mean()) if products.mean() >= max(least, _SURE * error) else 0.0


def _series_of(data: Dataset, time: str, times: Floats) -> list[str]:
    """A column that is titled as one, or else that whose samples best follow each other beyond the trend."""
    assert data.sheet is not None
    sheet = data.sheet.drop(columns=time)
    for title in sheet.columns:
        if "".join(words_of(title)) in _SERIES_TITLES:
            return [title]
    if not (choices := series_choices(sheet, times)):
        return []
    basis = trend_basis(_laid_out(data, time, []), data.batches, np.arange(len(times)))
    levels, best, most = without(basis, _surveyed(data).T).T, [], 0.0
    for titles in choices:
        courses = _laid_out(data, time, titles)
        likeness = _likeness(levels, courses, _ALIKE_IN_A_SERIES)
        if likeness > most * (1.05 if len(titles) > 1 else 1):
            best, most = titles, likeness
    return best


def _pooled(data: Dataset, courses: Courses) -> tuple[Courses, list[str]]:
    """Cells along a pseudotime have no past of their own, so a step from one to the next would mean nothing."""
    distinct = np.unique(courses.times[~np.isnan(courses.times)])
    is_pseudotime = "pseudo" in str(courses.time_title).lower()
    if (
        len(distinct) <= _MOST_SINGLE_CELLS
        or not courses.step
        or (_is_designed(courses) and not is_pseudotime)
    ):
        return courses, []
    basis = trend_basis(courses, data.batches, np.arange(len(data.samples)))
    if not is_pseudotime and _likeness(without(basis, _surveyed(data).T).T, courses, _ALIKE):
        return courses, []
    ends = np.quantile(distinct, np.arange(1, _POOLS + 1) / _POOLS, method="higher")
    times = np.append(ends, np.nan)[np.searchsorted(ends, courses.times)]
    points, before = _in_order(courses.series, times)
    note = f"Pooled the {len(distinct):,} times into {_POOLS}, as suits cells along a pseudotime."
    return replace(courses, times=times, points=points, before=before), [note]


def _in_order(series: Ints, times: Floats) -> tuple[Ints, Ints]:
    """Each sample's point, and the one before it in its series."""
    points = Groups(list(zip(series.tolist(), np.nan_to_num(times).tolist(), strict=True))).codes
    firsts = np.unique(points, return_index=True)[1]
    order = firsts[np.lexsort((times[firsts], series[firsts]))]
    earlier = np.full(len(firsts), -1)
    earlier[points[order[1:]]] = np.where(np.diff(series[order]) == 0, points[order[:-1]], -1)
    return points, earlier[points]


def _laid_out(data: Dataset, time: str | None, series: list[str]) -> Courses:
    """Without memories yet. The samples that have a time but no series form one together."""
    sheet, count = data.sheet, len(data.samples)
    assert sheet is not None
    times = np.full(count, np.nan) if time is None else read_times(sheet, time)
    labels = labels_of(sheet, series) if series else np.full(count, -1)
    alone = np.isnan(times) & ((labels < 0) | (time is not None))
    labels = Groups(np.where(alone, -2 - np.arange(count), labels)).codes
    named = None if time is None else named_before(sheet)
    if named is None:
        points, before = _in_order(labels, times)
    else:
        points, before = np.arange(count), _checked_predecessors(data, named, times)
        labels = _roots(before)
    return Courses(
        labels,
        times,
        points,
        before,
        arms=np.zeros(count, np.int64),
        scales=np.ones(count),
        memories=np.empty((0, 0)),
        time_title=time,
        series_title=" and ".join(series) or ("previous" if named is not None else None),
    )


def _checked_predecessors(data: Dataset, named: Ints, times: Floats) -> Ints:
    named = np.where(np.isnan(times + times[named]), -1, named)
    if len(wrong := np.flatnonzero((named >= 0) & (times[named] >= times))):
        sample, earlier = wrong[0], named[wrong[0]]
        raise InputError(
            f"The sheet says that sample {data.samples[sample]}, at time {times[sample]:g}, follows "
            f"{data.samples[earlier]}, at time {times[earlier]:g}. Correct its time or its previous sample."
        )
    return named


def _roots(before: Ints) -> Ints:
    roots = np.where(before < 0, np.arange(len(before)), before)
    while (roots[roots] != roots).any():
        roots = roots[roots]
    return Groups(roots).codes


def _with_arms(innovations: Innovations) -> Innovations:
    """Fit the memories. Where a column's groups of series have trends of their own, each gets one."""
    data, courses, titles = innovations.data, innovations.fitted(), list[str]()
    assert data.sheet is not None
    sheet, timed = data.sheet, ~courses.steady & ~np.isnan(courses.times)
    series = pd.Series(courses.series[timed])
    choices = [
        str(title)
        for title, cells in sheet[timed].items()
        if 1 < (values := pd.Series(Groups(cells).codes)).nunique() <= series.nunique() / 2
        and values.groupby(series).nunique().max() == 1
        and title != courses.time_title
    ]
    while choices := [title for title in choices if title not in titles]:
        effects = [innovations.arm_effect(labels_of(sheet, [*titles, title])) for title in choices]
        if max(effects) < _SURE:
            break
        titles.append(choices[int(np.argmax(effects))])
        courses = replace(courses, arms=labels_of(sheet, titles), arm_title=" and ".join(titles))
        if (finer := Innovations(replace(data, courses=courses))).n_free < FEWEST_SAMPLES:
            break
        innovations, courses = finer, finer.fitted()
    return innovations


def _notes(courses: Courses, is_asked_for: bool) -> list[str]:
    n_series = len(np.unique(courses.series[~courses.steady]))
    named = f" ({courses.series_title})" if courses.series_title else ""
    if courses.time_title is None:
        return [f"Took the samples as repeated measures of {n_series:,} series{named}."]
    steps, steady = int(courses.follows[courses.firsts].sum()), int(courses.steady.sum())
    layout, lengths = f"{n_series:,} series{named}", courses.intervals[courses.follows]
    if steps:
        layout += f" with {counted(steps, 'step')} of {lengths.min():.3g}"
        layout += f" to {lengths.max():.3g}" * bool(lengths.max() > 1.01 * lengths.min())
        layout += f", and {counted(steady, 'steady state')}" * (steady > 0)
    notes = [
        f"Used the times in the sheet's column {courses.time_title}: {layout}."
        + " `time='none'` ignores them." * (not is_asked_for)
    ]
    sizes = courses.by_point.sizes[courses.points[~courses.steady]]
    if courses.series_title is None and np.median(sizes) > 1:
        notes.append(
            "Samples of the same time were taken as independent replicates. If the same flasks or subjects were "
            "followed, name them with `series=`."
        )
    return notes
