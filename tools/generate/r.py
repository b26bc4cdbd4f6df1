"""R's functions, with the comments from which roxygen2 writes their help pages."""

import json
from textwrap import wrap

from generate import NOTICE, ROOT
from localgrn.api.verb import Verb
from localgrn.core.options import FILES, REQUIRED, Kind, Option, sections_of
from localgrn.core.spelling import spell, spelling

_WIDTH = 106
_FORMS = {
    Kind.EXPRESSION: "In memory, genes are rows and samples are columns: a matrix, a sparse `Matrix`, a data "
    "frame with row names or a column of ids, a `SummarizedExperiment` (its first assay), an `ExpressionSet`, or "
    "a `SingleCellExperiment` or Seurat object (its counts). `NA` is a gap. An object's "
    "column data become the sample sheet.",
    Kind.GENES: "Give ids, or the path of a list. Numbers are ids too, never row positions.",
    Kind.SHEET: "Give a path, or a data frame with the samples as row names or in a column.",
    Kind.EDGES: "Give a path, a data frame, or a matrix. Its rows are the sources, unless they "
    "outnumber its columns.",
    Kind.NETWORK: "The path of a saved one will do.",
    Kind.NETWORKS: "Give a named list.",
}
_NAMES_BY_KIND = {
    "path": (*FILES, Kind.FOLDER, Kind.OUTPUT, Kind.EXPRESSION, Kind.NETWORK),
    "expression": (Kind.EXPRESSION,),
    "gene": (Kind.GENE,),
    "gene_list": (Kind.GENES,),
    "sheet": (Kind.SHEET,),
    "edge": (Kind.EDGES,),
    "networks": (Kind.NETWORKS,),
    "output": (Kind.OUTPUT,),
}


def _literal(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    return json.dumps(value).removesuffix(".0")


def _comment(text: str) -> list[str]:
    with spelling(lambda name, value: f"`{name}`" if value is None else f"`{name} = {_literal(value)}`"):
        text = spell(" ".join(text.split()))
    return wrap(text, _WIDTH, initial_indent="#' ", subsequent_indent="#'   ", break_on_hyphens=False)


def _listed(start: str, items: list[str], end: str) -> list[str]:
    """Lines that break only between items."""
    words = ", ".join(item.replace(" ", "\0") for item in items)
    lines = wrap(
        words + end.replace(" ", "\0"), _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)
    )
    return [line.replace("\0", " ") for line in lines]


def _help(option: Option) -> str:
    choices = (
        f"One of {', '.join(f'`{_literal(choice)}`' for choice in option.choices)}." if option.choices else ""
    )
    return f"{option.help} {_FORMS.get(option.kind, choices)}"


def _function(verb: Verb, own_help: str) -> str:
    name, sections, options = str(verb.r_name), sections_of(verb.function), list(verb.options.values())
    is_s3 = "." in name
    if is_s3:  # The generic names the first argument, and demands the dots.
        options[0] = Option("", name="x", help="The result.")
    title, _, details = sections[""].partition("\n\n")
    lines = [*_comment(title.removesuffix(".")), "#'", *_comment(details or title), "#'"]
    for option in options:
        lines += _comment(f"@param {option.name} {_help(option)}")
    lines += ["#' @param ... Must be empty."] * is_s3
    if f"#' @name {name}\n#' @return" not in own_help:
        lines += _comment(
            "@return " + (sections.get("Returns", "").partition("\n")[2] or "The path, invisibly.")
        )
    if cited := verb.papers or [
        line.partition("] ")[2] for line in sections.get("References", "").splitlines()
    ]:
        lines += _comment("@references " + " ".join(cited))
    parameters = [o.name if o.default is REQUIRED else f"{o.name} = {_literal(o.default)}" for o in options]
    lines += ["#' @export", *_listed(f"{name} <- function(", parameters + ["..."] * is_s3, ") {")]
    lines += ["  refuse_dots(...)"] * is_s3
    lines += [
        f"  {o.name} <- as_network({o.name})" for o in options if o.kind is Kind.NETWORK and not o.or_edges
    ]
    first = options[0].name
    if verb.name == "plot":
        lines.append('  draw(x, supplied("x"))')
    elif verb.is_method:
        lines.append(f'  call_verb("{verb.name}", supplied("{first}"), on = {first})')
    else:
        lines.append(f'  call_verb("{verb.name}", supplied())')
    return "\n".join([*lines, "}"])


def files(verbs: list[Verb]) -> dict[str, str]:
    verbs = [verb for verb in verbs if verb.r_name]
    options = [option for verb in verbs for option in verb.options.values()]
    groups = {kind: [o for o in options if o.kind in kinds] for kind, kinds in _NAMES_BY_KIND.items()}
    groups["repeated"] = [option for option in options if option.many]
    tables = [
        line
        for kind, members in groups.items()
        for line in _listed(f"{kind}_arguments <- c(", sorted({_literal(o.name) for o in members}), ")")
    ]
    own_help = (ROOT / "pkg/r/R/help.R").read_text("utf-8")
    parts = [f"# {NOTICE}", "\n".join(tables), *(_function(verb, own_help) for verb in verbs)]
    return {"pkg/r/R/verbs.R": "\n\n".join(parts) + "\n"}
