"""Scores from GeneNet, simone, G1DBN, mclust and GENIE3, computed by R."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from localgrn.arrays import Array, Bools, Floats, Ints
from localgrn.errors import InputError, some
from localgrn.expression.dataset import Dataset
from localgrn.rbridge.caller import MissingRError, call_r
from localgrn.rbridge.options import R_PACKAGES, Value, settings_for

MOST_PAIRS = 50_000_000
FEWEST_SHARED_SAMPLES = 8
FEWEST_TIME_STEPS = 5
R_SEEDS = 2**31 - 1


@dataclass(frozen=True)
class RScores:
    """Every scored pair, strongest first. An undirected pair appears once, with a regulator as its source."""

    source: Ints
    target: Ints
    """Rows of the dataset's values."""
    score: Floats
    sign: Ints
    q_value: Floats
    """NaN where the package gives none."""
    passed: Bools
    """By the package's own rule."""
    columns: dict[str, Array]
    directed: bool
    version: str
    rule: str
    settings: dict[str, Value]
    """The options, with their defaults filled in."""
    notes: list[str]
    """Sentences for the summary, R's warnings among them."""


def package_version(name: str) -> str:
    """Give the version of a baseline's R package, or raise MissingRError that says what to install."""
    wanted = R_PACKAGES[name]
    status = call_r("package_status", {"package": wanted.package})
    if "error" in status:
        raise MissingRError(
            f"{name} needs the R package {wanted.package} ({status['error'][0]}). In R, run: {wanted.install}"
        )
    return str(status["version"][0])


def run_r_baseline(name: str, data: Dataset, options: Mapping[str, object], seed: int) -> RScores:
    """Score all pairs that have a regulator with one of `R_PACKAGES`."""
    settings = settings_for(name, options)
    about = R_PACKAGES[name]
    n_genes, n_samples = data.values.shape
    regulators = np.arange(n_genes) if data.regulators is None else data.regulators
    _check(name, data, len(regulators))

    notes = []
    arguments: dict[str, Any] = dict(settings)
    if name == "mclust":
        arguments["fewest_samples"] = min(FEWEST_SHARED_SAMPLES, n_samples)
    if name == "g1dbn":
        earlier, later = time_steps(data)
        arguments |= {"earlier": earlier + 1.0, "later": later + 1.0}
        if data.sheet is None or "time" not in data.sheet:
            notes.append(
                "G1DBN is for time series, and there is no sample sheet with a column `time`: "
                "the order of the samples was taken as time."
            )
    version = package_version(name)
    arguments |= {
        "name": name,
        "values": data.values.ravel(),
        "n_samples": n_samples,
        "regulators": regulators + 1.0,
        "seed": int(seed) % R_SEEDS,
    }
    answer = call_r("run_baseline", arguments)
    if "error" in answer:
        raise InputError(
            f"{about.package} {version} stopped on these {n_genes:,} genes and {n_samples:,} samples: "
            f"{str(answer['error'][0]).strip().rstrip('.')}."
        )
    notes += [f"{about.package} warned: {line}" for line in str(answer.pop("warnings")[0]).splitlines()[:5]]

    # R's NA is a signalling NaN, on which NumPy would warn.
    with np.errstate(invalid="ignore"):
        columns = {key: np.asarray(values, float) * 1.0 for key, values in answer.items()}
    scored = np.isfinite(columns["score"])
    if not scored.all():
        notes.append(f"{about.package} could not score {(~scored).sum():,} pairs, which are left out.")
    order = np.argsort(-columns["score"], kind="stable")
    order = order[scored[order]]
    columns = {key: values[order] for key, values in columns.items()}
    return RScores(
        source=columns.pop("source").astype(np.int64) - 1,
        target=columns.pop("target").astype(np.int64) - 1,
        score=columns.pop("score"),
        sign=columns.pop("sign").astype(np.int8),
        q_value=columns.pop("q_value", np.full(len(order), np.nan)),
        passed=columns.pop("passed") == 1,
        columns=columns,
        directed=about.directed,
        version=version,
        rule=about.rule.format(**settings),
        settings=settings,
        notes=notes,
    )


def _check(name: str, data: Dataset, n_regulators: int) -> None:
    package, n_genes = R_PACKAGES[name].package, len(data.genes)
    whole_matrix = name in ("genenet", "simone")
    n_pairs = n_genes * (n_genes if whole_matrix else n_regulators)
    if n_pairs > MOST_PAIRS:
        cure = "Select fewer genes" if whole_matrix else "Select fewer genes or regulators"
        raise InputError(
            f"{package} would hold {n_pairs:,} scores, past the limit of {MOST_PAIRS:,} for an R baseline. "
            f"{cure}, or use a native method."
        )
    if R_PACKAGES[name].directed and n_regulators < 2:
        raise InputError(f"{package} compares regulators, so it needs at least two. List more regulators.")
    gapped = np.flatnonzero(np.isnan(data.values).any(axis=1))
    if len(gapped) and name != "mclust":
        raise InputError(
            f"{package} cannot use missing values, and these genes have some: "
            f"{some(data.genes[row] for row in gapped)}. Remove or impute them, or use a native method."
        )


def time_steps(data: Dataset) -> tuple[Ints, Ints]:
    """Pair each sample with the next one of its series, as columns of the dataset's values."""
    course = pd.DataFrame({"series": 0, "time": data.positions})
    for column in course.columns.intersection([] if data.sheet is None else data.sheet.columns):
        assert data.sheet is not None
        values = data.sheet[column].reset_index(drop=True)
        course[column] = pd.to_numeric(values, errors="coerce") if column == "time" else values
        if len(bad := np.flatnonzero(course[column].isna())):
            raise InputError(
                f"The sample sheet's column {column} needs a {'number' if column == 'time' else 'value'} for "
                f"every sample. Give one for {some(data.samples[i] for i in bad)}."
            )
    if len(repeated := np.flatnonzero(course.duplicated(keep=False))):
        raise InputError(
            f"Samples of one series share a time: {some(data.samples[i] for i in repeated)}. Tell the series "
            "apart in the sheet's column `series`, or average them with --replicates."
        )
    course = course.sort_values(["series", "time"])
    order, series = course.index.to_numpy(), course["series"].to_numpy()
    follows = series[1:] == series[:-1]
    if follows.sum() < FEWEST_TIME_STEPS:
        raise InputError(
            f"G1DBN needs at least {FEWEST_TIME_STEPS} steps from one time to the next, and the series hold "
            f"{follows.sum()}. Check the sheet's columns `time` and `series`."
        )
    return order[:-1][follows], order[1:][follows]
