"""The functions that the R package calls."""

import io
import json
import threading
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from localgrn.api import signatures
from localgrn.api.network import Network, load
from localgrn.api.networks import Networks
from localgrn.api.r.from_r import unpacked
from localgrn.api.r.to_r import packed, packed_frame, packed_series, packed_table
from localgrn.api.verb import VERBS
from localgrn.core.errors import InputError
from localgrn.core.settings import ReadingOptions
from localgrn.core.spelling import spelling
from localgrn.io.expression.matrix import Matrix, is_sparse
from localgrn.io.expression.reading import GenesInRows, read_matrix
from localgrn.io.result_file import NETWORK_FILE


class _StoppedByR(BaseException):
    """A handler in R wants to leave the call."""


class _Messages(io.TextIOBase):
    """Hands whole lines to R. Only R's own thread may call R, so other threads' lines wait for it."""

    def __init__(self, say: Callable[[str], Any]) -> None:
        self._say, self._thread = say, threading.get_ident()
        self._waiting: list[str] = []

    def write(self, text: str) -> int:
        self._waiting.append(text)
        if text.endswith("\n"):
            self.flush()
        return len(text)

    def close(self) -> None:
        """Never call R from the garbage collector."""

    def flush(self) -> None:
        if self._waiting and threading.get_ident() == self._thread:
            waiting, self._waiting = self._waiting, []
            if not self._say("".join(waiting)):
                raise _StoppedByR


def _in_r(name: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return f"{name}={'' if value is None else str(value).upper()}"
    return f"{name}={json.dumps(value, ensure_ascii=False)}"


def run(function: Callable[..., Any], arguments: Any, say: Callable[[str], Any]) -> dict[str, Any]:
    """Give the call's `value`, or the `error` that the user can cure, and its `warnings`."""
    messages: Any = _Messages(say)
    with warnings.catch_warnings(record=True) as caught, redirect_stderr(messages), spelling(_in_r):
        try:
            answer = {"value": function(**unpacked(arguments or {}))}
            messages.flush()
        except InputError as error:
            answer = {"error": str(error)}
        except _StoppedByR:
            answer = {}
    return answer | {"warnings": [str(warning.message) for warning in caught]}


def make(verb: str, arguments: Any, on: Any = None) -> Any:
    """Call a function of localgrn, or a method of `on`."""
    given = dict(arguments or {})
    if verb == "read_expression":  # R keeps a sparse matrix sparse, so it takes no frame.
        return replace(VERBS[verb], function=read_matrix, leading=()).call(given)
    return getattr(signatures if on is None else on, verb)(**given)


def ask(verb: str, arguments: Any, on: Any = None) -> Any:
    """`make`, with the result packed for R."""
    return packed(make(verb, arguments, on))


def candidates(network: Network) -> dict[str, Any]:
    return packed_table(network.candidates)


def score_matrix(network: Network) -> dict[str, Any]:
    return packed_frame(network.score_matrix())


def predict(model: Any, values: Any, arguments: Any) -> Any:
    values = read_matrix(values, ReadingOptions()) if isinstance(values, GenesInRows) else values
    if isinstance(values, Matrix):
        dense = values.values.toarray() if is_sparse(values.values) else values.values
        values = pd.DataFrame(dense.T, values.samples, values.genes)
    return packed_series(model.predict(values, **(arguments or {})))


def restore(stored: bytearray, origin: str | None = None) -> Any:
    """`origin` has what a network knows besides its file's content."""
    with TemporaryDirectory() as folder:
        Path(folder, NETWORK_FILE).write_bytes(stored)
        network = load(folder)
    known = json.loads(origin or "{}")
    network._inputs, network._threads = tuple(map(Path, known.get("inputs", ()))), known.get("threads")
    return network


def restore_networks(names: list[str], networks: list[Network], origin: str) -> Networks:
    about = json.loads(origin)
    inputs = tuple(map(Path, about.pop("inputs")))
    restored = Networks(dict(zip(names, networks, strict=True)), **about)
    restored._inputs = inputs
    return restored


def draw(result: Any, arguments: Any, width: float, height: float) -> bytearray:
    """Give the result's figure as a PNG that fits in so many pixels."""
    figure, image = result.plot(**(arguments or {})), io.BytesIO()
    figure.savefig(image, format="png", dpi=min(np.array([width, height]) / figure.get_size_inches()))
    return bytearray(image.getvalue())
