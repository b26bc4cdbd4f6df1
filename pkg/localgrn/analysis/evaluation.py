"""How well networks recover known edges."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.metrics import (
    Reference,
    area_under_roc,
    average_precision,
    compare_with_background,
    genes_of,
)
from localgrn.core.errors import InputError, some
from localgrn.core.spelling import spell
from localgrn.io.edge_lists import read_edges
from localgrn.io.files import is_path
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gene_lists import listed_ids

_TELLING_SCORES = 6
"""Fewer distinct scores may be grades of confidence."""


@dataclass(frozen=True)
class Measures:
    name: str
    average_precision: float
    chance: float
    auroc: float
    precision: float
    recall: float
    accuracy: float
    empty_accuracy: float
    directed: bool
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
    curve: pd.DataFrame = field(repr=False, compare=False)
    notes: list[str] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Give the measures without the curve and the notes.

        Returns
        -------
        dict
            Each by its name.

        Examples
        --------
        >>> import localgrn as lg
        >>> edges, truth = [("a", "b", 3), ("a", "c", 2), ("b", "c", 1)], [("a", "b"), ("b", "c")]
        >>> lg.evaluate(edges, truth).to_dict()["n_correct"]
        2
        """
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}


@dataclass(frozen=True)
class Prediction:
    """A network to judge: all its scored pairs, and those that it reports as edges."""

    ranked: pd.DataFrame
    reported: pd.DataFrame
    symmetric: bool
    genes: Collection[str] | None = None
    regulators: Collection[str] | None = None
    notes: tuple[str, ...] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)
    prior: pd.DataFrame | None = None
    unmeasured: Collection[str] = ()


def judge(
    predictions: Mapping[str, Prediction],
    truth: Any,
    directed: bool | None,
    restrict: str,
    genes: Any,
    regulators: Any,
) -> list[Measures]:
    """Judge named networks on the pairs that all could have found."""
    each = list(predictions.values())
    listed = set().union(*(genes_of(p.ranked) if p.genes is None else p.genes for p in each))
    finder = GeneFinder(sorted(listed), {gene: symbol for p in each for gene, symbol in p.symbols.items()})
    genes = _shared([p.genes for p in each]) if genes is None else listed_ids(genes, finder, "genes")
    regulators = (
        _shared([p.regulators for p in each])
        if regulators is None
        else listed_ids(regulators, finder, "regulators")
    )
    known = read_edges(truth, finder, regulators)
    reference = Reference(
        known,
        directed=not any(p.symmetric for p in each) if directed is None else directed,
        genes=listed | genes_of(known) if genes is None else genes,
        regulators=regulators,
        restrict=restrict,
        given=pd.concat(priors) if (priors := [p.prior for p in each if p.prior is not None]) else None,
        unmeasured=set().union(*(p.unmeasured for p in each)),
    )
    for name, prediction in predictions.items():
        if is_path(truth):
            _check_independent(name, prediction.reported, known)
        if prediction.genes is None and len(prediction.ranked):
            _check_ids(name, genes_of(prediction.ranked), genes_of(known))
    return [
        _judge(name, prediction, reference, known.attrs["notes"]) for name, prediction in predictions.items()
    ]


def _shared(groups: list[Collection[str] | None]) -> set[str] | None:
    stated = [set(group) for group in groups if group is not None]
    return set.intersection(*stated) if stated else None


def _check_independent(name: str, reported: pd.DataFrame, known: pd.DataFrame) -> None:
    """Pairs may agree, but their scores agree only if one table is a part of the other, chosen by mistake."""
    if "score" not in known or "score" not in reported or known["score"].nunique() < _TELLING_SCORES:
        return
    both = known.merge(reported[["source", "target", "score"]], on=["source", "target"])
    if len(both) >= min(len(known), len(reported)) > 0 and np.allclose(
        both["score_x"], both["score_y"], 1e-4, 0
    ):
        raise InputError(
            f"The known edges are those of {name} itself, with the same scores. Give edges from another source, "
            "such as a database, as `truth=`."
        )


def _check_ids(name: str, listed: set[str], known: set[str]) -> None:
    if listed.isdisjoint(known):
        raise InputError(
            f"{name} shares no gene with the known edges: it has {some(sorted(listed), 3)}, and they have "
            f"{some(sorted(known), 3)}. Use the same kind of id in both."
        )


def from_edge_list(edges: pd.DataFrame, symmetric: bool, rank_by: str) -> Prediction:
    notes = tuple(edges.attrs.get("notes", ()))
    if "score" not in edges:
        notes += ("The list has no scores, so all its edges tie.",)
    elif rank_by != "largest":
        edges = edges.assign(score=edges["score"].abs() if rank_by == "absolute" else -edges["score"])
    elif (edges["score"] < 0).any():
        notes += ("Negative scores rank last. If they mark repression, use `rank_by='absolute'`.",)
    # Tools that write every pair give an absent edge the weight 0.
    absent = edges["score"] == 0 if "score" in edges and rank_by != "smallest" else None
    if absent is not None and (edges["score"] >= 0).all():
        edges = edges[~absent]
    return Prediction(edges, edges, symmetric, notes=notes)


def _judge(name: str, prediction: Prediction, reference: Reference, on_truth: list[str]) -> Measures:
    ranking = reference.rank(prediction.ranked, symmetric=prediction.symmetric)
    reported = ranking
    if prediction.reported is not prediction.ranked:
        reported = reference.rank(prediction.reported, symmetric=prediction.symmetric)
    n_pairs, n_known, n_ranked = ranking.n_pairs, ranking.n_known, len(ranking.scores)
    n_edges, n_correct = len(reported.scores), int(reported.is_known.sum())
    notes = [*on_truth, *prediction.notes]
    if reference.known_signs.any():
        notes.append(f"{(reference.known_signs < 0).sum():,} of the known edges are repressing.")
        right, signed = reference.right_signs(prediction.reported)
        notes[-1] += f" Of the {signed:,} reported edges whose sign is known, {right:,} have it." * bool(
            signed
        )
    if reference.has_prior:
        notes.append(
            f"The pairs that were given as a prior do not count, and with them {reference.n_given:,} known edges."
        )
    if reference.n_left_out:
        notes.append(
            f"{reference.n_left_out:,} known edges are left out: a gene was not measured, or the source is "
            "not a regulator."
        )
    if n_ranked < n_pairs:
        cure = " `keep_all=True` keeps all that the method scores." if prediction.genes is not None else ""
        notes.append(
            f"{n_pairs - n_ranked:,} pairs have no score: they tie last and stay out of the t-test.{cure}"
        )
    curve = ranking.curve()
    return Measures(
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
        notes=[spell(note) for note in notes],
        **compare_with_background(ranking)._asdict(),
    )
