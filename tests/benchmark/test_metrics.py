from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from localgrn import InputError
from localgrn.analysis.metrics import (
    Reference,
    area_under_roc,
    average_precision,
    compare_with_background,
    threshold_for,
)

GENES = list("abcde")
gene = st.sampled_from([*GENES, "unmeasured"])


def frame(rows):
    return pd.DataFrame(rows, columns=["source", "target", "score"][: len(rows[0]) if rows else 3])


@given(
    st.lists(st.tuples(gene, gene, st.integers(-2, 3)), max_size=25),
    st.lists(st.tuples(gene, gene), min_size=3, max_size=8),
    st.booleans(),
    st.booleans(),
    st.sets(st.sampled_from(GENES), min_size=2),
)
def test_measures_are_those_of_scikit_learn_on_every_pair(rows, known, directed, symmetric, regulators):
    if directed:
        pairs = [pair for pair in permutations(GENES, 2) if pair[0] in regulators]
    else:
        pairs = [pair for pair in combinations(GENES, 2) if regulators & set(pair)]
    labels = [pair in known or (not directed and pair[::-1] in known) for pair in pairs]
    assume(any(labels) and not all(labels))
    either = symmetric or not directed
    scores = [
        max((s for a, b, s in rows if (a, b) == pair or (either and (b, a) == pair)), default=-9)
        for pair in pairs
    ]
    reference = Reference(frame(known), directed=directed, genes=GENES, regulators=regulators)
    curve = reference.rank(frame(rows), symmetric=symmetric).curve()
    assert reference.n_pairs == len(pairs)
    assert average_precision(curve) == pytest.approx(average_precision_score(labels, scores))
    assert area_under_roc(curve) == pytest.approx(roc_auc_score(labels, scores))


def test_the_background_test_is_welchs():
    scores = np.random.default_rng(0).normal(size=20)
    edges = frame([(*pair, score) for pair, score in zip(permutations(GENES, 2), scores, strict=True)])
    ranking = Reference(edges.iloc[:6, :2], directed=True, genes=GENES).rank(edges, symmetric=False)
    expected = stats.ttest_ind(scores[:6], scores[6:], equal_var=False, alternative="greater")
    assert compare_with_background(ranking).t_p_value == pytest.approx(expected.pvalue)


def test_thresholds():
    edges = frame([("a", "b", 9), ("a", "c", 8), ("a", "d", 7), ("b", "c", 6), ("b", "d", 6), ("b", "e", 5)])
    truth = frame([("a", "b"), ("a", "d"), ("b", "c"), ("c", "e")])

    def find(**wanted):
        return threshold_for(edges, truth, directed=True, genes=GENES, regulators=None, **wanted)

    assert [find(precision=p) for p in (1, 0.7, 0.65, 0.6, 0.5)] == [9, 9, 7, 6, 5]
    assert [find(recall=r) for r in (0.1, 0.5, 0.75)] == [9, 7, 6]
    with pytest.raises(InputError, match=r"best is 0\.75"):
        find(recall=1)
