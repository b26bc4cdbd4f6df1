"""Copies the report's JavaScript libraries, at the versions in package.json, into the source tree. Needs npm."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
LIBRARIES, AXE = HERE.parents[1] / "pkg/localgrn/view/report/libraries", HERE.parents[1] / "tests/report/axe"
SCRIPTS = {
    "d3": "dist/d3.min.js",
    "@observablehq/plot": "dist/plot.umd.min.js",
    "cytoscape": "dist/cytoscape.min.js",
    "datatables.net": "js/dataTables.min.js",
    "write-excel-file": "bundle/write-excel-file.min.js",
}
"""In the order in which the page loads them."""
BUNDLED = ("binary-search-bounds", "interval-tree-1d", "isoformat", "fflate")


def copy_script(source: Path, folder: Path) -> None:
    """A browser's debugger would ask for the source map."""
    text = re.sub(r"(?m)^//# sourceMappingURL=.*\n?", "", source.read_text(encoding="utf-8"))
    if re.search(r"(?i)</script|<!--", text) and folder == LIBRARIES:
        raise SystemExit(f"{source.name} cannot stand inside a script element.")
    (folder / source.name).write_text(text, encoding="utf-8")


def copy_library(package: Path, name: str) -> dict[str, str]:
    about = json.loads((package / "package.json").read_text(encoding="utf-8"))
    licence = f"{package.name}.LICENSE.txt"
    shutil.copyfile(
        next(path for path in package.iterdir() if path.stem.lower() == "license"), LIBRARIES / licence
    )
    entry = {"name": name, "version": about["version"], "licence": about["license"], "licence_file": licence}
    if name in SCRIPTS:
        copy_script(package / SCRIPTS[name], LIBRARIES)
        entry["script"] = Path(SCRIPTS[name]).name
    return entry


def main() -> None:
    with TemporaryDirectory() as folder:
        shutil.copy(HERE / "package.json", folder)
        subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit"], cwd=folder, check=True)
        modules = Path(folder, "node_modules")
        for target in (LIBRARIES, AXE):
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir()
        index = [copy_library(modules / name, name) for name in (*SCRIPTS, *BUNDLED)]
        (LIBRARIES / "index.json").write_text(json.dumps(index, indent=2) + "\n", encoding="utf-8")
        copy_script(modules / "axe-core/axe.min.js", AXE)
        for licence in (modules / "axe-core").glob("LICENSE*"):
            shutil.copyfile(licence, AXE / licence.name)


if __name__ == "__main__":
    main()
