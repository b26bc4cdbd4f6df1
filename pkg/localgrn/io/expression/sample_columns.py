"""Which of a table's columns of numbers are samples: by the sheet, by families of names, and by the values."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from localgrn.core.arrays import Bools, Ints
from localgrn.core.errors import Caution, InputError, counted, some
from localgrn.core.limits import FEWEST_SAMPLES
from localgrn.io.expression.column_names import (
    Family,
    named_measures,
    no_samples,
    parallel_families,
    series_sizes,
)
from localgrn.io.expression.column_values import FEWEST_ROWS, ColumnValues, rows_to_judge
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.tables import names
from localgrn.io.tables.measures import NO_EXPRESSION, is_statistic, measure_rank

Lister = Callable[[Sequence[str]], list[int]]
"""Gives the places of the titles that the sample sheet lists."""
_MOST_STEPS = 10
_MOST_TESTED = 12
"""Columns at either edge that are tried as summaries of the others."""


def keep_samples_only(table: LaidOut, listed: Lister) -> None:
    """Leave the samples as the table's values, and say what was set aside."""
    if table.chosen:
        return
    columns = _Columns(table)
    everything: Ints = np.arange(len(columns.titles))
    samples: Ints = np.array(listed(columns.titles), np.int64)
    if len(samples) < FEWEST_SAMPLES:
        family = columns.one_family()
        samples = family[listed([columns.titles[j] for j in family])]
        if len(samples) < FEWEST_SAMPLES:
            samples = columns.without_annotations(family)
        everything = family
        if len(samples) < 3 and (refusal := no_samples(table.name, table.titles)):
            raise refusal
    if unlisted := columns.like(samples, among=everything):
        table.notes.append(
            Caution(
                f"The sample sheet lacks {counted(len(unlisted), 'sample')}, so left out: {some(unlisted)}."
            )
        )
        table.unmentioned.update(unlisted)
    table.keep([columns.places[j] for j in samples])


