"""What the edges' columns and patterns mean, for a reader who has not seen the manual."""

from localgrn.core.result import Result
from localgrn.view.report.words import unit_of

PATTERN_WORDS = {
    "global": "Holds in all samples.",
    "local": "Holds in some samples, and not in the others.",
    "reversing": "Positive in some samples, negative in others.",
    "between": "Clusters of samples differ in both genes, with no such relation inside them.",
    "unclear": "The data cannot tell where it holds.",
}
CHANGE_WORDS = {
    "gained": "Related in the group, but not in the reference.",
    "lost": "Related in the reference, but not in the group.",
    "reversed": "Related in both, with opposite signs.",
    "stronger": "Related in both, more closely in the group.",
    "weaker": "Related in both, less closely in the group.",
}
_COLUMNS = {
    "sign": ("Sign", "Positive: the two genes rise together. Negative: one falls as the other rises."),
    "pattern": ("Pattern", "Whether the edge holds in all samples or only in some."),
    "context": ("Where it holds", "The samples in which it holds, or what keeps that unclear."),
    "n_samples": (
        "Samples",
        "For a local or reversing edge, the samples in which it holds. Otherwise, those that have both genes.",
    ),
    "pearson_r": (
        "Overall r",
        "Pearson's correlation in all samples, from -1 to 1. 0 is no straight-line relation.",
    ),
    "context_q_value": (
        "Context q-value",
        "The false discovery rate at which the relation differs between groups of samples. Local and reversing edges "
        "have 0.05 or less.",
    ),
    "stability": (
        "Stability",
        "The share of subsamples of the data that support the edge. 1 is all of them.",
    ),
    "evidence": (
        "Dependence",
        "How strongly the two genes depend on each other, directly or not. The q-value rests on it.",
    ),
    "direction": (
        "Direction",
        "Known: the list of regulators, a lag or a perturbation says which gene is the source. Guess: it could as "
        "well be the other way round.",
    ),
    "alternatives": ("Alternatives", "Other regulators that the data cannot tell from this one."),
    "by_p_value": ("Adjusted p-value", "REGNET's p-value, after Benjamini and Yekutieli's adjustment."),
    "origin": ("Origin", "Given: your prior lists this edge. New: it does not."),
    "support": (
        "Rests on",
        "Whether the target follows the regulator's own level, or its activity, which its other known targets show.",
    ),
    "resembles": ("Resembles", "The regulator's known target that this target is most like."),
    "prior_sign": (
        "Sign in the prior",
        "1 for activation, -1 for repression, and 0 if the prior does not say.",
    ),
    "change": ("Change", "How the relation in the group differs from that in the reference."),
    "group": ("Group", "The group that differs most surely from the reference."),
    "status": (
        "Across groups",
        "Shared: it holds in several groups. Specific: it differs between them. Exclusive: the others lack one of the "
        "genes. Unclear: it is seen in one, but is not surely different in the others.",
    ),
    "holds_in": ("Holds in", "The groups in which the two genes are clearly related."),
}
_OF_GROUPS = {
    "r": ("r in {}", "Pearson's correlation in {} alone, from -1 to 1."),
    "slope": ("Slope in {}", "How far the second gene moves for one unit of the first, in {}."),
    "n": ("Samples in {}", "The samples of {} that have both genes."),
}


def describe(name: str, result: Result) -> dict[str, str]:
    """A column of the edge table: its name there, a title and its meaning."""
    measure, _, group = name.partition("_")
    if name not in _COLUMNS and group and measure in _OF_GROUPS:
        title, meaning = (words.replace("sample", unit_of(result.data)) for words in _OF_GROUPS[measure])
        return {"name": name, "title": title.format(group), "help": meaning.format(group)}
    title, meaning = (_COLUMNS | _of_method(result)).get(name, (name, f"The column {name} of edges.tsv."))
    return {"name": name, "title": in_units(title, result), "help": in_units(meaning, result)}


def in_units(words: str, result: Result) -> str:
    return words.replace(" samples", " cells").replace("Samples", "Cells") if result.data.n_cells else words


def _of_method(result: Result) -> dict[str, tuple[str, str]]:
    method, courses = result.method, result.data.courses
    tested = (
        "the relation differs between the groups" if method.compares else "the two genes depend on each other"
    )
    scale = f" It is {method.score}." if method.score and not method.origin else ""
    return {
        "score": ("Score", f"Sets the order: larger is stronger. It is no probability.{scale}"),
        "q_value": (
            "q-value",
            f"Tests whether {tested}. Of the edges with this q-value or less, about that share are chance findings.",
        ),
        "probability": (
            "Probability",
            "That the link is direct, not through another measured gene. It is optimistic where causes were "
            "not measured. It does not prove regulation.",
        ),
        "lag": (
            "Lag",
            f"The time by which the source leads, in the units of {courses and courses.time_title}. It is negative if "
            "the source follows.",
        ),
    }
