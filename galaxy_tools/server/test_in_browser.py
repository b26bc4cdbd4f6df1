"""The workflows as a user meets them. serve.py runs this against a fresh Galaxy, which has just imported them."""

import os
import shutil
import time
from pathlib import Path

import pytest
import requests
import yaml
from playwright.sync_api import expect, sync_playwright

SUITE = Path(__file__).parents[1]
DATA = SUITE / "localgrn" / "test-data"
WORKFLOWS = {
    path.parent.name: yaml.safe_load(path.read_text())
    for path in sorted(SUITE.glob("workflows/*/*.gxwf.yml"))
}
URL, KEY = os.environ["GALAXY_URL"], os.environ["GALAXY_KEY"]
PATIENCE = 300
"""Seconds."""
expect.set_options(timeout=60_000)


def api(path, **body):
    response = requests.request(
        "POST" if body else "GET",
        f"{URL}/api/{path}",
        headers={"x-api-key": KEY},
        json=body or None,
        timeout=PATIENCE,
    )
    response.raise_for_status()
    return response.json()


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(1)


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1400, "height": 1600}
        )
        page.set_default_timeout(60_000)
        yield page


def open_form(page, name):
    (stored,) = (each for each in api("workflows") if each["name"] == WORKFLOWS[name]["label"])
    page.goto(f"{URL}/workflows/run?id={stored['id']}")
    expect(page.locator("#run-workflow")).to_be_visible()
    return stored["id"]


def field(page, label):
    return page.locator(f'[data-label="{label}"]')


def choose(page, label, option):
    field(page, label).locator(".multiselect").click()
    field(page, label).get_by_role("option").filter(has_text=option).click()


def test_the_home_page_says_where_to_start_and_names_every_workflow(page):
    page.goto(URL)
    home = page.frame_locator("#frame").locator("body")
    for text in ("Where to start", *(workflow["label"] for workflow in WORKFLOWS.values())):
        expect(home).to_contain_text(text)


@pytest.mark.parametrize("name", WORKFLOWS)
def test_the_form_opens_with_a_field_for_each_input(page, name):
    stored = open_form(page, name)
    for label in WORKFLOWS[name]["inputs"]:
        expect(field(page, label)).to_be_visible()
    in_editor = api(f"workflows/{stored}/download?style=editor")
    assert not in_editor["upgrade_messages"]
    assert len({str(step["position"]) for step in in_editor["steps"].values()}) == len(in_editor["steps"])


def test_a_workflow_runs_from_its_form_on_a_table_with_a_repeated_id(page):
    history = api("histories", name="From the form")["id"]
    texts = {name: (DATA / name).read_text() for name in ("expression.tsv", "samples.tsv", "truth.tsv")}
    texts["expression.tsv"] += texts["expression.tsv"].splitlines()[1] + "\n"
    files = [
        {"src": "pasted", "paste_content": text, "name": name, "ext": "tabular"}
        for name, text in texts.items()
    ]
    api("tools/fetch", history_id=history, targets=[{"destination": {"type": "hdas"}, "elements": files}])
    wait_until(lambda: api(f"histories/{history}")["state"] == "ok")
    page.goto(f"{URL}/history/set_as_current?id={history}")

    open_form(page, "two-groups")
    for label, name in zip(("Expression", "Sample sheet", "Known edges"), texts, strict=True):
        if name not in field(page, label).locator(".multiselect__tags").inner_text():
            choose(page, label, name)
    field(page, "Column of groups").locator("input").fill("treatment")
    choose(page, "Repeated gene ids", "The first row")
    with page.expect_response("**/api/workflows/*/invocations") as started:
        page.locator("#run-workflow").click()
    invocation = f"invocations/{started.value.json()[0]['id']}"

    def states():
        return api(f"{invocation}/jobs_summary")["states"]

    wait_until(lambda: "error" in states() or states().get("ok") == len(WORKFLOWS["two-groups"]["steps"]))
    assert "error" not in states()
    outputs = {label: api(f"datasets/{each['id']}") for label, each in api(invocation)["outputs"].items()}
    edges = outputs["Edges"]
    assert len(edges["metadata_column_names"]) == edges["metadata_columns"]
    assert "origin" in edges["metadata_column_names"]
    page.goto(f"{URL}/api/datasets/{outputs['Summary']['id']}/display?preview=true")
    expect(page.locator("body")).to_contain_text("22 of them were given")
