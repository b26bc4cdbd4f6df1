import os

import pytest

from localgrn.core.errors import NotInstalledError
from localgrn.methods.registry import BASELINES, implementation_of

# These are on conda-forge, so `make test-r` must never pass by skipping them.
ALWAYS_INSTALLED = ("genenet", "mclust")


@pytest.fixture
def needs():
    """Skip unless R has the package of the named baseline."""

    def check(name):
        try:
            implementation_of(BASELINES[name]).requirements()
        except NotInstalledError as error:
            if os.environ.get("LOCALGRN_REQUIRE_R") and name in ALWAYS_INSTALLED:
                raise
            pytest.skip(str(error))

    return check
