import os
from pathlib import Path

import pytest


@pytest.fixture
def data_directory():
    """The directory TUSSOCK_DATA. Without it the test is skipped, or fails if TUSSOCK_REQUIRE_DATA is 1."""
    if directory := os.environ.get("TUSSOCK_DATA"):
        return Path(directory).absolute()
    if os.environ.get("TUSSOCK_REQUIRE_DATA") == "1":
        pytest.fail("TUSSOCK_REQUIRE_DATA is 1, but TUSSOCK_DATA is not set")
    pytest.skip("set TUSSOCK_DATA to the data directory to run this test on real data")
