"""A methods paragraph that a user can adapt for a paper."""

from localgrn.core.errors import counted
from localgrn.core.method import Test
from localgrn.core.papers import FDR_PAPER, LOUVAIN_PAPER
from localgrn.core.result import Cut, Result
from localgrn.view.summary import filters_of
from localgrn.view.time_text import DIRECT_IN_TIME, follows_lags, sentences_on_time

_DIRECT = (
    "Each target's best candidates then competed in a Bayesian regression. A pair was kept once, in its likelier "
    "direction, if the others did not explain it away. Its probability of being direct was calibrated on simulated "
    "networks. It is optimistic where regulators or other causes were not measured, and does not prove regulation. "
    "A direction is a guess unless the list of regulators or a perturbation shows it."
)
_PRIOR = (
    "A prior of {} was given. Unless it did no better than chance in cross-validation, the score was replaced by the "
    "odds of an edge, from a logistic model of that score and of the target's correlations with the regulator's other "
    "known targets, fitted to the prior itself. Dependence could then also be on the regulator's activity, estimated "
    "without the target."
)


def methods_text(
    result: Result,
    cut: Cut,
    *,
    with_conditions: bool,
    with_modules: bool,
    with_activity: bool,
    with_tests: bool,
) -> tuple[str, list[str]]:
    """The paragraph, and the papers that it cites by number."""
    data, method, parameters = result.data, result.method, result.parameters
    papers: list[str] = []

    def cite(*cited: str) -> str:
        papers.extend(cited)
        return f" [{', '.join(str(papers.index(paper) + 1) for paper in cited)}]" if cited else ""

    sentences = [
        f"A network of {counted(data.n_measured, 'gene')} was inferred from {data.size_in_words} "
        f"with the method {method.title}{'' if method.origin else cite(*method.papers)}"
        f"{', as published,' if method.published else ''} in localgrn {result.versions['localgrn']}."
    ]
    if method.origin:
        sentences.append(f"{method.origin}{cite(*method.papers)}.")
    if data.transform != "none":
        sentences.append(f"Values were first given the “{data.transform}” transform.")
    if data.left_out:
        sentences.append(
            f"Checks for empty, failed, copied or rescaled samples left out {len(data.left_out):,}."
        )
    if where := parameters.get("where"):
        sentences.append(
            f"Only the samples where {where if isinstance(where, str) else ' and '.join(where)} were used."
        )
    if method.compares:
        sentences.append(f"Its edges are the pairs whose correlation differs by {parameters['by']}.")
    if adjusted := parameters.get("adjust"):
        sentences.append(
            f"The effect of {adjusted if isinstance(adjusted, str) else ', '.join(adjusted)} was removed."
        )
    if replicates := parameters.get("replicates"):
        sentences.append(f"Samples with the same {replicates} were averaged.")
    if data.regulators is not None:
        count = len({data.genes[row] for row in data.regulators})
        sentences.append(f"Only {counted(count, 'regulator')} could be the source of an edge.")
    sentences += sentences_on_time(result)
    # A stored result of an ensemble without direct edges had another recipe.
    if method.score and not (method.origin and (result.pairs.p_direct is None or follows_lags(result))):
        sentences.append(f"The score is {method.score}.")
    if result.prior is not None:
        sentences.append(_PRIOR.format(counted(len(result.prior.source), "known edge")))
    sentences.append(_cut(result, cut))
    if method.tested and cut.min_score is None and not (method.origin and data.courses):
        sentences.append(method.tested)
    if cut.direct:
        sentences.append(DIRECT_IN_TIME if result.pairs.lag is not None else _DIRECT)
    if cut.per_gene is not None:
        sentences.append(f"An edge had to be among the {cut.per_gene:,} strongest of one of its genes.")
    sentences += filters_of(cut, result.data)
    if result.contexts is not None:
        trees = "the splits of the target's model tree, " if result.splits else ""
        own = f", and also {trees}a Gaussian mixture of the two genes" if data.has_own_contexts else ""
        sentences.append(
            f"Candidate contexts were {'the sample annotations and ' * (data.sheet is not None)}groupings from the "
            f"samples' independent components{own}. An edge was called local or reversing if its correlation differed "
            "between a candidate's two sides, at a false discovery rate of 0.05 over all edges and candidates, and "
            "neither a shared curve nor a difference between clusters explained that."
        )
    if with_conditions:
        sentences.append(
            "Sample annotations were tested in each context by Fisher's one-sided test, at a false discovery rate "
            f"of 0.05 for each edge{cite(FDR_PAPER)}."
        )
    if with_modules:
        sentences.append(
            f"Modules are Louvain communities{cite(LOUVAIN_PAPER)} of each gene's strongest edges."
        )
    if with_activity:
        sentences.append(
            "Regulators' activities were estimated by a ridge regression of each sample on the network's regulons."
        )
    if with_tests:
        scores = "Modules' eigengenes" + " and activities" * with_activity
        sentences.append(f"{scores} were tested against the sample annotations by linear models.")
    return " ".join(sentences), papers


def _cut(result: Result, cut: Cut) -> str:
    if cut.min_score is not None:
        return f"Edges are the pairs with a score of at least {cut.min_score:.6g}."
    if result.method.test is Test.FIXED:
        return result.method.rule
    how = (
        "estimated from shuffled data"
        if result.null
        else f"by Benjamini and {result.method.adjustment}'s procedure"
    )
    return f"Edges were kept at a false discovery rate of {cut.fdr:g}, {how}."
