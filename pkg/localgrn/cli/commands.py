"""Makes a command of each verb's record."""

import functools
import sys
import warnings
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from localgrn.api.network import load
from localgrn.api.verb import Verb
from localgrn.cli.options import PATH, in_shell_help, is_argument, parameter_of
from localgrn.cli.printing import show
from localgrn.core.errors import DataWarning, InputError
from localgrn.core.options import Kind, Option, as_path, options_of, sections_of
from localgrn.core.settings import FIGURE_FORMATS
from localgrn.io.files import check_file, check_files, check_own_report, check_result_folder, protecting
from localgrn.io.ownership import GROUP_FILES, files_of

CHECKPOINT_FOLDER = ".checkpoint"
INTERRUPTED_STATUS = 130
FORCE = click.Option(["--force"], is_flag=True, help="Replace earlier output.")
_FIGURE_FORMAT = click.Option(
    ["--figure-format"],
    type=click.Choice(list(FIGURE_FORMATS)),
    help="By default png, or what the figure's name says.",
)
_NAMES = click.Option(
    ["--name", "names"], multiple=True, help="A label for each RESULT, in order. By default, its path."
)


def figure_option(flag: str) -> click.Option:
    return click.Option(
        [f"--{flag}", "figure"], type=PATH, metavar="FILE", help="Draw it too, as PNG, SVG or PDF."
    )


def drawing_options(verb: Verb) -> list[Option]:
    return [] if verb.plotted_by is None else list(options_of(verb.plotted_by.function))


class VerbCommand(click.Command):
    """Its parameters are made on first use, so that a run pays for its own alone."""

    def __init__(self, verb: Verb) -> None:
        name, about = str(verb.command).split()[-1], in_shell_help(sections_of(verb.function)[""])
        super().__init__(name, callback=functools.partial(_run, verb), help=about)
        self._verb = verb
        del self.params

    @functools.cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        return _parameters_of(self._verb)


def _parameters_of(verb: Verb) -> list[click.Parameter]:
    options = [option for option in verb.options.values() if option.shell_name is not None]
    arguments = sorted(filter(is_argument, options), key=lambda option: option.kind is not Kind.CHOICE)
    parameters = [parameter_of(option) for option in arguments]
    if saves := verb.saves:
        metavar = "DIR" if saves.folder else "FILE"
        parameters.append(
            click.Option(
                ["-o", "--output"], type=PATH, required=saves.required, metavar=metavar, help=saves.help
            )
        )
    others = [option for option in (*options, *drawing_options(verb)) if not is_argument(option)]
    parameters += [parameter_of(option, verb.default_output is not None) for option in others]
    parameters += [_NAMES] * any(option.kind is Kind.NETWORKS for option in options)
    parameters += [figure_option(verb.figure_flag)] if verb.figure_flag else []
    parameters += [_FIGURE_FORMAT] * bool(verb.figure_flag or (saves and saves.with_figure))
    parameters += [FORCE] * bool(saves or verb.figure_flag)
    return parameters


def _run(verb: Verb, /, **values: Any) -> None:
    # Only what the user typed goes on, so that the verb's own defaults apply.
    source = click.get_current_context().get_parameter_source
    typed = {name: value for name, value in values.items() if source(name) is not ParameterSource.DEFAULT}
    with protecting(verb.inputs(typed)):
        _check_outputs(verb, typed)
        _call_and_write(verb, typed)


def _is_by_group(verb: Verb, given: dict[str, Any]) -> bool:
    """It makes one network for each group."""
    return "by" in given and "direct" in verb.options


