"""Calling the functions of baselines.R: through rpy2, unless a running R has offered to do it."""

import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from localgrn.core.errors import NotInstalledError

R_SOURCE = Path(__file__).with_name("baselines.R")

RCaller = Callable[[str, dict[str, Any]], Mapping[str, Any]]
"""Takes a function's name and its arguments (scalars and flat float arrays), and returns its named list."""

_caller: RCaller | None = None


def set_r_caller(caller: RCaller | None) -> None:
    """Route calls to an R that has sourced `R_SOURCE`. None goes back to rpy2.

    rpy2 would start a second R inside an R process, so any host but reticulate must do this.
    """
    global _caller
    _caller = caller


def call_r(function: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Call R on one thread. Each element of the answer is a flat array."""
    caller = _caller or (_reticulate_r() if "rpycall" in sys.modules else _embedded_r())
    with threadpool_limits(1):
        answer = caller(function, arguments)
    return {name: np.atleast_1d(values) for name, values in answer.items()}


@cache
def _reticulate_r() -> RCaller:
    """Use the R that hosts this Python. reticulate adds the module rpycall, and `r` to evaluate R code."""
    host: Any = getattr(sys.modules["__main__"], "r", None)
    if type(host).__name__ != "R":
        raise NotInstalledError(
            "The R baselines need reticulate's `r`, but Python's r is something else. Rename that variable "
            "and restart R, or call baseline() of the R package localgrn."
        )
    caller: RCaller = host["function(path) local({source(path, TRUE); reticulate_caller})"](str(R_SOURCE))
    return caller


@cache
def _embedded_r() -> RCaller:
    # rpy2's low-level interface converts nothing by itself, so the user's own converters do not matter.
    try:
        from rpy2 import rinterface
        from rpy2.rinterface_lib.openrlib import rlock

        rinterface.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise NotInstalledError(
            f"The R baselines need R and rpy2, which did not start ({error}). Install R, put it on the PATH "
            "or set R_HOME, and run: pip install rpy2"
        ) from error
    base = rinterface.baseenv
    functions = base["new.env"](parent=base)
    base["sys.source"](str(R_SOURCE), envir=functions)

    def to_r(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return rinterface.FloatSexpVector.from_memoryview(
                memoryview(np.ascontiguousarray(value, float).data)
            )
        return value

    def from_r(vector: Any) -> Any:
        return list(vector) if isinstance(vector, rinterface.StrSexpVector) else np.array(vector.memoryview())

    def call(function: str, arguments: dict[str, Any]) -> dict[str, Any]:
        with rlock:
            answer = functions[function](**{name: to_r(value) for name, value in arguments.items()})
            return {name: from_r(vector) for name, vector in zip(answer.names, answer, strict=True)}

    return call
