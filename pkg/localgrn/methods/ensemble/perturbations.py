"""Samples in which a named gene was knocked out or down. What moves there lies downstream of it."""

import math
import re
from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, some
from localgrn.core.groups import find_title
from localgrn.io.gene_ids import GeneFinder
from localgrn.kernels.standard import standardise

_TELLING_TITLE = re.compile(
    r"knock|perturb|delet|crispr|silenc|overexpr|(?<![a-z])(ko|kd|sirna|shrna|rnai)(?![a-z])", re.I
)
_SEPARATORS = re.compile(r"[,;+|\s]+")
_FREEDOMS = np.linspace(1.5, 8, 27)
"""Those of Student's t that the noise may have. Real responses hide in the tails, so it is never taken as normal."""
_SURVEYED_VALUES = 200_000
_CLEAR_SHIFT = 1.5


def _samples_by_gene(column: "pd.Series[str]", finder: GeneFinder) -> tuple[dict[int, list[int]], float]:
    """The samples that name each gene, and the share of the column's distinct values that name one."""
    texts = {
        sample: f"{value:.15g}" if isinstance(value, float) else str(value)
        for sample, value in enumerate(column)
        if not pd.isna(value)
    }
    names = sorted({name for text in texts.values() for name in (text, *_SEPARATORS.split(text))})
    rows = {name: int(row) for name, row in zip(names, finder.rows(names), strict=True) if row >= 0}
    samples, naming = defaultdict(list), set()
    for sample, text in texts.items():
        for name in [text] if text in rows else _SEPARATORS.split(text):
            if name in rows:
                samples[rows[name]].append(sample)
                naming.add(text)
    return samples, len(naming) / max(len(set(texts.values())), 1)


def find_perturbations(data: Dataset, title: str | None) -> Perturbations | None:
    """Without a title, take a column that names genes, if its own title or those genes' values bear that out."""
    finder = GeneFinder(data.genes, data.symbols)
    if title is not None:
        if title.lower() == "none":
            return None
        title = find_title(data.sheet, title, "perturbed")
        assert data.sheet is not None
        samples, _ = _samples_by_gene(data.sheet[title], finder)
        if not samples:
            raise InputError(
                f"The sheet's column {title} names no gene of the matrix. It holds "
                f"{some(data.sheet[title].dropna().unique(), 3)}, and the genes are named like {some(data.genes, 3)}."
            )
        return Perturbations(data, title, samples)
    found = []
    for name, column in [] if data.sheet is None else data.sheet.items():
        samples, share = _samples_by_gene(column, finder)
        # Flags, doses and group numbers match Entrez ids by accident.
        values = pd.to_numeric(column.dropna(), errors="coerce")
        is_flag, is_numeric = values.isin([0, 1]).all(), values.notna().any()
        has_title = bool(_TELLING_TITLE.search(str(name)))
        if is_flag or not samples or not (has_title or share >= 0.5):
            continue
        candidate = Perturbations(data, str(name), samples)
        if (has_title and not is_numeric) or candidate.own_shift(data.values) > _CLEAR_SHIFT:
            found.append(candidate)
    return max(found, key=lambda candidate: len(candidate.genes), default=None)


