"""Gene networks from expression data, with the samples in which each edge holds."""

from localgrn.api.signatures import *  # noqa: F403
from localgrn.api.signatures import __all__ as __all__
