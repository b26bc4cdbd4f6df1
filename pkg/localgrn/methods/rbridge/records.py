"""The options and records of the baselines that R computes."""

from dataclasses import dataclass
from typing import Annotated, Any

from localgrn.core.method import MethodOptions, MethodRecord, Test
from localgrn.core.options import Option

_ESTIMATORS = {
    "ls": "Least squares",
    "huber": "Huber's robust regression",
    "tukey": "Tukey's robust regression",
}
_FORESTS = {"RF": "Random forest", "ET": "Extra-trees"}
_SPLIT_GENES = {"sqrt": "The square root of their number", "all": "All"}


@dataclass(frozen=True, kw_only=True)
class GeneNetOptions(MethodOptions):
    """Shrunken partial correlations.

    Parameters
    ----------
    probability : float
        Keep edges whose 1 - local FDR is above this.
    """

    probability: Annotated[float, Option("Least probability of an edge", low=0, high=1)] = 0.8


@dataclass(frozen=True, kw_only=True)
class SimoneOptions(MethodOptions):
    """Sparse Gaussian graphical models along a path of penalties.

    Parameters
    ----------
    criterion : str
        Chooses one network of the path.
    n_penalties : int
        Number of penalties on the path.
    clustering : bool
        Let a latent clustering of the genes weight the penalties.
    """

    criterion: Annotated[str, Option("Choose the network by", choices={"BIC": "BIC", "AIC": "AIC"})] = "BIC"
    n_penalties: Annotated[int, Option("Penalties to try", low=2, high=100_000)] = 100
    clustering: Annotated[bool, Option("Cluster the genes")] = False


@dataclass(frozen=True, kw_only=True)
class G1dbnOptions(MethodOptions):
    """A dynamic Bayesian network, for time series.

    Parameters
    ----------
    alpha1 : float
        Edges below this p-value go on to step 2.
    alpha2 : float
        Edges below this p-value at step 2 are kept.
    estimator : str
        Least squares, or a robust regression.
    """

    alpha1: Annotated[float, Option("Largest p-value at step 1", low=0, high=1)] = 0.5
    alpha2: Annotated[float, Option("Largest p-value at step 2", low=0, high=1)] = 0.05
    estimator: Annotated[str, Option("Regression", choices=_ESTIMATORS)] = "ls"


@dataclass(frozen=True, kw_only=True)
class MclustOptions(MethodOptions):
    """The published DBoMM score, computed by mclust itself.

    Parameters
    ----------
    max_components : int
        The largest mixture to try.
    """

    max_components: Annotated[int, Option("Most components of a mixture", low=1, high=50)] = 9


@dataclass(frozen=True, kw_only=True)
class Genie3Options(MethodOptions):
    """Each regulator's importance in a forest for each target.

    Parameters
    ----------
    n_trees : int
        Trees for each target.
    tree_method : str
        Random forests or extra-trees.
    split_genes : str
        How many are tried (K).
    min_weight : float
        Keep links heavier than this.
    max_links : int
        Keep at most this many links.
    """

    n_trees: Annotated[int, Option("Trees", low=1, high=1_000_000)] = 1000
    tree_method: Annotated[str, Option("Kind of forest", choices=_FORESTS)] = "RF"
    split_genes: Annotated[str, Option("Regulators at each split", choices=_SPLIT_GENES)] = "sqrt"
    min_weight: Annotated[float, Option("Least weight", low=0, high=1)] = 0.0
    max_links: Annotated[int, Option("Most links", low=1, high=1_000_000_000)] = 100_000


def _in_r(package: str, options: type[MethodOptions], rule: str, **traits: Any) -> MethodRecord:
    """The package's own rule is the cut, but counts still need their transform."""
    name = package.lower()
    shared: dict[str, Any] = {"test": Test.FIXED, "defaults": {"per_gene": None}, "input_order": True}
    return MethodRecord(
        name, package, f"rbridge.baselines:{name.capitalize()}", "", options, rule=rule, **shared | traits
    )


R_BASELINES = (
    _in_r(
        "GeneNet", GeneNetOptions, "GeneNet's posterior probability (1 - local FDR) is above {probability:g}."
    ),
    _in_r("simone", SimoneOptions, "The edge is in simone's network with the best {criterion}."),
    _in_r(
        "G1DBN",
        G1dbnOptions,
        "G1DBN's p-values are below {alpha1:g} at step 1 and below {alpha2:g} at step 2.",
        takes_steps=True,
        directed=True,
        slow=True,
    ),
    _in_r("mclust", MclustOptions, "The DBoMM score from mclust's BIC values is above 0.", slow=True),
    _in_r(
        "GENIE3",
        Genie3Options,
        "GENIE3 tests nothing: the {max_links:,} heaviest links above {min_weight:g} are listed.",
        directed=True,
        slow=True,
    ),
)
