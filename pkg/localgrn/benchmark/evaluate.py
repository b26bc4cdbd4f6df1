"""How well networks recover known edges."""

import os
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import pandas as pd

from localgrn.benchmark.metrics import (
    Reference,
    Restrict,
    area_under_roc,
    average_precision,
    compare_with_background,
    genes_of,
)
from localgrn.errors import InputError, some
from localgrn.expression.lists import read_edges, read_gene_list
from localgrn.network.network import Network, load

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RankBy = Literal["largest", "absolute", "smallest"]


@dataclass(frozen=True)
class Evaluation:
    """The first three measures judge the ranking of all kept pairs; the next four, the reported edges."""

    name: str
    average_precision: float
    chance: float
    """The share of pairs that are known edges, which a random ranking has as its precision."""
    auroc: float
    precision: float
    recall: float
    accuracy: float
    empty_accuracy: float
    """The accuracy of a network with no edges."""
    directed: bool
    """Whether an edge had to point the right way."""
    n_edges: int
    n_correct: int
    n_known: int
    n_ranked: int
    n_pairs: int
    real_mean: float
    real_sd: float
    background_mean: float
    background_sd: float
    t_statistic: float
    t_p_value: float
    """One-sided, for known edges outscoring the other ranked pairs."""
    curve: pd.DataFrame = field(repr=False, compare=False)
    """`threshold`, `edges`, `known`, `precision` and `recall` at each distinct score."""
    notes: list[str] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}

    def plot(self) -> "Figure":
        return Comparison([self]).plot()

    def __str__(self) -> str:
        return "\n".join(
            [
                f"{self.name}: {self.n_known:,} known edges among {self.n_pairs:,} pairs; "
                f"direction {'counts' if self.directed else 'does not count'}",
                f"  average precision  {self.average_precision:.4f}  (chance {self.chance:.4f})",
                f"  AUROC              {self.auroc:.4f}",
                f"  precision          {self.precision:.4f}  ({self.n_correct:,} of {self.n_edges:,} edges)",
                f"  recall             {self.recall:.4f}",
                f"  accuracy           {self.accuracy:.4f}  (empty network {self.empty_accuracy:.4f})",
                f"  mean score         {self.real_mean:.4g} for known edges, {self.background_mean:.4g} for "
                f"the background (t-test p = {self.t_p_value:.2g})",
                *(f"  {note}" for note in self.notes),
            ]
        )


@dataclass(frozen=True)
class Comparison:
    """Several networks, judged on the same pairs."""

    evaluations: list[Evaluation]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame([evaluation.to_dict() for evaluation in self.evaluations])

    def plot(self) -> "Figure":
        from localgrn.report.accuracy_figures import precision_recall_figure

        return precision_recall_figure(self.table, [evaluation.curve for evaluation in self.evaluations])

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.evaluations))


@dataclass(frozen=True)
class _Prediction:
    ranked: pd.DataFrame
    reported: pd.DataFrame
    symmetric: bool
    genes: Collection[str] | None = None
    regulators: Collection[str] | None = None
    notes: tuple[str, ...] = ()


def evaluate(
    network: Any,
    truth: Any,
    *,
    directed: bool | None = None,
    restrict: Restrict = "none",
    genes: Any = None,
    regulators: Any = None,
    symmetric: bool | None = None,
    rank_by: RankBy = "largest",
) -> Evaluation:
    """Judge a network against known edges.

    Args:
        network: A Network, a saved result, or any edge list (file or frame of source, target and score).
        truth: The known edges, as a file or frame. A row with 0 in its score column is not an edge.
        directed: Whether an edge must point the right way. Default: if the network is directed.
        restrict: Count only the "genes" of `truth`, or only its "regulators" against its genes.
        genes: The genes to count. Default: a result's measured genes; for a list, its own and `truth`'s.
        regulators: The genes that count as sources. Default: a result's regulators, or all genes.
        symmetric: An edge list is undirected, so each row stands for both directions. Default: as
            run.json says for a result's own edges.tsv, and otherwise false.
        rank_by: Which scores of an edge list are strong: "largest", "absolute" or "smallest".
    """
    name = network.method if isinstance(network, Network) else "network"
    return compare(
        {str(network) if isinstance(network, str | os.PathLike) else name: network},
        truth,
        directed=directed,
        restrict=restrict,
        genes=genes,
        regulators=regulators,
        symmetric=symmetric,
        rank_by=rank_by,
    ).evaluations[0]


