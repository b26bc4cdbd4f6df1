"""Gene networks from expression data, with the samples in which each edge holds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from localgrn.errors import InputError
from localgrn.version import __version__

if TYPE_CHECKING:
    from localgrn.expression.reading import read_expression as read_expression

# Names load on first use, so that importing the package loads no heavy library.
_HOMES = {
    "read_expression": "expression.reading",
}

__all__ = ["InputError", "__version__"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'localgrn' has no attribute {name!r}")
    return getattr(import_module(f"localgrn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
