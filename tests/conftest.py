import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

os.environ["LEXPROBE_OFFLINE"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "real_data" in item.fixturenames:
            item.add_marker("data")


@pytest.fixture(scope="session")
def real_data():
    """Gives the path of a file in $LEXPROBE_DATA. Without it a test skips, but fails in CI."""

    def locate(relative):
        root = os.environ.get("LEXPROBE_DATA")
        if root and Path(root, relative).exists():
            return Path(root, relative).resolve()
        reason = f"needs other people's data: {relative} under $LEXPROBE_DATA"
        return pytest.fail(reason) if root and os.environ.get("CI") else pytest.skip(reason)

    return locate
