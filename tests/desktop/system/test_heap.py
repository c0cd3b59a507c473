import sys

import psutil
import pytest
from llvmlite import binding

from anima_desktop.system import heap


@pytest.mark.skipif(sys.platform != "linux", reason="it acts on Linux alone")
def test_a_released_library_leaves_memory_and_still_works():
    def resident_bytes():
        return sum(region.rss for region in psutil.Process().memory_maps() if "libllvmlite" in region.path)

    source = "define i32 @seven() { ret i32 7 }"
    printed, before = str(binding.parse_assembly(source)), resident_bytes()
    heap.release_code("llvmlite")
    assert resident_bytes() < before - 1e6
    assert str(binding.parse_assembly(source)) == printed
