"""The record of a verb: a public function, and what the shell, R and Galaxy need besides its options.

The modules that declare verbs import nothing heavy at their top, since `--help` reads them.
"""

import functools
import inspect
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, cast, get_args, get_origin

from localgrn.core.errors import DataWarning
from localgrn.core.options import FILES, Kind, Option, as_path, is_group, options_of
from localgrn.core.spelling import spell
from localgrn.io.files import is_path, parts_of_result, protecting
from localgrn.io.pipes import rereadable

NETWORK = Option("Network", Kind.NETWORK, formats="npz", section="")
_SELF = replace(NETWORK, name="network", positional=True, help="The network.")


_READ = (*FILES, Kind.FOLDER, Kind.EXPRESSION, Kind.NETWORK, Kind.NETWORKS)


def warn(note: str, category: type[Warning] = DataWarning) -> None:
    """From the user's own line, however deep the call."""
    warnings.warn(spell(note), category, skip_file_prefixes=(f"{Path(__file__).parents[1]}{os.sep}",))


class FromFiles:
    """What a verb makes, if it should never be saved over the files that it came from."""

    _inputs: tuple[Path, ...] = ()


def _paths_in(value: Any, kind: Kind) -> Iterator[Path]:
    if isinstance(value, FromFiles):
        yield from value._inputs
    elif is_path(value):
        for path in {Path(value).absolute(), as_path(value).absolute()}:
            yield from [path] if kind in (Kind.EXPRESSION, Kind.FOLDER) else parts_of_result(path)
    elif kind in (Kind.EXPRESSION, Kind.NETWORKS) and isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _paths_in(each, Kind.FILE)


class Saves(NamedTuple):
    """How the shell's --output keeps what a verb returns."""

    folder: bool
    """By the result's `save`. Otherwise the result, or its `table`, is written as one file."""
    help: str
    required: bool = True
    with_figure: bool = False


@dataclass(frozen=True)
class Verb:
    function: Callable[..., Any]
    command: str | None
    r_name: str | None
    """None where the shell, or R, has no such verb. Galaxy has a tool for each command."""
    saves: Saves | None = None
    figure_flag: str | None = None
    """The shell's option that draws the result, by its `plot`."""
    plotted_by: Verb | None = None
    """That `plot`, where it has options."""
    default_output: str | None = None
    """The file in the result's folder that the shell writes without --output."""
    papers: tuple[str, ...] = ()
    more_options: tuple[Option, ...] = ()
    """Those that the function takes as `**options`."""
    leading: tuple[str, ...] = ()
    """The options to list first, where R's callers may give them by position."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @property
    def is_method(self) -> bool:
        return "self" in self.signature.parameters

    @property
    def takes_groups(self) -> bool:
        """Then its public signature, which spells them out, is generated."""
        return any(is_group(parameter.annotation) for parameter in self.signature.parameters.values())

    @cached_property
    def options(self) -> dict[str, Option]:
        options = {
            option.name: option
            for option in (*[_SELF] * self.is_method, *options_of(self.function), *self.more_options)
        }
        in_order = sorted(options, key=lambda name: options[name].trailing)
        return {name: options[name] for name in (*self.leading, *in_order)}

    def inputs(self, given: Mapping[str, Any]) -> tuple[Path, ...]:
        """The files and folders that these arguments name, or were read from."""
        kinds = {name: option.kind for name, option in self.options.items() if name != "checkpoint"}
        kinds["self"] = Kind.NETWORK
        return tuple(
            path
            for name, value in given.items()
            if kinds.get(name) in _READ
            for path in _paths_in(value, kinds[name])
        )

    def call(self, given: Mapping[str, Any]) -> Any:
        """Check the values that the user gave, gather those of each group, and call the function."""
        values = {
            name: self.options[name].checked(value) if name in self.options else value
            for name, value in given.items()
        }
        with protecting(inputs := self.inputs(given)), ExitStack() as pipes:
            for name, option in self.options.items():
                if option.kind in FILES and is_path(values.get(name)):
                    values[name] = pipes.enter_context(rereadable(values[name]))
            for name, parameter in self.signature.parameters.items():
                if is_group(group := parameter.annotation):
                    own = {item.name: values.pop(item.name) for item in fields(group) if item.name in values}
                    values[name] = group(**own, given=frozenset(own))
            made = self.function(**values)
        if isinstance(made, FromFiles):
            made._inputs = inputs
        return made


VERBS: dict[str, Verb] = {}
"""By the functions' qualified names, such as "infer" and "Network.cut"."""


def verb[Function: Callable[..., Any]](
    *, command: str | None = "", r_name: str | None = "", **traits: Any
) -> Callable[[Function], Function]:
    """Offer a function in every front end, by default under its own name. `traits` are fields of `Verb`."""

    def declare(function: Function) -> Function:
        names = (function.__name__ if name == "" else name for name in (command, r_name))
        VERBS[function.__qualname__] = record = Verb(function, next(names), next(names), **traits)
        return function if record.takes_groups else public(function)

    return declare


def public[Function: Callable[..., Any]](declared: Function) -> Function:
    """Send the arguments that were given to the verb of this name, which checks them."""
    signature = inspect.signature(declared)

    @functools.wraps(declared)
    def checked(*args: Any, **kwargs: Any) -> Any:
        try:
            given = signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{declared.__name__}(): {error}") from None
        return VERBS[declared.__qualname__].call(given)

    # help() should show the types alone.
    plain = [
        each.replace(annotation=get_args(each.annotation)[0])
        if get_origin(each.annotation) is Annotated
        else each
        for each in signature.parameters.values()
    ]
    vars(checked)["__signature__"] = signature.replace(parameters=plain)
    return cast(Function, checked)
