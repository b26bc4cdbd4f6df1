"""Every view of unusual runs shows, with no error and no stray word."""

import re

import numpy as np
import pytest

import localgrn as lg
from made_up import gated, independent, related

QUIET = {"progress": False}


def with_gaps():
    made = lg.simulate(40, 150, conditional=0.4)
    x = made.expression.mask(np.random.default_rng(0).random(made.expression.shape) < 0.03)
    sheet = made.samples.mask(np.random.default_rng(1).random(made.samples.shape) < 0.05)
    return lg.infer(x, samples=sheet, **QUIET)


def rewired_by(column):
    made = lg.simulate(30, 200, conditional=0.4)
    sheet = made.samples.assign(arm=made.samples["treatment"] + np.tile(["_a", "_b"], 100))
    return lg.rewiring(made.expression, samples=sheet, by=column, **QUIET)


def repeated_measures():
    made = lg.simulate(30, 120, time_points=6)
    return lg.regnet(made.expression, samples=made.samples, time="none", series="series", **QUIET)


def one_group_with_a_prior():
    made = lg.simulate(60, 160)
    given = {"samples": made.samples, "prior": made.truth.iloc[:, :3]}
    return lg.infer(made.expression, **given, by="treatment", **QUIET)["control"]


RUNS = {
    "gaps": with_gaps,
    "four groups": lambda: rewired_by("arm"),
    "nothing rewired": lambda: rewired_by("age"),
    "repeated measures": repeated_measures,
    "one group with a prior": one_group_with_a_prior,
    "a gene's own rule": lambda: lg.regnet(gated(0), **QUIET),
    "no edge": lambda: lg.infer(independent(30, 5, 0), **QUIET),
    "two genes": lambda: lg.dbomm(related(40, 2, 0), keep_all=True, **QUIET),
    "filtered": lambda: lg.infer(lg.simulate(30, 100).expression, **QUIET).cut(top=2),
}


@pytest.mark.parametrize("run", RUNS)
def test_every_view_shows(visit, run):
    network = RUNS[run]()
    report, pairs = visit(network), network.edges if len(network.edges) else network.candidates
    places = [
        (view, {}) for view in report.run("() => [...tabs.children].map((tab) => tab.dataset.view)", None)
    ]
    places += [("gene", {"id": gene}) for gene in (*pairs["source"][:1], network.genes[-1])] + [
        ("module", {"id": 1})
    ]
    examples = pairs.groupby("pattern").head(1) if "pattern" in pairs else pairs[:1]
    places += [("edge", pair) for pair in examples[["source", "target"]].to_dict("records")]
    for view, place in places:
        text = report.show(view, **place).text()
        assert not re.search(
            r"undefined|NaN|null|false\b(?! disc)|\[object|could not be shown|No such edge", text
        ), view
