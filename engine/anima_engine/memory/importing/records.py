"""Streams the records of a JSON export, of which only one at a time is held in memory."""

import codecs
import re
from collections.abc import Iterator
from decimal import Decimal
from io import BufferedReader
from typing import Any

from ijson import JSONError, ObjectBuilder, basic_parse

from anima_engine.memory.importing.message import Malformed

MAX_RECORD_BYTES = 64_000_000
MAX_CONTAINERS = 1_000_000
"""Of objects and arrays in one record, some 50,000 messages. Empty ones take 20 times their size in memory."""
MAX_DEPTH = 200
READ_BYTES = 2**20
"""The parser scans an unfinished string again at each read, so small reads make a long one slow to refuse."""

_WRAPPERS = {"conversations", "histories", "turns"}
_MOST_WRAPPERS = 2
_WHOLE_EMOJI = rb"\ud83d\ude00"
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_OPENING, _CLOSING = {"start_map", "start_array"}, {"end_map", "end_array"}


def records(file: BufferedReader) -> Iterator[Any]:
    """The items of the array, of an array under a name such as "conversations", or else the object itself."""
    if file.peek().startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    try:
        yield from _Stream(file).records()
    except JSONError as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        if "UTF8" in cause:
            raise Malformed("it is not UTF-8 text: save the file as UTF-8") from None
        raise Malformed(f"it is not valid JSON ({cause.splitlines()[0].rstrip('.')})") from None
    except ValueError as error:
        raise Malformed(f"it is not valid JSON ({error})") from None


class _Stream:
    """Not `ijson.items`, whose memory grows with the square of a file's nesting."""

    def __init__(self, file: BufferedReader) -> None:
        self._file, self._held_bytes, self._containers = file, 0, 0

    def records(self) -> Iterator[Any]:
        self._events: Iterator[tuple[str, Any]] = basic_parse(self, buf_size=READ_BYTES)
        for event, _ in self._events:
            for record in self._inside(event, 0):
                yield record
                self._held_bytes = self._containers = 0

    def read(self, size: int) -> bytes:
        """For the parser. It mends halves of emoji, which that refuses."""
        chunk = bytearray()
        while more := self._file.read(size):
            chunk += more
            self._held_bytes += len(more)
            if self._held_bytes > MAX_RECORD_BYTES:
                raise Malformed(f"it is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB")
            if b"\\" not in chunk[-len(_WHOLE_EMOJI) :]:  # else an escape may be cut in two
                break
        return _ESCAPE.sub(lambda found: found[1] or rb"\ufffd", chunk)

    def _inside(self, opening: str, wrappers: int) -> Iterator[Any]:
        fields, wraps = {}, opening == "start_array"
        for event, value in self._events if opening in _OPENING else ():
            if event in _CLOSING:
                break
            if event != "map_key":
                yield self._built(event, value)
                continue
            name, (event, value) = value, next(self._events)
            if name in _WRAPPERS and event in _OPENING and wrappers < _MOST_WRAPPERS:
                wraps = True
                yield from self._inside(event, wrappers + 1)
            else:
                fields[name] = self._built(event, value)
        if not wraps:
            yield fields

    def _built(self, event: str, value: Any) -> Any:
        builder, depth, events = ObjectBuilder(), 0, self._events
        while True:
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            if event in _OPENING:
                depth, self._containers = depth + 1, self._containers + 1
                if depth == MAX_DEPTH:
                    raise Malformed("its JSON is nested too deeply")
                if self._containers > MAX_CONTAINERS:
                    raise Malformed(f"it is past the limit of {MAX_CONTAINERS:,} objects and arrays")
            elif event in _CLOSING:
                depth -= 1
            if not depth:
                return builder.value
            event, value = next(events)
