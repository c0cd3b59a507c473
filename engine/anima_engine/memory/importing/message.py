"""What the readers of chat files yield, and the tally of an import."""

from collections import Counter
from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from msgspec import Struct, field

LONGEST_LINE = 100_000
"""In characters, as for a message that the user sends."""

_MILLISECONDS_FROM = 1e11
"""As seconds this is the year 5138, and as milliseconds 1973."""
_YEARS = range(1971, 2200)

Date = float | datetime | None
"""As a file gives it."""


class Malformed(Exception):
    """Says where in the file, and what is wrong there."""


class Message(NamedTuple):
    chat: str
    """Tells its conversation from others, and is the same in a later export. It holds none of anyone's words."""
    user: bool
    speaker: str
    text: str
    at: datetime
    """Without a zone where the file gives only the time on the wall."""
    stamped: bool = False
    """It is known by its chat and its time, since an earlier import may have read its text or its side otherwise."""
    guessed: bool = False
    """The file does not say who wrote it."""
    first_chat: str = ""
    """What format 1 called its chat, where that differs. Lines that were forgotten then are known by it."""


class LeftOut(NamedTuple):
    what: str
    """With {} where the s of a plural goes."""
    fault: str = ""
    """The place and the cause, if it is not left out by design."""
    times: int = 1


class Tally(Struct):
    added: int = 0
    known: int = 0
    forgotten: int = 0
    """Messages that stay out because the user had them forgotten."""
    guessed: int = 0
    """New messages of which the file does not say who wrote them."""
    left_out: Counter[str] = field(default_factory=Counter)
    fault: str = ""
    """The first."""

    def leave_out(self, part: LeftOut) -> None:
        self.left_out[part.what] += part.times
        self.fault = self.fault or part.fault

    def add(self, other: "Tally") -> None:
        for name in ("added", "known", "forgotten", "guessed", "left_out"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.fault = self.fault or other.fault

    def notes(self) -> list[str]:
        """What the user should know beside the count of new messages."""
        parts = ", ".join(f"{count:,} {what.format('s' * (count != 1))}" for what, count in self.left_out.items())
        notes = {
            f"{self.known:,} had been imported before.": self.known,
            f"{self.forgotten:,} that you had it forget stayed out.": self.forgotten,
            f"Left out: {parts}.{self.fault and f' The first fault was in {self.fault}.'}": parts,
            "Character.AI's export does not say who wrote each message. The sides were worked out from order and "
            "timing, so no facts about you were taken from these.": self.guessed,
        }
        return [note for note, applies in notes.items() if applies]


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


def date_of(written: Date) -> datetime:
    if written is None:
        raise Malformed("it has no date")
    try:
        return plausible(written if isinstance(written, datetime) else from_epoch(written))
    except ValueError:
        raise Malformed(f"{written} is not a date") from None


def dated(dates: list[Date], began: Date, ended: Date) -> list[Date]:
    """A message without a date takes that of the one before it, or else of its conversation."""
    written = next(filter(None, (began, *dates, ended)), None)
    return [(written := date or written) for date in dates]


def in_zone(at: datetime, zone: tzinfo | None) -> datetime:
    """With the user's offset at that date, unless the file gives one other than UTC's. None is this machine's zone."""
    if at.utcoffset():
        return at
    return (at if at.tzinfo else at.replace(tzinfo=zone)).astimezone(zone)
