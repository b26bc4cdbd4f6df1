"""The report's size, the time that it adds to a run, and how fast it opens and searches in Chromium.

Each run has a process of its own, so that the report's imports count. Times are CPU seconds on one thread, unless they
say otherwise.
"""

import multiprocessing
import shutil
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import localgrn as lg
from common import ONE_CORE, header, row, run_parts, warm_up

TYPE = """([id, text]) => {
    const field = document.getElementById(id);
    field.value = text;
    field.dispatchEvent(new Event("input"));
    return document.body.offsetHeight;
}"""


def simulated(n_genes, n_samples):
    made = lg.simulate(n_genes, n_samples, conditional=0.1)
    return {"x": made.expression, "samples": made.samples, "regulators": sorted(set(made.truth["regulator"]))}


def public(folder):
    files = {"x": "expression.tsv.xz", "samples": "samples.tsv", "regulators": "regulators.txt"}
    given = {name: folder / file for name, file in files.items()} | {"genes_in": "columns"}
    return given | ({"replicates": "condition"} if folder.name == "ecoli_precise" else {})


def measure(name, method, source, cut):
    warnings.simplefilter("ignore")
    given = public(source) if isinstance(source, Path) else simulated(*source)
    start = time.process_time()
    network = getattr(lg, method)(**given, **ONE_CORE)
    network = network.cut(**cut) if cut else network
    n_edges, ran = len(network.edges), time.process_time()
    page = network._page()
    run, report = ran - start, time.process_time() - ran
    row(name, f"`{method}`", f"{n_edges:,}", f"{len(page) / 1e6:.1f}", f"{run:.1f}", f"{report:.1f}")


def writing(data):
    warm_up(lg.infer, lg.regnet, lg.dbomm)
    header("Data", "Method", "Edges", "MB", "Run, s", "Report, s")
    cases = [(f"`{name}`", "infer", data / name, None) for name in ("leukaemia", "ecoli_precise", "pbmc")]
    cases += [
        ("`ecoli_precise`", "regnet", data / "ecoli_precise", None),
        ("5,000 x 300", "infer", (5000, 300), None),
        ("5,000 x 300, every dependence", "infer", (5000, 300), {"direct": False}),
        ("20,000 x 300", "infer", (20_000, 300), None),
        ("20,000 x 1,000, every dependence", "infer", (20_000, 1000), {"direct": False}),
    ]
    for case in cases:
        process = multiprocessing.get_context("spawn").Process(target=measure, args=case)
        process.start()
        process.join()


def timer(page):
    """Gives a function that times a call: on the clock, and in the CPU time of the page's process."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def now():
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        return np.array([time.perf_counter(), metrics["ProcessTime"]])

    def timed(call, *arguments):
        start = now()
        call(*arguments)
        return 1000 * (now() - start)

    return timed


def open_page(page, address):
    page.goto(address)
    page.wait_for_function("() => document.querySelector('main').ariaBusy === 'false'")


def browsing(data):
    from playwright.sync_api import sync_playwright

    network = lg.infer(**simulated(20_000, 300), progress=False).cut(direct=False, top=100_000)
    texts = [text for gene in network.genes[::4000] for text in (gene[:1], gene[:4], gene, f"{gene}x")]
    times = {"Open": [], "Search": [], "Filter the edges": []}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        (path := Path(folder, "report.html")).write_bytes(network._page())
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            timed = timer(page := browser.new_page())
            times["Open"].append(timed(open_page, page, path.as_uri()))
            for step, view, field in (
                ("Search", "overview", "search"),
                ("Filter the edges", "edges", "gene-filter"),
            ):
                page.goto(f"{path.as_uri()}#view={view}")
                page.wait_for_timeout(2000)
                times[step] += [timed(page.evaluate, TYPE, [field, text]) for text in texts]
            page.close()
        size = f"{len(network.edges):,} edges, {path.stat().st_size / 1e6:.1f} MB"
    header(size, "Clock, ms: median / slowest", "CPU, ms: median / slowest")
    for step, each in times.items():
        row(step, *(f"{np.median(column):,.0f} / {max(column):,.0f}" for column in np.transpose(each)))


if __name__ == "__main__":
    run_parts(__doc__, writing, browsing)
