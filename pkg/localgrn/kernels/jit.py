"""Compiler settings, in one place.

Kernels allocate nothing: Python hands them their scratch arrays. That lets them run without numba's
reference counts, which are atomic and would be paid on every inner call.
"""

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numba.extending

Function = TypeVar("Function", bound=Callable[..., Any])

_COMPILED = ("kernels", "methods", "engine", "analysis/contexts")
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk where a folder is writable."""
    # numba notices edits to the function's own file only, so the cache's name covers all that it can use.
    function.__qualname__ += "_" + _digest()
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.extending.register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return cast(Function, numba.extending.register_jitable(forceinline=True, **_OPTIONS)(function))


@functools.cache
def _digest() -> str:
    package = Path(__file__).parents[1]
    paths = sorted(path for folder in _COMPILED for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]