def _check_outputs(verb: Verb, typed: dict[str, Any]) -> None:
    """Learn before any work whether its outcome could be saved."""
    output, figure, force = typed.get("output") if verb.saves else None, typed.get("figure"), "force" in typed
    if figure and verb.name == "add_regulons" and "by" not in typed:
        raise InputError("The figure shows groups of cells. Name their column with `by=`.")
    if figure:
        check_file(figure, force)
    if not (output and verb.saves):
        return
    if figure and figure.resolve() == output.resolve():
        raise InputError(f"The table and the figure would both be {output}. Give them different names.")
    if not verb.saves.folder:
        check_file(output, force)
    elif _is_by_group(verb, typed):
        check_files(output, GROUP_FILES, force)
    elif verb.name == "cut" or "checkpoint" in verb.options:
        check_result_folder(output, force)
    else:
        check_files(output, files_of(verb.name, typed.get("figure_format", "png")), force)


def _call_and_write(verb: Verb, typed: dict[str, Any]) -> None:
    given = _arguments(verb, typed)
    output, figure, force = typed.get("output") if verb.saves else None, typed.get("figure"), "force" in typed
    if output and "checkpoint" in verb.options:
        _infer(verb, given, as_path(output), force)
        return
    result = verb.call(given)
    figure_format = {"figure_format": typed["figure_format"]} if "figure_format" in typed else {}
    if figure:
        from localgrn.view.style import save_figure

        settings = {
            option.name: typed[option.name] for option in drawing_options(verb) if option.name in typed
        }
        save_figure(result.plot(**settings), figure, typed.get("figure_format"))
    if output and verb.saves and verb.saves.folder:
        result.save(output, force=force, **figure_format)
    elif output and verb.name == "add_regulons":
        result.write(output, force)
    elif output:
        from localgrn.io.export.text import separator_for, write_table

        table = result if hasattr(result, "columns") else result.table
        write_table(
            table.reset_index(allow_duplicates=True) if table.index.name else table,
            output,
            separator=separator_for(output),
        )
    show(verb, result)
    if written := output or next(
        (given[name] for name in given if name != "self" and verb.options[name].kind is Kind.OUTPUT), None
    ):
        click.echo(f"Wrote {written}", err=True)


def _arguments(verb: Verb, typed: dict[str, Any]) -> dict[str, Any]:
    """The verb's arguments, from the command's."""
    given = {name: value for name, value in typed.items() if name in verb.options}
    for name, option in verb.options.items():
        if option.kind is Kind.NETWORK and not option.or_edges:
            given["self" if verb.is_method else name] = load(given.pop(name))
        elif option.kind is Kind.NETWORKS:
            labels = typed.get("names") or list(map(str, given[name]))
            if "names" in typed and not len(given[name]) == len(labels) == len(set(labels)):
                raise click.UsageError("Give a different --name for each RESULT, or none.")
            given[name] = dict(zip(labels, given[name], strict=True))
        elif option.kind is Kind.OUTPUT and name not in given:
            result = as_path(typed["network"])
            given[name] = (result if result.is_dir() else result.parent) / str(verb.default_output)
            check_own_report(given[name])
    return given


def _infer(verb: Verb, given: dict[str, Any], output: Path, force: bool) -> None:
    """A long run keeps its finished blocks in the output's folder."""
    from localgrn.engine.checkpoint import discard

    try:
        with warnings.catch_warnings():
            if given.get("progress", True):  # The summary has them.
                warnings.simplefilter("ignore", DataWarning)
            network = verb.call(given | {"checkpoint": output / CHECKPOINT_FOLDER})
    except KeyboardInterrupt:
        click.echo("\nStopped. The same command goes on from the blocks that were saved.", err=True)
        sys.exit(INTERRUPTED_STATUS)
    network.save(output, force)
    discard(output / CHECKPOINT_FOLDER)
    if given.get("progress", True) and _is_by_group(verb, given):
        click.echo(
            f"Wrote {output / GROUP_FILES[0]}, and beside it a folder with each network's report.", err=True
        )
    elif given.get("progress", True):
        click.echo(f"Wrote {output / 'edges.tsv'}. Open {output / 'report.html'} to explore it.", err=True)
