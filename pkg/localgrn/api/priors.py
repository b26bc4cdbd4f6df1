"""From a user's prior and list of regulators to what a run of `infer` needs."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.dataset import Dataset
from localgrn.core.errors import InputError, counted, some
from localgrn.core.settings import ReadingOptions, RunOptions
from localgrn.io.expression.reading import read_matrix
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gene_lists import listed_ids
from localgrn.io.regulons import read_regulons
from localgrn.methods.prior.method import WithPrior
from localgrn.methods.prior.table import Prior
from localgrn.methods.prior.timed import WithPriorInTime


class PriorRun:
    """Reads the matrix first, since the prior's genes must be found in it before its sources are known."""

    def __init__(self, prior: Any, x: Any, options: RunOptions, reading: ReadingOptions) -> None:
        self.matrix = matrix = read_matrix(x, reading, options.regulators, options.samples)
        edges = read_regulons(prior, matrix.genes, matrix.symbols, about="In the prior: ")
        matrix.notes += edges.attrs["notes"]
        edges = edges.assign(source=edges["source_gene"])
        if edges.empty:
            raise InputError("`prior=` has no edges. Give a regulator and a target on each row.")
        if options.regulators is None:
            wanted = set(edges["source"])
            matrix.notes.append("The regulators are the prior's. `regulators=` may add others.")
        else:
            wanted = listed_ids(
                options.regulators, GeneFinder(matrix.genes, matrix.symbols), "regulators", matrix.notes
            )
            edges = self._of_regulators(edges, wanted)
            if absent := sorted(wanted.difference(matrix.genes, edges["source"])):
                matrix.notes.append(
                    f"{len(absent):,} of the {len(wanted):,} regulators are in neither the matrix nor the prior: "
                    f"{some(absent)}."
                )
        self._edges, self._measured = edges, wanted.intersection(matrix.genes)
        self.options = replace(options, regulators=sorted(self._measured) or None)
        self.reading = ReadingOptions(genes_in="rows")
        table = edges.sort_values(["source", "target"]).to_csv(index=False)
        self.checksum = hashlib.sha256(table.encode()).hexdigest()

    def _of_regulators(self, edges: pd.DataFrame, wanted: set[str]) -> pd.DataFrame:
        edges = edges.assign(source=GeneFinder(sorted(wanted)).ids(edges["source"]))
        kept = edges["source"].isin(wanted)
        if not kept.any():
            raise InputError(
                f"None of the prior's regulators ({some(edges['source'].unique(), 3)}) is in the list "
                f"({some(sorted(wanted), 3)}). Use the same kind of id in both, or leave out `regulators=`."
            )
        if others := edges.loc[~kept, "source"].unique().tolist():
            self.matrix.notes.append(
                f"Left out {counted(len(others), 'regulator')} of the prior that the list lacks: {some(others)}."
            )
        return edges[kept]

    def method_for(self, data: Dataset, options: Any, seed: int) -> tuple[Dataset, WithPrior]:
        prior = Prior.of(self._edges, data)
        data = prior.as_sources(data, np.flatnonzero(np.isin(data.genes, list(self._measured))))
        return data, (WithPrior if data.courses is None else WithPriorInTime)(data, options, seed, prior)
