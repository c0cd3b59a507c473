"""The clock that a companion has unless it is handed another."""

from contextlib import suppress
from datetime import datetime

import tzlocal


def system_clock() -> datetime:
    """In the system's named zone where that can be told, so that a plan for next week survives a clock change."""
    now = datetime.now().astimezone()
    with suppress(LookupError, ValueError):
        named = now.astimezone(tzlocal.get_localzone())
        if named.utcoffset() == now.utcoffset():  # the name is read once, and the user may have travelled since
            return named
    return now
