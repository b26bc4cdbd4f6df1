"""The one record of each native method. Imports nothing heavy, since `--help` reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from localgrn.methods.base import Method

PER_GENE = 50

REGNET_PAPER = (
    "Nepomuceno-Chamorro IA, Aguilar-Ruiz JS, Riquelme JC (2010). Inferring gene regression networks with "
    "model trees. BMC Bioinformatics 11:517. doi:10.1186/1471-2105-11-517"
)
DBOMM_PAPER = (
    "Zhang Q, Fan X, Wang Y, Sun M, Sun SSM, Guo D (2012). A model-based method for gene dependency "
    "measurement. PLoS ONE 7(7):e40918. doi:10.1371/journal.pone.0040918"
)


@dataclass(frozen=True)
class Entry:
    title: str
    score: str
    """What the score is, to follow "The score is"."""
    home: str
    """The module and name of what builds it from a Dataset and its options."""
    signed: bool = True
    """Whether it gives an edge's sign itself."""
    contexts: bool = False
    papers: tuple[str, ...] = ()

    def builder(self) -> Callable[..., "Method"]:
        module, name = self.home.rsplit(".", 1)
        found: Callable[..., Method] = getattr(import_module(f"localgrn.methods.{module}"), name)
        return found


NATIVE_BASELINES = {
    "pearson": Entry("Pearson correlation", "the absolute value of Pearson's r", "baselines.linear.Pearson"),
    "spearman": Entry(
        "Spearman correlation", "the absolute value of Spearman's rho", "baselines.ranked.Spearman"
    ),
    "kendall": Entry(
        "Kendall correlation", "the absolute value of Kendall's tau-b", "baselines.ranked.Kendall"
    ),
    "euclidean": Entry(
        "Euclidean distance", "minus the Euclidean distance", "baselines.linear.Euclidean", signed=False
    ),
    "mi": Entry(
        "Mutual information",
        "the mutual information in nats, on ten bins of equal width",
        "baselines.information.MutualInformation",
        signed=False,
    ),
    "partial-pearson": Entry(
        "Partial Pearson correlation",
        "the least absolute Pearson correlation, plain or given any single third gene",
        "baselines.partial.PartialPearson",
    ),
    "partial-spearman": Entry(
        "Partial Spearman correlation",
        "the least absolute Spearman correlation, plain or given any single third gene",
        "baselines.partial.PartialSpearman",
    ),
}
R_BASELINES = ("genenet", "simone", "g1dbn", "mclust", "genie3")

METHODS = {
    "infer": Entry(
        "infer",
        "the joint support of model trees on subsamples, DBoMM and correlations, over the target's mean",
        "ensemble.method.Ensemble",
        signed=False,
        contexts=True,
        papers=(REGNET_PAPER, DBOMM_PAPER),
    ),
    "regnet": Entry(
        "REGNET",
        "-log10 of the smallest p-value of Kendall's tau over the leaves of the two genes' M5' model trees",
        "regnet.build.build",
        contexts=True,
        papers=(REGNET_PAPER,),
    ),
    "dbomm": Entry(
        "DBoMM",
        "the BIC of the two genes modelled apart, minus that of their joint Gaussian mixture",
        "dbomm.build.build",
        signed=False,
        contexts=True,
        papers=(DBOMM_PAPER,),
    ),
    **NATIVE_BASELINES,
}


def title_of(method: str) -> str:
    r_titles = dict(zip(R_BASELINES, ("GeneNet", "simone", "G1DBN", "mclust", "GENIE3"), strict=True))
    return METHODS[method].title if method in METHODS else r_titles.get(method, method)
