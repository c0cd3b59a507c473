"""The clock that a companion has unless it is handed another."""

import ctypes
import sys
import time
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import lru_cache

import tzlocal


def system_clock() -> datetime:
    """In the system's named zone where that can be told, so that a plan for next week survives a clock change."""
    _reread_zone()
    now = datetime.now().astimezone()
    zone = _named_zone((now.utcoffset(), now.tzname(), time.tzname))
    if zone and (named := now.astimezone(zone)).utcoffset() == now.utcoffset():
        return named
    return now


def _reread_zone() -> None:
    """Otherwise the C library keeps the zone that the process started in, and quiet hours with it."""
    if sys.platform == "win32":
        ctypes.cdll.ucrtbase._tzset()  # Python has no time.tzset there
    else:
        time.tzset()


@lru_cache(maxsize=1)
def _named_zone(c_library_zone: object) -> tzinfo | None:
    """Looked up again whenever the C library's zone has changed."""
    with suppress(LookupError, ValueError):
        return tzlocal.reload_localzone()
    return None