def compare(
    networks: Mapping[str, Any],
    truth: Any,
    *,
    directed: bool | None = None,
    restrict: Restrict = "none",
    genes: Any = None,
    regulators: Any = None,
    symmetric: bool | None = None,
    rank_by: RankBy = "largest",
) -> Comparison:
    """Judge named networks on the pairs that all could have found. The options are those of `evaluate`.

    By default direction counts only if every network is directed.
    """
    if rank_by not in get_args(RankBy):
        raise InputError(f"rank_by is {rank_by!r}, but must be one of {some(get_args(RankBy))}.")
    if not networks:
        raise InputError("There is no network to evaluate. Give at least one.")
    known = read_edges(truth)
    predictions = {name: _read(network, symmetric, rank_by) for name, network in networks.items()}
    each = predictions.values()
    genes = _shared([p.genes for p in each]) if genes is None else read_gene_list(genes)
    if genes is None:
        listed = set().union(*(genes_of(p.ranked) for p in each))
        genes = listed | genes_of(known)
    reference = Reference(
        known,
        directed=not any(p.symmetric for p in each) if directed is None else directed,
        genes=genes,
        regulators=_shared([p.regulators for p in each])
        if regulators is None
        else read_gene_list(regulators),
        restrict=restrict,
    )
    for name, prediction in predictions.items():
        if prediction.genes is None and len(prediction.ranked):
            _check_ids(name, genes_of(prediction.ranked), genes_of(known))
    return Comparison([_judge(name, prediction, reference) for name, prediction in predictions.items()])


def _shared(groups: list[Collection[str] | None]) -> set[str] | None:
    stated = [set(group) for group in groups if group is not None]
    return set.intersection(*stated) if stated else None


def _check_ids(name: str, listed: set[str], known: set[str]) -> None:
    if listed.isdisjoint(known):
        raise InputError(
            f"{name} shares no gene with the known edges: it has {some(sorted(listed), 3)}, and they have "
            f"{some(sorted(known), 3)}. Use the same kind of id in both."
        )


def _read(source: Any, symmetric: bool | None, rank_by: RankBy) -> _Prediction:
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path is not None and _is_result(path):
        source = load(path)
    if isinstance(source, Network):
        return _Prediction(
            source.candidates, source.edges, not source.directed, source.genes, source.regulators
        )
    if symmetric is None and path and path.name == "edges.tsv" and _is_result(path.with_name("network.npz")):
        symmetric = not load(path.parent).directed
    edges = read_edges(source)
    notes: tuple[str, ...] = ()
    if "score" not in edges:
        notes = ("The list has no scores, so all its edges tie.",)
    elif rank_by != "largest":
        edges = edges.assign(score=edges["score"].abs() if rank_by == "absolute" else -edges["score"])
    elif (edges["score"] < 0).any():
        notes = ("Negative scores rank last. If they mark repression, use --rank-by absolute.",)
    # Tools that write every pair give an absent edge the weight 0.
    absent = edges["score"] == 0 if "score" in edges and rank_by != "smallest" else None
    if absent is not None and (edges["score"] >= 0).all():
        edges = edges[~absent]
    return _Prediction(edges, edges, bool(symmetric), notes=notes)


def _is_result(path: Path) -> bool:
    """Go by content, since Galaxy's files have no telling names."""
    if not path.is_file() or not zipfile.is_zipfile(path):
        return path.is_dir() or (path.suffix == ".npz" and path.is_file())
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


def _judge(name: str, prediction: _Prediction, reference: Reference) -> Evaluation:
    ranking = reference.rank(prediction.ranked, symmetric=prediction.symmetric)
    reported = ranking
    if prediction.reported is not prediction.ranked:
        reported = reference.rank(prediction.reported, symmetric=prediction.symmetric)
    n_pairs, n_known, n_ranked = ranking.n_pairs, ranking.n_known, len(ranking.scores)
    n_edges, n_correct = len(reported.scores), int(reported.is_known.sum())
    notes = list(prediction.notes)
    if reference.n_left_out:
        notes.append(
            f"{reference.n_left_out:,} known edges are left out: a gene was not measured, or the source is "
            "not a regulator."
        )
    if n_ranked < n_pairs:
        cure = " --keep-all keeps all that the method scores." if prediction.genes is not None else ""
        notes.append(
            f"{n_pairs - n_ranked:,} pairs have no score: they tie last and stay out of the t-test.{cure}"
        )
    curve = ranking.curve()
    return Evaluation(
        name=name,
        average_precision=average_precision(curve),
        chance=n_known / n_pairs,
        auroc=area_under_roc(curve),
        precision=n_correct / n_edges if n_edges else float("nan"),
        recall=n_correct / n_known,
        accuracy=1 - (n_edges + n_known - 2 * n_correct) / n_pairs,
        empty_accuracy=1 - n_known / n_pairs,
        directed=reference.directed,
        n_edges=n_edges,
        n_correct=n_correct,
        n_known=n_known,
        n_ranked=n_ranked,
        n_pairs=n_pairs,
        curve=curve,
        notes=notes,
        **compare_with_background(ranking),
    )
