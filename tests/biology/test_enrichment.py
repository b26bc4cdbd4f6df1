import gzip
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from localgrn import InputError
from localgrn.analysis.overlap import overlap_p_values
from localgrn.analysis.terms import read_annotations
from localgrn.api.biology import enrich
from localgrn.io.gene_ids import GeneFinder

GENES = [f"g{i:02d}" for i in range(60)]
OBO = """format-version: 1.2

[Term]
id: GO:1
name: root
namespace: process

[Term]
id: GO:2
name: whole
is_a: GO:1 ! root

[Term]
id: GO:3
name: part
alt_id: GO:33
relationship: part_of GO:2 ! whole

[Term]
id: GO:4
name: control
relationship: regulates GO:2

[Term]
id: GO:5
name: gone
is_obsolete: true
"""


@pytest.fixture
def obo(tmp_path):
    (tmp_path / "go.obo.gz").write_bytes(gzip.compress(OBO.encode()))
    return tmp_path / "go.obo.gz"


def carriers(terms):
    members = terms.members.toarray().T
    return {term: np.flatnonzero(row).tolist() for term, row in zip(terms.table.term, members, strict=True)}


@given(st.data(), st.integers(1, 3000))
def test_p_values_are_those_of_scipy(data, n):
    term, drawn = data.draw(st.integers(1, n)), data.draw(st.integers(1, min(n, 40)))
    expected = stats.hypergeom.sf(np.arange(drawn + 1) - 1, n, term, drawn)
    np.testing.assert_allclose(
        overlap_p_values(np.arange(drawn + 1), drawn, np.array([term]), n), expected, rtol=1e-8
    )


@pytest.mark.parametrize(
    "text",
    [
        "g00\tGO:33\ng01\tGO:4\ng01\tGO:5\ng02\tGO:2\ng02\tGO:3\nabsent\tGO:2\n",
        "go\tnote\tgene\nGO:33\tx\tg00\nGO:4, GO:5\tx\tg01\nGO:2; GO:3\tx\tg02\n",
    ],
)
def test_annotations_rise_along_is_a_and_part_of_only(obo, tmp_path, text):
    (tmp_path / "go.tsv").write_text(text)
    terms = read_annotations(tmp_path / "go.tsv", obo, GeneFinder(GENES))
    assert carriers(terms) == {"GO:1": [0, 2], "GO:2": [0, 2], "GO:3": [0, 2], "GO:4": [1]}
    assert terms.members.max() == 1 and "GO:5" in terms.notes[-1]


def test_gaf_matches_ids_symbols_and_safe_synonyms_and_skips_not(obo, tmp_path):
    rows = [
        ("g00", "A", "involved_in", "g09"),
        ("P2", "g01", "", ""),
        ("P3", "C", "", "x|g02"),
        ("P4", "g03", "NOT|involved_in", ""),
        ("P5", "E", "", "g04"),
        ("P6", "F", "", "g04|g03"),
    ]
    lines = [
        f"DB\t{i}\t{s}\t{q}\tGO:4\tr\tIDA\t\tP\tn\t{other}\tgene\ttaxon:1\t2020\tDB"
        for i, s, q, other in rows
    ]
    (tmp_path / "a.gaf").write_bytes("\r\n".join(["\ufeff!gaf-version: 2.2", *lines]).encode())
    assert carriers(read_annotations(tmp_path / "a.gaf", obo, GeneFinder(GENES)))["GO:4"] == [0, 1, 2]


def test_the_background_is_the_measured_genes_and_all_terms_count(network_of, tmp_path):
    sets = {"hit": [*GENES[:5], *GENES[30:33], "unmeasured"], "weak": GENES[5:25], "miss": GENES[40:50]}
    (tmp_path / "s.gmt").write_text("".join("\t".join([k, "about", *v]) + "\n" for k, v in sets.items()))
    table = enrich(network_of(combinations(GENES[:6], 2), genes=GENES), gene_sets=tmp_path / "s.gmt", fdr=1)
    expected = [stats.fisher_exact(t, "greater").pvalue for t in ([[5, 1], [3, 51]], [[1, 5], [19, 35]])]
    assert table.term.tolist() == ["hit", "weak"] and table.genes[0] == ", ".join(GENES[:5])
    np.testing.assert_allclose(table.p_value, expected)
    np.testing.assert_allclose(table.q_value, multipletests([*expected, 1], method="fdr_bh")[1][:2])


def test_westfall_young_is_the_share_of_all_sets_that_do_as_well(network_of, monkeypatch):
    monkeypatch.setattr("localgrn.analysis.overlap.COUNTS_PER_BLOCK", 30_000)
    genes = GENES[:12]
    sets = {"a": genes[:4], "twin": genes[:4], "b": genes[2:8], "c": genes[6:9], "d": genes[8:]}
    groups = {"three": genes[:3], "five": genes[1:6]}
    table = enrich(network_of([], genes=genes), gene_sets=sets, groups=groups, fdr=1, permutations=10_000)
    for size, rows in table.groupby("group_size"):
        overlaps = np.array(
            [[len({*drawn} & {*s}) for s in sets.values()] for drawn in combinations(genes, size)]
        )
        best = stats.hypergeom.sf(overlaps - 1, 12, [len(s) for s in sets.values()], size).min(axis=1)
        np.testing.assert_allclose(
            rows.westfall_young, [(best <= p + 1e-9).mean() for p in rows.p_value], atol=0.015
        )


def test_regulons_of_an_undirected_network_take_both_ends(network_of):
    pairs = [("g05", "g00"), ("g01", "g05"), ("g05", "g02"), ("g00", "g09")]
    annotations = pd.DataFrame({"gene": GENES[:3], "term": "t"})
    table = enrich(network_of(pairs, genes=GENES, regulators=["g05"]), annotations, groups="regulons")
    assert table[["group", "overlap", "group_size"]].to_numpy().tolist() == [["g05", 3, 3]]
    with pytest.raises(InputError, match="regulators="):
        enrich(network_of(pairs), annotations, groups="regulons")


def test_a_lone_id_is_a_set_of_one(network_of):
    options = {"gene_sets": {"term": "g01"}, "groups": {"group": "g01"}, "min_size": 1, "min_term_size": 1}
    assert enrich(network_of([], genes=GENES), **options)["genes"].tolist() == ["g01"]


def test_mistakes_are_named(network_of, obo, tmp_path):
    network = network_of([], genes=GENES)
    go = pd.DataFrame({"gene": GENES[:3], "term": "GO:3"})
    assert enrich(network, go, ontology=obo).empty
    (tmp_path / "bad.obo").write_text("not found\n")
    for arguments, message in [
        ({"annotations": go}, "ontology="),
        ({"annotations": go.assign(gene="ENSG1"), "ontology": obo}, "same kind of id"),
        ({"annotations": go.assign(term="PO:1"), "ontology": obo}, "matching ontology"),
        ({"annotations": go, "ontology": tmp_path / "bad.obo"}, "OBO file"),
        ({"gene_sets": tmp_path / "bad.obo"}, "Line 1 of"),
        ({"gene_sets": tmp_path / "absent"}, "no file"),
        ({}, "either"),
        ({"gene_sets": go}, "not DataFrame. Give a table of genes and terms as annotations="),
        ({"annotations": {"set": GENES}}, "not dict. Give a mapping from names to genes as gene_sets="),
        ({"gene_sets": {"set": GENES}, "groups": go, "regulators": GENES}, "groups= must be modules"),
    ]:
        with pytest.raises(InputError, match=message):
            enrich(network, **arguments)
