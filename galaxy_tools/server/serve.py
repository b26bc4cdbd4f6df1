"""Start Galaxy on loopback with the localgrn tools and workflows: to use it, or to test them and stop."""

import argparse
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import requests
import yaml
from configuration import TOOLS, USER, WORKFLOWS, Site, write_configuration

BIN = Path(sys.executable).parent
SECONDS_TO_START = 600
SECONDS_TO_STOP = 20
SECONDS_FOR_A_TEST = 600
LOG_LINES_SHOWN = 40


@contextmanager
def process(site: Site, name: str, command: list[object], configuration: Path) -> Iterator[subprocess.Popen]:
    variables = os.environ | {"GALAXY_CONFIG_FILE": str(configuration), "C_FORCE_ROOT": "1"}
    with (site.folder / f"{name}.log").open("w") as log:
        child = subprocess.Popen(
            list(map(str, command)),
            cwd=site.folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield child
    finally:
        child.terminate()
        with suppress(subprocess.TimeoutExpired):
            child.wait(SECONDS_TO_STOP)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def wait_for(site: Site, name: str, child: subprocess.Popen, is_ready) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while child.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if is_ready():
                return
        time.sleep(0.5)
    show_log(site, name)
    sys.exit(f"Galaxy's {name} did not start.")


def show_log(site: Site, name: str) -> None:
    lines = (site.folder / f"{name}.log").read_text(errors="replace").splitlines()
    print(f"The end of {name}.log:", *lines[-LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)


@contextmanager
def galaxy(site: Site) -> Iterator[subprocess.Popen]:
    configuration = write_configuration(site)
    web = [BIN / "galaxy-web", "-c", configuration, "-b", f"127.0.0.1:{site.port}"]
    celery = [BIN / "celery", "--app", "galaxy.celery", "worker", "--pool", "threads", "--concurrency", 1]
    celery += ["--queues", "celery,galaxy.internal,galaxy.external", "--loglevel", "INFO"]
    with process(site, "server", web, configuration) as server:
        wait_for(site, "server", server, lambda: requests.get(f"{site.url}/api/version", timeout=10).ok)
        # The worker comes second, since the server makes the databases.
        with process(site, "worker", celery, configuration) as worker:
            wait_for(site, "worker", worker, lambda: " ready." in (site.folder / "worker.log").read_text())
            yield server


def api(site: Site, key: str, method: str, path: str, **body: object):
    response = requests.request(
        method, f"{site.url}/api/{path}", headers={"x-api-key": key}, json=body or None, timeout=120
    )
    if not response.ok:
        sys.exit(f"Galaxy refused {method} {path}: {response.text}")
    return response.json()


def user_key(site: Site) -> str:
    requests.get(site.url, timeout=120).raise_for_status()  # The first visit makes the user.
    (user,) = (user for user in api(site, site.admin_key, "GET", "users") if user["email"] == USER)
    return api(site, site.admin_key, "GET", f"users/{user['id']}/api_key")


def check_tools(site: Site, key: str) -> None:
    """Galaxy starts without a tool that it cannot load, and planemo would pass over its tests."""
    loaded = {tool["id"] for tool in api(site, key, "GET", "tools?in_panel=false")}
    if missing := [path.name for path in TOOLS if f"localgrn_{path.stem}" not in loaded]:
        sys.exit(f"Galaxy could not load {', '.join(missing)}. Run `make lint-galaxy`.")


def load_workflows(site: Site, key: str) -> None:
    """Add the workflows that are missing. One that the user has edited stays as it is."""
    present = {workflow["name"] for workflow in api(site, key, "GET", "workflows")}
    for path in WORKFLOWS:
        workflow = yaml.safe_load(path.read_text())
        if workflow["label"] not in present:
            api(site, key, "POST", "workflows", workflow=workflow)


def run_tests(site: Site, key: str, paths: list[Path], python: Path) -> int:
    command = [BIN / "planemo", "test", "--engine", "external_galaxy", "--no_shed_install"]
    command += ["--galaxy_url", site.url, "--galaxy_admin_key", site.admin_key, "--galaxy_user_key", key]
    command += ["--test_timeout", str(SECONDS_FOR_A_TEST)]
    commands = []
    # These come first, since planemo imports each workflow a second time.
    if in_browser := [path for path in paths if path.suffix == ".py"]:
        commands.append([python, "-m", "pytest", *in_browser])
    # planemo cannot report on tools and workflows in one run.
    batches = ([path for path in paths if path.suffix == ending] for ending in (".xml", ".yml"))
    commands += [[*command, *batch] for batch in batches if batch]
    variables = os.environ | {"GALAXY_URL": site.url, "GALAXY_KEY": key}
    statuses = [subprocess.run(each, env=variables, check=False).returncode for each in commands]
    if failed := any(statuses):
        show_log(site, "server")
        show_log(site, "worker")
    return int(failed)


def free_port(wanted: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", wanted))
        except OSError as error:
            sys.exit(f"Cannot use port {wanted}: {error.strerror}. Choose another with GALAXY_PORT.")
        return probe.getsockname()[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--app", type=Path, required=True, help="the environment that holds localgrn")
    parser.add_argument("--r-app", type=Path, help="one that holds R too; ignored if it is missing")
    parser.add_argument("--folder", type=Path, help="keep histories here (default: keep nothing)")
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument("--test", type=Path, nargs="+", help="test these tools and workflows, then stop")
    parser.add_argument(
        "--test-python", type=Path, help="one with pytest and Playwright, for tests in a browser"
    )
    options = parser.parse_args()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)

    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="galaxy-")))
        has_r = options.r_app is not None and (options.r_app / "bin" / "localgrn").exists()
        site = Site(
            folder.resolve(),
            free_port(options.port),
            options.app.resolve(),
            options.r_app.resolve() if has_r else None,
            secrets.token_hex(16),
        )
        print("Starting Galaxy, which takes about a minute.", flush=True)
        server = stack.enter_context(galaxy(site))
        key = user_key(site)
        check_tools(site, key)
        load_workflows(site, key)
        if options.test:
            return run_tests(site, key, options.test, options.test_python)
        (site.folder / "api-key").write_text(key)
        if not has_r:
            print("The R baselines will not run until `make test-r` has made their environment.")
        print(f"Galaxy is ready at {site.url} (Ctrl-C stops it).", flush=True)
        with suppress(KeyboardInterrupt):
            server.wait()
            show_log(site, "server")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
