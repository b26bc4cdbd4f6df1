"""A folder of one-sample files, as counters such as featureCounts, STAR, salmon, kallisto and RSEM write them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from localgrn.core import limits
from localgrn.core.arrays import Floats
from localgrn.core.errors import Caution, InputError, counted, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.labelling import one_sample_measures, take_row_ids, text_columns
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.text import read_text
from localgrn.io.files import PACKED
from localgrn.io.sample_sheets import Sheet
from localgrn.io.tables import names
from localgrn.io.tables.measures import NO_EXPRESSION
from localgrn.io.tables.sources import open_source

_OUTPUTS = {
    "quant.genes.sf": "genes",
    "quant.sf": "transcripts",
    "abundance.tsv": "transcripts",
    ".genes.results": "genes",
    ".isoforms.results": "transcripts",
    "star_gene_counts.tsv": "genes",
    "ReadsPerGene.out.tab": "genes",
}
"""The endings of the tables that lie among a program's other files, and what their rows are."""
_DEEPEST = 3
STRAND_RULES = ("unstranded", "forward-strand", "reverse-strand")
_STRANDED_SHARE = 0.8
"""A stranded library has nearly all of its counted reads on one strand, and an unstranded one half."""


@dataclass
class _Sample:
    genes: list[str]
    values: Floats
    """Genes x 1, or genes x STAR's three strand rules."""
    aliases: dict[str, list[str]]
    notes: list[str]
    measure: str


def read_sample_files(folder: Path, reading: ReadingOptions, sheet: Sheet | None) -> Matrix:
    """Join the files by gene id. Each is a sample, named for its file or its subfolder."""
    said: list[str] = []
    paths = _files_in(folder, said)
    samples = _sample_names(folder, paths)
    if sheet and 1 < len(listed := sheet.listed(samples)) < len(samples):
        unlisted = np.delete(samples, listed)
        said.append(
            Caution(
                f"The sample sheet lacks {counted(len(unlisted), 'sample')}, so left out: {some(unlisted)}."
            )
        )
        paths, samples = [paths[j] for j in listed], [samples[j] for j in listed]
    first = _read_sample(paths[0], reading)
    limits.check_shape(str(folder), len(first.genes), len(paths))
    values = np.empty((first.values.shape[1], len(paths), len(first.genes)))
    notes = dict.fromkeys(first.notes)
    for j, path in enumerate(paths):
        sample = _read_sample(path, reading) if j else first
        if sample.values.shape[1] != len(values):
            raise InputError(f"Only one of {paths[0]} and {path} is STAR's. Count all samples alike.")
        if sample.measure != first.measure:
            raise InputError(f"{paths[0]} and {path} hold different measures. Count all samples alike.")
        values[:, j] = _in_order_of(first, sample, paths[0], path).T
        notes |= dict.fromkeys(sample.notes)
    like = paths[0].relative_to(folder).as_posix()
    said = [f"Joined {len(paths):,} files like {like}, one for each sample.", *said, *notes]
    rule = 0 if len(values) == 1 else _strand_rule(values, said)
    chosen = np.ascontiguousarray(values[rule].T)
    return Matrix(str(folder), chosen, first.genes, samples, notes=said, aliases=first.aliases)


def _sample_names(folder: Path, paths: list[Path]) -> list[str]:
    parts = [path.relative_to(folder).parts for path in paths]
    choices = [[names.without_file_endings(path.name) for path in paths]]
    choices += [[each[depth] for each in parts] for depth in range(min(map(len, parts)) - 1)]
    if usable := [samples for samples in choices if all(samples) and not names.repeated(samples)]:
        return usable[0]
    samples = [name or "/".join(each[:-1]) or each[-1] for name, each in zip(choices[0], parts, strict=True)]
    if twice := names.repeated(samples):
        files = ("/".join(each) for each, name in zip(parts, samples, strict=True) if name == twice[0])
        raise InputError(f"{folder} holds the sample {twice[0]} twice: {some(files)}. Remove or rename one.")
    return samples


