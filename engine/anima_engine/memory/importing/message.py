"""What the readers of chat files yield."""

from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

_MILLISECONDS_FROM = 1e11
"""As seconds this is the year 5138, and as milliseconds 1973."""
_YEARS = range(1971, 2200)


class Malformed(Exception):
    """Says where in the file, and what is wrong there."""


class Message(NamedTuple):
    chat: str
    """Tells its conversation from others, and is the same in a later export."""
    user: bool
    speaker: str
    text: str
    at: datetime
    """Without a zone where the file gives only the time on the wall."""


def from_epoch(number: float) -> datetime:
    """Seconds or milliseconds. Raises ValueError."""
    try:
        return datetime.fromtimestamp(number / 1000 if number > _MILLISECONDS_FROM else number, UTC)
    except (OverflowError, OSError) as error:
        raise ValueError(number) from error


def plausible(at: datetime) -> datetime:
    if at.year not in _YEARS:
        raise ValueError(at)
    return at


def in_zone(at: datetime, zone: tzinfo | None) -> datetime:
    """With the user's offset at that date, unless the file gives one other than UTC's. None is this machine's zone."""
    if at.utcoffset():
        return at
    return (at if at.tzinfo else at.replace(tzinfo=zone)).astimezone(zone)
