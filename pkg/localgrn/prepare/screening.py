"""From the values as read to those worth transforming: gaps marked, counts recovered, and faulty samples left out."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.errors import Caution, InputError, counted, some
from localgrn.io.tables.names import as_id
from localgrn.prepare.blocks import Survey, View, survey
from localgrn.prepare.recognition import (
    ValueKind,
    count_kind,
    count_stray_zeros,
    gap_mark,
    is_mostly_floored,
    recognise,
    stray_zeros,
    zeros_mark_gaps,
)
from localgrn.prepare.recovery import recover_counts
from localgrn.prepare.sample_checks import faulty_samples

_NAMED = 12


class Screened(NamedTuple):
    view: View
    seen: Survey
    left_out: dict[str, str]
    notes: list[str]
    is_counts: bool = False
    """The counts were recovered."""
    depths: Floats | None = None
    """For each stored sample, the depth that it had been normalised by."""


def read_values(view: View, seen: Survey) -> Screened:
    """What `transform="auto"` takes the values to mean."""
    if recovered := recover_counts(view):
        counts = survey(recovered.view)
        # The logs of deeply read cells are as good as ours, and neither removes their floors.
        is_deep = count_kind(counts) is ValueKind.BULK_COUNTS and recovered.form.startswith(
            "logged, normalised"
        )
        if not (is_deep and is_mostly_floored(view.thinned(2_000_000).dense())):
            notes = [f"The values are {recovered.form}, so the counts were recovered from their steps."]
            return Screened(recovered.view, counts, {}, notes, True, recovered.depths)
    kind, mark = recognise(view, seen), gap_mark(view, seen)
    if mark is not None:
        view, why = _with_gaps_at(view, mark), f"{mark:g}, the only negative one"
    elif kind is ValueKind.SKEWED and zeros_mark_gaps(view, seen):
        view, why = _with_gaps_at(view, 0), "exactly 0, even in abundant genes"
    elif kind is ValueKind.OTHER and count_stray_zeros(view, seen):
        view, why = view.through(_without_strays), "exactly 0, far below all the others of their genes"
    else:
        return Screened(view, seen, {}, [])
    gapped = survey(view)
    note = f"{(seen.observed - gapped.observed).sum():,} values are {why}, so they are taken as gaps."
    return Screened(view, gapped, {}, [Caution(f"{note} If they were measured, give `transform='none'`.")])


def _with_gaps_at(view: View, mark: float) -> View:
    return view.through(lambda block, *_: np.where(block == mark, np.nan, block))


def _without_strays(block: Floats, genes: Ints, samples: Ints) -> Floats:
    return np.where(stray_zeros(block), np.nan, block)


def kept_by_name(keep: str | Iterable[str] | None, ids: list[str]) -> set[str]:
    kept = set(map(as_id, [keep] if isinstance(keep, str) else keep or ()))
    if unknown := sorted(kept - {*ids, "all"}):
        raise InputError(
            f"No sample is called {some(unknown)}. In `keep_samples=`, name samples such as {some(ids, 3)}, or all."
        )
    return kept


def without_faulty_samples(screened: Screened, ids: list[str], keep: str | Iterable[str] | None) -> Screened:
    """`ids` are those of the stored samples."""
    view, kept = screened.view, kept_by_name(keep, ids)
    names = [ids[place] for place in view.samples]
    faults = {} if "all" in kept else faulty_samples(view, screened.seen, names)
    faults = {place: reason for place, reason in faults.items() if names[place] not in kept}
    return leaving_out(screened, ids, faults)


def leaving_out(screened: Screened, ids: list[str], faults: dict[int, str]) -> Screened:
    """`faults` has a reason for some places in the view."""
    if not faults:
        return screened
    samples = screened.view.samples
    view = screened.view.of_samples(np.setdiff1d(np.arange(len(samples)), list(faults)))
    left_out = {ids[samples[place]]: faults[place] for place in sorted(faults, key=samples.__getitem__)}
    return screened._replace(view=view, seen=survey(view), left_out=screened.left_out | left_out)


def note_on(left_out: dict[str, str]) -> list[str]:
    if not left_out:
        return []
    told = some((f"{name} ({reason})" for name, reason in left_out.items()), _NAMED)
    cure = " To keep one, name it in `keep_samples=`." * any(
        not reason.startswith("no ") for reason in left_out.values()
    )
    return [Caution(f"Left out {counted(len(left_out), 'sample')}: {told}.{cure}")]
