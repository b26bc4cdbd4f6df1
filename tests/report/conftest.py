import shutil
from itertools import count

import numpy as np
import pytest

import localgrn as lg
from made_up import related, switched
from report.pages import HOSTILE, Report


@pytest.fixture(scope="session")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver")
    program, gecko = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and gecko):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    service = webdriver.FirefoxService(gecko)
    # geckodriver refuses it, and Selenium leaks the answer.
    service.send_remote_shutdown_command = lambda: None
    with webdriver.Firefox(options, service) as driver:
        yield driver


@pytest.fixture
def visit(chromium, tmp_path):
    """Opens a page or a network's report in Chromium, and fails on any error, dialog or request."""
    trouble, contexts, numbers = [], [], count()

    def open_page(path, address="", **settings):
        if isinstance(network := path, lg.Network):
            network.report(path := tmp_path / f"page{next(numbers)}.html")
        contexts.append(chromium.new_context(offline=True, **settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        own = (path.as_uri(), "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page.goto(path.as_uri() + address)
        report = Report(page.evaluate, page)
        return report.settle() if settings.get("java_script_enabled", True) else report

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(params=["chromium", "firefox"])
def visit_in_each(request):
    if request.param == "chromium":
        return request.getfixturevalue("visit")
    driver = request.getfixturevalue("firefox")

    def open_page(path):
        driver.get(path.as_uri())
        return Report(
            lambda code, value: driver.execute_script(f"return ({code})(arguments[0])", value)
        ).settle()

    return open_page


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(network):
        network.save(folder := tmp_path_factory.mktemp("result"))
        return network, folder / "report.html"

    return save


@pytest.fixture(scope="session")
def ecoli_input(shared):
    folder = shared / "data/ecoli_precise"
    files = {"regulators": "regulators.txt", "samples": "samples.tsv", "names": "genes.tsv"}
    given = {"x": folder / "expression.tsv.xz"} | {name: folder / file for name, file in files.items()}
    return given | {"genes_in": "columns", "replicates": "condition", "progress": False}


@pytest.fixture(scope="session")
def ecoli(ecoli_input, saved):
    return saved(lg.infer(**ecoli_input))


@pytest.fixture(scope="session")
def ecoli_regnet(ecoli_input, saved):
    return saved(lg.regnet(**ecoli_input))


@pytest.fixture(scope="session")
def simulated(saved):
    made = lg.simulate(1000, 200, conditional=0.3)
    regulators = sorted(set(made.truth["regulator"]))
    return saved(lg.infer(made.expression, samples=made.samples, regulators=regulators, progress=False))


@pytest.fixture(scope="session")
def network():
    """It has gaps, a dropped gene and a reversing edge."""
    x, sheet = switched(0, -1)
    x = x.join(related(200, 12, 5).set_axis(x.index).add_prefix("r")).assign(flat=1.0)
    x.iloc[:7, x.columns.get_loc("y")] = np.nan
    return lg.regnet(x, samples=sheet, progress=False)


@pytest.fixture(scope="session")
def hostile():
    x, sheet = switched(0, -1)
    names = [f"<b>{name}</b>" for name in x.index]
    sheet = sheet.rename(columns={"treatment": "<i>t</i>"}).replace("drug", "<u>drug</u>").set_axis(names)
    return lg.regnet(
        x.rename(columns=HOSTILE).assign(**{"<img>": 0.0}).set_axis(names), samples=sheet, progress=False
    )


@pytest.fixture(scope="session")
def rewired():
    x, sheet = switched(0, -1)
    return lg.rewiring(x, samples=sheet, by="treatment", regulators=["x"], progress=False)


@pytest.fixture(scope="session")
def timed():
    made = lg.simulate(30, 120, time_points=12)
    return lg.infer(made.expression, samples=made.samples, time="time", series="series", progress=False)


@pytest.fixture(scope="session")
def with_prior():
    """Its largest regulator was not measured."""
    made = lg.simulate(200, 150)
    hidden = made.truth["regulator"].mode()[0]
    x, prior = made.expression.drop(columns=hidden), made.truth.iloc[:, :3].sample(frac=0.8, random_state=0)
    return lg.infer(x, prior=prior, samples=made.samples, progress=False)


@pytest.fixture(scope="session")
def made_cells():
    return lg.simulate(60, 1200, counts="sparse", conditional=0.4)


@pytest.fixture(scope="session")
def cells(made_cells):
    return lg.infer(made_cells.expression, samples=made_cells.samples, progress=False)
