"""Reading events that were written before their type changed. A type that never changed does not come this way.

The body of a changed type begins with one byte, its count of upcasters. No MessagePack map begins with a byte below
128, so a body without one is of the first version.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import DecodeError, msgpack

T = TypeVar("T")

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]
"""From the stored fields of one version to those of the next. A field at its default is not stored."""

_FIRST_MAP_BYTE = 0x80


def marked(body: bytes, upcasters: Sequence[Upcaster]) -> bytes:
    return bytes([len(upcasters)]) + body


def reader(decode: Callable[[bytes], T], upcasters: Sequence[Upcaster]) -> Callable[[bytes], T]:
    current = marked(b"", upcasters)

    def read(body: bytes) -> T:
        if body.startswith(current):
            return decode(body[1:])
        passed, packed = (body[0], body[1:]) if body and body[0] < _FIRST_MAP_BYTE else (0, body)
        fields = msgpack.decode(packed, type=dict[str, Any])
        if passed > len(upcasters):
            raise DecodeError("it is of a later version")
        for upcast in upcasters[passed:]:
            fields = upcast(fields)
        return decode(msgpack.encode(fields))

    return read
