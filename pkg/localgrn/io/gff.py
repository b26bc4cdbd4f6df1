"""Where genes lie, from GFF3."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import pandas as pd

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.aliases import Names
from localgrn.io.tables.columns import read_columns

NAME_KEYS = (
    ("ID", "locus_tag", "gene_id"),
    ("Name", "gene", "gene_name"),
    ("old_locus_tag", "Alias", "gene_synonym"),
)


@dataclass(frozen=True, order=True)
class Locus:
    """Positions count from 1 and include both ends, as in GFF3."""

    contig: str
    start: int
    end: int
    strand: str


@dataclass(frozen=True)
class Features:
    names: dict[Locus, Names]
    circular: set[str]


_COLUMNS = {0: "contig", 2: "kind", 3: "start", 4: "end", 6: "strand", 8: "attributes"}


def _feature_lines(path: PathLike) -> Iterator[pd.DataFrame]:
    for part in read_columns(path, "GFF3"):
        lines = part[list(_COLUMNS)].rename(columns=_COLUMNS)
        in_sequences = lines.contig.str.startswith(("##FASTA", ">")).cummax()
        lines = lines[~in_sequences & ~lines.contig.str.startswith("#") & (lines.contig.str.strip() != "")]
        if len(
            bad := lines.index[
                ~(lines.start.str.isdecimal() & lines.end.str.isdecimal()) | (lines.strand == "")
            ]
        ):
            raise InputError(
                f"Line {bad[0]} of {path} is not GFF3, which has nine tab-separated columns, with the "
                "start and end in the fourth and fifth. Check that the file is whole."
            )
        yield lines
        if in_sequences.any():
            return


def _span(parts: list[tuple[int, int]], circle: int | None) -> tuple[int, int]:
    """The shortest stretch that holds a feature's parts. Across a circle's origin, its end is past the length."""
    parts = sorted(parts)
    spans = [(parts[0][0], max(end for _, end in parts))]
    if circle is not None:
        spans += [(parts[i][0], circle + max(end for _, end in parts[:i])) for i in range(1, len(parts))]
    return min(spans, key=lambda span: span[1] - span[0])


def read_features(path: PathLike) -> Features:
    """Read the genes: features such as gene or ncRNA_gene, and CDS that belong to none, as Prokka writes."""
    parts: dict[tuple[str, str, str], list[tuple[int, int]]] = {}
    names: dict[tuple[str, str, str], Names] = {}
    circles: dict[str, int] = {}
    for lines in _feature_lines(path):
        regions = lines[lines.attributes.str.contains("Is_circular=true", regex=False)]
        for contig, end in zip(map(unquote, regions.contig), regions.end, strict=True):
            circles[contig] = max(int(end), circles.get(contig, 0))
        orphans = (lines.kind == "CDS") & ~lines.attributes.str.contains("Parent=", regex=False)
        genes = lines[lines.strand.isin(["+", "-"]) & (lines.kind.str.endswith("gene") | orphans)]
        for number, contig, _, start, end, strand, text in genes.itertuples():
            attributes = dict(pair.strip().split("=", 1) for pair in text.split(";") if "=" in pair)
            key = unquote(contig), strand, attributes.get("ID", f"line {number}")
            parts.setdefault(key, []).append((int(start), int(end)))
            for known, tags in zip(names.setdefault(key, Names([], [], [])), NAME_KEYS, strict=True):
                known += [
                    unquote(name) for tag in tags if tag in attributes for name in attributes[tag].split(",")
                ]
    by_locus: dict[Locus, Names] = {}
    for key, kinds in names.items():
        locus = Locus(key[0], *_span(parts[key], circles.get(key[0])), key[1])
        for merged, more in zip(by_locus.setdefault(locus, Names([], [], [])), kinds, strict=True):
            merged += more
    if not any(any(kinds) for kinds in by_locus.values()):
        raise InputError(f"{path} has no gene with a strand and an ID=... attribute. Give GFF3, not GTF.")
    return Features(by_locus, set(circles))
