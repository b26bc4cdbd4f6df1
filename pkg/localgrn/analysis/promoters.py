"""Upstream sequences of each regulator's predicted targets, for motif discovery."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from localgrn.core import limits
from localgrn.core.errors import InputError, counted, some
from localgrn.core.options import PathLike
from localgrn.io.aliases import match_aliases
from localgrn.io.export.text import write_table
from localgrn.io.fasta import read_upstream
from localgrn.io.files import write_files
from localgrn.io.gene_ids import GeneFinder
from localgrn.io.gff import Features, Locus, read_features
from localgrn.io.ownership import listed_sequences
from localgrn.io.tables.small_tables import read_text_table

LONGEST_FILE_STEM = 100
TABLE = "promoters.tsv"
COLUMNS = ("regulator", "operon", "targets", "contig", "start", "end", "strand", "sequence")


@dataclass(frozen=True)
class Promoters:
    """The promoters of each regulator's targets, from `promoters`.

    Attributes
    ----------
    table : DataFrame
        A row for each regulator and operon, strongest edge first, with the promoter's place and `sequence`.
    notes : list of str
        What was left out.

    Examples
    --------
    >>> import pandas as pd
    >>> row = ["lexA", "recA", "recA", "chr", 1, 8, "+", "CTGTATGA"]
    >>> found = Promoters(pd.DataFrame([row], columns=COLUMNS), [])
    >>> print(found)
    Found 1 sequence.
    """

    table: pd.DataFrame
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([*self.notes, f"Found {counted(len(self.table), 'sequence')}."])

    def fasta(self, regulator: str) -> str:
        """Give one regulator's promoters as FASTA.

        Parameters
        ----------
        regulator : str
            Its id.

        Returns
        -------
        str
            A record for each operon.

        Examples
        --------
        >>> import pandas as pd
        >>> row = ["lexA", "recA", "recA", "chr", 1, 8, "+", "CTGTATGA"]
        >>> found = Promoters(pd.DataFrame([row], columns=COLUMNS), [])
        >>> print(found.fasta("lexA"), end="")
        >recA chr:1-8(+)
        CTGTATGA
        """
        rows = self.table[self.table["regulator"] == regulator]
        if rows.empty:
            raise InputError(
                f"{regulator} has no promoters. These do: {some(self.table['regulator'].unique())}."
            )
        return "".join(
            f">{name} {_word(row['contig'])}:{row['start']}-{row['end']}({row['strand']})\n"
            f"{row['sequence']}\n"
            for name, row in zip(
                _distinct_words(rows["operon"].tolist()), rows.to_dict("records"), strict=True
            )
        )

    def save(self, folder: PathLike, *, force: bool = False) -> None:
        """Write REGULATOR.fasta for each regulator, and promoters.tsv, which names those files.

        Parameters
        ----------
        folder : path
            Where to write.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import pandas as pd
        >>> row = ["lexA", "recA", "recA", "chr", 1, 8, "+", "CTGTATGA"]
        >>> found = Promoters(pd.DataFrame([row], columns=COLUMNS), [])
        >>> found.save("promoters")
        """
        regulators = self.table["regulator"].unique().tolist()
        files = {
            name: f"{stem}.fasta" for name, stem in zip(regulators, _distinct_words(regulators), strict=True)
        }
        table = self.table.assign(file=self.table["regulator"].map(files))
        writers = {name: partial(self._write_fasta, regulator) for regulator, name in files.items()}
        # Left behind, an earlier run's sequences would pass for new results.
        earlier = listed_sequences(Path(folder))
        write_files(folder, {**writers, TABLE: partial(write_table, table)}, force, earlier)

    def _write_fasta(self, regulator: str, path: Path) -> None:
        path.write_text(self.fasta(regulator), encoding="utf-8", newline="\n")


def _word(text: str) -> str:
    """Make a name safe as a file name and as a FASTA id."""
    return re.sub(r"[^\w.-]|^[.-]", "_", text, flags=re.ASCII)[:LONGEST_FILE_STEM]


def _distinct_words(texts: list[str]) -> list[str]:
    """Number the words that would clash, even on a file system that ignores case."""
    seen: Counter[str] = Counter()
    words = []
    for word in map(_word, texts):
        seen[word.lower()] += 1
        words.append(word if seen[word.lower()] == 1 else f"{word}~{seen[word.lower()]}")
    return words


def find_promoters(
    targets: dict[str, list[str]],
    measured: GeneFinder,
    genome: PathLike,
    gff: PathLike,
    operons: Any,
    length: int,
    min_operons: int,
    max_operons: int | None,
) -> Promoters:
    """Collect the sequence before each regulator's `targets`, or before the first gene of their operons."""
    if max_operons is not None and max_operons < min_operons:
        raise InputError(
            f"`max_operons=` must be at least `min_operons=`, which is {min_operons}, not {max_operons}."
        )
    features = read_features(gff)
    loci = _locate(measured.genes, features, "the network", gff, measured.symbols)
    starts = {} if operons is None else _operon_starts(operons, features, gff)

    wanted = {gene for genes in targets.values() for gene in genes}
    units = {gene: starts.get(loci[gene], [(gene, loci[gene])]) for gene in wanted & loci.keys()}
    leaders = sorted({leader for each in units.values() for _, leader in each})
    upstream = read_upstream(genome, leaders, length, features.circular)
    upstream = {
        leader: found for leader, found in upstream.items() if len(found.sequence) >= limits.SHORTEST_PROMOTER
    }

    rows = []
    for regulator, genes in targets.items():
        grouped: dict[Locus, tuple[str, dict[str, None]]] = {}
        for gene in genes:
            for operon, leader in units.get(gene, ()):
                if leader in upstream:
                    grouped.setdefault(leader, (operon, {}))[1][gene] = None
        if len(grouped) >= min_operons:
            for leader, (operon, members) in list(grouped.items())[:max_operons]:
                found = upstream[leader]
                place = leader.contig, found.start, found.end, leader.strand
                rows.append((regulator, operon, ", ".join(members), *place, found.sequence))
    table = pd.DataFrame(rows, columns=list(COLUMNS))

    notes = [
        f"{table['regulator'].nunique():,} of {len(targets):,} regulators have at least {min_operons} "
        f"{'targets' if operons is None else 'operons'}."
    ]
    if lost := sorted(wanted - loci.keys()):
        notes.append(f"{len(lost):,} targets match no gene of the GFF3 file, or several: {some(lost)}.")
    if lost := sorted(
        gene for gene, each in units.items() if not any(leader in upstream for _, leader in each)
    ):
        notes.append(
            f"{len(lost):,} targets lie at a contig's end, or on one that the genome lacks: {some(lost)}."
        )
    return Promoters(table, notes)


