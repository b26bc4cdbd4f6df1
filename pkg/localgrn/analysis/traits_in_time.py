"""Tests of scores against the sample sheet, where samples of one series are no independent evidence."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from localgrn.analysis import traits
from localgrn.core.arrays import Floats
from localgrn.core.courses import Courses
from localgrn.core.dataset import Dataset
from localgrn.core.errors import Caution
from localgrn.core.groups import Groups, shared_rows
from localgrn.prepare.courses import with_courses
from localgrn.prepare.memory import Memory, Recall
from localgrn.prepare.trends import orthonormal, trend_basis, without

_FEWEST_SERIES = 5
_BESIDE_THE_TREND = 0.2
"""A column of which the trend leaves less than this share is about time itself."""


def courses_of(
    scores: Floats, sheet: pd.DataFrame, time: str | None, series: str | Iterable[str] | None
) -> tuple[Courses | None, list[str]]:
    """Those that are named, or that the scores bear out, and a note on them."""
    count = scores.shape[1]
    names, samples = list(map(str, range(len(scores)))), list(map(str, sheet.index))
    data = Dataset(
        scores.astype(float), names, samples, np.arange(count), np.zeros(count, np.int64), sheet=sheet
    )
    data = with_courses(data, time, series)
    return data.courses, data.notes


def once_for_series(
    scores: Floats, sheet: pd.DataFrame, title: str, courses: Courses
) -> tuple[Floats, pd.DataFrame, Courses | None]:
    """Average each series if the column describes whole series, and there are enough. Else give the courses back."""
    series = Groups(courses.series)
    if not _describes_series(sheet, title, courses) or len(series) < _FEWEST_SERIES:
        return scores, sheet, courses
    return series.means(scores), shared_rows(sheet, series), None


def _describes_series(sheet: pd.DataFrame, title: str, courses: Courses) -> bool:
    return bool(pd.Series(Groups(sheet[title]).codes).groupby(courses.series).nunique().max() == 1)


def note_on(sheet: pd.DataFrame, title: str, courses: Courses | None) -> str:
    """Of what `once_for_series` gave."""
    if courses is None:
        return f"Each series has one {title}, so it counts once: the tests rest on {len(sheet):,} means."
    if _describes_series(sheet, title, courses):
        return Caution(
            f"There are too few series to tell {title} from the series' own differences, so the q-values speak only "
            "of these series."
        )
    return "The tests allow for the likeness of samples from one series."


def regress(scores: Floats, contrast: traits.Contrast, courses: Courses | None) -> pd.DataFrame:
    """As `traits.regress`, but by generalised least squares under each row's memory, and beside the trend."""
    if courses is None:
        return traits.regress(scores, contrast)
    samples, (vector, covariates) = np.flatnonzero(contrast.known), np.hsplit(contrast.design, [1])
    trend = trend_basis(replace(courses, arms=0 * courses.arms), 0 * courses.arms, samples)
    with_trend = orthonormal(np.hstack([covariates, trend]))
    is_beside = np.square(without(with_trend, vector)).sum() > _BESIDE_THE_TREND * np.square(vector).sum()
    if is_beside and len(samples) - with_trend.shape[1] > 3:
        covariates = with_trend
    recall, table = Recall(courses, samples), scores[:, samples].T.astype(float)
    fixed = orthonormal(np.hstack([vector, covariates]))
    memories, kinds = np.unique(recall.fit(without(fixed, table), fixed), axis=0, return_inverse=True)
    parts = []
    for kind, memory in enumerate(memories):
        rows = np.flatnonzero(kinds == kind)
        white, _ = next(recall.whitened(np.hstack([vector, covariates, table[:, rows]]), [Memory(*memory)]))
        own, others, responses = np.hsplit(white, [1, 1 + covariates.shape[1]])
        basis = np.linalg.qr(others)[0]
        whitened = contrast._replace(
            known=np.ones(len(own), bool), design=np.hstack([without(basis, own), basis])
        )
        parts.append(traits.regress(responses.T, whitened).set_axis(rows))
    return pd.concat(parts).sort_index()
