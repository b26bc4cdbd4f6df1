"""Where Galaxy's forms depart from a plain list of each verb's options. Saved workflows depend on these names."""

from dataclasses import replace
from typing import NamedTuple

from localgrn.api.verb import Verb
from localgrn.core.options import REQUIRED, Option, options_of
from localgrn.methods.rbridge.records import R_BASELINES

SECTIONS = {
    "reading": "Advanced: reading the table",
    "preparing": "Advanced: preparing the values",
    "advanced": "Advanced",
}
FIELD_NAMES = {"directed": "direction"}
REPEAT_NAMES = {
    "na": "marks",
    "adjust": "effects",
    "where": "conditions",
    "keep_samples": "kept",
    "columns": "taken",
    "drop_columns": "dropped",
}


class Branches(NamedTuple):
    """A list that shows other fields for each choice. Where `selector` is an option, its own choices are passed on."""

    name: str
    selector: str
    label: str
    cases: dict[str, tuple[str, list[str]]]
    """Each choice's label and options. Those must be filled in, unless they end in "?"."""
    help: str = ""


class Form(NamedTuple):
    tool: str
    verb: Verb
    options: dict[str, Option]
    branches: tuple[Branches, ...] = ()
    is_single: bool = True
    """If it makes networks, it makes one."""


_RULE = Branches(
    "rule",
    "by",
    "Cut by",
    {
        "fdr": ("False discovery rate", ["fdr"]),
        "score": ("Score", ["min_score"]),
        "precision": ("Precision on known edges", ["truth", "precision"]),
        "recall": ("Recall of known edges", ["truth", "recall"]),
        "same": ("The same rule as before", []),
    },
)
_TERMS = Branches(
    "terms",
    "kind",
    "Terms come from",
    {
        "annotations": ("Annotations, such as GO's", ["annotations", "ontology?"]),
        "sets": ("Gene sets (GMT)", ["gene_sets"]),
    },
)


def forms_of(verb: Verb) -> list[Form]:
    tool, options = str(verb.command).split()[-1].replace("-", "_"), dict(verb.options)
    if "by" in options and "direct" in options:  # One network for each group needs other outputs.
        by = replace(options.pop("by"), default=REQUIRED)
        return [Form(tool, verb, options), Form(f"{tool}_by", verb, options | {"by": by}, is_single=False)]
    if tool == "cut":
        return [Form(tool, verb, options, (_RULE,))]
    if tool == "enrich":
        groups = options["groups"]
        cases = {
            value: (label, ["regulators?"] * (value == "regulons")) for value, label in groups.choices.items()
        }
        cases["table"] = ("The output of 'Find modules'", ["modules"])
        return [Form(tool, verb, options, (_TERMS, Branches("tested", "groups", groups.label, cases)))]
    if tool == "baseline":
        return _baseline_forms(verb)
    if tool == "export":  # Galaxy's files have no ending to go by.
        options["format"] = replace(options["format"], default="graphml", help="")
    if tool == "dream4":  # Jobs may have no network to download from.
        options["data"] = replace(
            options["data"],
            default=REQUIRED,
            help="A list of the expression files and gold standards, under their own names.",
        )
    return [Form(tool, verb, options)]


def _baseline_forms(verb: Verb) -> list[Form]:
    """The R baselines have other requirements, and so a tool of their own."""
    in_r = {
        record.name: {option.name: option for option in options_of(record.options)} for record in R_BASELINES
    }
    of_r = {name: option for own in in_r.values() for name, option in own.items()}
    measure = verb.options["measure"]
    native = {name: option for name, option in verb.options.items() if name not in of_r}
    native["measure"] = replace(
        measure, choices={k: v for k, v in measure.choices.items() if k not in in_r}, help=""
    )
    shared = {
        name: option
        for name, option in verb.options.items()
        if name != "fdr" and option not in verb.more_options
    }
    cases = {name: (measure.choices[name], list(own)) for name, own in in_r.items()}
    note = "simone, G1DBN and GENIE3 run only where the administrator has installed them."
    return [
        Form("baseline", verb, native),
        Form("r_baseline", verb, shared | of_r, (Branches("package", "measure", "R package", cases, note),)),
    ]
