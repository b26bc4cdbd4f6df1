"""Runs the manual's `sh` and `python` examples as written, among generated files with the names that they use."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import localgrn as lg
from localgrn.datasets.dream4 import find_set
from localgrn.datasets.examples import Example
from localgrn.io.edge_lists import read_edges

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WORKED = {"tutorial.md", "drivers.md", "priors.md", "rewiring.md", "time-courses.md", "single-cells.md"}
ELSEWHERE = {"galaxy.md", "r.md", "r-baselines.md", *WORKED}
"""These need Galaxy, R or public data, and have tests of their own."""
NOT_RUN = re.compile(r"^(meme|make|pip|localgrn benchmark|localgrn example) .*$", re.MULTILINE)
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "test-data", folder / "test-data")
    simulation = lg.simulate(60, 120, conditional=0.2, counts="bulk", seed=1)
    hub = simulation.truth["regulator"].mode()[0]
    source, target = simulation.truth[simulation.truth["regulator"] != hub].iloc[0, :2]
    names = {hub: "lexA", source: "glnG", target: "ddpA"}
    others = simulation.expression.columns.difference(list(names))
    names |= {others[0]: "POU2AF1", others[1]: "TCF3"}
    x, regulators = (
        simulation.expression.rename(columns=names),
        [names.get(g, g) for g in simulation.regulators],
    )
    sheet = simulation.samples.assign(condition=np.arange(120) // 2)
    genes, rng = list(x.columns), np.random.default_rng(0)

    for name in ("counts.tsv", "counts.txt.gz"):
        x.T.to_csv(folder / name, sep="\t", index_label="gene")
    (folder / "counts").mkdir()
    for sample, counts in x.iterrows():
        counts.to_csv(folder / f"counts/{sample}.txt", sep="\t", header=False)
    sheet.to_csv(folder / "samples.csv")
    sheet.to_csv(folder / "samples.tsv", sep="\t")
    simulation.truth.iloc[:, :2].replace(names).to_csv(folder / "known.tsv", sep="\t", index=False)
    pd.DataFrame({"gene": genes, "operon": genes}).to_csv(folder / "operons.tsv", sep="\t", index=False)
    terms = [f"GO:000000{number}" for number in range(1, 7)]
    texts = {
        "tfs.txt": regulators,
        "pathways.gmt": ["\t".join([term, "", *genes[number::6]]) for number, term in enumerate(terms)],
        "go-basic.obo": [
            f"[Term]\nid: {term}\nname: {term}\nnamespace: biological_process\n" for term in terms
        ],
        "sgd.gaf.gz": ["!gaf-version: 2.2"]
        + [
            f"DB\t{g}\t{g}\tinvolved_in\t{terms[n % 6]}\tREF:1\tIDA\t\tP\t\t\tgene\ttaxon:1\t20200101\tDB\t\t"
            for n, g in enumerate(genes)
        ],
        "genome.fasta.gz": [">chr", "".join(rng.choice(list("ACGT"), 62_000))],
        "genes.gff3.gz": ["##gff-version 3"]
        + [
            f"chr\t.\tgene\t{1000 * n + 300}\t{1000 * n + 900}\t.\t+\t.\tID={g};Name={g}"
            for n, g in enumerate(genes)
        ],
    }
    for name, lines in texts.items():
        content = "\n".join([*lines, ""]).encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    net = lg.infer(x, regulators=regulators, samples=sheet, progress=False)
    for name in ("out", "regnet_out", "dbomm_out"):
        net.save(folder / name)
    net.export(folder / "other_tool.tsv", "pyscenic")
    return folder, {
        "lg": lg,
        "net": net,
        "a": net,
        "b": net.cut(per_gene=2),
        "sheet": sheet,
        "new_samples": np.log2(x + 1),
    }


def run_page(page, folder, names):
    examples = EXAMPLE.findall(page.read_text(encoding="utf-8"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in examples:
        if language == "python":
            exec(code, names)
            continue
        if re.search(r"-o out\b", code):
            shutil.rmtree(folder / "out", ignore_errors=True)
        done = subprocess.run(
            ["bash", "-ec", NOT_RUN.sub("", code)],
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if page.name not in ELSEWHERE and EXAMPLE.search(page.read_text(encoding="utf-8"))
    ],
    ids=lambda page: page.name,
)
def test_examples_run(page, workspace, tmp_path, monkeypatch):
    shutil.copytree(workspace[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    run_page(page, tmp_path, dict(workspace[1]))


def like_the_example(data, name):
    """The benchmarks' copy of a study, which may have fewer genes."""
    if name == "time-course":
        found = find_set(data / "dream4", "timeseries", 1)
        x, known = pd.read_csv(found.expression, sep="\t"), read_edges(found.truth).query("score > 0")
        sheet = pd.DataFrame({"time": (times := x.pop("Time")), "series": (times == 0).cumsum()})
        x.index = sheet.index = pd.Index([f"S{row}" for row in x.index], name="sample")
        return Example("", x, sheet, list(x), known)
    folder = data / {"ecoli": "ecoli_precise"}.get(name, name)
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0, converters={0: str})
    x = pd.read_csv(folder / "expression.tsv.xz", sep="\t").set_axis(sheet.index)
    if name != "ecoli":
        known = pd.read_csv(data / "human/collectri.tsv", sep="\t")
        return Example("", x, sheet, (folder / "regulators.txt").read_text().split(), known)
    names = (
        pd.read_csv(folder / "genes.tsv", sep="\t", index_col="gene")["gene_name"]
        .drop_duplicates(keep=False)
        .dropna()
    )
    known = pd.read_csv(folder / "truth.tsv", sep="\t").map(lambda gene: names.get(gene, gene))
    return Example("", x.rename(columns=names), sheet, sorted(set(known["regulator"])), known)


