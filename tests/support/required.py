"""Tools that a developer may lack, and CI must have."""

import os

import pytest


def require(condition, reason):
    if not condition:
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
