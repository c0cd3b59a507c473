"""What an event is, and how one is stored."""

from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Protocol

from msgspec import Struct, ValidationError, msgpack

from anima_engine.errors import AnimaError
from anima_engine.log import upcasting

if TYPE_CHECKING:
    from anima_engine.state import State

EVENT_TYPES: dict[str, type["Event"]] = {}


class Words(Protocol):
    """Looks up the text behind a payload's id. Forgotten text reads as "something forgotten"."""

    def text(self, payload: int | None) -> str: ...

    def quote(self, payload: int | None) -> str:
        """Shortened, on one line, in quotation marks."""


class Event(Struct, frozen=True, omit_defaults=True):
    """Something that happened, with its outcome. It holds no user text, only the ids of payloads.

    Its class name is its name in the file, so renaming one is a change of format.
    """

    milestone: ClassVar[str] = ""
    """Its kind on the timeline. Empty for everyday events."""
    upcasters: ClassVar[tuple[upcasting.Upcaster, ...]] = ()
    """One for each release that changed the name or the meaning of a field, oldest first."""

    def __init_subclass__(cls) -> None:
        EVENT_TYPES[cls.__name__] = cls

    def apply(self, state: "State") -> None:
        """Assign what was recorded. This runs no kernel, model, clock or random draw, and reads no `values`."""

    def describe(self, words: Words) -> str:
        """What happened, in a plain sentence and the companion's first person."""
        raise NotImplementedError


class Entry(Struct, frozen=True, gc=False):
    """An event in its place in the log."""

    seq: int
    at_s: int
    offset_s: int
    cause: int | None
    event: Event

    @property
    def at(self) -> datetime:
        return local_time(self.at_s, self.offset_s)


def local_time(at_s: float, offset_s: float) -> datetime:
    return datetime.fromtimestamp(at_s, _zone(offset_s))


@cache
def _zone(offset_s: float) -> timezone:
    return timezone(timedelta(seconds=offset_s))


def offset_of(at: datetime) -> int:
    offset = at.utcoffset()
    if offset is None:
        raise AnimaError(f"the time {at.isoformat()} has no offset from UTC")
    return int(offset.total_seconds())


_pack = msgpack.Encoder().encode


def encode(event: Event) -> bytes:
    return upcasting.marked(_pack(event), event.upcasters) if event.upcasters else _pack(event)


def read_back(event: Event) -> Event:
    """The event as replay will see it. A Struct takes any value, and one of the wrong type would spoil the log."""
    try:
        return decoder(type(event).__name__)(encode(event))
    except (ValidationError, TypeError, OverflowError, UnicodeError) as error:
        raise AnimaError(f"that value is not allowed: {error}") from None


@cache
def decoder(type_name: str) -> Callable[[bytes], Event]:
    if type_name not in EVENT_TYPES:
        raise AnimaError(f"the log holds an event of unknown type {type_name}: it is damaged or from a newer Anima")
    kind = EVENT_TYPES[type_name]
    decode = msgpack.Decoder(kind).decode
    return upcasting.reader(decode, kind.upcasters) if kind.upcasters else decode