class _Columns:
    def __init__(self, table: LaidOut) -> None:
        self.table = table
        self.places = sorted([*table.positions, *(j for j in table.doubtful if j in table.labels)])
        self.titles = [table.titles[j] or str(j + 1) for j in self.places]
        self.suspect: Bools = np.isin(self.places, table.suspect)
        self._judged = False

    @cached_property
    def values(self) -> ColumnValues:
        return ColumnValues(
            self.table.some_numbers(rows_to_judge(len(self.table.values), len(self.places)), self.places)
        )

    @cached_property
    def styled(self) -> Bools:
        """Named in a well-known style of sample."""
        return np.array([names.is_like_sample(title) for title in self.titles])

    def like(self, samples: Ints, among: Ints) -> list[str]:
        """The other columns that would have been samples without the sheet."""
        if self._judged or len(samples) == len(among):
            return []
        stems = {names.stem(self.titles[j]) for j in samples}
        measures = {measure_rank(self.titles[j]) for j in samples}
        others = [
            j
            for j in among.tolist()
            if not self.suspect[j] and j not in samples and measure_rank(self.titles[j]) in measures
        ]
        core = self.values.most_alike(samples)
        unlike = self.values.of_other_kind(core) | self.values.off_scale(core) | self.values.shifted(core)
        agreement = self.values.agreement(core)
        unlike |= (agreement < np.median(agreement[core]) / 2) & (np.median(agreement[core]) > 0.7)
        return [self.titles[j] for j in others if names.stem(self.titles[j]) in stems or not unlike[j]]

    def one_family(self) -> Ints:
        """Where the same samples come several times, the columns of one measure."""
        everything = np.arange(len(self.titles))
        if len({names.stem(title) for title in self.titles}) == 1 and not names.repeated(self.titles):
            return everything
        ways = parallel_families(self.titles) if any(self.table.titles) else []
        families = named_measures(ways) or next(filter(self._are_measures, ways), None)
        if families is None:
            return self._one_half(everything)
        best = self._best(families)
        others = [family for family in families if family is not best]
        self.table.notes.append(
            f"The same samples come {len(families)} times. Took the columns {_told(best, self.titles)}, and not "
            f"{some((_told(family, self.titles) for family in others), 4)}. Choose others with `columns=`."
        )
        dropped = [j for family in others for j in family.columns]
        self.table.unmentioned.update(self.titles[j] for j in dropped)
        return np.setdiff1d(everything, dropped) if best.pattern == "*" else np.array(sorted(best.columns))

    def _are_measures(self, families: list[Family]) -> bool:
        first, *others = (family.columns for family in families)
        if len(first) < max(3, len(families)) or len(self.table.values) < FEWEST_ROWS:
            return False
        values = self.values
        core = np.array(first)
        other_kind, off_scale = values.of_other_kind(core), values.off_scale(core) | values.shifted(core)
        return any(
            other_kind[other].all()
            or values.are_rescaled(first, other)
            or (off_scale[other].mean() > 0.5 and values.repeats(first, other) > 0.7)
            for other in others
        )

    def _best(self, families: list[Family]) -> Family:
        usable = [family for family in families if family.rank != NO_EXPRESSION]
        if not usable:
            raise no_samples(self.table.name, self.titles) or self._question(families)
        counts = [family for family in usable if self.values.whole[family.columns].all()]
        if named := [family for family in usable if family.rank is not None]:
            best = min(named, key=lambda family: (family.rank, family not in counts))
            unnamed = [family for family in usable if family.rank is None and family in counts]
            return unnamed[0] if len(unnamed) == 1 and best not in counts and best.rank else best
        if len(usable) == 1:
            return usable[0]
        if len(counts) == 1 and any(
            self.values.repeats(counts[0].columns, other.columns) > 0.7
            for other in usable
            if other not in counts
        ):
            return counts[0]
        raise self._question(families)

    def _question(self, families: list[Family]) -> InputError:
        patterns = [family.pattern for family in families if family.pattern != "*"]
        other = f", or leave one out with `drop_columns={patterns[-1]!r}`" * (len(patterns) < len(families))
        return InputError(
            f"{self.table.name} seems to hold the same samples {len(families)} times: "
            f"{some(_told(family, self.titles) for family in families)}. Choose one kind, as with "
            f"`columns={patterns[0]!r}`{other}. If all are samples, give `columns='*'`."
        )

    def _one_half(self, everything: Ints) -> Ints:
        """Counts may be followed by their normalised values under other names."""
        plain = np.flatnonzero(~self.suspect)
        first, second = plain[: len(plain) // 2].tolist(), plain[len(plain) // 2 :].tolist()
        if len(first) != len(second) or len(first) < FEWEST_SAMPLES or len(self.table.values) < FEWEST_ROWS:
            return everything
        for counts, other in ((first, second), (second, first)):
            values = self.values
            if (
                values.whole[counts].all()
                and values.fractional[other].all()
                and values.repeats(counts, other) > 0.7
            ):
                told = [f"{self.titles[half[0]]} to {self.titles[half[-1]]}" for half in (counts, other)]
                self.table.notes.append(
                    f"The same samples come twice. Took the counts, {told[0]}, and not {told[1]}. Choose others "
                    "with `columns=`."
                )
                self.table.unmentioned.update(self.titles[j] for j in other)
                return np.setdiff1d(everything, other)
        return everything

    def without_annotations(self, columns: Ints) -> Ints:
        self._judged = True
        plain, sizes = columns[~self.suspect[columns]], np.zeros(len(self.titles), np.int64)
        if any(self.table.titles):
            sizes[plain] = series_sizes([self.titles[j] for j in plain])
        in_one_series = len(plain) == len(columns) and (sizes[plain] == len(plain)).all()
        if in_one_series or len(plain) < 3 or len(self.table.values) < FEWEST_ROWS:
            return plain
        values, series = self.values, plain[sizes[plain] > 1]
        has_series = len(series) >= max(3, len(plain) / 3)
        population = series if has_series else plain
        statistics = (sizes < 2) & [is_statistic(title) for title in self.titles]
        if len(core := values.most_alike(population)) < 3:
            return np.asarray(plain[~statistics[plain]])
        unlike, vouched = self._verdicts(core, population, has_series)
        unlike = np.where(values.empty, has_series & ~self.styled, unlike | (statistics & ~vouched))
        base = population[~unlike[population]]
        base = base[sizes[base] > 2] if (sizes[base] > 2).mean() > 0.7 else base
        lone = columns[(sizes[columns] <= 2) & ~(unlike | values.empty)[columns]].tolist()
        for j in {*lone[:_MOST_TESTED], *lone[-_MOST_TESTED:]}:
            unlike[j] = values.is_derived(j, base)

        # A failed sample is named like sound ones. The checks of samples deal with it.
        sound = {names.stem(self.titles[j]) for j in series if not unlike[j]}
        unlike[[j for j in series if names.stem(self.titles[j]) in sound]] = False
        named = self.suspect & (~vouched | [names.is_annotation(title) for title in self.titles])
        samples = columns[~(unlike | named)[columns]]
        if has_series:
            self._ask_about_strangers(samples, sizes, vouched)
        return np.asarray(samples)

    def _verdicts(self, core: Ints, population: Ints, has_series: bool) -> tuple[Bools, Bools]:
        """Which columns are unlike the samples, and which are so like them that they must be samples too."""
        values = self.values
        agreement, closest = values.agreement(core), values.closest(core)
        usual = float(np.median(agreement[core]))
        peers = population[
            ~(values.of_other_kind(core) | values.off_scale(core) | values.shifted(core))[population]
        ]
        # Log ratios have no common profile, though some of them resemble each other.
        has_profile = usual > max(0.4, values.chance / 2) and (
            np.mean(agreement[peers] > usual / 2) > 0.85
            or (usual > 0.7 and values.negative[core].max() < 0.1)
        )
        if has_profile:
            vouched = agreement > max(0.75 * usual, values.chance / 2)
        else:
            vouched = closest > max(values.chance * 1.2, float(np.median(closest[core])) / 2)

        # Samples vary by degrees, and annotations stand apart. So the samples grow until no column is near them.
        accepted, unlike = core, np.zeros(len(agreement), np.bool_)
        for _ in range(_MOST_STEPS):
            off_scale = values.off_scale(accepted) | (values.shifted(accepted) & (has_series or has_profile))
            unlike = values.of_other_kind(accepted) | (
                off_scale & (~vouched | (has_series and not has_profile))
            )
            if has_profile and usual > 0.7:
                gap = max(usual / 2, values.chance / 2)
                unlike |= (agreement < usual - gap) & (agreement < agreement[accepted].min() - 0.15)
            wider = np.union1d(accepted, population[~(unlike | values.empty)[population]])
            if len(wider) == len(accepted):
                break
            accepted = wider
        if has_profile and has_series:  # A mean is closer to the profile than any sample can be.
            unlike |= (1 - agreement < 0.3 * (1 - agreement[accepted].max())) & ~self.styled
        if not has_series and self.styled[population].mean() > 0.5:  # Such as barcodes.
            unlike &= ~self.styled
        return np.asarray(unlike), np.asarray(vouched & ~unlike & ~off_scale)

    def _ask_about_strangers(self, samples: Ints, sizes: Ints, vouched: Bools) -> None:
        strangers = [j for j in samples if sizes[j] < 2 and not self.styled[j]]
        doubted = [self.titles[j] for j in strangers if not vouched[j]]
        # Where several proven samples have names of their own, another such name says nothing.
        if (
            len(strangers) - len(doubted) > max(2, len(doubted))
            or len(samples) - len(strangers) < FEWEST_SAMPLES
        ):
            return
        if doubted:
            usual = self.titles[max(samples, key=sizes.__getitem__)]
            aside = [title for j, title in enumerate(self.titles) if j not in samples]
            keeping = f"`columns='*'` and `drop_columns={','.join(aside)!r}`" if aside else "`columns='*'`"
            raise InputError(
                f"{self.table.name} has columns that are not named like the samples ({usual}), and whose values do "
                f"not show what they are: {some(doubted, 12)}. If they are annotations, give "
                f"`drop_columns={','.join(doubted)!r}`. If they are samples, list all samples in a sample sheet, or "
                f"give {keeping}."
            )
        if strangers:
            self.table.notes.append(
                "Kept as samples for their values, though named unlike the others: "
                f"{some(self.titles[j] for j in strangers)}. `drop_columns=` leaves a column out."
            )


def _told(family: Family, titles: list[str]) -> str:
    return f"like {titles[family.columns[0]]!r}" if family.pattern == "*" else repr(family.pattern)
