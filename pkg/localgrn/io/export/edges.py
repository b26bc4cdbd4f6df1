"""Writing an edge table in the formats that other programs read.

Every function takes edges strongest first, with columns that start source, target, score, q_value, sign.
An undirected edge appears once.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.export.formats import FORMATS, SUFFIXES
from localgrn.io.export.graphs import interactions, write_cx2, write_graphml
from localgrn.io.export.text import as_texts, joined, separator_for, slices, write_table, write_texts
from localgrn.io.files import ending_of, whole_stream

MOST_MATRIX_CELLS = 500_000_000


def write_export(
    edges: pd.DataFrame,
    path: PathLike,
    format: str | None = None,
    *,
    directed: bool,
    genes: Sequence[str],
    regulators: Collection[str] | None = None,
    about: Mapping[str, object] | None = None,
) -> None:
    """Write `edges` as `format`, by default the one that the file's ending names.

    `genes` are all the genes that were scored. `about` describes the run in GraphML and CX2.
    """
    if (format := format or SUFFIXES.get(ending_of(path))) is None:
        raise InputError(f"The name {path} gives no format. Set `format=` to one of: {', '.join(FORMATS)}.")
    write_exactly = partial(write_table, path=path, separator=separator_for(path), exact=True)
    if format in ("graphml", "cx2"):
        write = write_graphml if format == "graphml" else write_cx2
        facts = {name: str(value) for name, value in (about or {}).items()}
        write(edges, _nodes(edges, genes, regulators), path, directed, facts)
    elif format == "sif":
        _write_sif(edges, path, directed)
    elif format == "xlsx":
        from localgrn.io.export.workbook import write_workbook

        write_workbook(edges, path)
    elif format == "matrix":
        matrix = score_matrix(edges, directed=directed, genes=genes, regulators=regulators)
        sources = pd.Series(matrix.index, index=matrix.index, name="source")
        write_exactly(pd.concat([sources, matrix], axis=1))
    elif format == "tsv":
        write_exactly(edges)
    elif format == "gmt":
        _write_gmt(arrows_of(edges.assign(score=edges["sign"]), directed, regulators), path, directed)
    else:
        arrows = arrows_of(edges, directed, regulators)
        weights = _positive(arrows["score"].to_numpy(float))
        if format == "dream":
            write_exactly(
                arrows.assign(score=weights / weights.max(initial=0.0)), separator="\t", header=False
            )
        elif format == "beeline":
            table = arrows.assign(score=weights).set_axis(["Gene1", "Gene2", "EdgeWeight"], axis=1)
            write_exactly(table, separator="\t")
        else:
            write_exactly(arrows.assign(score=weights).set_axis(["TF", "target", "importance"], axis=1))


def to_networkx(
    edges: pd.DataFrame,
    *,
    directed: bool,
    genes: Sequence[str] = (),
    regulators: Collection[str] | None = None,
) -> Any:
    """Give a Graph or DiGraph of `genes` and the edges' ends, with the other columns as edge attributes."""
    import networkx as nx

    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(genes)
    attributes = edges.iloc[:, 2:].to_dict("records")
    graph.add_edges_from(zip(edges["source"], edges["target"], attributes, strict=True))
    nx.set_node_attributes(graph, _symbols(edges), "symbol")
    if regulators is not None:
        listed = set(regulators)
        nx.set_node_attributes(graph, {gene: gene in listed for gene in graph}, "regulator")
    return graph


def score_matrix(
    edges: pd.DataFrame, *, directed: bool, genes: Sequence[str], regulators: Collection[str] | None = None
) -> pd.DataFrame:
    """Give the scores with sources in rows and targets in columns. A pair that is not listed is NaN."""
    targets = pd.Index(genes)
    sources = targets if regulators is None else targets[targets.isin(list(regulators))]
    if len(sources) * len(targets) > MOST_MATRIX_CELLS:
        raise InputError(
            f"A score matrix of {len(sources):,} x {len(targets):,} is past the limit of "
            f"{MOST_MATRIX_CELLS:,} cells. Export the edges as tsv, or rerun with `regulators=`."
        )
    arrows = arrows_of(edges, directed, regulators)
    rows, columns = (
        axis.get_indexer(pd.Index(arrows[end])) for axis, end in ((sources, "source"), (targets, "target"))
    )
    listed = (rows >= 0) & (columns >= 0)
    scores = np.full((len(sources), len(targets)), np.nan, order="F")
    scores[rows[listed], columns[listed]] = arrows["score"].to_numpy(float)[listed]
    return pd.DataFrame(scores, index=sources.rename("source"), columns=targets.rename("target"), copy=False)


