"""What a run read, dropped and found, in sentences."""

import math
from collections import defaultdict

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.edges import divisions_of, edges_by_contrast
from localgrn.core.arrays import Ints
from localgrn.core.contexts import BETWEEN, CHANGES, GLOBAL, LOCAL, REVERSING, UNCLEAR
from localgrn.core.dataset import Dataset
from localgrn.core.errors import counted, some
from localgrn.core.method import Test
from localgrn.core.pairs import NO_ALTERNATIVE
from localgrn.core.result import Cut, Result
from localgrn.engine.selection import Selection
from localgrn.engine.significance import passes

FEW_SAMPLES = 30


def what_was_read(data: Dataset) -> str:
    genes, samples = data.shape_read
    measured = 0 if data.regulators is None else int((data.regulators < data.n_measured).sum())
    regulators = "" if not measured else f", with {counted(measured, 'regulator')}"
    return f"Read {counted(genes, 'gene')} and {counted(samples, 'sample')}{regulators}."


def dropped_by_reason(data: Dataset) -> dict[str, list[str]]:
    by_reason = defaultdict(list)
    for gene, reason in data.dropped.items():
        by_reason[reason].append(f"{gene} ({data.symbols[gene]})" if gene in data.symbols else gene)
    return by_reason


def what_was_dropped(data: Dataset) -> list[str]:
    return [
        f"Dropped {counted(len(genes), 'gene')} ({reason}): {some(genes)}."
        for reason, genes in dropped_by_reason(data).items()
    ]


def summarise(result: Result, cut: Cut, selection: Selection, rewired: pd.DataFrame | None) -> list[str]:
    """`rewired` is the ranking of a rewiring result's regulators."""
    data = result.data
    ends = (
        ["The first sample is {}, and the last is {}.".format(*data.end_samples)] if data.end_samples else []
    )
    lines = [what_was_read(data), *ends, *what_was_dropped(data), *data.notes, *result.notes]
    rows = selection.edges
    title, kind = result.method.title, "directed edge" if result.method.directed else "edge"
    kind = "direct edge" if cut.direct else "rewired pair" if result.method.compares else kind
    linked = len(
        {data.genes[row] for row in np.union1d(result.pairs.source[rows], result.pairs.target[rows])}
    )
    found = f"{counted(len(rows), kind)} among {counted(linked, 'gene')}" if len(rows) else "no edge"
    scope = f"{counted(data.n_measured, 'gene')} and {data.size_in_words}"
    lines.append(f"On {scope}, {title} found {found}{_criterion(result, cut)}")
    lines += filters_of(cut, data)
    if cut.keep_all:
        lines.append(f"All {counted(len(selection.rows), 'scored pair')} are listed, with no cut.")
    if not len(rows):
        return lines + _why_empty(result, cut, selection)
    parts = (_origins, _directness, _before_limit, _patterns)
    lines += [line for part in parts for line in part(result, cut, selection)]
    return lines if rewired is None else lines + _changes(result, rows, rewired)


def _changes(result: Result, rows: Ints, rewired: pd.DataFrame) -> list[str]:
    counts = pd.Series(result.pairs.extra["change"][rows]).value_counts()
    most = [
        f"{getattr(row, 'regulator_name', row.regulator)!s} ({row.changed:,} of {row.regulon:,})"
        for row in rewired.head(5).itertuples()
    ]
    return [
        f"Changes: {', '.join(f'{counts[change]:,} {change}' for change in CHANGES if change in counts)}.",
        f"The regulons that change most are those of {', '.join(most)}.",
    ]


def _criterion(result: Result, cut: Cut) -> str:
    if cut.min_score is not None:
        return f" with a score of at least {cut.min_score:.6g}."
    if result.method.test is Test.FIXED:
        return f". {result.method.rule}"
    how = "by permutation" if result.null else f"Benjamini-{result.method.adjustment}"
    return f" at a false discovery rate of {cut.fdr:g} ({how})."


def _before_limit(result: Result, cut: Cut, selection: Selection) -> list[str]:
    if cut.per_gene is None or (selection.passed != selection.significant).any():
        return []
    if cut.direct or (cut.min_score is not None and result.pairs.evidence is not None):
        return []
    scores, found = result.pairs.tested, int(selection.passed.sum())
    weakest = scores[selection.edges].min()
    unkept = int(result.others.at_least(np.array([weakest]))[0])
    before = int((scores >= weakest).sum()) + unkept
    if before == found:
        return []
    if unkept:  # They were counted in bins.
        before = round(before, 3 - len(str(before)))
    return [
        f"{'About ' if unkept else ''}{before:,} pairs score that high. The limit of {cut.per_gene:,} partners for "
        "each gene (`per_gene=`) kept the strongest."
    ]


