"""Telling the files that localgrn wrote from the user's own."""

import hashlib
import json
import os
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from localgrn.core.options import as_path

RESULT_FILES = ("network.npz", "edges.tsv", "report.html", "run.json")
GROUP_FILES = ("comparison.tsv", "networks.tsv")
"""Beside the results of several groups."""
REPORT = "report.html"
LEDGER = ".localgrn.json"
"""The checksums of what was written to a folder that is no result's."""
_RESULT_STARTS = {"edges.tsv": rb"source\ttarget\t", REPORT: rb"(?s).*localgrn"}
_WRITTEN_TOGETHER = 60
"""Seconds."""


class _Output(NamedTuple):
    tables: dict[str, bytes]
    """How each starts."""
    figures: tuple[str, ...] = ()


_GENE_TABLE = rb"gene\tmodule\tdegree\tmodule_degree(\ttargets)?\n"
_OUTPUTS = {
    "modules": _Output(
        {"modules.tsv": rb"module\tgenes\tedges\thubs\n", "genes.tsv": _GENE_TABLE, "hubs.tsv": _GENE_TABLE},
        ("heatmap",),
    ),
    "explain": _Output(
        {
            "contexts.tsv": rb"context\t",
            "membership.tsv": rb"sample\tcontext\t",
            "conditions.tsv": rb"context\t",
        },
        ("scatter",),
    ),
    "simulate": _Output(
        {
            "expression.tsv": rb"gene\tS0*1\t",
            "samples.tsv": rb"sample\tbatch\ttreatment\tstrain\tage",
            "regulators.txt": rb"(G\d+\r?\n)+",
            "truth.tsv": rb"regulator\ttarget\tsign\tcontext\n",
        }
    ),
    "promoters": _Output(
        {"promoters.tsv": rb"regulator\toperon\ttargets\tcontig\tstart\tend\tstrand\tsequence\tfile\n"}
    ),
    "dream4": _Output(
        {
            "runs.tsv": rb"method\tkind\tnetwork\taverage_precision\t",
            "summary.tsv": rb"kind\tmethod\taverage_precision\t",
            "skipped.tsv": rb"method\tset\treason\n",
        },
        ("accuracy", "time"),
    ),
}
"""What each verb writes to its folder. Folders from before 0.3.0 have no ledger, and are known by this."""


def files_of(verb: str, figure_format: str) -> list[str]:
    """The names in a verb's folder that are known before it runs."""
    tables, figures = _OUTPUTS.get(verb, _Output({}))
    return [*tables, *(f"{stem}.{figure_format}" for stem in figures)]


def _starts_as(path: Path, pattern: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return re.match(pattern, file.read(4096)) is not None
    return False


def _json_object(path: Path) -> dict[str, list[str]]:
    with suppress(OSError, ValueError):
        if path.is_file() and isinstance(content := json.loads(path.read_bytes()), dict):
            return content
    return {}


def holds_result(folder: Path) -> bool:
    return {"format_version", "input_checksum"} <= _json_object(folder / "run.json").keys()


def result_files(folder: Path) -> list[Path]:
    """The files in this folder that are parts of a result."""
    names = RESULT_FILES if holds_result(folder) else ()
    return [folder / name for name in names if _starts_as(folder / name, _RESULT_STARTS.get(name, b""))]


def is_report(path: Path) -> bool:
    return _starts_as(path, _RESULT_STARTS[REPORT])


def is_network_file(path: Path) -> bool:
    """Whatever its name, since it is a whole result by itself."""
    with suppress(OSError, ValueError, RuntimeError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {"header.npy", "pairs.source.npy"} <= set(archive.namelist())
    return False


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_ledger(folder: Path) -> dict[str, list[str]]:
    return {name: sums for name, sums in _json_object(folder / LEDGER).items() if isinstance(sums, list)}


def written_by_us(folder: Path, names: Iterable[str]) -> set[str]:
    """Those of the named files that are as localgrn left them."""
    ledger = read_ledger(folder)
    earlier, ours = _from_before_ledgers(folder, ledger), set()
    for name in names:
        with suppress(OSError):
            path = folder / name
            if path.is_file() and (checksum(path) in ledger[name] if name in ledger else name in earlier):
                ours.add(name)
    return ours


def unlisted_files(folder: Path) -> set[str]:
    """Ours, though the ledger does not have them."""
    return _from_before_ledgers(folder, read_ledger(folder))


def listed_sequences(folder: Path) -> set[str]:
    """The FASTA files that this folder's promoters.tsv names."""
    folder = as_path(folder)
    ((name, start),) = _OUTPUTS["promoters"].tables.items()
    lines = (folder / name).read_bytes().splitlines() if _starts_as(folder / name, start) else []
    listed = {os.fsdecode(line.rpartition(b"\t")[2]) for line in lines}
    return {path.name for path in folder.glob("*.fasta") if path.name in listed}


def _from_before_ledgers(folder: Path, ledger: dict[str, list[str]]) -> set[str]:
    """All of a verb's tables must start as ours do. A figure must be matplotlib's, and as old as they are."""
    found: set[str] = set()
    for verb, (tables, figures) in _OUTPUTS.items():
        if ledger.keys() & tables or not all(_starts_as(folder / name, tables[name]) for name in tables):
            continue
        found |= tables.keys() | (listed_sequences(folder) if verb == "promoters" else set())
        written = (folder / next(iter(tables))).stat().st_mtime
        for path in (path for stem in figures for path in folder.glob(f"{stem}.*") if path.is_file()):
            if abs(path.stat().st_mtime - written) < _WRITTEN_TOGETHER and b"Matplotlib" in path.read_bytes():
                found.add(path.name)
    return found
