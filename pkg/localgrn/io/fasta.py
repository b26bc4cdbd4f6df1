"""The sequence before genes, from a genome in FASTA."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from localgrn.core.errors import InputError, some
from localgrn.core.options import PathLike
from localgrn.io.gff import Locus
from localgrn.io.tables.sources import open_text

NUCLEOTIDES = b"ACGTURYKMSWBDHVN"


@dataclass(frozen=True)
class Upstream:
    start: int
    end: int
    """Less than `start` when the stretch crosses the origin of a circular contig."""
    sequence: str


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
