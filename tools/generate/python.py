"""Python's public names, with a signature and a docstring that spell out each verb's groups of options."""

import inspect
import re
import subprocess
import sys
from textwrap import fill, indent

from generate import NOTICE, ROOT
from localgrn.api.verb import Verb
from localgrn.core.options import REQUIRED, Kind, Option, sections_of

PATH = "pkg/localgrn/api/signatures.py"
_HEAD = f'''# {NOTICE}
# mypy: disable-error-code="empty-body"
"""The public names. `public` sends a call on to the verb of the same name, so these functions need no body."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from localgrn.api.network import Network
from localgrn.api.verb import public
from localgrn.core.errors import InputError
from localgrn.core.version import __version__
'''


def _parameter(option: Option) -> str:
    annotation = re.sub(r"\b(?:[a-z_]+\.)+", "", inspect.formatannotation(option.type))
    return f"{option.name}: {annotation}" + ("" if option.default is REQUIRED else f" = {option.default!r}")


def _entry(option: Option) -> str:
    kind = f"{{{', '.join(map(repr, option.choices))}}}" if 0 < len(option.choices) < 6 else option.type_help
    shape = " In memory, samples are rows and genes are columns." * (option.kind is Kind.EXPRESSION)
    listed = f" One of {', '.join(option.choices)}." * (len(option.choices) >= 6)
    return f"{option.name} : {kind}\n{indent(fill(option.help + shape + listed, 100), '    ')}"


def _function(verb: Verb) -> str:
    options = verb.options.values()
    sections = sections_of(verb.function) | {"Parameters": "\n".join(map(_entry, options))}
    if verb.papers:
        cited = (
            fill(f".. [{i}] {paper}", 104, subsequent_indent="   ") for i, paper in enumerate(verb.papers, 1)
        )
        sections["References"] = "\n".join(cited)
    sections["Examples"] = sections.pop("Examples", "")
    text = "\n\n".join(
        f"{title}\n{'-' * len(title)}\n{body}".strip() for title, body in sections.items() if body
    )
    parameters = (
        [_parameter(o) for o in options if o.positional],
        [_parameter(o) for o in options if not o.positional],
    )
    returns = verb.signature.return_annotation
    return (
        f"@public\ndef {verb.name}({', '.join([*parameters[0], '*', *parameters[1]])})"
        f" -> {repr(returns) if isinstance(returns, str) else returns.__name__}:\n"
        + indent('"""' + text.replace("\\", "\\\\") + '\n"""\n', "    ")
    )


def files(verbs: list[Verb]) -> dict[str, str]:
    offered = [verb for verb in verbs if not verb.is_method and verb.r_name]
    names = sorted(["InputError", "Network", "__version__", *(verb.name for verb in offered)])
    modules = {verb.function.__module__ for verb in verbs if not verb.is_method}
    # Each verb's module has the imports that its return type needs, under the same condition.
    typing = {
        line
        for module in modules
        for block in re.findall(r"if TYPE_CHECKING:\n((?: .*\n|\n)+)", inspect.getsource(sys.modules[module]))
        for line in block.splitlines()
    }
    imported = {verb.function.__module__ for verb in offered if not verb.takes_groups}
    declaring = ", ".join(sorted(module.rpartition(".")[2] for module in modules - imported))
    lines = [
        _HEAD,
        *(f"from {v.function.__module__} import {v.name}" for v in offered if not v.takes_groups),
        f"from localgrn.api import {declaring}",
        "\nif TYPE_CHECKING:",
        *sorted(typing),
        f"\n_DECLARE_FURTHER_VERBS = [{declaring}]\n__all__ = {names!r}",
        *(_function(verb) for verb in offered if verb.takes_groups),
    ]
    text = "\n".join(lines)
    for command in (["check", "--fix-only"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", PATH]
        text = subprocess.run(
            ruff, input=text, capture_output=True, encoding="utf-8", check=True, cwd=ROOT
        ).stdout
    return {PATH: text}