@pytest.fixture
def follow(request, tmp_path, monkeypatch):
    """Runs a worked page, and gives the names that its code defined."""

    def run(page):
        (name,) = set(
            re.findall(
                r"^localgrn example (\S+)", (path := ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE
            )
        )
        if published := os.environ.get("LOCALGRN_EXAMPLES"):
            lg.example(name, published).save(tmp_path / name)
        else:
            like_the_example(request.getfixturevalue("shared") / "data", name).save(tmp_path / name)
        monkeypatch.chdir(tmp_path)
        run_page(path, tmp_path, names := {})
        return names

    return run


def test_the_tutorial_finds_what_it_says(follow):
    names = follow("tutorial.md")
    assert names["why"].context == "positive in lineage = B"
    assert names["marking"].pattern == "between"


def test_the_page_on_drivers_finds_what_it_says(follow):
    found = follow("drivers.md")["found"].query("q_value <= 0.05").groupby("value")["regulator"].agg(set)
    assert {"RFX5", "PAX5", "TCF3", "EBF1"} <= found["B"] and {"RUNX1", "ETS1"} <= found["T"]


def test_the_page_on_priors_finds_what_it_says(follow):
    new = follow("priors.md")["new"]
    assert {"ybdL", "mmuP"} <= set(new.query("source == 'metJ'")["target"])


def test_the_page_on_rewiring_finds_what_it_says(follow):
    why = follow("rewiring.md")["why"]
    assert why.is_edge and why.contexts["pearson_r"].round(1).tolist() == [0.6, -0.4]


def test_the_page_on_time_courses_finds_what_it_says(follow):
    names = follow("time-courses.md")
    assert names["judged"].precision > 0.7 and names["net"].edges["lag"].median() == 50


def test_the_page_on_cells_finds_what_it_says(follow):
    names = follow("single-cells.md")
    best = names["found"].specific.query("rank <= 5").groupby("value")["regulator"].agg(set)
    assert "SPI1" in best["CD14+"] and "SPIB" in best["B cell"] and "TBX21" in best["NK cell"]
    assert names["why"].pattern == "between"
    shared = names["nets"].edges.query("status == 'shared'")
    assert {"FOS", "JUN"} in map(set, shared[["source", "target"]].to_numpy())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)$", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
