"""Ranked edges against known edges. Pairs that are not listed are counted, never built."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.arrays import Bools, Floats, Ints
from localgrn.core.errors import InputError, some
from localgrn.core.pairs import count_pairs
from localgrn.io.edge_lists import read_edges
from localgrn.io.gene_ids import GeneFinder


def genes_of(edges: pd.DataFrame) -> set[str]:
    return {*edges["source"].unique(), *edges["target"].unique()}


class Reference:
    """The pairs that count, and which of them are known edges.

    A row of `truth` whose score is 0, as in DREAM's gold standards, is not an edge. Without `genes`, those of
    `truth` count. `restrict` is as in `evaluate`.
    """

    def __init__(
        self,
        truth: pd.DataFrame,
        *,
        directed: bool,
        genes: Collection[str] | None = None,
        regulators: Collection[str] | None = None,
        restrict: str = "none",
        given: pd.DataFrame | None = None,
        unmeasured: Collection[str] = (),
    ) -> None:
        """The pairs `given` as a prior do not count, and nor do `unmeasured` regulators as targets."""
        known = truth[truth["score"] != 0] if "score" in truth else truth
        known = known[known["source"] != known["target"]]
        named = genes_of(truth)
        measured = named if genes is None else set(genes)
        self.directed = directed
        self.genes = pd.Index(sorted(measured if restrict == "none" else measured & named), dtype=object)
        self.is_source = np.ones(len(self.genes), bool)
        if regulators is not None:
            self.is_source &= self.genes.isin(list(regulators))
        if restrict == "regulators":
            self.is_source &= self.genes.isin(known["source"].unique())

        n_genes, n_sources = len(self.genes), int(self.is_source.sum())
        self.is_target = ~self.genes.isin(list(unmeasured)) | (not directed)
        self._given: Ints = np.empty(0, np.int64)
        keys = self._keys(known["source"], known["target"])
        self.n_left_out = len(known.loc[keys < 0, ["source", "target"]].drop_duplicates())
        self.has_prior = given is not None
        if given is not None:
            self._given = np.setdiff1d(self._keys(given["source"], given["target"]), [-1])
        self.n_given = len(np.intersect1d(keys, self._given))
        keys[np.isin(keys, self._given)] = -1
        self.n_pairs = count_pairs(n_genes, n_sources, directed) - len(self._given)
        self.n_pairs -= int((n_sources - self.is_source[~self.is_target]).sum())
        self.known, places = np.unique(keys[keys >= 0], return_inverse=True)
        signs = known["sign"].to_numpy()[keys >= 0] if "sign" in known else np.zeros(len(places))
        self.known_signs: Floats = np.sign(np.bincount(places, signs, len(self.known)))
        if known.empty:
            raise InputError(
                "The known edges hold no edge between two genes. List one source and target a row."
            )
        if self.n_given and not len(self.known):
            raise InputError(
                f"The network was given all these {self.n_given:,} known edges as its prior, so they cannot judge it. "
                "Hold some targets out of the prior."
            )
        if not len(self.known):
            raise InputError(
                f"No known edge is among the pairs to score. The known edges name {some(sorted(named), 3)}, "
                f"and the network has {some(sorted(measured), 3)}. Use the same kind of id in both, with "
                "the regulator in the first column."
            )

    def _keys(self, sources: "pd.Series[Any]", targets: "pd.Series[Any]") -> Ints:
        """One number for each pair, or -1 for a pair that does not count."""
        first, second = (self.genes.get_indexer(pd.Index(ids, dtype=object)) for ids in (sources, targets))
        may_lead = np.append(self.is_source, False)
        counts = (first >= 0) & (second >= 0) & (first != second)
        counts &= may_lead[first] if self.directed else may_lead[first] | may_lead[second]
        counts &= np.append(self.is_target, False)[second]
        if not self.directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        keys = first.astype(np.int64) * len(self.genes) + second
        return np.where(counts & ~np.isin(keys, self._given), keys, -1)

    def right_signs(self, edges: pd.DataFrame) -> tuple[int, int]:
        """How many of these edges have the known sign, and how many have a sign on both sides."""
        places = pd.Index(self.known).get_indexer(pd.Index(self._keys(edges["source"], edges["target"])))
        products = np.append(self.known_signs, 0)[places] * np.asarray(edges.get("sign", 0))
        return int((products > 0).sum()), int(np.count_nonzero(products))

    def rank(self, edges: pd.DataFrame, *, symmetric: bool) -> Ranking:
        """Rank the pairs of `edges` that count; a repeated pair takes its best score.

        With `symmetric`, an edge stands for both of its directions.
        """
        keys = self._keys(edges["source"], edges["target"])
        scores = edges["score"].to_numpy(float) if "score" in edges else np.ones(len(edges))
        if symmetric and self.directed:
            keys = np.concatenate([keys, self._keys(edges["target"], edges["source"])])
            scores = np.tile(scores, 2)
        order = np.flatnonzero((keys >= 0) & ~np.isnan(scores))
        order = order[np.argsort(-scores[order])]
        order = order[~pd.Index(keys[order]).duplicated()]
        return Ranking(scores[order], np.isin(keys[order], self.known), len(self.known), self.n_pairs)


@dataclass(frozen=True)
class Ranking:
    scores: Floats
    """Of the listed pairs, strongest first."""
    is_known: Bools
    n_known: int
    n_pairs: int

    def curve(self) -> pd.DataFrame:
        """A row for each distinct score, so ties enter together. Unlisted pairs tie last, at NaN."""
        ends = np.flatnonzero(self.scores != np.append(self.scores[1:], np.nan))
        thresholds, edges, hits = self.scores[ends], ends + 1, np.cumsum(self.is_known)[ends]
        if len(self.scores) < self.n_pairs:
            thresholds = np.append(thresholds, np.nan)
            edges, hits = np.append(edges, self.n_pairs), np.append(hits, self.n_known)
        return pd.DataFrame(
            {
                "threshold": thresholds,
                "edges": edges,
                "known": hits,
                "precision": hits / edges,
                "recall": hits / self.n_known,
            }
        )


def average_precision(curve: pd.DataFrame) -> float:
    return float(np.diff(curve["recall"], prepend=0) @ curve["precision"].to_numpy())


def area_under_roc(curve: pd.DataFrame) -> float:
    false = (curve["edges"] - curve["known"]).to_numpy()
    if not false[-1]:
        return float("nan")
    return float(np.trapezoid(np.append(0, curve["recall"]), np.append(0, false / false[-1])))


class WelchTest(NamedTuple):
    real_mean: float
    real_sd: float
    background_mean: float
    background_sd: float
    t_statistic: float
    t_p_value: float


def compare_with_background(ranking: Ranking) -> WelchTest:
    """The DBoMM paper's check: a one-sided Welch t-test that known edges outscore the other scored pairs.

    Importing scipy.stats for it would double the time of the command: see benchmarks/libraries.py.
    """
    from scipy.special import stdtr

    finite = np.isfinite(ranking.scores)
    groups = ranking.scores[finite & ranking.is_known], ranking.scores[finite & ~ranking.is_known]
    sizes = np.array([len(group) for group in groups])
    means = np.array([group.mean() if len(group) else np.nan for group in groups])
    spreads = np.array([group.std(ddof=1) if len(group) > 1 else np.nan for group in groups])
    with np.errstate(invalid="ignore", divide="ignore"):
        errors = spreads**2 / sizes
        statistic = (means[0] - means[1]) / np.sqrt(errors.sum())
        freedom = errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum()
    return WelchTest(
        *map(float, (means[0], spreads[0], means[1], spreads[1], statistic, stdtr(freedom, -statistic)))
    )


def threshold_for(
    edges: pd.DataFrame,
    truth: Any,
    *,
    directed: bool,
    genes: Collection[str] | None,
    regulators: Collection[str] | None,
    finder: GeneFinder | None = None,
    given: pd.DataFrame | None = None,
    unmeasured: Collection[str] = (),
    precision: float | None = None,
    recall: float | None = None,
    more: str = "rerun with `keep_all=True`",
) -> float:
    """Find the score at or above which `edges` reach a precision or a recall on `truth`, a file or frame.

    For a precision this is the lowest such score, and for a recall the highest. `more` says how to get more edges.
    """
    measure, wanted = ("precision", precision) if recall is None else ("recall", recall)
    reference = Reference(
        read_edges(truth, finder, regulators),
        directed=directed,
        genes=genes,
        regulators=regulators,
        given=given,
        unmeasured=unmeasured,
    )
    curve = reference.rank(edges, symmetric=not directed).curve().dropna(subset="threshold")
    reaching = curve.loc[curve[measure] >= wanted, "threshold"]
    if reaching.empty:
        best = np.floor(1000 * curve[measure].to_numpy().max(initial=0)) / 1000
        other_cure = f", or {more}" if measure == "recall" else ""
        raise InputError(
            f"No threshold reaches a {measure} of {wanted:g}: the best is {best:g}. Ask for less{other_cure}."
        )
    return float(reaching.iloc[-1 if measure == "precision" else 0])
