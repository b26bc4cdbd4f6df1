"""What the names of rows and columns say about them."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from localgrn.io.files import PACKED
from localgrn.io.tables.cells import SPREADSHEET_ERRORS

_DIGITS, _PUNCTUATION = re.compile(r"\d+"), re.compile(r"[\W_]")
_ID = "(?:ids?|names?|identifiers?|accession|ref|number|no|stable|unique|official|external|version|title)"
_GENE = (
    "(?:genes?|symbols?|probes?|probesets?|entrez|ensembl|ensg|hugo|hgnc|mgi|ncbi|refseq|locus|locustag|y?orf"
    "|transcripts?|features?|proteins?|mirna|systematic|tracking|targets?|uniprot|unigene|locuslink)"
)
_SAMPLE = (
    "(?:samples?|cells?|barcodes?|patients?|subjects?|runs?|conditions?|experiments?|arrays?|chips?|obs"
    "|library|specimen|individual|mouse|mice|cellline|geo|gsm|model|depmap)"
)
_GENE_HEADING = re.compile(f"{_ID}?{_GENE}(?:{_GENE}|{_ID})*")
_SAMPLE_HEADING = re.compile(f"{_ID}?{_SAMPLE}(?:{_SAMPLE}|{_ID})*")
_ALSO_GENES = frozenset({"run", "chiP", "Chip", "CHIP"})
_EDGE_COLUMNS = 16
_NEUTRAL_HEADING = re.compile(
    r"ids?|names?|identifier|idref|uid|uniqid|cloneid|accession|index|rownames?|unnamed0"
)
_ANNOTATION = re.compile(
    r"chr|chrom|chromosome(name)?|seqnames?|strand|(gene|tx|chrom)?(start|end)(pos|position|bp)?|stop|position|width"
    r"|(gene|effective|eff|transcript|exon)?length(bp)?|gc(content|percent)|gid|gweight|gorder|description"
    r"|(gene)?(bio)?type|(row|grand)?total|sum|mean|average|median|stdev|variance|basemean|aveexpr|logcpm|lfcse"
    r"|log2?(fc|foldchange)|foldchange|(adj)?[pq]val(ue)?|padj|fdr|.*detectionp(val(ue)?)?\d*"
)
_SUMMARY_ROW = (
    r"(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)|EWEIGHT|EORDER|(?i:(grand )?totals?:?)|Sum|sum|SUM"
)
_SAMPLE_TRAITS = frozenset(
    {
        "time",
        "timepoint",
        "pseudotime",
        "series",
        "batch",
        "replicate",
        "condition",
        "group",
        "class",
        "label",
    }
    | {"cluster", "treatment", "dose", "age", "sex", "gender", "celltype", "tissue", "genotype"}
)
_GENE_ID = re.compile(
    r"ENS[A-Z]*[GT]\d{6,}.*|Y[A-P][LR]\d{3}[CW](-[A-Z])?|b\d{4}|.+_[as]t|AT[1-5CM]G\d{5}.*|FBgn\d+|WBGene\d+"
    r"|[NX][MR]_\d+.*|ILMN_\d+|A_\d\d_P\d+|LOC_?\w+\d|(\w{3}-)?(miR|let)-.+"
    r"|(g|gene|tf|probe|orf)[-_. ]?\d+|gene[-_ :]?\w+",
    re.IGNORECASE,
)
_SAMPLE_ID = re.compile(
    r"ACH-\d+|(GSM|[SED]R[RXS]|SAM[NED]A?)\d+.*|(TCGA|GTEX)[-.].+|(.*[-_:])?[ACGT]{12,}([-_.].*)?|.+\.(cel|bam|sam|fastq)(\.gz)?"
    r"|(s|cell|patient|subject|cond|condition|exp|array|day|donor)[-_. ]?\d+|sample.*|.*[-_. ]rep[-_. ]?\d+"
    r"|(ctrl|control|wt|ko|treated|untreated|tumou?r|normal|mock)([-_. ].*|\d*)",
    re.IGNORECASE,
)
_JOINED_IDS = (
    re.compile(r"(\S+) \((\d+|ENS\w+)\)"),
    re.compile(r"([^|]+)\|(\d+)"),
    re.compile(r"(?=(?:ENS[\w.]*?\d)[|_](.+))(ENS[A-Z]+[\d.]+).+"),
)
"""A symbol and another id in one, as DepMap, TCGA and RSEM write them."""
_SYMBOL = re.compile(r"[A-Z][A-Za-z]{1,6}\d{0,3}[A-Za-z]?\d{0,2}|[a-z]{3}[A-Z]?")
_FAMILIAR_GENES = frozenset(
    {"ACTB", "GAPDH", "B2M", "TP53", "MYC", "EGFR", "BRCA1", "KRAS", "PTEN", "STAT1", "STAT3", "JUN", "FOS"}
    | {"SOX2", "GATA1", "GATA3", "ESR1", "CD4", "CD8A", "IL6", "MKI67", "A1BG", "A2M", "XIST", "MALAT1"}
    | {"LEXA", "RECA", "RPOS", "RPOB", "LACZ", "DNAK", "ACT1", "GAL4", "GCN4", "CLN2", "SWI4"}
)
_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = (
    rf"\d\d?[-/. ]+{_MONTH}([-/. ]\d{{2,4}})?|{_MONTH}-\d\d|\d{{4}}[-/]\d\d?[-/]\d\d?( 00:00:00)?"
    r"|\d\d?[/.]\d\d?[/.]\d{2,4}|\d[.,]\d\dE\+\d\d"
)


def squashed(name: str) -> str:
    return _PUNCTUATION.sub("", name.lower())


def heads_genes(name: str) -> bool:
    return _GENE_HEADING.fullmatch(squashed(name[:60])) is not None


def heads_samples(name: str) -> bool:
    return name not in _ALSO_GENES and _SAMPLE_HEADING.fullmatch(squashed(name[:60])) is not None


def heads_ids(name: str) -> bool:
    return heads_genes(name) or heads_samples(name) or _NEUTRAL_HEADING.fullmatch(squashed(name)) is not None


def is_annotation(name: str) -> bool:
    """Whether a column describes genes, as Length does, even if it holds numbers."""
    return _ANNOTATION.fullmatch(squashed(name)) is not None


def holds_no_values(titles: Sequence[str], position: int) -> bool:
    """Whether a column's name marks ids or annotations. Amid many columns, such a name is a gene's."""
    title = titles[position]
    at_edge = min(position, len(titles) - position) < _EDGE_COLUMNS
    return (at_edge or "detection" in title.lower()) and (is_annotation(title) or heads_ids(title))


def _matching(pattern: str, ids: Sequence[str]) -> list[int]:
    """The places of the ids that match as a whole. Arrow is ten times as fast as a loop."""
    texts = pa.array(
        [name.encode(errors="replace") for name in ids] if not "".join(ids).isascii() else ids, pa.string()
    )
    return list(pc.indices_nonzero(pc.match_substring_regex(texts, f"^(?:{pattern})$")).to_pylist())


def summary_rows(ids: Sequence[str]) -> list[int]:
    return _matching(_SUMMARY_ROW, ids)


def sample_traits(ids: Sequence[str]) -> list[int]:
    return [i for i in _matching(r"\D{3,14}", ids) if is_sample_trait(ids[i])]


def is_sample_trait(name: str) -> bool:
    return squashed(name) in _SAMPLE_TRAITS


def mangled(ids: Sequence[str]) -> list[str]:
    """The ids that look like what a spreadsheet makes of SEPT2 or 2310009E13."""
    return [ids[i] for i in _matching("|".join([f"(?i:{_DATE})", *map(re.escape, SPREADSHEET_ERRORS)]), ids)]


def stem(name: str) -> str:
    """The name with its numbers masked, which the members of a series share."""
    return _DIGITS.sub("0", name)


def is_numbering(ids: Sequence[str]) -> bool:
    """Whether the ids only count the rows, from 0 or 1."""
    return (
        bool(ids) and ids[0] in ("0", "1") and all(name == str(i) for i, name in enumerate(ids, int(ids[0])))
    )


def is_shuffled_numbering(ids: Sequence[str]) -> bool:
    return is_numbering(sorted(ids, key=lambda name: (len(name), name)))


def gene_likeness(ids: Sequence[str]) -> float:
    """From 1 for ids in a well-known style of gene, to -1 for a well-known style of sample."""
    few = ids[:: max(len(ids) // 300, 1)]
    genes = sum(_GENE_ID.fullmatch(name) is not None for name in few) / len(few)
    samples = sum(_SAMPLE_ID.fullmatch(name) is not None for name in few) / len(few)
    familiar = len(_FAMILIAR_GENES.intersection(name.upper() for name in ids))
    return max(genes, 0.6 if familiar >= 2 or joined_symbols(few) else 0.0) - samples


def is_like_sample(name: str) -> bool:
    return _SAMPLE_ID.fullmatch(name) is not None


def joined_symbols(ids: Sequence[str]) -> list[str] | None:
    """The symbols in ids such as "TP53 (7157)". In "liver (2)", one part repeats or counts."""
    for pattern in _JOINED_IDS:
        if any(map(pattern.fullmatch, ids[:20])):
            parts = [found.groups() if (found := pattern.fullmatch(name)) else ("", "") for name in ids]
            symbols, others = map(list, zip(*parts, strict=True))
            if min(len(set(symbols)), len(set(others))) > 0.8 * len(ids) and not is_shuffled_numbering(
                others
            ):
                return [symbol.strip("?") for symbol in symbols]
    return None


def are_like_symbols(ids: Sequence[str]) -> bool:
    few = ids[:: max(len(ids) // 300, 1)]
    varied = len(set(map(stem, few))) > 0.6 * len(few)
    symbols = sum(
        _SYMBOL.fullmatch(name) is not None and not (name.isalpha() and name.istitle()) for name in few
    )
    return varied and symbols > 0.7 * len(few)


def repeated(ids: Sequence[str]) -> list[str]:
    if len(set(ids)) == len(ids):
        return []
    return sorted(name for name, count in Counter(ids).items() if count > 1)


def made_unique(ids: Sequence[str]) -> list[str]:
    """Add .1, .2 to later uses of a name, as R and pandas do."""
    taken, uses, unique = set(ids), Counter[str](), []
    for name in ids:
        new = name
        while uses[name] and new in taken:
            new = f"{name}.{uses[name]}"
            uses[name] += new in taken
        uses[name] += 1
        taken.add(new)
        unique.append(new)
    return unique


def as_id(label: object) -> str:
    """Write a label as text. Entrez numbers that became floats lose their ".0"."""
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    if isinstance(label, tuple):
        return "_".join(map(as_id, label))
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


_FILE_ENDINGS = re.compile(
    r"(?i)([._-]?(sorted|dedup|Aligned|sortedByCoord|out)){0,6}\.(bam|sam|cram|cel)(\.gz)?$"
    r"|(\.(genes|isoforms)\.results|\.rna_seq\.\w*star_gene_counts\.tsv|[._-]?(quant(\.genes)?\.sf|abundance\.tsv)"
    rf"|\.sf){PACKED}$"
    r"|([._-]?ReadsPerGene\.out|([._-](htseq|featureCounts|counts?)){0,2})"
    rf"\.(txt|tsv|csv|tab|tabular|xlsx|counts?|htseq){PACKED}$"
)


def without_file_endings(name: str) -> str:
    """A sample's name without what aligners and counters add to the names of its files."""
    return _FILE_ENDINGS.sub("", name, count=1)


def as_cells(column: "pd.Series[str] | pd.Index[str]") -> list[str]:
    """Write any column as text, with "" for gaps."""
    column = column.to_flat_index() if isinstance(column, pd.MultiIndex) else column
    return ["" if gap else as_id(cell) for cell, gap in zip(column.tolist(), pd.isna(column), strict=True)]
