"""The Galaxy wrappers against the click commands. Needs no Galaxy."""

import copy
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest
from click.testing import CliRunner

from localgrn.cli.app import app
from localgrn.core.version import __version__

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "galaxy_tools" / "localgrn"
DATA = FOLDER / "test-data"
NAMES = sorted(path.stem for path in FOLDER.glob("*.xml") if not path.stem.startswith("macros"))


def expanded(element, macros):
    """The element with Galaxy's <expand> and <yield> carried out."""
    children = []
    for child in element:
        if child.tag != "expand":
            children.append(expanded(child, macros))
            continue
        macro = macros.find(f"xml[@name='{child.get('macro')}']")
        values = {
            key.removeprefix("token_"): value for key, value in macro.items() if key.startswith("token_")
        }
        text = ElementTree.tostring(macro, encoding="unicode")
        for key, value in (values | child.attrib).items():
            text = text.replace(f"@{key.upper()}@", value)
        body = ElementTree.fromstring(text)
        for parent in body.findall(".//yield/.."):
            place = list(parent).index(parent.find("yield"))
            parent[place : place + 1] = copy.deepcopy(list(child))
        children += expanded(body, macros)
    element[:] = children
    return element


def load(name):
    macros = ElementTree.parse(FOLDER / "macros.xml").getroot()
    macros.extend(ElementTree.parse(FOLDER / "macros_generated.xml").getroot())
    tokens = {token.get("name"): token.text for token in macros.iter("token")}

    def filled(text):
        return re.sub(r"@[A-Z_0-9]+@", lambda found: filled(tokens[found[0]]), text)

    tool = expanded(ElementTree.parse(FOLDER / f"{name}.xml").getroot(), macros)
    for element in tool.iter():
        element.text = filled(element.text or "")
        element.attrib = {key: filled(value) for key, value in element.items()}
    return tool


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
    called = {command.name for name in NAMES for command, _ in calls(load(name))}
    # The report is an output of the tools that make a network.
    assert set(app.commands) - called == {"benchmark", "report"}
    assert set(app.commands["benchmark"].commands) <= called


@pytest.mark.parametrize("name", NAMES)
def test_the_template_passes_every_field_and_no_unknown_option(name):
    tool = load(name)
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
    tool = load(name)
    for field in tool.findall("inputs//param[@type='text']"):
        variable = field.get("name") or field.get("argument")[2:].replace("-", "_")
        uses = [
            line
            for line in tool.findtext("command").splitlines()
            if re.search(rf"\$(\w+\.)?{variable}\b", line)
        ]
        assert uses
        assert all(line.strip().startswith("#if") or "${quote(str($" in line for line in uses)


RUNS = {
    "infer": "infer {0}/expression.tsv -o result",
    "infer_by": "infer {0}/matrix.mtx --samples {0}/cell_types.tsv --by cell_type -o result",
    "regnet": "regnet {0}/expression.tsv -o result",
    "dbomm": "dbomm {0}/expression.tsv -o result",
    "baseline": "baseline pearson {0}/expression.tsv -o result",
    "cut": "cut {0}/network.npz --min-score 200 -o result",
    "evaluate": "evaluate {0}/network.npz --truth {0}/truth.tsv -o measures.tsv",
    "explain": "explain {0}/network.npz tfA a1 -o explanation",
    "conditions": "conditions {0}/network.npz -o conditions.tsv",
    "rewiring": "rewiring {0}/expression.tsv --samples {0}/samples.tsv --by treatment -o result",
    "rewired_regulators": "rewired-regulators {0}/rewired.npz -o regulators.tsv",
    "groupings": "groupings {0}/network.npz -o groupings.tsv",
    "assign": "assign {0}/network.npz tfA a1 {0}/expression.tsv -o contexts.tsv",
    "modules": "modules {0}/network.npz -o modules",
    "activity": "activity {0}/expression.tsv --regulons {0}/network.npz -o activity.tsv",
    "drivers": "drivers {0}/expression.tsv --regulons {0}/truth.tsv --samples {0}/states.tsv --by state -o drivers.tsv",
    "enrich": "enrich {0}/network.npz --gene-sets {0}/pathways.gmt -o terms.tsv",
    "promoters": "promoters {0}/network.npz --genome {0}/genome.fasta --gff {0}/genes.gff3 -o promoters",
    "simulate": "simulate -o simulation",
}


@pytest.mark.parametrize("name", RUNS)
def test_column_names_are_those_written(name, tmp_path, monkeypatch):
    """If network.npz no longer loads, run galaxy_tools/make_test_data.py."""
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke(app, [word.format(DATA) for word in RUNS[name].split()], catch_exceptions=False)
    assert run.exit_code == 0, run.output
    tables = load(name).findall("outputs/data[actions]")
    assert tables
    for table in tables:
        # The part in braces names a column that only --rounds adds.
        named = re.sub(r"\$\{.*\}", "", table.find("actions/action").get("default")).split(",")
        header = Path(table.get("from_work_dir")).read_text(encoding="utf-8").partition("\n")[0].split("\t")
        assert header[: len(named)] == named


def test_versions_and_the_conda_recipe_agree():
    assert load("infer").findtext("requirements/requirement") == "localgrn"
    assert load("infer").find("requirements/requirement").get("version") == __version__
    recipe = (ROOT / "conda-recipe" / "recipe.yaml").read_text()
    assert f'version: "{__version__}"' in recipe
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {"python" + project["requires-python"], *project["dependencies"]}
    wanted |= set(project["optional-dependencies"]["anndata"])
    listed = re.findall(r"- (.+)", recipe.partition("  run:\n")[2].partition("\n\n")[0])
    assert {line.replace(" ", "").replace("-base", "") for line in listed} == wanted
