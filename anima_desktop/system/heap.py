"""Giving freed memory back to the system."""

import ctypes
import sys


def trim() -> None:
    """glibc keeps what is freed in the middle of its heap until it is asked."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
