"""Giving memory back to the system. Windows and macOS do this by themselves."""

import ctypes
import mmap
import sys

USED_ONCE = "libllvmlite"
"""The library that links the engine's kernel at start, and is never called again."""


def trim() -> None:
    """glibc keeps what is freed in the middle of its heap until it is asked."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)


def release_linker() -> None:
    """Let go of the 40 MB that were read from that library's file. A page that is wanted again is read again."""
    if sys.platform == "linux":
        import psutil

        for region in psutil.Process().memory_maps(grouped=False):
            as_in_the_file = "w" not in region.perms and not region.anonymous and not region.swap
            if USED_ONCE in region.path.rpartition("/")[2] and as_in_the_file:
                start, end = (int(address, 16) for address in region.addr.split("-"))
                ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
