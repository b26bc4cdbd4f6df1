"""Gene networks from expression data, with the samples in which each edge holds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from localgrn.errors import InputError
from localgrn.version import __version__

if TYPE_CHECKING:
    from localgrn.api import baseline as baseline
    from localgrn.api import dbomm as dbomm
    from localgrn.api import infer as infer
    from localgrn.api import regnet as regnet
    from localgrn.benchmark.evaluate import compare as compare
    from localgrn.benchmark.evaluate import evaluate as evaluate
    from localgrn.benchmark.simulate import simulate as simulate
    from localgrn.biology.enrichment import enrich as enrich
    from localgrn.biology.modules import modules as modules
    from localgrn.biology.promoters import promoters as promoters
    from localgrn.expression.reading import read_expression as read_expression
    from localgrn.network.network import Network as Network
    from localgrn.network.network import load as load

# Names load on first use, so that importing the package loads no heavy library.
_HOMES = {
    "infer": "api",
    "regnet": "api",
    "dbomm": "api",
    "baseline": "api",
    "read_expression": "expression.reading",
    "Network": "network.network",
    "load": "network.network",
    "compare": "benchmark.evaluate",
    "evaluate": "benchmark.evaluate",
    "simulate": "benchmark.simulate",
    "modules": "biology.modules",
    "enrich": "biology.enrichment",
    "promoters": "biology.promoters",
}

__all__ = ["InputError", "__version__"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'localgrn' has no attribute {name!r}")
    return getattr(import_module(f"localgrn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
