"""Giving memory back to the system, on Linux."""

import ctypes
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


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
