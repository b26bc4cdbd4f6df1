"""Where genes lie (GFF3), and the sequence before them (FASTA)."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from urllib.parse import unquote

from localgrn.biology.lines import open_text
from localgrn.errors import InputError, some
from localgrn.files import PathLike

GFF_COLUMNS = 9
NAME_KEYS = (
    ("ID", "locus_tag", "gene_id"),
    ("Name", "gene", "gene_name"),
    ("old_locus_tag", "Alias", "gene_synonym"),
)
NUCLEOTIDES = b"ACGTURYKMSWBDHVN"


@dataclass(frozen=True, order=True)
class Locus:
    """Positions count from 1 and include both ends, as in GFF3."""

    contig: str
    start: int
    end: int
    strand: str


@dataclass(frozen=True)
class Features:
    names: dict[Locus, tuple[list[str], ...]]
    """Each gene's ids, symbols and synonyms."""
    circular: set[str]


@dataclass(frozen=True)
class Upstream:
    start: int
    end: int
    """Less than `start` when the stretch crosses the origin of a circular contig."""
    sequence: str


def read_features(path: PathLike) -> Features:
    """Read the genes: features such as gene or ncRNA_gene, and CDS that belong to none, as Prokka writes."""
    places: dict[tuple[str, str, str], Locus] = {}
    names: dict[tuple[str, str, str], tuple[list[str], ...]] = {}
    circular = set()
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith(("##FASTA", ">")):
                break
            if line.startswith("#") or not line.strip():
                continue
            cells = line.rstrip("\n").split("\t")
            if len(cells) < GFF_COLUMNS or not (cells[3].isdecimal() and cells[4].isdecimal()):
                raise InputError(
                    f"Line {number} of {path} is not GFF3, which has nine tab-separated columns, with the "
                    "start and end in the fourth and fifth. Check that the file is whole."
                )
            contig, kind, strand = unquote(cells[0]), cells[2], cells[6]
            if "Is_circular=true" in cells[8]:
                circular.add(contig)
            if strand not in ("+", "-") or not (
                kind.endswith("gene") or (kind == "CDS" and "Parent=" not in cells[8])
            ):
                continue
            attributes = dict(pair.strip().split("=", 1) for pair in cells[8].split(";") if "=" in pair)
            key = contig, strand, attributes.get("ID", f"line {number}")
            start, end = int(cells[3]), int(cells[4])
            if key in places:  # a feature in several parts
                start, end = min(start, places[key].start), max(end, places[key].end)
            places[key] = Locus(contig, start, end, strand)
            names[key] = tuple(
                [unquote(name) for tag in tags if tag in attributes for name in attributes[tag].split(",")]
                for tags in NAME_KEYS
            )
    by_locus: dict[Locus, tuple[list[str], ...]] = {}
    for key, kinds in names.items():
        for merged, more in zip(by_locus.setdefault(places[key], ([], [], [])), kinds, strict=True):
            merged += more
    if not any(any(kinds) for kinds in by_locus.values()):
        raise InputError(f"{path} has no gene with a strand and an ID=... attribute. Give GFF3, not GTF.")
    return Features(by_locus, circular)


def read_upstream(
    path: PathLike, loci: Iterable[Locus], length: int, circular: Collection[str]
) -> dict[Locus, Upstream]:
    """Read the bases before each locus, 5' to 3' on its strand, holding one contig at a time.

    A locus whose contig the file lacks is left out.
    """
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    wanted: dict[str, list[Locus]] = {}
    for locus in loci:
        wanted.setdefault(locus.contig, []).append(locus)
    found: dict[Locus, Upstream] = {}
    seen: dict[str, None] = {}
    with open_text(path) as lines:
        first = next((line for line in lines if line.strip()), "")
        if not first.startswith(">"):
            raise InputError(f"{path} is not FASTA: it does not begin with >. Give the genome's sequence.")
        for title, bases in SimpleFastaParser(chain([first], lines)):  # type: ignore[no-untyped-call]
            contig = "".join(title.split()[:1])
            if contig in seen:
                raise InputError(f"{path} has two sequences named {contig}. Give each its own name.")
            seen[contig] = None
            for locus in wanted.get(contig, ()):
                found[locus] = _upstream(path, bases, locus, length, contig in circular)
    if wanted and not found:
        raise InputError(
            f"{path} has the sequences {some(seen, 3)}, but the genes lie on {some(wanted, 3)}. "
            "Give a genome and a GFF3 file from the same release."
        )
    return found


def _upstream(path: PathLike, bases: str, locus: Locus, length: int, circular: bool) -> Upstream:
    from Bio.Seq import reverse_complement

    size = len(bases)
    if locus.start > size or (locus.end > size and not circular):
        raise InputError(
            f"A gene ends at {locus.end:,}, but {locus.contig} has {size:,} bases in {path}. Give a "
            "genome and a GFF3 file from the same release."
        )
    length = min(length, size)
    low = locus.start - 1 - length if locus.strand == "+" else locus.end
    if circular:
        low, high = low % size, low % size + length
        sequence = (bases[low:high] + bases[: max(0, high - size)]).upper()
    else:
        low, high = max(0, low), min(size, low + length)
        sequence = bases[low:high].upper()
    if sequence.encode().translate(None, NUCLEOTIDES):
        raise InputError(f"{locus.contig} in {path} is not DNA near base {low + 1:,}. Give the genome.")
    if locus.strand == "-":
        sequence = reverse_complement(sequence)  # type: ignore[no-untyped-call]
    return Upstream(low + 1, high - size if high > size else high, sequence)
