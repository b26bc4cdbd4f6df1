"""The functions that infer a network. Their signatures are the shell's, R's and Galaxy's options too."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from localgrn.files import PathLike
from localgrn.methods.registry import PER_GENE
from localgrn.parameters import DefaultInt, DefaultText

if TYPE_CHECKING:
    from localgrn.network.network import Network

_PER_GENE, _AUTO = DefaultInt(PER_GENE), DefaultText("auto")

_SHARED_HELP = """
    Every method also takes:
        x: Samples x genes, as a DataFrame, array, sparse matrix or AnnData; or the path of a table.
        regulators: Only these genes may be a source: ids, or the path of a list.
        fdr: The false discovery rate of the cut, estimated by shuffling.
        per_gene: Keep an edge only if it is among this many strongest of one of its genes. None: no limit.
        keep_all: List every scored pair, with no cut and no limit.
        transform: "auto", "none", "log", "counts" or "rank".
        samples: The sample sheet: a frame indexed by sample, or a path. It is stored with the result.
        adjust: Sheet columns, such as batch, whose effect is removed.
        replicates: Samples that share this sheet column's value are averaged.
        top_variable: Keep only this many most variable genes, and the regulators.
        genes: Keep only these genes: ids, or the path of a list.
        threads: By default, the cores that this process may use.
        seed: Fixes the shuffles and other random draws.
        checkpoint: A folder for finished blocks. The same call goes on from them after an interruption.
        client: A Dask client, or a scheduler's address, to run the blocks on.
        progress: Say what was read, how long is left and what was found, on standard error.
    """


def infer(
    x: Any,
    *,
    perturbed: str | None = None,
    regulators: Any = None,
    fdr: float = 0.05,
    per_gene: int | None = _PER_GENE,
    keep_all: bool = False,
    transform: str = _AUTO,
    samples: Any = None,
    adjust: str | Iterable[str] | None = None,
    replicates: str | None = None,
    top_variable: int | None = None,
    genes: Any = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: PathLike | None = None,
    client: Any = None,
    progress: bool = True,
) -> "Network":
    """Infer a directed network. This is the recommended method.

    It joins model trees on subsamples with DBoMM scores and correlations. Each edge has a sign, the share
    of subsamples that support it, a q-value and a context.

    Args:
        perturbed: The sheet column that names the gene each sample knocked out or down. By default such a
            column is recognised; "none" ignores it.
    """
    return _run("infer", locals())


def regnet(
    x: Any,
    *,
    theta: float | None = 100,
    rounds: int | None = None,
    paper: bool = False,
    regulators: Any = None,
    fdr: float = 0.05,
    per_gene: int | None = _PER_GENE,
    keep_all: bool = False,
    transform: str = _AUTO,
    samples: Any = None,
    adjust: str | Iterable[str] | None = None,
    replicates: str | None = None,
    top_variable: int | None = None,
    genes: Any = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: PathLike | None = None,
    client: Any = None,
    progress: bool = True,
) -> "Network":
    """Infer an undirected network from one M5' model tree for each gene.

    Each gene in a leaf's linear model is tested against the target with Kendall's tau on that leaf's samples.
    An edge's score is -log10 of its smallest p-value.

    Args:
        theta: Drop trees whose relative absolute training error is this many percent or more. None keeps all.
        rounds: Grow this many trees for each gene, on subsamples of samples and genes. The score is then the
            share of the target's variance that the trees credit to the source.
        paper: Grow Weka's very trees and cut by Benjamini-Yekutieli at `fdr`. `per_gene` and `transform` then
            apply only when given, and the result depends on the order of the genes.
    """
    return _run("regnet", locals())


def dbomm(
    x: Any,
    *,
    score: str = "bic",
    paper: bool = False,
    regulators: Any = None,
    fdr: float = 0.05,
    per_gene: int | None = _PER_GENE,
    keep_all: bool = False,
    transform: str = _AUTO,
    samples: Any = None,
    adjust: str | Iterable[str] | None = None,
    replicates: str | None = None,
    top_variable: int | None = None,
    genes: Any = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: PathLike | None = None,
    client: Any = None,
    progress: bool = True,
) -> "Network":
    """Infer an undirected network from a Gaussian mixture for each pair of genes.

    The score is BIC(x) + BIC(y) - BIC(x, y), where BIC = k log n - 2 log L.

    Args:
        score: "bic", or "likelihood" for the plain log-likelihood ratio of the same models.
        paper: Fit the mixtures as mclust does, and cut at a score of 0. `per_gene` and `transform` then apply
            only when given.
    """
    return _run("dbomm", locals())


def baseline(
    x: Any,
    measure: str,
    *,
    regulators: Any = None,
    fdr: float = 0.05,
    per_gene: int | None = _PER_GENE,
    keep_all: bool = False,
    transform: str = _AUTO,
    samples: Any = None,
    adjust: str | Iterable[str] | None = None,
    replicates: str | None = None,
    top_variable: int | None = None,
    genes: Any = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoint: PathLike | None = None,
    client: Any = None,
    progress: bool = True,
    **options: bool | int | float | str | None,
) -> "Network":
    """Infer a network by a measure that the papers compare with.

    Args:
        measure: Native: "pearson", "spearman", "kendall", "euclidean", "mi", "partial-pearson" or
            "partial-spearman". Through R, and cut by that package's own rule: "genenet", "simone", "g1dbn",
            "mclust" or "genie3".
        options: The R package's own, which `localgrn baseline --help` lists.
    """
    arguments = dict(locals())
    return _run(arguments.pop("measure"), arguments, baseline=True)


def _run(name: str, arguments: dict[str, Any], baseline: bool = False) -> "Network":
    from localgrn.runner import run_baseline, run_method

    return (run_baseline if baseline else run_method)(name, dict(arguments))


for _function in (infer, regnet, dbomm, baseline):
    _function.__doc__ = (_function.__doc__ or "") + _SHARED_HELP