def _symbols(edges: pd.DataFrame) -> dict[str, str]:
    ends = [end for end in ("source", "target") if f"{end}_name" in edges]
    return {
        gene: symbol for end in ends for gene, symbol in zip(edges[end], edges[f"{end}_name"], strict=True)
    }


def _nodes(edges: pd.DataFrame, genes: Sequence[str], regulators: Collection[str] | None) -> pd.DataFrame:
    """List the genes that have an edge: thousands of lone nodes would swamp a drawing."""
    linked = {*edges["source"].unique(), *edges["target"].unique()}
    names = [gene for gene in genes if gene in linked] + sorted(linked.difference(genes))
    nodes = pd.DataFrame({"name": pd.Series(names, dtype=object)})
    if symbols := _symbols(edges):
        nodes["symbol"] = nodes["name"].map(symbols)
    return nodes if regulators is None else nodes.assign(regulator=nodes["name"].isin(list(regulators)))


def arrows_of(edges: pd.DataFrame, directed: bool, regulators: Collection[str] | None) -> pd.DataFrame:
    """Give an undirected edge once for each end that may be a source, in neighbouring rows."""
    arrows = edges[["source", "target", "score"]]
    if directed:
        return arrows
    ends = arrows[["source", "target"]].to_numpy(object)
    scores = np.repeat(arrows["score"].to_numpy(), 2)
    arrows = pd.DataFrame({"source": ends.ravel(), "target": ends[:, ::-1].ravel(), "score": scores})
    return arrows if regulators is None else arrows[arrows["source"].isin(list(regulators))]


def _positive(scores: Floats) -> Floats:
    """Map scores to finite positive weights in the same order, since readers take 0 for an absent pair."""
    if np.isfinite(scores).all() and (scores > 0).all():
        return scores
    finite = scores[np.isfinite(scores)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    weights = np.nan_to_num(scores, nan=low - 0.5, neginf=low - 0.5, posinf=high + 1) - low + 1
    distinct, ranks = np.unique(np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf), return_inverse=True)
    # Adding a constant can round close scores together.
    kept_apart = len(np.unique(weights)) == len(distinct)
    return np.asarray(weights if kept_apart else ranks + 1, float)


def _refuse_breaks(edges: pd.DataFrame, format: str) -> None:
    for gene in {*edges["source"].unique(), *edges["target"].unique()}:
        if any(mark in gene for mark in "\t\r\n"):
            raise InputError(
                f"{format} cannot hold the tab or line break in {gene!r}. Export as graphml or tsv."
            )


def _write_sif(edges: pd.DataFrame, path: PathLike, directed: bool) -> None:
    _refuse_breaks(edges, "SIF")
    with whole_stream(path) as stream:
        for part in slices(edges):
            kinds = as_texts(pd.Series(interactions(part, directed)))
            write_texts(
                stream, joined(as_texts(part["source"]), "\t", kinds, "\t", as_texts(part["target"]), "\n")
            )


def _write_gmt(arrows: pd.DataFrame, path: PathLike, directed: bool) -> None:
    """The arrows have their signs as their scores."""
    _refuse_breaks(arrows, "GMT")
    roles = {
        1: ("(+)", "activated by"),
        -1: ("(-)", "repressed by"),
        0: ("", "targets of" if directed else "partners of"),
    }
    with whole_stream(path) as stream:
        for (source, sign), targets in arrows.groupby(["source", arrows["score"] * directed], observed=True)[
            "target"
        ]:
            half, role = roles[int(str(sign))]  # The halves are named as pySCENIC names them.
            stream.write(
                ("\t".join([f"{source!s}{half}", f"{role} {source!s}", *targets.tolist()]) + "\n").encode()
            )
