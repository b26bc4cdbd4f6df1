"""The page's size, and what it says where something is left out."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import localgrn as lg
from localgrn.view.report import contents, genes, page, payload
from made_up import MARGINALS, related


def test_a_study_of_5000_genes_fits_in_10_mb():
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 100)).repeat(50, axis=1) + random.normal(size=(300, 5000))
    network = lg.baseline(pd.DataFrame(x).add_prefix("gene"), "pearson", progress=False)
    assert len(network.edges) > 100_000
    assert len(text := network._page()) < 10_000_000
    assert f'"length":{len(network.edges)},'.encode() in text


def test_what_is_left_out_is_said_at_its_place(visit, simulated, monkeypatch):
    network = simulated[0]
    monkeypatch.setattr(contents, "MOST_EDGES", 1000)
    monkeypatch.setattr(payload, "STUDY_BYTES", 0)
    monkeypatch.setattr(genes, "_MOST_VALUES", 0)
    report, edges = visit(network), network.edges
    assert f"holds 1,000 of the {len(edges):,} edges" in report.show("edges").text(".caution")
    report.click("a.open")
    assert "a random 100 of the 200 samples are drawn" in report.text()
    assert len(report.texts("#scatter circle")) == 100 and len(report.rows("samples")) == 200
    degrees = pd.concat([edges["source"], edges["target"]]).value_counts()
    assert f"of its {degrees.iloc[0]} edges" in report.show("gene", id=degrees.index[0]).text(".caution")
    lone = next(gene for gene in network.genes if gene not in degrees)
    assert "leaves out the levels of genes with no edge" in report.show("gene", id=lone).text()


@settings(max_examples=20)
@given(
    st.sampled_from(["regnet", "dbomm", "infer"]),
    st.integers(8, 60),
    st.integers(2, 12),
    st.sampled_from(MARGINALS),
    st.sampled_from([1e-9, 1, 1e12]),
)
def test_any_small_network_has_a_page(method, n_samples, n_genes, kind, unit):
    x = related(n_samples, n_genes, n_samples, kind) * unit
    sheet = pd.DataFrame({"half": np.arange(n_samples) % 2, "level": x.iloc[:, 0], "empty": np.nan})
    network = getattr(lg, method)(x, samples=sheet, transform="none", keep_all=True, progress=False)
    index = network._page(tests=True).decode().partition('id="index">')[2].partition("</script>")[0]
    found = json.loads(index, parse_constant=pytest.fail)
    assert found["edges"]["length"] == (network.selection.passed.sum() or min(len(network.edges), 25))


def test_a_runs_page_loads_no_plotting_or_statistics_library(simulated):
    code = "import sys, localgrn; localgrn.load(sys.argv[1])._page(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, simulated[1].parent], capture_output=True, text=True, check=True
    )
    assert not {"matplotlib", "scipy.stats", "statsmodels"} & set(loaded.stdout.split())


def test_the_libraries_are_the_pinned_ones_with_their_licences(network):
    pinned = json.loads((Path(__file__).parents[2] / "tools/report_libraries/package.json").read_text())[
        "dependencies"
    ]
    libraries, text = page._fixed_parts()["libraries"], network._page().decode()
    assert {each["name"]: each["version"] for each in libraries} == {
        name: pinned[name] for name in pinned.keys() - {"axe-core"}
    }
    for each in libraries:
        assert f"{each['name']} {each['version']} ({each['licence']})" in text and "Copyright" in each["text"]
