"""The record of an option, read from the one signature and docstring that declare it.

A parameter's annotation gives its type and an `Option`, its default is in the signature, and its help is in the
numpydoc section `Parameters`. Imports nothing heavy, since `--help` reads it.
"""

import inspect
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from enum import Enum, auto
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any, Self, get_args, get_origin

from localgrn.core.errors import InputError

PathLike = str | os.PathLike[str]
REQUIRED: Any = inspect.Parameter.empty
TABLES = "tabular,tsv,csv,txt,xlsx"


def as_path(name: PathLike) -> Path:
    """With ~ as the home folder. `Path.expanduser` would fail on a file called ~notes."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


class Kind(Enum):
    """What a value is, which decides how each front end asks for it. The first five follow from the type."""

    FLAG = auto()
    INTEGER = auto()
    NUMBER = auto()
    CHOICE = auto()
    TEXT = auto()
    GENE = auto()
    GENES = auto()
    SHEET = auto()
    EDGES = auto()
    FILE = auto()
    FOLDER = auto()
    EXPRESSION = auto()
    NETWORK = auto()
    NETWORKS = auto()
    OUTPUT = auto()


FILES = (Kind.GENES, Kind.SHEET, Kind.EDGES, Kind.FILE)
"""The kinds that the shell and Galaxy give as one file."""
_KIND_OF_TYPE = {bool: Kind.FLAG, int: Kind.INTEGER, float: Kind.NUMBER}


@dataclass(frozen=True, eq=False)
class Option:
    label: str
    """The title of its field in Galaxy."""
    kind: Kind = Kind.TEXT
    _: KW_ONLY
    low: float = -math.inf
    above: float = -math.inf
    high: float = math.inf
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value, with its label."""
    or_object: bool = False
    """Python and R may give an object in place of a choice."""
    or_edges: bool = False
    """A table of edges may stand for the network."""
    many: bool = False
    formats: str = TABLES
    """Galaxy's datatypes, for a file."""
    section: str | None = "advanced"
    """Where Galaxy's form has it: "" at the top, None nowhere."""
    only_if_given: bool = False
    """Stating the default is not the same as leaving it out."""
    trailing: bool = False
    """It comes after the verb's other options, since R's callers may give those by position."""
    shell_name: str | None = ""
    """Empty: the option's own name. None: the shell does not offer it."""

    # `options_of` fills in the rest.
    name: str = ""
    type: Any = None
    default: Any = REQUIRED
    positional: bool = False
    help: str = ""
    type_help: str = ""

    @property
    def flag(self) -> str:
        return "--" + (self.shell_name or self.name).replace("_", "-")

    @property
    def _is_only_text(self) -> bool:
        types = get_args(self.type) or (self.type,)
        return str in types and int not in types

    def checked(self, value: Any) -> Any:
        """The value in its plain Python type."""
        if value is None and (self.default is None or type(None) in get_args(self.type)):
            return None
        if self.many and self.choices and isinstance(value, str):
            value = value.replace(",", " ").split()
        if self.many and isinstance(value, Iterable) and not isinstance(value, str):
            return [self._checked_one(each) for each in value]
        return self._checked_one(value)

    def _checked_one(self, value: Any) -> Any:
        if self.kind is Kind.FLAG:
            if type(value).__name__ == "bool":  # NumPy has its own.
                return bool(value)
            wanted = "true or false"
        elif self.kind is Kind.CHOICE:
            if self.or_object and not isinstance(value, str):
                return value
            for choice in self.choices:
                if value is not None and choice.lower() == str(value).lower().replace("_", "-"):
                    return choice
            wanted = f"one of {', '.join(self.choices)}"
        elif self.kind in (Kind.INTEGER, Kind.NUMBER):
            whole = self.kind is Kind.INTEGER
            number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
            within = self.low <= number <= self.high and (number > self.above or self.above == -math.inf)
            # R's whole numbers arrive as floats.
            if within and (not whole or isinstance(number, Integral) or float(number).is_integer()):
                return int(number) if whole else float(number)
            bounds = {"of at least": self.low, "above": self.above, "at most": self.high}
            limits = " and ".join(
                f"{word} {bound:,}" for word, bound in bounds.items() if math.isfinite(bound)
            )
            wanted = f"a {'whole ' * whole}number {limits}".strip()
        elif self.kind in (Kind.FOLDER, Kind.OUTPUT) and isinstance(value, str | os.PathLike):
            return str(as_path(value)) if os.fspath(value).startswith("~") else value
        elif self.kind is Kind.TEXT and isinstance(value, Real) and self._is_only_text:
            # A sample or a column may be called 3.
            return str(value).removesuffix(".0")
        else:
            return value
        raise InputError(f"`{self.name}=` must be {wanted}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class OptionGroup:
    """Options that travel together. A verb that takes a group offers each of its fields."""

    given: frozenset[str] = frozenset()
    """The names of those that the user stated."""

    def values(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.name != "given"}

    def with_defaults(self, defaults: Mapping[str, Any]) -> Self:
        return replace(self, **{name: value for name, value in defaults.items() if name not in self.given})


def is_group(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, OptionGroup)


def sections_of(documented: Any) -> dict[str, str]:
    """A numpydoc docstring's sections by title. The text above the first has the title ""."""
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(documented) or "", flags=re.MULTILINE)
    return {title: text.strip() for title, text in zip(["", *parts[1::2]], parts[::2], strict=True)}


def options_of(declared: Any) -> tuple[Option, ...]:
    """The options of a function or a group, in order. A parameter that is a group stands for its fields."""
    entries = re.findall(
        r"^(\w+) : (.*)((?:\n .*)+)", sections_of(declared).get("Parameters", ""), re.MULTILINE
    )
    helps = {name: (type_help, " ".join(text.split())) for name, type_help, text in entries}
    options: list[Option] = []
    for name, parameter in inspect.signature(declared).parameters.items():
        if is_group(parameter.annotation):
            options += options_of(parameter.annotation)
        elif get_origin(parameter.annotation) is Annotated:
            annotation, option = get_args(parameter.annotation)
            kind = Kind.CHOICE if option.choices else option.kind
            if kind is Kind.TEXT and not option.many:
                kind = _KIND_OF_TYPE.get((*get_args(annotation), annotation)[0], kind)
            type_help, help_text = helps.get(name, ("", ""))
            options.append(
                replace(
                    option,
                    name=name,
                    kind=kind,
                    type=annotation,
                    default=parameter.default,
                    positional=parameter.kind is parameter.POSITIONAL_OR_KEYWORD,
                    help=help_text,
                    type_help=type_help,
                )
            )
    return tuple(options)