def _locate(
    genes: Sequence[str],
    features: Features,
    owner: str,
    gff: PathLike,
    symbols: Mapping[str, str] | None = None,
) -> dict[str, Locus]:
    loci = {
        gene: found[0]
        for gene, found in match_aliases(genes, features.names, symbols).items()
        if len(found) == 1
    }
    if not loci:
        first = next(kinds for kinds in features.names.values() if any(kinds))
        raise InputError(
            f"No gene of {owner} ({some(genes, 3)}) is in {gff}, whose first gene is called "
            f"{' or '.join(dict.fromkeys(name for kind in first for name in kind))}. Use the same kind of id."
        )
    return loci


def _operon_starts(source: Any, features: Features, gff: PathLike) -> dict[Locus, list[tuple[str, Locus]]]:
    """Give each gene its operons, each with the gene that is transcribed first."""
    label = "the operon table" if isinstance(source, pd.DataFrame) else str(source)
    table = source if isinstance(source, pd.DataFrame) else read_text_table(source)
    table = table.rename(columns=lambda name: str(name).strip().lower())
    if not {"gene", "operon"} <= set(table.columns):
        raise InputError(
            f"The columns of {label} are {some(table.columns)}. Give it a header with `gene` and `operon`, "
            "and one gene a row."
        )
    pairs = [
        (str(gene).strip(), str(name).strip()) for gene, name in table[["gene", "operon"]].dropna().to_numpy()
    ]
    loci = _locate([gene for gene, _ in pairs], features, label, gff)
    members: dict[tuple[str, str, str], set[Locus]] = {}
    for gene, operon in pairs:
        if gene in loci and operon not in ("", "NA", "-"):
            members.setdefault((operon, loci[gene].contig, loci[gene].strand), set()).add(loci[gene])

    ends: dict[str, int] = {}
    for locus in features.names:
        ends[locus.contig] = max(locus.end, ends.get(locus.contig, 0))
    starts: dict[Locus, list[tuple[str, Locus]]] = {}
    for (operon, contig, strand), genes in sorted(members.items()):
        along = {locus: locus.start if strand == "+" else -locus.end for locus in genes}
        chain = sorted(genes, key=lambda locus: (along[locus], locus))
        # On a circle, an operon that crosses the origin starts after a gap of most of the contig.
        gaps = zip(chain, chain[1:] if contig in features.circular else [], strict=False)
        leader = next((b for a, b in gaps if along[b] - along[a] > ends[contig] / 2), chain[0])
        for locus in chain:
            starts.setdefault(locus, []).append((operon, leader))
    return starts
