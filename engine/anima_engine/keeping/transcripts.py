"""The conversation as files that people and other programs read. Each writer returns its count of messages."""

import json
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import groupby
from typing import IO

from sqlalchemy import ColumnElement, select

from anima_engine.history import History
from anima_engine.log.payloads import LIVED, Payload
from anima_engine.log.schema import payloads
from anima_engine.memory import tables
from anima_engine.memory.memory import Memory

_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$]")
_BLOCK_START = re.compile(r"^(\d*)([-+=.):])")
_UNSEEN = re.compile(r"^\s|\s$|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ROW_END = re.compile(r"\r\n?|\n")
_LINE_ENDS = {ord(end): f"\\u{ord(end):04x}" for end in "\x85\u2028\u2029"}
"""JSON allows these in a string, but some readers end the line there."""


def sillytavern(history: History, file: IO[str]) -> int:
    """Its own conversation. An imported chat is another chat, and stays out."""
    user, name = _names(history, "User")
    born = next(history.events.read(0, 1)).at

    def write(**fields: object) -> None:
        file.write(json.dumps(fields, ensure_ascii=False).translate(_LINE_ENDS) + "\n")

    write(user_name=user, character_name=name, create_date=f"{born:%Y-%m-%d@%Hh%Mm%Ss}", chat_metadata={})
    count = 0
    for line in _lines(history, payloads.c.chat == LIVED):
        is_user, at = line.kind == "user", line.at.isoformat()
        write(name=user if is_user else name, is_user=is_user, is_system=False, send_date=at, mes=line.text, extra={})
        count += 1
    return count


def markdown(history: History, file: IO[str]) -> int:
    """The conversation, the imported chats and the timeline."""
    user, name = _names(history, "You")
    file.write(f"# {_inline(name)}\n\nA transcript from Anima. {_inline(name)} is an AI.\n\n## Conversation\n")
    count = _tell(file, _lines(history, payloads.c.chat == LIVED), user, name, {})
    speakers = _imported_speakers(history)
    for _, chat in groupby(_lines(history, payloads.c.chat > LIVED), lambda line: line.chat):
        file.write("\n## Imported\n")
        count += _tell(file, chat, user, name, speakers)
    file.write("\n## Timeline\n\n")
    for milestone in history.timeline():
        file.write(f"- {milestone.at:%Y-%m-%d %H:%M} {_inline(milestone.title)}\n")
    return count


def _tell(file: IO[str], lines: Iterator[Payload], user: str, name: str, speakers: dict[int, str]) -> int:
    count, day, inline = 0, date.min, cache(_inline)
    for line in lines:
        if (at := line.at).date() != day:
            day = at.date()
            file.write(f"\n### {day}\n")
        speaker = speakers.get(line.id) or (user if line.kind == "user" else name)
        quoted = "\n".join(f"> {_escaped(row)}  " if row else ">" for row in _ROW_END.split(line.text))
        file.write(f"\n{at.hour:02}:{at.minute:02} **{inline(speaker)}**\n\n{quoted.rstrip(' ')}\n")
        count += 1
    return count


def _escaped(row: str) -> str:
    """One line of text, which Markdown then shows as it is."""
    row = _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", row))
    return _UNSEEN.sub(lambda found: f"&#{ord(found[0])};", row)


def _inline(text: str) -> str:
    return _escaped(" ".join(text.split()))


def _names(history: History, nameless: str) -> tuple[str, str]:
    profile = history.profile(history.state())
    return profile.user_name or Memory(history.database, None).user_name() or nameless, profile.name


def _lines(history: History, which: ColumnElement[bool]) -> Iterator[Payload]:
    query = select(payloads).where(which).order_by(payloads.c.chat, payloads.c.id)
    with history.database.connection.execute(query) as rows:
        for row in rows:
            yield Payload(*row)


def _imported_speakers(history: History) -> dict[int, str]:
    if not tables.present(history.database)[0]:
        return {}
    query = select(tables.imported.c.payload, payloads.c.text).where(payloads.c.id == tables.imported.c.speaker)
    return dict(history.database.connection.execute(query).all())
