"""From a matrix and regulons to each regulator's activity in each sample."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from localgrn.analysis.traits import covariates_of, twin_sets
from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.errors import Caution, InputError, counted, some
from localgrn.core.groups import find_title
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.core.table import spans
from localgrn.io.expression.matrix import Matrix
from localgrn.methods.activity import Scorer, fit_scorer, fitted_samples
from localgrn.prepare.cells.dataset import population_of
from localgrn.prepare.cells.donors import donor_column
from localgrn.prepare.cells.forms import Stored, as_cells
from localgrn.prepare.design import Adjustment, adjusted_columns, group_replicates
from localgrn.prepare.inputs import Given
from localgrn.prepare.preparation import prepare
from localgrn.prepare.screening import note_on

_MANY_GENES = 100
_VALUES_AT_ONCE = 500_000
_FEW_MATCHED = 0.05
_MOST_REGULATORS = 10_000
"""The regression holds a table of all their pairs."""


@dataclass(frozen=True)
class Regulons:
    """The regulators with enough measured targets, as `fit_scorer` takes them."""

    names: list[str]
    weights: Any
    unknown: Any
    own_rows: Ints
    notes: list[str]
    genes: list[str]

    def table(self, weights: Any) -> pd.DataFrame:
        """A row for each edge, with these signed weights."""
        edges = weights.tocoo()
        sources, targets = np.array(self.names, object)[edges.row], np.array(self.genes, object)[edges.col]
        return pd.DataFrame({"source": sources, "target": targets, "weight": edges.data})

    def fit(self, values: Array) -> Scorer:
        return fit_scorer(values, self.weights, self.unknown, self.own_rows)


@dataclass(frozen=True)
class Activities:
    values: Floats
    """Regulators x samples, in the input's order."""
    samples: list[str]
    sheet: pd.DataFrame | None
    regulons: Regulons
    scorer: Scorer
    fitted: Array
    """The prepared genes in the samples that the weights were learnt from."""
    fitted_places: Ints
    """For each of those, the column of `values` that it belongs to."""
    notes: list[str]
    symbols: dict[str, str]
    twins: Ints | None = None
    of_cells: bool = False
    donors: str | None = None

    def frame(self) -> pd.DataFrame:
        index, columns = (
            pd.Index(self.samples, name="sample"),
            pd.Index(self.regulons.names, name="regulator"),
        )
        frame = pd.DataFrame(self.values.T, index, columns, copy=False)
        frame.attrs["notes"] = self.notes
        return frame


def activities_of(given: Given, edges: pd.DataFrame, options: RunOptions, min_targets: int) -> Activities:
    """`edges` is as `read_regulons` gives it."""
    _check_ids(edges, matrix := given.matrix)
    if stored := as_cells(given.matrix.values, given.chosen, options.transform):
        return _of_cells(given, stored, edges, options, min_targets)
    data = prepare(given, options, ReadingOptions())
    regulons = regulons_among(edges, data.genes, min_targets)
    chosen, order = fitted_samples(len(data.samples)), np.argsort(data.positions)
    scorer = regulons.fit(fitted := data.values[:, chosen])
    twins = twin_sets(data)
    return Activities(
        scorer.scores(data.values)[:, order],
        [data.samples[place] for place in order],
        None if data.sheet is None else data.sheet.iloc[order],
        regulons,
        scorer,
        fitted,
        data.positions[chosen],
        # Nothing is shuffled here.
        [note for note in data.notes if "shuffles keep twins" not in note] + regulons.notes,
        matrix.symbols,
        None if twins is None else twins[order],
    )


def _check_ids(edges: pd.DataFrame, matrix: Matrix) -> None:
    if edges.empty:
        raise InputError(
            "`regulons=` has no edges. Give regulators with their targets, or loosen the network's cut."
        )
    targets = edges["target"].unique()
    if set(targets).isdisjoint(matrix.genes):
        other = next(
            (title for title, ids in matrix.aliases.items() if not set(targets).isdisjoint(ids)), None
        )
        cure = (
            "Use the same kind of id, and check `genes_in=`."
            if other is None
            else f"Give `id_column={other!r}`."
        )
        raise InputError(
            f"None of the regulons' targets ({some(targets, 3)}) is a gene of {matrix.name} "
            f"({some(matrix.genes, 3)}). {cure}"
        )


