"""What to do when the machine lacks something that a test needs."""

import os

import pytest


def unavailable(reason):
    if os.environ.get("GAMBOL_REQUIRE_GL"):
        pytest.fail(f"GAMBOL_REQUIRE_GL is set, but: {reason}")
    pytest.skip(reason)
