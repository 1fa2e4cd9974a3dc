import platform

import pytest

from support.marathons import MARATHONS
from support.processes import output


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it asks Linux and its allocator")
@pytest.mark.parametrize("name", MARATHONS)
def test_memory_stays_flat(name, opengl):
    early, late = map(int, output("-m", "support.marathons", name).split())
    assert late - early < 2_000_000