def regulons_among(edges: pd.DataFrame, genes: list[str], min_targets: int) -> Regulons:
    """A repeated edge has its greatest weight, and the sign that most of its rows have."""
    index = pd.Index(genes)
    sources, names = pd.factorize(edges["source"])
    sizes = edges["score"].abs() if "score" in edges else pd.Series(1.0, edges.index)
    if np.isinf(sizes).any():
        first = edges[np.isinf(sizes)].iloc[0]
        raise InputError(
            f"The weight of {first['source']} on {first['target']} is infinite. Give finite weights."
        )
    table = pd.DataFrame(
        {
            "source": sources,
            "target": index.get_indexer(pd.Index(edges["target"])),
            "size": sizes.fillna(sizes.median()).fillna(1).to_numpy(),
            "sign": edges["sign"].to_numpy() if "sign" in edges else 0,
        }
    )
    usable = table[(table["target"] >= 0) & (table["size"] > 0)]
    table = usable.groupby(["source", "target"], as_index=False).agg({"size": "max", "sign": "sum"})
    counts = np.bincount(table["source"], minlength=len(names))
    if counts.max() < min_targets:
        raise InputError(
            f"No regulator has {min_targets} targets that vary in these data: the most is {counts.max()}. "
            "Lower `min_targets=`, or give larger regulons."
        )
    if (count := np.count_nonzero(counts >= min_targets)) > _MOST_REGULATORS:
        raise InputError(
            f"{count:,} regulators are past the limit of {_MOST_REGULATORS:,}. Raise `min_targets=`, or keep only "
            "the transcription factors, as `regulators=` does for a network."
        )
    kept, ends = np.flatnonzero(counts >= min_targets), (table["source"], table["target"])
    relative = table["size"] / table.groupby("source")["size"].transform("max")
    weights, unknown = (
        sparse.csr_array((cells, ends), shape=(len(names), len(genes)))[kept]
        for cells in (np.where(table["sign"] < 0, -relative, relative), table["sign"] == 0)
    )
    notes = [
        *edges.attrs.get("notes", []),
        f"Scored {len(kept):,} of {counted(len(names), 'regulator')}, those with at least "
        f"{counted(min_targets, 'usable target')}, from {weights.nnz:,} of {counted(len(edges), 'edge')}.",
    ]
    if unsigned := int(unknown.sum()):
        notes.append(f"The data gave a sign to the {counted(unsigned, 'edge')} that had none.")
    if weights.nnz < _FEW_MATCHED * len(edges):
        notes.append(
            Caution("Few of the regulons' targets are among the genes. Check that the ids are of one kind.")
        )
    own_rows = index.get_indexer(pd.Index(edges.drop_duplicates("source")["source_gene"]))
    return Regulons(names[kept].tolist(), weights, unknown, own_rows[kept], notes, genes)


def _of_cells(
    given: Given, stored: Stored, edges: pd.DataFrame, options: RunOptions, min_targets: int
) -> Activities:
    """Counts become Pearson residuals, since a sum over many genes needs no taming of each.

    The score is linear, so adjusting and averaging can wait until each cell is a few hundred numbers.
    """
    found = population_of(given, stored, replace(options, adjust=None, donors="none"))
    cells, matrix, notes = found.cells, given.matrix, given.notes + note_on(found.left_out)
    as_counts = stored.are_counts and not stored.is_deep and len(found.genes) >= _MANY_GENES
    done = "replaced by Pearson residuals" if as_counts else "taken as logs"
    notes.append(f"The values look like {stored.form}: they are {done}.")
    order = np.argsort(cells.columns)
    chosen = cells.take(fitted_samples(len(cells)))
    cells = cells.take(order)
    places: Ints = np.searchsorted(cells.columns, chosen.columns)
    sheet = None if given.sheet is None else given.sheet.iloc[cells.columns]
    adjusted, donors = adjusted_columns(sheet, options.adjust), donor_column(sheet, options.donors)
    covariates: Floats = np.empty((len(cells), 0))
    batches: Ints = np.zeros(len(cells), np.int64)
    if adjusted and sheet is not None:
        adjustment = Adjustment(sheet, adjusted)
        covariates, batches = covariates_of(sheet, adjusted), adjustment.batches.codes
        notes.append(adjustment.note)
    regulons, roots = (
        regulons_among(edges, found.genes, min_targets),
        np.sqrt(cells.sizes) if as_counts else np.ones(len(cells)),
    )

    def over_root_depth(columns: Any) -> Array:
        block = cells.counts(columns) if as_counts else cells.levels(columns)
        return np.asarray(np.divide(block.T, roots[columns].astype(np.float32), order="C"))

    fitted = _residuals(over_root_depth(places), roots[places], covariates[places])
    scorer = regulons.fit(fitted)
    values = np.empty((len(regulons.names), len(cells)), np.float32)
    for columns in spans(0, len(cells), max(_VALUES_AT_ONCE // len(found.genes), 64)):
        values[:, columns] = scorer(over_root_depth(columns))
    values, ids = _residuals(values, roots, covariates), [matrix.samples[column] for column in cells.columns]
    if options.replicates is not None:
        title = find_title(sheet, options.replicates, "replicates")
        assert sheet is not None
        pooled = group_replicates(sheet, title, batches)
        values, sheet, places = pooled.groups.means(values), pooled.sheet, pooled.groups.codes[places]
        ids = list(sheet.index)
        notes.append(pooled.note)
    values -= values.mean(axis=1, keepdims=True)
    notes += regulons.notes
    of_cells = options.replicates is None
    return Activities(
        values,
        ids,
        sheet,
        regulons,
        scorer,
        fitted,
        places,
        notes,
        matrix.symbols,
        None,
        of_cells,
        donors if of_cells else None,
    )


def _residuals(values: Array, roots: Floats, covariates: Floats) -> Array:
    """Works in place. A covariate multiplies a gene's rate, so its effect grows with the root of depth too."""
    basis = linalg.orth(np.c_[roots, covariates * roots[:, None]], 1e-8).astype(np.float32)
    # One call, with no copy of the values.
    return np.asarray(linalg.blas.sgemm(-1, basis, (values @ basis).T, 1, values.T, overwrite_c=True).T)
