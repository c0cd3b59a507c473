"""Coming occasions that are worth asking about afterwards, and later news of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Occasion:
    key: str  # the same when the occasion is mentioned again
    phrase: str  # reads naturally in "How did ___ go?"
    due: datetime  # when it is over, in the zone of `now`
    quote: str = ""  # the exact span of the message


class Change(StrEnum):
    CANCELLED = "cancelled"
    MOVED = "moved"
    TOLD = "told"  # the user has said how it went


@dataclass(frozen=True, slots=True)
class Revision:
    key: str  # of the pending occasion
    change: Change
    due: datetime | None = None  # the new time: set if and only if it moved
    quote: str = ""


def planned(text: str, now: datetime) -> list[Occasion]:
    """The occasions that a message announces. `now` is aware, in the user's time zone."""
    return []


def revised(text: str, now: datetime, pending: Sequence[Occasion]) -> list[Revision]:
    """What a message changes about the pending occasions, which are given oldest mention first.

    Apply these first, then those of `planned` whose key was not revised.
    """
    return []
