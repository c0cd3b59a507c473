"""Text, kept apart from the events that point to it so that it can be erased."""

import json
import textwrap
from collections.abc import Iterable
from datetime import datetime
from typing import Literal
from zlib import crc32

from msgspec import Struct
from sqlalchemy import bindparam, column, func, insert, select

from anima_engine.log.database import Database
from anima_engine.log.event import local_time, offset_of
from anima_engine.log.schema import payloads, sources
from anima_engine.speech.plan import Line

Kind = Literal["user", "companion", "topic", "fact", "profile"]
"""The first two are the lines of a conversation."""

LIVED = 0
"""The chat number of the companion's own conversation. Imported chats have others."""
NO_CHAT = -1
FORGOTTEN = "something forgotten"
QUOTE_CHARACTERS = 70
_NEWEST = 2**62

_INSERT = insert(payloads)
_INSERT_SOURCES = insert(sources).from_select(
    ["source", "payload"], select(payloads.c.id, bindparam("payload")).where(payloads.c.id == bindparam("source"))
)
_BY_ID = select(payloads).where(payloads.c.id == bindparam("id"))
_BY_IDS = select(payloads).where(
    payloads.c.id.in_(select(column("value")).select_from(func.json_each(bindparam("ids"))))
)
_LIVED = select(payloads).where(payloads.c.chat == LIVED).limit(bindparam("count"))
_BEFORE = _LIVED.where(payloads.c.id < bindparam("id")).order_by(payloads.c.id.desc())
_AFTER = _LIVED.where(payloads.c.id > bindparam("id")).order_by(payloads.c.id)


class Payload(Struct, frozen=True):
    id: int
    seq: int
    """The event that points to it."""
    kind: Kind
    at_s: int
    offset_s: int
    chat: int
    private: bool
    """Part of a crisis turn: never a topic, a dream, a notification or training data."""
    crc: int
    text: str

    @property
    def at(self) -> datetime:
        return local_time(self.at_s, self.offset_s)

    @property
    def line(self) -> Line:
        return Line(self.id, "user" if self.kind == "user" else "companion", self.text, self.at)


def checksum(text: str) -> int:
    return crc32(text.encode())


class Payloads:
    def __init__(self, database: Database) -> None:
        self._connection = database.connection

    def add(
        self,
        kind: Kind,
        text: str,
        *,
        seq: int,
        at: datetime,
        chat: int = NO_CHAT,
        private: bool = False,
        derived_from: Iterable[int | None] = (),
    ) -> int:
        """Store text inside the transaction that appends event `seq`. It goes when one of `derived_from` goes."""
        row = {"seq": seq, "kind": kind, "text": text, "crc": checksum(text), "chat": chat, "private": private}
        added = self._connection.execute(_INSERT, row | {"at_s": int(at.timestamp()), "offset_s": offset_of(at)})
        links = [{"source": source, "payload": added.lastrowid} for source in set(derived_from) if source is not None]
        if links:
            self._connection.execute(_INSERT_SOURCES, links)
        return added.lastrowid

    def get(self, payload: int | None) -> Payload | None:
        """None once it has been forgotten."""
        row = None if payload is None else self._connection.execute(_BY_ID, {"id": payload}).first()
        return None if row is None else Payload(*row)

    def found(self, ids: Iterable[int | None]) -> list[Payload]:
        """Those that have not been forgotten, in the order given."""
        wanted = [payload for payload in ids if payload is not None]
        rows = self._connection.execute(_BY_IDS, {"ids": json.dumps(wanted)}) if wanted else ()
        by_id = {row[0]: Payload(*row) for row in rows}
        return [by_id[payload] for payload in wanted if payload in by_id]

    def before(self, payload: int | None, count: int) -> list[Payload]:
        """The lines of the companion's own conversation before one (None: the latest), oldest first."""
        rows = self._connection.execute(_BEFORE, {"id": payload or _NEWEST, "count": count}).all()
        return [Payload(*row) for row in reversed(rows)]

    def after(self, payload: int, count: int) -> list[Payload]:
        return [Payload(*row) for row in self._connection.execute(_AFTER, {"id": payload, "count": count})]

    def text(self, payload: int | None) -> str:
        found = self.get(payload)
        return found.text if found else FORGOTTEN

    def quote(self, payload: int | None) -> str:
        found = self.get(payload)
        if found is None:
            return FORGOTTEN
        opening = found.text[: 2 * QUOTE_CHARACTERS].removesuffix(".")
        short = textwrap.shorten(opening, QUOTE_CHARACTERS, placeholder="…")
        return f"“{short if short != '…' else opening[:QUOTE_CHARACTERS] + '…'}”"
