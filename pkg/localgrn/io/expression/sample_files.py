"""A folder of one-sample files, as featureCounts, HTSeq and STAR write them."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from localgrn.core import limits
from localgrn.core.arrays import Floats
from localgrn.core.errors import InputError, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.labelling import take_row_ids
from localgrn.io.expression.matrix import Matrix
from localgrn.io.expression.text import read_text
from localgrn.io.tables import names
from localgrn.io.tables.sources import open_source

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


def read_sample_files(folder: Path, reading: ReadingOptions) -> Matrix:
    """Join the files by gene id. Each is a sample, named for its file."""
    paths = _files_in(folder)
    first = _read_sample(paths[0], reading)
    limits.check_shape(str(folder), len(first.genes), len(paths))
    values = np.empty((first.values.shape[1], len(paths), len(first.genes)))
    notes = dict.fromkeys(first.notes)
    for j, path in enumerate(paths):
        sample = _read_sample(path, reading) if j else first
        if sample.values.shape[1] != len(values):
            raise InputError(f"Only one of {paths[0]} and {path} is STAR's. Count all samples alike.")
        values[:, j] = _in_order_of(first, sample, paths[0], path).T
        notes |= dict.fromkeys(sample.notes)
    said = [f"Joined {len(paths):,} files, one for each sample.", *notes]
    rule = 0 if len(values) == 1 else _strand_rule(values, said)
    samples = [names.without_file_endings(path.name) or path.name for path in paths]
    if twice := names.repeated(samples):
        files = (path.name for path, name in zip(paths, samples, strict=True) if name == twice[0])
        raise InputError(f"{folder} holds the sample {twice[0]} twice: {some(files)}. Remove or rename one.")
    chosen = np.ascontiguousarray(values[rule].T)
    return Matrix(str(folder), chosen, first.genes, samples, notes=said, aliases=first.aliases)


def _files_in(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(
            f"Cannot list the folder {folder}: {error.strerror}. Check its permissions."
        ) from error
    # featureCounts leaves a .summary beside each table.
    paths = [p for p in entries if not (p.name.startswith(".") or p.suffix == ".summary" or p.is_dir())]
    if len(paths) < 2:
        raise InputError(
            f"{folder} is a folder with {'one file' if paths else 'no files'}. "
            "Give the file that holds the table, or a folder with one file for each sample."
        )
    return paths


def _read_sample(path: Path, reading: ReadingOptions) -> _Sample:
    with open_source(os.fspath(path)) as file:
        if file.kind not in ("text", "workbook"):
            raise InputError(
                f"{path} is a {file.kind} file. Give it in place of its folder, or move it away."
            )
        table = read_text(file, reading)
    _, genes, aliases = take_row_ids(table, reading.id_column)
    width = table.values.shape[1]
    if width != 1 and not (width == len(STRAND_RULES) and table.is_star):
        raise InputError(
            f"{path} has {width:,} columns of values, but each file in a folder must hold one sample. "
            "Give this file in place of its folder, move it away, or keep only its ids and counts."
        )
    if genes is None:
        raise InputError(f"{path} has no gene ids. Give each row an id and a value.")
    return _Sample(genes, table.values, aliases, table.notes)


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
