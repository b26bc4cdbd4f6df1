"""The network that every method returns."""

import json
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from localgrn.context.vocabulary import GLOBAL
from localgrn.engine.machine import usable_cores
from localgrn.engine.threads import Threads, threads
from localgrn.errors import InputError, some
from localgrn.expression.dataset import Dataset
from localgrn.files import PathLike, whole_file
from localgrn.methods.registry import title_of
from localgrn.network import storage
from localgrn.network.folder import write_folder
from localgrn.network.result import Cut, Result
from localgrn.network.selection import as_frame, select_pairs, with_contexts, without_context
from localgrn.network.summary import counted, summarise, unresolved
from localgrn.overwrite import refuse_to_replace_file
from localgrn.parameters import checked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from localgrn.report.explanation import Explanation
    from localgrn.report.tree_figure import DrawableTree

EDGES_DISPLAYED = 10
MOST_GENES_DRAWN = 1000


class Network:
    """Edges between genes, with the data and scores behind them."""

    def __init__(self, result: Result, cut: Cut, pool: Threads | None = None) -> None:
        self.criteria = cut
        self.selection = select_pairs(result, cut)
        if len(rows := without_context(result, cut, self.selection)):
            if pool is None:
                with threads(usable_cores()) as pool:
                    result = with_contexts(result, rows, pool)
            else:
                result = with_contexts(result, rows, pool)
        self.result = result

    @property
    def method(self) -> str:
        return self.result.method

    @property
    def directed(self) -> bool:
        return self.result.directed

    @property
    def data(self) -> Dataset:
        """The matrix as the method saw it: transformed, and without the dropped genes."""
        return self.result.data

    @property
    def genes(self) -> list[str]:
        return self.data.genes

    @property
    def regulators(self) -> list[str] | None:
        return None if self.data.regulators is None else [self.genes[row] for row in self.data.regulators]

    @cached_property
    def edges(self) -> pd.DataFrame:
        """One edge a row, strongest first. An undirected edge appears once."""
        rows, q_values, passed, _ = self.selection
        listed = slice(None) if self.criteria.keep_all else passed
        return as_frame(self.result, rows[listed], q_values[listed])

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Each gene's strongest pairs, whether or not they passed the cut."""
        return as_frame(self.result, self.selection.rows, self.selection.q_values)

    @cached_property
    def summary(self) -> str:
        """What was read, dropped and found."""
        return "\n".join(summarise(self.result, self.criteria, self.selection))

    @property
    def info(self) -> dict[str, Any]:
        """The content of run.json."""
        return storage.run_record(self.result, self.criteria, len(self.edges), self.summary.split("\n"))

    def __repr__(self) -> str:
        return f"<{title_of(self.method)} network>\n{self.summary}"

    def _repr_html_(self) -> str:
        from localgrn.report.displays import as_html

        more = f"The strongest {EDGES_DISPLAYED} edges:" if len(self.edges) > EDGES_DISPLAYED else ""
        return as_html(self.summary, more, self.edges.head(EDGES_DISPLAYED))

    def cut(
        self,
        fdr: float | None = None,
        *,
        per_gene: int | None = None,
        min_score: float | None = None,
        truth: Any = None,
        precision: float | None = None,
        recall: float | None = None,
    ) -> "Network":
        """Give a network with another cut, from the stored scores.

        Args:
            fdr: A false discovery rate, looser or tighter than this network's.
            per_gene: A limit on each gene's partners, at most that of the run.
            min_score: Keep the edges that score at least this, whatever their q-value.
            truth: Known edges, as a frame or a path, for `precision` or `recall`.
            precision: Keep as many edges as possible at this precision on `truth`.
            recall: Keep as few edges as possible at this recall on `truth`.
        """
        given = {"fdr": fdr, "min_score": min_score, "precision": precision, "recall": recall}
        given = {name: checked(name, value) for name, value in given.items() if value is not None}
        if len(given) > 1:
            raise InputError(f"Cut by one thing at a time, not by {' and '.join(given)}.")
        if (truth is None) == ("precision" in given or "recall" in given):
            raise InputError(
                "Known edges (truth) go together with a precision or a recall to reach. Give both."
            )
        if fdr is not None and self.result.test == "fixed":
            raise InputError(
                f"This network has no false discovery rate. {self.result.rule} Cut by min_score instead."
            )
        cut = replace(self.criteria, keep_all=False)
        if per_gene is not None:
            cut, kept = replace(cut, per_gene=checked("per_gene", per_gene)), self.result.kept_per_gene
            if kept is not None and kept < min(cut.per_gene or np.inf, len(self.genes) - 1):
                raise InputError(
                    f"The run kept {kept} partners for each gene. Run it again with --per-gene {per_gene}."
                )
        if truth is not None:
            given["min_score"] = self._threshold(cut, truth, precision, recall)
        if given:
            cut = replace(cut, fdr=given.get("fdr") or cut.fdr, min_score=given.get("min_score"))
        network = Network(self.result, cut)
        if message := unresolved(cut, network.selection):
            raise InputError(f"{message} Cut at that rate, or run the method again with --fdr {cut.fdr:g}.")
        return network

    def _threshold(self, cut: Cut, truth: Any, precision: float | None, recall: float | None) -> float:
        from localgrn.benchmark.metrics import threshold_for

        pairs = as_frame(self.result, *select_pairs(self.result, cut)[:2])
        return threshold_for(
            pairs,
            truth,
            directed=self.directed,
            genes=self.genes,
            regulators=self.regulators,
            precision=precision,
            recall=recall,
        )

    def row_of(self, gene: str) -> int:
        """A gene's row in `data.values`."""
        gene = str(gene)
        if gene in self.genes:
            return self.genes.index(gene)
        if gene in self.data.dropped:
            raise InputError(f"The gene {gene} was dropped from this network: {self.data.dropped[gene]}.")
        alike = [known for known in self.genes if known.casefold() == gene.casefold()]
        hint = f"Did you mean {alike[0]}?" if alike else f"Its genes are named like {some(self.genes, 3)}."
        raise InputError(f"This network has no gene {gene}. {hint}")

    def tree(self, gene: str) -> "DrawableTree":
        """Fit a gene's model tree again. It prints as rules, and can predict and plot."""
        from localgrn.methods.regnet.rules import fit_model_tree
        from localgrn.report.tree_figure import DrawableTree

        tree = fit_model_tree(self.data, self.row_of(gene), bool(self.result.parameters.get("paper")))
        return DrawableTree(**vars(tree))

    def _sheet(self, samples: Any) -> pd.DataFrame | None:
        from localgrn.context.annotations import sheet_for

        return sheet_for(self.data, samples, self.result.parameters.get("replicates"))

    def explain(self, first: str, second: str, samples: Any = None, *, fdr: float = 0.05) -> "Explanation":
        """Say in which samples two genes are related, whether or not they have an edge.

        Args:
            samples: A sample sheet, as a frame or a path. By default, the one that the run was given.
            fdr: List the conditions up to this q-value.
        """
        from localgrn.report.explanation import Explanation

        rows = self.row_of(first), self.row_of(second)
        return Explanation(self.result, self.selection, *rows, self._sheet(samples), checked("fdr", fdr))

    def conditions(self, samples: Any = None, *, fdr: float = 0.05) -> pd.DataFrame:
        """List the local and reversing edges that are specific to each value in the sample sheet.

        Args:
            samples: A sample sheet, as a frame or a path. By default, the one that the run was given.
            fdr: The false discovery rate over all edges and values.
        """
        from localgrn.context.annotations import columns_of
        from localgrn.context.conditions import conditions_of_edges

        if (sheet := self._sheet(samples)) is None:
            raise InputError("This network has no sample sheet. Give one with --samples (samples=).")
        pairs, rows = self.result.pairs, self.selection.rows[self.selection.passed]
        if "pattern" in pairs:
            rows = rows[pairs["pattern"][rows] > GLOBAL]
        ends = pairs["source"][rows], pairs["target"][rows]
        with threads(usable_cores()) as pool:
            return conditions_of_edges(
                self.data, self.result.splits, *ends, columns_of(sheet), checked("fdr", fdr), pool
            )

    def plot(self, most_genes: int = 200, most_edges: int = 600) -> "Figure":
        """Draw the strongest edges, coloured by pattern, and their genes, coloured by module."""
        from localgrn.report.layout import lay_out
        from localgrn.report.network_figure import network_figure

        if self.edges.empty:
            raise InputError("The network has no edges to draw. Loosen its cut.")
        if not (2 <= most_genes <= MOST_GENES_DRAWN and most_edges >= 1):
            raise InputError(
                f"Draw from 2 to {MOST_GENES_DRAWN:,} genes and at least 1 edge, or export the network."
            )
        drawing = lay_out(self.edges, most_genes, most_edges)
        part = f"the strongest {len(drawing.edges):,} of " * (len(drawing.edges) < len(self.edges))
        title = f"{title_of(self.method)}: {part}{counted(len(self.edges), 'edge')}"
        return network_figure(drawing, self.directed, title)

    def report(self, path: PathLike, samples: Any = None, force: bool = False) -> None:
        """Write the page that `save` writes as report.html, optionally with another sample sheet."""
        refuse_to_replace_file(path, force)
        page = self._page(samples)
        with whole_file(path) as scratch:
            scratch.write_bytes(page)

    def _page(self, samples: Any = None) -> bytes:
        from localgrn.report.page import render_page

        return render_page(self.result, self.criteria, self.selection, self.summary, self._sheet(samples))

    def score_matrix(self) -> pd.DataFrame:
        """The kept scores, with sources in rows and NaN elsewhere. A run with `keep_all` fills it."""
        from localgrn.network.exports import score_matrix

        return score_matrix(
            self.candidates, directed=self.directed, genes=self.genes, regulators=self.regulators
        )

    def to_networkx(self) -> Any:
        from localgrn.network.exports import to_networkx

        return to_networkx(self.edges, directed=self.directed, genes=self.genes, regulators=self.regulators)

    def export(self, path: PathLike, format: str | None = None, force: bool = False) -> None:
        """Write the edges for another program, by default in the format that the file's ending names."""
        from localgrn.network.exports import write_export

        refuse_to_replace_file(path, force)
        edges = self.candidates if format == "matrix" else self.edges
        about = {"method": self.method, "summary": self.summary}
        write_export(
            edges,
            path,
            format,
            directed=self.directed,
            genes=self.genes,
            regulators=self.regulators,
            about=about,
        )

    def save(self, folder: PathLike, force: bool = False) -> None:
        """Write edges.tsv, run.json, network.npz and report.html. Only `force` replaces a finished result."""
        from localgrn.network.exports import write_table

        record = json.dumps(self.info, indent=2, ensure_ascii=False) + "\n"
        writers = {
            "network.npz": lambda path: storage.write_network(path, self.result, self.criteria),
            "edges.tsv": lambda path: write_table(self.edges, path),
            "report.html": lambda path: path.write_bytes(self._page()),
            "run.json": lambda path: path.write_text(record, encoding="utf-8"),
        }
        write_folder(folder, writers, force)


def load(path: PathLike) -> Network:
    """Open a saved result: its folder, or its network.npz."""
    return Network(*storage.read_network(path))
