"""Appending and reading events."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from zlib import crc32

from msgspec import DecodeError
from sqlalchemy import ClauseElement, LargeBinary, bindparam, cast, func, insert, literal, select

from anima_engine.log.database import Database, LogDamaged
from anima_engine.log.event import Entry, Event, decoder, encode
from anima_engine.log.schema import events, payloads

PAGE_EVENTS = 256

_INSERT = insert(events)
_SELECT = select(events.c.seq, events.c.at_s, events.c.offset_s, events.c.cause, events.c.type, events.c.body)
_LAST_SEQ = select(func.max(events.c.seq))


@cache
def _page_query(types: tuple[str, ...] | None, newest_first: bool) -> ClauseElement:
    seq = events.c.seq
    query = _SELECT.where(seq > bindparam("after"), seq <= bindparam("last")).limit(bindparam("page"))
    if types is not None:
        query = query.where(events.c.type.in_([literal(name) for name in types]))
    return query.order_by(seq.desc() if newest_first else seq)


class EventStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, entries: Sequence[Entry]) -> None:
        rows = [
            {
                "seq": entry.seq,
                "at_s": entry.at_s,
                "offset_s": entry.offset_s,
                "cause": entry.cause,
                "type": type(entry.event).__name__,
                "body": (body := encode(entry.event)),
                "crc": crc32(body),
            }
            for entry in entries
        ]
        self._database.run_each(_INSERT, rows)

    def read(
        self,
        after: int = 0,
        until: int | None = None,
        types: Collection[type[Event]] | None = None,
        *,
        newest_first: bool = False,
        page: int = PAGE_EVENTS,
    ) -> Iterator[Entry]:
        """Entries with `after` < seq <= `until`. No cursor stays open between pages, so a slow reader blocks nobody."""
        query = _page_query(None if types is None else tuple(kind.__name__ for kind in types), newest_first)
        last = self.last_seq() if until is None else until
        while True:
            rows = self._database.run(query, after=after, last=last, page=page)
            try:
                yield from [
                    Entry(n, at, offset, cause, decoder(kind)(body)) for n, at, offset, cause, kind, body in rows
                ]
            except DecodeError as error:
                raise LogDamaged(f"an event in {self._database.path} cannot be read: {error}") from error
            if len(rows) < page:
                return
            after, last = (after, rows[-1][0] - 1) if newest_first else (rows[-1][0], last)

    def entry(self, seq: int) -> Entry | None:
        return next(self.read(seq - 1, seq), None)

    def last_seq(self) -> int:
        return self._database.value(_LAST_SEQ) or 0

    def seq_at(self, at_s: int) -> int | None:
        """The last event at or before a wall time."""
        query = select(events.c.seq).where(events.c.at_s <= at_s).order_by(events.c.at_s.desc(), events.c.seq.desc())
        seq: int | None = self._database.connection.scalar(query.limit(1))
        return seq

    def check(self) -> None:
        """Raise LogDamaged unless SQLite's structures are sound, and all events and text are there as written."""
        path = self._database.path
        if (verdict := self._database.pragma("integrity_check(1)")) != "ok":
            raise LogDamaged(f"{path} is damaged: {' '.join(str(verdict).split())}")
        query = select(events.c.seq, events.c.crc, events.c.body).order_by(events.c.seq)
        with self._database.connection.execute(query) as rows:
            for expected, (seq, crc, body) in enumerate(rows, 1):
                if seq != expected:
                    raise LogDamaged(f"{path} is damaged: event {expected} is missing")
                if crc != crc32(body):
                    raise LogDamaged(f"{path} is damaged: event {seq} does not match its checksum")
        texts = select(payloads.c.id, payloads.c.crc, cast(payloads.c.text, LargeBinary))
        with self._database.connection.execute(texts) as rows:
            for payload, crc, text in rows:
                if crc != crc32(text):
                    raise LogDamaged(f"{path} is damaged: text {payload} does not match its checksum")
