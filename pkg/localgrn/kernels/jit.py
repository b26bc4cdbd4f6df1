"""Compiler settings, in one place.

Kernels allocate nothing: Python hands them their scratch arrays. That lets them run without numba's
reference counts, which are atomic and would be paid on every inner call.
"""

import functools
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numba.extending

_IMPORT = re.compile(
    r"^from (localgrn\.(?:kernels|methods|engine|analysis)\S*) import (\([^)]*|.*)", re.MULTILINE
)
_COMMENT = re.compile(rb"(?:\n *|  )# .*")
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk where a folder is writable."""
    # numba notices edits to the function's own file only, so the cache's name covers all that it can use.
    function.__qualname__ += "_" + _digest(function.__module__)
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.extending.register_jitable(**_OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small helper into each of its callers."""
    return cast(Function, numba.extending.register_jitable(forceinline=True, **_OPTIONS)(function))


@functools.cache
def _code_of(module: str) -> bytes:
    """Without comments. Empty for a package."""
    path = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
    return _COMMENT.sub(b"", path.read_bytes()) if path.is_file() else b""


@functools.cache
def _digest(module: str) -> str:
    """Of a module's code, and of all that it imports, at any remove, from the packages that hold kernels."""
    reached = [module]
    for name in reached:
        for package, names in _IMPORT.findall(_code_of(name).decode()):
            candidates = [package, *(f"{package}.{each}" for each in re.findall(r"\w+", names))]
            reached += [each for each in candidates if each not in reached and _code_of(each)]
    return hashlib.sha256(b"".join(map(_code_of, reached))).hexdigest()[:8]
