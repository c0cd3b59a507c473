"""SillyTavern chats: JSON Lines, a header and then a message a line."""

import io
import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import IO, Any

from anima_engine.memory.importing.message import LeftOut, Malformed, Message, from_epoch, plausible

MAX_LINE_CHARACTERS = 16_000_000

_HEADER_FIELDS = {"user_name", "character_name", "chat_metadata", "create_date"}
_OF_THE_PROGRAM = {"", "system", "sillytavern system"}
_MOST_UNDATED = 100
# Not strptime, whose month names follow the locale, and Qt sets the locale.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDED = re.compile(
    rf"({'|'.join(_MONTHS)})[a-z]*\.? (\d\d?),? (\d{{4}}),? (?:at )?(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?"
)
_STAMPED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@ ?(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?\d{1,3}ms)?")


def messages(file: IO[bytes]) -> Iterator[Message | LeftOut]:
    # Bytes that are not UTF-8 are kept as surrogates until their line is known.
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as text:
        yield from _in_lines(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""))


class _Chat:
    def __init__(self, at: datetime | None = None) -> None:
        self._at, self._name, self._first_name = at, "", ""
        self.undated: list[tuple[int, dict[str, Any], str]] = []
        """Those before the first date, such as an old greeting. They take that date."""

    def read(self, number: int, fields: dict[str, Any]) -> Iterator[Message | LeftOut]:
        user, hidden = _flag(fields, "is_user"), _flag(fields, "is_system")
        if hidden and not user and _is_a_notice(fields):
            yield LeftOut("system message{}")
        elif (said := _said(fields)) is not None:
            self._at = at = _date(fields.get("send_date")) or self._at
            if at is None and len(self.undated) == _MOST_UNDATED:
                raise Malformed('the message has no "send_date"')
            self.undated.append((number, fields, said))
            while at and self.undated:
                yield self._message(*self.undated.pop(0)[1:], at)

    def end(self) -> Iterator[LeftOut]:
        return (_unread(number, 'the message has no "send_date"') for number, *_ in self.undated)

    def _message(self, fields: dict[str, Any], said: str, at: datetime) -> Message:
        speaker, hidden = str(fields.get("name") or ""), _flag(fields, "is_system")
        self._name = self._name or at.isoformat()
        self._first_name = self._first_name or ("" if hidden else f"{speaker}@{at.isoformat()}")
        first_chat = "" if hidden else self._first_name
        return Message(self._name, _flag(fields, "is_user"), speaker, said, at, first_chat=first_chat)


def _in_lines(lines: Iterator[str]) -> Iterator[Message | LeftOut]:
    chat = _Chat()
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            fields = _fields(line)
        except Malformed as error:
            raise Malformed(f"line {number}: {error}") from None
        if "mes" not in fields and _HEADER_FIELDS & fields.keys():
            yield from chat.end()
            chat = _Chat(_header_date(fields))
            continue
        try:
            yield from chat.read(number, fields)
        except Malformed as error:
            yield _unread(number, str(error))
    yield from chat.end()


def _unread(number: int, cause: str) -> LeftOut:
    return LeftOut("message{} that could not be read", f"line {number}: {cause}")


def _is_a_notice(fields: dict[str, Any]) -> bool:
    """SillyTavern marks its own notices, and the messages that the user hid from prompts, in the same way."""
    extra = fields.get("extra")
    notice = isinstance(extra, dict) and any(map(extra.get, ("type", "isSmallSys", "tool_invocations")))
    return notice or str(fields.get("name") or "").lower() in _OF_THE_PROGRAM


def _fields(line: str) -> dict[str, Any]:
    if len(line) == MAX_LINE_CHARACTERS:
        raise Malformed(f"it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    if line.strip() in {"[", "{"}:
        raise Malformed("this JSON spreads over many lines, where a SillyTavern chat has one message on each")
    try:
        fields = json.loads(line.lstrip("\ufeff").encode(), strict=False)
    except UnicodeError:
        raise Malformed("it is not UTF-8 text: save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise Malformed(f"it is not valid JSON at column {error.pos + 1} ({error.msg.removesuffix(' at')})") from None
    except (RecursionError, ValueError):
        raise Malformed("its JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(fields, dict):
        raise Malformed("expected one JSON object on the line")
    return fields


def _said(fields: dict[str, Any]) -> str | None:
    """None for an empty message."""
    if "mes" not in fields:
        raise Malformed('the message has no "mes"')
    said = fields["mes"].get("message", False) if isinstance(fields["mes"], dict) else fields["mes"]
    if not isinstance(said, str | None):
        raise Malformed('"mes" is not text')
    return said if said and not said.isspace() else None


def _flag(fields: dict[str, Any], name: str) -> bool:
    word = str(fields.get(name) or False).lower()
    if word not in {"true", "1", "false", "0"}:
        raise Malformed(f'"{name}" is neither true nor false')
    return word in {"true", "1"}


def _header_date(fields: dict[str, Any]) -> datetime | None:
    try:
        return _date(fields.get("create_date"))
    except Malformed:  # only messages without a date of their own need it
        return None


def _date(value: object) -> datetime | None:
    if not value:
        return None
    try:
        return plausible(_parsed(" ".join(str(value).split())))
    except ValueError:
        raise Malformed(f'cannot read the "send_date" {str(value)[:40]!r}: write it as 2024-07-12T13:05:00') from None


def _parsed(written: str) -> datetime:
    if re.fullmatch(r"\d{9,}(\.\d+)?", written):
        return from_epoch(float(written))
    if stamped := _STAMPED.fullmatch(written):
        written = "{}-{:0>2}-{:0>2}T{:0>2}:{:0>2}:{:0>2}".format(*stamped.groups())
    elif worded := _WORDED.fullmatch(written.lower()):
        month, day, year, hour, minute, second, half = worded.groups()
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
        written = f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{hours:02}:{minute}:{second or '00'}"
    return datetime.fromisoformat(written)
