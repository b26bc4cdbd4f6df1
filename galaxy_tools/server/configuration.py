"""The files that configure a one-user Galaxy with our tools: SQLite, local jobs and no downloads."""

import os
import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import yaml

SUITE = Path(__file__).resolve().parents[1]
TOOLS = sorted(path for path in (SUITE / "localgrn").glob("*.xml") if not path.name.startswith("macros"))
WORKFLOWS = sorted((SUITE / "workflows").glob("*/*.gxwf.yml"))
USER = "user@example.org"

_BUNDLED = Path(sysconfig.get_path("purelib")) / "galaxy" / "tools" / "bundled"
_TABLE_TOOLS = ("stats/filtering.xml", "filters/sorter.xml", "filters/headWrapper.xml")
_METHODS = ("regnet", "dbomm", "rewiring", "baseline", "r_baseline")
_ACTIVITY = ("activity", "drivers", "add_regulons")
_COMPARING = ("evaluate", "simulate", "dream4")
_R_TOOLS = ("localgrn_r_baseline", "localgrn_dream4")


@dataclass(frozen=True)
class Site:
    folder: Path
    """Holds the configuration, the logs, the database and the datasets."""
    port: int
    app: Path
    """The environment in which localgrn is installed."""
    r_app: Path | None
    """One that has R too."""
    admin_key: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def write_configuration(site: Site) -> Path:
    folder, data = site.folder, site.folder / "data"
    data.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    _toolbox().write(folder / "tools.xml")
    (folder / "sheds.xml").write_text("<tool_sheds/>")
    (folder / "tables.xml").write_text("<tables/>")  # The default tables download a list of genomes.
    (folder / "errors.yml").write_text("[]")
    (folder / "allowlist.txt").write_text("\n".join(f"localgrn_{path.stem}" for path in TOOLS))
    # The server and its worker share these databases, so each must wait for the other's writes.
    waiting = "isolation_level=IMMEDIATE&timeout=120"
    settings = {
        "data_dir": str(data),
        "managed_config_dir": str(data),
        "database_connection": f"sqlite:///{data}/universe.sqlite?{waiting}",
        "amqp_internal_connection": f"sqlalchemy+sqlite:///{data}/control.sqlite?{waiting}",
        "tool_config_file": str(folder / "tools.xml"),
        "tool_sheds_config_file": str(folder / "sheds.xml"),
        "tool_data_table_config_path": str(folder / "tables.xml"),
        "error_report_file": str(folder / "errors.yml"),
        "sanitize_allowlist_file": str(folder / "allowlist.txt"),
        "galaxy_infrastructure_url": site.url,
        "single_user": USER,
        "bootstrap_admin_api_key": site.admin_key,
        "display_builtin_converters": False,
        "brand": "localgrn",
        "static_welcome_html": str(SUITE / "server" / "welcome.html"),
        "log_level": "INFO",
        "dependency_resolvers": [],
        "conda_auto_init": False,
        "involucro_auto_init": False,
        "enable_mulled_containers": False,
        "tool_training_recommendations": False,
        "enable_old_display_applications": False,
        # Without a standing worker, every upload and job would import Galaxy anew.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "job_config": _jobs(site),
    }
    path = folder / "galaxy.yml"
    path.write_text(yaml.safe_dump({"galaxy": settings}))
    return path


def _named(*names: str) -> list[Path]:
    return [path for path in TOOLS if path.stem in names]


def _toolbox() -> ElementTree.ElementTree:
    toolbox = ElementTree.Element("toolbox")
    sections = {
        "Get data": [_BUNDLED / "data_source" / "upload.xml", *_named("example")],
        "Start here": _named("infer", "infer_by"),
        "Regulators' activity": _named(*_ACTIVITY),
        "Other methods": _named(*_METHODS),
        "Explore a network": [
            p
            for p in TOOLS
            if p.stem not in ("example", "infer", "infer_by", *_ACTIVITY, *_METHODS, *_COMPARING)
        ],
        "Compare methods": _named(*_COMPARING),
        "Tables": [_BUNDLED / name for name in _TABLE_TOOLS],
    }
    for name, paths in sections.items():
        section = ElementTree.SubElement(toolbox, "section", id=re.sub(r"\W+", "_", name.lower()), name=name)
        for path in paths:
            ElementTree.SubElement(section, "tool", file=str(path))
    return ElementTree.ElementTree(toolbox)


def _jobs(site: Site) -> dict[str, object]:
    def environment(app: Path) -> dict[str, object]:
        variables = {"PATH": f"{app}/bin:$PATH", "NUMBA_CACHE_DIR": str(site.app / "numba-cache")}
        return {
            "runner": "local",
            "local_slots": os.cpu_count() or 1,
            "env": [{"name": name, "value": value} for name, value in variables.items()],
        }

    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
        "execution": {
            "default": "native",
            "environments": {"native": environment(site.app), "r": environment(site.r_app or site.app)},
        },
        "tools": [{"id": tool, "environment": "r"} for tool in _R_TOOLS],
    }
