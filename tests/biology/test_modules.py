from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localgrn import InputError
from localgrn.analysis import partition
from localgrn.analysis.modules import modules_of, read_modules
from localgrn.api.biology import modules

A, B, C = list("abcdef"), list("ghijk"), list("wxyz")
PAIRS = [*combinations(A, 2), *combinations(B, 2), *combinations(C, 2), ("a", "g"), ("p", "q")]
METHODS = ["communities", "components", "hierarchical"]


@pytest.mark.parametrize(
    ("method", "expected"),
    [("communities", [A, B, C]), ("hierarchical", [A, B, C]), ("components", [A + B, C])],
)
def test_planted_modules_are_found_largest_first(network_of, method, expected):
    found = modules(network_of(PAIRS), method)
    assert [sorted(genes) for genes in found.sets().values()] == expected
    assert found.membership[["p", "q"]].tolist() == [0, 0]
    assert found.table.edges.iloc[-1] == 6
    assert found.hubs.iloc[0][["gene", "degree"]].tolist() == ["a", 6]


def test_the_hierarchy_can_be_cut_to_a_number(network_of):
    for count in (1, 2, 3, 7):
        assert len(modules(network_of(PAIRS), "hierarchical", n_modules=count, min_size=1).table) == count


def test_a_directed_pair_counts_once(network_of):
    found = modules(network_of([("a", "b"), ("b", "a"), ("a", "c")], directed=True), "components")
    assert found.genes[["gene", "degree", "targets"]].to_numpy().tolist() == [
        ["a", 2, 2],
        ["b", 1, 1],
        ["c", 1, 0],
    ]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.integers(-2, 2))), st.sampled_from(METHODS)
)
def test_modules_ignore_row_order_and_stay_within_components(rows, method):
    edges = pd.DataFrame(
        [(f"g{a}", f"g{b}", s) for a, b, s in rows if a != b], columns=["source", "target", "score"]
    )
    found = modules_of(edges, method, min_size=1)
    pd.testing.assert_frame_equal(found.genes, modules_of(edges[::-1], method, min_size=1).genes)
    parts = list(nx.connected_components(nx.from_pandas_edgelist(edges)))
    assert all(any(set(genes) <= part for part in parts) for genes in found.sets().values())
    assert found.table.genes.sum() == sum(map(len, parts))


def test_modularity_is_that_of_networkx(network_of):
    graph = partition.Graph.of(network_of(PAIRS).edges)
    labels = np.arange(len(graph.genes)) // 5
    groups = [set(graph.genes[labels == label]) for label in set(labels)]
    expected = nx.community.modularity(nx.Graph(PAIRS), groups, resolution=1.5)
    assert partition.modularity(graph, labels, 1.5) == pytest.approx(expected)


def test_saving_keeps_names_as_text(network_of, tmp_path):
    found = modules(network_of([*PAIRS, ("a", "$\\bad$"), ("b", "NA")]), "hierarchical")
    found.save(tmp_path, figure_format="svg")
    assert "$\\bad$" in (tmp_path / "heatmap.svg").read_text()
    assert read_modules(tmp_path / "genes.tsv") == {
        str(number): genes for number, genes in found.sets().items()
    }
    with pytest.raises(InputError, match="force="):
        found.save(tmp_path)


def test_an_empty_network_has_empty_tables(network_of, tmp_path):
    modules(network_of([])).save(tmp_path)
    assert (tmp_path / "modules.tsv").read_text() == "module\tgenes\tedges\thubs\n"


def test_too_many_genes_for_a_hierarchy(network_of):
    with pytest.raises(InputError, match="limited to 10,000"):
        modules(network_of([("hub", f"g{i}") for i in range(10_000)]), "hierarchical")