class Perturbations:
    def __init__(self, data: Dataset, title: str, samples: dict[int, list[int]]) -> None:
        self.title, self.genes = title, np.array(sorted(samples))
        self._samples = np.concatenate([samples[gene] for gene in self.genes])
        self._starts = np.cumsum([0] + [len(samples[gene]) for gene in self.genes])
        self._columns = np.full(len(data.genes), -1)
        self._columns[self.genes] = np.arange(len(self.genes))
        self.controls = np.setdiff1d(np.arange(data.values.shape[1]), self._samples)
        self._values = data.views.target

    @property
    def note(self) -> str:
        return f"Used the {len(self.genes):,} perturbed genes that the sheet's column {self.title} names."

    def own_samples(self) -> Bools:
        """Genes x samples: where the gene itself was perturbed."""
        own = np.zeros(self._values.shape, bool)
        own[self.genes.repeat(np.diff(self._starts)), self._samples] = True
        return own

    def among(self, samples: Ints, data: Dataset) -> Perturbations | None:
        """For `data` that have only these samples. None if no gene was perturbed there."""
        own = self.own_samples()[:, samples]
        named = {
            gene: np.flatnonzero(own[gene]).tolist() for gene in np.flatnonzero(own.any(axis=1)).tolist()
        }
        return Perturbations(data, self.title, named) if named else None

    @cached_property
    def noise_freedom(self) -> float:
        """The degrees of freedom of the t whose shoulders are as wide as the data's. Responses lie further out."""
        from scipy.special import stdtrit

        genes = np.arange(0, len(self._values), math.ceil(self._values.size / _SURVEYED_VALUES))
        some = self.z_scores(genes)
        some = some[~np.isnan(some).all(axis=1)]  # A row may be flat, as is the activity of an empty regulon.
        if not len(some):
            return float(_FREEDOMS[0])
        low, middle, high = np.nanquantile(some, [0.25, 0.5, 0.75], axis=1, keepdims=True)
        scaled = ((some - middle) / np.where(high > low, high - low, np.nan)).ravel()
        if np.isnan(scaled).all():
            return float(_FREEDOMS[0])
        shoulder = np.ptp(np.nanquantile(scaled, [0.05, 0.95]))
        expected = stdtrit(_FREEDOMS, 0.95) / stdtrit(_FREEDOMS, 0.75)
        return float(np.interp(-shoulder, -expected, _FREEDOMS))

    @cached_property
    def clear_response(self) -> float:
        """The z-score that noise passes once in a thousand."""
        noise = np.random.default_rng(0).standard_t(self.noise_freedom, (1000, self._values.shape[1]))
        return float(np.quantile(np.abs(standardise(noise)), 0.999))

    def own_shift(self, values: Floats) -> float:
        """How many deviations the named genes typically stand from their own mean in their samples."""
        rows = values[self.genes]
        own = rows[np.repeat(np.arange(len(rows)), np.diff(self._starts)), self._samples]
        shifts = (own - np.repeat(np.nanmean(rows, axis=1), np.diff(self._starts))) / np.repeat(
            np.nanstd(rows, axis=1), np.diff(self._starts)
        )
        return float(np.median(np.abs(np.nan_to_num(shifts))))

    def z_scores(self, genes: Ints) -> Floats:
        """These genes' values, standardised without the samples that perturbed the gene itself."""
        values = self._values[genes]
        for row, column in enumerate(self._columns[genes]):
            if column >= 0:
                values[row, self._samples[self._starts[column] : self._starts[column + 1]]] = np.nan
        observed = np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True), 1)
        values -= np.nansum(values, axis=1, keepdims=True) / observed
        spread = np.sqrt(np.nansum(values**2, axis=1, keepdims=True) / observed)
        return values / np.where(spread > 0, spread, np.nan)

    def responses(self, z: Floats, sources: Ints) -> Floats:
        """Targets x sources: the z-score of each target's mean in each source's samples. NaN without any."""
        picked = z[:, self._samples]
        sums = np.add.reduceat(np.nan_to_num(picked), self._starts[:-1], axis=1)
        counts = np.add.reduceat(~np.isnan(picked), self._starts[:-1], axis=1, dtype=np.int64)
        responses = sums / np.sqrt(np.where(counts > 0, counts, np.nan))
        return np.where(self._columns[sources] >= 0, responses[:, self._columns[sources]], np.nan)

    def null_responses(self, z: Floats, sources: Ints, orders: Ints) -> Floats:
        """What noise alone would give. Shuffling all samples cannot tell: it only moves the real responses about.

        So the noise is Student's t, or the unperturbed samples' own where that is larger.
        """
        drawn, resampled = np.zeros((2, *z.shape))
        for row, order in enumerate(orders):
            rng = np.random.default_rng(order)
            drawn[row] = rng.standard_t(self.noise_freedom, z.shape[1])
            if len(self.controls):
                resampled[row] = z[row, rng.choice(self.controls, z.shape[1])]
        noises = (np.abs(self.responses(each, sources)) for each in (standardise(drawn), resampled))
        return np.asarray(np.fmax(*noises))
