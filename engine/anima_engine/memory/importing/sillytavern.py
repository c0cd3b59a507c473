"""SillyTavern chats: JSON Lines, a header and then a message a line."""

import io
import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import IO, Any

from anima_engine.memory.importing.message import Malformed, Message, from_epoch, plausible

MAX_LINE_CHARACTERS = 16_000_000

_HEADER_FIELDS = {"user_name", "character_name", "chat_metadata", "create_date"}
# Not strptime, whose month names follow the locale, and Qt sets the locale.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDED = re.compile(
    rf"({'|'.join(_MONTHS)})[a-z]*\.? (\d\d?),? (\d{{4}}),? (?:at )?(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?"
)
_STAMPED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@ ?(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?\d{1,3}ms)?")


def messages(file: IO[bytes]) -> Iterator[Message]:
    # Bytes that are not UTF-8 are kept as surrogates until their line is known.
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as text:
        yield from _in_lines(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""))


def _in_lines(lines: Iterator[str]) -> Iterator[Message]:
    chat, at = "", None
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            fields = _fields(line)
            if "mes" not in fields and _HEADER_FIELDS & fields.keys():
                chat, at = "", _header_date(fields)
                continue
            if (said := _said(fields)) is None:
                continue
            at = _date(fields.get("send_date")) or at
            if at is None:
                raise Malformed('the message has no "send_date"')
            user, speaker = _flag(fields, "is_user"), str(fields.get("name") or "")
        except Malformed as error:
            raise Malformed(f"line {number}: {error}") from None
        chat = chat or f"{speaker}@{at.isoformat()}"
        yield Message(chat, user, speaker, said, at)


def _fields(line: str) -> dict[str, Any]:
    if len(line) == MAX_LINE_CHARACTERS:
        raise Malformed(f"it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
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
    """None for a hidden or empty message."""
    if _flag(fields, "is_system"):
        return None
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
