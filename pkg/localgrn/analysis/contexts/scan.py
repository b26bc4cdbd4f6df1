"""The kernel that finds each edge's best context among its candidates, and weighs the other answers."""

import math
from typing import NamedTuple

import numpy as np

from localgrn.analysis.contexts.candidates import MOST_LEVELS
from localgrn.analysis.contexts.components import (
    fork_z,
    is_worth_a_mixture,
    mark_components,
    separation,
)
from localgrn.analysis.contexts.contrast import (
    COVARIATES,
    MAIN,
    OTHER,
    SHARED,
    X_CENTRED,
    Y_CENTRED,
    Gene,
    Outcome,
    compare_sides,
    fewest_on_a_side,
    leads,
    lies_along,
    mark_sides,
    screened,
)
from localgrn.analysis.contexts.evidence import (
    FEWEST_SAMPLES,
    RELATED,
    joined,
    judge_clusters,
    overall_z,
    own_z,
    unseen_side,
)
from localgrn.analysis.contexts.groupings import APART
from localgrn.analysis.contexts.regions import REGIONS
from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.contexts import (
    CONTRAST,
    FEW_CARRY_IT,
    LEAST_R,
    MAY_BE_BETWEEN,
    MAY_DIFFER,
    MIXTURE,
    NOT_SEEN,
    PARTITION,
    REGION,
    THROUGHOUT,
    TOO_FEW,
    TWO_CLUSTERS,
    TWO_LINES,
    UNDIVIDED,
    UNSEEN_ON_A_SIDE,
    VISIBLE,
)
from localgrn.kernels.jit import helper, inlined, kernel
from localgrn.kernels.lines import Line, correlation, from_sums, line, remainder, strength, turned
from localgrn.kernels.simd import LANES, full, load, store, where
from localgrn.methods.dbomm.em import Settings

_MOST_TESTS = 8
"""Of one edge's candidates, in order of promise."""
NAMED, UNNAMED, EVERY_NAMED = range(3)
"""What a scan looks for: the best of the sheet's contrasts, the best of the other candidates, or all of the sheet's."""
_PROMISING, _CLEAR, _SURE = -3.0, 8.0, 16.0
"""Merits: a squared z-score, less the cost of the search."""
_LEAST_Z, _HINT, _FAR_FROM_CHANCE = 2.0, 0.5, 4.0
_FAVOUR_SHARED = 1.2
"""Among sure contexts, a shared one is worth this factor of merit over an edge's own rule."""
_CONFOUNDING = 0.05
"""The part of a correlation that clusters must account for, before their means are taken out."""


class Found(NamedTuple):
    """A row for each edge: its best context, if z is above 0, and the finding that stands if that is not believed."""

    z: Floats
    basis: Ints
    division: Ints
    sign: Ints
    reverses: Bools
    main_size: Ints
    both_sizes: Ints
    finding: Ints
    finding_basis: Ints
    finding_division: Ints
    overall_sign: Ints
    n_shared: Ints
    outcomes: Floats
    """If asked for, edges x contrasts x the fields of `Outcome`, with z negative if the outside leads."""


OF_CONTEXT = Found._fields[: Found._fields.index("finding")]


class Genes(NamedTuple):
    values: Floats
    order: Ints
    through: Ints
    normal: Floats
    defines: Bools
    """Genes x contrasts: the gene has a large part in choosing the sides, so they cannot test it."""


class Plan(NamedTuple):
    """The candidates, as rows of `masks`. The first row has all samples."""

    masks: Floats
    inside: Ints
    known: Ints
    distinct: Bools
    grouping: Ints
    scores: Floats
    level_masks: Ints
    """Partitions x levels, with -1 past the last."""
    codes: Ints
    quantiles: Floats
    independence: float
    """What to multiply a z-score by, since samples resemble each other."""
    settings: Settings
    with_mixture: bool


class Scratch(NamedTuple):
    work: Floats
    region: Floats
    merits: Floats
    means: Floats
    em: Floats
    mixtures: Floats


class Edges(NamedTuple):
    sources: Ints
    targets: Ints
    split_genes: Ints
    thresholds: Floats
    one_way: Bools
    """Only the source can be the cause."""
    sums: Floats
    """The six arguments of `from_sums` x edges x masks."""


@inlined
def _line_in(edges: Edges, edge: int, mask: int) -> Line:
    sums = edges.sums
    return from_sums(
        sums[0, edge, mask],
        sums[1, edge, mask],
        sums[2, edge, mask],
        sums[3, edge, mask],
        sums[4, edge, mask],
        sums[5, edge, mask],
    )