def _patterns(result: Result, cut: Cut, selection: Selection) -> list[str]:
    if result.contexts is None:
        return []
    rows = selection.edges
    counts = np.bincount(result.contexts.pattern[rows] + 1, minlength=UNCLEAR + 2)[1:]
    line = f"Patterns: {counts[GLOBAL]:,} global, {counts[LOCAL]:,} local (in some samples only)"
    line += f", {counts[REVERSING]:,} reversing"
    if result.contexts.context_q is None:
        return [f"{line}. An older version gave these without a test. Cut the network again to test them."]
    line += f", {counts[BETWEEN]:,} only between clusters, {counts[UNCLEAR]:,} unclear."
    if result.contexts.pearson_q is not None:
        missed = (~passes(result.contexts.pearson_q[rows] * (1 - 1e-6), cut.fdr)).sum()
        line += f" Correlation would have missed {missed:,} at a false discovery rate of {cut.fdr:g}."
    shared = edges_by_contrast(result.contexts, rows)["edges"].head(3)
    if shared.empty:
        return [line]
    contrasts = divisions_of(result).candidates.contrasts
    named = [
        f"{contrasts[number].name} against the rest ({counted(count, 'edge')})"
        for number, count in zip(shared.index, shared, strict=True)
    ]
    return [line, f"The groups of samples that divide the most edges: {'; '.join(named)}."]


def _origins(result: Result, cut: Cut, selection: Selection) -> list[str]:
    if result.prior is None:
        return []
    given, by_activity = (
        int((result.pairs.extra[name][selection.edges] == value).sum())
        for name, value in (("origin", "given"), ("support", "activity"))
    )
    return [
        f"{given:,} of them were given, and {len(selection.edges) - given:,} are new. {by_activity:,} rest on the "
        "regulator's activity, which its other known targets show, and the rest on its level."
    ]


def _directness(result: Result, cut: Cut, selection: Selection) -> list[str]:
    pairs, rows = result.pairs, selection.edges
    if pairs.p_direct is None or pairs.known_direction is None:
        return []
    if not cut.direct:
        return [
            "Most of these may be indirect, since the q-value only says that two genes depend on each other. "
            "A cut with `direct=True` keeps those that other regulators do not explain away."
        ]
    guesses, unsettled = (
        int((~pairs.known_direction[rows]).sum()),
        int((np.asarray(pairs.alternatives)[rows] != NO_ALTERNATIVE).sum()),
    )
    by_prior = result.prior is not None and (pairs.extra["resembles"] != NO_ALTERNATIVE).any()
    meaning = "is calibrated on the prior's own targets" if by_prior else "says whether the link is direct"
    lines = [
        f"The q-value only says that two genes depend on each other, and {selection.significant.sum():,} edges "
        f"pass that test (`direct=False`). The probability {meaning}, and averages "
        f"{pairs.p_direct[rows].mean():.2f}. It is no proof of regulation: a cause that was not measured can look "
        "the same, so expect less on real data."
    ]
    doubts = [f"The direction is a guess for {counted(guesses, 'edge')}."] * bool(guesses)
    doubts += [f"For {unsettled:,}, another regulator fits about as well (see the alternatives)."] * bool(
        unsettled
    )
    return lines + [" ".join(doubts)] * bool(doubts)


def filters_of(cut: Cut, data: Dataset) -> list[str]:
    """The sentence on the filters of a later cut, if there are any."""
    kinds = [" or ".join(cut.patterns), {0: "", 1: "positive", -1: "negative"}[cut.sign]]
    words = [f"the {cut.top:,} strongest" if cut.top else "the", ", ".join(filter(None, kinds)), "edges"]
    words += [f"of {some(data.symbols.get(gene, gene) for gene in cut.genes)}"] * bool(cut.genes)
    return [f"Only {' '.join(filter(None, words))} were kept."] if cut.top or cut.genes or any(kinds) else []


def unresolved(cut: Cut, selection: Selection) -> str | None:
    """Why an fdr is finer than the shuffles can resolve, if it is."""
    comparison = selection.comparison
    if cut.min_score is not None or comparison is None or not comparison.unresolved(cut.fdr):
        return None
    return (
        f"The permutations of this run cannot resolve a false discovery rate of {cut.fdr:g}. "
        f"The finest that they support is {_rounded_up(float(selection.q_values.min())):g}."
    )


def _rounded_up(value: float) -> float:
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / step - 1e-9) * step:.2g}")


def _why_empty(result: Result, cut: Cut, selection: Selection) -> list[str]:
    if not len(selection.rows):
        return [result.method.if_nothing_scored]
    if passing := int(selection.significant.sum()):
        cure = "Loosen the filters." if filters_of(cut, result.data) else "`direct=False` lists them."
        return [f"Before that, {passing:,} passed the test of dependence. {cure}"]
    best = np.fmin.reduce(selection.q_values)
    if message := unresolved(cut, selection):
        lines = [f"{message} Cut at that rate."]
    elif result.method.test is not Test.FIXED and cut.min_score is None:
        lines = [f"No pair stood out from chance: the best q-value is {best:.2g}."]
    else:
        lines = [f"The best score is {result.pairs.score[0]:.6g}."]
    if len(result.data.samples) < FEW_SAMPLES:
        lines.append(
            f"With only {len(result.data.samples)} samples, a pair must be almost perfectly related to pass."
        )
    lines.append(
        "To find more, add samples, test fewer pairs (`regulators=`, `top_variable=`), or loosen `fdr=`. "
        "`keep_all=True` lists every pair's score."
    )
    return lines
