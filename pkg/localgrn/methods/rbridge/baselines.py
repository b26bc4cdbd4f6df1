"""Scores from GeneNet, simone, G1DBN, mclust and GENIE3, computed by R."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Ints
from localgrn.core.dataset import Dataset, Shape
from localgrn.core.errors import InputError, NotInstalledError, some
from localgrn.core.method import MethodOptions
from localgrn.core.pairs import Pairs
from localgrn.methods.base import Cost, External
from localgrn.methods.rbridge.caller import call_r

MOST_PAIRS = 50_000_000
FEWEST_SHARED_SAMPLES = 8
FEWEST_TIME_STEPS = 5
R_SEEDS = 2**31 - 1


class RBaseline(External):
    """Scores all pairs that have a regulator. An undirected pair appears once, with a regulator as its source."""

    package: str
    installer = "install.packages"
    whole_matrix = False
    """It holds a score for all pairs of genes, whichever are regulators."""
    compares_regulators = False
    takes_gaps = False

    def __init__(self, data: Dataset, options: MethodOptions, seed: int) -> None:
        super().__init__(data)
        if self.compares_regulators and len(self.sources) < 2:
            raise InputError(
                f"{self.package} compares regulators, so it needs at least two. List more regulators."
            )
        if not (self.complete or self.takes_gaps):
            gapped = some(data.genes[row] for row in np.flatnonzero(np.isnan(data.values).any(axis=1)))
            raise InputError(
                f"{self.package} cannot use missing values, and these genes have some: {gapped}. "
                "Remove or impute them, or use a native method."
            )
        self._arguments = (
            options.values()
            | self._more_arguments(data)
            | {
                "name": self.package.lower(),
                "values": data.values.ravel(),
                "n_samples": self.n_samples,
                "regulators": self.sources + 1.0,
                "seed": seed % R_SEEDS,
            }
        )

    def _more_arguments(self, data: Dataset) -> dict[str, Any]:
        return {}

    @classmethod
    def cost(cls, shape: Shape, options: Any) -> Cost:
        n_pairs = shape.n_genes * (shape.n_genes if cls.whole_matrix else shape.n_sources)
        if n_pairs > MOST_PAIRS:
            raise InputError(
                f"{cls.package} would hold {n_pairs:,} scores, past the limit of {MOST_PAIRS:,} for an R baseline. "
                f"Select fewer genes{'' if cls.whole_matrix else ' or regulators'}, or use a native method."
            )
        return Cost(pair_seconds=0)

    @classmethod
    def requirements(cls) -> dict[str, str]:
        status = call_r("package_status", {"package": cls.package})
        if "error" in status:
            raise NotInstalledError(
                f"{cls.package.lower()} needs the R package {cls.package} ({status['error'][0]}). "
                f'In R, run: {cls.installer}("{cls.package}")'
            )
        return {cls.package: str(status["version"][0])}

    def run(self) -> Pairs:
        answer = call_r("run_baseline", self._arguments)
        if "error" in answer:
            raise InputError(
                f"{self.package} stopped on these {self.n_genes:,} genes and {self.n_samples:,} samples: "
                f"{str(answer['error'][0]).strip().rstrip('.')}."
            )
        warned = str(answer.pop("warnings")[0]).splitlines()[:5]
        self.notes += [f"{self.package} warned: {line}" for line in warned]
        with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN, on which NumPy would warn.
            pairs = Pairs.from_columns(
                {key: np.asarray(values, float) * 1.0 for key, values in answer.items()}
            )
        scored = np.isfinite(pairs.score)
        if not scored.all():
            self.notes.append(
                f"{self.package} could not score {(~scored).sum():,} pairs, which are left out."
            )
        pairs = pairs.take(scored)
        return replace(
            pairs,
            source=pairs.source.astype(np.int32) - 1,
            target=pairs.target.astype(np.int32) - 1,
            sign=pairs.sign.astype(np.int8),
            passed=np.asarray(pairs.passed) == 1,
        )


class Genenet(RBaseline):
    package, whole_matrix = "GeneNet", True


class Simone(RBaseline):
    package, whole_matrix = "simone", True


class Genie3(RBaseline):
    package, installer, compares_regulators = "GENIE3", "BiocManager::install", True


class Mclust(RBaseline):
    package, takes_gaps = "mclust", True

    def _more_arguments(self, data: Dataset) -> dict[str, Any]:
        return {"fewest_samples": min(FEWEST_SHARED_SAMPLES, self.n_samples)}


class G1dbn(RBaseline):
    package, compares_regulators = "G1DBN", True

    def _more_arguments(self, data: Dataset) -> dict[str, Any]:
        earlier, later = time_steps(data)
        if not _has_times(data) and (data.sheet is None or "time" not in data.sheet):
            self.notes.append(
                "G1DBN is for time series, and there is no sample sheet with a column `time`: "
                "the order of the samples was taken as time."
            )
        return {"earlier": earlier + 1.0, "later": later + 1.0}


def _has_times(data: Dataset) -> bool:
    return data.courses is not None and data.courses.time_title is not None


def time_steps(data: Dataset) -> tuple[Ints, Ints]:
    """Pair each sample with the next one of its series, as columns of the dataset's values."""
    later: Ints
    if (courses := data.courses) is not None and _has_times(data):
        later, repeated = np.flatnonzero(courses.follows), courses.by_point.sizes[courses.points] > 1
        earlier, repeated = courses.firsts[courses.before[later]], repeated & ~courses.steady
    else:
        earlier, later, repeated = _steps_in_sheet(data)
    if repeated.any():
        raise InputError(
            f"Samples of one series share a time: {some(data.samples[i] for i in np.flatnonzero(repeated))}. Tell the "
            "series apart in the sheet's column `series`, or average them with `replicates=`."
        )
    if len(later) < FEWEST_TIME_STEPS:
        raise InputError(
            f"G1DBN needs at least {FEWEST_TIME_STEPS} steps from one time to the next, and the series hold "
            f"{len(later)}. Check the sheet's columns `time` and `series`."
        )
    return earlier, later


def _steps_in_sheet(data: Dataset) -> tuple[Ints, Ints, Bools]:
    """G1DBN needs an order even where the data show none. Also gives the samples that share a time."""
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
    repeated, course = course.duplicated(keep=False).to_numpy(), course.sort_values(["series", "time"])
    order, series = course.index.to_numpy(), course["series"].to_numpy()
    follows = series[1:] == series[:-1]
    return order[:-1][follows], order[1:][follows], repeated
