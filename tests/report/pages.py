"""Reads a report in a browser, as its reader sees it."""

import io
import re
import warnings
from urllib.parse import urlencode

import openpyxl
import pytest

HOSTILE = {
    "x": "</script><img src=x onerror=alert(1)>",
    "y": '"><svg onload=alert(2)> {{7*7}} $a$ &b=#c+%41',
    "marker": "<!--<script>",
}
SETTLED = """async () => {
    const main = document.querySelector("main");
    for (let tries = 0; main.dataset.shows !== location.hash || main.ariaBusy === "true"; tries++) {
        if (tries > 2000) throw new Error(main.innerText);
        await new Promise((later) => setTimeout(later, 5));
    }
}"""
_ROWS = """async ([id, most]) => {
    const holder = document.getElementById(`table-${id}`);
    if (!holder) return [];
    const words = (cell) => cell.textContent.trim();
    const titles = [...holder.querySelectorAll("thead th")].map(words), rows = [];
    for (;;) {
        for (const line of holder.querySelectorAll("tbody tr:not(:has(.dt-empty))")) {
            rows.push(Object.fromEntries([...line.cells].map((cell, place) => [titles[place], words(cell)])));
        }
        const next = holder.querySelector(".next:not(.disabled)");
        if (!next || rows.length >= most) return rows.slice(0, most);
        next.click();
    }
}"""


class Report:
    """`run` calls a JavaScript function on one argument, in either browser. `page` is Playwright's, for Chromium."""

    def __init__(self, run, page=None):
        self.run, self.page = run, page

    def settle(self):
        self.run(SETTLED, None)
        return self

    def show(self, view, **place):
        self.run("(hash) => { location.hash = hash; }", urlencode({"view": view} | place))
        return self.settle()

    def texts(self, selector):
        found = self.run(
            "(query) => [...document.querySelectorAll(query)].map((each) => each.textContent)", selector
        )
        return [text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-") for text in found]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    def rows(self, table, most=10_000):
        """Turns the pages."""
        return self.run(_ROWS, [table, most])

    def facts(self):
        return dict(zip(self.texts(".facts dt"), self.texts(".facts .value"), strict=True))

    def search(self, text):
        self.page.fill("#search", text)
        with self.page.expect_navigation():
            self.page.press("#search", "Enter")
        return self.settle()

    def click(self, selector):
        """On something that leads to another view."""
        with self.page.expect_navigation():
            self.page.locator(selector).first.click()
        return self.settle()

    def save(self, selector, words):
        with self.page.expect_download() as download:
            self.page.locator(selector).get_by_role("button", name=words).first.click()
        return download.value.path().read_bytes()

    def workbook(self, table):
        content = self.save(f"#table-{table}", "Save table")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Workbook contains no default style")
            return openpyxl.load_workbook(io.BytesIO(content))


def number(text):
    return float(re.sub(r"[,<>]", "", text.replace("\N{MINUS SIGN}", "-")))


def to_digits(value, digits):
    return pytest.approx(value, rel=0.501 * 10 ** (1 - digits), abs=1e-299)


def to_hundredths(value):
    return pytest.approx(value, abs=0.00501)


def ids(rows, column):
    """A cell has the id last."""
    return [row[column].split()[-1].strip("()") for row in rows]
