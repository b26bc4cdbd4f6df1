"""Scores each pair by how much its correlation differs between groups.

Shuffles deal the samples out to the groups anew, and leave each pair's two genes together.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import Caution, InputError
from localgrn.core.groups import Groups
from localgrn.core.pairs import Pairs
from localgrn.kernels.jit import kernel
from localgrn.kernels.lines import FLAT, MOST_R, as_rows, discount, line, tails
from localgrn.kernels.standard import standardise
from localgrn.methods.base import Block, Cost, MapTasks, Method, Scores, Tile
from localgrn.methods.rewiring.changes import changes
from localgrn.methods.rewiring.record import RewiringOptions
from localgrn.prepare.cells.donors import BetweenDonors, donors_of
from localgrn.prepare.cells.population import without_depth
from localgrn.prepare.comparison import SMALLEST_GROUP, ComparedGroups, compared_groups
from localgrn.prepare.nulls import shuffle_within_batches
from localgrn.prepare.replication import independent_share
from localgrn.prepare.transforms import FEWEST_CELLS, SHARE_OF_CELLS

LEAST_CHANGE = 0.2
"""In Fisher's z, which for a weak correlation is r. With many cells, far less would be significant."""
_CLIPPED_AT, _WILD = 3.0, 4.5
"""In standard deviations, and in mean absolute ones."""
_WORTH_CHECKING = 2.0
_RAREST, _MOST_BONUS = 0.002, 0.2
_BONUS_STEPS, _STEPS_PER_Z = 1024, 256


def _evened(values: Floats) -> Floats:
    """One group's genes, standardised, with less weight on strays and on samples that are far out in every gene."""
    seen = ~np.isnan(values)
    values = np.where(seen.any(axis=1, keepdims=True), values, 0)
    for _ in range(2):  # A wild value would hide behind the standard deviation that it makes.
        values = values - np.nanmean(values, axis=1, keepdims=True)
        limit = _WILD * np.nanmean(np.abs(values), axis=1, keepdims=True)
        values = np.clip(values, -limit, limit)
    values = standardise(values)
    # Twenty made-up genes keep a small panel's own pairs from setting the scale.
    values /= ((np.nansum(values * values, axis=0) + 20) / (seen.sum(axis=0) + 20)) ** 0.25
    for _ in range(3):
        values = np.clip(standardise(values), -_CLIPPED_AT, _CLIPPED_AT)
    return np.where(seen, standardise(values), np.nan)


def _without_trend(values: Floats, amounts: Floats) -> Floats:
    along = np.where(np.isnan(values), np.nan, amounts - amounts.mean())
    along -= np.nansum(along, axis=1, keepdims=True) / np.maximum(
        (~np.isnan(along)).sum(axis=1, keepdims=True), 1
    )
    slopes = np.nansum(along * values, axis=1) / np.maximum(np.nansum(along * along, axis=1), 1e-300)
    return np.asarray(values - slopes[:, None] * along)


def compared_values(data: Dataset, members: Bools, values: Floats) -> Floats:
    """One group's values. Single cells lose their depth and their donors' means, and a gene that few of them have."""
    values = np.ascontiguousarray(values[:, members])
    if not data.shows_zeros or data.depths is None:
        return values
    values[np.count_nonzero(values, axis=1) < max(FEWEST_CELLS, SHARE_OF_CELLS * members.sum())] = 0
    return without_depth(values, data.batches[members], data.depths[members])


class UnreplicatedError(InputError):
    """The donors leave no test between the groups."""


def _between_donors(
    data: Dataset, groups: ComparedGroups, values: Floats
) -> tuple[BetweenDonors | None, list[str]]:
    if (donors := donors_of(data, groups.title)) is None:
        return None, []
    test = BetweenDonors(values, donors, groups.codes, data.sources)
    if not test.is_replicated:
        raise UnreplicatedError(
            f"No group of {groups.title} has two donors ({data.donors}), so no test can tell a difference "
            "between the groups from one between donors. To compare just these cells, give `donors='none'`."
        )
    notes = [f"A difference must also stand out from that between the donors ({data.donors}) of one group."]
    few = Caution(
        "With so few donors only a very large difference can pass, and it may still be a trait, such as a genotype, "
        "that the donors of one group share by chance."
    )
    return test, notes + [few] * test.has_few


