"""Steady states or time courses of a made-up regulatory network, with the truth that produced them.

A gene's log level is a weighted sum of Hill functions of its regulators, plus its own biological noise.
The network has no loops, so one pass from the top layer down gives the exact steady state.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from localgrn.core.arrays import Array, Bools, Floats, Ints
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.datasets.study import study_files
from localgrn.io.files import write_files

MOST_VALUES = 500_000_000
LAYERS = 3
KNOCKED_OUT = -5.0  # in standard deviations of the unperturbed gene
ACTIVATING_SHARE = 0.65
GATED_SHARE = 0.3
VALUES_PER_BLOCK = 2_000_000
TICK, EVEN_STEP, UNEVEN_STEPS, LIFETIMES = 2.5, 15, (5, 10, 15, 30), (10, 40)  # minutes
# Mean count of a typical gene, its spread over genes (log2), of sequencing depth (ln), and the dispersion.
COUNT_MODELS = {"bulk": (300.0, 2.0, 0.3, 0.02), "sparse": (0.8, 1.2, 0.5, 0.3)}


@dataclass(frozen=True)
class Simulation:
    """Made-up data with their truth, from `simulate`.

    Attributes
    ----------
    expression : DataFrame
        Samples x genes: log2 levels, or read counts.
    truth : DataFrame
        `regulator`, `target`, `sign` and `context`: all, treated (only there) or reversed (by treatment).
    samples : DataFrame
        Indexed by sample. Only `treatment`, `knockout`, `time` and `series` have any effect.
    regulators : list of str
        The genes that may regulate others.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 100)
    >>> set(made.truth["regulator"]) <= set(made.regulators)
    True
    """

    expression: pd.DataFrame
    truth: pd.DataFrame
    samples: pd.DataFrame
    regulators: list[str]

    def __str__(self) -> str:
        n_samples, n_genes = self.expression.shape
        return f"Simulated {n_genes:,} genes, {n_samples:,} samples and {len(self.truth):,} edges."

    def save(self, folder: PathLike, *, force: bool = False) -> None:
        """Write expression.tsv (genes in rows), samples.tsv, regulators.txt and truth.tsv.

        Parameters
        ----------
        folder : path
            Where to write.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> lg.simulate(30, 100).save("simulation")
        """
        write_files(
            folder, study_files(self.expression, self.samples, self.regulators, truth=self.truth), force
        )


@dataclass(frozen=True)
class _Wiring:
    """Genes x slots. Regulators come first, layer by layer; an empty slot has weight 0."""

    parents: Ints
    control_weight: Floats
    treated_weight: Floats
    steepness: Floats
    midpoint: Floats
    gated: Bools
    layer_ends: list[int]


def simulated(
    n_genes: int,
    n_samples: int,
    n_regulators: int | None,
    in_degree: float,
    hubs: bool,
    noise: float,
    biological_noise: float,
    conditional: float,
    counts: str,
    knockouts: int,
    seed: int,
    time_points: int | None,
    uneven: bool,
) -> Simulation:
    n_regulators = max(1, n_genes // 5) if n_regulators is None else n_regulators
    if n_genes * n_samples > MOST_VALUES:
        raise InputError(
            f"A simulation has at most {MOST_VALUES:,} values. Lower `n_genes=` or `n_samples=`."
        )
    if n_regulators > n_genes or knockouts > n_samples:
        raise InputError("`n_regulators=` must be at most `n_genes=`, and `knockouts=` at most `n_samples=`.")
    if (time_points or 0) > n_samples - knockouts or (uneven and not time_points):
        raise InputError(
            "A time course needs `time_points=`, at most as many as `n_samples=` less the `knockouts=`. Change one."
        )
    wiring_rng, sheet_rng, biology_rng, measuring_rng = np.random.default_rng(seed).spawn(4)
    # Ids are dealt at random, so that a gene's name says nothing about its place in the network.
    numbers = wiring_rng.permutation(n_genes)
    genes = np.array([f"G{number + 1:0{len(str(n_genes))}d}" for number in numbers], dtype=object)
    wiring = _wire(wiring_rng, n_genes, n_regulators, in_degree, hubs, conditional)

    sheet = _sample_sheet(sheet_rng, n_samples)
    knocked_genes = np.arange(knockouts) % n_genes
    knocked_samples = np.arange(n_samples - knockouts, n_samples)
    if knockouts:
        sheet["knockout"] = [None] * (n_samples - knockouts) + list(genes[knocked_genes])
    if time_points:
        sheet = _in_series(sheet_rng, sheet, n_samples - knockouts, time_points, uneven)
    treated = (sheet["treatment"] == "treated").to_numpy()

    levels = _steady_states(biology_rng, wiring, treated, biological_noise, knocked_genes, knocked_samples)
    if time_points:
        timed = slice(n_samples - knockouts)
        times = sheet["time"].to_numpy()[:time_points]
        courses = _courses(
            biology_rng,
            wiring,
            levels[:, timed][:, ::time_points],
            treated[timed][::time_points],
            times,
            biological_noise,
        )
        levels[:, timed] = courses.reshape(n_genes, -1)[:, timed]
    values = _measure(measuring_rng, levels, noise, counts)
    order = np.argsort(numbers)
    expression = pd.DataFrame(values[order].T, index=sheet.index, columns=list(genes[order]))
    return Simulation(expression, _truth(wiring, genes), sheet, sorted(genes[:n_regulators]))


def _wire(
    rng: np.random.Generator,
    n_genes: int,
    n_regulators: int,
    in_degree: float,
    hubs: bool,
    conditional: float,
) -> _Wiring:
    first = max(1, n_regulators // 2)
    ends = sorted({*np.linspace(first, n_regulators, LAYERS).astype(int).tolist(), n_genes})
    appeal = 1 / (1 + rng.permutation(n_regulators)) ** 0.9 if hubs else np.ones(n_regulators)
    wanted = 1 + rng.poisson(in_degree - 1, n_genes)
    parents = np.zeros((n_genes, max(2, int(wanted.max()))), dtype=np.int64)
    for start, end in pairwise(ends):
        above = appeal[:start]
        parents[start:end] = rng.choice(len(above), (end - start, parents.shape[1]), p=above / above.sum())
    used = np.arange(parents.shape[1]) < wanted[:, None]
    used[:first] = False
    for slot in range(1, parents.shape[1]):
        used[:, slot] &= (parents[:, :slot] != parents[:, [slot]]).all(axis=1)

    signs = np.where(rng.random(used.shape) < ACTIVATING_SHARE, 1.0, -1.0)
    weight = used * signs * rng.uniform(0.6, 1.4, used.shape)
    weight /= np.maximum(np.linalg.norm(weight, axis=1, keepdims=True), np.finfo(float).tiny)
    steepness = rng.uniform(0.4, 1.2, used.shape)
    midpoint = rng.normal(0, 0.4, used.shape)
    gated = (rng.random(n_genes) < GATED_SHARE) & used[:, 1]

    switched = rng.permutation(np.flatnonzero(used))[: round(conditional * used.sum())]
    control_weight, treated_weight = weight.copy(), weight.copy()
    control_weight.flat[switched[0::2]] = 0
    treated_weight.flat[switched[1::2]] *= -1
    return _Wiring(parents, control_weight, treated_weight, steepness, midpoint, gated, ends)


def _sample_sheet(rng: np.random.Generator, n_samples: int) -> pd.DataFrame:
    def balanced(*labels: str) -> list[str]:
        return [labels[i % len(labels)] for i in rng.permutation(n_samples)]

    names = [f"S{i + 1:0{len(str(n_samples))}d}" for i in range(n_samples)]
    columns = {
        "batch": balanced("b1", "b2", "b3"),
        "treatment": balanced("control", "treated"),
        "strain": balanced("north", "south"),
        "age": rng.uniform(20, 70, n_samples).round(),
    }
    return pd.DataFrame(columns, index=pd.Index(names, name="sample"))


def _steady_states(
    rng: np.random.Generator,
    wiring: _Wiring,
    treated: Bools,
    biological_noise: float,
    knocked_genes: Ints,
    knocked_samples: Ints,
) -> Floats:
    """Genes x samples, each gene with a standard deviation near 1."""
    levels = rng.standard_normal((len(wiring.parents), len(treated)))
    step = max(1, VALUES_PER_BLOCK // len(treated))
    start = 0
    for end in wiring.layer_ends:
        for low in range(start, end, step) if start else ():
            rows = np.arange(low, min(low + step, end))
            regulation = _regulation(wiring, rows, levels, treated)
            levels[rows] = (regulation + biological_noise * levels[rows]) / np.hypot(1, biological_noise)
        here = (start <= knocked_genes) & (knocked_genes < end)
        levels[knocked_genes[here], knocked_samples[here]] = KNOCKED_OUT
        start = end
    return levels


def _in_series(
    rng: np.random.Generator, sheet: pd.DataFrame, count: int, time_points: int, uneven: bool
) -> pd.DataFrame:
    """The first `count` samples become series, of which the last may be shorter. Each has one treatment."""
    series, places = np.divmod(np.arange(count), time_points)
    described = _sample_sheet(rng, series[-1] + 1).iloc[series].set_axis(sheet.index[:count])
    steps = rng.choice(UNEVEN_STEPS, time_points - 1) if uneven else np.full(time_points - 1, EVEN_STEP)
    described["time"] = np.append(0.0, np.cumsum(steps))[places]
    described["series"] = [f"flask{number + 1}" for number in series]
    return described.combine_first(sheet).loc[sheet.index, [*sheet.columns, "time", "series"]]


def _courses(
    rng: np.random.Generator,
    wiring: _Wiring,
    starts: Floats,
    treated: Bools,
    times: Floats,
    biological_noise: float,
) -> Floats:
    """Genes x series x times. Each series is knocked off its steady state, and each gene relaxes towards its level."""
    genes = np.arange(len(starts))
    kept = np.exp(-TICK / rng.uniform(*LIFETIMES, (len(genes), 1)))
    scale = np.hypot(1, biological_noise)
    jitter = np.where(genes[:, None] < wiring.layer_ends[0], 1, biological_noise / scale) * np.sqrt(
        1 - kept**2
    )
    levels = starts + rng.standard_normal(starts.shape)
    sampled = [levels]
    for ticks in np.rint(np.diff(times) / TICK).astype(int):
        for _ in range(ticks):
            goal = _regulation(wiring, genes, levels, treated) / scale
            levels = goal + kept * (levels - goal) + jitter * rng.standard_normal(levels.shape)
        sampled.append(levels)
    return np.stack(sampled, axis=2)


def _regulation(wiring: _Wiring, rows: Ints, levels: Floats, treated: Bools) -> Floats:
    def response(genes: Ints, slot: int) -> Floats:
        """A Hill function of a concentration is a hyperbolic tangent of its logarithm."""
        steepness = wiring.steepness[genes, slot, None]
        bound = np.tanh(
            steepness * (levels[wiring.parents[genes, slot]] - wiring.midpoint[genes, slot, None])
        )
        return np.asarray(bound * np.sqrt(1 + 1.4 * steepness**2) / steepness)  # about unit variance

    def effect(genes: Ints, slot: int) -> Floats:
        weights = wiring.treated_weight[genes, slot, None], wiring.control_weight[genes, slot, None]
        return np.asarray(np.where(treated, *weights) * response(genes, slot))

    total = np.zeros((len(rows), len(treated)))
    for slot in range(wiring.parents.shape[1]):
        filled = wiring.treated_weight[rows, slot] != 0
        total[filled] += effect(rows[filled], slot)
    # Two regulators that cooperate: each has more effect when the other pushes the same way.
    gated = wiring.gated[rows]
    total[gated] += 0.5 * effect(rows[gated], 0) * effect(rows[gated], 1)
    return total


def _measure(rng: np.random.Generator, levels: Floats, noise: float, counts: str) -> Floats | Ints:
    n_genes, n_samples = levels.shape
    standing = rng.standard_normal((n_genes, 1))
    spread = rng.uniform(0.6, 1.4, (n_genes, 1))
    levels += noise * levels.std(axis=1, keepdims=True) * rng.standard_normal(levels.shape)
    levels *= spread
    if counts == "none":
        return np.asarray((levels + 8 + 1.5 * standing).round(4))
    typical, gene_spread, depth_spread, dispersion = COUNT_MODELS[counts]
    means = typical * np.exp2(np.minimum(levels + gene_spread * standing, 30))
    means *= rng.lognormal(0, depth_spread, n_samples)
    return rng.poisson(rng.gamma(1 / dispersion, means * dispersion))


def _truth(wiring: _Wiring, genes: Array) -> pd.DataFrame:
    edges = np.nonzero(wiring.treated_weight)
    control, treated = wiring.control_weight[edges], wiring.treated_weight[edges]
    truth = pd.DataFrame(
        {
            "regulator": genes[wiring.parents[edges]].tolist(),
            "target": genes[edges[0]].tolist(),
            "sign": np.sign(np.where(control == 0, treated, control)).astype(int),
            "context": np.select([control == 0, control != treated], ["treated", "reversed"], "all").tolist(),
        }
    )
    return truth.sort_values(["regulator", "target"], ignore_index=True)
