"""One Dataset for each value of a column, all with the same genes and on the same scale."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import InputError, counted, some
from localgrn.core.groups import Groups, find_title, is_categorical
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.io.tables.names import as_id
from localgrn.prepare.cells.dataset import FEWEST_IN_GROUP, Room, population_of, shape_of
from localgrn.prepare.comparison import MOST_GROUPS
from localgrn.prepare.courses import with_part_of
from localgrn.prepare.inputs import Given
from localgrn.prepare.nulls import ShuffleReplicates
from localgrn.prepare.preparation import cells_in, prepare, with_regulators

_NO_COURSES = (
    "`by=` does not compare single cells along a time. Infer each group's network with `where=` and compare the "
    "groups with `rewiring`, or leave out `time=`."
)
_FEWEST_SAMPLES = 10
_ALL_VALUES, _FEWEST_HELD, _MOST_HELD = 40_000_000, 500, 5000


class Split(NamedTuple):
    title: str
    datasets: Iterator[tuple[str, Dataset]]
    skipped: dict[str, str]
    """The values that get no network, each with the reason."""
    notes: list[str]


def split(given: Given, by: str, options: RunOptions, admit: Callable[[Shape], object]) -> Split:
    title = find_title(given.sheet, by, "by")
    assert given.sheet is not None
    if (stored := cells_in(given, options)) is None:
        data = prepare(given, options, ReadingOptions(), noiseless=True, admit=admit)
        assert data.sheet is not None
        groups, skipped, notes = _groups(data.sheet[title], _FEWEST_SAMPLES, "sample")
        return Split(title, _of_samples(data, groups), skipped, notes)
    if options.names_times:
        raise InputError(_NO_COURSES)
    groups, skipped, notes = _groups(given.sheet[title].iloc[given.chosen], FEWEST_IN_GROUP, "cell")
    room = Room(_ALL_VALUES // len(groups), _FEWEST_HELD, _MOST_HELD)
    members = [given.chosen[places] for places in groups.values()]
    cells = population_of(
        given, stored, options, lambda *sizes: admit(shape_of(room, stored, *sizes)), members
    )
    usable = dict(zip(groups, np.bincount(cells.groups, minlength=len(groups)).tolist(), strict=True))
    skipped |= {
        value: _too_few(count, "usable cell", FEWEST_IN_GROUP)
        for value, count in usable.items()
        if count < FEWEST_IN_GROUP
    }
    datasets = (
        (value, with_regulators(cells.of_group(number).dataset(room), given.sources))
        for number, value in enumerate(groups)
        if value not in skipped
    )
    return Split(title, datasets, skipped, notes)


def _too_few(count: int, unit: str, fewest: int) -> str:
    return f"{counted(count, unit)}, where a network needs {fewest}"


def _groups(
    column: "pd.Series[float]", fewest: int, unit: str
) -> tuple[dict[str, Ints], dict[str, str], list[str]]:
    if not is_categorical(column):
        raise InputError(
            f"{column.name} holds amounts, such as {some(column.dropna().unique(), 3)}. Set `by=` to one of groups."
        )
    codes, values = pd.factorize(column, sort=True)
    groups = {as_id(value): np.flatnonzero(codes == code) for code, value in enumerate(values)}
    skipped = {
        value: _too_few(len(places), unit, fewest) for value, places in groups.items() if len(places) < fewest
    }
    if not 0 < len(groups) - len(skipped) <= MOST_GROUPS:
        sizes = some(f"{as_id(value)} ({size:,})" for value, size in column.value_counts().items())
        raise InputError(
            f"`by=` needs from 1 to {MOST_GROUPS} groups of at least {fewest} {unit}s, and {column.name} has "
            f"{len(groups) - len(skipped):,}: its values are {sizes or 'all missing'}. Choose another column."
        )
    notes = [f"Left out {counted(int((codes < 0).sum()), unit)} with no {column.name}."] * bool(
        (codes < 0).any()
    )
    return {value: places for value, places in groups.items() if value not in skipped}, skipped, notes


def _of_samples(data: Dataset, groups: dict[str, Ints]) -> Iterator[tuple[str, Dataset]]:
    """A gene that does not vary in one group is dropped from all."""
    varies = np.all(
        [
            np.fmax.reduce(data.values[:, places], 1) > np.fmin.reduce(data.values[:, places], 1)
            for places in groups.values()
        ],
        axis=0,
    )
    if varies.sum() < 2:
        raise InputError("Fewer than two genes vary in every group. Leave out the flat groups with `where=`.")
    genes = np.array(data.genes, object)
    dropped = data.dropped | dict.fromkeys(genes[~varies].tolist(), "constant in one of the groups")
    scaling = data.scaling
    if scaling is not None and scaling.means is not None:
        means, dispersions = np.array([scaling.means, scaling.dispersions])[:, varies].tolist()
        scaling = replace(scaling, means=means, dispersions=dispersions)
    regulators = None if data.regulators is None else set(genes[data.regulators])
    assert data.sheet is not None
    for value, places in groups.items():
        cells, null_model = np.ix_(np.flatnonzero(varies), places), data.null_model
        if isinstance(null_model, ShuffleReplicates):
            null_model = ShuffleReplicates(Groups(null_model.sets[places]).codes)
        part = replace(
            data,
            values=data.values[cells],
            genes=genes[varies].tolist(),
            samples=[data.samples[place] for place in places],
            positions=np.argsort(np.argsort(data.positions[places])),
            batches=Groups(data.batches[places]).codes,
            sheet=data.sheet.iloc[places],
            dropped=dropped,
            scaling=scaling,
            noiseless=None if data.noiseless is None else data.noiseless[cells],
            depths=None if data.depths is None else data.depths[places],
            null_model=null_model,
        )
        if data.courses is not None:
            part = with_part_of(data.courses, places, part, value)
        yield value, with_regulators(part, regulators)