@inlined
def _sides_of(edges: Edges, edge: int, plan: Plan, contrast: int) -> tuple[Line, Line]:
    inside = _line_in(edges, edge, plan.inside[contrast])
    return inside, remainder(_line_in(edges, edge, plan.known[contrast]), inside)


@helper
def _mark_region(table: Floats, edges: Edges, edge: int, region: int, scratch: Scratch) -> int:
    """Mark a region, and make its genes the covariates. Returns their number, or 0 if there is no such region."""
    count, origin = 0, scratch.work[SHARED]
    for condition in REGIONS[region]:
        if condition == 0:
            break
        gene, threshold = (
            edges.split_genes[edge, (condition - 1) // 2],
            edges.thresholds[edge, (condition - 1) // 2],
        )
        if gene < 0 or gene == edges.sources[edge]:  # A split on the source only bends the line.
            return 0
        for at in range(0, len(origin), LANES):
            value, weight = load(table[gene], at), load(origin, at)
            value = where(value == value, value, 0.0)  # A gap stands at the gene's mean.
            left = where(value <= threshold, weight, 0.0)
            store(scratch.region, at, left if condition & 1 else weight - left)
            store(scratch.work[COVARIATES + count], at, value)
        count, origin = count + 1, scratch.region
    return count


@helper
def _weigh_partitions(edges: Edges, edge: int, plan: Plan, whole: Line, rows: Found) -> int:
    """Note whether the relation lies between clusters. Returns the partition that accounts for most of it, or -1."""
    confounder, most, surest = -1, _CONFOUNDING, 0.0
    for partition in range(len(plan.codes)):
        within, count, strongest = Line(0.0, 0.0, 0.0, 0.0, 0.0, 0.0), 0, 0.0
        while plan.level_masks[partition, count] >= 0:
            level = _line_in(edges, edge, plan.level_masks[partition, count])
            within, count, strongest = joined(within, level), count + 1, max(strongest, own_z(level))
        # Any groups would take their share of the degrees of freedom, and more groups must earn their number.
        share = abs(whole.xy - within.xy) / math.sqrt(whole.xx * whole.yy) - 2 * count / whole.size
        if share > most:
            confounder, most = partition, share
        finding = judge_clusters(within, whole, strongest) if share > 0 else THROUGHOUT
        sureness = (finding != MAY_BE_BETWEEN) + (1 + share / 4) / count  # The fewest groups that explain it.
        if finding != THROUGHOUT and sureness > surest and rows.finding[edge] not in (TOO_FEW, NOT_SEEN):
            rows.finding[edge], rows.finding_basis[edge], rows.finding_division[edge] = (
                finding,
                PARTITION,
                partition + 1,
            )
            surest = sureness
    return confounder


@helper
def _centre(
    x: Floats, y: Floats, edges: Edges, edge: int, plan: Plan, partition: int, scratch: Scratch
) -> None:
    for level in range(MOST_LEVELS):
        if plan.level_masks[partition, level] >= 0:
            fit = _line_in(edges, edge, plan.level_masks[partition, level])
            scratch.means[0, level], scratch.means[1, level] = fit.mean_x, fit.mean_y
    for sample, level in enumerate(plan.codes[partition]):
        scratch.work[X_CENTRED, sample] = x[sample] - scratch.means[0, level]
        scratch.work[Y_CENTRED, sample] = y[sample] - scratch.means[1, level]


@inlined
def _merit(z: float, candidate: int, plan: Plan, costs: Floats) -> float:
    merit = z * z - costs[min(candidate, len(plan.inside))] if z >= _LEAST_Z else -np.inf
    return merit * _FAVOUR_SHARED if merit > _SURE and candidate < len(plan.inside) else merit


@helper
def _seek_on_both_sides(rows: Found, edge: int, inside: Line, outside: Line, basis: int, number: int) -> None:
    """Note if the overall relation does not show on one of two distinct sides."""
    side = unseen_side(inside, outside, rows.overall_sign[edge])
    if side and rows.finding[edge] == THROUGHOUT:
        rows.finding[edge], rows.finding_basis[edge] = UNSEEN_ON_A_SIDE, basis
        rows.finding_division[edge] = -side * (number + 1)


@helper
def _screen(
    genes: Genes, edges: Edges, edge: int, plan: Plan, costs: Floats, named: bool, scratch: Scratch
) -> None:
    """Give each candidate its merit by Fisher's z."""
    x, y = genes.values[edges.sources[edge]], genes.values[edges.targets[edge]]
    for candidate in range(len(scratch.merits)):
        region, scratch.merits[candidate] = candidate - len(plan.inside), -np.inf
        if region < 0 and named == (plan.grouping[candidate] < 0):
            if genes.defines[edges.sources[edge], candidate] or genes.defines[edges.targets[edge], candidate]:
                continue
            inside, outside = _sides_of(edges, edge, plan, candidate)
        elif region >= 0 and not named and _mark_region(genes.values, edges, edge, region, scratch):
            inside = line(x, y, scratch.region)
            outside = remainder(_line_in(edges, edge, 0), inside)
        else:
            continue
        # A threshold on a gene that follows the source measures the source once more, and so finds its plateau.
        if named or (region < 0 and plan.distinct[candidate]) or not lies_along(inside, outside):
            scratch.merits[candidate] = _merit(
                screened(inside, outside, plan.independence), candidate, plan, costs
            )


@helper
def _mark_candidate(
    genes: Genes, edges: Edges, edge: int, plan: Plan, candidate: int, scratch: Scratch
) -> tuple[Line, Line, int]:
    """Returns its inside, its outside and the number of covariates."""
    if candidate >= len(plan.inside):
        n_covariates = _mark_region(genes.values, edges, edge, candidate - len(plan.inside), scratch)
        group, known = scratch.region, plan.masks[0]
        inside = line(genes.values[edges.sources[edge]], genes.values[edges.targets[edge]], group)
        outside = remainder(_line_in(edges, edge, 0), inside)
    else:
        n_covariates = int(plan.grouping[candidate] >= 0)
        for at in range(0, n_covariates * len(scratch.region), LANES):
            store(scratch.work[COVARIATES], at, load(plan.scores[plan.grouping[candidate]], at))
        group, known = plan.masks[plan.inside[candidate]], plan.masks[plan.known[candidate]]
        inside, outside = _sides_of(edges, edge, plan, candidate)
    mark_sides(group, known, leads(inside, outside), scratch.work)
    return inside, outside, n_covariates


@inlined
def _discounted(outcome: Outcome, plan: Plan) -> Outcome:
    return Outcome(outcome.z * plan.independence, outcome.main_z * plan.independence, outcome.opposite_z)


@helper
def _note(
    rows: Found, edge: int, outcome: Outcome, basis: int, number: int, inside: Line, outside: Line
) -> None:
    inside_leads = leads(inside, outside)
    rows.z[edge], rows.basis[edge], rows.division[edge] = (
        outcome.z,
        basis,
        number + 1 if inside_leads else -number - 1,
    )
    rows.sign[edge], rows.reverses[edge] = 1 if outcome.main_z > 0 else -1, outcome.opposite_z > 0
    rows.main_size[edge] = (inside.size if inside_leads else outside.size) + 0.5
    rows.both_sizes[edge] = inside.size + outside.size + 0.5


@helper
def _try_mixture(
    x: Gene, y: Gene, edge: int, whole: Line, plan: Plan, least: float, scratch: Scratch, rows: Found
) -> None:
    """Note two clusters, or two lines whose squared z-score is above `least`."""
    work = scratch.work
    if not mark_components(
        x.values, y.values, len(x.order), plan.settings, scratch.em, scratch.mixtures, work
    ):
        return
    first, second = line(x.values, y.values, work[MAIN]), line(x.values, y.values, work[OTHER])
    if min(first.size, second.size) < fewest_on_a_side(whole.size):
        return
    if separation(first, second) >= APART:
        finding = judge_clusters(joined(first, second), whole, max(own_z(first), own_z(second)))
        if finding != THROUGHOUT and rows.finding[edge] in (THROUGHOUT, UNSEEN_ON_A_SIDE):
            rows.finding[edge], rows.finding_basis[edge], rows.finding_division[edge] = (
                finding,
                MIXTURE,
                TWO_CLUSTERS + 1,
            )
        _seek_on_both_sides(rows, edge, first, second, MIXTURE, TWO_CLUSTERS)
        # Across a gap it is plain where each sample belongs, so the clusters are tested as any groups are.
        if screened(first, second, plan.independence):
            for at in range(0, len(scratch.region), LANES):
                store(scratch.region, at, load(work[MAIN], at))
            mark_sides(scratch.region, plan.masks[0], leads(first, second), work)
            outcome = _discounted(compare_sides(x, y, 0, False, False, plan.quantiles, work), plan)
            if outcome.z * outcome.z > least:
                _note(rows, edge, outcome, MIXTURE, TWO_CLUSTERS, first, second)
    elif screened(first, second, plan.independence):
        main, other = (first, second) if leads(first, second) else (second, first)
        z = plan.independence * max(
            fork_z(x, y.values, main, other), fork_z(y, x.values, turned(main), turned(other))
        )
        sign = math.copysign(1.0, main.xy)
        # Each sample went to the nearer line, which tilts a flat one away from the other.
        opposite = -sign * strength(other) * (-sign * correlation(other) >= 2 * LEAST_R)
        if z * z > least:
            _note(
                rows,
                edge,
                Outcome(z, sign, opposite * (opposite >= VISIBLE)),
                MIXTURE,
                TWO_LINES,
                first,
                second,
            )
        if z >= _HINT and rows.finding[edge] in (THROUGHOUT, NOT_SEEN):
            rows.finding[edge], rows.finding_basis[edge] = MAY_DIFFER, MIXTURE
            rows.finding_division[edge] = (TWO_LINES + 1) * (1 if leads(first, second) else -1)


@kernel
def scan(
    genes: Genes,
    edges: Edges,
    plan: Plan,
    costs: Floats,
    mode: int,
    scratch: Scratch,
    rows: Found,
) -> None:
    n_contrasts, work, merits = len(plan.inside), scratch.work, scratch.merits
    for edge in range(len(edges.sources)):
        source, target, whole = edges.sources[edge], edges.targets[edge], _line_in(edges, edge, 0)
        x = Gene(genes.values[source], genes.order[source], genes.through[source])
        y = Gene(genes.values[target], genes.order[target], genes.through[target])
        for at in range(0, len(x.values), LANES):
            both = load(x.values, at) + load(y.values, at)
            store(work[SHARED], at, where(both == both, full(work, 1.0), 0.0))
        z = overall_z(genes.normal[source], genes.normal[target])
        related = abs(z) >= RELATED and z * correlation(whole) > 0
        rows.n_shared[edge], rows.overall_sign[edge] = whole.size + 0.5, (z >= RELATED) - (z <= -RELATED)
        rows.finding[edge] = TOO_FEW if whole.size < FEWEST_SAMPLES else THROUGHOUT if related else NOT_SEEN
        rows.basis[edge] = rows.finding_basis[edge] = UNDIVIDED
        if whole.size < FEWEST_SAMPLES:
            continue
        confounder = _weigh_partitions(edges, edge, plan, whole, rows)
        for contrast in range(n_contrasts if mode == UNNAMED else 0):
            if plan.distinct[contrast]:
                inside, outside = _sides_of(edges, edge, plan, contrast)
                _seek_on_both_sides(rows, edge, inside, outside, CONTRAST, contrast)
        _screen(genes, edges, edge, plan, costs, mode != UNNAMED, scratch)
        # The other candidates may pick samples by an effect of the target, so they are always checked both ways.
        one_way = mode != UNNAMED and edges.one_way[edge]
        best = _PROMISING
        for tried in range(n_contrasts if mode == EVERY_NAMED else _MOST_TESTS):
            candidate = 0
            for other in range(len(merits)):
                candidate = other if merits[other] > merits[candidate] else candidate
            if merits[candidate] <= best:
                break
            merits[candidate] = -np.inf
            if confounder >= 0 and tried == 0:
                _centre(x.values, y.values, edges, edge, plan, confounder, scratch)
            inside, outside, n_covariates = _mark_candidate(genes, edges, edge, plan, candidate, scratch)
            outcome = compare_sides(x, y, n_covariates, confounder >= 0, one_way, plan.quantiles, work)
            outcome = _discounted(outcome, plan)
            merit = _merit(outcome.z, candidate, plan, costs)
            if mode == EVERY_NAMED:
                rows.outcomes[edge, candidate, 0] = outcome.z if leads(inside, outside) else -outcome.z
                rows.outcomes[edge, candidate, 1], rows.outcomes[edge, candidate, 2] = (
                    outcome.main_z,
                    outcome.opposite_z,
                )
            elif merit > best:
                basis, number = (
                    (CONTRAST, candidate) if candidate < n_contrasts else (REGION, candidate - n_contrasts)
                )
                _note(rows, edge, outcome, basis, number, inside, outside)
                best = merit
        if (
            plan.with_mixture
            and mode == UNNAMED
            and best < _CLEAR
            and is_worth_a_mixture(x.values, y.values, whole)
        ):
            _try_mixture(x, y, edge, whole, plan, max(best, 0.0) + costs[n_contrasts + 1], scratch, rows)
        if rows.finding[edge] == NOT_SEEN and abs(strength(whole)) >= _FAR_FROM_CHANCE:
            rows.finding[edge] = FEW_CARRY_IT
