"""Giving memory back to the system, on Linux."""

import ctypes
import mmap
import sys
from functools import cache

M_ARENA_MAX = -8


def share() -> None:
    """Before any thread starts. glibc would give each a heap of its own, whose free space no other can use."""
    if sys.platform == "linux" and (mallopt := getattr(_libc(), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)


def trim() -> None:
    """glibc keeps what is freed in the middle of its heap until it is asked."""
    if sys.platform == "linux" and (malloc_trim := getattr(_libc(), "malloc_trim", None)):
        malloc_trim(0)


def release_code(library: str) -> None:
    """Let go of the pages read from a library whose code mostly serves to load something. Any still in use return."""
    if sys.platform == "linux":
        import psutil

        for region in psutil.Process().memory_maps(grouped=False):
            as_in_the_file = "w" not in region.perms and not region.anonymous and not region.swap
            if library in region.path.rpartition("/")[2] and as_in_the_file:
                start, end = (int(address, 16) for address in region.addr.split("-"))
                _libc().madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
