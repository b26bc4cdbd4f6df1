"""What even --force leaves alone. The `shell` fixture checks that a refusal changes no file."""

import os
import shutil
from pathlib import Path

import pytest

import localgrn as lg
from localgrn.api.verb import VERBS, Verb


@pytest.mark.parametrize(
    "line",
    [
        "evaluate out --truth truth.tsv -o truth.tsv",
        "evaluate out --truth truth.tsv -o out/../truth.tsv",
        "evaluate out --truth link.tsv -o truth.tsv",
        "evaluate out --truth truth.tsv -o link.tsv",
        "evaluate out --truth truth.tsv -o hard.tsv",
        "evaluate out --truth truth.tsv --plot truth.tsv --figure-format png",
        "evaluate truth.tsv --truth out/edges.tsv -o truth.tsv",
        "conditions out --samples samples.tsv -o samples.tsv",
        "conditions out -o out/edges.tsv",
        "explain out G06 G11 --samples why/conditions.tsv -o why",
        "assign out G06 G11 expression.tsv -o expression.tsv",
        "assign out G06 G11 why -o why/conditions.tsv",
        "report out --samples samples.tsv -o samples.tsv",
        "report out -o out/network.npz",
        "export out/network.npz -o out/network.npz --format tsv",
        "export out -o out/run.json --format tsv",
        "summary out --genes regulators.txt --figure regulators.txt",
        "tree out G06 --figure out/edges.tsv --figure-format png",
        "cut out -o out --top 3",
        "cut out/network.npz -o out --top 3",
        "dbomm expression.tsv --regulators out/edges.tsv -o out",
    ],
)
def test_an_input_is_never_replaced(shell, line):
    Path("link.tsv").symlink_to("truth.tsv")
    Path("hard.tsv").hardlink_to("truth.tsv")
    Path("why").mkdir()
    shutil.copy("samples.tsv", "why/conditions.tsv")
    assert "an input is never replaced" in shell(f"{line} --force", 2)


@pytest.mark.parametrize("name", ["network.npz", "edges.tsv", "run.json", "report.html"])
def test_no_other_writer_replaces_a_part_of_a_result(shell, name):
    shutil.copytree("out", "other")
    Path("link").symlink_to(f"other/{name}")
    for output in (f"other/{name}", "link"):
        assert "part of a saved result" in shell(f"export out -o {output} --format tsv --force", 2)


def test_python_has_the_same_guard(here, monkeypatch):
    monkeypatch.setenv("HOME", str(here.absolute()))
    shutil.copy("out/network.npz", "alone.dat")
    loaded, fresh = lg.load("out"), lg.baseline("~/expression.tsv", "pearson", progress=False)
    os.chdir("out")
    for refused in (
        lambda: loaded.export("network.npz", "tsv", force=True),
        lambda: loaded.cut(top=3).save(".", force=True),
        lambda: loaded.report("../samples.tsv", "../samples.tsv", force=True),
        lambda: fresh.export("../expression.tsv", force=True),
        lambda: fresh.export("../alone.dat", "tsv", force=True),
    ):
        with pytest.raises(lg.InputError, match=r"an input is never replaced|part of a saved result"):
            refused()
    fresh.save(".", force=True)
    assert lg.load(".").method == "pearson"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("modules out", "genes.tsv"),
        ("modules out", "heatmap.png"),
        ("explain out G06 G11", "conditions.tsv"),
        ("simulate", "expression.tsv"),
        ("promoters out --genome truth.tsv --gff truth.tsv", "promoters.tsv"),
        ("cut out", "edges.tsv"),
        ("dbomm expression.tsv", "report.html"),
    ],
)
def test_a_users_file_in_an_output_folder_is_named_before_any_work(shell, monkeypatch, line, name):
    Path("mine").mkdir()
    Path("mine", name).write_text("gene\tmodule\n")
    monkeypatch.setattr(Verb, "call", lambda *_: pytest.fail("The work began."))
    assert f"holds {name}" in shell(f"{line} -o mine --force", 2)


@pytest.mark.parametrize("with_ledger", [True, False])
@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("modules out", "heatmap.png"),
        ("explain out G06 G11 --figure-format svg", "membership.tsv"),
        ("simulate --n-genes 10", "samples.tsv"),
    ],
)
def test_force_replaces_our_own_files_until_the_user_does(shell, line, name, with_ledger):
    shell(f"{line} -o new")
    if not with_ledger:  # As 0.2.0 left it.
        Path("new/.localgrn.json").unlink()
        for newer in (*Path("new").glob("traits.*"), *Path("new").glob("eigengenes.tsv")):
            newer.unlink()
        for table in (*Path("new").glob("genes.tsv"), *Path("new").glob("hubs.tsv")):
            table.write_text(table.read_text().replace("\tkme\n", "\n"))
    assert "give --force" in shell(f"{line} -o new", 2)
    shell(f"{line} -o new --force")
    with Path("new", name).open("ab") as file:
        file.write(b"my note\n")
    assert f"holds {name}, which localgrn did not write" in shell(f"{line} -o new --force", 2)


def test_a_report_replaces_its_results_page_but_not_the_users(shell):
    shell("report out --force")
    Path("out/report.html").write_text("<p>mine")
    for line in ("report out", "dbomm expression.tsv -o out"):
        assert "holds report.html, which localgrn did not write" in shell(f"{line} --force", 2)


def test_a_file_that_is_named_outright_is_replaced(shell):
    for name in ("mine.tsv", "out/mine.tsv"):
        Path(name).touch()
        assert "give --force" in shell(f"export out -o {name}", 2)
        shell(f"export out -o {name} --force")
        assert Path(name).read_bytes() == Path("out/edges.tsv").read_bytes()


def test_a_table_and_a_figure_need_a_name_each(shell):
    assert "different names" in shell("evaluate out --truth truth.tsv -o a.png --plot ./a.png", 2)


def test_a_checkpoint_is_no_input():
    assert VERBS["infer"].inputs({"x": "x.tsv", "checkpoint": "."}) == (Path("x.tsv").absolute(),)
