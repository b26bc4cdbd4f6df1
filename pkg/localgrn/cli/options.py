"""An option as the shell asks for it, and as a message spells it in the shell and in Galaxy."""

import shlex
from pathlib import Path
from typing import Any

import click

from localgrn.api.verb import VERBS
from localgrn.core.options import REQUIRED, Kind, Option
from localgrn.core.spelling import spell, spelling

PATH = click.Path(path_type=Path, readable=False)
_TYPES: dict[Kind, Any] = {Kind.INTEGER: int, Kind.NUMBER: float, Kind.TEXT: str, Kind.GENE: str}
_ARGUMENTS = {
    Kind.CHOICE: None,
    Kind.GENE: "GENE",
    Kind.EXPRESSION: "EXPRESSION",
    Kind.NETWORK: "RESULT",
    Kind.NETWORKS: "RESULT...",
}


def is_argument(option: Option) -> bool:
    """Files have options of their own, even where they are required."""
    return option.default is REQUIRED and option.kind in _ARGUMENTS


def parameter_of(option: Option, optional: bool = False) -> click.Parameter:
    kind, choices = option.kind, list(option.choices)
    value_type = (
        click.Choice(choices, case_sensitive=False) if choices and not option.many else _TYPES.get(kind, PATH)
    )
    if is_argument(option):
        return click.Argument(
            [option.name],
            type=value_type,
            metavar=_ARGUMENTS[kind],
            nargs=-1 if kind is Kind.NETWORKS else 1,
            required=True,
        )
    settings: dict[str, Any] = {
        "help": in_shell_help(option.help),
        "type": value_type,
        "multiple": option.many,
    }
    if option.name == "progress":
        return click.Option(
            ["-q", "--quiet", "progress"],
            flag_value=False,
            default=True,
            show_default=False,
            help="Print errors and warnings only.",
        )
    if kind is Kind.FLAG:
        settings |= {"is_flag": True, "type": None}
    elif option.many and choices:
        settings |= {"type": str, "multiple": False, "metavar": "LIST"}
        settings["help"] += f" Any of {', '.join(choices)}, with commas between."
    elif option.many:
        settings["help"] += " May be repeated."
    if kind is Kind.OUTPUT or option.default is REQUIRED:
        settings["required"] = not optional
    else:
        settings["default"] = option.default
    return click.Option([*["-o"] * (kind is Kind.OUTPUT), option.flag, option.name], **settings)


def in_shell_help(text: str) -> str:
    with spelling(in_shell):
        return spell(text)


def _option_named(name: str) -> Option:
    """The running command's option or else, as where a message asks for a new run, another verb's."""
    context = click.get_current_context(silent=True)
    command = context.find_root().invoked_subcommand if context else ""
    verbs = sorted(
        VERBS.values(), key=lambda verb: (str(verb.command).split()[0] != command, "x" not in verb.options)
    )
    return next((verb.options[name] for verb in verbs if name in verb.options), Option(name, name=name))


def in_shell(name: str, value: object) -> str:
    flag, _, opposite = _option_named(name).flag.partition("/")
    if value is None or value is True:
        return flag
    if value is False and opposite:
        return opposite
    return f"{flag}{'=' if str(value).startswith('-') else ' '}{shlex.quote(str(value))}"


def in_galaxy(name: str, value: object) -> str:
    option = _option_named(name)
    if value is None or value is True:
        return f"“{option.label}”"
    if value is False:
        return f"“{option.label}: No”"
    return f"“{option.label}: {option.choices.get(str(value), value)}”"
