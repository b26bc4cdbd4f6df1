import os

import pytest

from localgrn.rbridge.baselines import package_version
from localgrn.rbridge.caller import MissingRError

# These are on conda-forge, so `make test-r` must never pass by skipping them.
ALWAYS_INSTALLED = ("genenet", "mclust")


@pytest.fixture
def needs():
    """Skip unless R has the package of the named baseline."""

    def check(name):
        try:
            package_version(name)
        except MissingRError as error:
            if os.environ.get("LOCALGRN_REQUIRE_R") and name in ALWAYS_INSTALLED:
                raise
            pytest.skip(str(error))

    return check
