"""The Galaxy wrappers against the click commands. Needs no Galaxy."""

import re
import tomllib
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from generate.galaxy_xml import FOLDER, load_tool
from localgrn.cli.app import app
from localgrn.core.version import __version__

ROOT = Path(__file__).parents[2]
DATA = FOLDER / "test-data"
NAMES = sorted(path.stem for path in FOLDER.glob("*.xml") if not path.stem.startswith("macros"))


def calls(tool):
    """Each localgrn command in the template, with the text of its arguments."""
    for words in re.split(r"\blocalgrn ", tool.findtext("command"))[1:]:
        command, path = app, words.split()
        while isinstance(command, click.Group):
            command = command.commands[path.pop(0)]
        yield command, words


def options_of(command):
    options = (p for p in command.params if isinstance(p, click.Option))
    return {max(option.opts, key=len): option for option in options}


def fields_of(tool):
    return tool.findall("inputs//param[@argument]")


def test_every_command_has_a_tool():
    called = {command.name for name in NAMES for command, _ in calls(load_tool(name))}
    assert set(app.commands) - called == {"benchmark"}
    assert set(app.commands["benchmark"].commands) <= called


@pytest.mark.parametrize("name", NAMES)
def test_the_template_passes_every_field_and_no_unknown_option(name):
    tool = load_tool(name)
    for command, words in calls(tool):
        assert set(re.findall(r"(?<!\S)--[a-z][\w-]*", words)) <= set(options_of(command))
    command, words = next(calls(tool))
    for field in fields_of(tool):
        flag = field.get("argument")
        variable = field.get("name", flag[2:].replace("-", "_"))
        if field.get("type") == "boolean":
            option = options_of(command)[flag]
            assert [field.get("truevalue"), field.get("falsevalue")] == [
                flag,
                *(option.secondary_opts or [""]),
            ]
            assert re.search(rf"^\s*\$(\w+\.)?{variable}$", words, re.MULTILINE), flag
        elif field.find(f"option[@value='{flag}']") is not None:
            assert re.search(rf"^\s*\$(\w+\.)?{variable}$", words, re.MULTILINE), flag
        elif field.get("type").startswith("data"):
            assert f"{flag} " in words
        else:
            assert re.search(rf"{flag} \S*\$(\w+\.)?{variable}\b", words), flag
    assert ("--threads" in options_of(command)) == ('--threads "\\${GALAXY_SLOTS:-1}"' in words)


@pytest.mark.parametrize("name", NAMES)
def test_free_text_is_quoted(name):
    tool = load_tool(name)
    for field in tool.findall("inputs//param[@type='text']"):
        variable = field.get("name") or field.get("argument")[2:].replace("-", "_")
        uses = [
            line
            for line in tool.findtext("command").splitlines()
            if re.search(rf"\$(\w+\.)?{variable}\b", line)
        ]
        assert uses
        assert all(line.strip().startswith("#if") or "${quote(str($" in line for line in uses)


@pytest.mark.parametrize("name", sorted(set(NAMES) - {"export"}))
def test_every_table_gets_its_column_names(name):
    tool = load_tool(name)
    tables = {
        f"{data.get('name')}={data.get('from_work_dir')}"
        for data in tool.findall("outputs/data[@format='tabular']")
    }
    assert set(re.findall(r"\w+=\S+", tool.findtext("command").partition("column_names.py'")[2])) == tables


def test_the_stored_test_network_opens():
    """If not, run galaxy_tools/make_test_data.py."""
    run = CliRunner().invoke(app, ["explain", str(DATA / "network.npz"), "tfA", "a1"])
    assert run.exit_code == 0, run.output


def test_an_error_starts_with_the_cure_and_names_the_field(tmp_path):
    (table := tmp_path / "Expression table (mine.tsv)").write_text(
        (DATA / "expression.tsv").read_text().replace("\na2\t", "\na1\t")
    )
    run = CliRunner().invoke(
        app, ["infer", str(table), "-o", str(tmp_path / "out")], env={"LOCALGRN_INTERFACE": "galaxy"}
    )
    cure, cause = run.output.splitlines()
    assert cure.startswith("What to do: ") and "“Repeated gene ids" in cure
    assert "Expression table (mine.tsv)" in cause


def test_versions_and_the_conda_recipe_agree():
    assert load_tool("infer").findtext("requirements/requirement") == "localgrn"
    assert load_tool("infer").find("requirements/requirement").get("version") == __version__
    recipe = (ROOT / "conda-recipe" / "recipe.yaml").read_text()
    assert f'version: "{__version__}"' in recipe
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {"python" + project["requires-python"], *project["dependencies"]}
    wanted |= set(project["optional-dependencies"]["anndata"])
    listed = re.findall(r"- (.+)", recipe.partition("  run:\n")[2].partition("\n\n")[0])
    assert {line.replace(" ", "").replace("-base", "") for line in listed} == wanted
