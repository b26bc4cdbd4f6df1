"""What the verbs' records promise: documented options, current generated files, and messages that name options."""

import ast
import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import localgrn as lg
from localgrn.analysis.contexts.mixture import Mixture
from localgrn.analysis.promoters import Promoters
from localgrn.api.networks import Networks
from localgrn.api.results.drivers import Drivers
from localgrn.api.results.evaluation import Comparison, Evaluation
from localgrn.api.results.explanation import Explanation
from localgrn.api.results.modules import Modules
from localgrn.api.results.regulons import AddedRegulons
from localgrn.api.results.tree import ModelTree
from localgrn.api.verb import VERBS
from localgrn.cli.app import app
from localgrn.core.options import sections_of
from localgrn.core.spelling import spell
from localgrn.datasets.simulate import Simulation
from localgrn.methods.registry import METHODS

ROOT = Path(__file__).parents[2]
SOURCES = {
    path.relative_to(ROOT / "pkg/localgrn"): ast.parse(path.read_text("utf-8"))
    for path in (ROOT / "pkg/localgrn").rglob("*.py")
}
CLASSES = [
    lg.Network,
    AddedRegulons,
    Explanation,
    Mixture,
    ModelTree,
    Modules,
    Promoters,
    Simulation,
    Evaluation,
    Comparison,
]
PUBLIC = {name: getattr(lg, name) for name in lg.__all__ if name != "__version__"}
PUBLIC |= {owner.__name__: owner for owner in CLASSES}
PUBLIC |= {
    f"{owner.__name__}.{name}": member
    for owner in CLASSES
    for name, member in inspect.getmembers(owner, inspect.isfunction)
    if not name.startswith("_")
}
PUBLIC |= {"Drivers": Drivers, "Drivers.plot": Drivers.plot}  # Its other methods are pandas'.
PUBLIC |= {"Networks": Networks, "Networks.save": Networks.save}  # Its others are a mapping's.


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_is_whole_and_its_examples_run(name, tmp_path, monkeypatch):
    documented, sections = PUBLIC[name], sections_of(PUBLIC[name])
    if not inspect.isclass(documented):
        signature = inspect.signature(documented)
        described = re.findall(r"^(\w+) : ", sections.get("Parameters", ""), re.MULTILINE)
        assert described == [parameter for parameter in signature.parameters if parameter != "self"]
        assert ("Returns" in sections) == (signature.return_annotation is not None)
    monkeypatch.chdir(tmp_path)
    names = dict(vars(inspect.getmodule(documented)))
    examples = doctest.DocTestParser().get_doctest(sections["Examples"], names, name, None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert tried and not failed


def test_every_option_has_help():
    assert [(name, o.name) for name, verb in VERBS.items() for o in verb.options.values() if not o.help] == []


def test_the_generated_files_are_current():
    check = [sys.executable, "-m", "generate", "--check"]
    done = subprocess.run(
        check, env=os.environ | {"PYTHONPATH": str(ROOT / "tools")}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def texts(tree):
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (
        node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in docstrings
    )
    return [node.value for node in constants if isinstance(node.value, str)]


def test_messages_name_real_options_and_no_shell_flag():
    options = {name for verb in VERBS.values() for name in verb.options}
    said = [(path, text) for path, tree in SOURCES.items() if path.parts[0] != "cli" for text in texts(tree)]
    assert [(path, text) for path, text in said if re.search(r"(^|[ (])--[a-z]", text)] == []
    mentioned = {name for _, text in said for name in re.findall(r"`(\w+)=", text)}
    assert len(mentioned) > 20
    assert mentioned <= options


def test_no_method_is_known_by_name_outside_its_package():
    named = [(path, text) for path, tree in SOURCES.items() for text in texts(tree) if text in METHODS]
    assert [
        (path, text) for path, text in named if path.parts[0] != "methods" and path.name != "signatures.py"
    ] == []


def test_each_front_end_spells_options_its_own_way(tmp_path):
    network = lg.dbomm(lg.simulate(30, 60).expression, per_gene=2, progress=False)
    network.save(tmp_path / "out")
    with pytest.raises(lg.InputError, match=r"again with per_gene=9\.$"):
        network.cut(per_gene=9)
    command = ["cut", str(tmp_path / "out"), "-o", str(tmp_path / "new"), "--per-gene", "9"]
    assert CliRunner().invoke(app, command).stderr.endswith("again with --per-gene 9.\n")
    in_galaxy = CliRunner().invoke(app, command, env={"LOCALGRN_INTERFACE": "galaxy"})
    assert in_galaxy.stderr.startswith("What to do: Run it again with “Partners of each gene: 9”.\n")


def test_a_stored_note_is_spelled_for_whoever_opens_it(tmp_path):
    made = lg.simulate(30, 60)
    x = made.expression.add(5 * (made.samples["batch"] == "b1"), axis=0)
    network = lg.dbomm(x, samples=made.samples.rename(columns={"batch": "Jo's `lab`"}), progress=False)
    network.save(tmp_path)
    assert """adjust="Jo's `lab`".""" in lg.load(tmp_path).summary
    assert """--adjust 'Jo'"'"'s `lab`'.""" in CliRunner().invoke(app, ["summary", str(tmp_path)]).stdout


@pytest.mark.parametrize("text", ["`a=b`", "`a=1.2.3`", "`a='x' + 'y'`", "a=1", "`time`"])
def test_text_that_only_looks_like_an_option_stays(text):
    assert spell(text) == text


def test_values_are_checked_alike_in_every_verb():
    assert lg.simulate(5.0, 6.0, counts="BULK").expression.shape == (6, 5)
    with pytest.raises(
        lg.InputError, match=r"^in_degree= must be a number of at least 1 and at most 10, not 0\.$"
    ):
        lg.simulate(in_degree=0)
    with pytest.raises(lg.InputError, match="Pearson correlation has no option n_trees="):
        lg.baseline(lg.simulate().expression, "pearson", n_trees=5)
    with pytest.raises(TypeError, match=r"infer\(\).*frd"):
        lg.infer([], frd=0.1)
