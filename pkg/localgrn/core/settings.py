"""The options that several verbs share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from localgrn.core.options import Kind, Option, OptionGroup, PathLike

PER_GENE = 50
UNDIRECTED = "undirected"
"""In every row of an undirected network's table, so that any part of the table still says so."""
PATTERNS = {
    "global": "Global",
    "local": "Local",
    "reversing": "Reversing",
    "between": "Only between clusters",
    "unclear": "Unclear",
}

Expression = Annotated[Any, Option("Expression table", Kind.EXPRESSION, section="")]
Regulators = Annotated[Any, Option("Regulators", Kind.GENES, section="")]
Samples = Annotated[Any, Option("Sample sheet", Kind.SHEET, section="")]
Fdr = Annotated[float, Option("False discovery rate", above=0, high=1, section="")]
PerGene = Annotated[int | None, Option("Partners of each gene", low=0, only_if_given=True)]
Seed = Annotated[int, Option("Random seed", low=0, high=2**63)]
ThreadCount = Annotated[int | None, Option("Threads", low=1, high=4096, section=None)]
ShowProgress = Annotated[bool, Option("Progress", section=None)]
Force = Annotated[bool, Option("Replace", section=None)]
OUTPUT = Option("Output", Kind.OUTPUT, section=None, shell_name="output")
Output = Annotated[PathLike, OUTPUT]
FIGURE_FORMATS = {"png": "PNG", "svg": "SVG", "pdf": "PDF"}
FigureFormat = Annotated[str, Option("Figure format", choices=FIGURE_FORMATS, section=None)]

_AXES = {"rows": "Rows", "columns": "Columns"}
DUPLICATES = {
    "mean": "The mean",
    "sum": "The sum",
    "max": "The row with the highest mean",
    "first": "The first row",
}
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_TRANSFORMS = {
    "auto": "Choose from the values",
    "none": "None",
    "log": "Logarithm",
    "counts": "Counts: correct for depth and take the logarithm",
    "rank": "Ranks",
}


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(OptionGroup):
    """How to read an expression table.

    Parameters
    ----------
    genes_in : str, optional
        Where the table has its genes. By default this is recognised.
    id_column : str or int, optional
        The column of gene ids, by name or by number from 1. For AnnData, a column of var.
    duplicates : str, optional
        What to do with repeated gene ids. By default they are an error.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    layer : str, optional
        A layer of an AnnData or a loom file, or "raw". By default the raw counts, or else X.
    na : str, float or list, optional
        A further mark of a missing value, such as -1. Empty cells, NA, NaN and the like are known already.
    sep : str, optional
        What separates a text table's columns: a character, or tab, comma, semicolon, bar or space. By default
        this is recognised.
    decimal : str, optional
        The decimal mark. The other one may then separate thousands. By default this is recognised.
    columns : str or list of str, optional
        The columns that hold the expression values, by name or by a pattern such as "LFQ*". By
        default the sample sheet, the names and the values decide.
    drop_columns : str or list of str, optional
        Columns to leave out, by name or by pattern.
    names : path, DataFrame or mapping, optional
        A table of gene ids and their symbols, which are shown beside the ids and may stand for them. By default,
        the expression table's own column of symbols.
    """

    genes_in: Annotated[str | None, Option("The genes are in", choices=_AXES, section="reading")] = None
    id_column: Annotated[str | int | None, Option("Column of gene ids", section="reading")] = None
    duplicates: Annotated[str | None, Option("Repeated gene ids", choices=DUPLICATES, section="reading")] = (
        None
    )
    sheet: Annotated[str | int | None, Option("Sheet of an xlsx workbook", section="reading")] = None
    layer: Annotated[str | None, Option("Layer of an h5ad or loom file", section="reading")] = None
    na: Annotated[Any, Option("Mark of a missing value", many=True, section="reading")] = None
    sep: Annotated[str | None, Option("Column separator", section="reading")] = None
    decimal: Annotated[
        str | None, Option("Decimal mark", choices={".": "Point", ",": "Comma"}, section="reading")
    ] = None
    columns: Annotated[
        str | Iterable[str] | None, Option("Columns of values", many=True, section="reading")
    ] = None
    drop_columns: Annotated[
        str | Iterable[str] | None, Option("Columns to leave out", many=True, section="reading")
    ] = None
    names: Annotated[Any, Option("Gene symbols", Kind.FILE, section="reading")] = None


