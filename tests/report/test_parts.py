"""Each thing that a run may hold has its place on the page."""

import re
from pathlib import Path

import numpy as np
import pytest

import localgrn as lg
from localgrn.view.palette import module_colour
from made_up import independent, related
from report.pages import ids, number, to_digits, to_hundredths


def tabs(report):
    return report.texts("#tabs a")


def test_a_runs_own_page_describes_activities_without_testing_them(visit, saved):
    made = lg.simulate(150, 120)
    hub = made.truth["regulator"].mode()[0]
    groups = np.array(["low", "middle", "high"])[(made.expression[hub].rank().astype(int) - 1) // 40]
    sheet = made.samples.assign(state=groups, dose=made.expression[hub])
    network, page = saved(lg.infer(made.expression, samples=sheet, progress=False))
    activity, report = lg.activity(made.expression, network), visit(page)
    report.show("drivers", column="state")
    assert hub in report.texts("#map-drivers text") and "any may be chance" in report.text()
    shown = [number(text) for text in report.texts("#map-drivers text") if re.fullmatch(r"[01]\.\d\d", text)]
    assert to_hundredths(np.corrcoef(activity[hub], groups == "high")[0, 1]) in shown
    names = [
        text for text in report.show("drivers", column="dose").texts("#map-drivers text") if text in activity
    ]
    assert names[0] == activity.corrwith(sheet["dose"]).idxmax()
    assert report.show("gene", id=hub.lower()).text("h2").startswith(hub)


def test_activity_drivers_and_traits_are_those_of_their_verbs(visit, tmp_path):
    made = lg.simulate(150, 120)
    hub = made.truth["regulator"].mode()[0]
    sheet = made.samples.assign(
        state=np.where(made.expression[hub] > made.expression[hub].median(), "on", "off")
    )
    network = lg.infer(made.expression, samples=sheet, adjust="batch", progress=False)
    report = visit(network)

    drivers = lg.drivers(made.expression, network, samples=sheet, by="state", adjust="batch")
    passed, rows = drivers.query("q_value <= 0.05"), report.show("drivers", column="state").rows("drivers")
    assert [(row["Regulator"], row["Value"]) for row in rows] == list(
        zip(passed["regulator"], passed["value"], strict=True)
    )
    assert [number(row["q-value"]) for row in rows] == [to_digits(each, 2) for each in passed["q_value"]]
    assert rows[0]["Regulator"] == hub
    report.show("gene", id=hub, activity="age")
    heights = report.run(
        "() => [...document.querySelectorAll('#chart-activity circle')].map((dot) => -dot.cy.baseVal.value)",
        None,
    )
    assert np.corrcoef(heights, drivers.activity[hub])[0, 1] > 0.9999

    traits = lg.modules(network).traits.query("column == 'state' and q_value <= 0.05")
    rows = report.show("modules", column="state").rows("traits")
    assert len(rows) and [row["Module"] for row in rows] == [f"Module {each}" for each in traits["module"]]
    assert [number(row["r"]) for row in rows] == [to_hundredths(each) for each in traits["r"]]

    network.save(tmp_path / "run")
    assert "localgrn report" in visit(tmp_path / "run/report.html").show("drivers").text()
    network.report(tmp_path / "one.html", by="state", title="Our <study>")
    report = visit(tmp_path / "one.html").show("drivers")
    assert report.text("h1") == "Our <study>" and len(report.texts("main option")) == 1
    with pytest.raises(lg.InputError, match="stat"):
        network.report(tmp_path / "two.html", by="status")


def test_shared_contexts_are_those_of_groupings(visit, simulated):
    wanted, rows = simulated[0].groupings(), visit(simulated[1]).show("conditions").rows("groupings")
    titles = {
        "Samples": "size",
        "Only inside": "only_inside",
        "Only outside": "only_outside",
        "Reversing": "reversing",
    }
    assert len(rows) and [row["Group"] for row in rows] == wanted["grouping"].tolist()
    assert [[number(row[title]) for title in titles] for row in rows] == wanted[
        list(titles.values())
    ].to_numpy().tolist()


def test_sample_checks_show(visit, ecoli):
    rows = visit(ecoli[1]).click("a:has-text('were left out')").rows("left")
    assert len(rows) and {row["Sample"]: row["Reason"] for row in rows} == ecoli[0].data.left_out


def test_a_prior_shows_origins_and_unmeasured_regulators(visit, with_prior):
    report, edges = visit(with_prior), with_prior.edges
    rows = report.show("edges", origin="new").rows("edges")
    assert len(rows) and ids(rows, "Target") == edges.query("origin == 'new'")["target"].tolist()
    edge = edges[~edges["source"].isin(with_prior.genes)].iloc[0]
    assert "It was not measured" in report.search(edge["source"]).text("#sentence")
    report.click("#table-targets a.open")
    assert f"{edge['source']} activity" in report.text("#scatter svg")
    assert report.facts()["Rests on"] == "activity"


def test_a_time_course_shows_lags_and_both_genes_against_time(visit, timed):
    edge = timed.edges.query("lag > 0").iloc[0]
    report = visit(timed).show("edge", source=edge["source"], target=edge["target"])
    assert timed.explain(edge["source"], edge["target"]).summary.split("\n")[2] in report.text("#sentence")
    assert "step earlier" in report.text("#scatter svg")
    for number_, gene in enumerate(edge[["source", "target"]]):
        assert (
            len(report.texts(f"#course-{number_} [data-mark=link] path")) == timed.data.courses.follows.sum()
        )
        heights = report.run(
            "(id) => [...document.querySelectorAll(id)].map((dot) => -dot.cy.baseVal.value)",
            f"#course-{number_} circle",
        )
        levels = timed.explain(edge["source"], edge["target"]).values[gene]
        assert np.corrcoef(heights, levels)[0, 1] > 0.9999


def test_rewiring_shows_changes_and_regulators(visit, rewired):
    report = visit(rewired)
    assert report.text("h1").startswith("Rewiring by treatment") and "Drivers" not in tabs(report)
    (row,) = report.show("rewired").rows("rewired")
    assert [row[title] for title in ("Regulator", "Rewired", "Share", "Reversed")] == ["x", "1", "100%", "1"]
    assert "is reversed in drug" in report.show("edge", source="x", target="y").text("#sentence")
    (row,) = report.show("edges", condition="in treatment = drug").rows("edges")
    assert number(row["r there"]) == number(row["r in drug"]) == to_hundredths(rewired.edges["r_drug"][0])


def test_each_cell_types_page_compares_all_types(visit, made_cells, tmp_path):
    networks = lg.infer(made_cells.expression, samples=made_cells.samples, by="treatment", progress=False)
    networks.save(tmp_path / "run")
    report = visit(tmp_path / "run/treated/report.html").click("#tabs a:text-is('Cell types')")
    assert report.text("h1").endswith(", treatment = treated")
    assert [number(row["Edges"]) for row in report.rows("networks")] == [
        len(each.edges) for each in networks.values()
    ]
    shown = [
        [row[title] for title in ("Regulator", "Target", "Across groups", "Holds in")]
        for row in report.rows("pairs")
    ]
    assert shown == networks.edges[["source", "target", "status", "holds_in"]].to_numpy().tolist()
    statuses = {frozenset(row[:2]): row[2] for row in shown}
    rows = report.show("edges").rows("edges")
    assert len(rows) and all(
        row["Across groups"] == statuses[frozenset((row["Regulator"], row["Target"]))] for row in rows
    )


def test_empty_baseline_and_old_results_have_pages(visit):
    report = visit(lg.dbomm(independent(40, 20, 0), progress=False))
    assert report.text("h2") == "No edge was found" and len(report.rows("edges")) == 25
    assert "did not pass the cut" in report.click("a.open").text("#sentence")
    report = visit(lg.baseline(related(50, 10, 0), "euclidean", keep_all=True, progress=False))
    assert "Conditions" not in tabs(report)
    assert "No contexts were sought" in report.show("edges").click("a.open").text()
    assert len(report.texts("#scatter circle")) == 50
    old = next(Path(__file__).parents[1].glob("network/format-1/**/*.npz"))
    assert len(visit(network := lg.load(old)).show("edges").rows("edges")) == len(network.edges)


def test_an_address_that_names_nothing_gets_an_answer(visit, network):
    report = visit(network)
    assert report.show("edge", source="x", target="nothing").text("h2") == "No such edge"
    assert report.show("module", id="__proto__").text("h2") == "No such module"
    assert "No gene of the input" in report.show("gene", id="constructor").text("#sentence")
    assert (
        "has no condition"
        in report.show("edges", condition="in x = y", **{"edges.page": 99, "edges.sort": "99-up"}).text()
    )
    assert re.match(r"\d+ edges among", report.show("toString").text("h2"))


def test_without_scripts_the_page_has_the_summary_the_methods_and_the_strongest_edges(visit, network):
    page = visit(network, java_script_enabled=False).page
    assert "Dropped 1 gene" in page.inner_text("#summary")
    assert "Nepomuceno-Chamorro" in page.inner_text("#methods")
    assert page.locator("#plain tr").count() == 1 + min(len(network.edges), 50)
    assert not page.is_visible("#search")


def test_the_network_figure_has_the_whole_networks_modules(simulated):
    network = simulated[0]
    axes, modules = network.plot(most_genes=60).axes[0], lg.modules(network).membership
    points, labels = axes.collections[0], {text.get_position()[0]: text.get_text() for text in axes.texts}
    colours = [
        "#{:02X}{:02X}{:02X}".format(*np.rint(255 * each[:3]).astype(int)) for each in points.get_facecolors()
    ]
    drawn = {
        labels[x]: colour for (x, _), colour in zip(points.get_offsets(), colours, strict=True) if x in labels
    }
    assert np.mean([colour == module_colour(modules[gene]) for gene, colour in drawn.items()]) > 0.9