def _strata(groups: ComparedGroups, batches: Ints) -> Ints:
    """Shuffles stay within batches, unless most batches lie within one group, where they would change nothing."""
    taking_part = groups.codes >= 0
    kinds = np.unique(np.stack([batches, groups.codes])[:, taking_part], axis=1)[0]
    is_mixed = np.bincount(kinds, minlength=batches.max() + 1)[batches] > 1
    # Two samples of one batch are mirror images after adjusting, so exchanging them changes nothing either.
    is_mixed &= np.bincount(batches)[batches] > 2
    return Groups(np.where(taking_part, batches * (is_mixed[taking_part].mean() >= 0.5), -1)).codes


class Rewiring(Method):
    false_edges_to_see = 200  # Its scores fall off slowly, so a rough count would move the cut far.

    def __init__(self, data: Dataset, options: RewiringOptions, seed: int = 0) -> None:
        super().__init__(data, options)
        self._values, share = self._compared(data)
        self.groups = compared_groups(data.sheet, options.by, options.reference)
        self.notes, self.batches = self.groups.notes, _strata(self.groups, data.batches)
        self.null_model = shuffle_within_batches
        codes, amounts = self.groups.codes, self.groups.amounts
        evened = np.zeros(self._values.shape, np.float32)
        for group in range(len(self.groups.names)):
            values = compared_values(data, codes == group, self._values)
            # Clipping would leave a rare gene of single cells little but its zeros.
            evened[:, codes == group] = (standardise if data.n_cells else _evened)(
                values if amounts is None else _without_trend(values, amounts[codes == group])
            )
        self._rows = as_rows(evened)
        self._independence = math.sqrt(share)
        self._donors, self.notes_on_donors = _between_donors(data, self.groups, evened)
        self.notes += self.notes_on_donors
        self._bonus = self._bonus_table()

    @classmethod
    def cost(cls, shape: Shape, options: object) -> Cost:
        return Cost(2e-8 + (1.5e-10 if shape.complete else 5e-10) * shape.n_samples)

    def _compared(self, data: Dataset) -> tuple[Floats, float]:
        """The rows whose correlations are compared, and the effective share of their samples."""
        return data.values, independent_share(data)

    def _bonus_table(self) -> Floats:
        """A factor for each mean correlation, by its rarity.

        The mean is independent of the difference where there is none. So favouring pairs that are related at all,
        which are the likelier to be rewired, leaves the test valid.
        """
        targets, sources = (
            genes[:: -(-len(genes) // 200)] for genes in (np.arange(self.n_genes), self.sources)
        )
        block = Block(targets, sources, np.full(len(targets), len(sources)))
        mean = self._compare(block, self._members(block))[1]
        ordered = np.sort(np.abs(mean[(targets[:, None] != sources) & ~np.isnan(mean)]))
        rarity = 1 - np.searchsorted(ordered, np.arange(_BONUS_STEPS) / _STEPS_PER_Z) / max(len(ordered), 1)
        return np.asarray(
            1 + _MOST_BONUS * np.log(np.maximum(rarity, _RAREST)) / math.log(_RAREST), np.float32
        )

    def _members(self, block: Block) -> Floats:
        """Targets x groups x samples. Unless the block is shuffled, one target stands for all."""
        codes = self.groups.codes[None] if block.orders is None else self.groups.codes[block.orders]
        members = codes[:, None] == np.arange(len(self.groups.names))[:, None]
        return as_rows(members.reshape(-1, self.n_samples), 0.0).reshape(*members.shape[:2], -1)

    def _fisher_z(self, block: Block, members: Floats) -> Iterator[tuple[Floats, Floats]]:
        """For each group, targets x sources: Fisher's z, and its weight. That is 0 where too few samples are left."""
        x, y = self._rows[block.sources], self._rows[block.targets]
        has_x, has_y = (~np.isnan(x)).astype(np.float32).T, ~np.isnan(y)
        x, y = np.nan_to_num(x, copy=False).T, np.nan_to_num(y, copy=False)
        squares = x * x
        for member in members.swapaxes(0, 1):
            mask, own = (member if self.complete else member * has_y), member * y
            n, sum_y, yy = (
                rows.sum(axis=1, keepdims=True) if self.complete else rows @ has_x
                for rows in (mask, own, own * y)
            )
            sum_x, divisor = mask @ x, np.maximum(n, 1)
            xx, yy = mask @ squares - sum_x * sum_x / divisor, yy - sum_y * sum_y / divisor
            r = (own @ x - sum_x * (sum_y / divisor)) / np.sqrt(np.maximum(xx, FLAT) * np.maximum(yy, FLAT))
            # A gene that does not vary in a group has no correlation there, not one of 0.
            weight = (n - 3) * (n >= SMALLEST_GROUP) * (yy > FLAT * n) * (xx > FLAT * n)
            yield np.arctanh(np.clip(r, -MOST_R, MOST_R, out=r), out=r), weight

    def _compare(self, block: Block, members: Floats) -> tuple[Floats, Floats]:
        """The z-score of the difference (NaN if fewer than two groups can be compared), and the mean of Fisher's z."""
        zs, weights = (np.array(each) for each in zip(*self._fisher_z(block, members), strict=True))
        zs *= weights > 0
        total, count = np.maximum(weights.sum(axis=0), 1), (weights > 0).sum(axis=0, dtype=np.float32)
        mean = (weights * zs).sum(axis=0) / total
        off = (zs - mean) * (weights > 0)
        if len(zs) == 2:
            score = np.abs(zs[0] - zs[1]) * np.sqrt(weights[0] * weights[1] / total)
        elif self.groups.amounts is not None:
            steps = np.arange(len(zs), dtype=np.float32)[:, None, None]
            steps = steps - (weights * steps).sum(axis=0) / total
            score = np.abs((weights * steps * off).sum(axis=0)) / np.sqrt(
                np.maximum((weights * steps * steps).sum(axis=0), FLAT)
            )
        else:
            # Cochran's Q as a normal deviate, by Wilson and Hilferty's cube root.
            freedom = np.maximum(count - 1, 1)
            spread = 2 / (9 * freedom)
            score = np.maximum(
                (np.cbrt((weights * off * off).sum(axis=0) / freedom) - 1 + spread) / np.sqrt(spread), 0
            )
        # Donors differ by far more than shuffled cells do, so there chance must not be held to a least change.
        if block.orders is None or self._donors is None:
            score *= np.ptp(off, axis=0) >= LEAST_CHANGE
        score[count < 2] = np.nan
        return score, mean

    def _between_samples(self, block: Block) -> tuple[Floats, Floats]:
        members = self._members(block)
        score, mean = self._compare(block, members)
        if block.orders is None:  # Shuffles part replicates, so only the real groups overstate their size.
            score *= self._independence
        _discount_tails(self._rows, block.targets, block.sources, members, score)
        return score, mean

    def _held_to_donors(self, block: Block, score: Floats) -> Floats:
        if self._donors is not None and block.orders is None:
            rows, columns = np.nonzero(score > _WORTH_CHECKING)
            limits = self._donors.z_scores(block.targets[rows], block.sources[columns])
            score[rows, columns] = np.minimum(score[rows, columns], limits)
        return score

    def differences(self, block: Block) -> Floats:
        """Targets x sources: the z-score of the difference."""
        return self._held_to_donors(block, self._between_samples(block)[0])

    def score(self, block: Block) -> Tile:
        score, mean = self._between_samples(block)
        score *= self._bonus[np.minimum(np.abs(mean) * _STEPS_PER_Z, _BONUS_STEPS - 1).astype(np.intp)]
        return Tile(self._held_to_donors(block, score).astype(float))

    def combine(self, scores: Scores, map_tasks: MapTasks) -> Iterator[Pairs]:
        pairs = scores.pairs
        assert pairs is not None
        sign, columns = changes(self._values, self.groups, pairs.source, pairs.target, map_tasks)
        yield replace(pairs, sign=sign, extra=columns)


@kernel
def _discount_tails(rows: Floats, targets: Ints, sources: Ints, members: Floats, scores: Floats) -> None:
    """Lower the scores that a few samples carry. Low ones are no edges either way, and are left as they are."""
    for row in range(len(targets)):
        for column in range(len(sources)):
            if scores[row, column] > _WORTH_CHECKING:
                x, y, size, sums = rows[sources[column]], rows[targets[row]], 0.0, 0.0
                for member in members[row % len(members)]:
                    fit = line(x, y, member)
                    size, sums = size + fit.size, sums + fit.size * tails(x, y, member, fit)
                scores[row, column] = max(scores[row, column] * discount(sums / size), _WORTH_CHECKING)
