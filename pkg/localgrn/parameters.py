"""The methods' parameters: what each means and may be, for Python and every front end."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from localgrn.errors import InputError
from localgrn.expression.options import TRANSFORMS


class DefaultInt(int):
    """A default that can be told from the same value given by the user, for `paper=True`."""


class DefaultText(str):
    """The same for text."""


def is_default(value: object) -> bool:
    return isinstance(value, DefaultInt | DefaultText)


@dataclass(frozen=True)
class Parameter:
    kind: str
    """One of: int, float, flag, choice, file, text, texts."""
    help: str
    low: float = -math.inf
    high: float = math.inf
    above_low: bool = False
    choices: tuple[str, ...] = ()
    optional: bool = False
    """None is a value too."""


PARAMETERS = {
    "theta": Parameter(
        "float",
        "Drop trees whose relative error is this many percent or more; inf keeps all.",
        0,
        above_low=True,
        optional=True,
    ),
    "score": Parameter(
        "choice", "The difference in BIC, or the plain log-likelihood ratio.", choices=("bic", "likelihood")
    ),
    "rounds": Parameter(
        "int",
        "Grow this many trees for each gene, on subsamples of samples and genes.",
        1,
        100_000,
        optional=True,
    ),
    "paper": Parameter("flag", "The procedure exactly as published, with its own cut."),
    "perturbed": Parameter(
        "text",
        "The sheet column that names each sample's knocked-out gene, or none. By default it is recognised.",
    ),
    "regulators": Parameter("file", "Only these genes may be a source."),
    "fdr": Parameter("float", "The false discovery rate of the cut.", 0, 1, above_low=True),
    "per_gene": Parameter(
        "int",
        "Keep an edge only if it is among this many strongest of one of its genes; 0: no limit.",
        0,
        optional=True,
    ),
    "keep_all": Parameter("flag", "List every scored pair, with no cut."),
    "transform": Parameter("choice", "How to prepare the values.", choices=tuple(TRANSFORMS)),
    "samples": Parameter("file", "The sample sheet. It is stored with the result."),
    "adjust": Parameter("texts", "A sheet column, such as batch, whose effect is removed. May be repeated."),
    "replicates": Parameter("text", "Average the samples that share this sheet column's value."),
    "top_variable": Parameter(
        "int", "Keep only this many most variable genes, and the regulators.", 2, optional=True
    ),
    "genes": Parameter("file", "Keep only these genes."),
    "threads": Parameter("int", "By default, the cores that this process may use.", 1, 4096, optional=True),
    "seed": Parameter("int", "Fixes the shuffles and other random draws.", 0, 2**53),
    "progress": Parameter("flag", "Say what is happening, on standard error."),
    "min_score": Parameter("float", "Keep the edges that score at least this, whatever their q-value."),
    "precision": Parameter(
        "float", "Keep as many edges as possible at this precision on --truth.", 0, 1, above_low=True
    ),
    "recall": Parameter(
        "float", "Keep as few edges as possible at this recall on --truth.", 0, 1, above_low=True
    ),
    "truth": Parameter("file", "Known edges."),
}


def checked(name: str, value: Any) -> Any:
    """The value in its plain Python type. R's whole numbers arrive as floats."""
    parameter = PARAMETERS.get(name)
    if (
        parameter is None
        or parameter.kind in ("file", "text", "texts")
        or (value is None and parameter.optional)
    ):
        return value
    if parameter.kind == "flag":
        if isinstance(value, bool) or type(value).__name__ == "bool":  # NumPy has its own.
            return bool(value)
        wanted = "True or False"
    elif parameter.kind == "choice":
        if isinstance(value, str) and value in parameter.choices:
            return str(value)
        wanted = f"one of {', '.join(parameter.choices)}"
    else:
        whole, low, high = parameter.kind == "int", parameter.low, parameter.high
        number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
        if (
            low <= number <= high
            and not (parameter.above_low and number == low)
            and (not whole or number.is_integer())
        ):
            unlimited = parameter.optional and (number == math.inf or (name == "per_gene" and number == 0))
            return None if unlimited else int(number) if whole else number
        limits = [f"{'above' if parameter.above_low else 'of at least'} {low:g}"] * (low > -math.inf)
        limits += [f"at most {high:,}"] * (high < math.inf)
        wanted = f"a {'whole ' if whole else ''}number {' and '.join(limits)}".strip()
    raise InputError(f"{name} is {value!r}, but must be {wanted}.")