@dataclass(frozen=True, kw_only=True)
class RunOptions(OptionGroup):
    """What every method takes. R takes them by position too, so new ones go last.

    Parameters
    ----------
    regulators : list of str or path, optional
        Only these genes, such as the transcription factors, may be the source of an edge.
    fdr : float
        The false discovery rate of the cut: the share of the edges that may be due to chance.
    per_gene : int or None
        Keep an edge only if it is among this many strongest of one of its genes. 0 sets no limit.
    keep_all : bool
        List every scored pair, with no cut and no limit.
    transform : str
        How to prepare the values. It is fitted on all genes, before any are chosen.
    samples : DataFrame or path, optional
        The sample sheet, with a row for each sample. It is stored with the result.
    adjust : str or list of str, optional
        A column of the sample sheet, such as the batch, whose effect is removed. For a column of whole numbers,
        "age:slope" or "batch:groups" says what they are.
    replicates : str, optional
        A column of the sample sheet. Samples that share its value are averaged.
    top_variable : int, optional
        Keep only this many most variable genes, and the regulators.
    genes : list of str or path, optional
        Keep only these genes.
    threads : int, optional
        By default, the cores that this process may use.
    seed : int
        Fixes the shuffles and other random draws.
    checkpoint : path, optional
        A folder for finished blocks. The same call goes on from them after an interruption.
    client : distributed.Client or str, optional
        The Dask scheduler to run the blocks on, by its address.
    progress : bool
        Say what was read, how long is left and what was found.
    where : str or list of str, optional
        Use only the samples of which the sample sheet says this, such as "lineage=B", "stage=II,III", "sex!=M" or
        "age>=60". Several must all be true.
    keep_samples : str or list of str, optional
        Samples to keep although they look failed, copied or on another scale, or "all".
    time : str, optional
        The column of the sample sheet with each sample's time, empty for a steady state. By default such a column
        is recognised; "none" ignores it.
    series : str or list of str, optional
        The column that says which samples come from one flask or subject. Without times, they count as repeated
        measures. With times it is recognised by default; "none" takes all samples as one series.
    donors : str, optional
        For single cells, the column of the sample sheet that names each cell's donor. By default a column titled
        donor, patient or the like is recognised; "none" ignores it.
    """

    regulators: Regulators = None
    fdr: Fdr = 0.05
    per_gene: PerGene = PER_GENE
    keep_all: Annotated[bool, Option("List every scored pair")] = False
    transform: Annotated[
        str, Option("Transform", choices=_TRANSFORMS, section="preparing", only_if_given=True)
    ] = "auto"
    samples: Samples = None
    adjust: Annotated[
        str | Iterable[str] | None, Option("Effect to remove", many=True, section="preparing")
    ] = None
    replicates: Annotated[str | None, Option("Average replicates by", section="preparing")] = None
    top_variable: Annotated[int | None, Option("Most variable genes", low=2, section="preparing")] = None
    genes: Annotated[Any, Option("Genes to keep", Kind.GENES, section="preparing")] = None
    threads: ThreadCount = None
    seed: Seed = 0
    checkpoint: Annotated[
        PathLike | None, Option("Checkpoint", Kind.FOLDER, section=None, shell_name=None)
    ] = None
    client: Annotated[Any, Option("Scheduler", section=None, shell_name="scheduler")] = None
    progress: ShowProgress = True
    where: Annotated[
        str | Iterable[str] | None,
        Option("Only the samples where", many=True, section="preparing", trailing=True),
    ] = None
    keep_samples: Annotated[
        str | Iterable[str] | None,
        Option("Sample to keep unchecked", many=True, section="preparing", trailing=True),
    ] = None
    time: Annotated[str | None, Option("Column of times", section="preparing", trailing=True)] = None
    series: Annotated[
        str | Iterable[str] | None,
        Option("Column of flasks or subjects", many=True, section="preparing", trailing=True),
    ] = None
    donors: Annotated[
        str | None, Option("Column of the cells' donors", section="preparing", trailing=True)
    ] = None

    @property
    def partners_kept(self) -> int | None:
        return None if self.keep_all else self.per_gene or None

    @property
    def names_times(self) -> bool:
        return self.time is not None and self.time.lower() != "none"