def _listing(folder: Path, depth: int) -> list[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(
            f"Cannot list the folder {folder}: {error.strerror}. Check its permissions."
        ) from error
    return [
        found
        for path in entries
        for found in ([path] if not path.is_dir() else _listing(path, depth - 1) if depth > 1 else [])
    ]


def _files_in(folder: Path, notes: list[str]) -> list[Path]:
    # featureCounts leaves a .summary beside each table.
    top = [path for path in _listing(folder, 1) if path.suffix != ".summary"]
    outputs = {ending: _ending_in(top, ending) for ending in _OUTPUTS}
    everything = top
    if len(top) < 2 or not any(outputs.values()):
        everything = _listing(folder, _DEEPEST)
        outputs = {ending: _ending_in(everything, ending) for ending in _OUTPUTS}
    ending = max(outputs, key=lambda ending: len(outputs[ending]))
    paths = outputs[ending]
    if len(paths) >= 2:
        if _OUTPUTS[ending] == "transcripts":
            notes.append(
                "Its rows are transcripts. For a network of genes, add them up first, as tximport does."
            )
        held = {path.relative_to(folder).parts[0] for path in paths}
        others = {path.relative_to(folder).parts[0] for path in everything if path.parent != folder} - held
        if strays := _strays(top, paths):
            notes.append(
                Caution(f"These files are not {ending.lstrip('.')}, and are passed over: {some(strays)}.")
            )
        if others:
            notes.append(Caution(f"These subfolders hold no {ending.lstrip('.')}: {some(sorted(others))}."))
        return paths
    nested = [path for path in everything if path.parent.parent == folder and path.suffix != ".summary"]
    if len(top) < 2 <= len(nested) == len({path.parent for path in nested}):
        return nested
    if len(top) < 2:
        raise InputError(
            f"{folder} is a folder with {'one file' if top else 'no files'}. "
            "Give the file that holds the table, or a folder with one file for each sample."
        )
    return top


def _strays(files: list[Path], tables: list[Path]) -> list[str]:
    """The files beside the tables that belong to none of their samples."""
    samples = tuple(names.without_file_endings(path.name) for path in tables)
    beside = any(path in files for path in tables)
    return [path.name for path in files if beside and not path.name.startswith(samples)]


def _ending_in(paths: list[Path], ending: str) -> list[Path]:
    return [path for path in paths if re.search(f"{re.escape(ending)}{PACKED}$", path.name)]


def _read_sample(path: Path, reading: ReadingOptions) -> _Sample:
    with open_source(path) as file:
        if file.kind not in ("text", "workbook"):
            raise InputError(
                f"{path} is a {file.kind} file. Give it in place of its folder, or move it away."
            )
        table = read_text(file, reading)
    _, genes = take_row_ids(table, reading)
    measure = ""
    if ranks := {j: rank for j, rank in one_sample_measures(table).items() if rank != NO_EXPRESSION}:
        best = [j for j, rank in ranks.items() if rank == min(ranks.values())]
        table.is_star = [table.titles[j] for j in best] == ["unstranded", "stranded_first", "stranded_second"]
        table.keep(best if table.is_star else best[:1])
        measure = table.titles[best[0]]
        table.notes += [f"Took the column {measure}. Choose another with `columns=`."] * (not table.is_star)
    width = table.values.shape[1]
    if width != 1 and not (width == len(STRAND_RULES) and table.is_star):
        example = (table.columns or [str(table.positions[0] + 1)])[0]
        raise InputError(
            f"{path} has {width:,} columns of values, but each file in a folder must hold one sample. Give this "
            f"file in place of its folder, move it away, or name the column to take, as with `columns={example!r}`."
        )
    if genes is None:
        raise InputError(f"{path} has no gene ids. Give each row an id and a value.")
    return _Sample(genes, table.values, text_columns(table), table.notes, measure)


def _in_order_of(first: _Sample, sample: _Sample, first_path: Path, path: Path) -> Floats:
    if sample.genes == first.genes:
        return sample.values
    if unshared := sorted(set(sample.genes) ^ set(first.genes)):
        raise InputError(
            f"{first_path} and {path} list different genes: only one has {some(unshared, 3)}. "
            "Count all samples with one annotation, and keep other files out of the folder."
        )
    if twice := names.repeated(sample.genes) or names.repeated(first.genes):
        raise InputError(
            f"{first_path} and {path} differ in their rows and repeat the ids {some(twice, 3)}, so they cannot "
            "be matched. Choose unique ids with `id_column=`."
        )
    rows = {gene: i for i, gene in enumerate(sample.genes)}
    return sample.values[[rows[gene] for gene in first.genes]]


def _strand_rule(values: Floats, notes: list[str]) -> int:
    """A strand's counts if every sample is stranded that way. Unstranded counts suit any library."""
    totals = np.nansum(values[1:], axis=2)
    stranded = (totals >= _STRANDED_SHARE * totals.sum(axis=0)).all(axis=1)
    rule = 1 + int(stranded.argmax()) if stranded.any() else 0
    why = "every sample has" if rule else "not every sample has"
    notes.append(
        f"Took STAR's {STRAND_RULES[rule]} counts, since {why} at least {_STRANDED_SHARE:.0%} of its reads on "
        f"{'that' if rule else 'the same'} strand."
    )
    return rule
