"""The R baselines and their options. Imports nothing heavy, since `--help` reads it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from localgrn.errors import InputError

Value = bool | int | float | str


@dataclass(frozen=True)
class Option:
    name: str
    type: type[Value]
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, 1)
    """Lowest and highest value of a number."""

    def checked(self, value: object) -> Value:
        if self.type is bool:
            if isinstance(value, bool):
                return value
            wanted = "true or false"
        elif self.type is str:
            if isinstance(value, str) and value in self.choices:
                return value
            wanted = f"one of {', '.join(self.choices)}"
        else:
            low, high = self.bounds
            if isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high:
                if self.type is float:
                    return float(value)
                if isinstance(value, Integral) or float(value).is_integer():  # R's 5 is a double
                    return int(float(value))
            wanted = f"a {'whole ' if self.type is int else ''}number from {low:,} to {high:,}"
        raise InputError(f"{self.name} is {value!r}, but must be {wanted}.")


@dataclass(frozen=True)
class RPackage:
    package: str
    summary: str
    directed: bool
    install: str
    """The R command that installs it."""
    rule: str
    """Which edges pass; a template over the options."""
    options: tuple[Option, ...]


_MANY = 1_000_000_000

R_PACKAGES = {
    "genenet": RPackage(
        "GeneNet",
        "Shrunken partial correlations.",
        directed=False,
        install='install.packages("GeneNet")',
        rule="GeneNet's posterior probability (1 - local FDR) is above {probability:g}.",
        options=(Option("probability", float, 0.8, "Keep edges whose 1 - local FDR is above this."),),
    ),
    "simone": RPackage(
        "simone",
        "Sparse Gaussian graphical models along a path of penalties.",
        directed=False,
        install='install.packages("simone")',
        rule="The edge is in simone's network with the best {criterion}.",
        options=(
            Option("criterion", str, "BIC", "Chooses one network of the path.", ("BIC", "AIC")),
            Option("n_penalties", int, 100, "Number of penalties on the path.", bounds=(2, 100_000)),
            Option("clustering", bool, False, "Let a latent clustering of the genes weight the penalties."),
        ),
    ),
    "g1dbn": RPackage(
        "G1DBN",
        "Dynamic Bayesian network, for time series (sheet columns time and series).",
        directed=True,
        install='install.packages("G1DBN")',
        rule="G1DBN's p-values are below {alpha1:g} at step 1 and below {alpha2:g} at step 2.",
        options=(
            Option("alpha1", float, 0.5, "Edges below this p-value go on to step 2."),
            Option("alpha2", float, 0.05, "Edges below this p-value at step 2 are kept."),
            Option(
                "estimator", str, "ls", "Least squares, or a robust regression.", ("ls", "huber", "tukey")
            ),
        ),
    ),
    "mclust": RPackage(
        "mclust",
        "The published DBoMM score, computed by mclust itself.",
        directed=False,
        install='install.packages("mclust")',
        rule="The DBoMM score from mclust's BIC values is above 0.",
        options=(Option("max_components", int, 9, "The largest mixture to try.", bounds=(1, 50)),),
    ),
    "genie3": RPackage(
        "GENIE3",
        "Importance of each regulator in a forest for each target.",
        directed=True,
        install='BiocManager::install("GENIE3")',
        rule="GENIE3 tests nothing: the {max_links:,} heaviest links above {min_weight:g} are listed.",
        options=(
            Option("n_trees", int, 1000, "Trees for each target.", bounds=(1, 1_000_000)),
            Option("tree_method", str, "RF", "Random forests or extra-trees.", ("RF", "ET")),
            Option("split_genes", str, "sqrt", "Regulators tried at each split (K).", ("sqrt", "all")),
            Option("min_weight", float, 0.0, "Keep links heavier than this."),
            Option("max_links", int, 100_000, "Keep at most this many links.", bounds=(1, _MANY)),
        ),
    ),
}


def settings_for(name: str, given: Mapping[str, object]) -> dict[str, Value]:
    """Check the options of one baseline and fill in the defaults. None stands for the default."""
    if name not in R_PACKAGES:
        raise InputError(f"There is no R baseline {name!r}. Choose one of {', '.join(R_PACKAGES)}.")
    options = {option.name: option for option in R_PACKAGES[name].options}
    chosen = {key: value for key, value in given.items() if value is not None}
    if foreign := [key for key in chosen if key not in options]:
        raise InputError(f"{name} has no option {foreign[0]}. Its options are {', '.join(options)}.")
    return {key: option.checked(chosen.get(key, option.default)) for key, option in options.items()}
