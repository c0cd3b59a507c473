"""The past period that a query names."""

from datetime import datetime


def period(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    """The start and the exclusive end of the period, in the zone of `now`."""
    return None
